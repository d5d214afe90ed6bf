//! `cargo xtask bench`. docs/performance.md has the method, and `tests/python/bench` the parts that
//! need PyTorch.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use qnnspec_htp::Sdk;

use crate::checkout::{Checkout, Run, golden_of};
use crate::python::{Needs, Python};
use crate::{No, cargo, console, regen, sdk};

/// The op whose spec is edited and tried.
const OP: &str = "var";

#[derive(clap::Args)]
pub struct Options {
    /// Default: all
    parts: Vec<Part>,
    /// Only this model of the zoo, such as resnet18
    #[arg(long)]
    model: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Regen, and `try` after an edit
    Loop,
    /// The zoo, beside ExecuTorch
    Compile,
    /// That, and then its cycles with `--tune`
    Tune,
    /// Quantized pretrained models, beside AIMET
    Accuracy,
    /// SmolLM2, Whisper, shared weights and a model of a billion weights. It needs espeak-ng
    Language,
    /// `check` and `debug` on the zoo
    Commands,
    /// Ten times the specs, and ten times the nodes
    Scaling,
    /// Which families of torchvision, timm and transformers are accepted
    Census,
}

struct Timing {
    name: String,
    /// Of each run, ascending.
    seconds: Vec<f64>,
    target: f64,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    let authors_loop = parts.contains(&Part::Loop).then(|| time_loop(checkout));
    let census = parts.contains(&Part::Census).then(|| take_census(checkout));
    if parts.iter().any(|part| ![Part::Loop, Part::Census].contains(part)) {
        run_in_python(checkout, parts, &options.model)?;
    }
    authors_loop.into_iter().chain(census).collect()
}

fn take_census(checkout: &Checkout) -> Result<()> {
    let python = Python::with(checkout, Needs::Bench)?;
    sdk::provide(None)?;
    let mut census = python.module(checkout, "census");
    census
        .arg(cargo::release(checkout)?)
        .arg(checkout.path("target/bench/census"))
        .passes("a target")
}

fn run_in_python(checkout: &Checkout, parts: &[Part], models: &[String]) -> Result<()> {
    let python = Python::with(checkout, Needs::Bench)?;
    let binary = cargo::release(checkout)?;
    let (folder, sdk) = (checkout.path("target/bench"), sdk::newest()?);
    let mut bench = python.module(checkout, "bench");
    bench.arg(folder.join("models")).arg(binary).arg(sdk.root());
    bench.arg(metered(checkout, &sdk, &folder.join("metered-sdk"))?);
    let parts = parts.iter().filter_map(ValueEnum::to_possible_value);
    bench.args(parts.map(|part| format!("--part={}", part.get_name())));
    bench.args(models.iter().map(|model| format!("--model={model}"))).passes("a target")
}

/// Makes an SDK at `root` whose library is `htp/examples/meter.rs`.
fn metered(checkout: &Checkout, sdk: &Sdk, root: &Path) -> Result<PathBuf> {
    let (real, library) = (sdk.library(), Sdk::at(root).library());
    let mut rustc = cargo::command(checkout);
    rustc.args(["rustc", "--package=qnnspec-htp", "--example=meter", "--"]);
    // ExecuTorch loads the library again by this name, and must get the same one.
    rustc.arg("-Clink-arg=-Wl,-soname,libQnnHtp.so,-z,nodelete").read()?;
    fs::create_dir_all(library.parent().context("a library has a folder")?)?;
    fs::copy(std::env::current_exe()?.with_file_name("examples/libmeter.so"), &library)?;
    let [from, to] = [real, library].map(|it| it.with_file_name("libQnnSystem.so"));
    fs::copy(from, to)?;
    Ok(root.to_owned())
}

fn time_loop(checkout: &Checkout) -> Result<()> {
    let copy = copy_of(checkout)?;
    console::status("Warming", format_args!("a copy of the checkout in {}", copy.root.display()));
    let xtask = |args: &[&str]| {
        let mut command = cargo::command(&copy);
        command.env("CARGO_TARGET_DIR", copy.root.with_file_name("build")).arg("xtask").args(args);
        command
    };
    xtask(&["try", OP]).read()?;

    let timings = [
        time("regen", 1.0, 5, || Ok(xtask(&["regen"])))?,
        time(&format!("try {OP}, after an edit"), 30.0, 3, || {
            edit_spec(&copy, OP)?;
            Ok(xtask(&["try", OP]))
        })?,
    ];

    println!("{:<32}{:>10}{:>10}{:>10}", "seconds", "median", "slowest", "target");
    let median = |timing: &Timing| timing.seconds[timing.seconds.len() / 2];
    for timing @ Timing { name, seconds, target } in &timings {
        println!(
            "{name:<32}{:>10.3}{:>10.3}{target:>10.1}",
            median(timing),
            seconds[seconds.len() - 1]
        );
    }
    let are_met = timings.iter().all(|timing| median(timing) <= timing.target);
    ensure!(are_met, No("a target was missed".into()));
    Ok(())
}

/// `prepare` gives the command to time, and is not itself timed.
fn time(
    name: &str,
    target: f64,
    runs: usize,
    mut prepare: impl FnMut() -> Result<Command>,
) -> Result<Timing> {
    console::status("Timing", name);
    let mut seconds = Vec::new();
    for _ in 0..runs {
        let mut command = prepare()?;
        let started = Instant::now();
        let output = command.output()?;
        seconds.push(started.elapsed().as_secs_f64());
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{name} ended with {}\n{said}", output.status);
    }
    seconds.sort_by(f64::total_cmp);
    Ok(Timing { name: name.to_owned(), seconds, target })
}

/// The edits are made in a copy, so that an interrupted run cannot damage anyone's specs.
fn copy_of(checkout: &Checkout) -> Result<Checkout> {
    let copy = Checkout { root: checkout.path("target/bench/checkout") };
    if copy.root.exists() {
        fs::remove_dir_all(&copy.root)?;
    }
    for file in checkout.files("") {
        let copied = copy.path(&file);
        fs::create_dir_all(copied.parent().context("a file has a folder")?)?;
        fs::copy(checkout.path(&file), copied)?;
    }
    Ok(copy)
}

/// Costs what a new rule with a new case costs. Generated code names its spec, so a renamed spec
/// is generated and compiled again, and a missing golden starts PyTorch.
fn edit_spec(checkout: &Checkout, op: &str) -> Result<()> {
    let suites = regen::load(checkout)?.suites();
    let suite = qnnspec_recorder::select(&suites, &[op.to_owned()])?[0];
    let renamed = format!("{}_edited.yaml", suite.spec.trim_end_matches(".yaml"));
    fs::rename(checkout.path(&suite.spec), checkout.path(renamed))?;
    Ok(fs::remove_file(checkout.path(golden_of(suite)))?)
}
