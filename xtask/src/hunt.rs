//! `cargo xtask hunt`: random networks on the emulator. `tests/python/hunt` draws and judges them.

use std::path::Path;

use anyhow::Result;

use crate::checkout::{Checkout, Run};
use crate::python::{Needs, Python};
use crate::{cargo, regen, sdk};

#[derive(clap::Args)]
pub struct Options {
    /// That of the first network
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many networks to draw
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// Such as SM8750:w8a16. Default: six targets, which have every precision
    #[arg(long, value_name = "SOC:PRECISION")]
    target: Vec<String>,
}

impl Options {
    /// The part that the Python tier runs.
    pub const QUICK: Self = Self { seed: 0, count: 12, target: Vec::new() };
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    regen::write(checkout, &regen::load(checkout)?)?;
    sdk::provide(None)?;
    let python = Python::with(checkout, Needs::Tests)?;
    with(checkout, &python, &cargo::release(checkout)?, options)
}

pub fn with(checkout: &Checkout, python: &Python, binary: &Path, options: &Options) -> Result<()> {
    let mut hunt = python.module(checkout, "hunt");
    hunt.arg(binary).arg(checkout.path("target/hunt"));
    hunt.args([format!("--seed={}", options.seed), format!("--count={}", options.count)]);
    hunt.args(options.target.iter().map(|target| format!("--target={target}"))).passes("the hunt")
}
