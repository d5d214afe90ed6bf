//! The test cases of the specs, for the tools that record and run them.

use serde::Serialize;

use crate::model::{Case, Model, Rewrite};
use crate::names;

/// The cases of one op or rewrite.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Suite {
    /// `aten.var.correction`, or `rewrite.` and a rewrite's name.
    pub name: String,
    /// The name of its test module, its golden and its snapshot.
    pub module: String,
    pub family: String,
    pub spec: String,
    /// `None` for a rewrite.
    pub schema: Option<String>,
    pub writes_back: bool,
    pub cases: Vec<Case>,
}

pub(crate) fn all(model: &Model) -> Vec<Suite> {
    let ops = model.ops.iter().map(|op| Suite {
        name: op.schema.op_name(),
        module: model.library[op.id].rust_name.clone(),
        family: op.home.family.clone(),
        spec: op.home.path.clone(),
        schema: Some(op.schema.to_string()),
        writes_back: op.write_back.is_some(),
        cases: op.cases.clone(),
    });
    ops.chain(model.rewrites.iter().map(|rewrite| of_pattern("rewrite", rewrite))).collect()
}

pub(crate) fn workarounds(model: &Model) -> Vec<Suite> {
    let faults = model.faults.iter().map(|fault| of_pattern("fault", &fault.rewrite));
    faults.chain(model.forms.iter().map(|form| of_pattern("form", &form.rewrite))).collect()
}

fn of_pattern(kind: &str, rewrite: &Rewrite) -> Suite {
    Suite {
        name: format!("{kind}.{}", rewrite.name),
        module: names::function(&rewrite.name),
        family: format!("{kind}s"),
        spec: rewrite.home.path.clone(),
        schema: None,
        writes_back: false,
        cases: rewrite.cases.clone(),
    }
}
