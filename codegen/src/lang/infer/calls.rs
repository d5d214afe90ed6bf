//! Calls of ops, helpers and built-ins.

use itertools::Itertools;

use super::{Binder, Checker};
use crate::Diagnostics;
use crate::diagnostic::{Span, quoted};
use crate::lang::Type;
use crate::lang::builtins::{BUILTINS, Builtin, Rust};
use crate::lang::library::{FunctionId, FunctionKind, Library};
use crate::lang::syntax::{self, Argument, At, Call};
use crate::lang::tree::{Expr, Kind};

/// A `fold` may be checked twice, so the work doubles with each level.
const MAX_NESTED_CLOSURES: usize = 8;

impl Library {
    /// The op that `aten.relu`, `aten.mean.dim` or `qnn.Conv2d` names.
    pub fn resolve(
        &self,
        path: &[&str],
        place: impl FnOnce(&Diagnostics) -> Span,
        report: &mut Diagnostics,
    ) -> Option<FunctionId> {
        let name = path.join(".");
        let found =
            self.by_name.get(&name).or_else(|| self.by_name.get(&format!("{name}.default")));
        if found.is_none() && !path.get(1).is_some_and(|word| report.may_be_unread(word)) {
            let known = self.by_name.keys().filter(|own| own.contains('.'));
            let known = known.map(|own| own.strip_suffix(".default").unwrap_or(own)).collect_vec();
            let overloads = known
                .iter()
                .filter(|own| own.split('.').take(2).eq(path.iter().copied().take(2)))
                .collect_vec();
            let folder = if path[0] == "qnn" { "specs/qnn/" } else { "specs/ops/" };
            let error = report.error(place(report), format!("unknown op `{name}`"));
            error.help(format!("write its spec under `{folder}`"));
            match overloads[..] {
                [] => error.suggest(&name, &known),
                [only] => error.help(format!("did you mean `{only}`?")),
                _ => error.suggest(&name, overloads),
            };
        }
        found.copied()
    }

