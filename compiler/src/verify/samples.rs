//! Chooses what a binary is verified on, within the emulator's budget.

use qnnspec_graph::Array;
use qnnspec_graph::qnn::QnnOpDef;

use super::{Expected, judge_quality, work};
use crate::measure::MAX_DB;
use crate::seeded::{self, Floats};
use crate::{Error, Problem, Program};

const GIGA: u64 = 1_000_000_000;
/// A model with fewer steps runs on several seeded samples, as some faults show only on small values.
const CHEAP_WORK: u64 = GIGA / 5;
/// A seeded sample on which the simulation is worse than this shows too little.
const TELLING_DB: f64 = 20.0;

fn unverified(why: String) -> Problem {
    Problem::warning(format!("the result is not verified: {why}"))
}

/// One that the simulation cannot run.
pub(crate) fn foreign_op(program: &Program) -> Option<&'static QnnOpDef> {
    let mut ops = program.graph.live_nodes().into_iter().map(|id| program.graph[id].op);
    ops.find(|op| !qnnspec_cpu::can_run(op))
}

/// How often the emulator can run the program within a budget.
pub(crate) fn affordable_runs(program: &Program, budget: u64) -> Result<u64, Error> {
    Ok(budget.saturating_mul(GIGA) / work::of(program)?.max(1))
}

pub(super) fn can_simulate(program: &Program, warnings: &mut Vec<Problem>) -> bool {
    let foreign = foreign_op(program);
    warnings.extend(
        foreign.map(|op| unverified(format!("the QNN op `{}` has no CPU kernel", op.name))),
    );
    foreign.is_none()
}

/// The samples to verify on. If that is not all that were asked for, a warning says why.
pub(super) fn choose(
    program: &Program,
    mut samples: Vec<Vec<Array>>,
    budget: u64,
    expected: &mut Vec<Expected>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Vec<Array>>, Error> {
    let (work, asked) = (work::of(program)?.max(1), samples.len().max(1));
    let affordable = affordable_runs(program, budget)?.min(asked as u64) as usize;
    if affordable < asked {
        let needed = work.saturating_mul(asked as u64).div_ceil(GIGA);
        let cost = format!("emulation takes {needed} billion steps, and the budget is {budget}");
        let problem = match affordable {
            0 => unverified(cost),
            _ => Problem::warning(format!(
                "only {affordable} of {asked} samples are verified: {cost}"
            )),
        };
        warnings.push(problem.with_fix(format!("give --verify-budget {needed}")));
        if let (0, Some(sample)) = (affordable, samples.first()) {
            let own = Expected::of(program, sample)?;
            warnings.extend(judge_quality(
                program,
                &samples,
                &[own.errors(&own.simulated)],
                false,
            )?);
        }
        samples.truncate(affordable);
    } else if samples.is_empty() {
        let most = if work < CHEAP_WORK.min(budget.saturating_mul(GIGA) / 3) { 3 } else { 1 };
        (samples, *expected) = telling_samples(program, most)?.into_iter().unzip();
        if samples.is_empty() {
            let problem = unverified("no valid input was found".into());
            warnings.push(problem.with_fix("give one with --input"));
        }
    }
    Ok(samples)
}

/// Up to `most` seeded samples on which the model gives numbers that its precision holds. If there
/// is none, the one that comes nearest.
pub(crate) fn telling_samples(
    program: &Program,
    most: usize,
) -> Result<Vec<(Vec<Array>, Expected)>, Error> {
    let (mut telling, mut others) = (Vec::new(), Vec::new());
    for floats in
        [Floats::Normal { deviation: 1.0 }, Floats::Positive, Floats::Normal { deviation: 0.0625 }]
    {
        let Some(sample) = seeded::sample(program, floats)? else { continue };
        let Ok(expected) = Expected::of(program, &sample) else { continue };
        let has_nans = expected.exact.iter().flat_map(Array::scalars).any(|it| it.float().is_nan());
        let errors = expected.errors(&expected.simulated);
        let db = errors.iter().map(|it| it.simulated.sqnr_db()).fold(MAX_DB, f64::min);
        if has_nans || db < TELLING_DB {
            others.push(((has_nans, -db), (sample, expected)));
        } else {
            telling.push((sample, expected));
        }
        if telling.len() == most {
            break;
        }
    }
    if telling.is_empty() {
        let nearest =
            others.into_iter().min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        telling.extend(nearest.map(|(_, it)| it));
    }
    Ok(telling)
}
