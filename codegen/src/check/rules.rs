//! `let`s and rules, which ATen ops, QNN fallbacks and rewrites share.

use itertools::Itertools;
use qnnspec_vocab::{HtpArch, Interval, Precision, SdkVersion};

use super::reach::{Reach, Verdict};
use super::{check_identifier, one_line};
use crate::Diagnostics;
use crate::diagnostic::Span;
use crate::lang::syntax::{Operator, is_identifier};
use crate::lang::tree::{Expr, Kind, Limit};
use crate::lang::{Binder, Scope, Type};
use crate::load::{Text, raw};
use crate::model::{Let, Outcome, Rule};

pub(super) fn lets(written: &raw::Map<Text>, scope: &mut Scope<'_>) -> Vec<Let> {
    let each = |(name, text): (&Text, &Text)| {
        scope.is_incomplete |= !check_identifier(name, scope.report);
        let value = scope.check(text, None);
        if scope.names().contains(&name.value) {
            scope.is_incomplete = true;
            scope
                .report
                .error(name.span, format!("`{name}` is already the name of a value"))
                .help("choose another name");
        }
        scope.declare(name.as_str(), value.ty.clone(), name.span);
        Let { name: name.value.clone(), value }
    };
    written.iter().map(each).collect()
}

pub(super) fn check_lets_are_used(written: &raw::Map<Text>, scope: &mut Scope<'_>) {
    for (name, _) in written.iter() {
        if !scope.is_used(name.as_str()) && !scope.is_incomplete {
            scope.report.error(name.span, format!("`{name}` is never used")).help("remove it");
        }
    }
}

/// Rules of which one always applies. `owner` is blamed if there are none.
pub(super) fn total(
    written: &[raw::Rule],
    result: &Type,
    owner: Span,
    scope: &mut Scope<'_>,
) -> Vec<Rule> {
    let (rules, is_total) = partial(written, result, scope);
    match written.last() {
        _ if is_total || scope.is_incomplete => {}
        Some(last) => {
            let error = scope
                .report
                .error(condition_span(last), "no rule applies if the last condition fails");
            error.help(
                "end with a rule that has no condition; `reject` can say what is not supported",
            );
        }
        None => {
            scope.is_incomplete = true;
            scope
                .report
                .error(owner, "this op has no rules")
                .help("add `rules:` with a `decompose`, a `qnn` or a `reject`");
        }
    }
    rules
}

/// Rules that may all fail to apply, and whether one of them always does.
pub(super) fn partial(
    written: &[raw::Rule],
    result: &Type,
    scope: &mut Scope<'_>,
) -> (Vec<Rule>, bool) {
    let mut rules = written.iter().map(|spec| rule(spec, result, scope)).collect_vec();
    let conditions = rules.iter().map(|rule| rule.condition.clone()).collect_vec();
    let mut reach = Reach::new(&conditions, &scope.library.archs);
    for (at, spec) in written.iter().enumerate() {
        match reach.next_rule() {
            Verdict::Sometimes => {}
            Verdict::Always => rules[at].condition = None,
            // An earlier rule may have lost its condition to a mistake that was reported.
            Verdict::Never { .. }
                if written[..at].iter().any(|earlier| scope.report.any_within(earlier.span)) => {}
            Verdict::Never { hidden_by } => {
                let error = scope.report.error(condition_span(spec), "this rule can never apply");
                match hidden_by {
                    Some(earlier) => error
                        .also(
                            condition_span(&written[earlier]),
                            "this earlier rule takes every case",
                        )
                        .help("put special cases first, or remove it"),
                    None => error
                        .help("no target that gets this far meets its condition: move it up, or correct it"),
                };
            }
        }
    }
    let is_total = rules.iter().any(|rule| rule.condition.is_none());
    (rules, is_total)
}

fn condition_span(spec: &raw::Rule) -> Span {
    let written = [&spec.when, &spec.sdk, &spec.arch].into_iter().flatten().next();
    written.map_or(spec.span.first_byte(), |text| text.span)
}

fn rule(spec: &raw::Rule, result: &Type, scope: &mut Scope<'_>) -> Rule {
    let is_damaged = scope.report.any_within(spec.span);
    let (tests, texts): (Vec<Expr>, Vec<String>) = conditions(spec, scope).into_iter().unzip();
    let condition = tests.into_iter().reduce(Expr::and);
    let (outcome, then) = match (&spec.decompose, &spec.qnn, &spec.reject) {
        (Some(text), None, None) => {
            (Outcome::Value(scope.check(text, Some(result))), one_line(text))
        }
        (None, Some(call), None) => {
            let arguments = call
                .inputs
                .iter()
                .chain(call.params.iter())
                .map(|(name, text)| format!("{name} = {}", one_line(text)));
            (
                Outcome::Value(qnn_call(call, result, scope)),
                format!("qnn.{}({})", call.op, arguments.format(", ")),
            )
        }
        (None, None, Some(text)) => {
            (reject(text, condition.as_ref(), scope), format!("reject: {}", one_line(text)))
        }
        _ => {
            if !is_damaged {
                let error = scope.report.error(
                    spec.span.first_byte(),
                    "a rule has exactly one of `decompose`, `qnn` and `reject`",
                );
                error.help("start each rule with `- `, and give it one outcome");
            }
            scope.is_incomplete = true;
            (Outcome::Value(Expr::INVALID), String::new())
        }
    };
    Rule { condition, outcome, when: (!texts.is_empty()).then(|| texts.join(" && ")), then }
}

