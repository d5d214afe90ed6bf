//! Rewrites, and what forms and faults share with them.

use std::collections::{HashMap, HashSet};

use super::patterns::{self, Matched};
use super::{cases, check_identifier, one_line, rules};
use crate::diagnostic::Span;
use crate::lang::library::Library;
use crate::lang::tree::Expr;
use crate::lang::{Scope, Type, syntax};
use crate::load::{Home, Text, raw};
use crate::model::{Alternative, Outcome, Rewrite, Rule};
use crate::{Diagnostics, names};

/// The keys that rewrites, forms and faults share.
pub(super) struct Written<'a> {
    pub name: &'a Text,
    pub doc: Option<&'a Text>,
    /// With none, every node matches.
    pub pattern: Option<&'a Text>,
    pub lets: &'a raw::Map<Text>,
    pub when: Option<&'a Text>,
    /// With none, the result is the matched tensor.
    pub replace: Option<&'a Text>,
    pub span: Span,
}

pub(super) fn rewrite(
    home: &Home,
    spec: &raw::Rewrite,
    library: &Library,
    report: &mut Diagnostics,
) -> Rewrite {
    let written = Written {
        name: &spec.rewrite,
        doc: spec.doc.as_ref(),
        pattern: Some(&spec.pattern),
        lets: &spec.lets,
        when: spec.when.as_ref(),
        replace: Some(&spec.replace),
        span: spec.span,
    };
    let is_damaged = report.any_within(spec.span);
    let rewrite = check(home, &written, library, report);
    if spec.cases.is_empty() && !is_damaged {
        report
            .error(spec.rewrite.span, format!("`{}` has no cases", spec.rewrite))
            .help("add `cases:` with a little model that it applies to");
    }
    let cases = cases::check(&spec.cases, None, library, report);
    Rewrite { cases, is_late: spec.late, ..rewrite }
}

/// Reports the names that are no identifiers, or that two of these `kinds` have.
pub(super) fn check_names<'a>(
    kinds: &str,
    written: impl Iterator<Item = &'a Text>,
    report: &mut Diagnostics,
) {
    let mut places = HashMap::new();
    for name in written {
        check_identifier(name, report);
        if let Some(first) = places.insert(names::function(name.as_str()), name.span) {
            report
                .error(name.span, format!("there are two {kinds} named `{name}`"))
                .also(first, "the other is here")
                .help("rename one of the two");
        }
    }
}

/// All but the cases.
pub(super) fn check(
    home: &Home,
    spec: &Written<'_>,
    library: &Library,
    report: &mut Diagnostics,
) -> Rewrite {
    let (is_damaged, mistakes) = (report.any_within(spec.span), report.count());
    let patterns = spec.pattern.map_or(vec![None], |text| {
        patterns::alternatives(text, report).into_iter().map(|it| Some((text, it))).collect()
    });
    let each = |pattern| {
        let mut scope = Scope::new(library, report);
        scope.is_incomplete = is_damaged;
        alternative(spec, pattern, &mut scope)
    };
    let alternatives = patterns.into_iter().map(each).collect();
    report.drop_repeats(mistakes);
    Rewrite {
        name: spec.name.value.clone(),
        home: home.clone(),
        doc: spec.doc.map(one_line),
        alternatives,
        is_late: true,
        cases: Vec::new(),
    }
}

fn alternative(
    spec: &Written<'_>,
    pattern: Option<(&Text, syntax::Expr)>,
    scope: &mut Scope<'_>,
) -> Alternative {
    let is_damaged = scope.is_incomplete;
    scope.declare(Rewrite::ROOT, Type::Tensor, spec.name.span);
    let Matched { mut steps, equalities, bound } =
        pattern.map(|(text, written)| patterns::check(text, written, scope)).unwrap_or_default();

    let (mistakes, is_pattern_broken) = (scope.report.count(), scope.is_incomplete && !is_damaged);
    let lets = rules::lets(spec.lets, scope);
    let condition = spec.when.map(|text| scope.check(text, Some(&Type::Bool)));
    let replacement = spec.replace.map(|text| scope.check(text, Some(&Type::Tensor)));
    if is_pattern_broken {
        // The names that it would have bound are all unknown.
        scope.report.rewind(mistakes);
    }
    rules::check_lets_are_used(spec.lets, scope);
    for (name, span) in bound {
        if !scope.is_used(&name) && !scope.is_incomplete {
            scope
                .report
                .error(span, format!("`{name}` is never used"))
                .help("use it, or write `_` if it cannot change the result");
        }
    }
    let matched = || Expr::variable(Rewrite::ROOT, Type::Tensor);
    let rule = Rule {
        condition,
        outcome: Outcome::Value(replacement.unwrap_or_else(matched)),
        when: spec.when.map(one_line),
        then: spec.replace.map(one_line).unwrap_or_default(),
    };

    let exprs = lets.iter().map(|binding| &binding.value).chain(rule.exprs()).chain(&equalities);
    let read = exprs.flat_map(Expr::free_variables).map(str::to_owned);
    let read: HashSet<String> = read.chain(steps.iter().map(|it| it.subject.clone())).collect();
    for field in steps.iter_mut().flat_map(|step| &mut step.fields) {
        field.take_if(|name| !read.contains(name));
    }
    Alternative { steps, lets, equalities: equalities.into_iter().reduce(Expr::and), rule }
}
