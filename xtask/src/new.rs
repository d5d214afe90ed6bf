//! `cargo xtask new`: the beginning of an op's spec. `bless.skeleton` writes it.

use anyhow::{Result, ensure};

use crate::checkout::Checkout;
use crate::python::{Needs, Python};
use crate::{Reported, regen};

#[derive(clap::Args)]
pub struct Options {
    /// An ATen op (`cummin`), or one overload of it (`aten.searchsorted.Tensor`)
    op: String,
    /// The folder under specs/ops/ [default: that of the ops most like it]
    #[arg(long)]
    family: Option<String>,
}

pub fn run(checkout: &Checkout, options: &Options) -> Result<()> {
    let suites = regen::load(checkout)?.suites();
    let python = Python::with(checkout, Needs::Bless)?.command(checkout);
    let family = options.family.iter().map(|family| format!("--family={family}"));
    let arguments = family.chain(["--", ".", &options.op].map(str::to_owned));
    let status = qnnspec_recorder::run(python, "bless.skeleton", arguments, &suites)?;
    ensure!(status.success(), Reported(status));
    Ok(())
}
