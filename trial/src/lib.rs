//! Runs the cases of specs on the CPU reference and on the HTP emulator. See docs/testing.md.
//!
//! `qnnspec try`, `cargo xtask try` and the generated tests all come here. It has no stable API.
#![doc(hidden)]

mod cases;
mod claims;
pub mod compare;
mod emulator;
pub mod golden;
mod graphs;
mod qnn;
mod rules;
mod session;
mod snapshots;
mod steps;
mod summary;
mod workarounds;

use std::path::PathBuf;

use qnnspec_compiler::Program;
use qnnspec_graph::Registry;
use qnnspec_graph::vocab::{HtpArch, Precision, SdkVersion, Target};

pub use crate::emulator::{Breadth, Emulator};
use crate::golden::Model;
pub use crate::session::{Options, Report};

/// What snapshots and the CPU tier lower for. It is spelled out so that no new SoC, arch or SDK
/// changes them.
pub const REFERENCE: Target =
    Target::new(HtpArch(79), SdkVersion::new([2, 51, 0]), Precision::Fp16);

/// What a check found, or why it failed.
pub type Outcome<T = String> = Result<T, String>;

/// The specs that are tried, and what they are tried against.
pub struct Harness {
    pub registry: &'static Registry,
    pub emulator: Emulator,
    goldens: PathBuf,
}

impl Harness {
    pub fn new(registry: Registry, goldens: PathBuf, emulator: Emulator) -> Self {
        Self { registry: graphs::with_qnn_calls(registry), emulator, goldens }
    }

    pub fn lower(&self, model: &Model, target: Target) -> Program {
        qnnspec_compiler::lower(&model.graph, self.registry, target)
    }
}

/// The cases of one op or rewrite, which have a golden.
#[derive(Debug)]
pub struct Suite {
    /// As in `aten.var.correction` or `rewrite.fold_scale`.
    pub name: &'static str,
    /// The stem of its golden and its snapshot.
    pub module: &'static str,
    pub family: &'static str,
    pub cases: &'static [Case],
}

#[derive(Debug)]
pub struct Case {
    pub text: &'static str,
    /// A part of the message that the case must be refused with.
    pub rejects: Option<&'static str>,
}

/// The suite of a fault, a form or a QNN op, whose cases are graphs of QNN ops.
pub use qnnspec_codegen::Suite as GraphSuite;

impl Harness {
    /// Gives the suite's snapshot, if its kind has one.
    pub fn graphs_on_cpu(&self, suite: &GraphSuite) -> Outcome<Option<String>> {
        match kind_and_name(&suite.name) {
            ("fault", name) => self.fault_on_cpu(name, suite).map(Some),
            ("form", name) => self.form_on_cpu(name, suite).map(Some),
            (_, name) => self.qnn_op_on_cpu(name, suite).map(|()| None),
        }
    }

    pub fn graphs_on_htp(&self, suite: &GraphSuite) -> Outcome {
        match kind_and_name(&suite.name) {
            ("fault", name) => self.fault_on_htp(name, suite),
            ("form", name) => self.form_on_htp(name, suite),
            (_, name) => self.qnn_op_on_htp(name, suite),
        }
    }
}

fn kind_and_name(suite: &str) -> (&str, &str) {
    suite.split_once('.').unwrap_or_default()
}

fn describe(target: Target) -> String {
    format!("{} on {} with SDK {}", target.precision, target.arch, target.sdk)
}