    /// A call with defaults for the arguments that were not given.
    pub fn call(&self, id: FunctionId, given: Vec<Option<Expr>>) -> Expr {
        let function = &self[id];
        let arguments =
            given.into_iter().zip(&function.params).filter(|(_, param)| !param.is_ignored);
        let arguments = arguments
            .map(|(given, param)| given.or_else(|| param.default.clone()).unwrap_or(Expr::INVALID));
        Expr::new(Kind::Call(id, arguments.collect()), function.result.clone())
    }
}

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, at: &At) -> Expr {
        let library = self.scope.library;
        if let Some(path) = self.op_path(call) {
            let place = |report: &Diagnostics| report.within(self.text, at.start..call.name.at.end);
            return match library.resolve(&path, place, self.scope.report) {
                Some(id) => self.call_function(id, &call.arguments, None, at),
                None => self.give_up(&call.arguments),
            };
        }
        let receiver =
            call.receiver.as_deref().map(|value| Argument { name: None, value: value.clone() });
        let arguments = receiver.into_iter().chain(call.arguments.iter().cloned()).collect_vec();
        let name = call.name.text.as_str();
        let overloads = BUILTINS.iter().filter(|builtin| builtin.name == name).collect_vec();
        if let Some((rest, given)) = arguments.split_last()
            && rest.is_rest()
            && let Some((id, matched)) = self.scope.matched.get(name).cloned()
        {
            return self.call_function(id, given, Some(&matched), at);
        }
        match (library.find(name, self.text.span.file), &arguments[..]) {
            (Some(id), _) if library[id].kind == FunctionKind::Modes => {
                self.mode_of(id, &arguments, at)
            }
            (Some(id), _) => self.call_function(id, &arguments, None, at),
            (_, [Argument { name: None, value }]) if name == "Some" => {
                let inner = self.infer(value);
                let ty = inner.ty.clone().optional();
                Expr::new(Kind::Some(Box::new(inner)), ty)
            }
            _ if !overloads.is_empty() => self.call_builtin(&overloads, &arguments, &call.name.at),
            _ => {
                if !self.scope.report.may_be_unread(name) {
                    let helpers = library.visible(self.text.span.file);
                    let helpers = helpers.filter(|function| !function.name.contains('.'));
                    let known = helpers
                        .map(|helper| &helper.name)
                        .chain(BUILTINS.iter().map(|builtin| &builtin.name));
                    let error = self.error(&call.name.at, format!("unknown function `{name}`"));
                    error.help(format!("an op is called as `aten.{name}(…)`; a helper is defined in `helpers.yaml`")).suggest(name, known);
                }
                self.give_up(&arguments)
            }
        }
    }

    /// `["aten", "mean", "dim"]`, unless the receiver is a value.
    fn op_path<'c>(&self, call: &'c Call) -> Option<Vec<&'c str>> {
        let mut path = call.receiver.as_ref()?.dotted()?;
        let prefix = format!("{}.", path[0]);
        let mut later_names = self.scope.library.by_name.range(prefix.clone()..);
        let is_namespace = ["aten", "qnn"].contains(&path[0])
            || later_names.next().is_some_and(|(name, _)| name.starts_with(&prefix));
        // `Padding.zeros.f()` is a call on a mode.
        let is_value = self.scope.has(path[0])
            || (path.len() > 1
                && self.scope.library.find_type(path[0], self.text.span.file).is_some());
        let is_op = !is_value && (is_namespace || path.len() > 1);
        path.push(&call.name.text);
        is_op.then_some(path)
    }

    /// Still checks the arguments of a call that cannot be made.
    fn give_up(&mut self, arguments: &[Argument]) -> Expr {
        for Argument { value, .. } in arguments {
            match value.kind {
                syntax::Kind::Closure(..) => self.scope.is_incomplete = true,
                _ => drop(self.infer(value)),
            }
        }
        Expr::INVALID
    }

    /// `matched` has the arguments of a node that a pattern has matched, for those not given.
    fn call_function(
        &mut self,
        id: FunctionId,
        arguments: &[Argument],
        matched: Option<&[Expr]>,
        at: &At,
    ) -> Expr {
        let (library, mistakes) = (self.scope.library, self.scope.report.count());
        let id = library[id].original.filter(|_| self.scope.owner == Some(id)).unwrap_or(id);
        let mut binder = Binder::new(&library[id]);
        for argument in arguments {
            match binder.place_written(argument, self.text, self.scope.report) {
                Some(place) => {
                    binder.give(place, self.expect(&argument.value, &library[id].params[place].ty))
                }
                None => drop(self.give_up(std::slice::from_ref(argument))),
            }
        }
        if let Some(matched) = matched {
            binder.give_rest(|place| {
                matched[place]
                    .free_variables()
                    .into_iter()
                    .for_each(|name| drop(self.scope.read(name)));
                matched[place].clone()
            });
        }
        let given = binder.finish(|report| report.within(self.text, at.clone()), self.scope.report);
        self.offer_overload(id, arguments, mistakes);
        match given {
            Some(given) => library.call(id, given),
            None => Expr::new(Kind::Invalid, library[id].result.clone()),
        }
    }

    fn call_builtin(&mut self, overloads: &[&Builtin], arguments: &[Argument], at: &At) -> Expr {
        if let Some(name) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            self.error(&name.at, "a built-in takes its arguments by position")
                .help(format!("remove `{} =`", name.text));
        }
        let (closure, plain) = match arguments.split_last() {
            Some((
                Argument {
                    value: syntax::Expr { kind: syntax::Kind::Closure(params, body), .. },
                    ..
                },
                plain,
            )) => (Some((params.as_slice(), &**body)), plain),
            _ => (None, arguments),
        };
        let values = plain.iter().map(|argument| self.infer(&argument.value)).collect_vec();
        let arity = closure.map(|(params, _)| params.len());
        let chosen = overloads
            .iter()
            .find_map(|builtin| Some((*builtin, instantiate(builtin, &values, arity)?)));
        let is_invalid = values.iter().any(|value| value.ty.is_invalid());
        let Some((builtin, mut generics)) = chosen.filter(|_| !is_invalid) else {
            if !is_invalid {
                let found = values
                    .iter()
                    .map(|value| value.ty.to_string())
                    .chain(arity.map(|_| "a closure".to_owned()))
                    .join(", ");
                self.error(at, format!("`{}` does not take ({found})", overloads[0].name)).help(
                    format!(
                        "call it as {}",
                        quoted(overloads.iter().map(|builtin| builtin.signature))
                    ),
                );
            }
            self.scope.is_incomplete |= closure.is_some();
            return Expr::INVALID;
        };
        for (argument, ty) in plain.iter().zip(&builtin.params) {
            self.check_op_names(&argument.value, ty);
        }
        let closure = closure
            .zip(builtin.params.last())
            .map(|((params, body), ty)| self.closure(params, body, ty, &mut generics));
        let mut values = values
            .into_iter()
            .zip(&builtin.params)
            .map(|(value, ty)| value.coerce(&ty.substitute(&generics)))
            .collect_vec();
        values.extend(closure);
        match builtin.rust {
            Rust::Identity => values.remove(0),
            rust => Expr::new(Kind::Builtin(rust, values), builtin.result.substitute(&generics)),
        }
    }

    fn closure(
        &mut self,
        params: &[syntax::Pattern],
        body: &syntax::Expr,
        ty: &Type,
        generics: &mut [Type; 2],
    ) -> Expr {
        let Type::Function(param_types, result) = ty else { return Expr::INVALID };
        if self.closures == MAX_NESTED_CLOSURES {
            self.scope.is_incomplete = true;
            return self.fail(
                &body.at,
                format!("closures nest at most {MAX_NESTED_CLOSURES} deep"),
                "move the inner ones to a helper",
            );
        }
        let substituted = |generics: &[Type; 2]| {
            param_types.iter().map(|ty| ty.substitute(generics)).collect_vec()
        };
        let check = |checker: &mut Self, types: &[Type]| {
            checker.closures += 1;
            let checked = checker.with_bound(&params.iter().zip(types).collect_vec(), false, body);
            checker.closures -= 1;
            checked
        };
        let (mistakes, first_types) = (self.scope.report.count(), substituted(generics));
        let (mut patterns, mut checked) = check(self, &first_types);
        result.bind(&checked.ty, generics);
        // The first step of a fold from `[]` or `0` shows what type the accumulator really has.
        if substituted(generics) != first_types && !checked.ty.is_invalid() {
            self.scope.report.rewind(mistakes);
            (patterns, checked) = check(self, &substituted(generics));
        }
        let checked = self.fit(checked, &result.substitute(generics), &body.at);
        Expr::new(Kind::Closure(patterns, Box::new(checked)), ty.substitute(generics))
    }
}

/// The generics with which a built-in takes these values, and then a closure of `arity` parameters.
fn instantiate(builtin: &Builtin, values: &[Expr], arity: Option<usize>) -> Option<[Type; 2]> {
    let (plain, takes_closure) = match builtin.params.split_last() {
        Some((Type::Function(params, _), plain)) => (plain, Some(params.len())),
        _ => (builtin.params.as_slice(), None),
    };
    let mut generics = [Type::Undecided, Type::Undecided];
    plain.iter().zip(values).for_each(|(ty, value)| ty.bind(&value.ty, &mut generics));
    // `x.is_some()` of a value that is never None is a mistake, though it would fit.
    let is_wrapped = |ty: &Type, value: &Expr| {
        matches!(ty, Type::Optional(_)) && !matches!(value.ty, Type::Optional(_))
    };
    let fits = |(ty, value): (&Type, &Expr)| {
        value.ty.fits(&ty.substitute(&generics)) && !is_wrapped(ty, value)
    };
    (takes_closure == arity && plain.len() == values.len() && plain.iter().zip(values).all(fits))
        .then_some(generics)
}
