//! Where the encodings of a quantized model come from.

use std::fs;
use std::path::PathBuf;
use std::str::FromStr;

use qnnspec_graph::ErrorKind;
use qnnspec_graph::vocab::{ParseError, Precision};

use crate::quantize::{Precedents, Screening, full};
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

/// How much calibration does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Finds ranges, and rounds each weight to nearest.
    Quick,
    /// Also equalizes channels, fits weights and biases to the samples, and narrows tables.
    #[default]
    Full,
}

impl FromStr for Effort {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.to_ascii_lowercase().as_str() {
            "quick" => Ok(Self::Quick),
            "full" => Ok(Self::Full),
            _ => Err(ParseError::new(text, "an effort (quick, full)")),
        }
    }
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
        effort: Effort,
        precedents: Option<&mut Precedents>,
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
                let mut screening = Screening::new(program.model());
                let mut observe = |calibrator: &mut Calibrator<'_>, done: usize| {
                    progress(Progress::Calibrating { done, total: samples.len() });
                    let (sample, inputs) = (&samples[done], samples[done].load(program.model())?);
                    screening.add(&sample.to_string(), &inputs);
                    calibrator.observe(&inputs).map_err(|error| error.in_file(sample))
                };
                // A model that brings its own scales has had its weights chosen already.
                let encodings =
                    if effort == Effort::Quick || program.has_own_encodings() || samples.is_empty()
                    {
                        let mut calibrator = Calibrator::new(&program)?;
                        (0..samples.len()).try_for_each(|at| observe(&mut calibrator, at))?;
                        calibrator.encodings(*method)?
                    } else {
                        full::calibrate(&program, samples, *method, precedents, progress, observe)?
                    };
                warnings.extend(screening.warnings());
                warnings.extend(resized_calls_warning(&program, samples));
                encodings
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

    pub(super) fn samples(&self) -> &[Sample] {
        match self {
            Self::Calibrate(samples, _) => samples,
            _ => &[],
        }
    }
}

/// A prompt that is cut to one token shows a cache only its first position.
fn resized_calls_warning(program: &Program, samples: &[Sample]) -> Option<Problem> {
    let are_resized = samples.iter().all(|sample| matches!(sample, Sample::Resized(_)));
    (are_resized && program.model().state > 0).then(|| {
        Problem::warning(
            "no calibration sample has this shape, so state is calibrated only on their starts",
        )
        .with_fix("give successive calls in this shape, as NAME=FOLDER")
    })
}
