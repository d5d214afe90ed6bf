//! Modes, and `match`.

use itertools::Itertools;
use qnnspec_vocab::DType;

use super::Checker;
use crate::diagnostic::quoted;
use crate::lang::Type;
use crate::lang::library::FunctionId;
use crate::lang::syntax::{self, Argument, Arm, At};
use crate::lang::tree::{Expr, Kind};

impl Checker<'_, '_> {
    /// `Padding.zeros`
    pub(super) fn mode(&mut self, ty: &Type, name: &str, at: &At) -> Expr {
        let Type::Modes(modes) = ty else { return Expr::INVALID };
        let Some(position) = modes.members.iter().position(|own| own == name) else {
            self.error(at, format!("`{ty}` has no mode `{name}`")).suggest(name, &modes.members);
            return Expr::INVALID;
        };
        Expr::new(Kind::Mode(position), ty.clone())
    }

    /// `Padding(padding_mode)`
    pub(super) fn mode_of(&mut self, id: FunctionId, arguments: &[Argument], at: &At) -> Expr {
        let ty = &self.scope.library[id].result;
        let values = arguments.iter().map(|argument| self.infer(&argument.value)).collect_vec();
        match (&values[..], arguments) {
            (
                [Expr { ty: Type::Int | Type::Str | Type::Invalid, .. }],
                [Argument { name: None, .. }],
            ) => Expr::new(Kind::Call(id, values), ty.clone()),
            _ => self.fail(
                at,
                format!("`{ty}` takes one `int` or `str`"),
                "give it a mode's position, counted from 0, or its name",
            ),
        }
    }

    pub(super) fn choice(&mut self, written: &syntax::Expr, arms: &[Arm], at: &At) -> Expr {
        let mut subject = self.infer(written);
        if !matches!(
            subject.ty,
            Type::Modes(_)
                | Type::Int
                | Type::Bool
                | Type::Str
                | Type::Op
                | Type::DType
                | Type::Invalid
        ) {
            let message = format!("a value of type `{}` cannot be matched", subject.ty);
            subject =
                self.fail(&written.at, message, "match modes, ints, bools, strings or dtypes");
        }
        let mistakes = self.scope.report.count();
        let cases = self.cases(&subject.ty, arms);
        if self.scope.report.count() == mistakes && !subject.ty.is_invalid() {
            self.check_coverage(&subject.ty, &cases, arms, at);
        }
        let values = arms.iter().map(|arm| (self.infer(&arm.value), &arm.value.at)).collect();
        let (values, ty) = self.unify(values);
        Expr::new(Kind::Match(Box::new(subject), cases.into_iter().zip(values).collect()), ty)
    }

    /// The literals of each arm. One with a `_` has none.
    fn cases(&mut self, ty: &Type, arms: &[Arm]) -> Vec<Vec<Expr>> {
        let is_blank =
            |case: &syntax::Expr| matches!(&case.kind, syntax::Kind::Name(name) if name == "_");
        let mut seen: Vec<Expr> = Vec::new();
        let mut literal = |written: &syntax::Expr| {
            let case = self.case(written, ty);
            if seen.contains(&case) && !case.ty.is_invalid() {
                self.error(&written.at, "this is matched twice").help("keep one of the two");
            }
            seen.push(case.clone());
            case
        };
        let each = |arm: &Arm| match arm.cases.iter().any(is_blank) {
            true => Vec::new(),
            false => arm.cases.iter().map(&mut literal).collect(),
        };
        arms.iter().map(each).collect()
    }

    fn case(&mut self, written: &syntax::Expr, ty: &Type) -> Expr {
        let syntax::Kind::Name(name) = &written.kind else { return self.expect(written, ty) };
        match (ty, DType::ALL.iter().find(|dtype| dtype.name() == name)) {
            (Type::Modes(_) | Type::Invalid, _) => self.mode(ty, name, &written.at),
            (Type::DType, Some(&dtype)) => Expr::new(Kind::DType(dtype), Type::DType),
            _ => {
                let message = format!("`{name}` is no literal of type `{ty}`");
                self.fail(&written.at, message, "write a literal, or `_` for all that is left")
            }
        }
    }

    /// Each value takes an arm, and each arm is taken by some value.
    fn check_coverage(&mut self, ty: &Type, cases: &[Vec<Expr>], arms: &[Arm], at: &At) {
        let all = match ty {
            Type::Modes(modes) => Some((0..).map(Kind::Mode).zip(modes.members.clone()).collect()),
            Type::Bool => Some([true, false].map(|it| (Kind::Bool(it), it.to_string())).to_vec()),
            _ => None,
        };
        let is_taken = |kind: &Kind| cases.iter().flatten().any(|case| case.kind == *kind);
        let missing = all.map(|all: Vec<_>| {
            all.into_iter().filter(|(kind, _)| !is_taken(kind)).map(|(_, name)| name).collect_vec()
        });
        let is_whole = missing.as_ref().is_some_and(Vec::is_empty);
        let idle = match cases.iter().position(Vec::is_empty) {
            Some(blank) => arms.get(blank + 1).or(is_whole.then_some(&arms[blank])),
            None if is_whole => None,
            None => {
                let left = missing.map_or(format!("other values of type `{ty}`"), quoted);
                self.error(at, format!("no arm takes {left}"))
                    .help("add an arm, or end with `_ => …`");
                None
            }
        };
        if let Some(arm) = idle {
            self.error(&arm.cases[0].at, "this arm can never be taken").help("remove it");
        }
    }
}
