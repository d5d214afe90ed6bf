//! What the library takes on trust: that indices are in range, and that data has its stated size.

use std::collections::HashSet;

use crate::{DeviceGraph, DeviceType, Encoding, ParamValue, Tensor, TensorKind};

impl DeviceGraph {
    pub(crate) fn check(&self, weights_len: u64) -> Result<(), String> {
        let mut names = HashSet::new();
        for tensor in &self.tensors {
            let in_tensor = |problem| format!("tensor `{}` {problem}", tensor.name);
            check_tensor(tensor, weights_len).map_err(in_tensor)?;
            if !names.insert(&tensor.name) {
                return Err(in_tensor("is not the first of that name".to_owned()));
            }
        }
        for node in &self.nodes {
            let mut ids = node.inputs.iter().chain(&node.outputs);
            if let Some(id) = ids.find(|id| id.0 >= self.tensors.len()) {
                return Err(format!("node `{}` uses tensor {}, which is absent", node.name, id.0));
            }
            for param in &node.params {
                let ParamValue::Tensor { dtype, dims, data } = &param.value else { continue };
                check_size(*dtype, dims, data.len() as u64).map_err(|problem| {
                    format!("param `{}` of node `{}` {problem}", param.name, node.name)
                })?;
            }
        }
        Ok(())
    }

    pub(crate) fn check_inputs(&self, inputs: &[Vec<u8>]) -> Result<(), String> {
        let (wanted, given) = (self.inputs().count(), inputs.len());
        if wanted != given {
            return Err(format!("it has {wanted} inputs, but was given {given}"));
        }
        self.inputs().zip(inputs).try_for_each(|(tensor, data)| {
            check_size(tensor.dtype, &tensor.dims, data.len() as u64)
                .map_err(|problem| format!("input `{}` {problem}", tensor.name))
        })
    }
}

fn check_tensor(tensor: &Tensor, weights_len: u64) -> Result<(), String> {
    if tensor.bytes().is_none() {
        return Err(format!("has dims {:?}, past the limit of 4 GiB", tensor.dims));
    }
    if let TensorKind::Static(blob) = tensor.kind {
        check_size(tensor.dtype, &tensor.dims, blob.len)?;
        if blob.offset.saturating_add(blob.len) > weights_len {
            return Err("lies outside the weights".to_owned());
        }
    }
    if let Some(Encoding::PerAxis { axis, maps, .. }) = &tensor.encoding
        && tensor.dims.get(*axis as usize).is_none_or(|&dim| dim as usize != maps.len())
    {
        return Err(format!("has {} scales for axis {axis} of {:?}", maps.len(), tensor.dims));
    }
    Ok(())
}

fn check_size(dtype: DeviceType, dims: &[u32], len: u64) -> Result<(), String> {
    if dtype.bytes_of(dims).map(u64::from) == Some(len) {
        return Ok(());
    }
    Err(format!("has {len} bytes, which is not the size of {dtype:?} {dims:?}"))
}
