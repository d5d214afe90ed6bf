//! `cargo xtask try`: from an edited spec to the HTP's verdict.

mod snapshots;
mod verdicts;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anstream::println;
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use qnnspec_codegen::Suite;
use qnnspec_vocab::SdkVersion;

use self::snapshots::Snapshot;
use self::verdicts::Verdicts;
use crate::cargo::{self, Executable, WORKER};
use crate::checkout::{Checkout, SNAPSHOTS, snapshot_of};
use crate::console::{self, counted};
use crate::{No, bless, regen, sdk, select};

/// The test program and the snapshot folder of the SoCs.
const SOCS: &str = "socs";
/// The test program of the faults and the forms.
const WORKAROUNDS: &str = "vendor-faults";

#[derive(clap::Args)]
pub struct Options {
    /// An op (`var`, `aten.var.dim`), a spec file or its stem, a family (`reduce/`), a fault,
    /// a form or a SoC
    #[arg(value_name = "OP", required_unless_present = "all")]
    ops: Vec<String>,
    /// Try every op and SoC
    #[arg(long, conflicts_with = "ops")]
    all: bool,
    /// Accept the new and changed snapshots
    #[arg(long)]
    accept: bool,
    /// Show only failures and snapshot changes
    #[arg(long, short)]
    quiet: bool,
    /// Emulate this SoC in place of the tests' default
    #[arg(long)]
    soc: Option<String>,
    /// Use this SDK in place of the newest
    #[arg(long, value_name = "VERSION")]
    sdk: Option<SdkVersion>,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    let started = Instant::now();
    let specs = regen::load(checkout)?;
    let recorded = specs.suites();
    let all = [recorded.clone(), specs.workarounds()].concat();
    let (socs, ops) = split_off_socs(checkout, options);
    let suites = if options.all { all.iter().collect() } else { select::suites(&all, &ops)? };

    regen::write(checkout, &specs)?;
    bless::remove_orphans(checkout, &recorded)?;
    let (workarounds, with_goldens): (Vec<&Suite>, Vec<_>) =
        suites.iter().partition(|suite| tests_of(suite).0 == WORKAROUNDS);
    let is_recorded = bless::record(checkout, &bless::stale(checkout, with_goldens))?;
    if !suites.is_empty() {
        sdk::provide(options.sdk)?;
    }
    if !workarounds.is_empty() {
        sdk::provide_all()?;
    }

    let of_socs = socs.iter().map(|soc| PathBuf::from(format!("{SNAPSHOTS}/{SOCS}/{soc}.snap")));
    let snapshots = suites.iter().copied().map(snapshot_of).chain(of_socs);
    let snapshots: Vec<_> = snapshots.map(|path| Snapshot::watch(checkout, path)).try_collect()?;
    let verdicts = run_tests(checkout, options, &suites, !socs.is_empty())?;

    suites.iter().for_each(|suite| verdicts.show(suite, options.quiet));
    let mut pending = 0;
    for snapshot in snapshots {
        pending += usize::from(snapshot.review(checkout, options.accept)?);
    }

    let cases: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    let failures = verdicts.failures();
    ensure!(is_recorded, "some cases could not be recorded: see the errors at the top");
    ensure!(failures.is_empty(), No(format!("failed: {}", failures.join(", "))));
    let hint = "read the graphs, then run this again with --accept";
    ensure!(
        pending == 0,
        No(format!("all passed, with {} to review: {hint}", counted(pending, "snapshot")))
    );
    let (tried, seconds) = (counted(cases + socs.len(), "case"), started.elapsed().as_secs_f64());
    console::status("Passed", format_args!("{tried} in {seconds:.1} s"));
    Ok(())
}

/// Gives the stems of the SoC specs that were asked for, and the other words.
fn split_off_socs(checkout: &Checkout, options: &Options) -> (Vec<String>, Vec<String>) {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let known: Vec<String> = checkout.files("specs/socs").iter().map(|file| stem(file)).collect();
    let words = options.ops.iter().map(|word| (word, stem(Path::new(word))));
    let (named, ops): (Vec<_>, Vec<_>) =
        words.partition(|(_, stem)| stem == SOCS || known.contains(stem));
    let is_named = |soc: &String| named.iter().any(|(_, stem)| stem == SOCS || stem == soc);
    let socs = known.iter().filter(|soc| options.all || is_named(soc)).cloned().collect();
    (socs, ops.into_iter().map(|(word, _)| word.clone()).collect())
}

/// The test program and the module that have the tests of `suite`.
fn tests_of(suite: &Suite) -> (&str, String) {
    match suite.name.split_once('.') {
        Some((kind @ ("fault" | "form"), _)) => (WORKAROUNDS, format!("{kind}_{}", suite.module)),
        _ => (&suite.family, suite.module.clone()),
    }
}

fn run_tests(
    checkout: &Checkout,
    options: &Options,
    suites: &[&Suite],
    with_socs: bool,
) -> Result<Verdicts> {
    let families = suites.iter().map(|suite| tests_of(suite).0);
    let programs: BTreeSet<&str> = families.chain(with_socs.then_some(SOCS)).collect();
    let tests = programs.iter().flat_map(|program| ["--test", program]);
    console::status("Building", format_args!("the tests of {}", programs.iter().format(", ")));
    let built = cargo::build(checkout, &tests.chain(["--bin", WORKER, "--quiet"]).collect_vec())?;

    let mut verdicts = Verdicts::default();
    for program in built.generated_tests() {
        let is_wanted = |test: &String| {
            let module = test.split("::").next().unwrap_or_default();
            let is_own = |suite: &&Suite| tests_of(suite) == (program.name(), module.to_owned());
            program.name() == SOCS || suites.iter().any(is_own)
        };
        let tests = program.tests(checkout)?.into_iter().filter(is_wanted).collect_vec();
        ensure!(!tests.is_empty(), "generated/tests/{}.rs has none of the tests", program.name());
        verdicts.extend(run_program(checkout, options, program, &tests)?);
    }
    Ok(verdicts)
}

fn run_program(
    checkout: &Checkout,
    options: &Options,
    program: &Executable,
    tests: &[String],
) -> Result<Verdicts> {
    let report = tempfile::NamedTempFile::new()?;
    let mut command = program.running(checkout, tests);
    command.env("QNNSPEC_TEST_REPORT", report.path());
    command.envs([("INSTA_UPDATE", "new"), ("INSTA_FORCE_PASS", "1"), ("INSTA_OUTPUT", "none")]);
    command.envs(options.soc.iter().map(|soc| (sdk::SOC_VARIABLE, soc)));
    command.envs(options.sdk.iter().map(|version| (sdk::SDK_VARIABLE, version.to_string())));
    let output = command.output().context("cannot run the tests")?;

    let verdicts = Verdicts::read(report.path())?;
    let is_explained = output.status.code().is_some() && !verdicts.failures().is_empty();
    if !output.status.success() && !is_explained {
        println!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        return Err(
            No(format!("the tests of {} ended with {}", program.name(), output.status)).into()
        );
    }
    Ok(verdicts)
}
