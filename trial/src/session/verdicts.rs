//! What each check found, and how `try` shows it.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use serde::Serialize;

use super::review::Change;
use crate::{GraphSuite, Outcome};

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub(super) suites: &'static [GraphSuite],
    pub(super) verdicts: Vec<Verdict>,
    pub(super) snapshots: Vec<Change>,
    #[serde(skip)]
    pub(super) is_quiet: bool,
}

#[derive(Serialize)]
pub(super) struct Verdict {
    pub suite: &'static str,
    /// Counted from 0. `None` for a check of the whole suite.
    pub case: Option<usize>,
    pub check: &'static str,
    pub passed: bool,
    pub detail: String,
    pub graph: String,
    #[serde(skip)]
    pub snapshot: Option<String>,
}

impl Report {
    /// A line that says how much passed, or else what is left to do.
    pub fn conclusion(&self) -> Outcome {
        let failed =
            self.verdicts.iter().filter(|verdict| !verdict.passed).map(|it| match it.case {
                Some(at) => format!("{} case {}", it.suite, at + 1),
                None => it.suite.to_owned(),
            });
        let counted =
            |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        match (failed.unique().join(", "), self.snapshots.iter().filter(|it| !it.accepted).count())
        {
            (failed, _) if !failed.is_empty() => Err(format!("failed: {failed}")),
            (_, 0) => Ok(counted(self.suites.iter().map(|it| it.cases.len().max(1)).sum(), "case")),
            (_, pending) => Err(format!(
                "all passed, with {} to review: read the graphs, then run this again with --accept",
                counted(pending, "snapshot")
            )),
        }
    }

    fn show(&self, f: &mut fmt::Formatter<'_>, suite: &GraphSuite) -> fmt::Result {
        let own = self.verdicts.iter().filter(|it| it.suite == suite.name).collect_vec();
        let is_shown =
            |verdicts: &[&Verdict]| !self.is_quiet || verdicts.iter().any(|it| !it.passed);
        if !is_shown(&own) {
            return Ok(());
        }
        writeln!(f, "\n{BOLD}{}{BOLD:#}  {}", suite.name, suite.spec)?;
        for (at, case) in suite.cases.iter().enumerate() {
            let verdicts = own.iter().copied().filter(|it| it.case == Some(at)).collect_vec();
            if is_shown(&verdicts) {
                writeln!(f, "\n  {BOLD}{}. {}{BOLD:#}", at + 1, hanging(case.text.trim(), 5))?;
                for graph in verdicts.iter().map(|it| &it.graph).filter(|it| !it.is_empty()).dedup()
                {
                    writeln!(f, "       {}", hanging(graph, 7))?;
                }
                verdicts.iter().try_for_each(|verdict| verdict.show(f, 5))?;
            }
        }
        writeln!(f)?;
        let mut whole = own.iter().filter(|it| it.case.is_none() && is_shown(&[it]));
        whole.try_for_each(|verdict| verdict.show(f, 2))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.suites.iter().try_for_each(|suite| self.show(f, suite))?;
        self.snapshots.iter().try_for_each(|change| change.fmt(f))
    }
}

impl Verdict {
    fn show(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        let (style, word) = if self.passed { (GOOD, "ok") } else { (BAD.bold(), "FAILED") };
        let (check, detail) = (&self.check, hanging(&self.detail, indent + 4));
        let colon = if detail.is_empty() { "" } else { ": " };
        writeln!(f, "{:indent$}{check} {style}{word}{style:#}{colon}{detail}", "")
    }
}

/// Indents every line but the first.
fn hanging(text: &str, indent: usize) -> String {
    text.lines().join(&format!("\n{:indent$}", ""))
}
