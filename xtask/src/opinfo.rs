//! `cargo xtask opinfo`: conformance to PyTorch's OpInfo samples.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;

use crate::cargo::{self, CLI, WORKER};
use crate::checkout::{Checkout, Run};
use crate::python::{Needs, Python};
use crate::{console, regen, sdk};

const RUNNER: &str = "qnnspec-opinfo";
/// Without `--all`, an op runs this many samples of each dtype.
const SAMPLES_PER_DTYPE: usize = 3;
/// What the recorded samples depend on, beside the list of ops.
const RECORDER: [&str; 3] =
    ["tests/python/opinfo", "recorder/python", "tests/python/requirements-bless.txt"];

#[derive(Default, clap::Args)]
pub struct Options {
    /// `var`, `aten.var.dim` or `reduce/`. Default: every supported op
    ops: Vec<String>,
    /// Run every sample, and not a seeded part
    #[arg(long)]
    all: bool,
    /// Chooses that part
    #[arg(long, default_value_t = 0, conflicts_with = "all")]
    seed: u64,
    /// List the samples that are refused or set aside, too
    #[arg(long)]
    verbose: bool,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    regen::write(checkout, &regen::load(checkout)?)?;
    sdk::provide(None)?;
    let built = cargo::build(checkout, &["--bin", CLI, "--bin", WORKER, "--bin", RUNNER])?;
    let runner = built.binary(RUNNER)?;
    let folder = runner.with_file_name("opinfo-samples");
    let ops = checkout.command(built.binary(CLI)?).args(["ops", "--json"]).read()?;
    record(checkout, &folder, &ops)?;

    let mut command = checkout.command(runner);
    command.arg(folder).args(&options.ops).arg(format!("--seed={}", options.seed));
    command.args((!options.all).then(|| format!("--limit={SAMPLES_PER_DTYPE}")));
    command.args(options.verbose.then_some("--verbose"));
    command.passes("OpInfo conformance")
}

/// Recording takes a minute, so the samples stay until what they depend on changes.
fn record(checkout: &Checkout, folder: &Path, ops: &str) -> Result<()> {
    let mut stamp = ops.as_bytes().to_vec();
    for file in RECORDER.iter().flat_map(|path| checkout.files(path)) {
        stamp.extend(fs::read(checkout.path(file))?);
    }
    let (stamp_file, ops_file) = (folder.join("stamp"), folder.join("ops.json"));
    if fs::read(&stamp_file).is_ok_and(|old| old == stamp) {
        return Ok(());
    }
    console::status("Recording", "PyTorch's OpInfo samples");
    fs::create_dir_all(folder)?;
    fs::write(&stamp_file, "")?;
    fs::write(&ops_file, ops)?;
    let mut recorder = Python::with(checkout, Needs::Tests)?.module(checkout, "opinfo");
    recorder.arg(folder).stdin(File::open(ops_file)?).passes("the recording")?;
    Ok(fs::write(stamp_file, stamp)?)
}
