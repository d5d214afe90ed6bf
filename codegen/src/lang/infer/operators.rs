//! Operators. Those on tensors are helpers, and the rest are Rust's own.

use itertools::Itertools;
use qnnspec_vocab::HtpArch;

use super::Checker;
use crate::Diagnostics;
use crate::diagnostic::{Span, quoted};
use crate::lang::Type;
use crate::lang::builtins::Rust;
use crate::lang::library::Library;
use crate::lang::syntax::{self, At, Operator};
use crate::lang::tree::{Expr, Kind, Limit};

impl Library {
    /// Reports an arch that `archs.yaml` does not have.
    pub fn check_arch(&self, arch: HtpArch, span: Span, report: &mut Diagnostics) {
        let name = arch.to_string();
        if !self.archs.contains(&arch) && !report.may_be_unread(&name) {
            let error = report.error(span, format!("unknown arch `{name}`"));
            error
                .help("add it to `archs.yaml`")
                .suggest(&name, self.archs.iter().map(HtpArch::to_string));
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn unary(&mut self, operator: Operator, operand: &syntax::Expr, at: &At) -> Expr {
        let operand = self.infer(operand);
        let ty = operand.ty.clone();
        let kind = match (operator.0, &operand.kind, &ty) {
            (.., Type::Invalid) => return Expr::INVALID,
            (.., Type::Tensor) => return self.on_tensors(operator, vec![operand], at),
            ("-", Kind::Int(value), _) => Kind::Int(-value),
            ("-", Kind::Float(value), _) => Kind::Float(-value),
            ("-", _, Type::Int | Type::Float | Type::Scalar) | ("!", _, Type::Bool) => {
                Kind::Unary(operator, Box::new(operand))
            }
            _ => return self.undefined(operator, &[operand], at),
        };
        Expr::new(kind, ty)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &syntax::Expr,
        right: &syntax::Expr,
        at: &At,
    ) -> Expr {
        if matches!(operator.0, "&&" | "||") {
            let [left, right] = [left, right].map(|side| Box::new(self.expect(side, &Type::Bool)));
            return Expr::new(Kind::Binary(operator, left, right), Type::Bool);
        }
        let left = self.infer(left);
        let takes_literal = matches!(left.ty, Type::Arch | Type::Sdk | Type::Precision);
        if matches!(left.kind, Kind::TargetField(_)) && takes_literal && operator.is_comparison() {
            return self.target_test(operator, &left.ty, right);
        }
        let right = self.infer(right);
        let joined = left.ty.join(&right.ty);
        let (operand, result) = match (operator.0, joined) {
            _ if left.ty.is_invalid() || right.ty.is_invalid() => return Expr::INVALID,
            (_, Some(Type::Tensor)) => return self.on_tensors(operator, vec![left, right], at),
            ("+", Some(ty @ Type::List(_))) => {
                return builtin(Rust::Builder("concat"), left, right, ty);
            }
            ("/", Some(Type::Int)) => {
                return builtin(Rust::Try("quotient"), left, right, Type::Int);
            }
            ("%", Some(Type::Int)) => {
                return builtin(Rust::Try("remainder"), left, right, Type::Int);
            }
            ("+" | "-" | "*", Some(Type::Scalar))
                if left.ty != Type::Float && right.ty != Type::Float =>
            {
                (Type::Scalar, Type::Scalar)
            }
            ("+" | "-" | "*", Some(Type::Int)) => (Type::Int, Type::Int),
            ("+" | "-" | "*" | "/", Some(ty)) if ty.is_number() => (Type::Float, Type::Float),
            (_, Some(Type::Scalar)) if operator.is_comparison() => (Type::Float, Type::Bool),
            (_, Some(ty)) if operator.is_comparison() && ty.is_number() => (ty, Type::Bool),
            ("==" | "!=", Some(ty)) if is_absence(&left) || is_absence(&right) => (ty, Type::Bool),
            ("==" | "!=", Some(ty)) if ty.contains(&|part| *part == Type::Tensor) => {
                let message = format!("`{operator}` does not compare the tensors in a `{ty}`");
                return self.fail(at, message, "take the tensors out, and compare those");
            }
            ("==" | "!=", Some(ty)) => {
                // 1 and 1.0 are different as `Scalar`s, and equal as numbers.
                let compared = |side: Expr| Box::new(side.coerce(&ty).coerce(&ty.with_floats()));
                let test = Kind::Binary(operator, compared(left), compared(right));
                return Expr::new(test, Type::Bool);
            }
            _ => return self.undefined(operator, &[left, right], at),
        };
        let [left, right] = [left, right].map(|side| Box::new(as_operand(side, &operand)));
        if result == Type::Int && whole_value(&left).is_some() && whole_value(&right).is_some() {
            let exact = Expr::new(Kind::Binary(operator, left, right), result);
            return match whole_value(&exact) {
                Some(_) => exact,
                None => self.fail(at, "this overflows 64 bits", "use floats"),
            };
        }
        Expr::new(Kind::Binary(operator, left, right), result)
    }

    fn on_tensors(&mut self, operator: Operator, operands: Vec<Expr>, at: &At) -> Expr {
        let library = self.scope.library;
        match library.operators.get(&(operator.0.to_owned(), operands.len())) {
            Some(&id) => library.call(
                id,
                operands.into_iter().map(|operand| Some(operand.coerce(&Type::Tensor))).collect(),
            ),
            None if self.scope.report.may_be_unread("operator") => Expr::INVALID,
            None => {
                let help = format!("give a helper `operator: \"{operator}\"`, or call the op");
                self.fail(at, format!("`{operator}` is not defined on tensors"), help)
            }
        }
    }

    /// `sdk >= 2.25`, `arch < V73` or `precision == fp16`.
    fn target_test(&mut self, operator: Operator, field: &Type, written: &syntax::Expr) -> Expr {
        let (syntax::Kind::Float(text) | syntax::Kind::Str(text) | syntax::Kind::Name(text)) =
            &written.kind
        else {
            return self.fail(
                &written.at,
                format!("`{field}` can only be compared with a literal"),
                "write `sdk >= 2.25`, `arch < V73` or `precision == fp16`",
            );
        };
        let limit = match field {
            Type::Arch => text.parse().map(Limit::Arch),
            Type::Sdk => text.parse().map(Limit::Sdk),
            _ if matches!(operator.0, "==" | "!=") => text.parse().map(Limit::Precision),
            _ => {
                return self.fail(
                    &written.at,
                    "precisions have no order",
                    "compare `activation_bits` or `weight_bits`",
                );
            }
        };
        match limit {
            Ok(limit) => {
                if let Limit::Arch(arch) = limit {
                    self.scope.library.check_arch(arch, self.span(&written.at), self.scope.report);
                }
                Expr::new(Kind::TargetTest(operator, limit), Type::Bool)
            }
            Err(error) => {
                self.scope.report.misspelled(self.span(&written.at), &error);
                Expr::INVALID
            }
        }
    }

    fn undefined(&mut self, operator: Operator, operands: &[Expr], at: &At) -> Expr {
        let types = operands.iter().map(|operand| &operand.ty).collect_vec();
        let help = match types.iter().any(|ty| matches!(ty, Type::Optional(_))) {
            true => "a value that may be None needs `.unwrap_or(…)` first",
            false => {
                "convert with `int(…)`, `float(…)` or `bool(…)`; bools are joined by `&&` and `||`"
            }
        };
        self.fail(at, format!("`{operator}` does not apply to {}", quoted(types)), help)
    }
}

fn builtin(rust: Rust, left: Expr, right: Expr, ty: Type) -> Expr {
    Expr::new(Kind::Builtin(rust, vec![left.coerce(&ty), right.coerce(&ty)]), ty)
}

/// `None` or `[]`.
fn is_absence(expr: &Expr) -> bool {
    expr.kind == Kind::None || expr.kind == Kind::List(Vec::new())
}

/// Arithmetic, unlike a call, takes a `Scalar` as a float.
fn as_operand(expr: Expr, ty: &Type) -> Expr {
    match (&expr.ty, ty) {
        (Type::Scalar | Type::Bool, Type::Float) => Expr::new(
            Kind::Builtin(Rust::Method("float"), vec![expr.coerce(&Type::Scalar)]),
            Type::Float,
        ),
        _ => expr.coerce(ty),
    }
}

/// The value of arithmetic on literals alone, whose overflow rustc would refuse.
fn whole_value(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        Kind::Int(value) => Some(*value),
        Kind::Binary(Operator("+"), left, right) => {
            whole_value(left)?.checked_add(whole_value(right)?)
        }
        Kind::Binary(Operator("-"), left, right) => {
            whole_value(left)?.checked_sub(whole_value(right)?)
        }
        Kind::Binary(Operator("*"), left, right) => {
            whole_value(left)?.checked_mul(whole_value(right)?)
        }
        _ => None,
    }
}
