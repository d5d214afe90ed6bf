//! Type checking: from written expressions to checked ones.

mod arguments;
mod calls;
mod members;
mod modes;
mod operators;
mod overloads;

use std::collections::HashMap;

use qnnspec_vocab::DType;

pub(crate) use self::arguments::Binder;
use super::Type;
use super::builtins::Rust;
use super::library::{FunctionId, Library};
use super::syntax::{self, At};
use super::tree::{Expr, Kind, Pattern, TargetField};
use crate::Diagnostics;
use crate::diagnostic::{Binding, Diagnostic, Span};
use crate::load::Text;

/// The variables that the expressions of one spec can read.
pub(crate) struct Scope<'a> {
    pub library: &'a Library,
    pub report: &'a mut Diagnostics,
    variables: Vec<Variable>,
    /// Something could not be read, so a variable that looks unused may not be.
    pub is_incomplete: bool,
    /// The function whose body this is.
    pub owner: Option<FunctionId>,
    /// By the name of its result: a node that a pattern has matched, and its arguments.
    pub matched: HashMap<String, (FunctionId, Vec<Expr>)>,
}

struct Variable {
    name: String,
    ty: Type,
    is_used: bool,
    /// Text that declares it.
    place: Span,
}

impl<'a> Scope<'a> {
    pub fn new(library: &'a Library, report: &'a mut Diagnostics) -> Self {
        let (variables, matched) = Default::default();
        Self { library, report, variables, is_incomplete: false, owner: None, matched }
    }

    /// For the body of a function, whose parameters `signature` declares.
    pub fn of(
        id: FunctionId,
        signature: Span,
        library: &'a Library,
        report: &'a mut Diagnostics,
    ) -> Self {
        let mut scope = Self { owner: Some(id), ..Self::new(library, report) };
        library[id]
            .params
            .iter()
            .for_each(|param| scope.declare(&param.name, param.ty.clone(), signature));
        scope
    }

    pub fn declare(&mut self, name: &str, ty: Type, place: Span) {
        self.variables.push(Variable { name: name.to_owned(), ty, is_used: false, place });
    }

    pub fn names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    pub fn is_used(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable.name == name && variable.is_used)
    }

    /// Checks an expression whose type must fit `wanted`, if that is given.
    pub fn check(&mut self, text: &Text, wanted: Option<&Type>) -> Expr {
        self.note_bindings(text, 0);
        match syntax::parse(text.as_str()) {
            Ok(written) => self.check_part(text, &written, wanted),
            Err(error) => {
                error.report(text, self.report);
                self.is_incomplete = true;
                Expr::INVALID
            }
        }
    }

    /// As [`Scope::check`], for an expression that was parsed from `text`.
    pub fn check_part(
        &mut self,
        text: &Text,
        written: &syntax::Expr,
        wanted: Option<&Type>,
    ) -> Expr {
        let mistakes = self.report.count();
        let mut checker = Checker { scope: self, text, closures: 0, is_guessing: false };
        let expr = match wanted {
            Some(wanted) => checker.expect(written, wanted),
            None => checker.infer(written),
        };
        let is_undecided = |inner: &Expr| inner.ty.contains(&|ty| *ty == Type::Undecided);
        if self.report.count() == mistakes
            && wanted != Some(&Type::Invalid)
            && !expr.descendants().any(|inner| inner.ty.is_invalid())
            && expr.descendants().any(is_undecided)
        {
            let error =
                self.report.error(text.span, "the type of a `[]` or a `None` in this is not known");
            error.help("write it where it meets a value of its type");
            return Expr::INVALID;
        }
        expr
    }

    /// A variable, or a part of the target.
    pub fn read(&mut self, name: &str) -> Option<Expr> {
        if let Some(variable) = self.variables.iter_mut().rfind(|variable| variable.name == name) {
            variable.is_used = true;
            return Some(Expr::variable(name, variable.ty.clone()));
        }
        let field = TargetField::ALL.into_iter().find(|(own, ..)| *own == name);
        field.map(|(_, field, ty)| Expr::new(Kind::TargetField(field), ty))
    }

    /// Tells an editor of the variables that `text` can read, from the `first` on.
    fn note_bindings(&mut self, text: &Text, first: usize) {
        let Some(bindings) = &mut self.report.bindings else { return };
        bindings.extend(self.variables[first..].iter().map(
            |Variable { name, ty, place, .. }| Binding {
                name: name.clone(),
                ty: ty.clone(),
                place: *place,
                reach: text.span,
            },
        ));
    }

    fn has(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable.name == name)
    }
}

