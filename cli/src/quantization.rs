//! The flags that say how a model is quantized.

use std::fs;
use std::path::{Path, PathBuf};

use indicatif::ProgressIterator;
use itertools::Itertools;
use qnnspec_compiler::{Calibrator, Encodings, Error, Program, RangeMethod, tensors};
use qnnspec_graph::aten;
use qnnspec_graph::vocab::{Override, Precision, closest};

use crate::destination::Destination;
use crate::failure::{Failure, Result, Status};
use crate::problem::Problem;
use crate::{console, samples};

#[derive(clap::Args)]
pub struct MixedArgs {
    /// A YAML file that gives some nodes, modules or ops a precision of their own
    #[arg(long, value_name = "FILE")]
    mixed_precision: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Quantization")]
pub struct QuantArgs {
    /// Sample inputs: tensor files, or folders of them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    calibration: Vec<PathBuf>,
    /// How samples become ranges: mse, minmax or percentile [default: mse]
    #[arg(long, value_name = "METHOD", requires = "calibration")]
    range_method: Option<RangeMethod>,
    /// Take the encodings from this file, in place of calibrating
    #[arg(long, value_name = "FILE.json", conflicts_with = "calibration")]
    encodings: Option<PathBuf>,
    /// Write the encodings to this file
    #[arg(long, value_name = "FILE.json")]
    save_encodings: Option<PathBuf>,
    #[command(flatten)]
    pub mixed: MixedArgs,
}

impl MixedArgs {
    /// Refuses a pattern that matches no node of `model`.
    pub fn overrides(&self, model: &aten::Graph) -> Result<Vec<Override>> {
        let Some(path) = &self.mixed_precision else { return Ok(Vec::new()) };
        let (overrides, places): (Vec<_>, Vec<_>) =
            qnnspec_codegen::load_overrides(path)?.into_iter().unzip();
        let unmatched = overrides
            .iter()
            .zip(places)
            .filter(|(own, _)| !model.nodes.iter().any(|node| node.is_selected_by(own)));
        let problem = |(own, place): (&Override, String)| {
            let near =
                closest(&own.pattern, model.nodes.iter().flat_map(|node| node.names(own.selector)));
            let message =
                format!("{place}: no {} of the model matches `{}`", own.selector, own.pattern);
            Problem::new(Status::BadInput, message)
                .with_fix(near.map(|name| format!("did you mean `{name}`?")))
        };
        let problems = unmatched.map(problem).collect_vec();
        if problems.is_empty() { Ok(overrides) } else { Err(Failure::Problems(problems)) }
    }
}

impl QuantArgs {
    /// Whether any flag asks for quantization.
    pub fn is_given(&self) -> bool {
        self.has_ranges() || self.save_encodings.is_some() || self.mixed.mixed_precision.is_some()
    }

    pub fn has_ranges(&self) -> bool {
        !self.calibration.is_empty() || self.encodings.is_some()
    }

    /// Refuses a program that has nothing to take its encodings from.
    pub fn check(&self, program: &Program) -> Result<()> {
        if program.needs_encodings() && !self.has_ranges() && !program.has_own_encodings() {
            let precision = Some(program.target().precision).filter(|own| own.is_quantized());
            let what = precision.map_or("a quantized node", Precision::name);
            let problem = Problem::new(Status::BadInput, format!("{what} needs calibration data"));
            return Err(problem
                .with_fix("give sample inputs with --calibration, or saved --encodings".to_owned())
                .into());
        }
        Ok(())
    }

    /// The program with its encodings, if it needs any.
    pub fn apply(&self, program: Program) -> Result<Program> {
        self.check(&program)?;
        if !program.needs_encodings() {
            return Ok(program);
        }
        let saved = self.save_encodings.as_ref().map(Destination::probe).transpose()?;
        let (encodings, quantized) = match &self.encodings {
            Some(path) => {
                let text =
                    fs::read_to_string(path).map_err(|cause| Failure::unreadable(path, &cause))?;
                let encodings = Encodings::from_json(&text).map_err(in_file(path))?;
                let quantized = program.quantize(&encodings).map_err(in_file(path))?;
                (encodings, quantized)
            }
            None => {
                let encodings = self.calibrate(&program)?;
                let quantized = program.quantize(&encodings)?;
                (encodings, quantized)
            }
        };
        saved.map(|file| file.write(encodings.to_json().as_bytes())).transpose()?;
        Ok(quantized)
    }

    fn calibrate(&self, program: &Program) -> Result<Encodings> {
        if self.calibration.is_empty() {
            let advice = |error| {
                Failure::bad_input(format!("{error}; give sample inputs with --calibration"))
            };
            return program.own_encodings().map_err(advice);
        }
        let files = samples::files(&self.calibration)?;
        let mut calibrator = Calibrator::new(program)?;
        for file in files.iter().progress_with(console::progress("calibrating", files.len())) {
            calibrator
                .observe(&tensors::read_inputs(file, program.model())?)
                .map_err(in_file(file))?;
        }
        Ok(calibrator.encodings(self.range_method.unwrap_or_default())?)
    }
}

fn in_file(path: &Path) -> impl Fn(Error) -> Failure {
    move |error| match error {
        Error::Input(_) | Error::Evaluate(_) => {
            Failure::bad_input(format!("{}: {error}", path.display()))
        }
        other => other.into(),
    }
}
