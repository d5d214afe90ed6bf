//! Built-ins that read a tensor's type, and arithmetic that can fail.

use itertools::{EitherOrBoth, Itertools};
use qnnspec_vocab::DType;

use super::Builder;
use crate::{Error, Result, Tensor};

impl Builder {
    pub fn shape(&self, tensor: Tensor) -> &[i64] {
        self.list(self.graph()[tensor].ty.shape.iter().map(|&size| size as i64))
    }

    pub fn rank(&self, tensor: Tensor) -> i64 {
        self.graph()[tensor].ty.rank() as i64
    }

    pub fn numel(&self, tensor: Tensor) -> i64 {
        self.graph()[tensor].ty.numel() as i64
    }

    pub fn dtype(&self, tensor: Tensor) -> DType {
        self.graph()[tensor].ty.dtype
    }

    /// As in PyTorch, a tensor of rank 0 has one axis of size 1 here.
    pub fn size(&self, tensor: Tensor, dim: i64) -> Result<i64> {
        let axis = self.wrap_dim(tensor, dim)? as usize;
        Ok(self.graph()[tensor].ty.shape.get(axis).map_or(1, |&size| size as i64))
    }

    pub fn wrap_dim(&self, tensor: Tensor, dim: i64) -> Result<i64> {
        self.wrap(dim, self.rank(tensor).max(1))
            .map_err(|_| Error::malformed(format!("{} has no axis {dim}", self.ty(tensor))))
    }

    pub fn wrap(&self, index: i64, length: i64) -> Result<i64> {
        let wrapped = if index < 0 { index.saturating_add(length) } else { index };
        if (0..length).contains(&wrapped) {
            Ok(wrapped)
        } else {
            Err(Error::malformed(format!("index {index} is out of range for a length of {length}")))
        }
    }

    pub fn broadcast(&self, left: &[i64], right: &[i64]) -> Result<&[i64]> {
        let aligned = left.iter().rev().zip_longest(right.iter().rev());
        let sizes = aligned.map(|sizes| match sizes {
            EitherOrBoth::Both(&a, &b) if a == b || b == 1 => Ok(a),
            EitherOrBoth::Both(1, &size)
            | EitherOrBoth::Left(&size)
            | EitherOrBoth::Right(&size) => Ok(size),
            EitherOrBoth::Both(..) => {
                Err(Error::malformed(format!("{left:?} and {right:?} do not broadcast")))
            }
        });
        Ok(self.list(sizes.collect::<Result<Vec<_>>>()?.into_iter().rev()))
    }

    /// PyTorch's promotion: tensors with axes outrank those without, which outrank Python
    /// numbers, unless the lower one is of a higher kind.
    pub fn result_type(&self, left: Tensor, right: Tensor) -> DType {
        let standing = |tensor: Tensor| {
            let value = &self.graph()[tensor];
            ((!value.is_number, value.ty.rank() > 0), value.ty.dtype)
        };
        let (left, right) = (standing(left), standing(right));
        let (lower, higher) = (left.min(right), left.max(right));
        if lower.0 == higher.0 || lower.1.kind() > higher.1.kind() {
            higher.1.promote(lower.1)
        } else {
            higher.1
        }
    }

    /// Unlike `i64::clamp`, takes bounds in the wrong order, as PyTorch does.
    pub fn clamp(&self, value: i64, low: i64, high: i64) -> i64 {
        value.max(low).min(high)
    }

    pub fn single(&self, value: f64) -> f64 {
        (value as f32).into()
    }

    /// Rounds down, as Python's `//` does.
    pub fn quotient(&self, dividend: i64, divisor: i64) -> Result<i64> {
        Ok((dividend - self.remainder(dividend, divisor)?) / divisor)
    }

    /// Has the sign of the divisor, as Python's `%` does.
    pub fn remainder(&self, dividend: i64, divisor: i64) -> Result<i64> {
        let rest = dividend.checked_rem(divisor);
        let rest =
            rest.ok_or_else(|| Error::malformed(format!("{dividend} is divided by {divisor}")))?;
        Ok(if rest != 0 && (rest < 0) != (divisor < 0) { rest + divisor } else { rest })
    }
}
