//! `cargo xtask bless`: decides which goldens to record. `tests/python/bless` records them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use qnnspec_codegen::Suite;
use safetensors::SafeTensors;
use serde::Deserialize;

use crate::checkout::{Checkout, GOLDENS, SNAPSHOTS, golden_of};
use crate::console::{self, counted};
use crate::python::{Needs, Python};
use crate::{No, regen, select};

/// As in `tests/python/bless/golden.py`.
const GOLDEN_VERSION: u32 = 1;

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
        Options { ops, .. } if ops.is_empty() => stale(checkout, &suites),
        Options { ops, .. } => select::suites(&suites, ops)?,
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
    let python = Python::with(checkout, Needs::Bless)?;
    console::status("Blessing", counted(suites.len(), "suite"));
    run_recorder(checkout, &python, suites, &[])
}

/// Asks PyTorch whether the goldens, the schemas and `specs/twins.yaml` are what it gives.
pub fn verify(checkout: &Checkout, python: &Python, suites: &[Suite]) -> Result<()> {
    let agrees = run_recorder(checkout, python, &Vec::from_iter(suites), &["--check"])?;
    ensure!(agrees, No("the goldens or the schemas differ from PyTorch's".into()));
    Ok(())
}

/// The suites whose goldens are missing, or were recorded for other cases.
pub fn stale<'a>(
    checkout: &Checkout,
    suites: impl IntoIterator<Item = &'a Suite>,
) -> Vec<&'a Suite> {
    let recorded = |suite| Header::read(&checkout.path(golden_of(suite)));
    suites.into_iter().filter(|&suite| recorded(suite) != Some(Header::of(suite))).collect()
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

fn run_recorder(
    checkout: &Checkout,
    python: &Python,
    suites: &[&Suite],
    flags: &[&str],
) -> Result<bool> {
    let mut described = serde_json::to_value(suites)?;
    for (at, suite) in suites.iter().enumerate() {
        described[at]["golden"] = serde_json::to_value(golden_of(suite))?;
    }
    let mut request = tempfile::tempfile()?;
    request.write_all(&serde_json::to_vec(&described)?)?;
    request.rewind()?;

    let mut recorder = python.module(checkout, "bless");
    recorder.arg(&checkout.root).args(flags).stdin(request).stdout(std::io::stderr());
    let status = recorder.status().context("cannot run Python")?;
    match status.code() {
        Some(code) => Ok(code == 0),
        None => bail!("PyTorch crashed ({status}) on one of the cases"),
    }
}

/// What a golden says it was recorded for.
#[derive(PartialEq, Deserialize)]
struct Header {
    version: u32,
    schema: Option<String>,
    writes_back: bool,
    cases: Vec<CaseHeader>,
}

#[derive(PartialEq, Deserialize)]
struct CaseHeader {
    text: String,
    is_rejected: bool,
}

impl Header {
    fn of(suite: &Suite) -> Self {
        let cases = suite.cases.iter();
        let cases = cases.map(|case| CaseHeader {
            text: case.text.clone(),
            is_rejected: case.rejects.is_some(),
        });
        Self {
            version: GOLDEN_VERSION,
            schema: suite.schema.clone(),
            writes_back: suite.writes_back,
            cases: cases.collect(),
        }
    }

    fn read(path: &Path) -> Option<Self> {
        let (_, tensors) = SafeTensors::read_metadata(&fs::read(path).ok()?).ok()?;
        serde_json::from_str(tensors.metadata().as_ref()?.get("qnnspec")?).ok()
    }
}
