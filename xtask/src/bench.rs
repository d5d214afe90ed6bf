//! `cargo xtask bench`: the waits that the project has a target for.

use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, CLI};
use crate::checkout::{Checkout, Run, golden_of};
use crate::python::{Needs, Python};
use crate::{No, console, regen, select};

#[derive(clap::Args)]
pub struct Options {
    /// The op whose spec is edited and tried
    #[arg(long, default_value = "var")]
    op: String,
    /// The model of tests/python/models that is checked
    #[arg(long, default_value = "resnet18")]
    model: String,
}

struct Timing {
    name: String,
    /// Of each run, ascending.
    seconds: Vec<f64>,
    target: f64,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    let copy = copy_of(checkout)?;
    console::status("Warming", format_args!("a copy of the checkout in {}", copy.root.display()));
    let xtask = |args: &[&str]| {
        let mut command = cargo::command(&copy);
        command.env("CARGO_TARGET_DIR", copy.root.with_file_name("build")).arg("xtask").args(args);
        command
    };
    xtask(&["try", &options.op]).read()?;

    let timings = [
        time("regen", 1.0, 5, || Ok(xtask(&["regen"])))?,
        time(&format!("try {}, after an edit", options.op), 30.0, 3, || {
            edit_spec(&copy, &options.op)?;
            Ok(xtask(&["try", &options.op]))
        })?,
        time_check(checkout, &options.model)?,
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

fn time_check(checkout: &Checkout, model: &str) -> Result<Timing> {
    let folder = tempfile::tempdir()?;
    let python = Python::with(checkout, Needs::Tests)?;
    python.module(checkout, "models").arg(model).arg(folder.path()).read()?;
    let binary = cargo::build(checkout, &["--release", "--bin", CLI])?.binary(CLI)?;
    time(&format!("check of {model}"), 0.1, 11, || {
        let mut check = checkout.command(&binary);
        check.arg("check").arg(folder.path().join("model.pt2")).args(["--soc", "SM8750"]);
        Ok(check)
    })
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
    let suite = select::suites(&suites, &[op.to_owned()])?[0];
    let renamed = format!("{}_edited.yaml", suite.spec.trim_end_matches(".yaml"));
    fs::rename(checkout.path(&suite.spec), checkout.path(renamed))?;
    Ok(fs::remove_file(checkout.path(golden_of(suite)))?)
}
