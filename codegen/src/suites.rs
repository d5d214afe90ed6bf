//! The test cases of the specs, for the tools that record and run them.

use qnnspec_vocab::Soc;
use serde::Serialize;

use crate::load::Home;
use crate::model::{Case, Model, QnnOp, Rewrite};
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
    /// The Python module that defines a custom op.
    pub defined_by: Option<String>,
    pub writes_back: bool,
    pub cases: Vec<Case>,
}

pub(crate) fn all(model: &Model) -> Vec<Suite> {
    let ops = model.ops.iter().filter(|op| !op.home.is_built_in).map(|op| Suite {
        name: op.schema.op_name(),
        module: model.library[op.id].rust.name.clone(),
        family: op.home.family.clone(),
        spec: op.home.path.clone(),
        schema: Some(op.schema.to_string()),
        defined_by: op.defined_by.clone(),
        writes_back: op.write_back.is_some(),
        cases: op.cases.clone(),
    });
    ops.chain(model.rewrites.iter().map(|rewrite| of_pattern("rewrite", rewrite))).collect()
}

pub(crate) fn workarounds(model: &Model) -> Vec<Suite> {
    let faults = model.faults.iter().map(|fault| of_pattern("fault", &fault.rewrite));
    let forms = model.forms.iter().filter(|form| !form.rewrite.home.is_built_in);
    faults.chain(forms.map(|form| of_pattern("form", &form.rewrite))).collect()
}

pub(crate) fn qnn_ops(model: &Model) -> Vec<Suite> {
    let own = model.qnn_ops.iter().filter(|op| !op.home.is_built_in);
    let suite = |op: &QnnOp| Suite {
        name: format!("qnn.{}", op.name),
        module: names::function(&op.name),
        family: "qnn".to_owned(),
        spec: op.home.path.clone(),
        schema: None,
        defined_by: None,
        writes_back: false,
        cases: op.cases.clone(),
    };
    own.map(suite).collect()
}

pub(crate) fn socs(model: &Model) -> Vec<Suite> {
    let suite = |(home, soc): &(Home, Soc)| Suite {
        name: format!("soc.{}", soc.name),
        module: soc.name.to_lowercase(),
        family: "socs".to_owned(),
        spec: home.path.clone(),
        schema: None,
        defined_by: None,
        writes_back: false,
        cases: Vec::new(),
    };
    model.socs.iter().map(suite).collect()
}

fn of_pattern(kind: &str, rewrite: &Rewrite) -> Suite {
    Suite {
        name: format!("{kind}.{}", rewrite.name),
        module: names::function(&rewrite.name),
        family: format!("{kind}s"),
        spec: rewrite.home.path.clone(),
        schema: None,
        defined_by: None,
        writes_back: false,
        cases: rewrite.cases.clone(),
    }
}
