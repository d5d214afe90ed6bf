//! What `qnnspec ops` and the support matrix say of an op agrees with how its cases lower.

use itertools::{Itertools, iproduct};
use qnnspec_graph::OpDef;
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::Recorded;
use crate::{Outcome, REFERENCE, REGISTRY, Suite, describe};

pub fn hold(suite: &Suite, cases: &[Recorded]) -> Outcome {
    let Some((op, _)) = REGISTRY.op(suite.name) else { return Ok("it claims no support".into()) };
    let accepted = cases.iter().filter(|recorded| recorded.case.rejects.is_none()).collect_vec();
    // A case that folds away, or has only integers, says nothing about a precision.
    let telling = accepted.iter().copied().filter(|case| computes_in_floats(case)).collect_vec();
    let telling = if telling.is_empty() { &accepted } else { &telling };

    let targets = iproduct!(Precision::ALL, REGISTRY.archs());
    let targets =
        targets.map(|(&precision, arch)| Target::new(arch.name, REFERENCE.sdk, precision));
    let targets = targets.collect_vec();
    let wrong = targets.iter().filter_map(|&target| {
        Some((describe(target), contradiction(op, target, &accepted, telling)?))
    });
    match wrong.collect_vec().as_slice() {
        [] => {
            let claimed = targets.iter().filter(|&&target| op.is_supported(target)).count();
            Ok(format!("supported on {claimed} of {} targets, as claimed", targets.len()))
        }
        [(target, why), others @ ..] => {
            let others = others.iter().map(|(target, _)| format!("\nlikewise in {target}"));
            Err(format!("in {target}, {why}{}", others.take(4).format("")))
        }
    }
}

/// A supported op may refuse some arguments, and an unsupported one may fold away. So a claim
/// needs a case that lowers, and a gap needs one that does not.
fn contradiction(
    op: &OpDef,
    target: Target,
    accepted: &[&Recorded],
    telling: &[&Recorded],
) -> Option<String> {
    let problem = |recorded: &&Recorded| recorded.call.lower(target).problems().first().cloned();
    match op.gaps.iter().find(|gap| gap.contains(target)) {
        None => {
            let problems: Vec<_> = telling.iter().map(problem).collect::<Option<_>>()?;
            let first = problems.first().map(|problem| format!("\n{problem}")).unwrap_or_default();
            Some(format!("the op is listed as supported, but no case lowers{first}"))
        }
        Some(gap) => {
            let all_lower = !accepted.is_empty() && accepted.iter().all(|c| problem(c).is_none());
            let reason = gap.reason;
            all_lower.then(|| {
                format!("the op is listed as unsupported ({reason}), but every case lowers")
            })
        }
    }
}

fn computes_in_floats(recorded: &Recorded) -> bool {
    let takes_floats = recorded.call.inputs.iter().any(|input| input.dtype().is_float());
    takes_floats && !recorded.call.lower(REFERENCE).graph().live_nodes().is_empty()
}
