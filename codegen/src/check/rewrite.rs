//! Rewrites: a pattern of QNN ops becomes a list of steps that bind variables.

use std::collections::HashMap;

use itertools::Itertools;

use super::{cases, check_identifier, one_line, rules};
use crate::diagnostic::Span;
use crate::lang::library::{FunctionKind, Library};
use crate::lang::syntax::{self, At, Call, Operator, Pattern};
use crate::lang::tree::{Expr, Kind};
use crate::lang::{Binder, Scope, Type};
use crate::load::{Home, Text, raw};
use crate::model::{Outcome, Rewrite, Rule, Step};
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
    let is_damaged = report.any_within(spec.span);
    let mut scope = Scope::new(library, report);
    scope.is_incomplete = is_damaged;
    scope.declare(Rewrite::ROOT, Type::Tensor);
    let mut matcher = Matcher {
        text: spec.pattern.unwrap_or(spec.name),
        scope: &mut scope,
        named: HashMap::new(),
        steps: Vec::new(),
        equalities: Vec::new(),
        bound: Vec::new(),
    };
    if spec.pattern.is_some() {
        matcher.whole();
    }
    let Matcher { steps, equalities, bound, .. } = matcher;

    let (mistakes, is_pattern_broken) = (scope.report.count(), scope.is_incomplete && !is_damaged);
    let lets = rules::lets(spec.lets, &mut scope);
    let condition = spec.when.map(|text| scope.check(text, Some(&Type::Bool)));
    let replacement = spec.replace.map(|text| scope.check(text, Some(&Type::Tensor)));
    if is_pattern_broken {
        // The names that it would have bound are all unknown.
        scope.report.rewind(mistakes);
    }
    rules::check_lets_are_used(spec.lets, &mut scope);
    for (name, span) in bound {
        if !scope.is_used(&name) && !scope.is_incomplete {
            scope
                .report
                .error(span, format!("`{name}` is never used"))
                .help("use it, or write `_` if it cannot change the result");
        }
    }
    let matched = || Expr::variable(Rewrite::ROOT, Type::Tensor);
    Rewrite {
        name: spec.name.value.clone(),
        home: home.clone(),
        doc: spec.doc.map(one_line),
        steps,
        lets,
        equalities: equalities.into_iter().reduce(Expr::and),
        rule: Rule {
            condition,
            outcome: Outcome::Value(replacement.unwrap_or_else(matched)),
            when: spec.when.map(one_line),
            then: spec.replace.map(one_line).unwrap_or_default(),
        },
        is_late: true,
        cases: Vec::new(),
    }
}

struct Matcher<'s, 'a> {
    text: &'s Text,
    scope: &'s mut Scope<'a>,
    /// Parts that a `let` names, and that are not matched yet.
    named: HashMap<String, syntax::Expr>,
    steps: Vec<Step>,
    equalities: Vec<Expr>,
    /// The author's names for arguments, which must be used.
    bound: Vec<(String, Span)>,
}

impl Matcher<'_, '_> {
    fn whole(&mut self) {
        let mut written = match syntax::parse(self.text.as_str()) {
            Ok(written) => written,
            Err(error) => {
                self.scope.is_incomplete = true;
                return error.report(self.text, self.scope.report);
            }
        };
        while let syntax::Kind::Let { pattern: Pattern::Name(name), value, body } = written.kind {
            self.named.insert(name.text, *value);
            written = *body;
        }
        self.op(&written, Rewrite::ROOT);
        for (name, part) in std::mem::take(&mut self.named)
            .into_iter()
            .filter(|_| !self.scope.is_incomplete)
            .collect_vec()
        {
            self.fail(
                &part.at,
                format!("`{name}` is not part of the pattern"),
                "use it below, or remove it",
            );
        }
    }

