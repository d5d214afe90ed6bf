//! An ATen op's spec.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use qnnspec_vocab::schema::{Base, Schema};
use qnnspec_vocab::{Port, Precision};

use super::declare::ignored_names;
use super::{cases, one_line, quant, rules};
use crate::Diagnostics;
use crate::lang::library::{Function, FunctionId, Library};
use crate::lang::tree::{Expr, Kind};
use crate::lang::{Scope, Type};
use crate::load::{Home, Text, raw};
use crate::model::{Op, QnnOp, Rule, Support, WRITTEN};

/// What every op is checked against.
pub(super) struct Context<'a> {
    library: &'a Library,
    qnn_ops: &'a [QnnOp],
    twins: HashMap<&'a str, &'a raw::Twins>,
}

impl<'a> Context<'a> {
    pub fn new(
        library: &'a Library,
        qnn_ops: &'a [QnnOp],
        twins: &'a raw::Map<raw::Twins>,
    ) -> Self {
        Self {
            library,
            qnn_ops,
            twins: twins.iter().map(|(name, twins)| (name.as_str(), twins)).collect(),
        }
    }
}

pub(super) fn check(
    home: &Home,
    spec: &raw::Op,
    id: FunctionId,
    schema: Schema,
    context: &Context<'_>,
    report: &mut Diagnostics,
) -> Op {
    let (library, function) = (context.library, &context.library[id]);
    let is_damaged = report.any_within(spec.span);
    let mut scope = Scope::of(id, spec.op.span, library, report);
    scope.is_incomplete = is_damaged;
    let lets = rules::lets(&spec.lets, &mut scope);
    let rules = rules::total(&spec.rules, &function.result, spec.op.span, &mut scope);
    let write_back = spec.write_back.as_ref().map(|text| write_back(text, &schema, &mut scope));
    rules::check_lets_are_used(&spec.lets, &mut scope);
    let only_rejects = rules.iter().all(|rule| rule.value().is_none());
    check_arguments_are_used(spec, &schema, only_rejects, &mut scope);

    let mut constraints = quant::check(&spec.quant, &ports(&schema), report);
    for (rule, written) in rules.iter().zip(&spec.rules) {
        constraints.check_inherited(&inherited(rule, &schema, context), written.span, report);
    }
    if spec.cases.is_empty() && !is_damaged && !home.is_built_in {
        let error = report.error(spec.op.span, format!("`{}` has no cases", function.name));
        error.help("add `cases:` with arguments that reach each rule, such as `- randn(2, 3)`");
    }
    let twins = context.twins.get(function.name.as_str());
    let names = |texts: Option<&Vec<Text>>| {
        texts.into_iter().flatten().map(|text| text.value.clone()).collect()
    };
    Op {
        id,
        home: home.clone(),
        imprecise: imprecise(&spec.imprecise, report),
        facts: spec.facts.iter().filter_map(|text| report.parse(text)).collect(),
        defined_by: spec.defined_by.as_ref().map(one_line),
        copies_if: spec.copies_if.as_ref().map(|name| flag(name, function, report)),
        schema,
        lets,
        rules,
        write_back,
        quant: constraints.finish(),
        cases: cases::check(&spec.cases, Some(id), library, report),
        in_place: names(twins.map(|twins| &twins.in_place)),
        copies: names(twins.map(|twins| &twins.copy)),
        support: Support::default(),
    }
}

fn imprecise(written: &raw::Map<Text>, report: &mut Diagnostics) -> Vec<(Precision, String)> {
    let mut reasons = BTreeMap::new();
    for (key, reason) in written.iter() {
        if reason.value.trim().is_empty() {
            report.error(key.span, "no reason is given").help("say what is lost, and why");
        }
        let words = key.as_str().split(',');
        for precision in
            words.flat_map(|it| rules::precisions(it.trim(), key, report)).collect_vec()
        {
            if reasons.insert(precision, one_line(reason)).is_some() {
                report
                    .error(key.span, format!("{precision} has two reasons"))
                    .help("keep one of the two");
            }
        }
    }
    reasons.into_iter().collect()
}

fn flag(name: &Text, function: &Function, report: &mut Diagnostics) -> String {
    let flags = function.params.iter().filter(|param| param.ty == Type::Bool);
    let flags = flags.map(|param| &param.name).collect_vec();
    if !flags.contains(&&name.value) {
        let message = format!("`{}` has no bool argument `{name}`", function.name);
        report.error(name.span, message).suggest(name.as_str(), flags);
    }
    name.value.clone()
}

