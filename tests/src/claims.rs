//! What `qnnspec ops` and the support matrix promise of an op holds for its cases.

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::{Model, Recorded};
use crate::{Outcome, REFERENCE, REGISTRY, Suite, describe};

pub fn hold(suite: &Suite, cases: &[Recorded]) -> Outcome {
    let Some((op, _)) = REGISTRY.op(suite.name) else { return Ok("it claims no support".into()) };
    let cases = cases.iter().filter(|recorded| recorded.case.rejects.is_none()).collect_vec();
    let targets = iproduct!(Precision::ALL, REGISTRY.archs())
        .map(|(&precision, arch)| Target::new(arch.name, REFERENCE.sdk, precision));
    let (claimed, gaps): (Vec<_>, Vec<_>) = targets.partition(|&target| op.is_supported(target));

    let mut partial = 0;
    for &target in &claimed {
        let is_whole = bears_out(&cases, target).map_err(|why| {
            format!("it is listed as supported in {}, but {why}", describe(target))
        })?;
        partial += usize::from(!is_whole);
    }
    // A gap follows from all that the rules could become, so it may be wider than it has to be.
    // That breaks no promise, and is only pointed out.
    let all_lower = |target| cases.iter().all(|case| case.call.lower(target).problems().is_empty());
    let modest = gaps.iter().filter(|&&target| !cases.is_empty() && all_lower(target)).count();

    let (count, all) = (claimed.len(), claimed.len() + gaps.len());
    let notes =
        [(partial, "some cases are refused on", "of them"), (modest, "all lower on", "more")];
    let notes = notes.iter().filter(|(count, ..)| *count > 0);
    let notes = notes.map(|(count, before, after)| format!("; {before} {count} {after}"));
    Ok(format!("supported on {count} of {all} pairs of arch and precision{}", notes.format("")))
}

/// Whether the spec says that this may be refused: by a gap, or, when quantized, by a rule.
pub fn allow_refusal(model: &Model, target: Target) -> bool {
    let mut ops = model.graph.nodes.iter().filter_map(|node| REGISTRY.op(&node.op));
    let is_claimed = ops.all(|(op, _)| op.is_supported(target));
    !is_claimed || (target.precision.is_quantized() && is_refused_by_rule(model, target))
}

fn is_refused_by_rule(model: &Model, target: Target) -> bool {
    !lower_until(&model.graph, &REGISTRY, target, Pass::Lower).problems().is_empty()
}

/// Gives whether every case lowers. Only a rule may refuse one, and not all of those on floats.
fn bears_out(cases: &[&Recorded], target: Target) -> Outcome<bool> {
    let has_floats = |case: &&Recorded| case.call.inputs.iter().any(|it| it.dtype().is_float());
    let is_telling = |case| has_floats(case) || !cases.iter().any(has_floats);
    let (mut is_shown, mut refusal) = (false, None);
    for case in cases {
        let Some(problem) = case.call.lower(target).problems().first().cloned() else {
            is_shown |= is_telling(case);
            continue;
        };
        let message = format!("`{}` is refused\n{problem}", case.case.text);
        if !is_refused_by_rule(&case.call, target) {
            return Err(message);
        }
        refusal.get_or_insert(message);
    }
    match refusal {
        _ if is_shown => Ok(refusal.is_none()),
        Some(message) => Err(format!("no case shows that: {message}")),
        None => Err("it has only `rejects` cases".into()),
    }
}
