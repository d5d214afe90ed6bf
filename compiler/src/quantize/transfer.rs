//! Encodings for a graph that has changed since it was calibrated, with no second calibration.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::{Encoding, Node, Port};
use qnnspec_graph::vocab::Constraint;
use qnnspec_graph::{Array, Elements, Registry, Tensor};

use super::range::{Extent, Range};
use super::reach::ROOM;
use super::{Plan, Refined, Step};
use crate::draft::steps_to;
use crate::passes::legalize::Workaround;
use crate::program::Reworked;
use crate::seeded::Random;
use crate::simulate::mapped;
use crate::{Error, Program};

/// A small tensor is computed from more stand-ins, up to this many values, so that its extremes show.
const ENOUGH_VALUES: usize = 256;
const MOST_ROUNDS: usize = 16;

type Known = HashMap<Tensor, Encoding>;

impl Program {
    /// As [`Program::reworked`], with the encodings that this program has. Those of new tensors
    /// also hold their values on `samples`. Fails if the result has problems.
    pub(crate) fn reworked_with_encodings(
        &self,
        registry: &Registry,
        workarounds: &[Workaround],
        samples: &[Vec<Array>],
    ) -> Result<Option<Reworked>, Error> {
        let Some((mut program, successors)) = self.reworked(registry, workarounds) else {
            return Ok(None);
        };
        if let Some(before) = &self.quantized_from {
            // Of a tensor and its reshapes, which are now one, the first decides.
            let old = before.encodings.iter().sorted_by_key(|(tensor, _)| **tensor).rev();
            let moved = |(tensor, encoding): (&Tensor, &Encoding)| {
                (*successors.get(tensor).unwrap_or(tensor), encoding.clone())
            };
            // A tensor that was replaced may still be read by what replaced it.
            let mut known = before.encodings.clone();
            known.extend(old.map(moved));
            program = program.completing(known, before.refined.following(&successors), samples)?;
        }
        crate::execute::refuse_if_any(program.problems())?;
        Ok(Some((program, successors)))
    }

    /// Quantizes with the encodings of some tensors, and finds the others from those.
    pub(super) fn completing(
        self,
        mut known: Known,
        refined: Refined,
        samples: &[Vec<Array>],
    ) -> Result<Self, Error> {
        self.check_is_quantizable()?;
        let plan = Plan::of(&self);
        spread(&plan, &mut known);
        let samples: Vec<_> = samples.iter().map(|it| self.device_inputs(it)).try_collect()?;
        estimate(&plan, &mut known, &samples)?;
        let mut encodings: Known = (plan.activations.iter())
            .map(|(tensor, own)| (*tensor, at_width(&known[tensor], own.bits)))
            .collect();
        for step in &plan.steps {
            let outputs = step.quantized().filter(|(port, ..)| matches!(port, Port::Output(_)));
            encodings.extend(outputs.filter_map(|(port, it, _)| Some((it, step.fixed(port)?))));
        }
        self.with_encodings(encodings, refined)
    }
}

fn at_width(encoding: &Encoding, bits: u8) -> Encoding {
    if encoding.bits == bits { encoding.clone() } else { Range::of(encoding).encoding(bits, false) }
}

/// Passes encodings through the nodes that only move data: forwards, and then backwards to the
/// tensors that nothing else reads.
fn spread(plan: &Plan<'_>, known: &mut Known) {
    for step in &plan.steps {
        let inputs = moved_inputs(step).map(|input| known.get(&input)).collect_vec();
        if let Ok(Some(encoding)) = inputs.into_iter().all_equal_value().map(|it| it.cloned()) {
            known.entry(step.node.outputs[0]).or_insert(encoding);
        }
    }
    let readers = plan.steps.iter().flat_map(|step| step.node.operands());
    let readers = readers.chain(plan.graph.outputs.iter().copied()).counts();
    for step in plan.steps.iter().rev() {
        let Some(encoding) = known.get(&step.node.outputs[0]).cloned() else { continue };
        for input in
            moved_inputs(step).filter(|it| readers[it] == 1 && !plan.graph[*it].is_constant)
        {
            known.entry(input).or_insert_with(|| encoding.clone());
        }
    }
}

pub(super) fn moved_inputs(step: &Step<'_>) -> impl Iterator<Item = Tensor> {
    step.constraints(Port::Output(0)).flat_map(|constraint| match constraint {
        Constraint::SameAs(input) => step.node.tensors_at(input),
        _ => Vec::new(),
    })
}

/// Runs the nodes whose results have no encoding: on `samples`, and on values that span the ranges
/// of their inputs, both evenly and, as activations do, mostly near zero.
fn estimate(plan: &Plan<'_>, known: &mut Known, samples: &[Vec<Array>]) -> Result<(), Error> {
    let graph = plan.graph;
    let open = plan.activations.keys().copied().filter(|it| !known.contains_key(it)).collect_vec();
    let is_given = |tensor: Tensor| {
        let is_float = graph[tensor].ty.dtype.is_float();
        known.contains_key(&tensor) || !is_float || graph.producer(tensor).is_none()
    };
    let nodes =
        steps_to(graph, &open, is_given).into_iter().filter_map(|step| graph.producer(step));
    let read = nodes.flat_map(Node::operands).chain(open.iter().copied());
    let given = read.filter(|&it| is_given(it) && !graph[it].is_constant).unique().collect_vec();
    let fewest = open.iter().map(|&it| graph[it].ty.numel().max(1)).min().unwrap_or(usize::MAX);
    let (rounds, mut random) = (ENOUGH_VALUES.div_ceil(fewest).min(MOST_ROUNDS), Random::new(0));
    let stand_ins = [1, 3].repeat(rounds).into_iter().map(|power| {
        let stand_in = |&tensor: &Tensor| {
            let [low, high] = known.get(&tensor).map_or([0.0, 1.0], Encoding::limits);
            let even = random.spanning(graph[tensor].ty.clone(), [low.into(), high.into()]);
            let end = |value: f32| if value < 0.0 { low } else { high.max(f32::MIN_POSITIVE) };
            (tensor, mapped(&even, |value| end(value) * (value / end(value)).powi(power)))
        };
        given.iter().map(stand_in).collect::<HashMap<_, _>>()
    });
    let samples = samples.iter().map(|it| graph.inputs.iter().copied().zip(it.clone()).collect());

    let mut extents = vec![Extent::EMPTY; open.len()];
    for given in stand_ins.chain(samples) {
        let arrays =
            run_part(&mut Constants::passing(graph), &open, |it| given.get(&it), |_, _| {})?;
        for (extent, array) in extents.iter_mut().zip(arrays) {
            if let Elements::Floats(floats) = array.elements() {
                extent.add(floats);
            }
        }
    }
    for (tensor, extent) in open.into_iter().zip(extents) {
        let bits = plan.activations[&tensor].bits;
        // Real values are not independent, as stand-ins are. At 16 bits, room for that costs little.
        let range = extent.range(bits).times(if bits == 16 { ROOM } else { 1.0 });
        known.insert(tensor, range.encoding(bits, false));
    }
    Ok(())
}
