//! The CPU reference: runs any QNN graph, for folding, calibration, tests and the debugger.
//!
//! It knows none of the HTP's limits. Floats are computed in `f32`, and sums in `f64` outside
//! matrix products. Integers are computed in `i64`. Each result is then converted to its dtype.
//!
//! It serves the other crates of qnnspec, and has no stable API.
#![doc(hidden)]

pub mod gemm;
mod kernels;
pub mod least_squares;
mod meaning;
mod number;
mod op;
mod schedule;
mod strides;
mod windows;

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_graph::qnn::{Graph, Node, QnnOpDef, Source};
use qnnspec_graph::{Array, Elements, Error, Result, Tensor, TensorType};

use crate::op::Op;
use crate::schedule::Schedule;
use crate::windows::Windows;

/// Computes the graph's outputs from one array for each of its inputs.
pub fn run(graph: &Graph, inputs: &[Array]) -> Result<Vec<Array>> {
    run_with(graph, inputs, |constant| evaluate(graph, constant), |_, _| {})
}

/// As [`run`], and shows `observe` each value before anything reads it: the inputs and the
/// constants that are used, and the outputs of each node. `observe` may replace the value with
/// another of its type. Keep `constants` between runs, so that they are computed once.
pub fn run_observed(
    constants: &mut Constants<'_>,
    inputs: &[Array],
    observe: impl FnMut(Tensor, &mut Array),
) -> Result<Vec<Array>> {
    run_with(constants.graph, inputs, |constant| constants.get(constant), observe)
}

/// As [`run_observed`], for the part of the graph between `roots` and the values that are `given`.
/// Those include each input that the roots depend on.
pub fn run_part<'a>(
    constants: &mut Constants<'_>,
    roots: &[Tensor],
    given: impl Fn(Tensor) -> Option<&'a Array>,
    observe: impl FnMut(Tensor, &mut Array),
) -> Result<Vec<Array>> {
    let graph = constants.graph;
    Schedule::new(graph, roots, |value| graph[value].is_constant || given(value).is_some())
        .run(|leaf| given(leaf).cloned().map_or_else(|| constants.get(leaf), Ok), observe)
}

/// The elements of `array`, seen as `shape`, with its axes in the order of `perm`.
pub fn transposed(array: &Array, shape: &[usize], perm: &[usize]) -> Array {
    let shape_after = perm.iter().map(|&axis| shape[axis]).collect();
    let ty = TensorType { dtype: array.dtype(), shape: shape_after };
    match array.elements() {
        Elements::Floats(floats) => Array::new(ty, kernels::permuted(floats, shape, perm)),
        Elements::Ints(ints) => Array::new(ty, kernels::permuted(ints, shape, perm)),
    }
}

/// Visits what a layer with a weight of this shape reads for one pixel of its output: each tap that
/// is not on padding, with the pixel of the input that it is on. A layer with no `stride` has one tap.
pub fn taps(
    graph: &Graph,
    node: &Node,
    input: &[usize],
    weight: &[usize],
) -> impl Fn(usize, &mut dyn FnMut(usize, usize)) + use<> {
    let op = Op::new(graph, node, HashMap::new());
    let windows =
        op.has_param("stride").then(|| Windows::new(&op, input, &op.output().shape, weight));
    move |pixel, visit| match &windows {
        Some(windows) => windows.for_taps(pixel, visit),
        None => visit(0, pixel),
    }
}

/// Computes one constant of a graph, and keeps nothing.
pub fn evaluate(graph: &Graph, tensor: Tensor) -> Result<Array> {
    let arrays =
        Schedule::new(graph, &[tensor], |_| false).run(|leaf| load(graph, leaf), |_, _| {});
    Ok(arrays?.remove(0))
}

/// Whether a QNN op can run here: by its spec's `meaning`, or by a kernel.
pub fn can_run(op: &QnnOpDef) -> bool {
    op.meaning.is_some() || (op.is_built_in && kernels::find(op.name).is_some())
}

/// 3 GiB. The rest of a larger model's weights stay in their file, as they are stored, until they are read.
const MOST_KEPT_ELEMENTS: usize = 3 << 28;

/// Computes constants of one graph. It keeps those that were asked for, and the steps towards
/// them that several nodes read, up to a limit.
pub struct Constants<'g> {
    graph: &'g Graph,
    readers: Option<HashMap<Tensor, usize>>,
    known: HashMap<Tensor, Array>,
    room: usize,
}

impl<'g> Constants<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let readers = Some(graph.nodes.iter().flat_map(Node::operands).counts());
        Self { graph, readers, known: HashMap::new(), room: MOST_KEPT_ELEMENTS }
    }

    /// Keeps nothing, which suits a single run.
    pub fn passing(graph: &'g Graph) -> Self {
        Self { graph, readers: None, known: HashMap::new(), room: 0 }
    }

    pub fn get(&mut self, tensor: Tensor) -> Result<Array> {
        let Self { graph, readers: Some(readers), known, room } = self else {
            return evaluate(self.graph, tensor);
        };
        let mut kept = Vec::new();
        let mut arrays = Schedule::new(graph, &[tensor], |value| known.contains_key(&value)).run(
            |leaf| known.get(&leaf).cloned().map_or_else(|| load(graph, leaf), Ok),
            |value, array| {
                if value == tensor || readers.get(&value).is_some_and(|&count| count > 1) {
                    kept.push((value, array.clone()));
                }
            },
        )?;
        for (value, array) in kept {
            if let Some(left) =
                room.checked_sub(array.ty().numel()).filter(|_| !known.contains_key(&value))
            {
                *room = left;
                known.insert(value, array);
            }
        }
        Ok(arrays.remove(0))
    }
}

fn run_with(
    graph: &Graph,
    inputs: &[Array],
    mut constant: impl FnMut(Tensor) -> Result<Array>,
    observe: impl FnMut(Tensor, &mut Array),
) -> Result<Vec<Array>> {
    if inputs.len() != graph.inputs.len() {
        let (wanted, given) = (graph.inputs.len(), inputs.len());
        return Err(Error::malformed(format!("the graph has {wanted} inputs, not {given}")));
    }
    let given: HashMap<Tensor, &Array> = graph.inputs.iter().copied().zip(inputs).collect();
    Schedule::new(graph, &graph.outputs, |value| graph[value].is_constant).run(
        |leaf| given.get(&leaf).map_or_else(|| constant(leaf), |&input| Ok(input.clone())),
        observe,
    )
}

/// A value that no node has to compute.
fn load(graph: &Graph, tensor: Tensor) -> Result<Array> {
    let value = &graph[tensor];
    match &value.source {
        Source::Data(data) => data.load(),
        Source::Refused(refusal) => Err(refusal.error.clone()),
        Source::Input(name) if value.ty.numel() > 0 => {
            Err(Error::unsupported(format!("a value depends on the input `{name}`")))
        }
        Source::Input(_) | Source::Node(_) => {
            Ok(Array::from_scalars(value.ty.clone(), std::iter::empty()))
        }
    }
}
