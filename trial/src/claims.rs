//! What `qnnspec ops` and the support matrix promise of an op holds for its cases.

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::{Model, Recorded};
use crate::{Harness, Outcome, REFERENCE, Suite, describe};

impl Harness {
    pub(crate) fn claims_hold(&self, suite: &Suite, cases: &[Recorded]) -> Outcome {
        let Some((op, _)) = self.registry.op(suite.name) else {
            return Ok("it claims no support".into());
        };
        let cases = cases.iter().filter(|recorded| recorded.case.rejects.is_none()).collect_vec();
        let targets = iproduct!(Precision::ALL, self.registry.archs())
            .map(|(&precision, arch)| Target::new(arch.name, REFERENCE.sdk, precision));
        let (claimed, gaps): (Vec<_>, Vec<_>) =
            targets.partition(|&target| op.is_supported(target));

        let mut partial = 0;
        for &target in &claimed {
            let is_whole = self.bears_out(&cases, target).map_err(|why| {
                format!("it is listed as supported in {}, but {why}", describe(target))
            })?;
            partial += usize::from(!is_whole);
        }
        // A gap follows from all that the rules could become, so it may be wider than it has to be.
        // That breaks no promise, and is only pointed out.
        let all_lower =
            |target| cases.iter().all(|case| self.lower(&case.call, target).problems().is_empty());
        let modest = gaps.iter().filter(|&&target| !cases.is_empty() && all_lower(target)).count();

        let (count, all) = (claimed.len(), claimed.len() + gaps.len());
        let notes =
            [(partial, "some cases are refused on", "of them"), (modest, "all lower on", "more")];
        let notes = notes.iter().filter(|(count, ..)| *count > 0);
        let notes = notes.map(|(count, before, after)| format!("; {before} {count} {after}"));
        Ok(format!("supported on {count} of {all} pairs of arch and precision{}", notes.format("")))
    }

    /// Whether the spec says that this may be refused: by a gap, or, when quantized, by a rule.
    pub(crate) fn allows_refusal(&self, model: &Model, target: Target) -> bool {
        let mut ops = model.graph.nodes.iter().filter_map(|node| self.registry.op(&node.op));
        let is_claimed = ops.all(|(op, _)| op.is_supported(target));
        !is_claimed || (target.precision.is_quantized() && self.is_refused_by_rule(model, target))
    }

    fn is_refused_by_rule(&self, model: &Model, target: Target) -> bool {
        !lower_until(&model.graph, self.registry, target, Pass::Lower).problems().is_empty()
    }

    /// Gives whether every case lowers. Only a rule may refuse one, and not all of those on floats.
    fn bears_out(&self, cases: &[&Recorded], target: Target) -> Outcome<bool> {
        let has_floats = |case: &&Recorded| case.call.inputs.iter().any(|it| it.dtype().is_float());
        let is_telling = |case| has_floats(case) || !cases.iter().any(has_floats);
        let (mut is_shown, mut refusal) = (false, None);
        for case in cases {
            let Some(problem) = self.lower(&case.call, target).problems().first().cloned() else {
                is_shown |= is_telling(case);
                continue;
            };
            let message = format!("`{}` is refused\n{problem}", case.case.text);
            if !self.is_refused_by_rule(&case.call, target) {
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
}
