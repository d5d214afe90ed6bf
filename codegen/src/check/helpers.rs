//! Helpers, records and modes.

use std::sync::Arc;

use itertools::Itertools;

use super::declare::{Declarations, Reach};
use super::one_line;
use crate::diagnostic::Span;
use crate::lang::builtins::BUILTINS;
use crate::lang::library::{Function, FunctionId, FunctionKind, Library, Param};
use crate::lang::syntax::{
    Name, Operator, SyntaxError, parse_modes, parse_record, parse_signature,
};
use crate::lang::{Declared, Scope, Type};
use crate::load::{Home, Text, raw};
use crate::model::Helper;
use crate::{Diagnostics, names};

impl Declarations {
    pub fn helper(
        &mut self,
        home: &Home,
        spec: &raw::Helper,
        report: &mut Diagnostics,
    ) -> Option<FunctionId> {
        let text = &spec.signature;
        let signature = parse_signature(text.as_str(), &|name| self.find_type(name, text));
        if signature.is_err() && spec.operator.is_some() {
            report.mark_unread("operator");
        }
        let signature = parsed(signature, text, report)?;
        let (name, place) = (signature.name.text, report.within(text, signature.name.at));
        if name == "Some" {
            report.error(place, format!("`{name}` is a built-in")).help("choose another name");
            return None;
        }
        let reach = reach(home, spec.local, spec.overrides);
        let hides = self.built_in(&name).is_some() || BUILTINS.iter().any(|it| it.name == name);
        self.warnings.extend(match (reach, hides) {
            (Reach::Everywhere, true) => {
                Some(format!("{} hides the built-in function `{name}` from your specs", home.path))
            }
            (Reach::Overriding, false) => {
                Some(format!("`override` has no effect: there is no built-in function `{name}`"))
            }
            _ => None,
        });
        let function = Function {
            rust: home.rust_path(names::function(&name), reach),
            name: name.clone(),
            kind: FunctionKind::Helper,
            params: params("parameters", signature.params, text, report),
            result: signature.result,
            doc: spec.doc.as_ref().map(one_line),
            place,
            original: None,
        };
        let id = self.add(function, reach, report);
        if spec.released {
            self.library.released.insert(name, id);
        }
        if let Some(operator) = &spec.operator {
            self.operator(operator, id, reach, report);
        }
        Some(id)
    }

    pub fn record(
        &mut self,
        home: &Home,
        spec: &raw::Record,
        report: &mut Diagnostics,
    ) -> Option<FunctionId> {
        let (text, reach) = (&spec.record, reach(home, spec.local, false));
        let head = parse_record(text.as_str(), &|name| self.find_type(name, text));
        let (name, fields) = parsed(head, text, report)?;
        let params = params("fields", fields, text, report);
        let members = params.iter().map(|param| (param.name.clone(), param.ty.clone())).collect();
        let (declared, place) = declared(home, reach, name, members, text, report)?;
        let (name, rust) = (declared.name.clone(), declared.path.clone());
        let mut result = Type::Record(declared);
        if result.parts() > Type::MAX_PARTS {
            let message = format!("`{name}` has more than {} parts", Type::MAX_PARTS);
            report.error(place, message).help("give it fewer fields, or simpler ones");
            result = Type::Invalid;
        }
        let (kind, doc) = (FunctionKind::Record, spec.doc.as_ref().map(one_line));
        let function = Function { name, rust, kind, params, result, doc, place, original: None };
        Some(self.add(function, reach, report))
    }

    pub fn modes(
        &mut self,
        home: &Home,
        spec: &raw::Modes,
        report: &mut Diagnostics,
    ) -> Option<FunctionId> {
        let (text, reach) = (&spec.modes, reach(home, spec.local, false));
        let (name, modes) = parsed(parse_modes(text.as_str()), text, report)?;
        for repeated in modes.iter().duplicates_by(|mode| names::constructor(&mode.text)) {
            let span = report.within(text, repeated.at.clone());
            let error = report.error(span, format!("two modes are named `{}`", repeated.text));
            error.help("rename one of the two");
        }
        let members = modes.into_iter().map(|mode| mode.text).collect();
        let (declared, place) = declared(home, reach, name, members, text, report)?;
        let function = Function {
            name: declared.name.clone(),
            rust: declared.path.clone(),
            kind: FunctionKind::Modes,
            params: Vec::new(),
            result: Type::Modes(declared),
            doc: spec.doc.as_ref().map(one_line),
            place,
            original: None,
        };
        Some(self.add(function, reach, report))
    }