/// Checks the expression that `text` holds.
struct Checker<'s, 'a> {
    scope: &'s mut Scope<'a>,
    text: &'s Text,
    /// How many closures it is inside.
    closures: usize,
    /// It is after the types of arguments, for a hint, and what it reports will be dropped.
    is_guessing: bool,
}

impl Checker<'_, '_> {
    fn span(&self, at: &At) -> Span {
        self.scope.report.within(self.text, at.clone())
    }

    fn error(&mut self, at: &At, message: impl Into<String>) -> &mut Diagnostic {
        let span = self.span(at);
        self.scope.report.error(span, message)
    }

    fn fail(&mut self, at: &At, message: impl Into<String>, help: impl Into<String>) -> Expr {
        self.error(at, message).help(help);
        Expr::INVALID
    }

    fn expect(&mut self, written: &syntax::Expr, wanted: &Type) -> Expr {
        self.check_op_names(written, wanted);
        let expr = self.infer(written);
        self.fit(expr, wanted, &written.at)
    }

    fn fit(&mut self, expr: Expr, wanted: &Type, at: &At) -> Expr {
        if expr.ty.fits(wanted) {
            return expr.coerce(wanted);
        }
        let help = match (&expr.ty, wanted) {
            (Type::Optional(inner), _) if inner.fits(wanted) => {
                "it may be None: use `.unwrap_or(…)`, or `if let Some(x) = …`".to_owned()
            }
            (Type::Scalar | Type::Float | Type::Bool, Type::Int) => {
                "convert it with `int(…)`".to_owned()
            }
            (Type::Scalar, Type::Float) => "convert it with `float(…)`".to_owned(),
            (Type::Int | Type::Float | Type::Scalar, Type::Bool) => {
                "compare it, as in `… != 0`".to_owned()
            }
            (found, Type::List(item)) if found.fits(item) => "put it in a list: `[…]`".to_owned(),
            _ => format!("write a value of type `{wanted}` here"),
        };
        self.fail(at, format!("expected `{wanted}`, found `{}`", expr.ty), help)
    }

    fn infer(&mut self, written: &syntax::Expr) -> Expr {
        let expr = self.infer_unbounded(written);
        if expr.ty.parts() > Type::MAX_PARTS {
            let message = format!("the type of this has more than {} parts", Type::MAX_PARTS);
            return self.fail(&written.at, message, "nest fewer lists and tuples");
        }
        expr
    }

    fn infer_unbounded(&mut self, written: &syntax::Expr) -> Expr {
        use syntax::Kind as Written;

        let at = &written.at;
        match &written.kind {
            Written::Int(value) => Expr::new(Kind::Int(*value), Type::Int),
            Written::Float(digits) => {
                Expr::new(Kind::Float(digits.parse().unwrap_or(f64::NAN)), Type::Float)
            }
            Written::Bool(value) => Expr::new(Kind::Bool(*value), Type::Bool),
            Written::Str(text) => Expr::new(Kind::Str(text.clone()), Type::Str),
            Written::Name(name) => self.name(name, at),
            Written::List(items) => {
                let inferred = items.iter().map(|item| (self.infer(item), &item.at)).collect();
                let (items, ty) = self.unify(inferred);
                Expr::new(Kind::List(items), ty.list())
            }
            Written::Tuple(items) => self.tuple(items, at),
            Written::Range(Some(start), Some(end)) => {
                let ends = vec![self.expect(start, &Type::Int), self.expect(end, &Type::Int)];
                Expr::new(Kind::Builtin(Rust::Try("range"), ends), Type::Int.list())
            }
            Written::Range(..) => self.fail(
                at,
                "this range lacks an end",
                "only a slice, `list[1..]`, may leave one out",
            ),
            Written::Unary(operator, operand) => self.unary(*operator, operand, at),
            Written::Binary(operator, left, right) => self.binary(*operator, left, right, at),
            Written::Index(list, index) => self.index(list, index),
            Written::Field(tuple, position) => self.field(tuple, *position, at),
            Written::Member(base, name) => self.member(base, name, at),
            Written::Match(subject, arms) => self.choice(subject, arms, at),
            Written::Call(call) => self.call(call, at),
            Written::If { pattern, test, then, otherwise } => {
                self.branch(pattern.as_ref(), test, then, otherwise)
            }
            Written::Let { pattern, value, body } => {
                let value = Box::new(self.infer(value));
                let (mut patterns, body) = self.with_bound(&[(pattern, &value.ty)], true, body);
                let ty = body.ty.clone();
                Expr::new(
                    Kind::Let { pattern: patterns.remove(0), value, body: Box::new(body) },
                    ty,
                )
            }
            Written::Closure(..) => {
                self.scope.is_incomplete = true;
                self.fail(
                    at,
                    "a closure cannot stand here",
                    "pass it to `map`, `filter`, `fold`, `all` or `any`",
                )
            }
        }
    }

