//! The checked specs. Emitters read only this, and so cannot fail.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use qnnspec_vocab::schema::Schema;
use qnnspec_vocab::{
    Arch, Change, Constraint, HtpArch, Interval, Layout, ParamType, Port, Precision, SdkVersion,
    Soc, Targets, WireType,
};
use serde::Serialize;

use crate::lang::library::{FunctionId, Library};
use crate::lang::tree::Expr;
use crate::load::Home;

#[derive(Default)]
pub(crate) struct Model {
    pub library: Library,
    pub ops: Vec<Op>,
    pub qnn_ops: Vec<QnnOp>,
    pub helpers: Vec<Helper>,
    pub rewrites: Vec<Rewrite>,
    pub forms: Vec<Form>,
    pub faults: Vec<Fault>,
    pub socs: Vec<(Home, Soc)>,
    pub archs: Vec<(Home, Arch)>,
    pub catalog: BTreeMap<String, serde_yaml::Value>,
    /// A message for each helper that hides a built-in one.
    pub warnings: Vec<String>,
}

pub(crate) struct Op {
    pub id: FunctionId,
    pub home: Home,
    pub schema: Schema,
    pub lets: Vec<Let>,
    pub rules: Vec<Rule>,
    pub write_back: Option<Expr>,
    /// [`Port::Input`] counts the schema's arguments.
    pub quant: Vec<Quant>,
    pub cases: Vec<Case>,
    pub in_place: Vec<String>,
    pub copies: Vec<String>,
    pub support: Support,
}

/// What follows for an op from all that its rules can call.
#[derive(Default)]
pub(crate) struct Support {
    pub qnn_ops: Vec<String>,
    pub gaps: Vec<Gap>,
}

/// Targets on which an op is not supported.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Gap {
    pub precisions: Vec<Precision>,
    pub arch: Interval<HtpArch>,
    pub sdk: Interval<SdkVersion>,
    pub reason: String,
}

pub(crate) struct Let {
    pub name: String,
    pub value: Expr,
}

pub(crate) struct Rule {
    pub condition: Option<Expr>,
    pub outcome: Outcome,
    /// The condition as written, on one line.
    pub when: Option<String>,
    /// The outcome as written, on one line.
    pub then: String,
}

pub(crate) enum Outcome {
    Value(Expr),
    /// `values` are those that the message or the condition names.
    Reject {
        message: String,
        values: Vec<Let>,
    },
}

impl Rule {
    pub fn value(&self) -> Option<&Expr> {
        if let Outcome::Value(value) = &self.outcome { Some(value) } else { None }
    }

    /// Its condition, and what its outcome evaluates.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let outcome = match &self.outcome {
            Outcome::Value(value) => vec![value],
            Outcome::Reject { values, .. } => values.iter().map(|shown| &shown.value).collect(),
        };
        self.condition.iter().chain(outcome)
    }
}

/// For each rule, the `let`s that are first needed by its condition, and those that only its
/// outcome needs, each in the order written.
pub(crate) fn schedule<'a>(lets: &'a [Let], rules: &[Rule]) -> Vec<[Vec<&'a Let>; 2]> {
    let mut is_evaluated = vec![false; lets.len()];
    let each = |rule: &Rule| {
        let before = needed(lets, rule.condition.iter(), &mut is_evaluated);
        [before, needed(lets, rule.exprs(), &mut is_evaluated.clone())]
    };
    rules.iter().map(each).collect()
}

/// The `let`s that `exprs` need and that are not evaluated yet, which are then marked as such.
pub(crate) fn needed<'a, 'e>(
    lets: &'a [Let],
    exprs: impl Iterator<Item = &'e Expr>,
    is_evaluated: &mut [bool],
) -> Vec<&'a Let> {
    let mut wanted: Vec<String> = exprs.flat_map(Expr::free_variables).map(str::to_owned).collect();
    let mut found = Vec::new();
    for (binding, is_evaluated) in lets.iter().zip(is_evaluated).rev() {
        if wanted.contains(&binding.name) && !std::mem::replace(is_evaluated, true) {
            wanted.extend(binding.value.free_variables().into_iter().map(str::to_owned));
            found.insert(0, binding);
        }
    }
    found
}

