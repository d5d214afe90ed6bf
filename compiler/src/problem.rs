//! Reasons to refuse a model or a target, and warnings about them.

use std::fmt::{self, Display};

use qnnspec_graph::aten::{self, SourceLine};
use qnnspec_graph::qnn::Origin;
use qnnspec_graph::{ErrorKind, ModelEnd, Registry};
use serde::{Serialize, Serializer};

/// One reason why a model cannot be compiled, or one warning. It displays on several lines.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub severity: Severity,
    /// Whose fault an error is. It says nothing of a warning.
    #[serde(skip)]
    pub kind: ErrorKind,
    /// What is wrong, with the actual values.
    pub message: String,
    /// The node's name in the model. `None` for a problem with anything else.
    pub node: Option<String>,
    /// The node's op, as in `aten.gather.default`.
    pub op: Option<String>,
    /// The name of the model's input that it is about.
    pub input: Option<String>,
    /// The position of the model's output that it is about.
    pub output: Option<usize>,
    /// The name of the product that it concerns.
    pub product: Option<String>,
    #[serde(serialize_with = "as_text")]
    pub source: Option<SourceLine>,
    /// The path of the op's spec.
    pub spec: Option<&'static str>,
    /// The rule of that spec which was taken, counted from 1.
    pub rule: Option<usize>,
    /// What would make it go away.
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It is known not to work.
    Error,
    /// It is not known to work, or to work well.
    Warning,
}

impl Problem {
    pub fn error(kind: ErrorKind, message: impl Display) -> Self {
        Self {
            severity: Severity::Error,
            kind,
            message: message.to_string(),
            node: None,
            op: None,
            input: None,
            output: None,
            product: None,
            source: None,
            spec: None,
            rule: None,
            fix: None,
        }
    }

    pub fn warning(message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(ErrorKind::Unsupported, message) }
    }

    #[must_use]
    pub fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    pub(crate) fn about(self, end: Option<ModelEnd>) -> Self {
        match end {
            Some(ModelEnd::Input(name)) => Self { input: Some(name), ..self },
            Some(ModelEnd::Output(position)) => Self { output: Some(position), ..self },
            _ => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

fn as_text<S: Serializer>(source: &Option<SourceLine>, serializer: S) -> Result<S::Ok, S::Error> {
    source.as_ref().map(ToString::to_string).serialize(serializer)
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(node), Some(op)) = (&self.node, &self.op) {
            write!(f, "node `{node}` ({op}): ")?;
        }
        write!(f, "{}", self.message)?;
        self.source.iter().try_for_each(|source| write!(f, "\n  at {source}"))?;
        if let Some(spec) = self.spec {
            write!(f, "\n  spec: {spec}")?;
            self.rule.iter().try_for_each(|rule| write!(f, ", rule {rule}"))?;
        }
        self.fix.iter().try_for_each(|fix| write!(f, "\n  help: {fix}"))
    }
}

/// A problem as a pass sees it, which knows the node by its id alone.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub origin: Origin,
    pub error: qnnspec_graph::Error,
    pub fix: Option<String>,
}

impl Finding {
    pub fn new(origin: Origin, error: qnnspec_graph::Error) -> Self {
        Self { origin, error, fix: None }
    }

    pub fn explain(self, model: &aten::Graph, registry: &Registry) -> Problem {
        let node = self.origin.node.map(|id| &model[id]);
        let lowerable = node.filter(|node| node.refusal.is_none());
        let spec = lowerable.and_then(|node| registry.op(&node.op)).map(|(def, _)| def);
        let step = self.error.op.filter(|&op| spec.is_some_and(|def| def.name != op));
        let message = match step {
            Some(op) => format!("{}, in its step `{op}`", self.error),
            None => self.error.to_string(),
        };
        let fix =
            self.fix.or_else(|| lowerable.filter(|_| spec.is_none()).map(crate::schemas::advice));
        Problem {
            node: node.map(|node| node.name.clone()),
            op: node.map(|node| node.op.clone()),
            source: node.and_then(|node| node.source.clone()),
            spec: spec.map(|def| def.spec),
            rule: self.origin.rule,
            fix,
            ..Problem::error(self.error.kind, message).about(self.error.end)
        }
    }
}