    fn name(&mut self, name: &str, at: &At) -> Expr {
        let float = |value| Expr::new(Kind::Float(value), Type::Float);
        match (self.scope.read(name), name) {
            (Some(Expr { ty: Type::Opaque, .. }), _) => {
                self.fail(at, format!("specs cannot read `{name}`"), "list it under `ignore`")
            }
            (Some(expr), _) => expr,
            (_, "None") => Expr::new(Kind::None, Type::Undecided.optional()),
            (_, "True" | "False") => self.fail(
                at,
                format!("unknown name `{name}`"),
                format!("write `{}`", name.to_lowercase()),
            ),
            (_, "inf") => float(f64::INFINITY),
            (_, "nan") => float(f64::NAN),
            (_, "pi") => float(std::f64::consts::PI),
            _ => match DType::ALL.iter().find(|dtype| dtype.name() == name) {
                Some(&dtype) => Expr::new(Kind::DType(dtype), Type::DType),
                None if self.scope.is_incomplete && self.scope.report.may_be_unread(name) => {
                    Expr::INVALID
                }
                None => {
                    let known = self.scope.names();
                    self.scope.is_incomplete = true;
                    self.error(at, format!("unknown name `{name}`"))
                        .help("define it under `let`")
                        .suggest(name, known);
                    Expr::INVALID
                }
            },
        }
    }

    fn tuple(&mut self, items: &[syntax::Expr], at: &At) -> Expr {
        let items: Vec<Expr> = items.iter().map(|item| self.infer(item)).collect();
        if items.len() == 1 || items.len() > Type::MAX_TUPLE {
            return self.fail(
                at,
                format!("a tuple has 2 to {} items", Type::MAX_TUPLE),
                "use a list",
            );
        }
        let ty = Type::Tuple(items.iter().map(|item| item.ty.clone()).collect());
        Expr::new(Kind::Tuple(items), ty)
    }

    /// Brings values to the one type that they all fit.
    fn unify(&mut self, items: Vec<(Expr, &At)>) -> (Vec<Expr>, Type) {
        let ty =
            items.iter().fold(Type::Undecided, |ty, (item, _)| ty.join(&item.ty).unwrap_or(ty));
        (items.into_iter().map(|(item, at)| self.fit(item, &ty, at)).collect(), ty)
    }

    fn index(&mut self, written: &syntax::Expr, index: &syntax::Expr) -> Expr {
        let list = self.infer(written);
        let (rust, bounds) = match &index.kind {
            syntax::Kind::Range(Some(start), Some(end)) => {
                (Rust::Builder("between"), vec![&**start, end])
            }
            syntax::Kind::Range(Some(start), None) => (Rust::Builder("skip"), vec![&**start]),
            syntax::Kind::Range(None, Some(end)) => (Rust::Builder("take"), vec![&**end]),
            _ => (Rust::Try("at"), vec![index]),
        };
        let bounds: Vec<Expr> =
            bounds.into_iter().map(|bound| self.expect(bound, &Type::Int)).collect();
        let ty = match &list.ty {
            Type::List(item) if rust == Rust::Try("at") => (**item).clone(),
            Type::List(_) | Type::Invalid => list.ty.clone(),
            other => {
                let help =
                    "only a list can: a tuple has `.0`, and an optional needs `.unwrap_or(…)`";
                return self.fail(
                    &written.at,
                    format!("a value of type `{other}` cannot be indexed"),
                    help,
                );
            }
        };
        Expr::new(Kind::Builtin(rust, [vec![list], bounds].concat()), ty)
    }

