//! Puts each candidate of a search through the stages.

use std::path::Path;

use itertools::{Either, Itertools, izip};
use qnnspec_graph::aten;
use qnnspec_graph::vocab::Override;
use qnnspec_htp::WorkerCommand;

use super::{Binary, Compiler, Effort, Progress, Ranges};
use crate::evaluate::{self, Subject};
use crate::measure::{MAX_DB, Pair, Sums, UNLIMITED};
use crate::search::Searcher;
use crate::verify::Plan;
use crate::{Candidate, Error, Problem, Program, Sample, Search};

/// One calibration sample in this many is held out, up to the most.
const HELD_OUT_EVERY: usize = 4;
const MOST_HELD_OUT: usize = 16;

impl Compiler<'_> {
    /// Looks for the mix of the product's precision and wider ones that reaches `target_db` in the
    /// fewest cycles. Nodes that this compiler's overrides match keep their precision. Give the
    /// result to [`Compiler::with_overrides`].
    ///
    /// It scores on calibration samples that it keeps from the quantizer. `htp` is what
    /// [`Compiler::lower`] takes. Without it there are no cycles, and tensors' sizes decide.
    pub fn search(
        &self,
        model: &aten::Graph,
        target_db: f64,
        htp: Option<(&WorkerCommand, Option<&Path>)>,
    ) -> Result<Search, Error> {
        let Ranges::Calibrate(samples, method) = &self.ranges else {
            return Err(Error::Input("a search for precisions needs calibration samples".into()));
        };
        if !target_db.is_finite() {
            return Err(Error::Input(format!("{target_db} dB is no target")));
        }
        let program = self.program(model);
        let (fitted, held_out) = match program.model().state > 0 && program.problems().is_empty() {
            true => split_sequence(&program, samples)?,
            false => split(samples),
        };
        let compiler = self.clone().with_ranges(Ranges::Calibrate(fitted, *method));
        let compiler = compiler.with_borrowed_estimate(true);
        let measure = |name: String, overrides: Vec<Override>| {
            let compiler = compiler.clone().with_overrides(overrides.clone());
            let (program, binary) = match htp {
                Some((command, sdk_root)) => {
                    let quantized = compiler.lower(model, command, sdk_root)?.quantize()?;
                    let binary = quantized.build(Plan::Skip)?;
                    (binary.program().clone(), Some(binary))
                }
                None => (compiler.lower_for_cpu(model)?.quantize()?.program, None),
            };
            let size_bytes = binary.as_ref().map(Binary::size_bytes);
            let estimate = binary.and_then(|it| it.estimate);
            let [sqnr_db, error_db] = score(&program, &held_out, self.progress)?;
            Ok((Candidate { name, overrides, sqnr_db, error_db, estimate, size_bytes }, program))
        };
        let sketch = Ranges::Calibrate(samples.iter().take(1).cloned().collect(), *method);
        let sketcher = self.clone().with_ranges(sketch).with_effort(Effort::Quick);
        let cycles = |overrides| {
            let (command, sdk_root) = htp?;
            let compiler = sketcher.clone().with_overrides(overrides);
            let mut quantized = compiler.lower(model, command, sdk_root).ok()?.quantize().ok()?;
            (self.progress)(Progress::Compiling);
            quantized.backend.cycles(&quantized.program)
        };
        let mut search = Searcher {
            narrowest: self.product.precision,
            pinned: &self.overrides,
            target_db,
            held_out: &held_out,
            measure: &measure,
            cycles: &cycles,
            progress: self.progress,
        }
        .run()?;
        if samples.len() == 1 {
            let message = "the search scores the sample that it calibrates on, which flatters it";
            search.warnings.push(Problem::warning(message).with_fix("give more samples"));
        }
        Ok(search)
    }
}

/// Those for the quantizer, and those to score on, which are spread over the whole set.
fn split(samples: &[Sample]) -> (Vec<Sample>, Vec<Sample>) {
    if samples.len() < 2 {
        return (samples.to_vec(), samples.to_vec());
    }
    let every = HELD_OUT_EVERY.min(samples.len()).max(samples.len().div_ceil(MOST_HELD_OUT));
    samples.iter().cloned().zip(1..).partition_map(|(sample, count): (_, usize)| {
        if count % every == 0 { Either::Right(sample) } else { Either::Left(sample) }
    })
}

/// A sequence cannot have gaps, so its last calls are held out, each with the state that f32 has.
fn split_sequence(
    program: &Program,
    samples: &[Sample],
) -> Result<(Vec<Sample>, Vec<Sample>), Error> {
    let first = samples.len() - split(samples).1.len();
    let held_out =
        program.unrolled(samples, first..samples.len())?.into_iter().map(Sample::Tensors);
    Ok((samples[..first.max(1).min(samples.len())].to_vec(), held_out.collect()))
}

/// The SQNR of the worst output, and its standard error.
fn score(
    program: &Program,
    samples: &[Sample],
    show: &dyn Fn(Progress),
) -> Result<[f64; 2], Error> {
    let mut outputs = vec![Vec::new(); program.model().results().len()];
    evaluate::run(program, Subject::Simulation, samples, show, &mut |sample| {
        for (sums, actual, exact) in izip!(&mut outputs, sample.actual, sample.exact) {
            sums.push(Pair::new(actual, exact, exact, UNLIMITED).sums());
        }
        Ok(())
    })?;
    let scores = outputs.iter().map(|sums| [pooled_db(sums, None), standard_error(sums)]);
    Ok(scores.min_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or([MAX_DB, 0.0]))
}

fn pooled_db(samples: &[Sums], left_out: Option<usize>) -> f64 {
    let (mut total, kept) =
        (Sums::default(), (0..samples.len()).filter(|&at| Some(at) != left_out));
    kept.for_each(|at| total += samples[at]);
    total.sqnr_db()
}

/// By the jackknife. One sample gives 0.
fn standard_error(samples: &[Sums]) -> f64 {
    let figures = (0..samples.len()).map(|at| pooled_db(samples, Some(at))).collect_vec();
    let count = figures.len() as f64;
    let mean = figures.iter().sum::<f64>() / count;
    (figures.iter().map(|it| (it - mean).powi(2)).sum::<f64>() * (count - 1.0) / count).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_error_grows_with_the_spread_of_the_samples() {
        let error = |errors: &[f32]| {
            standard_error(&errors.iter().map(|it| Sums::of(&[1.0 + it], &[1.0])).collect_vec())
        };
        assert_eq!([error(&[0.5]), error(&[0.5, 0.5])], [0.0, 0.0]);
        assert!((error(&[0.5, 0.05]) - 10.0).abs() < 1e-4);
    }

    #[test]
    fn no_sample_that_is_scored_is_fitted() {
        for (count, held) in [(2, 1), (7, 1), (32, 8), (1000, 15)] {
            let samples = (0..count).map(|at| Sample::File(at.to_string().into())).collect_vec();
            let (fitted, held_out) = split(&samples);
            assert_eq!((fitted.len(), held_out.len()), (count - held, held));
            assert!(fitted.iter().chain(&held_out).map(Sample::to_string).all_unique());
        }
    }
}
