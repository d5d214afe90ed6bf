//! Between a tensor as the QNN graph holds it, and the value that PyTorch has.

use itertools::Itertools;
use qnnspec_compiler::Trace;
use qnnspec_cpu::transposed;
use qnnspec_graph::{Array, TensorType};

pub(crate) fn to_model(tensor: &Array, trace: &Trace, value: &TensorType) -> Array {
    transposed(tensor, &trace.shape, &trace.perm).reshaped(&value.shape).cast(value.dtype)
}

pub(crate) fn to_graph(value: &Array, trace: &Trace, tensor: &TensorType) -> Array {
    let shape = trace.perm.iter().map(|&axis| trace.shape[axis]).collect_vec();
    let inverse = (0..shape.len()).sorted_by_key(|&at| trace.perm[at]).collect_vec();
    transposed(value, &shape, &inverse).reshaped(&tensor.shape).cast(tensor.dtype)
}
