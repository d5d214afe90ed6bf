//! The commands of a checkout: `cargo xtask --help`.

mod bench;
mod bless;
mod cargo;
mod checkout;
mod console;
mod hunt;
mod opinfo;
mod python;
mod regen;
mod sdk;
mod select;
mod test;
mod trial;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::checkout::Checkout;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The commands of a qnnspec checkout")]
enum Task {
    /// Write generated/ and the generated docs from specs/
    Regen {
        /// Write nothing, and fail on any difference
        #[arg(long)]
        check: bool,
    },
    /// Record PyTorch's results for the cases whose goldens are missing or stale
    Bless(bless::Options),
    /// Regen, bless, and run an op's cases on the CPU reference and the HTP emulator
    Try(trial::Options),
    /// Format, lints, `regen --check`, all Rust tests and the HTP tier
    Test(test::Options),
    /// Run PyTorch's OpInfo samples on the CPU reference and the HTP emulator
    Opinfo(opinfo::Options),
    /// Run random networks on the emulator, shrink those that fail, and draft their fault files
    Hunt(hunt::Options),
    /// The benchmarks, beside ExecuTorch in the same run
    Bench(bench::Options),
}

/// A command that ran to its end, and whose answer is no. It exits with 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct No(String);

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    console::error(format_args!("{error:#}"));
    ExitCode::from(match error {
        _ if error.is::<No>() => 1,
        _ if error.is::<qnnspec_htp::Error>() => 3,
        _ => 2,
    })
}

fn run(task: Task) -> Result<()> {
    let checkout = Checkout::current()?;
    match task {
        Task::Regen { check: true } => regen::check(&checkout, &regen::load(&checkout)?),
        Task::Regen { check: false } => regen::write(&checkout, &regen::load(&checkout)?),
        Task::Bless(options) => bless::run(&checkout, &options),
        Task::Try(options) => trial::run(&checkout, &options),
        Task::Test(options) => test::run(&checkout, &options),
        Task::Opinfo(options) => opinfo::run(&checkout, &options),
        Task::Hunt(options) => hunt::run(&checkout, &options),
        Task::Bench(options) => bench::run(&checkout, &options),
    }
}
