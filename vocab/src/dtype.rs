//! Element types, as PyTorch has them and as the HTP sees them.

use std::ops::RangeInclusive;

use crate::named::named_enum;

named_enum! {
    /// The element type of a PyTorch tensor.
    DType is "a dtype" {
        Bool = "bool",
        U8 = "u8",
        I8 = "i8",
        I16 = "i16",
        I32 = "i32",
        I64 = "i64",
        F16 = "f16",
        BF16 = "bf16",
        F32 = "f32",
        F64 = "f64",
    }
}

/// PyTorch's promotion categories, lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DTypeKind {
    Bool,
    Int,
    Float,
}

impl DType {
    pub const fn kind(self) -> DTypeKind {
        match self {
            Self::Bool => DTypeKind::Bool,
            Self::U8 | Self::I8 | Self::I16 | Self::I32 | Self::I64 => DTypeKind::Int,
            Self::F16 | Self::BF16 | Self::F32 | Self::F64 => DTypeKind::Float,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self.kind(), DTypeKind::Float)
    }

    pub const fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::I16 | Self::F16 | Self::BF16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }

    /// The values of an integer or bool dtype.
    pub fn int_range(self) -> Option<RangeInclusive<i64>> {
        match self {
            Self::Bool => Some(0..=1),
            Self::U8 => Some(0..=u8::MAX.into()),
            Self::I8 => Some(i8::MIN.into()..=i8::MAX.into()),
            Self::I16 => Some(i16::MIN.into()..=i16::MAX.into()),
            Self::I32 => Some(i32::MIN.into()..=i32::MAX.into()),
            Self::I64 => Some(i64::MIN..=i64::MAX),
            Self::F16 | Self::BF16 | Self::F32 | Self::F64 => None,
        }
    }

    /// The dtype that holds both, as `torch.promote_types` gives it.
    pub fn promote(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::U8, Self::I8) => Self::I16,
            (Self::F16, Self::BF16) => Self::F32,
            (_, wider) => wider,
        }
    }
}

named_enum! {
    /// How a tensor is held on the HTP: the entries of a QNN op's support rows.
    WireType is "a type of the HTP" {
        /// Any float. The HTP computes it in fp16.
        Float = "float",
        Q4 = "q4",
        Q8 = "q8",
        Q16 = "q16",
        Q32 = "q32",
        Bool = "bool",
        U8 = "u8",
        I32 = "i32",
        I64 = "i64",
    }
}

impl WireType {
    /// The width of a quantized type.
    pub const fn quantized_bits(self) -> Option<u8> {
        match self {
            Self::Q4 => Some(4),
            Self::Q8 => Some(8),
            Self::Q16 => Some(16),
            Self::Q32 => Some(32),
            Self::Float | Self::Bool | Self::U8 | Self::I32 | Self::I64 => None,
        }
    }

    /// Whether it stands for real numbers, in floating or fixed point.
    pub const fn is_real(self) -> bool {
        matches!(self, Self::Float) || self.quantized_bits().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::DType::*;

    #[test]
    fn promotion_follows_pytorch() {
        for (a, b, promoted) in [
            (Bool, U8, U8),
            (U8, I8, I16),
            (I64, F16, F16),
            (BF16, F16, F32),
            (I32, I64, I64),
            (F64, F32, F64),
        ] {
            assert_eq!((a.promote(b), b.promote(a)), (promoted, promoted));
        }
    }
}