fn write_back(text: &Text, schema: &Schema, scope: &mut Scope<'_>) -> Expr {
    let viewable = [Type::Tensor, Type::Tensor.list()];
    if schema.arguments.first().is_none_or(|first| !viewable.contains(&Type::from(&first.ty)))
        || schema.returns.is_empty()
    {
        let error = scope.report.error(text.span, format!("`{}` is not a view", schema.op_name()));
        error.help("remove `write_back`: only an op whose result can share the memory of its first argument has one");
    }
    if let Some(taken) = WRITTEN
        .into_iter()
        .map(|(name, _)| name)
        .find(|name| scope.names().iter().any(|own| own == name))
    {
        scope
            .report
            .error(text.span, format!("`write_back` has its own `{taken}`"))
            .help("rename the `let`");
    }
    WRITTEN.into_iter().for_each(|(name, ty)| scope.declare(name, ty, text.span));
    let expr = scope.check(text, Some(&Type::Tensor));
    if !scope.is_used("updated") && !scope.is_incomplete {
        scope
            .report
            .error(text.span, "this drops what was written")
            .help("use `updated`, the view's new value");
    }
    expr
}

fn check_arguments_are_used(
    spec: &raw::Op,
    schema: &Schema,
    only_rejects: bool,
    scope: &mut Scope<'_>,
) {
    let names = || schema.arguments.iter().map(|argument| argument.name.as_str());
    let mut is_certain = !scope.is_incomplete && !only_rejects;
    for (key, name) in ignored_names(spec) {
        let span = scope.report.word_in(key, name);
        if schema.argument(name).is_none() {
            is_certain = false;
            scope
                .report
                .error(span, format!("`{}` has no argument `{name}`", schema.op_name()))
                .suggest(name, names());
        } else if scope.is_used(name) {
            scope
                .report
                .error(span, format!("`{name}` is ignored, and yet it is used"))
                .help("remove it from `ignore`");
        }
    }
    for (_, reason) in spec.ignore.iter().filter(|(_, reason)| reason.value.is_empty()) {
        scope
            .report
            .error(reason.span, "no reason is given")
            .help("say why it cannot change the result");
    }
    for name in names()
        .filter(|name| is_certain && ignored_names(spec).all(|(_, ignored)| ignored != *name))
    {
        if !scope.is_used(name) {
            let span = scope.report.word_in(&spec.op, name);
            let error = scope.report.error(span, format!("the argument `{name}` is never used"));
            error.help("use it in a rule, or list it under `ignore` with the reason");
        }
    }
}

/// The tensors that quant constraints can name.
fn ports(schema: &Schema) -> Vec<(String, Port)> {
    let arguments = schema
        .arguments
        .iter()
        .enumerate()
        .filter(|(_, argument)| argument.ty.base == Base::Tensor);
    let results = schema.returns.iter().enumerate().map(|(at, result)| {
        let numbered = if at == 0 { "output".to_owned() } else { format!("output{at}") };
        (result.name.clone().unwrap_or(numbered), Port::Output(at))
    });
    arguments
        .map(|(at, argument)| (argument.name.clone(), Port::Input(at)))
        .chain(results)
        .collect()
}

/// If a rule ends in a QNN op: that op, and which of the ATen op's ports each of its own is.
fn inherited<'a>(
    rule: &Rule,
    schema: &Schema,
    context: &Context<'a>,
) -> Option<(&'a QnnOp, HashMap<Port, Port>)> {
    let Kind::Call(callee, arguments) = &rule.value()?.kind else { return None };
    let qnn_op = context.qnn_ops.iter().find(|op| op.id == *callee)?;
    let argument = |expr: &Expr| {
        let plain = if let Kind::Some(inner) = &expr.kind { inner } else { expr };
        let Kind::Variable(name) = &plain.kind else { return None };
        schema.arguments.iter().position(|argument| argument.name == *name)
    };
    let inputs = arguments
        .iter()
        .enumerate()
        .filter_map(|(at, expr)| Some((Port::Input(at), Port::Input(argument(expr)?))));
    let outputs = (0..qnn_op.outputs.len()).map(|at| (Port::Output(at), Port::Output(at)));
    Some((qnn_op, inputs.chain(outputs).collect()))
}
