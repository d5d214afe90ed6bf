//! The bodies of the tests in `generated/tests/`. Each panics if it fails. See docs/testing.md.

pub mod opinfo;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct RustGuide;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use qnnspec_codegen::Specs;
use qnnspec_htp::{WorkerCommand, sdk};
use qnnspec_trial::{Breadth, Emulator, GraphSuite, Harness, Outcome};
pub use qnnspec_trial::{Case, Suite};

/// The generated code, on the target that the `QNNSPEC_TEST_…` variables name.
pub static HARNESS: LazyLock<Harness> = LazyLock::new(|| {
    let registry = qnnspec_generated::registry();
    // Tests that need no SDK run without a worker.
    let command = WorkerCommand::standalone().unwrap_or(WorkerCommand::new("qnnspec-htp-worker"));
    let mut emulator = Emulator::new(command);
    let soc = |name: String| {
        registry.soc(&name).cloned().unwrap_or_else(|| panic!("no SoC is called `{name}`"))
    };
    emulator.soc = variable("QNNSPEC_TEST_SOC").map(soc);
    emulator.sdk = variable("QNNSPEC_TEST_SDK").as_deref().map(parsed);
    emulator.all_sdks = sdk::installable();
    if let Some(list) = variable("QNNSPEC_TEST_PRECISIONS") {
        emulator.precisions = list.split(',').map(parsed).collect();
    }
    emulator.breadth = match variable("QNNSPEC_TEST_TARGETS").as_deref() {
        Some("all") => Breadth::All,
        seed => Breadth::Seeded(seed.map_or(0, parsed)),
    };
    Harness::new(registry, path("goldens"), emulator)
});

static GRAPH_SUITES: LazyLock<Vec<GraphSuite>> = LazyLock::new(|| specs().other_suites());

/// The checkout's.
pub fn specs() -> Specs {
    Specs::load(&path("../specs")).unwrap_or_else(|mistakes| panic!("{mistakes}"))
}

/// Compares the cases' final graphs with the suite's snapshot, and their accuracy with the floor.
pub fn snapshot(suite: &Suite) {
    let (text, floor) = passed(suite.name, HARNESS.snapshot(suite));
    assert_snapshot(suite.family, suite.module, &text);
    passed(suite.name, floor);
}

/// Checks that the cases reach every rule, and bear out the support that the spec claims.
pub fn rules_are_reached(suite: &Suite) {
    passed(suite.name, HARNESS.rules(suite));
}

/// Runs a case, counted from 0, on the CPU reference.
pub fn cpu(suite: &Suite, case: usize) {
    run_case(suite, case, Harness::on_cpu);
}

/// Runs a case, counted from 0, on the emulator.
pub fn htp(suite: &Suite, case: usize) {
    run_case(suite, case, Harness::on_htp);
}

/// Expands each fault, equivalent form and QNN op into a test for each tier.
#[macro_export]
macro_rules! graph_suites {
    ($($module:ident = $name:literal;)*) => {$(
        mod $module {
            #[test]
            fn cpu() {
                $crate::graphs_on_cpu($name);
            }

            #[test]
            #[ignore = "needs the QNN SDKs: run `cargo xtask test`"]
            fn htp() {
                $crate::graphs_on_htp($name);
            }
        }
    )*};
}

pub fn graphs_on_cpu(name: &str) {
    let suite = graph_suite(name);
    if let Some(text) = passed(name, HARNESS.graphs_on_cpu(suite)) {
        assert_snapshot(&suite.family, &suite.module, &text);
    }
}

pub fn graphs_on_htp(name: &str) {
    println!("{}", passed(name, HARNESS.graphs_on_htp(graph_suite(name))));
}

/// Compares a SoC's facts with its snapshot.
pub fn soc_snapshot(name: &str) {
    assert_snapshot("socs", &name.to_lowercase(), &passed(name, HARNESS.soc_snapshot(name)));
}

fn graph_suite(name: &str) -> &'static GraphSuite {
    let found = GRAPH_SUITES.iter().find(|suite| suite.name == name);
    found.unwrap_or_else(|| panic!("there is no spec for `{name}`: run `cargo xtask regen`"))
}

fn run_case(suite: &Suite, case: usize, tier: fn(&Harness, &Suite, usize, &mut String) -> Outcome) {
    let mut graph = String::new();
    let outcome = tier(&HARNESS, suite, case, &mut graph);
    let text = suite.cases[case].text.trim();
    passed(&format!("{}, case {}: {text}\n{graph}", suite.name, case + 1), outcome);
}

fn passed<T>(subject: &str, outcome: Outcome<T>) -> T {
    outcome.unwrap_or_else(|failure| panic!("{subject}\n{failure}"))
}

fn assert_snapshot(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(path("snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// A file of this crate. The running test's package is this one or a sibling. It is asked for at
/// run time, because a build may have been copied from another checkout.
pub fn path(relative: &str) -> PathBuf {
    let package = variable("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package).with_file_name("tests").join(relative)
}

/// An environment variable, where an empty one counts as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn parsed<T: FromStr<Err: std::fmt::Display>>(text: &str) -> T {
    text.parse().unwrap_or_else(|error| panic!("in a QNNSPEC_TEST_ variable: {error}"))
}
