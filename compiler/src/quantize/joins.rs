//! Results of very different sizes that are joined only to be returned, as boxes and scores are.
//!
//! A joined tensor has one encoding, whose steps are too coarse for its smaller parts. So the join,
//! and the moves from there to the outputs, run at a wider precision, as they would after a repair.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::vocab::{Change, Precision};

use super::range::Range;
use super::transfer::moved_inputs;
use super::{Plan, Step};
use crate::passes::legalize::Workaround;
use crate::simulate::FP16_MAX;
use crate::{Encodings, Problem, Program};

/// Encodings of an earlier version must give the model that they always gave.
const FIRST_VERSION: u32 = 2;
/// A part may lose two of its bits to a join.
const MOST_LOSS: f32 = 4.0;
/// No part needs more steps than fp16 would give its larger values.
const ENOUGH_STEPS: f32 = 2048.0;
const STEPS_OF_16_BITS: f32 = u16::MAX as f32;

/// A node that joins parts, one of which its encoding is too coarse for.
struct Join {
    /// Its result, and each tensor that moves from there towards an output.
    tail: Vec<Tensor>,
    node: String,
    bits: u8,
    fits_fp16: bool,
    /// How many steps the smallest part would have at 16 bits.
    steps_at_16_bits: f32,
    /// How many times coarser than it needs they would be, for the part that is worst off.
    loss_at_16_bits: f32,
}

impl Program {
    /// Widens each such join as far as it needs and `has_fp16` allows, and warns where that falls short.
    pub(crate) fn with_wide_joins(
        self,
        encodings: Option<&Encodings>,
        has_fp16: bool,
        warnings: &mut Vec<Problem>,
    ) -> Self {
        let is_meant = encodings.is_some_and(|it| it.version >= FIRST_VERSION);
        let Some(before) = self.quantized_from.as_ref().filter(|_| is_meant) else { return self };
        let registry = &self.lowering.registry;
        // An output of floats would not be the codes that were asked for.
        let allows_floats = has_fp16 && !self.lowering.formats.has_quantized_io;
        let joins = harmful_joins(&Plan::of(&before.program), &before.encodings);
        let is_in_floats = |it: &Join| allows_floats && it.fits_fp16 && it.loss_at_16_bits > 1.0;
        let mut precisions = HashMap::new();
        // Where two tails meet, the floats come last, and count.
        for join in joins.iter().sorted_by_key(|join| is_in_floats(join)) {
            let narrow = (join.bits < 16).then_some(Precision::W8A16);
            let wider = is_in_floats(join).then_some(Precision::Fp16).or(narrow);
            precisions.extend(join.tail.iter().filter_map(|&tensor| Some((tensor, wider?))));
        }
        let workaround = |(tensor, wider)| {
            let form = registry.forms().iter().find(|it| it.change == Change::Precision(wider))?;
            Some(Workaround::At(tensor, form))
        };
        let workarounds = precisions.into_iter().filter_map(workaround).collect_vec();
        let widened = match &workarounds[..] {
            [] => None,
            all => self.reworked_with_encodings(registry, all, &[]).ok().flatten(),
        };
        let is_mended =
            |it: &&Join| widened.is_some() && (it.loss_at_16_bits <= MOST_LOSS || is_in_floats(it));
        warnings.extend(joins.iter().filter(|join| !is_mended(join)).map(Join::warning));
        widened.map_or(self, |(program, _)| program)
    }
}

fn harmful_joins(plan: &Plan<'_>, encodings: &HashMap<Tensor, Encoding>) -> Vec<Join> {
    let results = &plan.graph.outputs[..plan.lowering.model.results().len()];
    let mut returned: HashSet<Tensor> = results.iter().copied().collect();
    let mut moves = Vec::new();
    for step in plan.steps.iter().rev() {
        if returned.contains(&step.node.outputs[0]) && !passed_on(step).is_empty() {
            returned.extend(passed_on(step));
            moves.push(step);
        }
    }
    moves.reverse();
    (0..moves.len()).filter_map(|at| Join::of(plan, encodings, &moves[at..])).collect()
}

/// The inputs whose values a node gives as they are. So does the cast of an output to its dtype.
fn passed_on(step: &Step<'_>) -> Vec<Tensor> {
    match step.node.origin.node {
        Some(_) => moved_inputs(step).collect(),
        None => step.node.operands().collect(),
    }
}

impl Join {
    /// That of the first of `moves`, if it is one.
    fn of(
        plan: &Plan<'_>,
        encodings: &HashMap<Tensor, Encoding>,
        moves: &[&Step<'_>],
    ) -> Option<Self> {
        let (step, later) = moves.split_first().filter(|it| moved_inputs(it.0).count() > 1)?;
        let result = step.node.outputs[0];
        let joined = encodings.get(&result).filter(|_| !step.bits.is_empty())?;
        let parts = moved_inputs(step).filter_map(|part| encodings.get(&part)).collect_vec();
        let width = |encoding: &Encoding| Range::of(encoding).width();
        let loss = |step: f32| {
            let needed = |part: &Encoding| part.step().max(width(part) / ENOUGH_STEPS);
            parts.iter().map(|part| step / needed(part)).fold(0.0, f32::max)
        };
        if loss(joined.step()) <= MOST_LOSS {
            return None;
        }
        let mut tail = vec![result];
        for step in later {
            if passed_on(step).iter().any(|input| tail.contains(input)) {
                tail.push(step.node.outputs[0]);
            }
        }
        let fine_step = width(joined) / STEPS_OF_16_BITS;
        let least = parts.iter().map(|part| width(part)).fold(f32::INFINITY, f32::min);
        let mut limits = tail.iter().filter_map(|it| encodings.get(it)).flat_map(Encoding::limits);
        Some(Self {
            node: plan.lowering.model[step.node.origin.node?].name.clone(),
            bits: joined.bits,
            fits_fp16: limits.all(|limit| limit.abs() <= FP16_MAX),
            steps_at_16_bits: least / fine_step,
            loss_at_16_bits: loss(fine_step),
            tail,
        })
    }

    fn warning(&self) -> Problem {
        let message = format!(
            "its parts share one range, in which the smallest has at most {:.0} steps",
            self.steps_at_16_bits.ceil()
        );
        let problem = Problem { node: Some(self.node.clone()), ..Problem::warning(message) };
        problem.with_fix("return the parts as outputs of their own")
    }
}
