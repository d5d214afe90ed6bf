//! `cargo xtask test`: everything that CI checks.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use qnnspec_codegen::Suite;
use qnnspec_vocab::{HtpArch, SdkVersion};
use serde::Deserialize;

use crate::cargo::{self, Built, CLI};
use crate::checkout::{Checkout, Run, golden_of};
use crate::console::{self, counted};
use crate::python::{Needs, Python};
use crate::{No, bless, hunt, opinfo, regen, sdk};

/// Without `--all`, each other SoC and SDK runs one in this many of a family's cases.
const SAMPLING: usize = 8;
/// On this SoC, a float that is left in a quantized graph does not compile.
const SOC_WITHOUT_FP16: &str = "SAR2230P";

#[derive(clap::Args)]
pub struct Options {
    /// Run the Python tier instead: goldens against PyTorch, whole models and OpInfo samples
    #[arg(long)]
    python: bool,
    /// Only install and build what the Python tier needs
    #[arg(long, requires = "python")]
    prepare: bool,
    /// Run every case and every known fault on the other archs and SDKs, and not a seeded part.
    /// With --python, run each whole network in every way
    #[arg(long)]
    all: bool,
    /// Chooses that part
    #[arg(long, default_value_t = 0, conflicts_with_all = ["python", "all"])]
    seed: u64,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    if options.prepare {
        Python::with(checkout, Needs::Tests)?;
        return binary_to_test(checkout).map(drop);
    }
    let mut steps = Steps::default();
    if options.python {
        python_tier(checkout, options, &mut steps)?;
    } else {
        rust_tiers(checkout, options, &mut steps)?;
    }
    ensure!(steps.failed.is_empty(), No(format!("failed: {}", steps.failed.join(", "))));
    console::status("Passed", "every step");
    Ok(())
}

/// A step that fails does not stop the others, so that one run shows all there is to fix.
#[derive(Default)]
struct Steps {
    failed: Vec<String>,
}

impl Steps {
    fn run(&mut self, name: &str, step: impl FnOnce(&str) -> Result<()>) {
        console::status("Checking", name);
        let (start, outcome) = (Instant::now(), step(name));
        console::status("Finished", format_args!("{name} in {} s", start.elapsed().as_secs()));
        if let Err(error) = outcome {
            console::error(format_args!("{error:#}"));
            self.failed.push(name.to_owned());
        }
    }
}

fn rust_tiers(checkout: &Checkout, options: &Options, steps: &mut Steps) -> Result<()> {
    let specs = regen::load(checkout)?;
    let cargo = || cargo::command(checkout);
    steps.run("format", |name| cargo().args(["fmt", "--all", "--check"]).passes(name));
    steps.run("generated files", |_| regen::check(checkout, &specs));
    steps.run("dependencies", |_| check_dependencies(checkout));
    steps.run("goldens", |_| check_goldens(checkout, &specs.suites()));
    let lints = ["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"];
    // The downloads take no processor.
    thread::scope(|scope| {
        let sdks = scope.spawn(sdk::provide_all);
        steps.run("lints", |name| cargo().args(lints).passes(name));
        sdks.join().expect("it does not panic")
    })?;

    let built = cargo::build(checkout, &["--tests", "--bins"])?;
    let references = tempfile::NamedTempFile::new()?;
    steps.run("tests", |name| {
        let mut tests = cargo();
        tests.args(["test", "--workspace", "--lib", "--bins", "--tests", "--no-fail-fast"]);
        tests.args(["--", "--quiet", "--include-ignored"]).env("INSTA_UPDATE", "no");
        let targets = if options.all { "all".to_owned() } else { options.seed.to_string() };
        tests.env(sdk::TARGETS_VARIABLE, targets);
        tests.env("INSTA_SNAPSHOT_REFERENCES_FILE", references.path()).passes(name)
    });
    // Apart, because `--include-ignored` would also run the examples that are marked `ignore`.
    let examples = ["test", "--workspace", "--doc", "--quiet"];
    steps.run("doc tests", |name| cargo().args(examples).passes(name));
    steps.run("snapshots", |_| check_snapshots(checkout, references.path()));

    let socs = one_fp16_soc_per_arch(checkout, &built.binary(CLI)?)?;
    let socs = socs.into_iter().map(|soc| (sdk::SOC_VARIABLE, soc, "fp16"));
    let without_fp16 = (sdk::SOC_VARIABLE, SOC_WITHOUT_FP16.to_owned(), "w8a8");
    let sdks = qnnspec_htp::sdk::installable();
    let sdks = sdks.iter().map(SdkVersion::to_string).map(|sdk| (sdk::SDK_VARIABLE, sdk, "fp16"));
    for (variable, value, precision) in socs.chain([without_fp16]).chain(sdks) {
        let setting = (variable, value.as_str());
        steps.run(&format!("cases on {value} at {precision}"), |_| {
            run_cases(checkout, options, &built, setting, precision)
        });
    }
    Ok(())
}

