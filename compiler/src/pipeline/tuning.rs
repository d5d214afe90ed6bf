//! The optional stage between the encodings and the binary, which only changes the cycles.

use std::fs;
use std::path::Path;

use super::{Htp, Quantized, Verify};
use crate::tune::{Guard, Tuner};
use crate::verify::{self, Expected};
use crate::{Error, Problem, Tune, Tuned, Tuning};

/// So many of the user's samples show whether a form costs accuracy.
const SAMPLES: usize = 4;

impl<B> Quantized<'_, B> {
    /// Gives nodes the forms of a file that [`Tuning::to_json`] wrote.
    pub fn tune_as_saved(&mut self, path: &Path) -> Result<(), Error> {
        let text = fs::read_to_string(path)
            .map_err(|cause| Error::Input(format!("cannot be read: {cause}")));
        let tuned = text
            .and_then(|it| Tuning::from_json(&it)?.apply(self.program.clone(), &mut self.warnings));
        self.program = tuned.map_err(|error| error.in_file(path.display()))?;
        Ok(())
    }
}

impl Quantized<'_, Htp> {
    /// Gives nodes the equivalent forms that take the fewest cycles, and keep the accuracy on the
    /// samples of `verify` or of calibration. With `None`, a warning says why nothing was tried.
    pub fn tune(&mut self, options: &Tune, verify: &Verify) -> Result<Option<Tuned>, Error> {
        let (program, Htp { worker, soc }) = (&self.program, &self.backend);
        let given = if verify.samples.is_empty() {
            self.compiler.ranges.samples()
        } else {
            &verify.samples
        };
        let count = given.len().min(SAMPLES);
        // The last of each stretch, since state fills as the calls go on.
        let given = program.unrolled(given, (1..=count).map(|at| at * given.len() / count - 1))?;
        let samples = match &given[..] {
            _ if verify::foreign_op(program).is_some() => Vec::new(),
            [] => verify::telling_samples(program, 1)?,
            given => given
                .iter()
                .map(|it| Ok((it.clone(), Expected::of(program, it)?)))
                .collect::<Result<_, Error>>()?,
        };
        if samples.is_empty() {
            let problem = Problem::warning("the model is not tuned: it could not be simulated");
            self.warnings.push(problem.with_fix("give a sample with --input"));
            return Ok(None);
        }
        let emulates = verify.is_enabled && verify::affordable_runs(program, verify.budget)? > 0;
        let (guard, progress) = (Guard::new(samples, emulates), self.compiler.progress);
        let found =
            Tuner { options, guard, soc, worker, progress }.run(program, &mut self.warnings)?;
        Ok(found.map(|(program, tuned)| {
            self.program = program;
            tuned
        }))
    }
}
