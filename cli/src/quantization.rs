//! The flags that say how a model is quantized.

use std::path::{Path, PathBuf};
use std::slice;

use itertools::Itertools;
use qnnspec_compiler::{Compiler, Effort, Product, Quantized, RangeMethod, Ranges};
use qnnspec_graph::vocab::{Override, closest};
use qnnspec_graph::{Registry, aten};

use crate::destination::Destination;
use crate::failure::{Failure, Result};
use crate::models::file_of;
use crate::samples;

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
    /// full equalizes channels and fits weights to the samples; quick rounds them to nearest
    /// [default: full]
    #[arg(long, value_name = "quick|full")]
    effort: Option<Effort>,
    /// Give weights of 4 bits a scale for each block of N input channels
    #[arg(long, value_name = "N")]
    block_size: Option<usize>,
    /// Take the encodings from this file, in place of calibrating
    #[arg(long, value_name = "FILE.json", conflicts_with = "calibration")]
    encodings: Option<PathBuf>,
    /// Write the encodings to this file
    #[arg(long, value_name = "FILE.json")]
    save_encodings: Option<PathBuf>,
    /// Leave the float inputs and outputs as 8-bit or 16-bit codes, whose encodings `inspect` shows
    #[arg(long)]
    quantized_io: bool,
    #[command(flatten)]
    mixed: MixedArgs,
}

impl MixedArgs {
    /// Refuses a pattern that matches no node of the `models`.
    pub fn overrides(&self, models: &[aten::Graph]) -> Result<Vec<Override>> {
        let Some(path) = &self.mixed_precision else { return Ok(Vec::new()) };
        let (overrides, places): (Vec<_>, Vec<_>) =
            qnnspec_codegen::load_overrides(path)?.into_iter().unzip();
        let nodes = || models.iter().flat_map(|model| &model.nodes);
        let unmatched = overrides
            .iter()
            .zip(places)
            .filter(|(own, _)| !nodes().any(|node| node.is_selected_by(own)));
        let problem = |(own, place): (&Override, String)| {
            let near = closest(&own.pattern, nodes().flat_map(|node| node.names(own.selector)));
            let message =
                format!("{place}: no {} of the model matches `{}`", own.selector, own.pattern);
            Failure::with_fix(message, near.map(|name| format!("did you mean `{name}`?")))
        };
        let problems = unmatched.map(problem).flat_map(Failure::into_problems).collect_vec();
        if problems.is_empty() { Ok(overrides) } else { Err(Failure::Problems(problems)) }
    }
}

impl QuantArgs {
    /// Whether any flag asks for quantization.
    pub fn is_given(&self) -> bool {
        let files = [&self.encodings, &self.save_encodings, &self.mixed.mixed_precision];
        self.quantized_io
            || !self.calibration.is_empty()
            || self.block_size.is_some()
            || files.iter().any(|file| file.is_some())
    }

    pub fn is_calibrated(&self) -> bool {
        !self.calibration.is_empty()
    }

    pub fn mixed_precision(&self) -> Option<&Path> {
        self.mixed.mixed_precision.as_deref()
    }

    pub fn compiler<'a>(
        &self,
        model: &aten::Graph,
        product: Product,
        registry: &'a Registry,
    ) -> Result<Compiler<'a>> {
        let ranges = self.ranges(&[model], 1)?.remove(0);
        Ok(self.without_ranges(slice::from_ref(model), product, registry)?.with_ranges(ranges))
    }

    pub fn without_ranges<'a>(
        &self,
        models: &[aten::Graph],
        product: Product,
        registry: &'a Registry,
    ) -> Result<Compiler<'a>> {
        self.save_encodings.iter().try_for_each(|path| Destination::probe(path).map(drop))?;
        Ok(Compiler::new(registry, product)
            .with_overrides(self.mixed.overrides(models)?)
            .with_quantized_io(self.quantized_io)
            .with_effort(self.effort.unwrap_or_default())
            .with_block_size(self.block_size))
    }

    /// For each of the `models`, so many of which are `methods` of the file.
    pub fn ranges(&self, models: &[&aten::Graph], methods: usize) -> Result<Vec<Ranges>> {
        let ranges = |(model, samples): (&&aten::Graph, Vec<_>)| match &self.encodings {
            Some(path) => Ok(Ranges::Saved(file_of(path, model, methods))),
            None if self.calibration.is_empty() => Ok(Ranges::Own),
            None if samples.is_empty() => Err(Failure::bad_input(format!(
                "no sample of --calibration has the inputs of `{}`",
                model.method()
            ))),
            None => Ok(Ranges::Calibrate(samples, self.range_method.unwrap_or_default())),
        };
        models.iter().zip(samples::of_each(&self.calibration, models)?).map(ranges).collect()
    }

    /// Writes the encodings, if there are any and that was asked for.
    pub fn save<B>(&self, methods: &[Quantized<'_, B>]) -> Result<()> {
        let Some(path) = &self.save_encodings else { return Ok(()) };
        for own in methods {
            let path = file_of(path, own.program().model(), methods.len());
            own.encodings()
                .iter()
                .try_for_each(|it| Destination::probe(&path)?.write(it.to_json().as_bytes()))?;
        }
        Ok(())
    }
}
