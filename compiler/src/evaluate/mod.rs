//! Scores a program against f32 on a set of samples, of which only a few are held at once.

mod runner;
mod tally;

use itertools::{Itertools, izip};
use qnnspec_graph::Array;
use qnnspec_htp::Worker;
use rayon::prelude::*;

pub(crate) use self::runner::Runner;
use self::tally::Tally;
pub use self::tally::{OutputScore, SampleScore};
use crate::contexts::Contexts;
use crate::{Calls, Error, Estimate, OnDevice, Problem, Program, Progress, Sample};

/// The HTP loads the binary once for each batch. These bound what a batch holds.
const BATCH_SAMPLES: usize = 16;
const BATCH_ELEMENTS: usize = 1 << 25;

/// How a model does on a test set, and what it costs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Evaluation {
    pub samples: usize,
    pub outputs: Vec<OutputScore>,
    /// Of the context binary. `None` if none was built.
    pub size_bytes: Option<u64>,
    pub estimate: Option<Estimate>,
    pub on_device: Option<OnDevice>,
    pub warnings: Vec<Problem>,
}

/// One sample's outputs, in the model's order and with PyTorch's dtypes and shapes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Compared<'a> {
    /// The sample's position, from 0.
    pub index: usize,
    pub exact: &'a [Array],
    pub actual: &'a [Array],
}

/// Is shown each sample's outputs, in order. An error of its own ends the evaluation.
pub type Observer<'a> = &'a mut dyn FnMut(Compared<'_>) -> Result<(), Error>;

/// What computes the outputs that are scored.
pub(crate) enum Subject<'a> {
    Simulation,
    Binary(&'a mut Worker, &'a Contexts),
}

pub(crate) fn run(
    program: &Program,
    mut subject: Subject<'_>,
    samples: &[Sample],
    progress: &dyn Fn(Progress),
    observe: Observer<'_>,
) -> Result<Evaluation, Error> {
    if samples.is_empty() {
        return Err(Error::Input("an evaluation needs at least one sample".into()));
    }
    let reference = Runner::exact(program)?;
    let simulated = matches!(subject, Subject::Simulation).then(|| Runner::simulated(program));
    let simulated = simulated.transpose()?;
    let mut tallies = program.model().results().iter().map(|_| Tally::default()).collect_vec();
    let (mut done, mut first_nan) = (0, None);
    let (mut exact_calls, mut actual_calls) = (Calls::new(program)?, Calls::new(program)?);
    for batch in samples.chunks(batch_size(program)) {
        progress(Progress::Scoring { done, total: samples.len() });
        let inputs: Vec<_> = batch.iter().map(|it| program.load(it)).try_collect()?;
        let on_cpu = |runner: &Runner<'_>, calls: &mut Calls| {
            if program.model().state > 0 {
                let call = |(own, sample): (&Vec<_>, _)| {
                    calls.call(own, |all| runner.run(all)).map_err(|it| it.in_file(sample))
                };
                return izip!(&inputs, batch).map(call).collect();
            }
            let each = inputs.par_iter().zip(batch);
            let results =
                each.map(|(own, sample)| runner.run(own).map_err(|it| it.in_file(sample)));
            results.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, Error>>()
        };
        let mut exact = Ok(Vec::new());
        // The worker stays on this thread, which only waits for it.
        let actual = rayon::in_place_scope(|scope| {
            scope.spawn(|_| exact = on_cpu(&reference, &mut exact_calls));
            match &mut subject {
                Subject::Binary(worker, compiled) => {
                    on_htp(program, worker, compiled, &inputs, &mut actual_calls)
                }
                Subject::Simulation => {
                    simulated.as_ref().map_or(Ok(Vec::new()), |it| on_cpu(it, &mut actual_calls))
                }
            }
        });
        let (exact, actual) = (exact?, actual?);
        for (sample, exact, actual) in izip!(batch, &exact, &actual) {
            for (tally, exact, actual) in izip!(&mut tallies, exact, actual) {
                tally.add(done, sample, actual, exact);
            }
            if first_nan.is_none() && exact.iter().any(has_nan) {
                first_nan = Some(sample);
            }
            observe(Compared { index: done, exact, actual })?;
            done += 1;
        }
    }
    let warning = first_nan.map(|sample| {
        Problem::warning(format!("{sample}: f32 itself gives NaNs, which the SQNR leaves out"))
    });
    Ok(Evaluation {
        samples: done,
        outputs: tallies.into_iter().enumerate().map(|(at, tally)| tally.score(at)).collect(),
        size_bytes: None,
        estimate: None,
        on_device: None,
        warnings: Vec::from_iter(warning),
    })
}

fn has_nan(array: &Array) -> bool {
    array.scalars().any(|it| it.float().is_nan())
}

fn batch_size(program: &Program) -> usize {
    let model = program.model();
    let ends = model.arguments().iter().chain(model.results());
    let elements: usize = ends.map(|&id| model[id].ty.numel()).sum();
    (BATCH_ELEMENTS / elements.max(1)).clamp(1, BATCH_SAMPLES)
}

/// Each sample's outputs in the model's shapes. With state, they are the next of the `calls`.
pub(crate) fn on_htp(
    program: &Program,
    worker: &mut Worker,
    compiled: &Contexts,
    samples: &[Vec<Array>],
    calls: &mut Calls,
) -> Result<Vec<Vec<Array>>, Error> {
    let mut run = |samples: &[Vec<Array>]| {
        Ok(compiled
            .run(program, worker, samples)?
            .iter()
            .map(|it| program.in_model_shapes(it))
            .collect_vec())
    };
    if program.model().state == 0 {
        return run(samples);
    }
    samples.iter().map(|own| calls.call(own, |all| Ok(run(&[all.to_vec()])?.remove(0)))).collect()
}
