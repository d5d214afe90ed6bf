//! Matches the arguments of a call with the callee's parameters.

use crate::Diagnostics;
use crate::diagnostic::{Span, quoted};
use crate::lang::Type;
use crate::lang::library::{Function, FunctionKind};
use crate::lang::syntax::Argument;
use crate::load::Text;

/// Gives each parameter of a function at most one argument, of type `T`.
pub(crate) struct Binder<'a, T> {
    function: &'a Function,
    given: Vec<Option<T>>,
    positional: usize,
    has_named: bool,
    has_failed: bool,
}

/// A mistake in one argument.
pub(crate) struct Mismatch {
    message: String,
    help: &'static str,
    /// A name that no parameter has.
    unknown: Option<String>,
}

impl Binder<'_, ()> {
    /// Whether arguments of these types would make a right call.
    pub fn accepts(function: &Function, arguments: &[(&Argument, Type)]) -> bool {
        let mut binder = Binder::new(function);
        let fits = |(argument, ty): &(&Argument, Type)| {
            let place = binder.place(argument.name.as_ref().map(|name| name.text.as_str())).ok();
            let place = place.filter(|&at| ty.fits(&function.params[at].ty));
            place.map(|at| binder.give(at, ())).is_some()
        };
        arguments.iter().all(fits) && binder.missing().is_empty()
    }
}

impl<'a, T> Binder<'a, T> {
    pub fn new(function: &'a Function) -> Self {
        let given = function.params.iter().map(|_| None).collect();
        Self { function, given, positional: 0, has_named: false, has_failed: false }
    }

    /// The index of the parameter that an argument written in `text` is for.
    pub fn place_written(
        &mut self,
        argument: &Argument,
        text: &Text,
        report: &mut Diagnostics,
    ) -> Option<usize> {
        let at = argument.name.as_ref().map_or(&argument.value.at, |name| &name.at);
        let name = argument.name.as_ref().map(|name| name.text.as_str());
        self.place(name)
            .map_err(|mismatch| self.fail(mismatch, report.within(text, at.clone()), report))
            .ok()
    }

    /// The index of the parameter that a YAML key names.
    pub fn place_key(&mut self, key: &Text, report: &mut Diagnostics) -> Option<usize> {
        self.place(Some(key.as_str()))
            .map_err(|mismatch| self.fail(mismatch, key.span, report))
            .ok()
    }

    pub fn give(&mut self, at: usize, value: T) {
        self.given[at] = Some(value);
    }

    /// Gives each parameter that has no argument yet the one for its position.
    pub fn give_rest(&mut self, mut value: impl FnMut(usize) -> T) {
        for (at, given) in self.given.iter_mut().enumerate() {
            given.get_or_insert_with(|| value(at));
        }
    }

    /// The argument of each parameter, and `None` for those left at their defaults. Gives nothing
    /// if the arguments did not match.
    pub fn finish(
        self,
        call: impl FnOnce(&Diagnostics) -> Span,
        report: &mut Diagnostics,
    ) -> Option<Vec<Option<T>>> {
        let missing = self.missing();
        if !missing.is_empty() && !self.has_failed {
            let message = format!("`{}` is not given {}", self.function.name, quoted(&missing));
            report
                .error(call(report), message)
                .note(self.takes())
                .help(format!("add `{} = …`", missing[0]));
        }
        (missing.is_empty() && !self.has_failed).then_some(self.given)
    }

    fn missing(&self) -> Vec<&'a str> {
        let params = self.function.params.iter().zip(&self.given);
        let missing = params.filter(|(param, given)| given.is_none() && param.default.is_none());
        missing.map(|(param, _)| param.name.as_str()).collect()
    }

    fn place(&mut self, name: Option<&str>) -> Result<usize, Mismatch> {
        let Function { name: callee, params, kind, .. } = self.function;
        let mismatch = |message, help| Mismatch { message, help, unknown: None };
        let Some(name) = name else {
            self.positional += 1;
            return match params.get(self.positional - 1) {
                _ if self.has_named => Err(mismatch(
                    "an argument without a name follows a named one".to_owned(),
                    "name it too",
                )),
                Some(param) if param.keyword_only => Err(mismatch(
                    format!("`{}` can only be given by name", param.name),
                    "write `name = value`",
                )),
                Some(_) => Ok(self.positional - 1),
                None => Err(mismatch(
                    format!("`{callee}` is given too many arguments"),
                    "remove this one",
                )),
            };
        };
        self.has_named = true;
        match params.iter().position(|param| param.name == name) {
            Some(at) if self.given[at].is_some() => {
                Err(mismatch(format!("`{name}` is given twice"), "keep one of the two"))
            }
            Some(at) => Ok(at),
            None => {
                let what =
                    if *kind == FunctionKind::Qnn { "input or parameter" } else { "parameter" };
                Err(Mismatch {
                    unknown: Some(name.to_owned()),
                    ..mismatch(format!("`{callee}` has no {what} `{name}`"), "remove it")
                })
            }
        }
    }

    fn fail(&mut self, mismatch: Mismatch, span: Span, report: &mut Diagnostics) {
        self.has_failed = true;
        let error = report.error(span, mismatch.message).help(mismatch.help);
        if let Some(unknown) = mismatch.unknown {
            error.suggest(&unknown, self.function.params.iter().map(|param| &param.name));
        }
        error.note(self.takes());
    }

    fn takes(&self) -> String {
        let params =
            self.function.params.iter().map(|param| format!("{}: {}", param.name, param.ty));
        format!("`{}` takes {}", self.function.name, quoted(params))
    }
}
