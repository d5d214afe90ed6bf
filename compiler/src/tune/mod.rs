//! Chooses among the equivalent forms of a program's nodes, by the vendor's estimate of cycles.
//!
//! A profile says which [`sites`] cost most. Their forms are compiled side by side, and the fastest
//! that the [`guard`] lets pass is kept. Nothing depends on the load or on the number of cores.

mod file;
mod guard;
mod sites;

use std::collections::HashSet;

use itertools::{Itertools, izip};
use qnnspec_graph::vocab::Soc;
use qnnspec_htp::Worker;
use rayon::prelude::*;
use serde::Serialize;

use self::file::Step;
pub use self::file::Tuning;
pub(crate) use self::guard::Guard;
use self::sites::Round;
use crate::estimate::Estimator;
use crate::profile::Timeline;
use crate::{Error, Estimate, Problem, Program, Progress};

/// A smaller gain is within what any change does to the library's schedule.
const LEAST_GAIN: f64 = 0.003;
/// Each trial holds a copy of the weights.
const SIDE_BY_SIDE: usize = 4;

/// How a model is tuned.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tune {
    /// The most candidates that the vendor's library compiles.
    pub trials: usize,
    /// No form may change a weight, since other methods are to share it.
    pub keeps_weights: bool,
}

impl Default for Tune {
    fn default() -> Self {
        Self { trials: 24, keeps_weights: false }
    }
}

/// What [`Quantized::tune`](crate::Quantized::tune) found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    pub trials: usize,
    /// The SoC whose estimate the cycles are.
    pub estimated_on: String,
    pub cycles_before: u64,
    pub cycles: u64,
    /// In the order in which they apply.
    pub forms: Vec<TunedForm>,
}

/// A form that was kept, for all nodes of one kind.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TunedForm {
    pub form: String,
    /// Each is a node of the model and a QNN op, as in `conv2d_3/Conv2d`.
    pub nodes: Vec<String>,
    /// Of the whole model, with this form and those before it.
    pub cycles: u64,
}

impl Tuned {
    /// The choices, to save and use again.
    pub fn tuning(&self) -> Tuning {
        Tuning::of(self.forms.iter().map(TunedForm::step).collect())
    }
}

impl TunedForm {
    fn step(&self) -> Step {
        Step { form: self.form.clone(), nodes: self.nodes.clone() }
    }
}

pub(crate) struct Tuner<'t> {
    pub options: &'t Tune,
    pub guard: Guard,
    pub soc: &'t Soc,
    pub worker: &'t Worker,
    pub progress: &'t dyn Fn(Progress),
}

/// A program, its estimate, and the forms that led to it.
#[derive(Clone)]
struct Best {
    program: Program,
    estimate: Estimate,
    forms: Vec<TunedForm>,
}

impl Tuner<'_> {
    /// Gives `None`, with a warning, if the vendor has no estimate for the program as it is.
    pub fn run(
        &self,
        program: &Program,
        warnings: &mut Vec<Problem>,
    ) -> Result<Option<(Program, Tuned)>, Error> {
        let estimator = Estimator::of(program, self.soc, self.worker)?;
        let Some(estimate) = estimator.estimate(program) else {
            warnings.push(Problem::warning(
                "the model is not tuned: the vendor has no estimate of its cycles",
            ));
            return Ok(None);
        };
        let start = Best { program: program.clone(), estimate, forms: Vec::new() };
        let (best, trials) = self.search(start.clone(), &estimator)?;
        let Best { program, estimate, forms } = self.confirmed(&start, best, &estimator)?;
        let Estimate { cycles, soc: estimated_on, .. } = estimate;
        let cycles_before = start.estimate.cycles;
        Ok(Some((program, Tuned { trials, estimated_on, cycles_before, cycles, forms })))
    }

    /// Also gives the number of trials.
    fn search(&self, mut best: Best, estimator: &Estimator) -> Result<(Best, usize), Error> {
        let (total, mut done, mut tried) = (self.options.trials, 0, HashSet::new());
        'improved: while done < total {
            let timeline = Timeline::of(&best.program.graph, estimator.schedules(&best.program)?);
            for Round { kind, steps } in sites::rounds(&best.program, &timeline) {
                (self.progress)(Progress::Tuning { done, total });
                let untried =
                    steps.into_iter().filter(|it| tried.insert((kind.clone(), it.form.clone())));
                let candidates =
                    untried.filter_map(|step| Some((self.changed(&best.program, &step)?, step)));
                let candidates = candidates.take(total - done).collect_vec();
                done += candidates.len();
                if let Some(better) = self.fastest(&best, candidates, estimator) {
                    best = better;
                    continue 'improved;
                }
                if done == total {
                    break;
                }
            }
            break;
        }
        Ok((best, done))
    }

    fn changed(&self, program: &Program, step: &Step) -> Option<Program> {
        let changed = step.apply(program).filter(|it| it.options(self.soc).is_ok())?;
        (!self.options.keeps_weights
            || sites::weights(program).is_subset(&sites::weights(&changed)))
        .then_some(changed)
    }

    fn fastest(
        &self,
        best: &Best,
        candidates: Vec<(Program, Step)>,
        estimator: &Estimator,
    ) -> Option<Best> {
        let estimates = candidates.chunks(SIDE_BY_SIDE).flat_map(|some| {
            some.par_iter().map(|(program, _)| estimator.trial(program)).collect::<Vec<_>>()
        });
        let estimates = estimates.collect_vec();
        let faster = izip!(candidates, estimates)
            .filter_map(|((program, step), estimate)| best.improved(program, step, estimate?));
        faster
            .sorted_by_key(|it| it.estimate.cycles)
            .find(|it| self.guard.passes_in_simulation(&it.program))
    }

    /// `best`, if the emulator agrees. Otherwise only those of its forms with which it does.
    fn confirmed(&self, start: &Best, best: Best, estimator: &Estimator) -> Result<Best, Error> {
        if best.forms.is_empty() {
            return Ok(best);
        }
        (self.progress)(Progress::Emulating { done: 0, total: 1 });
        let passes = |it: &Best| {
            self.guard.passes_on_emulator(&start.program, &it.program, self.worker, self.soc)
        };
        if passes(&best)? {
            return Ok(best);
        }
        best.forms.iter().map(TunedForm::step).try_fold(start.clone(), |kept, step| {
            let next = step.apply(&kept.program).and_then(|program| {
                let estimate = estimator.trial(&program)?;
                kept.improved(program, step, estimate)
            });
            Ok(match next {
                Some(next) if passes(&next)? => next,
                _ => kept,
            })
        })
    }
}

impl Best {
    /// `None` unless the step saves cycles. A kernel that has no cost would only seem to.
    fn improved(
        &self,
        program: Program,
        Step { form, nodes }: Step,
        estimate: Estimate,
    ) -> Option<Self> {
        let is_faster = (estimate.cycles as f64) < (1.0 - LEAST_GAIN) * self.estimate.cycles as f64;
        (is_faster && estimate.uncosted_kernels <= self.estimate.uncosted_kernels).then(|| {
            let forms =
                [&self.forms[..], &[TunedForm { form, nodes, cycles: estimate.cycles }]].concat();
            Self { program, estimate, forms }
        })
    }
}
