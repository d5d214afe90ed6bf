//! Checks each binary against the simulation before anyone gets it, and mends it or refuses it.
//!
//! [`repair`] compiles and runs the whole graph. If the library fails, or [`judge`] finds that
//! rounding does not explain the result, [`locate`] narrows the fault to a [`region`] of a few
//! nodes, whose equivalent forms are then tried on the [`bench`].

mod advice;
mod bench;
mod judge;
mod locate;
mod region;
mod repair;
mod reproducer;
mod samples;
pub(crate) mod work;

use itertools::Itertools;
use qnnspec_graph::Array;
use qnnspec_graph::vocab::Soc;
use qnnspec_htp::{Latency, Worker};
use serde::Serialize;

use self::bench::Bench;
pub(crate) use self::bench::{Expected, given_up, simulated};
pub use self::judge::Errors;
use self::repair::{Depth, Sound, Workshop};
pub use self::reproducer::Reproducer;
pub(crate) use self::samples::{affordable_runs, foreign_op, telling_samples};
use self::samples::{can_simulate, choose};
pub(crate) use self::work::of as work_of;
use crate::contexts::Contexts;
use crate::measure::{MAX_DB, Sums};
use crate::{Error, Problem, Program, Progress};

/// Billions of multiply-adds: about a minute of the emulator.
pub const DEFAULT_BUDGET: u64 = 40;

/// What verification found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The ratio of signal to error of the worst output on the emulator or the device, against `f32`.
    pub sqnr_db: f64,
    /// That of the worst output of the simulation.
    pub simulated_sqnr_db: f64,
    pub samples: usize,
    pub repairs: Vec<Repair>,
}

/// A binary's run on a device.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct OnDevice {
    pub address: String,
    /// Such a device is an x86-64 machine, whose latency says nothing of an HTP.
    pub is_emulator: bool,
    pub latency: Latency,
}

impl OnDevice {
    #[doc(hidden)]
    pub fn new(device: &qnnspec_htp::device::Device, latency: Latency) -> Self {
        Self { address: device.to_string(), is_emulator: device.is_emulator(), latency }
    }
}

/// A node that was put in another form, because the library went wrong on it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// Its name in the model. `None` for the conversion of an input or an output.
    pub node: Option<String>,
    pub op: Option<String>,
    pub qnn_op: &'static str,
    /// The name of the equivalent form.
    pub rule: &'static str,
    pub spec: &'static str,
    /// Completes "the HTP library …".
    pub symptom: String,
    #[serde(skip)]
    pub reproducer: Reproducer,
}

/// A fault of the library that no equivalent form gets around.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Unrepaired {
    /// One for each node that takes part.
    pub problems: Vec<Problem>,
    pub reproducer: Reproducer,
}

/// What a binary is to be tried on.
pub(crate) enum Plan {
    /// It is only compiled.
    Skip,
    /// It is run whatever that costs, since the outputs are wanted.
    Run { sample: Vec<Array>, compares: bool },
    /// As many of the user's samples as the budget allows. With none, seeded ones.
    Compare { samples: Vec<Vec<Array>>, budget: u64 },
}

/// A binary, with all that was learned on the way to it.
pub(crate) struct Built {
    pub program: Program,
    pub compiled: Contexts,
    /// For each state, whether it has two buffers that take turns.
    pub swapped: Vec<bool>,
    /// The emulator's, for each sample that it ran.
    pub outputs: Vec<Vec<Array>>,
    pub verified: Option<Verified>,
    pub on_device: Option<OnDevice>,
    pub repairs: Vec<Repair>,
    pub warnings: Vec<Problem>,
}

pub(crate) fn build(
    program: Program,
    worker: &mut Worker,
    soc: &Soc,
    plan: Plan,
    progress: &dyn Fn(Progress),
) -> Result<Built, Error> {
    let (mut warnings, mut expected) = (Vec::new(), Vec::new());
    let is_shipped = matches!(plan, Plan::Compare { .. });
    let (samples, compares, is_seeded) = match plan {
        Plan::Skip => (Vec::new(), false, false),
        Plan::Run { sample, compares } => {
            (vec![sample], compares && can_simulate(&program, &mut warnings), false)
        }
        Plan::Compare { .. } if !can_simulate(&program, &mut warnings) => {
            (Vec::new(), false, false)
        }
        Plan::Compare { samples, budget } => {
            let is_seeded = samples.is_empty();
            let chosen = choose(&program, samples, budget, &mut expected, &mut warnings)?;
            (chosen, true, is_seeded)
        }
    };
    let depth = match &samples[..] {
        [] => Depth::Compile,
        samples if compares => Depth::Compare(samples),
        samples => Depth::Run(samples),
    };
    let mut workshop = Workshop { bench: Bench { worker, soc }, depth, expected, progress };
    let (program, Sound { compiled, outputs, errors }, repairs) = workshop.mend(program)?;

    let trial = samples.last().zip(outputs.last()).filter(|_| is_shipped);
    let swapped = compiled.swapped_state(&program, worker, trial)?;

    let device = worker.device(soc.soc_model).cloned();
    let timed = device.zip(samples.first()).map(|(device, sample)| {
        compiled.time(&program, worker, sample).map(|latency| OnDevice::new(&device, latency))
    });
    let on_device = timed.transpose()?;

    warnings.extend(repairs.iter().map(Repair::warning));
    warnings.extend(judge_quality(&program, &samples, &errors, is_seeded)?);
    let verified = (!errors.is_empty()).then(|| {
        let totals = &totals(&errors)[..shown(&program)];
        let worst = |side: fn(&Errors) -> &Sums| {
            totals.iter().map(|it| side(it).sqnr_db()).fold(MAX_DB, f64::min)
        };
        Verified {
            sqnr_db: worst(|it| &it.emulated),
            simulated_sqnr_db: worst(|it| &it.simulated),
            samples: errors.len(),
            repairs: repairs.clone(),
        }
    });
    Ok(Built { program, compiled, swapped, outputs, verified, on_device, repairs, warnings })
}