    fn find_type(&self, name: &str, within: &Text) -> Option<Type> {
        self.library.find_type(name, within.span.file).cloned()
    }

    fn operator(&mut self, symbol: &Text, id: FunctionId, reach: Reach, report: &mut Diagnostics) {
        let params = &self.library[id].params;
        let arities: &[usize] = match symbol.as_str() {
            "!" => &[1],
            "-" => &[1, 2],
            _ => &[2],
        };
        if !Operator::OVERLOADABLE.contains(&symbol.as_str()) {
            report
                .error(symbol.span, format!("unknown operator `{symbol}`"))
                .suggest(symbol.as_str(), Operator::OVERLOADABLE);
        } else if reach == Reach::OwnFile {
            let error = report.error(symbol.span, "a local function cannot define an operator");
            error.help("move it to a `helpers.yaml`");
        } else if !arities.contains(&params.len())
            || params.iter().any(|param| param.ty != Type::Tensor)
        {
            let error = report.error(
                symbol.span,
                format!("this helper does not take the operands of `{symbol}`"),
            );
            error.help(format!(
                "give it {} of type `Tensor`",
                if arities == [1] { "one parameter" } else { "two parameters" }
            ));
        } else if let Some(first) =
            self.library.operators.insert((symbol.value.clone(), params.len()), id)
        {
            let error = report.error(symbol.span, format!("two helpers define `{symbol}`"));
            error.also(self.library[first].place, "the other is here").help("keep one of the two");
        }
    }
}

pub(super) fn check(
    home: &Home,
    spec: &raw::Helper,
    id: FunctionId,
    library: &Library,
    report: &mut Diagnostics,
) -> Helper {
    let function = &library[id];
    let mut scope = Scope::of(id, spec.signature.span, library, report);
    let body = scope.check(&spec.body, Some(&function.result));
    for param in &function.params {
        if !scope.is_used(&param.name) && !scope.is_incomplete {
            let span = scope.report.word_in(&spec.signature, &param.name);
            scope
                .report
                .error(span, format!("`{}` is never used", param.name))
                .help("remove the parameter");
        }
    }
    Helper { id, home: home.clone(), body }
}

fn reach(home: &Home, is_local: bool, overrides: bool) -> Reach {
    if is_local || !home.is_shared { Reach::OwnFile } else { Reach::everywhere(overrides) }
}

fn parsed<T>(head: Result<T, SyntaxError>, text: &Text, report: &mut Diagnostics) -> Option<T> {
    let fail = |error: SyntaxError| {
        error.report(text, report);
        report.mark_unread(text.as_str());
    };
    head.map_err(fail).ok()
}

fn params(
    kinds: &str,
    written: Vec<(Name, Type)>,
    text: &Text,
    report: &mut Diagnostics,
) -> Vec<Param> {
    for (repeated, _) in written.iter().duplicates_by(|(name, _)| &name.text) {
        let span = report.within(text, repeated.at.clone());
        let error = report.error(span, format!("two {kinds} are named `{}`", repeated.text));
        error.help("rename one of the two");
    }
    written.into_iter().map(|(name, ty)| Param::required(&name.text, ty)).collect()
}

/// A new type, and the place of its name.
fn declared<T>(
    home: &Home,
    reach: Reach,
    Name { text: name, at }: Name,
    members: Vec<T>,
    text: &Text,
    report: &mut Diagnostics,
) -> Option<(Arc<Declared<T>>, Span)> {
    let place = report.within(text, at);
    let is_taken =
        ["Some", "None"].contains(&&*name) || Type::NAMED.iter().any(|(own, _)| *own == name);
    if is_taken || !name.starts_with(|c: char| c.is_ascii_uppercase()) {
        let error = report.error(place, format!("`{name}` cannot be the name of a type"));
        error.help("start with a capital, and take no name that the language has");
    } else if members.is_empty() {
        report
            .error(place, format!("`{name}` is empty"))
            .help("list what it has in the parentheses");
    } else {
        let path = home.rust_path(names::constructor(&name), reach);
        return Some((Arc::new(Declared { name, path, members }), place));
    }
    report.mark_unread(&name);
    None
}