fn python_tier(checkout: &Checkout, options: &Options, steps: &mut Steps) -> Result<()> {
    let suites = regen::load(checkout)?.suites();
    let python = Python::with(checkout, Needs::Tests)?;
    let tool = |module| python.module(checkout, module);
    sdk::provide(None)?;
    // Building the wheel takes the binary out of `target/` for a while, as other tests run it.
    let folder = tempfile::tempdir()?;
    let binary = folder.path().join(CLI);
    fs::copy(binary_to_test(checkout)?, &binary).context("cannot copy the binary to test")?;
    // Each of these steps leaves a core idle for much of its time.
    let mut beside = Steps::default();
    thread::scope(|scope| {
        scope.spawn(|| {
            let lints: [&[&str]; 3] =
                [&["ruff", "format", "--check"], &["ruff", "check"], &["mypy"]];
            for lint in lints {
                let mut command = tool(lint[0]);
                beside.run(&lint.join(" "), |name| {
                    command.args(&lint[1..]).current_dir(&checkout.root).passes(name)
                });
            }
            beside.run("goldens, schemas and twins", |_| bless::verify(checkout, &python, &suites));
            beside.run("OpInfo samples", |_| opinfo::run(checkout, &opinfo::Options::default()));
            beside.run("hunt", |_| hunt::with(checkout, &python, &binary, &hunt::Options::QUICK));
        });
        let mut pytest = tool("pytest");
        pytest.args(["--numprocesses=2", "--durations=10"]).env("QNNSPEC_BINARY", &binary);
        pytest.args(options.all.then_some("--all"));
        steps.run("pytest", |name| pytest.passes(name));
    });
    steps.failed.extend(beside.failed);
    Ok(())
}

fn binary_to_test(checkout: &Checkout) -> Result<PathBuf> {
    match std::env::var_os("QNNSPEC_BINARY").filter(|path| !path.is_empty()) {
        Some(own) => Ok(std::path::absolute(own)?),
        None => cargo::release(checkout),
    }
}

/// A crate that the macros and the rest need with different features is built twice.
fn check_dependencies(checkout: &Checkout) -> Result<()> {
    let mut tree = cargo::command(checkout);
    tree.args(["tree", "--workspace", "--edges=normal,build", "--no-dedupe"]);
    tree.args(["--prefix=none", "--format={p}|{f}"]);
    let listed = tree.read()?;
    let builds: BTreeSet<_> = listed.lines().filter_map(|line| line.split_once('|')).collect();
    let twice = builds.iter().map(|(package, _)| package).duplicates().join(", ");
    ensure!(
        twice.is_empty(),
        No(format!("built twice: {twice}; give them the same features in codegen/Cargo.toml"))
    );
    Ok(())
}

fn check_goldens(checkout: &Checkout, suites: &[Suite]) -> Result<()> {
    let stale = checkout.goldens().stale(suites).into_iter().map(golden_of).collect_vec();
    none_of(&stale, "missing or stale goldens: run `cargo xtask bless`")?;
    none_of(&bless::orphans(checkout, suites), "goldens of no spec: run `cargo xtask bless`")
}

/// `references` is insta's list of the snapshots that the tests compared with.
fn check_snapshots(checkout: &Checkout, references: &Path) -> Result<()> {
    let ending = |ends: &[&str]| {
        let has_end = |file: &PathBuf| ends.iter().any(|end| file.to_string_lossy().ends_with(end));
        checkout.files("").into_iter().filter(has_end).collect_vec()
    };
    let pending = ending(&[".snap.new", ".pending-snap"]);
    none_of(&pending, "pending snapshots: see `cargo xtask try OP` or `cargo insta review`")?;

    let used = fs::read_to_string(references)?;
    let used: BTreeSet<PathBuf> = used.lines().flat_map(fs::canonicalize).collect();
    let mut unused = ending(&[".snap"]);
    unused.retain(|file| !checkout.path(file).canonicalize().is_ok_and(|f| used.contains(&f)));
    none_of(&unused, "snapshots that no test reached: delete them if their tests are gone")
}

fn none_of(files: &[PathBuf], complaint: &str) -> Result<()> {
    let listed = files.iter().map(|file| format!("\n  {}", file.display())).join("");
    ensure!(files.is_empty(), No(format!("{complaint}{listed}")));
    Ok(())
}

fn one_fp16_soc_per_arch(checkout: &Checkout, binary: &Path) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Soc {
        name: String,
        htp_arch: HtpArch,
        fp16: bool,
    }
    let listed = checkout.command(binary).args(["socs", "--json"]).read()?;
    let socs: Vec<Soc> = serde_json::from_str(&listed).context("cannot read `socs --json`")?;
    let mut by_arch = BTreeMap::new();
    for soc in socs.into_iter().filter(|soc| soc.fp16) {
        by_arch.entry(soc.htp_arch).or_insert(soc.name);
    }
    Ok(by_arch.into_values().collect())
}

/// Runs the cases on the emulator, with one of the harness's variables set.
fn run_cases(
    checkout: &Checkout,
    options: &Options,
    built: &Built,
    setting: (&str, &str),
    precision: &str,
) -> Result<()> {
    let (mut count, mut passed) = (0, true);
    for program in built.generated_tests() {
        let mut tests = program.tests(checkout)?;
        tests.retain(|test| test.contains("::htp_"));
        if !options.all {
            tests.sort_by_cached_key(|test| hash((options.seed, setting, test)));
            tests.truncate(tests.len().div_ceil(SAMPLING));
        }
        if !tests.is_empty() {
            let variables = [setting, (sdk::PRECISIONS_VARIABLE, precision)];
            let output = program.running(checkout, &tests).envs(variables).output()?;
            if !output.status.success() {
                print!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
                passed = false;
            }
            count += tests.len();
        }
    }
    ensure!(count > 0, "there are no cases to run");
    ensure!(passed, No(format!("cases fail with {}={}", setting.0, setting.1)));
    console::status("Passed", counted(count, "case"));
    Ok(())
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
