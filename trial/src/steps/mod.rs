//! The tolerance of quantized results, which is the same for every op.
//!
//! How far a step of one tensor moves a result depends on all that follows it: a division
//! magnifies it, and a comparison turns it into a flip. So the graph is run on the CPU reference
//! with its tensors moved by their steps, and each element may be off by what that does to it.

use itertools::{Itertools, izip};
use qnnspec_cpu::Constants;
use qnnspec_graph::qnn::{Encoding, Graph, Node};
use qnnspec_graph::vocab::{Constraint, DType};
use qnnspec_graph::{Array, Scalar, Tensor};

use crate::Outcome;
use crate::compare::{self, FP16_MAX, SIGNAL_FLOOR};

/// The most runs that are made to explain an error.
const RUNS: u64 = 64;
/// So few runs do not find the worst sum of errors. Integers and bools get no margin.
const MARGIN: f64 = 2.0;
/// The HTP's 16-bit kernels keep about 10 bits, as fp16 does, and 8 with weights of 4.
const STEPS_AT_16_BITS: f32 = 64.0;
const STEPS_WITH_4_BIT_WEIGHTS: f32 = 256.0;

/// What is compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Steps {
    /// The simulation, with PyTorch. Any tensor may be a step off, but none may be clipped.
    Rounding,
    /// The emulator, with the simulation. Both have the same constants and clip alike.
    Kernels,
}

impl Steps {
    pub fn judge(
        self,
        graph: &Graph,
        inputs: &[Array],
        actual: &[Array],
        expected: &[Array],
    ) -> Outcome<()> {
        let reference = if self == Self::Rounding { "PyTorch" } else { "the simulation" };
        compare::same_types(actual, expected, reference)?;
        let mut runner = Runner::new(self, graph, inputs);
        let centre = runner.run(None)?;
        let ends = expected.iter().map(ends).collect_vec();
        let outputs = izip!(0.., actual, expected, &ends).map(|(output, own, other, &ends)| {
            izip!(0.., own.scalars(), other.scalars()).map(move |(at, actual, wanted)| Element {
                output,
                at,
                error: distance(actual, wanted, ends),
                allowed: resolution(other.dtype())
                    * wanted.float().clamp(ends[0], ends[1]).abs().max(SIGNAL_FLOOR),
            })
        });
        let mut open = outputs.flatten().filter(|it| it.error > it.allowed).collect_vec();
        for seed in 0..RUNS {
            if open.is_empty() {
                break;
            }
            let moved = runner.run(Some(seed))?;
            open.retain_mut(|Element { output, at, error, allowed }| {
                let margin = if expected[*output].dtype().is_float() { MARGIN } else { 1.0 };
                let spread = distance(moved[*output][*at], centre[*output][*at], ends[*output]);
                *allowed = allowed.max(margin * spread);
                error > allowed
            });
        }
        let line = |&Element { output, at, allowed, .. }: &Element| {
            let [own, other] = [actual, expected]
                .map(|arrays| arrays[output].scalars().nth(at).map_or(0.0, Scalar::float) as f32);
            let index = compare::index(&expected[output], at);
            format!(
                "\noutput {output} at {index} is {own}, and {reference} gives {other} ± {allowed:.2e}"
            )
        };
        match open.len() {
            0 => Ok(()),
            count => Err(format!(
                "{count} elements are further off than the steps explain{}",
                open.iter().take(compare::SHOWN).map(line).format("")
            )),
        }
    }
}

struct Element {
    output: usize,
    at: usize,
    error: f64,
    allowed: f64,
}

/// An infinity is reached at `ends`. Nothing is any distance from a NaN, which has no code.
fn distance(actual: Scalar, wanted: Scalar, [min, max]: [f64; 2]) -> f64 {
    match (actual.float(), wanted.float()) {
        (_, other) if other.is_nan() => 0.0,
        (own, _) if own.is_nan() => f64::INFINITY,
        (own, other) if is_endless(wanted) => (own.clamp(min, max) - other.clamp(min, max)).abs(),
        (own, other) => (own - other).abs(),
    }
}

/// The extremes of the values that are not endless, and zero.
fn ends(array: &Array) -> [f64; 2] {
    let real = array.scalars().filter(|&it| !is_endless(it)).map(Scalar::float);
    real.fold([0.0; 2], |[min, max], it| [min.min(it), max.max(it)])
}

/// The relative error that a dtype has without any quantization.
fn resolution(dtype: DType) -> f64 {
    match dtype {
        DType::F16 => 1e-3,
        DType::BF16 => 8e-3,
        _ if dtype.is_float() => 1e-4,
        _ => 0.0,
    }
}

struct Runner<'g> {
    steps: Steps,
    graph: &'g Graph,
    constants: Constants<'g>,
    inputs: Vec<Array>,
    /// No encoding holds an infinite input, so clipping it is no fault.
    has_endless_input: bool,
}

