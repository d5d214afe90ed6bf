//! `try`: every check of some suites, and the review of their snapshots.

mod review;
mod verdicts;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use self::review::Change;
pub use self::verdicts::Report;
use self::verdicts::Verdict;
use crate::{Case, GraphSuite, Harness, Outcome, Suite, kind_and_name};

#[derive(clap::Args)]
#[group(id = "review")]
pub struct Options {
    /// Accept the new and changed snapshots of the specs that pass
    #[arg(long)]
    pub accept: bool,
    /// Show only failures and snapshot changes
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Clone, Copy)]
enum Check {
    Cpu(usize),
    Htp(usize),
    Rules,
    Snapshot,
    GraphsOnCpu,
    GraphsOnHtp,
    Soc,
}

impl Harness {
    /// Runs the checks side by side. `snapshots` is the folder that holds those of the suites.
    pub fn try_suites(
        &self,
        suites: &[&GraphSuite],
        snapshots: &Path,
        options: &Options,
    ) -> Result<Report> {
        // The suites of the generated tests are static, and these live as long as the process too.
        let suites: &'static [GraphSuite] = Vec::from_iter(suites.iter().copied().cloned()).leak();
        let jobs =
            suites.iter().flat_map(|suite| checks(suite).into_iter().map(move |it| (suite, it)));
        let jobs = Vec::from_iter(jobs).into_par_iter().with_max_len(1);
        let verdicts: Vec<Verdict> =
            jobs.map(|(suite, check)| self.verdict(suite, check)).collect();

        let mut changes = Vec::new();
        for suite in suites {
            let own = || verdicts.iter().filter(|verdict| verdict.suite == suite.name);
            if let Some(text) = own().find_map(|verdict| verdict.snapshot.as_deref()) {
                let path = snapshots.join(&suite.family).join(format!("{}.snap", suite.module));
                changes.extend(Change::review(
                    path,
                    text,
                    options.accept && own().all(|it| it.passed),
                )?);
            }
        }
        Ok(Report { suites, verdicts, snapshots: changes, is_quiet: options.quiet })
    }

    fn verdict(&self, suite: &'static GraphSuite, check: Check) -> Verdict {
        let (name, case) = match check {
            Check::Cpu(case) => ("cpu", Some(case)),
            Check::Htp(case) => ("htp", Some(case)),
            Check::Rules => ("rules", None),
            Check::Snapshot => ("floor", None),
            Check::GraphsOnCpu | Check::Soc => ("cpu", None),
            Check::GraphsOnHtp => ("htp", None),
        };
        let (mut graph, mut snapshot) = (String::new(), None);
        let outcome =
            catch_unwind(AssertUnwindSafe(|| self.run(suite, check, &mut graph, &mut snapshot)));
        let outcome =
            outcome.unwrap_or_else(|panic| Err(format!("panicked: {}", message(&*panic))));
        let (passed, Ok(detail) | Err(detail)) = (outcome.is_ok(), outcome);
        Verdict { suite: &suite.name, case, check: name, passed, detail, graph, snapshot }
    }

    fn run(
        &self,
        suite: &'static GraphSuite,
        check: Check,
        graph: &mut String,
        snapshot: &mut Option<String>,
    ) -> Outcome {
        let mut keep = |text| {
            *snapshot = text;
            String::new()
        };
        match check {
            Check::Cpu(case) => self.on_cpu(&suite.into(), case, graph),
            Check::Htp(case) => self.on_htp(&suite.into(), case, graph),
            Check::Rules => self.rules(&suite.into()),
            Check::Snapshot => self.snapshot(&suite.into()).and_then(|(text, floor)| {
                keep(Some(text));
                floor
            }),
            Check::GraphsOnCpu => self.graphs_on_cpu(suite).map(keep),
            Check::GraphsOnHtp => self.graphs_on_htp(suite),
            Check::Soc => self.soc_snapshot(kind_and_name(&suite.name).1).map(Some).map(keep),
        }
    }
}

fn checks(suite: &GraphSuite) -> Vec<Check> {
    match kind_and_name(&suite.name).0 {
        "soc" if suite.schema.is_none() => vec![Check::Soc],
        "fault" | "form" | "qnn" if suite.schema.is_none() => {
            vec![Check::GraphsOnCpu, Check::GraphsOnHtp]
        }
        _ => {
            let cases = (0..suite.cases.len()).flat_map(|at| [Check::Cpu(at), Check::Htp(at)]);
            cases.chain([Check::Rules, Check::Snapshot]).collect()
        }
    }
}

impl From<&'static GraphSuite> for Suite {
    fn from(GraphSuite { name, module, family, cases, .. }: &'static GraphSuite) -> Self {
        let cases =
            cases.iter().map(|case| Case { text: &case.text, rejects: case.rejects.as_deref() });
        Self { name, module, family, cases: Vec::from_iter(cases).leak() }
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("with no message")
}
