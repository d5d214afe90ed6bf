//! Built-ins that make constants and read them.

use std::sync::Arc;

use qnnspec_vocab::DType;

use super::Builder;
use crate::{Array, Error, Result, Scalar, Stored, Tensor, TensorType};

/// A constant's type, the bits of its elements (one, if they are all alike), and whether it is a
/// Python number. Equal constants are one value, so that the nodes on them can be shared.
pub(super) type Key = (TensorType, Vec<u64>, bool);

/// Kept as one number until it is needed, however large the shape.
#[derive(Debug)]
struct Fill(TensorType, Scalar);

impl Stored for Fill {
    fn load(&self) -> Result<Array> {
        Ok(Array::from_scalars(self.0.clone(), std::iter::repeat_n(self.1, self.0.numel())))
    }
}

impl Builder {
    pub fn is_constant(&self, tensor: Tensor) -> bool {
        self.graph()[tensor].is_constant
    }

    /// A Python number where a tensor is expected.
    pub fn number(&self, number: Scalar) -> Tensor {
        self.fill(TensorType { dtype: number.dtype(), shape: Vec::new() }, number, true)
    }

    pub fn full(&self, shape: &[i64], value: Scalar, dtype: DType) -> Result<Tensor> {
        Ok(self.fill(TensorType::new(dtype, shape)?, value, false))
    }

    pub fn int_vector(&self, values: &[i64]) -> Tensor {
        self.vector(DType::I64, values.iter().map(|&value| Scalar::Int(value)))
    }

    pub fn float_vector(&self, values: &[f64]) -> Tensor {
        self.vector(DType::F32, values.iter().map(|&value| Scalar::Float(value)))
    }

    /// A result that cannot be computed. The model is refused only if it uses that result.
    pub fn unavailable(&self, shape: &[i64], dtype: DType, reason: &str) -> Result<Tensor> {
        Ok(self.refused(TensorType::new(dtype, shape)?, Error::unsupported(reason), Vec::new()))
    }

    pub fn evaluate(&self, tensor: Tensor) -> Result<Array> {
        if !self.is_constant(tensor) {
            return Err(Error::unsupported(format!("{} must be a constant", self.ty(tensor))));
        }
        (self.evaluate)(&self.graph(), tensor)
    }

    pub fn item(&self, tensor: Tensor) -> Result<Scalar> {
        let only = (self.numel(tensor) == 1).then(|| self.evaluate(tensor)).transpose()?;
        only.and_then(|array| array.scalars().next())
            .ok_or_else(|| Error::malformed(format!("{} is not one number", self.ty(tensor))))
    }

    pub fn ints(&self, tensor: Tensor) -> Result<&[i64]> {
        Ok(self.list(self.evaluate(tensor)?.scalars().map(Scalar::int)))
    }

    pub fn floats(&self, tensor: Tensor) -> Result<&[f64]> {
        Ok(self.list(self.evaluate(tensor)?.scalars().map(Scalar::float)))
    }

    /// The constant of a type that has no elements.
    pub fn empty(&self, ty: TensorType) -> Tensor {
        self.fill(ty, Scalar::Int(0), false)
    }

    /// An op's result is never a Python number, even if the op did nothing to one.
    pub(super) fn as_tensor(&self, tensor: Tensor) -> Tensor {
        let value = self.graph()[tensor].clone();
        if !value.is_number {
            return tensor;
        }
        match self.item(tensor) {
            Ok(number) => self.fill(value.ty, number, false),
            Err(_) => tensor,
        }
    }

    fn fill(&self, ty: TensorType, value: Scalar, is_number: bool) -> Tensor {
        let key = (ty.clone(), vec![bits(ty.dtype, value)], is_number);
        self.shared(key, || Fill(ty, value))
    }

    fn vector(
        &self,
        dtype: DType,
        values: impl ExactSizeIterator<Item = Scalar> + Clone,
    ) -> Tensor {
        let ty = TensorType { dtype, shape: vec![values.len()] };
        let key = (ty.clone(), values.clone().map(|value| bits(dtype, value)).collect(), false);
        self.shared(key, || Array::from_scalars(ty, values))
    }

    fn shared<S: Stored + 'static>(&self, key: Key, data: impl FnOnce() -> S) -> Tensor {
        *self.known_constants.borrow_mut().entry(key).or_insert_with_key(|(ty, _, is_number)| {
            let tensor = self.stored(ty.clone(), Arc::new(data()));
            self.edit(|graph| graph.values[tensor.0].is_number = *is_number);
            tensor
        })
    }
}

fn bits(dtype: DType, value: Scalar) -> u64 {
    match dtype {
        DType::Bool => value.is_nonzero().into(),
        _ if dtype.is_float() => value.float().to_bits(),
        _ => value.int().cast_unsigned(),
    }
}
