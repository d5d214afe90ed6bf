//! Runs each sample in the types of each support row on the vendor's library.

use itertools::{Itertools, iproduct};
use qnnspec_graph::qnn::{QnnOpDef, SupportRow};
use qnnspec_graph::vocab::{Precision, Soc, Target, WireType};
use qnnspec_htp::Worker;

use super::compare;
use super::device::Trial;
use super::sample::Sample;
use crate::{GraphSuite, Harness, Outcome};

/// Rounding to fp16 gives about 70 dB and to 8 bits about 40. A wrong result gives under 15.
const FLOAT_DB: f64 = 45.0;
const QUANTIZED_DB: f64 = 22.0;

impl Harness {
    /// Gives the failures.
    pub(super) fn rows_on_cpu(
        &self,
        op: &'static QnnOpDef,
        suite: &GraphSuite,
    ) -> Outcome<Vec<String>> {
        let failure = |(sample, row): (&Sample, &SupportRow)| {
            let typed = sample.typed(row.types);
            let why = typed.on_cpu(typed.operands.iter().map(|it| &it.array)).err()?;
            Some(format!("{}: {why}", described(sample, row)))
        };
        Ok(iproduct!(&self.samples(op, suite)?, op.support).filter_map(failure).collect())
    }

    /// On the chosen SoC, on the oldest arch, without fp16, and on the oldest SDK. Gives how many
    /// nodes ran, and the failures.
    pub(super) fn rows_on_htp(
        &self,
        op: &'static QnnOpDef,
        suite: &GraphSuite,
    ) -> Outcome<(usize, Vec<String>)> {
        let (samples, sdks) = (self.samples(op, suite)?, self.emulator.sdks()?);
        let oldest = self.registry.archs().iter().find_map(|arch| self.typical_soc(arch.name));
        let without_fp16 =
            self.registry.socs().iter().filter(|soc| !soc.fp16).max_by_key(|soc| soc.htp_arch);
        let socs = [self.soc()].into_iter().chain(oldest).chain(without_fp16);
        let places = socs.map(|soc| (soc, sdks[0])).chain([(self.soc(), sdks[sdks.len() - 1])]);

        let (mut count, mut failures) = (0, Vec::new());
        for (soc, sdk) in places.unique_by(|(soc, sdk)| (&soc.name, *sdk)) {
            let is_claimed = |row: &&SupportRow| {
                row.holds_on(Target::new(soc.htp_arch, sdk, Precision::Fp16))
                    && (soc.fp16 || !row.types.contains(&WireType::Float))
            };
            for (row, sample) in iproduct!(op.support.iter().filter(is_claimed), &samples) {
                count += 1;
                if let Err(why) =
                    self.emulator.with_worker_of(sdk, |it| check(it, soc, sample, row.types))?
                {
                    failures.push(format!(
                        "{} on {} with SDK {sdk}: {why}",
                        described(sample, row),
                        soc.name
                    ));
                }
            }
        }
        Ok((count, failures))
    }
}

fn check(worker: &mut Worker, soc: &Soc, sample: &Sample, types: &[WireType]) -> Outcome<()> {
    let sample = sample.typed(types);
    let trial = Trial::new(&sample, types)?;
    let found = trial.run(worker, soc).map_err(|error| error.to_string())?;
    let is_quantized = types.iter().any(|ty| ty.quantized_bits().is_some());
    compare(&found, &trial.expected, if is_quantized { QUANTIZED_DB } else { FLOAT_DB })
}

fn described(sample: &Sample, row: &SupportRow) -> String {
    format!("`{}` as [{}]", sample.text, row.types.iter().format(", "))
}
