//! What the test harness reports of each check, and how `try` shows it.

use std::path::Path;

use anstream::println;
use anyhow::{Context, Result};
use itertools::Itertools;
use qnnspec_codegen::Suite;
use serde::Deserialize;

use crate::console::{BAD, BOLD, GOOD};

#[derive(Default)]
pub struct Verdicts(Vec<Verdict>);

/// A line of the file that `tests/src/report.rs` writes.
#[derive(Deserialize)]
struct Verdict {
    suite: String,
    /// Counted from 0. `None` for a check of the whole suite.
    case: Option<usize>,
    check: String,
    passed: bool,
    graph: String,
    detail: String,
}

impl Verdicts {
    pub fn read(path: &Path) -> Result<Self> {
        let lines = std::fs::read_to_string(path)?;
        let verdicts = lines.lines().map(serde_json::from_str).try_collect();
        Ok(Self(verdicts.context("cannot read the tests' report")?))
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// A short name for each case or suite that failed.
    pub fn failures(&self) -> Vec<String> {
        let failed = self.0.iter().filter(|verdict| !verdict.passed);
        let failed = failed.map(|verdict| (&verdict.suite, verdict.case)).sorted().dedup();
        let name = |(suite, case): (&String, Option<usize>)| match case {
            Some(at) => format!("{suite} case {}", at + 1),
            None => suite.clone(),
        };
        failed.map(name).collect()
    }

    pub fn show(&self, suite: &Suite, only_failures: bool) {
        let of = |case: Option<usize>| {
            let found = self.0.iter().filter(|v| v.suite == suite.name && v.case == case);
            found.sorted_by_key(|verdict| &verdict.check).collect_vec()
        };
        let is_shown = |verdicts: &[&Verdict]| !only_failures || verdicts.iter().any(|v| !v.passed);
        if !is_shown(&self.0.iter().filter(|v| v.suite == suite.name).collect_vec()) {
            return;
        }
        println!("\n{BOLD}{}{BOLD:#}  {}", suite.name, suite.spec);
        for (at, case) in suite.cases.iter().enumerate() {
            let verdicts = of(Some(at));
            if is_shown(&verdicts) {
                println!("\n  {BOLD}{}. {}{BOLD:#}", at + 1, hanging(case.text.trim(), 5));
                for graph in verdicts.iter().map(|v| &v.graph).filter(|g| !g.is_empty()).dedup() {
                    println!("       {}", hanging(graph, 7));
                }
                verdicts.iter().for_each(|verdict| verdict.show(5));
            }
        }
        println!();
        let is_news = |v: &&Verdict| !v.passed || !(only_failures || v.detail.is_empty());
        of(None).into_iter().filter(is_news).for_each(|verdict| verdict.show(2));
    }
}

impl Verdict {
    fn show(&self, indent: usize) {
        let (style, word) = if self.passed { (GOOD, "ok") } else { (BAD.bold(), "FAILED") };
        let (check, detail) = (&self.check, hanging(&self.detail, indent + 4));
        println!("{:indent$}{check} {style}{word}{style:#}: {detail}", "");
    }
}

/// Indents every line but the first.
fn hanging(text: &str, indent: usize) -> String {
    text.lines().join(&format!("\n{:indent$}", ""))
}
