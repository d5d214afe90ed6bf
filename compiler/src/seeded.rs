//! Inputs for a model that came with none. They are the same on every machine.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::{Graph, Port};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Result, Scalar, Tensor, TensorType};

use crate::Program;
use crate::execute::as_types;
use crate::hooks::Hooks;

/// An integer input that is still valid at this is not limited by any index.
const LARGEST_INDEX: i64 = 1 << 24;

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// From 0 up to 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.f64()
    }

    /// About normal, and within ±6. A sum has the same bits everywhere, which a logarithm need not.
    pub fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
    }

    pub fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        self.0.shuffle(&mut items);
        items
    }

    /// Evenly spaced values from one end to the other, in a random order. Integers repeat only if
    /// there are too few.
    pub fn spanning(&mut self, ty: TensorType, [low, high]: [f64; 2]) -> Array {
        let last = ty.numel().max(2) - 1;
        let value = |at: usize| {
            let value = high - (high - low) * at as f64 / last as f64;
            Scalar::Float(if ty.dtype.is_float() { value } else { value.round() })
        };
        let values = self.shuffled((0..ty.numel()).map(value).collect());
        Array::from_scalars(ty, values.into_iter())
    }
}

/// How the floats of a sample are drawn.
#[derive(Clone, Copy)]
pub(crate) enum Floats {
    Normal {
        deviation: f64,
    },
    /// For a model that takes logarithms or roots of its input.
    Positive,
}

/// A sample in the model's order, in which every index is in range. `None` if none was found.
pub(crate) fn sample(program: &Program, floats: Floats) -> Result<Option<Vec<Array>>> {
    let indices = Indices::of(program.unquantized())?;
    let graph = indices.graph;
    let encodings = program.quantized_from.as_ref().map(|before| &before.encodings);
    let mut random = Random::new(0);
    let mut draw = |input: &Tensor| {
        let limits =
            encodings.and_then(|known| known.get(input)).map(|it| it.limits().map(f64::from));
        drawn(&mut random, graph[*input].ty.clone(), floats, limits)
    };
    let mut inputs = graph.inputs.iter().map(&mut draw).collect_vec();

    let integers = inputs.iter().positions(|it| it.dtype().int_range().is_some()).collect_vec();
    let plain = inputs.clone();
    // Zero is the safest index, and one the safest divisor.
    let is_found = [0, 1].into_iter().any(|value| {
        integers.iter().for_each(|&at| inputs[at] = filled(&plain[at], value));
        indices.are_valid(&inputs)
    });
    if !is_found {
        return Ok(None);
    }
    for at in integers {
        let with = |array: Array| {
            let mut changed = inputs.clone();
            changed[at] = array;
            indices.are_valid(&changed).then_some(changed)
        };
        let ends = extremes(&inputs[at], |value| with(filled(&plain[at], value)).is_some());
        let spanning = ends.map(|ends| random.spanning(plain[at].ty().clone(), ends));
        inputs = spanning.into_iter().chain([plain[at].clone()]).find_map(with).unwrap_or(inputs);
    }
    Ok(Some(as_types(&inputs, program.model().inputs.iter().map(|&id| &program.model()[id].ty))))
}

/// `limits` are those of the input's encoding.
fn drawn(random: &mut Random, ty: TensorType, floats: Floats, limits: Option<[f64; 2]>) -> Array {
    let [low, high] = limits.unwrap_or([-4.0, 4.0]);
    let mut value = || match floats {
        Floats::Normal { deviation } => {
            ((low + high) / 2.0 + deviation * random.normal() * (high - low) / 8.0).clamp(low, high)
        }
        Floats::Positive => high * (0.125 + random.uniform()) / 4.0,
    };
    match ty.dtype {
        DType::U8 => random.spanning(ty, [0.0, 255.0]),
        dtype if dtype.is_float() => {
            let values = (0..ty.numel()).map(|_| Scalar::Float(value())).collect_vec();
            Array::from_scalars(ty, values.into_iter())
        }
        // An integer that is no index is most often a mask.
        _ => random.spanning(ty, [0.0, 1.0]),
    }
}

fn filled(like: &Array, value: i64) -> Array {
    let values = std::iter::repeat_n(Scalar::Int(value), like.ty().numel());
    Array::from_scalars(like.ty().clone(), values)
}

/// The least and the greatest value that an input can be filled with, if something limits that.
fn extremes(valid: &Array, is_valid: impl Fn(i64) -> bool) -> Option<[f64; 2]> {
    let least = valid.scalars().next()?.int();
    let (mut good, mut bad) = (least, LARGEST_INDEX.min(*valid.dtype().int_range()?.end()));
    if is_valid(bad) {
        return None;
    }
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if is_valid(middle) { good = middle } else { bad = middle }
    }
    Some([least as f64, good as f64])
}

/// The tensors of a graph that hold indices which follow from its integer inputs alone.
struct Indices<'g> {
    graph: &'g Graph,
    limits: Vec<(Tensor, Vec<i64>)>,
}

impl<'g> Indices<'g> {
    fn of(program: &'g Program) -> Result<Self> {
        let graph = &program.graph;
        let hooks = Hooks::new(graph, program.target());
        let mut reads_floats = vec![false; graph.values.len()];
        graph.inputs.iter().for_each(|&it| reads_floats[it.0] = graph[it].ty.dtype.is_float());
        let mut limits = Vec::new();
        for node in graph.live_nodes().into_iter().map(|id| &graph[id]) {
            let is_tainted = node.operands().any(|operand| reads_floats[operand.0]);
            node.outputs.iter().for_each(|output| reads_floats[output.0] = is_tainted);
            for (at, sizes) in hooks.ask(node, node.op.index_limits)?.unwrap_or_default() {
                let tensors = node.tensors_at(Port::Input(at)).into_iter();
                let free = tensors.filter(|&it| !reads_floats[it.0] && !graph[it].is_constant);
                limits.extend(free.map(|tensor| (tensor, sizes.clone())));
            }
        }
        Ok(Self { graph, limits })
    }

    fn are_valid(&self, inputs: &[Array]) -> bool {
        let given: HashMap<_, _> = self.graph.inputs.iter().zip(inputs).collect();
        let roots = self.limits.iter().map(|(tensor, _)| *tensor).collect_vec();
        let constants = &mut Constants::passing(self.graph);
        run_part(constants, &roots, |it| given.get(&it).copied(), |_, _| {}).is_ok_and(|arrays| {
            arrays.iter().zip(&self.limits).all(|(array, (_, sizes))| {
                array
                    .scalars()
                    .zip(sizes.iter().cycle())
                    .all(|(it, &size)| (0..size).contains(&it.int()))
            })
        })
    }
}
