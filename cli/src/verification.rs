//! The flags that say how a binary is verified, and the files that a fault leaves.

use std::path::{Path, PathBuf};

use qnnspec_compiler::{Error, Problem, Repair, Reproducer, tensors};

use crate::destination::{self, Destination};
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Verification")]
pub struct VerifyArgs {
    /// Do not compare the emulator's result with the simulation
    #[arg(long)]
    pub no_verify: bool,
    /// Save a reproducer of each fault that was repaired in this folder
    #[arg(long, value_name = "DIR")]
    save_reproducers: Option<PathBuf>,
}

impl VerifyArgs {
    pub fn save(&self, repairs: &[Repair], output: &Path) -> Result<()> {
        let Some(folder) = &self.save_reproducers else { return Ok(()) };
        let stem = output.file_stem().unwrap_or_default().to_string_lossy();
        let mut numbered = (1..).zip(repairs);
        numbered
            .try_for_each(|(at, it)| write(&it.reproducer, &folder.join(format!("{stem}-{at}"))))
    }
}

/// Saves the reproducer of a fault that could not be repaired beside `output`, and says so.
pub fn with_reproducer(error: Error, output: &Path) -> Failure {
    let Error::Unrepaired(unrepaired) = error else { return error.into() };
    let (folder, mut problems) = (output.with_extension("reproducer"), unrepaired.problems);
    let saved = match write(&unrepaired.reproducer, &folder) {
        Ok(()) => format!("{} has a reproducer", folder.display()),
        Err(failure) => {
            problems
                .extend(failure.into_problems().into_iter().map(|it| Problem::warning(it.message)));
            "its reproducer could not be saved".to_owned()
        }
    };
    problems[0].fix = Some(format!(
        "no equivalent form gets around it, and {saved}; try another precision or SDK, or spell the layer another way"
    ));
    Failure::Problems(problems)
}

fn write(reproducer: &Reproducer, folder: &Path) -> Result<()> {
    destination::create_folder(folder)?;
    let tensors = tensors::to_safetensors(reproducer.tensors()).map_err(Failure::bad_input)?;
    Destination::probe(folder.join("tensors.safetensors"))?.write(&tensors)?;
    Destination::probe(folder.join("fault.yaml"))?.write(reproducer.fault().as_bytes())
}
