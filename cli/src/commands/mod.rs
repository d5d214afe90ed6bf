//! One module for each command, with its flags and what it prints.

mod check;
mod compile;
mod completions;
mod debug;
mod diff;
mod eval;
mod explain;
mod inspect;
mod lint;
mod ops;
mod profile;
mod regen;
mod run;
mod sdk;
mod socs;
mod trial;

use std::path::{Path, PathBuf};

use qnnspec_graph::Registry;

use crate::extra_specs::with_extra_specs;
use crate::failure::{Result, Status};

const EXIT_STATUS: &str = "Exit status: 0 done, 1 the answer is no, 2 bad input or usage, \
                           3 the SDK or the device is missing or failed.";

/// Run PyTorch models on Qualcomm's NPU, from declarative op and SoC specs
#[derive(clap::Parser)]
#[command(name = "qnnspec", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A folder of your own specs, laid out as specs/ is, to use beside the built-in ones
    #[arg(long, global = true, value_name = "DIR", help_heading = "Specs")]
    extra_specs: Option<PathBuf>,
    /// Leave out the workarounds for the vendor's known faults
    #[arg(long, global = true, hide_short_help = true, help_heading = "Specs")]
    no_workarounds: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say whether a model runs on a SoC or on each product, with no SDK
    Check(check::Args),
    /// Compile a model for the HTP
    Compile(compile::Args),
    /// Run a model or a compiled file on the CPU reference, the HTP emulator or a device
    Run(run::Args),
    /// Score a model at a precision against f32 on a test set, with its size and cycles
    Eval(eval::Args),
    /// Show what a .pte or .bin was built for, and check it against a SoC and an SDK
    Inspect(inspect::Args),
    /// Find the layer at which a model loses accuracy on the HTP, and why
    Debug(debug::Args),
    /// Show which layers take the cycles, by the vendor's estimate
    Profile(profile::Args),
    /// List the supported ATen ops
    Ops(ops::Args),
    /// Show how an op is lowered, and its limits
    Explain(explain::Args),
    /// List the SoCs, verify them against the vendor library, or draft those that it adds
    Socs(socs::Args),
    /// Install and list QNN SDKs
    #[command(subcommand)]
    Sdk(sdk::Args),
    /// Check the cases of your own specs against PyTorch, on the CPU reference and the HTP emulator
    Try(trial::Args),
    /// Serve an editor with the mistakes in specs, completion, hover and definitions
    Lsp(crate::lsp::Args),
    /// Generate code, docs and schemas from specs
    Regen(regen::Args),
    /// Report every mistake in specs
    Lint(lint::Args),
    /// Print, as Markdown, what support was gained and lost between two folders of specs
    Diff(diff::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    #[command(name = crate::vendor::WORKER, hide = true)]
    Worker,
}

impl Cli {
    pub fn run(&self, registry: Registry) -> Result<Status> {
        let extra = self.extra_specs.as_deref();
        // These read the folder themselves, or have no use for a registry.
        let is_loaded = !matches!(
            self.command,
            Command::Try(_)
                | Command::Lint(_)
                | Command::Lsp(_)
                | Command::Sdk(_)
                | Command::Completions(_)
        );
        let registry = match extra.filter(|_| is_loaded) {
            Some(dir) => with_extra_specs(registry, dir)?,
            None => registry,
        };
        let registry = if self.no_workarounds { registry.without_workarounds() } else { registry };
        self.command.run(&registry, extra)
    }
}

impl Command {
    fn run(&self, registry: &Registry, extra_specs: Option<&Path>) -> Result<Status> {
        match self {
            Self::Check(args) => check::run(args, registry),
            Self::Compile(args) => compile::run(args, registry),
            Self::Run(args) => run::run(args, registry),
            Self::Eval(args) => eval::run(args, registry),
            Self::Inspect(args) => inspect::run(args, registry),
            Self::Debug(args) => debug::run(args, registry),
            Self::Profile(args) => profile::run(args, registry),
            Self::Ops(args) => ops::run(args, registry),
            Self::Explain(args) => explain::run(args, registry, extra_specs),
            Self::Socs(args) => socs::run(args, registry),
            Self::Sdk(args) => sdk::run(args),
            Self::Regen(args) => regen::run(args),
            Self::Lint(args) => lint::run(args, registry, extra_specs),
            Self::Try(args) => trial::run(args, registry, extra_specs),
            Self::Lsp(_) => crate::lsp::serve(extra_specs),
            Self::Diff(args) => diff::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Worker => Ok(qnnspec_htp::serve().map(|()| Status::Done)?),
        }
    }
}