pub(crate) struct Quant {
    pub port: Port,
    pub constraint: Constraint<Port>,
    /// As written: `output: same_as(data)`.
    pub text: String,
}

/// A test case of an op or a rewrite.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// As written, on one line.
    pub text: String,
    /// The little model that it stands for. docs/testing.md has the format.
    pub program: serde_json::Value,
    /// Part of the message that it must be refused with.
    pub rejects: Option<String>,
}

pub(crate) struct QnnOp {
    pub id: FunctionId,
    pub home: Home,
    pub name: String,
    pub vendor_name: String,
    pub layout: Layout,
    pub commutative: bool,
    pub inputs: Vec<Input>,
    pub params: Vec<Param>,
    /// With the literal that is always passed.
    pub fixed_params: Vec<(Param, Expr)>,
    pub outputs: Vec<Output>,
    /// Each with its text.
    pub requires: Vec<(Expr, String)>,
    pub identity_when: Option<Expr>,
    pub fallback: Vec<Rule>,
    pub quant: Vec<Quant>,
    pub support: Vec<Row>,
    /// By input: the sizes that its indices must be below.
    pub index_limits: Vec<(usize, Expr)>,
    pub work: Option<Expr>,
    pub fuses_after: Vec<String>,
    pub works_in_output: bool,
    pub fp16_bits: Option<Expr>,
}

#[derive(Clone)]
pub(crate) struct Input {
    pub name: String,
    pub rank: Option<RangeInclusive<usize>>,
    pub like: Option<usize>,
    pub constant: bool,
    pub own_layout: bool,
}

pub(crate) struct Param {
    pub name: String,
    pub ty: ParamType,
    pub role: Option<Role>,
}

pub(crate) enum Role {
    Axis,
    Axes,
    /// `None` stands for the size of the axis.
    PerAxis(Vec<Option<i64>>),
}

pub(crate) struct Output {
    pub name: String,
    pub shape: Expr,
    pub dtype: Expr,
}

pub(crate) struct Row {
    /// One for each input, then one for each output.
    pub types: Vec<WireType>,
    pub arch: Interval<HtpArch>,
    pub sdk: Interval<SdkVersion>,
    pub source: Option<String>,
}

pub(crate) struct Helper {
    pub id: FunctionId,
    pub home: Home,
    pub doc: Option<String>,
    pub body: Expr,
}

pub(crate) struct Rewrite {
    pub name: String,
    pub home: Home,
    pub doc: Option<String>,
    /// The first is about the variable [`Rewrite::ROOT`], and each binds variables for later ones.
    pub steps: Vec<Step>,
    pub lets: Vec<Let>,
    /// What the pattern itself demands of the variables.
    pub equalities: Option<Expr>,
    /// The condition and the replacement.
    pub rule: Rule,
    pub is_late: bool,
    pub cases: Vec<Case>,
}

impl Rewrite {
    pub const ROOT: &str = "matched";
}

pub(crate) struct Form {
    /// Gives the matched tensor itself, unless the change is a replacement.
    pub rewrite: Rewrite,
    pub change: Change,
    pub cost: u32,
}

pub(crate) struct Fault {
    /// Its cases are the reproducers. It gives the matched tensor itself if there is a `form`.
    pub rewrite: Rewrite,
    pub form: Option<String>,
    pub occurs: Vec<Targets<Vec<Precision>>>,
}

/// The variable `subject` must be the output of an `op`.
pub(crate) struct Step {
    pub op: FunctionId,
    pub subject: String,
    /// The variable that each of the op's arguments is bound to.
    pub fields: Vec<Option<String>>,
}
