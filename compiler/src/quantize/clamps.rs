//! The bounds of the nodes that clamp, and the encodings that must stay within them.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::{Array, Result, Tensor};

use super::layer::floats;
use super::range::Range;
use super::{Plan, Step};
use crate::hooks::Hooks;

/// What each of these steps gives for the extremes of its one computed input, by its result.
pub(super) fn bounds<'a>(
    plan: &Plan<'_>,
    steps: impl Iterator<Item = &'a Step<'a>>,
) -> Result<HashMap<Tensor, Range>> {
    let (graph, mut found) = (plan.graph, HashMap::new());
    for Step { node, .. } in steps {
        let computed = node.operands().filter(|&it| !graph[it].is_constant).exactly_one().ok();
        let Some(input) = computed.filter(|&it| graph[it].ty.dtype.is_float()) else { continue };
        let mut bounds = Range::EMPTY;
        for end in [f32::MIN, f32::MAX] {
            let ends = Array::new(graph[input].ty.clone(), vec![end; graph[input].ty.numel()]);
            let given = |tensor| (tensor == input).then_some(&ends);
            let result = run_part(&mut Constants::passing(graph), &node.outputs, given, |_, _| {})?;
            bounds = bounds.hull(Range::spanning(floats(&result[0])));
        }
        found.insert(node.outputs[0], bounds);
    }
    Ok(found)
}

/// Narrower encodings for the results that only their encodings clamp, where the `chosen` would not.
pub(super) fn narrowed(
    plan: &Plan<'_>,
    chosen: &HashMap<Tensor, Encoding>,
) -> Result<HashMap<Tensor, Encoding>> {
    let hooks = Hooks::new(plan.graph, plan.lowering.target);
    let mut steps = Vec::new();
    for step @ Step { node, .. } in plan.steps.iter().filter(|step| !step.bits.is_empty()) {
        if hooks.ask(node, node.op.clamps_by_encoding)? == Some(true) {
            steps.push(step);
        }
    }
    let narrow = |(tensor, bounds): (Tensor, Range)| {
        let (encoding, bounds) = (chosen.get(&tensor)?, bounds.with_zero());
        let (own, slack) = (Range::of(encoding), encoding.step());
        let is_wider = own.min < bounds.min - slack || own.max > bounds.max + slack;
        is_wider.then(|| (tensor, own.clamped(bounds).encoding(encoding.bits, false)))
    };
    Ok(bounds(plan, steps.into_iter())?.into_iter().filter_map(narrow).collect())
}
