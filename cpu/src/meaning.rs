//! Runs a node whose spec says what it means in terms of other ops.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::vocab::{HtpArch, Precision, SdkVersion, Target};
use qnnspec_graph::{Array, Builder, Error, Hook, Result, Tensor};

/// What an op means is the same on every target. This one leaves the fewest rules out.
const TARGET: Target =
    Target::new(HtpArch(u32::MAX), SdkVersion::new([u32::MAX, 0]), Precision::Fp16);

pub fn run(
    meaning: Hook<Vec<Tensor>>,
    graph: &Graph,
    node: &Node,
    operands: &HashMap<Tensor, Array>,
) -> Result<Vec<Array>> {
    let b = Builder::new(TARGET, crate::evaluate);
    let mut stored =
        |it: &Tensor| b.stored(operands[it].ty().clone(), Arc::new(operands[it].clone()));
    let inputs = node.inputs.iter().map(|input| input.map_tensors(&mut stored)).collect_vec();
    let outputs = b.guarded(|| meaning(&node.op.call(&b, &inputs, &node.params)))?;
    let each = |(output, &wanted): (Tensor, &Tensor)| match (b.ty(output), &graph[wanted].ty) {
        (found, wanted) if found == *wanted => b.evaluate(output),
        (found, wanted) => Err(Error::malformed(format!(
            "the `meaning` in {} gives {found}, and its output is {wanted}",
            node.op.spec
        ))),
    };
    outputs.into_iter().zip(&node.outputs).map(each).collect()
}
