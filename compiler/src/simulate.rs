//! The CPU reference, with the roundings that the HTP makes. It is as far from `f32` as a right
//! result of the HTP is, so what the emulator loses beyond that is a fault.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::{Encoding, Graph, Node};
use qnnspec_graph::vocab::Target;
use qnnspec_graph::{Array, Elements, Error, Result, Tensor};

use crate::hooks::Hooks;

/// The largest number of fp16. The HTP goes on to twice that, and holds an infinity there.
pub const FP16_MAX: f32 = 65504.0;
const FP16_BITS: u32 = 11;
const FP16_LEAST: f32 = 1.0 / (1 << 24) as f32;

/// How each tensor of one graph is rounded.
pub struct Simulation<'g> {
    graph: &'g Graph,
    roundings: HashMap<Tensor, Rounding>,
    /// Why an op's spec gave no `fp16_bits`. Every run fails with it.
    failure: Option<Error>,
}

enum Rounding {
    /// To this many significant bits.
    Float(u32),
    Fixed(Encoding),
    /// Not at all: the tensor lies inside a fused kernel. Its encoding still limits its range.
    Clipped([f32; 2]),
}

impl<'g> Simulation<'g> {
    /// `graph` is legal, and has its encodings.
    pub fn new(graph: &'g Graph, target: Target) -> Self {
        let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]).collect_vec();
        let readers = nodes.iter().flat_map(|node| node.operands());
        let readers = readers.chain(graph.outputs.iter().copied()).counts();
        let is_fp16 = |node: &Node| !node.origin.target(target).precision.is_quantized();
        let (kernels, failure) = match kernel_bits(graph, target, &nodes, is_fp16) {
            Ok(kernels) => (kernels, None),
            Err(error) => (HashMap::new(), Some(error)),
        };
        let mut roundings = HashMap::new();
        for node in nodes {
            let rounding = |tensor: Tensor| match &graph[tensor].encoding {
                Some(encoding) => Some(Rounding::Fixed(encoding.clone())),
                None => (is_fp16(node) && graph[tensor].ty.dtype.is_float())
                    .then(|| Rounding::Float(kernels.get(&tensor).copied().unwrap_or(FP16_BITS))),
            };
            for operand in node.operands() {
                if let Some(encoding) = &graph[operand].encoding
                    && readers[&operand] == 1
                    && is_fused(graph, node, operand)
                {
                    roundings.insert(operand, Rounding::Clipped(encoding.limits()));
                } else if !roundings.contains_key(&operand) {
                    roundings.extend(rounding(operand).map(|it| (operand, it)));
                }
            }
            roundings.extend(node.outputs.iter().filter_map(|&it| Some((it, rounding(it)?))));
        }
        // An input or a constant that is returned as codes may pass through no node.
        for &output in &graph.outputs {
            let encoding = graph[output].encoding.clone();
            roundings.extend(encoding.map(|it| (output, Rounding::Fixed(it))));
        }
        Self { graph, roundings, failure }
    }

    /// Computes `roots` from the values that are `given`. `observe` sees each value before it is
    /// rounded, and may replace it.
    pub fn run<'a>(
        &self,
        roots: &[Tensor],
        given: impl Fn(Tensor) -> Option<&'a Array>,
        mut observe: impl FnMut(Tensor, &mut Array),
    ) -> Result<Vec<Array>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        run_part(&mut Constants::passing(self.graph), roots, given, |tensor, array| {
            observe(tensor, array);
            *array = self.round(tensor, array);
        })
    }

    /// The graph's outputs, for inputs in the shapes that it takes.
    pub fn outputs(
        &self,
        inputs: &[Array],
        observe: impl FnMut(Tensor, &mut Array),
    ) -> Result<Vec<Array>> {
        let given: HashMap<_, _> = self.graph.inputs.iter().zip(inputs).collect();
        self.run(&self.graph.outputs, |tensor| given.get(&tensor).copied(), observe)
    }

    /// The values of a tensor as the HTP would hold them.
    pub fn round(&self, tensor: Tensor, array: &Array) -> Array {
        match self.roundings.get(&tensor) {
            Some(&Rounding::Float(bits)) => mapped(array, |value| to_float(value, bits)),
            Some(Rounding::Fixed(encoding)) => encoding.round(array),
            Some(&Rounding::Clipped(limits)) => clamped(array, limits),
            None => array.clone(),
        }
    }

    /// The distance between the values that a tensor can hold near `value`. Zero if it is exact.
    pub fn step(&self, tensor: Tensor, value: f32) -> f32 {
        match self.roundings.get(&tensor) {
            Some(&Rounding::Float(bits)) => float_step(value, bits),
            Some(Rounding::Fixed(encoding)) => encoding.step(),
            Some(Rounding::Clipped(_)) | None => 0.0,
        }
    }
}

