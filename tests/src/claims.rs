//! What `qnnspec ops` and the support matrix promise of an op holds for its cases.

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::Recorded;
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

/// Gives whether every case lowers. In fp16, only a rule may refuse one. A quantized precision is
/// claimed for real numbers and constant weights, so there one case on floats has to lower.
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
        let by_rules = || lower_until(&case.call.graph, &REGISTRY, target, Pass::Lower);
        if !target.precision.is_quantized() && by_rules().problems().is_empty() {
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
