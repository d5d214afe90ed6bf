//! How the command line reaches the vendor's library.

use std::path::PathBuf;

use qnnspec_compiler::{Compiler, Htp, Quantized};
use qnnspec_graph::vocab::SdkVersion;
use qnnspec_graph::{ErrorKind, aten};
use qnnspec_htp::{Worker, WorkerCommand, sdk};
use qnnspec_trial::Emulator;

use crate::failure::{Failure, Result};

/// The hidden subcommand that hosts the vendor library.
pub const WORKER: &str = "htp-worker";

#[derive(clap::Args)]
pub struct SdkArgs {
    /// A QNN SDK's folder, in place of QNN_SDK_ROOT and the installed SDKs
    #[arg(long, value_name = "DIR")]
    sdk_root: Option<PathBuf>,
}

impl SdkArgs {
    pub fn start_worker(&self, version: Option<SdkVersion>) -> Result<Worker> {
        Ok(sdk::find(&command()?, self.sdk_root.as_deref(), version)?)
    }

    pub fn emulator(&self) -> Result<Emulator> {
        let mut emulator = Emulator::new(command()?);
        emulator.sdk_root.clone_from(&self.sdk_root);
        Ok(emulator)
    }

    pub fn prepare<'a>(
        &self,
        compiler: Compiler<'a>,
        model: &aten::Graph,
    ) -> Result<Quantized<'a, Htp>> {
        Ok(compiler.lower(model, &command()?, self.sdk_root.as_deref())?.quantize()?)
    }
}

fn command() -> Result<WorkerCommand> {
    let program = std::env::current_exe().map_err(|cause| {
        Failure::new(ErrorKind::Unavailable, format!("cannot find the running program: {cause}"))
    })?;
    Ok(WorkerCommand::new(program).arg(WORKER))
}
