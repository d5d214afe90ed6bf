//! Every rule is taken by some case.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::vocab::{Precision, SdkVersion, Target};
use qnnspec_htp::sdk;

use crate::golden::Recorded;
use crate::{Harness, Outcome, REFERENCE, Suite};

/// The oldest release that a SoC spec names is 2.14.
const OLDEST_MINOR: u32 = 10;

impl Harness {
    /// Checks that the cases reach every rule, and bear out the support that the spec claims.
    pub fn rules(&self, suite: &Suite) -> Outcome {
        let cases = self.recorded(suite, suite.cases)?;
        Ok(format!("{}; {}", self.reach_rules(suite, &cases)?, self.claims_hold(suite, &cases)?))
    }

    fn reach_rules(&self, suite: &Suite, cases: &[Recorded]) -> Outcome {
        let op = self.registry.op(suite.name).map(|(op, _)| op);
        let name = suite.name.trim_start_matches("rewrite.");
        // A rewrite is its own rule 1, and its alternatives follow if it has several.
        let rewrite = self.registry.rewrites().iter().find(|it| it.name == name);
        let alternatives =
            rewrite.map(|it| it.alternatives).filter(|&count| count > 1).unwrap_or(0);
        let (count, last) =
            op.map_or((1 + alternatives, Pass::Legalize), |op| (op.rules.len(), Pass::Lower));

        let mut unreached: BTreeSet<usize> = (1..=count).collect();
        for (target, recorded) in iproduct!(self.rule_targets(), cases) {
            let mut program = lower_until(&recorded.call.graph, self.registry, target, last);
            // A late rewrite may be for the conversions that quantization adds.
            if rewrite.is_some_and(|it| it.is_late) {
                program = recorded.call.quantize(program.clone()).unwrap_or(program);
            }
            for fired in program.fired_rules().iter().filter(|fired| fired.op == name) {
                unreached.remove(&fired.rule);
            }
            if unreached.is_empty() {
                return self
                    .is_written_through(suite, cases)
                    .map(|()| format!("{count} of {count} reached"));
            }
        }

        let Some(op) = op else {
            return Err(match unreached.first() {
                Some(1) => "no case makes the rewrite apply".into(),
                _ => format!(
                    "no case matches the alternatives {:?}",
                    unreached.iter().map(|it| it - 1).collect_vec()
                ),
            });
        };
        let shown = unreached.iter().map(|&number| {
            let rule = &op.rules[number - 1];
            let text = rule.when.map_or(rule.then.to_owned(), |when| format!("when: {when}"));
            format!("\nrule {number}: {}", text.split_whitespace().format(" "))
        });
        Err(format!("add cases to {} that reach{}", op.spec, shown.format("")))
    }

    fn is_written_through(&self, suite: &Suite, cases: &[Recorded]) -> Outcome<()> {
        let writes_back =
            self.registry.op(suite.name).is_some_and(|(op, _)| op.write_back.is_some());
        if writes_back && cases.iter().all(|recorded| recorded.write_back.is_none()) {
            return Err("`write_back` needs a case whose result PyTorch can write through".into());
        }
        Ok(())
    }

    /// Rules may depend on the target, so this is every arch at every precision, and then every SDK
    /// release on the oldest and the newest arch.
    pub(crate) fn rule_targets(&self) -> impl Iterator<Item = Target> + Clone {
        let archs = self.registry.archs().iter().map(|arch| arch.name);
        let newest = sdk::newest_known();
        let by_arch = iproduct!(Precision::ALL, archs.clone());
        let by_arch = by_arch.map(move |(&precision, arch)| Target::new(arch, newest, precision));

        let releases =
            (OLDEST_MINOR..=newest.numbers()[1]).map(|minor| SdkVersion::new([2, minor, 0]));
        let ends = archs.clone().min().into_iter().chain(archs.max());
        let by_sdk = iproduct!([Precision::Fp16, Precision::W8A16], ends, releases);
        let by_sdk = by_sdk.map(|(precision, arch, sdk)| Target::new(arch, sdk, precision));
        std::iter::once(REFERENCE).chain(by_arch).chain(by_sdk)
    }
}
