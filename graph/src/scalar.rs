use std::fmt::{self, Display};
use std::ops::{Add, Mul, Neg, Sub};

use qnnspec_vocab::DType;

/// A Python number, whose kind takes part in type promotion.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Int(i64),
    Float(f64),
}

impl Scalar {
    pub fn float(self) -> f64 {
        match self {
            Self::Float(value) => value,
            whole => whole.int() as f64,
        }
    }

    /// Truncates a float.
    pub fn int(self) -> i64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value,
            Self::Float(value) => value as i64,
        }
    }

    pub fn is_nonzero(self) -> bool {
        self.float() != 0.0
    }

    /// The dtype that PyTorch gives a tensor of this number.
    pub fn dtype(self) -> DType {
        match self {
            Self::Bool(_) => DType::Bool,
            Self::Int(_) => DType::I64,
            Self::Float(_) => DType::F32,
        }
    }

    /// Whole numbers stay whole, as in Python, unless they outgrow `i64`.
    fn combine(self, other: Self, whole: fn(i64, i64) -> Option<i64>, real: f64) -> Self {
        let is_whole = !self.dtype().is_float() && !other.dtype().is_float();
        is_whole
            .then(|| whole(self.int(), other.int()))
            .flatten()
            .map_or(Self::Float(real), Self::Int)
    }
}

impl Add for Scalar {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, i64::checked_add, self.float() + other.float())
    }
}

impl Sub for Scalar {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, i64::checked_sub, self.float() - other.float())
    }
}

impl Mul for Scalar {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.combine(other, i64::checked_mul, self.float() * other.float())
    }
}

impl Neg for Scalar {
    type Output = Self;

    fn neg(self) -> Self {
        self * Self::Int(-1)
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}
