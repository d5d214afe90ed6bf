//! The `.safetensors` format.

use std::collections::{BTreeMap, HashSet};

use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, TensorType, aten};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::{Check, Error, raw};

/// Every tensor of a `.safetensors` file, by name.
pub fn from_safetensors(bytes: &[u8]) -> Result<BTreeMap<String, Array>, Error> {
    parse(bytes)?.iter().map(|(name, view)| Ok((name.to_owned(), decode(name, &view)?))).collect()
}

/// The contents of a `.safetensors` file. Equal tensors give equal bytes.
pub fn to_safetensors<'a>(
    tensors: impl IntoIterator<Item = (impl AsRef<str>, &'a Array)>,
) -> Result<Vec<u8>, Error> {
    let encoded: Vec<_> =
        tensors.into_iter().map(|(name, array)| (name, array.ty(), raw::encode(array))).collect();
    let views = encoded.iter().map(|(name, ty, bytes)| {
        Ok((name.as_ref(), TensorView::new(stored_as(ty.dtype), ty.shape.clone(), bytes)?))
    });
    views
        .collect::<Result<Vec<_>, SafeTensorError>>()
        .and_then(|views| safetensors::serialize(views, None))
        .map_err(|cause| Error(format!("cannot be encoded: {cause}")))
}

pub(super) fn read(
    bytes: &[u8],
    inputs: &[&aten::Value],
    check: Check,
) -> Result<Vec<Array>, Error> {
    let file = parse(bytes)?;
    let read = |input: &&aten::Value| {
        let view = file.tensor(&input.name).map_err(|_| Error::missing(input, file.names()))?;
        check(view.shape(), input)?;
        decode(&input.name, &view)
    };
    inputs.iter().map(read).collect()
}

pub(super) fn names(bytes: &[u8]) -> Result<HashSet<String>, Error> {
    Ok(parse(bytes)?.names().into_iter().map(str::to_owned).collect())
}

fn parse(bytes: &[u8]) -> Result<SafeTensors<'_>, Error> {
    SafeTensors::deserialize(bytes)
        .map_err(|cause| Error(format!("not a .safetensors file, or cut short: {cause}")))
}

fn decode(name: &str, view: &TensorView) -> Result<Array, Error> {
    let dtype = DType::ALL.iter().copied().find(|&dtype| stored_as(dtype) == view.dtype());
    let dtype = dtype.ok_or_else(|| Error::foreign_dtype(name, &view.dtype().to_string()))?;
    let ty = TensorType { dtype, shape: view.shape().to_vec() };
    Ok(raw::decode(ty, view.data(), 0..view.data().len() / dtype.bytes()))
}

fn stored_as(dtype: DType) -> Dtype {
    match dtype {
        DType::Bool => Dtype::BOOL,
        DType::U8 => Dtype::U8,
        DType::I8 => Dtype::I8,
        DType::I16 => Dtype::I16,
        DType::I32 => Dtype::I32,
        DType::I64 => Dtype::I64,
        DType::F16 => Dtype::F16,
        DType::BF16 => Dtype::BF16,
        DType::F32 => Dtype::F32,
        DType::F64 => Dtype::F64,
    }
}
