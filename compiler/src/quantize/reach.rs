//! How far each tensor's range reaches: what is clipped of the samples, and the room beyond them.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::qnn::Port;
use qnnspec_graph::vocab::{Constraint, Technique};
use qnnspec_graph::{Result, Tensor};

use super::histogram::CLIPPING_COST;
use super::range::Range;
use super::transfer::moved_inputs;
use super::{Plan, Step, clamps};
use crate::simulate::is_fused;

/// A range with room is this much wider than the samples need, for inputs that are unlike them.
pub(super) const ROOM: f32 = 2.0;
/// A part of a join that is so many times narrower would have fewer steps with room than fp16 has.
const UNEVEN: f32 = 16.0;
/// A norm's input has outliers if half of its values are below this share of its range, which with
/// room is 64 steps. A language model's first token is thousands of times the size of the others.
const TYPICAL_BESIDE_OUTLIERS: f32 = 1.0 / 512.0;

/// The default is that of quick effort.
#[derive(Clone)]
pub(super) struct Reach {
    /// The weights on clipping.
    usual_cost: f64,
    own_costs: HashMap<Tensor, f64>,
    /// The tensors of 8 bits that have room.
    roomy: HashSet<Tensor>,
    /// Those of 16 bits, which have room unless it costs a bit that is needed.
    fine: HashSet<Tensor>,
    read_coarsely: HashSet<Tensor>,
    normalized: HashSet<Tensor>,
    /// For each node that only moves values, its inputs and then its result.
    moves: Vec<Vec<Tensor>>,
    /// What no value of a tensor can pass, so that it needs no room beyond.
    limits: HashMap<Tensor, Range>,
    /// The input and the result of each activation function that one kernel computes with its layer.
    inner: Vec<(Tensor, Tensor)>,
}

impl Default for Reach {
    fn default() -> Self {
        let (own_costs, roomy, fine, read_coarsely, normalized, moves, limits, inner) =
            Default::default();
        Self {
            usual_cost: CLIPPING_COST,
            own_costs,
            roomy,
            fine,
            read_coarsely,
            normalized,
            moves,
            limits,
            inner,
        }
    }
}

impl Reach {
    /// Ranges of 16 bits have room, and none is narrower than its activation function's.
    pub fn at_full_effort(plan: &Plan<'_>) -> Result<Self> {
        let inner = sole_reads(plan).filter(|(step, operand)| {
            step.node.op.only_clamps() || is_fused(plan.graph, step.node, *operand)
        });
        let inner = inner.map(|(step, operand)| (operand, step.node.outputs[0])).collect();
        let alike =
            |step: &Step<'_>| moved_inputs(step).chain([step.node.outputs[0]]).collect_vec();
        let reads = plan.steps.iter().flat_map(Step::quantized);
        let fine = plan.activations.iter().filter(|(_, own)| own.bits > 8);
        let norms = plan.allowing(Technique::Normalizing)?.into_iter();
        Ok(Self {
            normalized: norms
                .flat_map(|(step, own)| step.node.tensors_at(Port::Input(own.inputs[0])))
                .collect(),
            limits: limits(plan)?,
            inner,
            moves: plan.steps.iter().map(alike).filter(|it| it.len() > 1).collect(),
            read_coarsely: reads.filter(|it| it.2 <= 8).map(|it| it.1).collect(),
            fine: fine.map(|(&tensor, _)| tensor).collect(),
            ..Self::default()
        })
    }

    pub fn with_usual_cost(self, usual_cost: f64) -> Self {
        Self { usual_cost, ..self }
    }

    pub fn with_cost(mut self, tensors: &HashSet<Tensor>, cost: f64) -> Self {
        self.own_costs.extend(tensors.iter().map(|&tensor| (tensor, cost)));
        self
    }

    pub fn with_room(mut self, tensors: impl Iterator<Item = Tensor>) -> Self {
        self.roomy.extend(tensors);
        self
    }

    pub fn usual_cost(&self) -> f64 {
        self.usual_cost
    }

    pub fn cost(&self, tensor: Tensor) -> f64 {
        self.own_costs.get(&tensor).copied().unwrap_or(self.usual_cost)
    }

    /// Whether it is rounded only with the result of its one reader.
    pub fn is_inner(&self, tensor: Tensor) -> bool {
        self.inner.iter().any(|(operand, _)| *operand == tensor)
    }

    /// `typical` is the median magnitude of a tensor's values.
    pub fn widen(&self, ranges: &mut HashMap<Tensor, Range>, typical: impl Fn(Tensor) -> f32) {
        let roomy = &self.roomy | &(&self.fine - &self.short_of_steps(ranges, typical));
        for (tensor, range) in ranges.iter_mut().filter(|it| roomy.contains(it.0)) {
            let limits = self.limits.get(tensor).copied().unwrap_or(Range::ALL);
            *range = range.hull(range.times(ROOM).clamped(limits));
        }
        for (operand, result) in self.inner.iter().rev() {
            if let Some(&outer) = ranges.get(result) {
                ranges.entry(*operand).and_modify(|own| *own = own.hull(outer));
            }
        }
    }

    /// The values that are converted to 8 bits in the same range, joined with far smaller ones, or
    /// normalized beside outliers.
    fn short_of_steps(
        &self,
        ranges: &HashMap<Tensor, Range>,
        typical: impl Fn(Tensor) -> f32,
    ) -> HashSet<Tensor> {
        let mut found = self.read_coarsely.clone();
        let has_outliers = |it: &&Tensor| {
            ranges.get(it).is_some_and(|own| typical(**it) < TYPICAL_BESIDE_OUTLIERS * own.width())
        };
        found.extend(self.normalized.iter().filter(has_outliers));
        for alike in self.moves.iter().rev().chain(&self.moves) {
            let widths = alike.iter().filter_map(|it| Some(ranges.get(it)?.width()));
            let is_uneven = (widths.filter(|&it| it > 0.0).minmax().into_option())
                .is_some_and(|(least, most)| alike.len() > 2 && most > UNEVEN * least);
            if is_uneven || alike.iter().any(|it| found.contains(it)) {
                found.extend(alike);
            }
        }
        found
    }
}

/// Those of clamps, and what a spec covers, which is mostly all that an op can give. They hold for
/// the same values when they are moved.
fn limits(plan: &Plan<'_>) -> Result<HashMap<Tensor, Range>> {
    let mut limits =
        clamps::bounds(plan, plan.steps.iter().filter(|step| step.node.op.only_clamps()))?;
    for step in &plan.steps {
        let covered = step.constraints(Port::Output(0)).find_map(|constraint| match constraint {
            Constraint::Covers { min, max } => Some(Range::new(min, max)),
            _ => None,
        });
        let moved = moved_inputs(step).map(|it| limits.get(&it).copied().unwrap_or(Range::ALL));
        let own = covered.or(moved.reduce(Range::hull));
        limits.extend(own.map(|own| (step.node.outputs[0], own)));
    }
    Ok(limits)
}

/// Each tensor that is only the first operand of one step, with that step.
fn sole_reads<'a, 'p>(plan: &'a Plan<'p>) -> impl Iterator<Item = (&'a Step<'p>, Tensor)> {
    let reads = plan.steps.iter().flat_map(|step| step.node.operands());
    let readers = reads.chain(plan.graph.outputs.iter().copied()).counts();
    let firsts = plan.steps.iter().filter_map(|step| Some((step, step.node.operands().next()?)));
    firsts.filter(move |(_, tensor)| readers[tensor] == 1)
}
