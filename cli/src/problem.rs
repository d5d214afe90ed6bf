//! Problems of every origin in one form, for text and for JSON.

use std::fmt::Display;

use itertools::Itertools;
use qnnspec_compiler::{Severity, TargetProblem};
use serde::Serialize;

use crate::console::{self, ERROR, WARNING, count};
use crate::failure::Status;

#[derive(Debug, Clone, Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub node: Option<String>,
    pub op: Option<String>,
    pub product: Option<String>,
    /// The line of Python that made the node.
    pub source: Option<String>,
    pub spec: Option<&'static str>,
    pub rule: Option<usize>,
    pub fix: Option<String>,
    #[serde(skip)]
    status: Status,
}

impl Problem {
    /// A problem that leaves the status at `Done` is a warning.
    pub fn new(status: Status, message: impl Display) -> Self {
        Self {
            severity: if status == Status::Done { Severity::Warning } else { Severity::Error },
            message: message.to_string(),
            node: None,
            op: None,
            product: None,
            source: None,
            spec: None,
            rule: None,
            fix: None,
            status,
        }
    }

    pub fn with_fix(self, fix: impl Into<Option<String>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn of_product(self, product: Option<&str>) -> Self {
        Self { product: product.map(str::to_owned), ..self }
    }

    /// What two problems share if they differ only in their node.
    fn cause(&self) -> impl Eq + std::hash::Hash {
        (self.severity, &self.product, &self.op, &self.message, &self.fix)
    }
}

impl From<TargetProblem> for Problem {
    fn from(problem: TargetProblem) -> Self {
        let status = Status::answer(problem.severity == Severity::Warning);
        Self::new(status, problem.message).with_fix(problem.fix)
    }
}

impl From<&qnnspec_compiler::Problem> for Problem {
    fn from(problem: &qnnspec_compiler::Problem) -> Self {
        Self {
            node: problem.node.clone(),
            op: problem.op.clone(),
            source: problem.source.as_ref().map(ToString::to_string),
            spec: problem.spec,
            rule: problem.rule,
            fix: problem.fix.clone(),
            ..Self::new(problem.kind.into(), &problem.message)
        }
    }
}

pub fn status(problems: &[Problem]) -> Status {
    problems.iter().map(|problem| problem.status).max().unwrap_or(Status::Done)
}

/// Prints the problems, if there are any, to stderr.
pub fn note(problems: &[Problem]) {
    if !problems.is_empty() {
        console::note(render(problems));
    }
}

/// A paragraph for each problem, with its repeats on other nodes folded into it.
pub fn render(problems: &[Problem]) -> String {
    let groups = problems.iter().into_group_map_by(|problem| problem.cause());
    let firsts = problems.iter().unique_by(|problem| problem.cause());
    firsts.map(|first| paragraph(first, &groups[&first.cause()][1..])).join("\n")
}

fn paragraph(problem: &Problem, repeats: &[&Problem]) -> String {
    const NAMED_REPEATS: usize = 5;

    let Problem { severity, message, node, op, product, source, spec, rule, fix, .. } = problem;
    let label = match severity {
        Severity::Error => format!("{ERROR}error:{ERROR:#}"),
        Severity::Warning => format!("{WARNING}warning:{WARNING:#}"),
    };
    let product = product.as_ref().map(|product| format!("product `{product}`: "));
    let node = node.as_ref().zip(op.as_ref()).map(|(node, op)| format!("node `{node}` ({op}): "));
    let head =
        format!("{label} {}{}{message}", product.unwrap_or_default(), node.unwrap_or_default());

    let others = repeats.iter().filter_map(|repeat| repeat.node.as_ref()).collect_vec();
    let repeats = (!others.is_empty()).then(|| {
        let names = others.iter().take(NAMED_REPEATS).map(|name| format!("`{name}`")).join(", ");
        let rest = if others.len() > NAMED_REPEATS { ", …" } else { "" };
        format!("and {}: {names}{rest}", count(others.len(), "more node"))
    });
    let rule = rule.map(|rule| format!(", rule {rule}")).unwrap_or_default();
    let lines = [
        Some(head),
        source.as_ref().map(|source| format!("at {source}")),
        repeats,
        spec.map(|spec| format!("spec: {spec}{rule}")),
        fix.as_ref().map(|fix| format!("help: {fix}")),
    ];
    lines.into_iter().flatten().join("\n  ")
}
