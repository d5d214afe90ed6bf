//! Matrix products.

use super::{Kernel, Outputs, biased, single};
use crate::gemm::Matrix;
use crate::number::Number;
use crate::op::Op;
use crate::strides::{broadcast, dense, for_places};

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "FullyConnected" => by_dtype!("input", fully_connected),
        "MatMul" => by_dtype!("lhs", matmul),
        _ => return None,
    })
}

fn fully_connected<T: Number>(op: &Op) -> Outputs {
    let (outputs, depth) = (op.shape("weights")[0], op.shape("weights")[1]);
    let mut sums = biased::<T>(op);
    let input = Matrix::new(op.elements("input"), sums.len() / outputs, depth, depth);
    let weights = Matrix::new(op.elements("weights"), outputs, depth, depth);
    T::add_product(input, weights.transposed_if(true), &mut sums, outputs);
    single(sums)
}

fn matmul<T: Number>(op: &Op) -> Outputs {
    let output = op.output();
    let (batch, width) = (&output.shape[..output.rank() - 2], output.shape[output.rank() - 1]);
    let operand = |name, flag| {
        let (elements, shape) = (op.elements::<T>(name), op.shape(name));
        let (rows, columns) = (shape[shape.len() - 2], shape[shape.len() - 1]);
        let is_transposed = op.flag(flag);
        move |at| Matrix::new(&elements[at..], rows, columns, columns).transposed_if(is_transposed)
    };
    let (lhs, rhs) = (operand("lhs", "transpose_in0"), operand("rhs", "transpose_in1"));
    let strides = ["lhs", "rhs"].map(|name| broadcast(op.shape(name), output.rank()));
    let mut sums = vec![T::default(); output.numel()];
    for_places(batch, [&strides[0], &strides[1], &dense(&output.shape)], |[left, right, to]| {
        T::add_product(lhs(left), rhs(right), &mut sums[to..], width);
    });
    single(sums)
}
