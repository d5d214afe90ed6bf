//! Takes each case of a QNN op through the compiler, and compares what it becomes with the op itself.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use qnnspec_graph::FiredRule;
use qnnspec_graph::qnn::QnnOpDef;
use qnnspec_graph::vocab::{Precision, SdkVersion, Target};

use super::compare;
use crate::golden::Model;
use crate::{GraphSuite, Harness, Outcome, REFERENCE, describe};

/// Older than any that can be installed, so it takes the rules for old releases.
const OLD_SDK: SdkVersion = SdkVersion::new([2, 26]);
const CPU_DB: f64 = 80.0;
const HTP_DB: f64 = 45.0;

impl Harness {
    /// Every fallback is taken, and keeps the result. Gives the failures.
    pub(super) fn fallbacks_on_cpu(
        &self,
        op: &QnnOpDef,
        suite: &GraphSuite,
    ) -> Outcome<Vec<String>> {
        let (cases, mut failures) = (self.cases(suite)?, Vec::new());
        let mut unreached: BTreeSet<usize> = (1..=op.fallback_rules).collect();
        let sdks =
            [REFERENCE.sdk, OLD_SDK].into_iter().chain(qnnspec_htp::sdk::installable().pop());
        let usual = sdks.map(|sdk| (REFERENCE.arch, sdk)).collect_vec();
        let others = self.rule_targets().map(|target| (target.arch, target.sdk));
        for place @ (arch, sdk) in usual.iter().copied().chain(others).unique() {
            if unreached.is_empty() && !usual.contains(&place) {
                break;
            }
            for (text, model, precisions) in &cases {
                for target in precisions.iter().map(|&it| Target::new(arch, sdk, it)) {
                    let program = self.lower(model, target);
                    // Only there is it known that the case should run.
                    if place != usual[0] && !program.problems().is_empty() {
                        continue;
                    }
                    unreached.retain(|&rule| {
                        !program.fired_rules().contains(&FiredRule { op: op.name, rule })
                    });
                    let found =
                        program.run_legalized(&model.inputs).map_err(|error| error.to_string());
                    let why = found.and_then(|found| compare(&found, &model.outputs, CPU_DB)).err();
                    failures
                        .extend(why.map(|why| format!("`{text}` in {}: {why}", describe(target))));
                }
            }
        }
        failures.extend(
            unreached.iter().map(|rule| {
                format!("add to `cases` in {} one that takes fallback {rule}", op.spec)
            }),
        );
        Ok(failures)
    }

    /// In fp16, on the newest and the oldest SDK. Gives the failures.
    pub(super) fn fallbacks_on_htp(&self, suite: &GraphSuite) -> Outcome<Vec<String>> {
        let (cases, sdks, soc) = (self.cases(suite)?, self.emulator.sdks()?, self.soc());
        let (newest, oldest) = (sdks[0], sdks[sdks.len() - 1]);
        let in_fp16 = cases
            .iter()
            .filter(|(.., precisions)| soc.fp16 && precisions.contains(&Precision::Fp16));
        let places = [(newest, newest), (OLD_SDK, newest), (oldest, oldest)].into_iter().unique();
        let mut failures = Vec::new();
        for ((text, model, _), (lowered_for, run_on)) in iproduct!(in_fp16, places) {
            let program =
                self.lower(model, Target::new(soc.htp_arch, lowered_for, Precision::Fp16));
            if lowered_for == newest || program.problems().is_empty() {
                let found = self
                    .emulator
                    .with_worker_of(run_on, |it| program.run_htp(it, soc, &model.inputs))?;
                let why = found
                    .map_err(|it| it.to_string())
                    .and_then(|it| compare(&it, &model.outputs, HTP_DB))
                    .err();
                failures.extend(
                    why.map(|why| format!("`{text}` in {}: {why}", describe(program.target()))),
                );
            }
        }
        Ok(failures)
    }

    fn cases<'a>(&self, suite: &'a GraphSuite) -> Outcome<Vec<(&'a str, Model, &'a [Precision])>> {
        let cases = suite.cases.iter().filter(|case| !case.precisions.is_empty());
        let models = self.models(cases.clone())?.into_iter().zip(cases);
        Ok(models.map(|((text, model), case)| (text, model, &case.precisions[..])).collect())
    }
}
