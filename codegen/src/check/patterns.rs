//! A pattern of QNN ops becomes a list of steps that bind variables.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};

use crate::Diagnostics;
use crate::diagnostic::Span;
use crate::lang::library::FunctionKind;
use crate::lang::syntax::{self, Argument, At, Call, Operator, Pattern};
use crate::lang::tree::{Expr, Kind};
use crate::lang::{Binder, Scope, Type};
use crate::load::Text;
use crate::model::{Rewrite, Step};

/// Each is checked, and generated, on its own.
const MAX_ALTERNATIVES: usize = 32;

#[derive(Default)]
pub(super) struct Matched {
    pub steps: Vec<Step>,
    pub equalities: Vec<Expr>,
    /// The author's names for arguments, which must be used.
    pub bound: Vec<(String, Span)>,
}

/// The patterns without a `|` that `text` stands for. There are none if it has a mistake.
pub(super) fn alternatives(text: &Text, report: &mut Diagnostics) -> Vec<syntax::Expr> {
    let written = syntax::parse(text.as_str()).map_err(|error| error.report(text, report));
    let all = written.map(|written| multiplied_out(&written)).unwrap_or_default();
    if all.len() > MAX_ALTERNATIVES {
        let message = format!("a pattern has at most {MAX_ALTERNATIVES} alternatives");
        report.error(text.span, message).help("name the operand, and test it with `computed_by`");
        return Vec::new();
    }
    all
}

/// It stops at one more than the limit.
fn multiplied_out(written: &syntax::Expr) -> Vec<syntax::Expr> {
    use syntax::Kind::{Binary, Let};

    fn bounded<T>(items: impl Iterator<Item = T>) -> Vec<T> {
        items.take(MAX_ALTERNATIVES + 1).collect()
    }
    let with = |kind| syntax::Expr { kind, at: written.at.clone() };
    match &written.kind {
        Binary(Operator("|"), left, right) if op_call(right).is_some() => {
            bounded(multiplied_out(left).into_iter().chain(multiplied_out(right)))
        }
        Let { pattern, value, body } => {
            bounded(iproduct!(multiplied_out(value), multiplied_out(body)).map(|(value, body)| {
                with(Let { pattern: pattern.clone(), value: value.into(), body: body.into() })
            }))
        }
        syntax::Kind::Call(call) if op_call(written).is_some() => {
            let each = |Argument { name, value }: &Argument| {
                let values = multiplied_out(value).into_iter();
                values.map(|value| Argument { name: name.clone(), value }).collect_vec()
            };
            let choices = call.arguments.iter().map(each).multi_cartesian_product();
            bounded(
                choices
                    .map(|arguments| with(syntax::Kind::Call(Call { arguments, ..call.clone() }))),
            )
        }
        _ => vec![written.clone()],
    }
}

/// Declares the names that one of the [`alternatives`] of `text` binds.
pub(super) fn check(text: &Text, written: syntax::Expr, scope: &mut Scope<'_>) -> Matched {
    let mut matcher = Matcher { text, scope, named: HashMap::new(), found: Matched::default() };
    matcher.whole(written);
    matcher.found
}

struct Matcher<'s, 'a> {
    text: &'s Text,
    scope: &'s mut Scope<'a>,
    /// Parts that a `let` names, and that are not matched yet.
    named: HashMap<String, syntax::Expr>,
    found: Matched,
}

impl Matcher<'_, '_> {
    fn whole(&mut self, mut written: syntax::Expr) {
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
        let blank =
            syntax::Expr { kind: syntax::Kind::Name("_".to_owned()), at: written.at.clone() };
        let has_rest = arguments.last().is_some_and(Argument::is_rest);
        let mut binder = Binder::new(function);
        for argument in &arguments[..arguments.len() - usize::from(has_rest)] {
            if let Some(at) = binder.place_written(argument, self.text, self.scope.report) {
                binder.give(at, &argument.value);
            }
        }
        if has_rest {
            binder.give_rest(|_| &blank);
        }
        let Some(given) = binder.finish(place, self.scope.report) else {
            self.scope.is_incomplete = true;
            return;
        };
        let step = self.found.steps.len();
        self.found.steps.push(Step { op: id, subject: subject.to_owned(), fields: Vec::new() });
        let mut variables = Vec::new();
        for (param, written) in function.params.iter().zip(given) {
            let spare =
                Expr::variable(&format!("{}_of_op{}", param.name, step + 1), param.ty.clone());
            let variable = match written {
                Some(written) => self.argument(written, spare),
                None => self.equal(spare, param.default.clone().unwrap_or(Expr::INVALID)),
            };
            variables.push(
                variable.as_ref().map_or(Expr::INVALID, |it| Expr::variable(it, param.ty.clone())),
            );
            self.found.steps[step].fields.push(variable);
        }
        self.scope.matched.insert(subject.to_owned(), (id, variables));
    }

    /// Gives the variable that the argument is bound to: the author's, or else `spare`.
    fn argument(&mut self, written: &syntax::Expr, spare: Expr) -> Option<String> {
        let Kind::Variable(spare_name) = spare.kind.clone() else { return None };
        match &written.kind {
            syntax::Kind::Name(name) if name == "_" => Some(spare_name),
            syntax::Kind::Name(name) if name != "None" && !self.scope.names().contains(name) => {
                self.scope.declare(name, spare.ty.clone(), self.text.span);
                match self.named.remove(name) {
                    Some(part) => self.nested(&part, name, &spare.ty),
                    None => self.found.bound.push((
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
        self.found.equalities.push(Expr::new(test, Type::Bool));
        Some(name)
    }

    fn fail(&mut self, at: &At, message: String, help: &str) {
        self.scope.is_incomplete = true;
        let span = self.scope.report.within(self.text, at.clone());
        self.scope.report.error(span, message).help(help);
    }
}

fn op_call(written: &syntax::Expr) -> Option<(Vec<&str>, &[Argument])> {
    let syntax::Kind::Call(Call { receiver: Some(receiver), name, arguments }) = &written.kind
    else {
        return None;
    };
    Some(([receiver.dotted()?, vec![&name.text]].concat(), arguments))
}
