//! What `qnnspec ops` and the support matrix promise of an op holds for its cases.

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::Recorded;
use crate::{Outcome, REFERENCE, REGISTRY, Suite, describe};

/// How many targets a failure names.
const SHOWN: usize = 5;

pub fn hold(suite: &Suite, cases: &[Recorded]) -> Outcome {
    let Some((op, _)) = REGISTRY.op(suite.name) else { return Ok("it claims no support".into()) };
    let cases = cases.iter().filter(|recorded| recorded.case.rejects.is_none()).collect_vec();
    let targets = iproduct!(Precision::ALL, REGISTRY.archs())
        .map(|(&precision, arch)| Target::new(arch.name, REFERENCE.sdk, precision));
    let (claimed, gaps): (Vec<_>, Vec<_>) = targets.partition(|&target| op.is_supported(target));

    let broken = claimed.iter().filter_map(|&target| Some((target, obstacle(&cases, target)?)));
    if let [(first, why), others @ ..] = broken.take(SHOWN).collect_vec().as_slice() {
        let first = describe(*first);
        let others =
            others.iter().map(|(target, _)| format!("\nlikewise in {}", describe(*target)));
        return Err(format!(
            "it is listed as supported in {first}, but {why}{}",
            others.format("")
        ));
    }

    // A gap follows from all that the rules could become, so it may be wider than it has to be.
    // That breaks no promise, and is only pointed out.
    let lowers = |recorded: &&Recorded, target| recorded.call.lower(target).problems().is_empty();
    let is_modest = |&&target: &&Target| cases.iter().all(|recorded| lowers(recorded, target));
    let modest = gaps.iter().filter(|_| !cases.is_empty()).filter(is_modest).count();
    let note = if modest > 0 { format!(" (its cases lower on {modest} more)") } else { "".into() };
    let (count, all) = (claimed.len(), claimed.len() + gaps.len());
    Ok(format!("supported on {count} of {all} pairs of arch and precision{note}"))
}

/// Where an op is supported, its rules may still reject some arguments. What they do not reject,
/// the HTP must be able to run.
fn obstacle(cases: &[&Recorded], target: Target) -> Option<String> {
    let mut any_lowers = false;
    for recorded in cases {
        let Some(problem) = recorded.call.lower(target).problems().first().cloned() else {
            any_lowers = true;
            continue;
        };
        let by_rules = lower_until(&recorded.call.graph, &REGISTRY, target, Pass::Lower);
        if by_rules.problems().is_empty() {
            return Some(format!("`{}` is refused\n{problem}", recorded.case.text));
        }
    }
    (!any_lowers).then(|| "no case lowers".to_owned())
}