    fn op(&mut self, written: &syntax::Expr, subject: &str) {
        let library = self.scope.library;
        let Some((path, arguments)) = op_call(written) else {
            return self.fail(
                &written.at,
                "expected a QNN op".to_owned(),
                "a pattern is written `qnn.Relu(qnn.Conv2d(x, …))`",
            );
        };
        let place = |report: &Diagnostics| report.within(self.text, written.at.clone());
        let Some(id) = library.resolve(&path, place, self.scope.report) else {
            self.scope.is_incomplete = true;
            return;
        };
        let function = &library[id];
        if function.kind != FunctionKind::Qnn || function.result != Type::Tensor {
            let help = "match the QNN ops that it is lowered to, as its snapshot shows them";
            return self.fail(
                &written.at,
                "a pattern matches QNN ops with one output".to_owned(),
                help,
            );
        }
        let mut binder = Binder::new(function);
        for argument in arguments {
            if let Some(at) = binder.place_written(argument, self.text, self.scope.report) {
                binder.give(at, &argument.value);
            }
        }
        let Some(given) = binder.finish(place, self.scope.report) else {
            self.scope.is_incomplete = true;
            return;
        };
        let step = self.steps.len();
        self.steps.push(Step { op: id, subject: subject.to_owned(), fields: Vec::new() });
        for (param, written) in function.params.iter().zip(given) {
            let spare =
                Expr::variable(&format!("{}_of_op{}", param.name, step + 1), param.ty.clone());
            let variable = match written {
                Some(written) => self.argument(written, spare),
                None => self.equal(spare, param.default.clone().unwrap_or(Expr::INVALID)),
            };
            self.steps[step].fields.push(variable);
        }
    }

    /// Gives the variable that the argument is bound to: the author's, or else `spare`.
    fn argument(&mut self, written: &syntax::Expr, spare: Expr) -> Option<String> {
        let Kind::Variable(spare_name) = spare.kind.clone() else { return None };
        match &written.kind {
            syntax::Kind::Name(name) if name == "_" => None,
            syntax::Kind::Name(name) if name != "None" && !self.scope.names().contains(name) => {
                self.scope.declare(name, spare.ty.clone());
                match self.named.remove(name) {
                    Some(part) => self.nested(&part, name, &spare.ty),
                    None => self.bound.push((
                        name.clone(),
                        self.scope.report.within(self.text, written.at.clone()),
                    )),
                }
                Some(name.clone())
            }
            _ if op_call(written).is_some() => {
                self.nested(written, &spare_name, &spare.ty);
                Some(spare_name)
            }
            _ => {
                let value = self.scope.check_part(self.text, written, Some(&spare.ty));
                if matches!(value.kind, Kind::Widen(_)) && spare.ty == Type::Tensor {
                    self.fail(
                        &written.at,
                        "a number does not match a tensor".to_owned(),
                        "name it, and test its value under `when`",
                    );
                }
                self.equal(spare, value)
            }
        }
    }

    fn nested(&mut self, written: &syntax::Expr, subject: &str, ty: &Type) {
        if *ty != Type::Tensor {
            return self.fail(
                &written.at,
                format!("an op does not match the type `{ty}`"),
                "give it a name",
            );
        }
        self.op(written, subject);
    }

    fn equal(&mut self, variable: Expr, value: Expr) -> Option<String> {
        let Kind::Variable(name) = variable.kind.clone() else { return None };
        let test = match value.kind {
            Kind::Bool(true) => variable.kind,
            Kind::Bool(false) => Kind::Unary(Operator("!"), Box::new(variable)),
            Kind::None => {
                Kind::Builtin(crate::lang::builtins::Rust::Method("is_none"), vec![variable])
            }
            _ => Kind::Binary(Operator("=="), Box::new(variable), Box::new(value)),
        };
        self.equalities.push(Expr::new(test, Type::Bool));
        Some(name)
    }

    fn fail(&mut self, at: &At, message: String, help: &str) {
        self.scope.is_incomplete = true;
        let span = self.scope.report.within(self.text, at.clone());
        self.scope.report.error(span, message).help(help);
    }
}

fn op_call(written: &syntax::Expr) -> Option<(Vec<&str>, &[syntax::Argument])> {
    let syntax::Kind::Call(Call { receiver: Some(receiver), name, arguments }) = &written.kind
    else {
        return None;
    };
    Some(([receiver.dotted()?, vec![&name.text]].concat(), arguments))
}