    fn field(&mut self, tuple: &syntax::Expr, position: usize, at: &At) -> Expr {
        let tuple = self.infer(tuple);
        let ty = match &tuple.ty {
            Type::Tuple(items) if position < items.len() => items[position].clone(),
            Type::Invalid => Type::Invalid,
            other => {
                return self.fail(
                    at,
                    format!("a value of type `{other}` has no item {position}"),
                    "the items of a tuple count from 0",
                );
            }
        };
        Expr::new(Kind::Field(Box::new(tuple), position), ty)
    }

    fn branch(
        &mut self,
        pattern: Option<&syntax::Pattern>,
        test: &syntax::Expr,
        then: &syntax::Expr,
        otherwise: &syntax::Expr,
    ) -> Expr {
        let (pattern, checked_test, checked_then) = match pattern {
            None => (None, self.expect(test, &Type::Bool), self.infer(then)),
            Some(pattern) => {
                let optional = self.infer(test);
                let inner = match &optional.ty {
                    Type::Optional(inner) => (**inner).clone(),
                    Type::Invalid => Type::Invalid,
                    other => {
                        self.fail(
                            &test.at,
                            format!("a value of type `{other}` is never None"),
                            "use it as it is",
                        )
                        .ty
                    }
                };
                let (mut patterns, then) = self.with_bound(&[(pattern, &inner)], true, then);
                (patterns.pop(), optional, then)
            }
        };
        let arms = vec![(checked_then, &then.at), (self.infer(otherwise), &otherwise.at)];
        let (mut arms, ty) = self.unify(arms);
        let [otherwise, then] = [arms.remove(1), arms.remove(0)].map(Box::new);
        Expr::new(Kind::If { pattern, test: Box::new(checked_test), then, otherwise }, ty)
    }

    /// Checks `body` with the patterns' names in scope.
    fn with_bound(
        &mut self,
        bindings: &[(&syntax::Pattern, &Type)],
        must_be_used: bool,
        body: &syntax::Expr,
    ) -> (Vec<Pattern>, Expr) {
        let outer = self.scope.variables.len();
        for (pattern, ty) in bindings {
            self.declare(pattern, ty, outer);
        }
        self.scope.note_bindings(self.text, outer);
        let body = self.infer(body);
        let bound = self.scope.variables.split_off(outer);
        (
            bindings
                .iter()
                .map(|(pattern, _)| self.retire(pattern, &bound, must_be_used))
                .collect(),
            body,
        )
    }

    fn declare(&mut self, pattern: &syntax::Pattern, ty: &Type, outer: usize) {
        match (pattern, ty) {
            (syntax::Pattern::Name(name), _) if name.text == "_" => {}
            (syntax::Pattern::Name(name), _) => {
                if self.scope.variables[outer..].iter().any(|earlier| earlier.name == name.text) {
                    self.error(&name.at, format!("`{}` is bound twice", name.text))
                        .help("rename one of the two");
                }
                // Finding the exact place takes time, and only an editor has a use for it.
                let is_noted = self.scope.report.bindings.is_some();
                let place = if is_noted { self.span(&name.at) } else { self.text.span };
                self.scope.declare(&name.text, ty.clone(), place);
            }
            (syntax::Pattern::Tuple(items, _), Type::Tuple(types))
                if items.len() == types.len() =>
            {
                items.iter().zip(types).for_each(|(item, ty)| self.declare(item, ty, outer));
            }
            (syntax::Pattern::Tuple(items, at), _) => {
                if !ty.is_invalid() {
                    self.error(at, format!("this does not match a value of type `{ty}`"))
                        .help("give one name for each item of a tuple");
                }
                items.iter().for_each(|item| self.declare(item, &Type::Invalid, outer));
            }
        }
    }

    fn retire(
        &mut self,
        pattern: &syntax::Pattern,
        bound: &[Variable],
        must_be_used: bool,
    ) -> Pattern {
        match pattern {
            syntax::Pattern::Tuple(items, _) => Pattern::Tuple(
                items.iter().map(|item| self.retire(item, bound, must_be_used)).collect(),
            ),
            syntax::Pattern::Name(name)
                if bound.iter().any(|own| own.name == name.text && own.is_used) =>
            {
                Pattern::Name(name.text.clone())
            }
            syntax::Pattern::Name(name) => {
                if must_be_used && name.text != "_" && !self.scope.is_incomplete {
                    self.error(&name.at, format!("`{}` is never used", name.text))
                        .help("remove it, or write `_`");
                }
                Pattern::Blank
            }
        }
    }
}
