//! Turns a check's outcome into a test's result, and into a line for `cargo xtask try`.

use std::any::Any;
use std::fs::OpenOptions;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Outcome, Suite, variable};

/// Runs `check`, which may leave the text of a graph in its argument. Panics if it fails.
pub fn check(
    suite: &Suite,
    case: Option<usize>,
    name: &str,
    check: impl FnOnce(&mut String) -> Outcome,
) {
    let mut graph = String::new();
    let outcome = catch_unwind(AssertUnwindSafe(|| check(&mut graph)));
    let outcome = outcome.unwrap_or_else(|panic| Err(format!("panicked: {}", message(&*panic))));

    if let Some(path) = variable("QNNSPEC_TEST_REPORT") {
        let (Ok(detail) | Err(detail)) = &outcome;
        let line = serde_json::json!({
            "suite": suite.name, "case": case, "check": name,
            "passed": outcome.is_ok(), "graph": graph, "detail": detail,
        });
        // One write to a file that is open for appending, so that the tests' lines never mix.
        let file = OpenOptions::new().create(true).append(true).open(&path);
        let written = file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
        written.unwrap_or_else(|error| panic!("cannot write {path}: {error}"));
    }

    if let Err(failure) = outcome {
        let case = case.map(|at| format!(", case {}: {}", at + 1, suite.cases[at].text.trim()));
        let graph: String = graph.lines().flat_map(|line| ["    ", line, "\n"]).collect();
        panic!("{}{}\n{graph}{name}: {failure}", suite.name, case.unwrap_or_default());
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("with no message")
}
