//! `cargo xtask bless`: decides which goldens to record.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use qnnspec_codegen::Suite;
use qnnspec_recorder::select;

use crate::checkout::{Checkout, GOLDENS, SNAPSHOTS, golden_of};
use crate::console::{self, counted};
use crate::python::{Needs, Python};
use crate::{No, regen};

/// Has the recorder keep the checkout's lists of PyTorch's ops current too.
const LISTS: &str = "--checkout=.";

#[derive(clap::Args)]
pub struct Options {
    /// Ops, spec files or families to record even if their goldens look current
    #[arg(value_name = "OP")]
    ops: Vec<String>,
    /// Record every golden
    #[arg(long, conflicts_with = "ops")]
    all: bool,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    let suites = regen::load(checkout)?.suites();
    let chosen = match options {
        Options { all: true, .. } => suites.iter().collect(),
        Options { ops, .. } if ops.is_empty() => checkout.goldens().stale(&suites),
        Options { ops, .. } => select(&suites, ops)?,
    };
    remove_orphans(checkout, &suites)?;
    ensure!(record(checkout, &chosen)?, "some cases could not be recorded");
    console::status("Finished", "the goldens are current");
    Ok(())
}

/// Gives whether PyTorch ran every case. What it did not run has been reported.
pub fn record(checkout: &Checkout, suites: &[&Suite]) -> Result<bool> {
    if suites.is_empty() {
        return Ok(true);
    }
    let needs_packages = suites.iter().any(|suite| suite.defined_by.is_some());
    let python = Python::with(checkout, if needs_packages { Needs::Tests } else { Needs::Bless })?;
    console::status("Blessing", counted(suites.len(), "suite"));
    checkout.goldens().record(python.command(checkout), suites, &[LISTS])
}

/// Asks PyTorch whether the goldens, the schemas and `specs/twins.yaml` are what it gives.
pub fn verify(checkout: &Checkout, python: &Python, suites: &[Suite]) -> Result<()> {
    let agrees = checkout.goldens().record(
        python.command(checkout),
        &Vec::from_iter(suites),
        &[LISTS, "--check"],
    )?;
    ensure!(agrees, No("the goldens or the schemas differ from PyTorch's".into()));
    Ok(())
}

/// The goldens that belong to no suite.
pub fn orphans(checkout: &Checkout, suites: &[Suite]) -> Vec<PathBuf> {
    let wanted: BTreeSet<PathBuf> = suites.iter().map(golden_of).collect();
    let is_golden = |file: &Path| file.extension().is_some_and(|end| end == "safetensors");
    let files = checkout.files(GOLDENS).into_iter();
    files.filter(|file| is_golden(file) && !wanted.contains(file)).collect()
}

/// Each takes its snapshots with it, so that deleting a spec leaves nothing behind.
pub fn remove_orphans(checkout: &Checkout, suites: &[Suite]) -> Result<()> {
    for golden in orphans(checkout, suites) {
        let snapshot = Path::new(SNAPSHOTS).join(golden.strip_prefix(GOLDENS)?);
        let files = [golden, snapshot.with_extension("snap"), snapshot.with_extension("snap.new")];
        for file in files.iter().filter(|file| checkout.path(file).exists()) {
            let failed = || format!("cannot remove {}", file.display());
            fs::remove_file(checkout.path(file)).with_context(failed)?;
            console::status("Removed", file.display());
        }
    }
    Ok(())
}
