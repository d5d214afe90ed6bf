//! The passes on QNN graphs that are built by hand. `tests/models.rs` starts from ATen graphs.

mod layout;
mod legal;
mod random;
mod vendor;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use qnnspec_graph::qnn::{Graph, Listing};
use qnnspec_graph::vocab::{DType, HtpArch, Precision, SdkVersion, Target};
use qnnspec_graph::{Arg, Array, Builder, Registry, Scalar, Tensor, TensorType, ToArg};

use super::legalize::Workaround;
use super::{judge, simplify, transposes};
use crate::draft::Draft;

const TARGET: Target = Target::new(HtpArch(79), SdkVersion::new([2, 51]), Precision::Fp16);

static REGISTRY: LazyLock<Registry> = LazyLock::new(qnnspec_generated::registry);

/// Runs `pass` on a graph, checks that its results stay, and shows it with its problems.
fn check(pass: fn(&mut Draft), build: impl FnOnce(&Builder) -> Vec<Tensor>) -> String {
    let mut draft = draft(build);
    let before = results(&draft.builder.graph());
    pass(&mut draft);
    let graph = draft.builder.finish();
    let refusals = judge::refusals(&graph);
    if refusals.is_empty() {
        assert_eq!(results(&graph), before);
    }
    let problems = refusals.into_iter().chain(judge::run(&graph, TARGET));
    let problems: String = problems.map(|finding| format!("\n! {}", finding.error)).collect();
    format!("{}{problems}", Listing::new(&graph, qnnspec_cpu::evaluate))
}

fn draft(build: impl FnOnce(&Builder) -> Vec<Tensor>) -> Draft {
    let builder = Builder::new(TARGET, qnnspec_cpu::evaluate);
    let outputs = build(&builder);
    builder.edit(|graph| graph.outputs = outputs);
    Draft { builder, traces: Vec::new(), state: 0, fired_rewrites: BTreeSet::new() }
}

fn legalize(draft: &mut Draft) {
    super::legalize::run(draft, &REGISTRY, &Workaround::all(&REGISTRY));
}

fn optimize(draft: &mut Draft) {
    simplify::merge(draft);
    transposes::run(draft);
    simplify::run(draft);
}

/// The dtype and the elements of each output, for inputs that depend on their dtypes alone.
fn results(graph: &Graph) -> Vec<(DType, Vec<Scalar>)> {
    let inputs = graph.inputs.iter().enumerate().map(|(at, &it)| sample(&graph[it].ty, at));
    let outputs = qnnspec_cpu::run(graph, &inputs.collect::<Vec<_>>()).unwrap();
    outputs.iter().map(|output| (output.dtype(), output.scalars().collect())).collect()
}

/// Small whole numbers, so that sums are exact in any order.
fn sample(ty: &TensorType, seed: usize) -> Array {
    let number = |at: usize| (at * at + 5 * at + 3 * seed) as i64 % 13 - 4;
    let number = |at| if ty.dtype == DType::Bool { number(at) & 1 } else { number(at) };
    Array::from_scalars(ty.clone(), (0..ty.numel()).map(number).map(Scalar::Int))
}

fn input(b: &Builder, dtype: DType, shape: &[i64]) -> Tensor {
    let name = ["x", "y", "z"][b.graph().inputs.len()];
    let tensor = b.input(name, TensorType::new(dtype, shape).unwrap());
    b.edit(|graph| graph.inputs.push(tensor));
    tensor
}

fn weight(b: &Builder, shape: &[i64]) -> Tensor {
    let ty = TensorType::new(DType::F32, shape).unwrap();
    b.stored(ty.clone(), Arc::new(sample(&ty, 7)))
}

/// `arguments` are the op's inputs, and then its params.
fn try_op(b: &Builder, name: &str, arguments: &[&dyn ToArg]) -> Option<Tensor> {
    let def = REGISTRY.qnn_op(name).unwrap();
    let mut inputs: Vec<Arg> = arguments.iter().map(|argument| argument.to_arg()).collect();
    let params = inputs.split_off(def.inputs.len());
    Some(b.emit(def, inputs, params).ok()?[0])
}

fn op(b: &Builder, name: &str, arguments: &[&dyn ToArg]) -> Tensor {
    try_op(b, name, arguments).unwrap()
}

/// An op that takes one tensor and one list.
fn with_list(b: &Builder, name: &str, tensor: Tensor, list: &[i64]) -> Tensor {
    op(b, name, &[&tensor, &list])
}
