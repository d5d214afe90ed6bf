//! Where the encodings of a quantized model come from.

use std::fs;
use std::path::PathBuf;

use qnnspec_graph::ErrorKind;
use qnnspec_graph::vocab::Precision;

use crate::quantize::Screening;
use crate::{Calibrator, Encodings, Error, Problem, Program, Progress, RangeMethod, Sample};

/// Where the ranges of a quantized model's tensors come from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Ranges {
    /// The model is quantized already, or runs in fp16.
    Own,
    Calibrate(Vec<Sample>, RangeMethod),
    /// A file that [`Encodings::to_json`] wrote.
    Saved(PathBuf),
}

impl Ranges {
    /// Refuses a program that has nothing to take its encodings from, and warns of one that needs none.
    pub(super) fn check(&self, program: &Program) -> Result<Option<Problem>, Error> {
        match (self, program.needs_encodings()) {
            (Self::Own, true) if !program.has_own_encodings() => {
                let precision = Some(program.target().precision).filter(|own| own.is_quantized());
                let what = precision.map_or("a quantized node", Precision::name);
                let problem =
                    Problem::error(ErrorKind::Malformed, format!("{what} needs calibration data"));
                Err(Error::Refused(vec![
                    problem.with_fix("give sample inputs with --calibration, or saved --encodings"),
                ]))
            }
            (Self::Own, _) | (_, true) => Ok(None),
            _ => Ok(Some(Problem::warning(
                "no tensor is quantized, so there is nothing to calibrate",
            ))),
        }
    }

    pub(super) fn apply(
        &self,
        program: Program,
        progress: &dyn Fn(Progress),
        warnings: &mut Vec<Problem>,
    ) -> Result<(Program, Option<Encodings>), Error> {
        if !program.needs_encodings() {
            return Ok((program, None));
        }
        let encodings = match self {
            Self::Own => program.own_encodings().map_err(|error| {
                Error::Input(format!("{error}; give sample inputs with --calibration"))
            })?,
            Self::Calibrate(samples, method) => {
                let (mut calibrator, mut screening) =
                    (Calibrator::new(&program)?, Screening::new(program.model()));
                for (done, sample) in samples.iter().enumerate() {
                    progress(Progress::Calibrating { done, total: samples.len() });
                    let inputs = sample.load(program.model())?;
                    calibrator.observe(&inputs).map_err(|error| error.in_file(sample))?;
                    screening.add(&sample.to_string(), &inputs);
                }
                warnings.extend(screening.warnings());
                calibrator.encodings(*method)?
            }
            Self::Saved(path) => {
                let read = || {
                    let text = fs::read_to_string(path)
                        .map_err(|cause| Error::Input(format!("cannot be read: {cause}")))?;
                    let encodings = Encodings::from_json(&text)?;
                    Ok((program.quantize_noting(&encodings)?, encodings))
                };
                let ((quantized, changed), encodings) =
                    read().map_err(|error: Error| error.in_file(path.display()))?;
                warnings.extend(changed.iter().map(|node| {
                    let message = format!(
                        "{}: `{node}` is now lowered in other steps, whose ranges are estimated",
                        path.display()
                    );
                    Problem::warning(message).with_fix("calibrate again")
                }));
                return Ok((quantized, Some(encodings)));
            }
        };
        Ok((program.quantize(&encodings)?, Some(encodings)))
    }

    pub(super) fn first_sample(&self) -> &[Sample] {
        match self {
            Self::Calibrate(samples, _) => &samples[..samples.len().min(1)],
            _ => &[],
        }
    }
}