/// The terms of a rule's condition, each with its text.
fn conditions(spec: &raw::Rule, scope: &mut Scope<'_>) -> Vec<(Expr, String)> {
    let mut terms = Vec::new();
    let mut add = |field: &str, symbol: &'static str, limit: Limit, shown: String| {
        terms.push((
            Expr::new(Kind::TargetTest(Operator(symbol), limit), Type::Bool),
            format!("{field} {symbol} {shown}"),
        ));
    };
    let sdks = spec.sdk.as_ref().map(|text| scope.report.parse::<Interval<SdkVersion>>(text));
    for (symbol, version) in sdks.flatten().iter().flat_map(Interval::comparisons) {
        add("sdk", symbol, Limit::Sdk(version), version.to_string());
    }
    let archs = spec.arch.as_ref().map(|text| arch_range(text, scope));
    for (symbol, arch) in archs.flatten().iter().flat_map(Interval::comparisons) {
        add("arch", symbol, Limit::Arch(arch), arch.to_string());
    }
    if sdks == Some(None) || archs == Some(None) {
        terms.push((Expr::INVALID, String::new()));
    }
    terms.extend(
        spec.when.as_ref().map(|text| (scope.check(text, Some(&Type::Bool)), one_line(text))),
    );
    terms
}

pub(super) fn arch_range(text: &Text, scope: &mut Scope<'_>) -> Option<Interval<HtpArch>> {
    let archs: Interval<HtpArch> = scope.report.parse(text)?;
    archs
        .comparisons()
        .for_each(|(_, arch)| scope.library.check_arch(arch, text.span, scope.report));
    Some(archs)
}

/// The one precision that `word` in `text` names, or all that are `quantized`.
pub(super) fn precisions(word: &str, text: &Text, report: &mut Diagnostics) -> Vec<Precision> {
    match word.parse() {
        _ if word == raw::QUANTIZED => {
            Precision::ALL.iter().copied().filter(|it| it.is_quantized()).collect()
        }
        Ok(precision) => vec![precision],
        Err(error) => {
            report.misspelled(report.word_in(text, word), &error);
            Vec::new()
        }
    }
}

fn qnn_call(call: &raw::QnnCall, result: &Type, scope: &mut Scope<'_>) -> Expr {
    let library = scope.library;
    let Some(id) = library.resolve(&["qnn", call.op.as_str()], |_| call.op.span, scope.report)
    else {
        scope.is_incomplete = true;
        return Expr::INVALID;
    };
    let mut binder = Binder::new(&library[id]);
    for (key, text) in call.inputs.iter().chain(call.params.iter()) {
        match binder.place_key(key, scope.report) {
            Some(at) => binder.give(at, scope.check(text, Some(&library[id].params[at].ty))),
            None => drop(scope.check(text, Some(&Type::Invalid))),
        }
    }
    if library[id].result != *result {
        let message =
            format!("expected `{result}`, and `{}` gives `{}`", call.op, library[id].result);
        scope
            .report
            .error(call.op.span, message)
            .help("use `decompose` to build the result from it");
    }
    binder
        .finish(|_| call.op.span, scope.report)
        .map_or(Expr::INVALID, |given| library.call(id, given))
}

fn reject(text: &Text, condition: Option<&Expr>, scope: &mut Scope<'_>) -> Outcome {
    let mut values: Vec<Let> = Vec::new();
    for (open, _) in text.value.match_indices('{') {
        let rest = &text.value[open + 1..];
        let name = rest.split(['{', '}']).next().unwrap_or_default();
        let is_name = rest[name.len()..].starts_with('}') && is_identifier(name);
        let found = scope.read(name).filter(|value| is_name && value.ty != Type::Opaque);
        if let Some(value) = found {
            values.push(Let { name: name.to_owned(), value });
            continue;
        }
        scope.is_incomplete = true;
        let (span, known) = (scope.report.within(text, open..open + name.len() + 2), scope.names());
        if !is_name {
            let error = scope.report.error(span, "only a name can stand in braces");
            error.help("name the value under `let`, and write `{name}`");
        } else if known.iter().any(|own| own == name) {
            scope.report.error(span, format!("specs cannot read `{name}`")).help("remove it");
        } else {
            let error = scope.report.error(span, format!("unknown name `{name}`"));
            error.help("define it under `let`").suggest(name, known);
        }
    }
    let targets =
        condition.into_iter().flat_map(Expr::descendants).filter_map(|expr| match expr.kind {
            Kind::TargetTest(_, Limit::Arch(_)) => Some("arch"),
            Kind::TargetTest(_, Limit::Sdk(_)) => Some("sdk"),
            Kind::TargetTest(_, Limit::Precision(_)) | Kind::TargetField(_) => Some("precision"),
            _ => None,
        });
    let tested = condition.into_iter().flat_map(Expr::free_variables).chain(targets);
    values.extend(
        tested.filter_map(|name| Some(Let { name: name.to_owned(), value: scope.read(name)? })),
    );
    Outcome::Reject {
        message: one_line(text),
        values: values.into_iter().unique_by(|shown| shown.name.clone()).collect(),
    }
}