pub fn clamped(array: &Array, [min, max]: [f32; 2]) -> Array {
    mapped(array, |value| value.clamp(min, max))
}

/// An array of integers stays as it is.
pub(crate) fn mapped(array: &Array, mut each: impl FnMut(f32) -> f32) -> Array {
    let Elements::Floats(floats) = array.elements() else { return array.clone() };
    Array::new(array.ty().clone(), floats.iter().map(|&value| each(value)).collect_vec())
}

/// Whether the HTP computes `operand` and its `reader` in one kernel, if it has no other.
pub(crate) fn is_fused(graph: &Graph, reader: &Node, operand: Tensor) -> bool {
    graph.producer(operand).is_some_and(|it| reader.op.fuses_after.contains(&it.op.name))
}

/// The significant bits of each output of a kernel whose spec says that it keeps fewer than all.
fn kernel_bits(
    graph: &Graph,
    target: Target,
    nodes: &[&Node],
    is_fp16: impl Fn(&Node) -> bool,
) -> Result<HashMap<Tensor, u32>> {
    let hooks = Hooks::new(graph, target);
    let mut found = HashMap::new();
    for node in nodes.iter().filter(|node| is_fp16(node)) {
        let bits = hooks.ask(node, node.op.fp16_bits).map_err(|error| {
            Error::malformed(format!("`fp16_bits` of {} fails: {error}", node.op.spec))
        })?;
        let Some(bits) = bits else { continue };
        found.extend(node.outputs.iter().map(|&it| (it, bits.clamp(1, FP16_BITS.into()) as u32)));
    }
    Ok(found)
}

fn to_float(value: f32, bits: u32) -> f32 {
    let value = value.clamp(-2.0 * FP16_MAX, 2.0 * FP16_MAX);
    // Adding a number whose last bit is one step rounds the sum to steps, with halves to even.
    let carrier = float_step(value, bits) * (3 << (f32::MANTISSA_DIGITS - 2)) as f32;
    (value + carrier) - carrier
}

fn float_step(value: f32, bits: u32) -> f32 {
    let power = f32::from_bits(value.to_bits() & f32::INFINITY.to_bits());
    (power / (1 << (bits - 1)) as f32).max(FP16_LEAST)
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    #[test]
    fn floats_round_as_fp16_does_and_then_saturate() {
        let to_fp16 = |value| to_float(value, FP16_BITS);
        for bits in (0..FP16_MAX.to_bits()).step_by(4093).chain((0..1 << 18).map(|it| it << 12)) {
            for value in [f32::from_bits(bits), -f32::from_bits(bits)] {
                assert_eq!(to_fp16(value), f16::from_f32(value).to_f32(), "{value}");
            }
        }
        assert_eq!(to_fp16(70_001.0), 70_016.0);
        assert_eq!(to_fp16(f32::NEG_INFINITY), -131_008.0);
        assert!(to_fp16(f32::NAN).is_nan());
        assert_eq!(to_float(1.3, 3), 1.25);
    }
}
