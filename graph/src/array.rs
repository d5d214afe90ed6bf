//! Tensors that hold data on the host.

use std::fmt::{self, Debug, Display};
use std::ops::{Deref, Range};
use std::sync::Arc;

use half::{bf16, f16};
use qnnspec_vocab::DType;

use crate::{Error, Result, Scalar};

/// A dtype and a static shape.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TensorType {
    pub dtype: DType,
    pub shape: Vec<usize>,
}

impl TensorType {
    /// QNN counts a tensor's elements in a `u32`.
    pub const MAX_ELEMENTS: usize = u32::MAX as usize;
    /// PyTorch's own limit for most ops.
    pub const MAX_RANK: usize = 64;

    /// Refuses negative sizes, and shapes past the limits above.
    pub fn new(dtype: DType, shape: &[i64]) -> Result<Self> {
        if shape.len() > Self::MAX_RANK {
            return Err(Error::unsupported(format!(
                "a tensor has more than {} axes",
                Self::MAX_RANK
            )));
        }
        let sizes: Option<Vec<usize>> = shape.iter().map(|&size| size.try_into().ok()).collect();
        let sizes =
            sizes.ok_or_else(|| Error::malformed(format!("{shape:?} has a negative size")))?;
        let extent = sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size.max(1)));
        if extent > Self::MAX_ELEMENTS {
            return Err(Error::unsupported(format!("{shape:?} has more than 2^32 - 1 elements")));
        }
        Ok(Self { dtype, shape: sizes })
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn numel(&self) -> usize {
        self.shape.iter().product()
    }
}

impl Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.dtype, self.shape)
    }
}

/// A contiguous tensor. Cloning it shares the elements.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    ty: TensorType,
    elements: Elements,
}

/// Every float dtype is held as `f32`, and every other as `i64`, with bools as 0 and 1.
#[derive(Debug, Clone, PartialEq)]
pub enum Elements {
    Floats(Buffer<f32>),
    Ints(Buffer<i64>),
}

impl Array {
    /// # Panics
    /// If the number or the kind of the elements does not suit `ty`.
    pub fn new(ty: TensorType, elements: impl Into<Elements>) -> Self {
        let elements = elements.into();
        let (is_float, count) = match &elements {
            Elements::Floats(floats) => (true, floats.len()),
            Elements::Ints(ints) => (false, ints.len()),
        };
        assert!(is_float == ty.dtype.is_float() && count == ty.numel(), "{count} elements as {ty}");
        Self { ty, elements }
    }

    /// Converts each number as PyTorch's casts do.
    pub fn from_scalars(ty: TensorType, numbers: impl Iterator<Item = Scalar>) -> Self {
        let dtype = ty.dtype;
        let elements: Elements = if dtype.is_float() {
            numbers.map(|number| round_to(dtype, number.float() as f32)).collect::<Vec<_>>().into()
        } else {
            numbers.map(|number| wrap_to(dtype, number)).collect::<Vec<_>>().into()
        };
        Self::new(ty, elements)
    }

    pub fn ty(&self) -> &TensorType {
        &self.ty
    }

    pub fn dtype(&self) -> DType {
        self.ty.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.ty.shape
    }

    pub fn elements(&self) -> &Elements {
        &self.elements
    }

    pub fn scalars(&self) -> impl Iterator<Item = Scalar> {
        (0..self.ty.numel()).map(|at| match &self.elements {
            Elements::Floats(floats) => Scalar::Float(floats[at].into()),
            Elements::Ints(ints) if self.dtype() == DType::Bool => Scalar::Bool(ints[at] != 0),
            Elements::Ints(ints) => Scalar::Int(ints[at]),
        })
    }

    pub fn cast(&self, dtype: DType) -> Self {
        let ty = TensorType { dtype, shape: self.ty.shape.clone() };
        let is_exact = self.dtype().is_float() && matches!(dtype, DType::F32 | DType::F64);
        if is_exact || dtype == self.dtype() {
            Self::new(ty, self.elements.clone())
        } else {
            Self::from_scalars(ty, self.scalars())
        }
    }

    /// # Panics
    /// If `shape` has another number of elements.
    pub fn reshaped(&self, shape: &[usize]) -> Self {
        Self::new(TensorType { dtype: self.dtype(), shape: shape.to_vec() }, self.elements.clone())
    }
}

fn round_to(dtype: DType, value: f32) -> f32 {
    match dtype {
        DType::F16 => f16::from_f32(value).to_f32(),
        DType::BF16 => bf16::from_f32(value).to_f32(),
        _ => value,
    }
}

fn wrap_to(dtype: DType, number: Scalar) -> i64 {
    let whole = number.int();
    match dtype {
        DType::Bool => number.is_nonzero().into(),
        DType::U8 => (whole as u8).into(),
        DType::I8 => (whole as i8).into(),
        DType::I16 => (whole as i16).into(),
        DType::I32 => (whole as i32).into(),
        _ => whole,
    }
}

impl From<Vec<f32>> for Elements {
    fn from(floats: Vec<f32>) -> Self {
        Self::Floats(floats.into())
    }
}

impl From<Vec<i64>> for Elements {
    fn from(ints: Vec<i64>) -> Self {
        Self::Ints(ints.into())
    }
}

/// Shared, immutable elements: a vector, or a part of a mapped file.
#[derive(Clone)]
pub struct Buffer<T>(Backing<T>);

#[derive(Clone)]
enum Backing<T> {
    Owned(Arc<Vec<T>>),
    Bytes(Arc<dyn AsRef<[u8]> + Send + Sync>, Range<usize>),
}

impl<T: bytemuck::Pod> Buffer<T> {
    /// Views `range` of `bytes` in place, or gives `None` if it is out of bounds or misaligned.
    pub fn view(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>, range: Range<usize>) -> Option<Self> {
        bytemuck::try_cast_slice::<u8, T>((*bytes).as_ref().get(range.clone())?).ok()?;
        Some(Self(Backing::Bytes(bytes, range)))
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(elements: Vec<T>) -> Self {
        Self(Backing::Owned(Arc::new(elements)))
    }
}

impl<T: bytemuck::Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.0 {
            Backing::Owned(elements) => elements,
            Backing::Bytes(bytes, range) => {
                bytemuck::cast_slice(&(**bytes).as_ref()[range.clone()])
            }
        }
    }
}

impl<T: bytemuck::Pod + PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: bytemuck::Pod + Debug> Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// A constant that is not read until it is needed, so that `check` touches no weights.
pub trait Stored: Debug + Send + Sync {
    fn load(&self) -> Result<Array>;
}

pub type Constant = Arc<dyn Stored>;

impl Stored for Array {
    fn load(&self) -> Result<Array> {
        Ok(self.clone())
    }
}
