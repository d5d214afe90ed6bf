//! The `qnnspec` command line, as a library, so that a team can build it with specs of its own.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     // With private specs: `qnnspec::run(qnnspec::include_specs!("specs"))`.
//!     qnnspec::run(qnnspec::registry())
//! }
//! ```

mod commands;
mod console;
mod destination;
mod device;
mod extra_specs;
mod failure;
mod lsp;
mod models;
mod outcome;
mod problem;
mod quantization;
mod samples;
mod sdk_bounds;
mod search;
mod soc_drafts;
mod target;
mod tuning;
mod vendor;
mod verification;

use std::process::ExitCode;

use clap::Parser;
pub use qnnspec_generated::{Chipset, registry};
pub use qnnspec_graph::Registry;
pub use qnnspec_macros::include_specs;

pub use crate::extra_specs::with_extra_specs;

/// Runs the command that the process's arguments name, with the ops and SoCs of `registry`.
///
/// Call it first thing in `main`: commands that need the vendor library start this same program
/// again as their worker.
pub fn run(registry: Registry) -> ExitCode {
    let status = commands::Cli::parse().run(registry).unwrap_or_else(|failure| {
        console::note(&failure);
        failure.status()
    });
    ExitCode::from(status as u8)
}

/// What the expansion of [`include_specs!`] refers to.
#[doc(hidden)]
pub mod __private {
    pub use {qnnspec_generated as generated, qnnspec_graph as graph};
}
