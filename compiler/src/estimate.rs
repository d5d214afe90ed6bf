//! The vendor's estimate of cycles, which a SoC that has none borrows from the nearest that has.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use itertools::Itertools;
use qnnspec_graph::vocab::{SdkVersion, Soc};
use qnnspec_htp::{Options, Schedule, Stats, Worker, sdk};

use crate::device::{Device, Placed};
use crate::parts::Part;
use crate::{Error, Program};

/// What the vendor's library expects one inference to take.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    pub cycles: u64,
    /// The name of the SoC whose estimate it is.
    pub soc: String,
    /// Whether that is another SoC than the target.
    pub is_borrowed: bool,
    /// How many kernels it counts as free, because the vendor has no cost for them.
    pub uncosted_kernels: u64,
}

impl Estimate {
    pub(crate) fn own(Stats { cycles, uncosted_kernels, .. }: Stats, soc: &Soc) -> Option<Self> {
        Some(Self { cycles: cycles?, soc: soc.name.clone(), is_borrowed: false, uncosted_kernels })
    }
}

impl Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cycles", self.cycles)?;
        if self.is_borrowed { write!(f, " (estimated on {})", self.soc) } else { Ok(()) }
    }
}

/// A SoC that has an estimate, and a worker that builds for it.
pub(crate) struct Estimator {
    pub name: String,
    is_borrowed: bool,
    options: Options,
    worker: Worker,
}

impl Estimator {
    /// The SoC itself, or else its [stand-in](Estimator::stand_in).
    pub fn of(program: &Program, soc: &Soc, first: &Worker) -> Result<Self, Error> {
        if let Some(stand_in) = Self::stand_in(program, soc, first) {
            return Ok(stand_in);
        }
        let (name, options) = (soc.name.clone(), program.compilable(soc)?);
        Ok(Self { name, is_borrowed: false, options, worker: first.another()? })
    }

    /// `None` if `soc` has an estimate of its own, or if no other can run the program.
    pub fn stand_in(program: &Program, soc: &Soc, first: &Worker) -> Option<Self> {
        let (sdk, has_own) = (program.target().sdk, soc.estimates_cycles == Some(true));
        if has_own && !may_lack_estimates(sdk) {
            return None;
        }
        let (fp16, mut worker) = (program.options(soc).ok()?.fp16, first.another().ok()?);
        let mut gives_one = |soc: &Soc| {
            !may_lack_estimates(sdk)
                || matches!(worker.probe_soc(soc.soc_model), Ok(Some(it)) if it.estimates_cycles != Some(false))
        };
        if has_own && gives_one(soc) {
            return None;
        }
        let others = by_nearness(program.lowering.registry.socs(), soc, fp16);
        let other = others.into_iter().find(|other| gives_one(other))?;
        let vtcm_mb = soc.vtcm_mb.zip(other.vtcm_mb).map(|(wanted, held)| wanted.min(held));
        let options = Options::new(other.soc_model).vtcm_mb(vtcm_mb).fp16(fp16);
        Some(Self { name: other.name.clone(), is_borrowed: true, options, worker })
    }

    /// Compiles the very graph that the target gets. Any failure only means that there is no figure.
    pub fn estimate(&self, program: &Program) -> Option<Estimate> {
        self.total(program, |it| {
            Ok(self.worker.another()?.compile(&it.graph, &it.weights, &self.options)?.stats)
        })
    }

    /// The same for a candidate, which is given up sooner if the library struggles with it.
    pub fn trial(&self, program: &Program) -> Option<Estimate> {
        self.total(program, |it| self.worker.trial(&it.graph, &it.weights, &self.options))
    }

    fn total(
        &self,
        program: &Program,
        compile: impl Fn(&Device) -> Result<Stats, qnnspec_htp::Error>,
    ) -> Option<Estimate> {
        let each = devices(program).map(|device| {
            let stats = compile(&device.ok()?).ok()?;
            Some((stats.cycles?, stats.uncosted_kernels))
        });
        let (cycles, uncosted): (Vec<_>, Vec<_>) = each.collect::<Option<_>>()?;
        Some(Estimate {
            cycles: cycles.iter().sum(),
            soc: self.name.clone(),
            is_borrowed: self.is_borrowed,
            uncosted_kernels: uncosted.iter().sum(),
        })
    }

    /// For each part of the program, its schedule and the QNN nodes that this refers to.
    pub fn schedules(&self, program: &Program) -> Result<Vec<(Schedule, Vec<Placed>)>, Error> {
        let each = devices(program).map(|device| {
            let Device { graph, weights, nodes } = device?;
            let schedule = self.worker.schedule(&graph, &weights, &self.options)?;
            let (sdk, soc) = (self.worker.version(), &self.name);
            let none = || Error::Target(format!("SDK {sdk} has no estimate of cycles for {soc}"));
            Ok((schedule.ok_or_else(none)?, nodes))
        });
        each.collect()
    }
}

fn devices(program: &Program) -> impl Iterator<Item = Result<Device, Error>> {
    let device = |part: Part| Device::new(&part.cut_from(&program.graph), program.model());
    program.parts().into_iter().map(device)
}

/// The specs say which SoCs the newest SDK has estimates for. Older ones have fewer.
pub(crate) fn may_lack_estimates(version: SdkVersion) -> bool {
    version.compare_to(sdk::newest_known().release()).is_lt()
}

/// Of two archs that are as near, the newer runs more. A VTCM that is large enough can be cut down.
fn by_nearness<'s>(socs: &'s [Soc], target: &Soc, fp16: bool) -> Vec<&'s Soc> {
    let able = socs.iter().filter(|soc| soc.estimates_cycles == Some(true) && (soc.fp16 || !fp16));
    let distance = |&soc: &&'s Soc| {
        let [wanted, held] = [target, soc].map(|it| it.vtcm_mb.unwrap_or(0));
        let arch = (soc.htp_arch.0.abs_diff(target.htp_arch.0), Reverse(soc.htp_arch));
        (arch, wanted.saturating_sub(held), held, &soc.name)
    };
    able.sorted_by_key(distance).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stand_in_has_fp16_if_needed_then_the_nearest_arch_then_enough_vtcm() {
        let registry = qnnspec_generated::registry();
        let nearest =
            |name, fp16| &by_nearness(registry.socs(), registry.soc(name).unwrap(), fp16)[0].name;
        assert_eq!(nearest("SM8650", true), "QCS9100");
        assert_eq!(nearest("SM8750", false), "SA8797");
        assert_eq!(nearest("SM7950", false), "SAR2230P");
        assert_eq!(nearest("SM7950", true), "SA8797");
    }
}