/// The problems of the nodes that the library gets wrong on `sample`, if there are any.
pub(crate) fn locate(
    program: &Program,
    worker: &mut Worker,
    soc: &Soc,
    sample: &[Array],
) -> Result<Vec<Problem>, Error> {
    let (bench, samples) = (Bench { worker, soc }, [sample.to_vec()]);
    let mut workshop = Workshop {
        bench,
        depth: Depth::Compare(&samples),
        expected: Vec::new(),
        progress: &|_| {},
    };
    Ok(workshop
        .examine(program)?
        .err()
        .map_or(Vec::new(), |failure| repair::blame(program, &failure)))
}

/// Warns of the worst output that is poor on the user's samples, and of one that is worse than
/// rounding explains although no node is at fault.
fn judge_quality(
    program: &Program,
    samples: &[Vec<Array>],
    errors: &[Vec<Errors>],
    is_seeded: bool,
) -> Result<Vec<Problem>, Error> {
    let (precision, mut warnings) = (program.target().precision, Vec::new());
    let by_error = |a: &Errors, b: &Errors| a.emulated.sqnr_db().total_cmp(&b.emulated.sqnr_db());
    let totals = totals(errors)
        .into_iter()
        .enumerate()
        .sorted_by(|(_, a), (_, b)| by_error(a, b))
        .collect_vec();
    let mut shown = totals.iter().filter(|(at, _)| *at < shown(program) && !is_seeded);
    let poor = shown.find(|(_, it)| advice::is_poor(&it.emulated, precision));
    if let Some((at, total)) = poor {
        let worst = errors.iter().position_min_by(|a, b| by_error(&a[*at], &b[*at])).unwrap_or(0);
        warnings.push(advice::warning(program, &samples[worst], *at, &total.emulated)?);
    }
    if let Some((at, total)) = totals.iter().find(|(_, it)| !it.are_explained(precision)) {
        let message = format!(
            "{}, though no node is at fault: the small errors of the HTP's kernels add up",
            gap(program, *at, total)
        );
        warnings.push(Problem::warning(message).with_fix("`qnnspec debug` shows where"));
    }
    Ok(warnings)
}

/// How many of the first outputs the figures are of. State is checked for faults too, but its rounding
/// matters only where it reaches a result.
fn shown(program: &Program) -> usize {
    Some(program.model().results().len()).filter(|&it| it > 0).unwrap_or(program.model().state)
}

/// For each output, over all samples.
fn totals(errors: &[Vec<Errors>]) -> Vec<Errors> {
    let mut totals = vec![Errors::default(); errors.first().map_or(0, Vec::len)];
    for (total, own) in errors.iter().flat_map(|sample| sample.iter().enumerate()) {
        totals[total].emulated += own.emulated;
        totals[total].simulated += own.simulated;
        totals[total].step = own.step;
    }
    totals
}

/// The errors of output number `at`, in words.
fn gap(program: &Program, at: usize, Errors { emulated, simulated, .. }: &Errors) -> String {
    let name = program.model().output_name(at);
    match emulated.mismatches.zip(simulated.mismatches) {
        Some((emulated, simulated)) => {
            format!(
                "{name} has {emulated} wrong elements on the emulator, and {simulated} in simulation"
            )
        }
        None => {
            let [emulated, simulated] = [emulated, simulated].map(Sums::sqnr_db);
            format!(
                "{name} has {emulated:.1} dB on the emulator, and {simulated:.1} dB in simulation"
            )
        }
    }
}

impl Repair {
    fn warning(&self) -> Problem {
        let Self { qnn_op, rule, symptom, .. } = self;
        let message = format!(
            "its {qnn_op} was repaired with the form `{rule}`, since the HTP library {symptom}"
        );
        Problem {
            node: self.node.clone(),
            op: self.op.clone(),
            spec: Some(self.spec),
            ..Problem::warning(message)
        }
    }
}
