//! How the command line reaches the vendor's library.

use std::path::PathBuf;

use qnnspec_compiler::{Compiler, Htp, Quantized, Ranges, Search};
use qnnspec_graph::vocab::SdkVersion;
use qnnspec_graph::{ErrorKind, aten};
use qnnspec_htp::device::Attachment;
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
    pub fn start_worker(
        &self,
        version: Option<SdkVersion>,
        device: Option<Attachment>,
    ) -> Result<Worker> {
        Ok(sdk::find(&command(device)?, self.sdk_root.as_deref(), version)?)
    }

    /// An SDK that the user points to counts, so that a mistake there is reported.
    pub fn is_at_hand(&self, version: Option<SdkVersion>) -> bool {
        self.sdk_root.is_some() || self.start_worker(version, None).is_ok()
    }

    pub fn emulator(&self) -> Result<Emulator> {
        let mut emulator = Emulator::new(command(None)?);
        emulator.sdk_root.clone_from(&self.sdk_root);
        Ok(emulator)
    }

    pub fn search(
        &self,
        compiler: &Compiler<'_>,
        model: &aten::Graph,
        target_db: f64,
    ) -> Result<Search> {
        Ok(compiler.search(model, target_db, Some((&command(None)?, self.sdk_root.as_deref())))?)
    }

    pub fn prepare<'a>(
        &self,
        compiler: Compiler<'a>,
        model: &aten::Graph,
        device: Option<Attachment>,
    ) -> Result<Quantized<'a, Htp>> {
        Ok(compiler.lower(model, &command(device)?, self.sdk_root.as_deref())?.quantize()?)
    }

    pub fn prepare_methods<'a>(
        &self,
        compiler: &Compiler<'a>,
        methods: &[(aten::Graph, Ranges)],
        stand_in: Option<&(aten::Graph, Ranges)>,
        device: Option<Attachment>,
    ) -> Result<Vec<Quantized<'a, Htp>>> {
        Ok(compiler.quantize_methods(
            methods,
            stand_in,
            &command(device)?,
            self.sdk_root.as_deref(),
        )?)
    }
}

pub fn command(device: Option<Attachment>) -> Result<WorkerCommand> {
    let program = std::env::current_exe().map_err(|cause| {
        Failure::new(ErrorKind::Unavailable, format!("cannot find the running program: {cause}"))
    })?;
    Ok(device.into_iter().fold(WorkerCommand::new(program).arg(WORKER), WorkerCommand::device))
}