impl<'g> Runner<'g> {
    fn new(steps: Steps, graph: &'g Graph, inputs: &[Array]) -> Self {
        let shapes = graph.inputs.iter().map(|&input| &graph[input].ty.shape);
        Self {
            steps,
            graph,
            constants: Constants::new(graph),
            inputs: inputs.iter().zip(shapes).map(|(input, shape)| input.reshaped(shape)).collect(),
            has_endless_input: inputs.iter().flat_map(Array::scalars).any(is_endless),
        }
    }

    /// The outputs, with each tensor moved as `seed` says, or with none moved.
    fn run(&mut self, seed: Option<u64>) -> Outcome<Vec<Vec<Scalar>>> {
        let Self { steps, graph, has_endless_input, .. } = *self;
        let observe = |tensor: Tensor, array: &mut Array| {
            let Some(encoding) = &graph[tensor].encoding else { return };
            *array = match (steps, seed) {
                (Steps::Rounding, None) => return,
                (Steps::Rounding, Some(seed)) => misround(array, encoding, seed, has_endless_input),
                (Steps::Kernels, Some(seed)) if !is_exact(graph, tensor, array, encoding) => {
                    miscompute(array, encoding, seed, kernel_steps(graph, tensor, encoding))
                }
                (Steps::Kernels, _) => encoding.round(array),
            };
        };
        let outputs = qnnspec_cpu::run_observed(&mut self.constants, &self.inputs, observe);
        let outputs = outputs.map_err(|error| error.to_string())?;
        Ok(outputs.iter().map(|output| output.scalars().collect()).collect())
    }
}

/// Whether it is an infinity or a mask's fill.
fn is_endless(number: Scalar) -> bool {
    matches!(number, Scalar::Float(value) if value <= -FP16_MAX || value >= 1e30)
}

/// How many steps the kernel that writes `tensor` may be off.
fn kernel_steps(graph: &Graph, tensor: Tensor, encoding: &Encoding) -> f32 {
    let mut operands = graph.producer(tensor).into_iter().flat_map(Node::operands);
    match encoding.bits {
        ..=8 => 1.0,
        _ if operands.any(|it| graph[it].encoding.as_ref().is_some_and(|own| own.bits < 8)) => {
            STEPS_WITH_4_BIT_WEIGHTS
        }
        _ => STEPS_AT_16_BITS,
    }
}

/// Whether the HTP has nothing to compute: a constant, or codes that are only moved.
fn is_exact(graph: &Graph, tensor: Tensor, array: &Array, encoding: &Encoding) -> bool {
    let constraints = graph.producer(tensor).map_or(&[][..], |node| node.op.quant);
    let keeps_encoding = constraints.iter().any(|(_, it)| matches!(it, Constraint::SameAs(_)));
    graph[tensor].is_constant
        || (keeps_encoding && encoding.round(array).scalars().eq(array.scalars()))
}

/// Rounds to within a step. What lies beyond the encoding stays there, and no sign changes.
fn misround(array: &Array, encoding: &Encoding, seed: u64, clips_endless: bool) -> Array {
    // Weights of 4 bits are clipped on purpose.
    let array = &if encoding.bits < 8 { encoding.round(array) } else { array.clone() };
    let [min, max] = encoding.limits();
    map(array, encoding, |value, step| {
        let moved = ((value / step).round() + direction(seed, value, step)) * step;
        if clips_endless && is_endless(Scalar::Float(value.into())) {
            value.clamp(min, max)
        } else if moved * value <= 0.0 {
            0.0
        } else {
            moved
        }
    })
}

/// Rounds as the simulation does, after an error such as a kernel may have.
fn miscompute(array: &Array, encoding: &Encoding, seed: u64, steps: f32) -> Array {
    // A large error alone would jump over a tie that a small one lands on.
    let steps = if seed % 4 < 2 { steps } else { 1.0 };
    let [min, max] = encoding.limits();
    encoding.round(&map(array, encoding, |value, step| match direction(seed, value, step) {
        // What has no value can have any code.
        direction if value.is_nan() => direction * f32::MAX,
        direction => value.clamp(min, max) + direction * steps * step,
    }))
}

/// `change` of each value and its step.
fn map(array: &Array, encoding: &Encoding, change: impl Fn(f32, f32) -> f32) -> Array {
    let pairs = array.scalars().zip(encoding.map_codes(array, |_, step| step));
    let values = pairs.map(|(value, step)| change(value.float() as f32, step));
    Array::new(array.ty().clone(), values.collect_vec())
}

/// -1, 0 or 1. Equal values move alike, so ties stay ties. With an odd seed a whole tensor does,
/// as errors that lean one way add up.
fn direction(seed: u64, value: f32, step: f32) -> f32 {
    let own = if seed.is_multiple_of(2) { value.to_bits() } else { 0 };
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 29)
    };
    let hash = [seed, own.into(), step.to_bits().into(), seed].into_iter().fold(1, mix);
    (hash % 3) as f32 - 1.0
}

#[cfg(test)]
mod tests;
