//! Every rule is taken by some case.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::vocab::{Precision, SdkVersion, Target};
use qnnspec_htp::sdk;

use crate::golden::Recorded;
use crate::{Outcome, REFERENCE, REGISTRY, Suite};

/// The oldest release that a SoC spec names is 2.14.
const OLDEST_MINOR: u32 = 10;

pub fn are_reached(suite: &Suite, cases: &[Recorded]) -> Outcome {
    let op = REGISTRY.op(suite.name).map(|(op, _)| op);
    // A rewrite counts as one rule.
    let (count, last) = op.map_or((1, Pass::Legalize), |op| (op.rules.len(), Pass::Lower));
    let name = suite.name.trim_start_matches("rewrite.");

    let mut unreached: BTreeSet<usize> = (1..=count).collect();
    for (target, recorded) in iproduct!(targets(), cases) {
        let program = lower_until(&recorded.call.graph, &REGISTRY, target, last);
        for fired in program.fired_rules().iter().filter(|fired| fired.op == name) {
            unreached.remove(&fired.rule);
        }
        if unreached.is_empty() {
            return is_written_through(suite, cases)
                .map(|()| format!("{count} of {count} reached"));
        }
    }

    let Some(op) = op else { return Err("no case makes the rewrite apply".into()) };
    let shown = unreached.iter().map(|&number| {
        let rule = &op.rules[number - 1];
        let text = rule.when.map_or(rule.then.to_owned(), |when| format!("when: {when}"));
        format!("\nrule {number}: {}", text.split_whitespace().format(" "))
    });
    Err(format!("add cases to {} that reach{}", op.spec, shown.format("")))
}

fn is_written_through(suite: &Suite, cases: &[Recorded]) -> Outcome<()> {
    let writes_back = REGISTRY.op(suite.name).is_some_and(|(op, _)| op.write_back.is_some());
    if writes_back && cases.iter().all(|recorded| recorded.write_back.is_none()) {
        return Err("`write_back` needs a case whose result PyTorch can write through".into());
    }
    Ok(())
}

/// Rules may depend on the target, so this is every arch at every precision, and then every SDK
/// release on the oldest and the newest arch.
fn targets() -> impl Iterator<Item = Target> + Clone {
    let archs = REGISTRY.archs().iter().map(|arch| arch.name);
    let newest = sdk::newest_known();
    let by_arch = iproduct!(Precision::ALL, archs.clone());
    let by_arch = by_arch.map(move |(&precision, arch)| Target::new(arch, newest, precision));

    let releases = (OLDEST_MINOR..=newest.numbers()[1]).map(|minor| SdkVersion::new([2, minor, 0]));
    let ends = archs.clone().min().into_iter().chain(archs.max());
    let by_sdk = iproduct!([Precision::Fp16, Precision::W8A16], ends, releases);
    let by_sdk = by_sdk.map(|(precision, arch, sdk)| Target::new(arch, sdk, precision));
    std::iter::once(REFERENCE).chain(by_arch).chain(by_sdk)
}
