//! Runs the specs' cases against what PyTorch gave for them. See docs/testing.md.
//!
//! Each function here is the body of a test in `generated/tests/`, and panics if that fails.

mod cases;
mod claims;
mod compare;
mod emulator;
mod golden;
mod graphs;
pub mod opinfo;
mod report;
mod rules;
mod snapshots;
mod steps;
#[doc(hidden)]
pub mod workarounds;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use qnnspec_graph::Registry;
use qnnspec_graph::vocab::{HtpArch, Precision, SdkVersion, Target};

pub use crate::emulator::{soc, with_worker};

/// The cases of one op or rewrite.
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

/// Compares the cases' final graphs with the suite's snapshot.
pub fn snapshot(suite: &Suite) {
    report::check(suite, None, "snapshot", |_| snapshots::of_suite(suite));
}

/// Checks that the cases reach every rule, and bear out the support that the spec claims.
pub fn rules_are_reached(suite: &Suite) {
    report::check(suite, None, "rules", |_| {
        let cases = golden::all(suite)?;
        Ok(format!("{}; {}", rules::are_reached(suite, &cases)?, claims::hold(suite, &cases)?))
    });
}

/// Runs a case, counted from 0, on the CPU reference.
pub fn cpu(suite: &Suite, case: usize) {
    report::check(suite, Some(case), "cpu", |graph| cases::on_cpu(suite, case, graph));
}

/// Runs a case, counted from 0, on the emulator.
pub fn htp(suite: &Suite, case: usize) {
    report::check(suite, Some(case), "htp", |graph| cases::on_htp(suite, case, graph));
}

/// Expands each fault and each equivalent form into a test for each tier.
#[macro_export]
macro_rules! workarounds {
    ($($kind:ident $module:ident = $name:literal;)*) => {$(
        mod $module {
            #[test]
            fn cpu() {
                $crate::workarounds::check(stringify!($kind), $name, "cpu");
            }

            #[test]
            #[ignore = "needs the QNN SDKs: run `cargo xtask test`"]
            fn htp() {
                $crate::workarounds::check(stringify!($kind), $name, "htp");
            }
        }
    )*};
}

/// Compares a SoC's facts with its snapshot.
pub fn soc_snapshot(name: &str) {
    snapshots::of_soc(name);
}

/// What snapshots and the CPU tier lower for. It is spelled out so that no new SoC, arch or SDK
/// changes them.
const REFERENCE: Target = Target::new(HtpArch(79), SdkVersion::new([2, 51, 0]), Precision::Fp16);

static REGISTRY: LazyLock<Registry> = LazyLock::new(qnnspec_generated::registry);

/// What a check found, or why it failed.
type Outcome<T = String> = Result<T, String>;

/// A file of this crate. The running test's package is this one or a sibling. It is asked for at
/// run time, because a build may have been copied from another checkout.
fn path(relative: &str) -> PathBuf {
    let package = variable("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package).with_file_name("tests").join(relative)
}

/// An environment variable, where an empty one counts as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn describe(target: Target) -> String {
    format!("{} on {} with SDK {}", target.precision, target.arch, target.sdk)
}
