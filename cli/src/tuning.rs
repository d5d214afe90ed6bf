//! The flags that choose among equivalent forms, and what is shown of the choice.

use std::path::PathBuf;

use qnnspec_compiler::{Htp, Quantized, Tune, Tuned, Verify};
use qnnspec_graph::aten;

use crate::console::count;
use crate::destination::Destination;
use crate::failure::{Failure, Result};
use crate::models::file_of;

#[derive(clap::Args)]
pub struct SavedTuningArgs {
    /// Give nodes the forms that --save-tuning wrote to this file
    #[arg(long, value_name = "FILE.json", help_heading = "Tuning")]
    tuning: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tuning")]
pub struct TuneArgs {
    /// Try equivalent forms of the costliest nodes, and keep those that save cycles
    #[arg(long, conflicts_with = "tuning")]
    tune: bool,
    /// The most forms to compile
    #[arg(long, value_name = "N", requires = "tune", default_value_t = Tune::default().trials)]
    tune_trials: usize,
    /// Write the chosen forms to this file
    #[arg(long, value_name = "FILE.json", requires = "tune")]
    save_tuning: Option<PathBuf>,
    #[command(flatten)]
    saved: SavedTuningArgs,
}

impl SavedTuningArgs {
    /// For one of so many `methods`.
    pub fn apply<B>(&self, quantized: &mut Quantized<'_, B>, methods: usize) -> Result<()> {
        let Some(path) = &self.tuning else { return Ok(()) };
        Ok(quantized.tune_as_saved(&file_of(path, quantized.program().model(), methods))?)
    }

    /// Calibration can take minutes, so a file that is missing is refused before it.
    pub fn check(&self, models: &[aten::Graph]) -> Result<()> {
        let files = self
            .tuning
            .iter()
            .flat_map(|path| models.iter().map(|it| file_of(path, it, models.len())));
        { files }.try_for_each(|file| {
            file.metadata().map(drop).map_err(|cause| Failure::unreadable(&file, &cause))
        })
    }
}

impl TuneArgs {
    pub fn check(&self, models: &[aten::Graph]) -> Result<()> {
        self.save_tuning.iter().try_for_each(|path| Destination::probe(path).map(drop))?;
        self.saved.check(models)
    }

    /// Tunes one of so many `methods`, which may be going to share their weights.
    pub fn apply(
        &self,
        quantized: &mut Quantized<'_, Htp>,
        verify: &Verify,
        methods: usize,
        shares_weights: bool,
    ) -> Result<Option<Tuned>> {
        if !self.tune {
            return self.saved.apply(quantized, methods).map(|()| None);
        }
        let mut options = Tune::default();
        (options.trials, options.keeps_weights) = (self.tune_trials, methods > 1 && shares_weights);
        let tuned = quantized.tune(&options, verify)?;
        if let Some(path) = &self.save_tuning {
            let tuning = tuned.as_ref().map(Tuned::tuning).unwrap_or_default();
            Destination::probe(file_of(path, quantized.program().model(), methods))?
                .write(tuning.to_json().as_bytes())?;
        }
        Ok(tuned)
    }
}

pub fn summary(Tuned { trials, cycles_before, cycles, forms, .. }: &Tuned) -> Vec<String> {
    let trials = count(*trials, "trial");
    if forms.is_empty() {
        return vec![format!("tuned in {trials}: no form is faster")];
    }
    let saved = 100.0 * (1.0 - *cycles as f64 / *cycles_before as f64);
    let each = forms.iter().map(|own| {
        let more = if own.nodes.len() > 1 {
            format!(" and {} more", own.nodes.len() - 1)
        } else {
            String::new()
        };
        format!("  {} for {}{more}: {} cycles", own.form, own.nodes[0], own.cycles)
    });
    [format!("tuned in {trials}: {saved:.1}% fewer than {cycles_before} cycles")]
        .into_iter()
        .chain(each)
        .collect()
}
