//! Spells out the type of a literal where Rust would not infer the one that the checker did.
//!
//! Left alone, `3` may become an `i32`, and `None` or `[]` may have no type yet when it is used.

use crate::lang::builtins::Rust;
use crate::lang::tree::{Expr, Kind};

/// The expression, with as few literals marked as give it its type in any context.
pub(super) fn pinned(expr: &Expr) -> Expr {
    let mut expr = expr.clone();
    pin(&mut expr);
    expr
}

/// Whether Rust could take it for a value of another type.
pub(super) fn is_loose(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Int(_) | Kind::None => true,
        Kind::Some(inner)
        | Kind::Unary(_, inner)
        | Kind::Field(inner, _)
        | Kind::Closure(_, inner)
        | Kind::Let { body: inner, .. } => is_loose(inner),
        Kind::If { then, otherwise, .. } => is_loose(then) && is_loose(otherwise),
        Kind::Match(_, arms) => arms.iter().all(|(_, value)| is_loose(value)),
        Kind::List(items) => items.iter().all(is_loose),
        Kind::Tuple(items) => items.iter().any(is_loose),
        Kind::Builtin(rust, arguments) => match (carriers(*rust), *rust) {
            (carriers, Rust::Try("zip")) => carriers.iter().any(|&at| is_loose(&arguments[at])),
            ([], _) => false,
            (carriers, _) => carriers.iter().all(|&at| is_loose(&arguments[at])),
        },
        _ => false,
    }
}

fn pin(expr: &mut Expr) {
    if !is_loose(expr) {
        return;
    }
    match &mut expr.kind {
        Kind::Some(inner)
        | Kind::Unary(_, inner)
        | Kind::Field(inner, _)
        | Kind::Closure(_, inner)
        | Kind::Let { body: inner, .. }
        | Kind::If { then: inner, .. } => pin(inner),
        Kind::Match(_, arms) => pin(&mut arms[0].1),
        Kind::List(items) if !items.is_empty() => pin(&mut items[0]),
        Kind::Tuple(items) | Kind::Builtin(Rust::Try("zip"), items) => {
            items.iter_mut().for_each(pin);
        }
        Kind::Builtin(rust, arguments) => pin(&mut arguments[carriers(*rust)[0]]),
        _ => expr.kind = Kind::Pinned(Box::new(expr.clone())),
    }
}

/// The arguments that a generic built-in takes the type of its result from.
fn carriers(rust: Rust) -> &'static [usize] {
    let (Rust::Builder(name) | Rust::Try(name) | Rust::Method(name)) = rust else { return &[] };
    match name {
        "at" | "between" | "enumerate" | "flatten" | "remove" | "repeat" | "reversed" | "skip"
        | "take" | "unwrap" => &[0],
        "concat" | "unwrap_or" | "zip" => &[0, 1],
        "insert" | "replace" => &[0, 2],
        "map" | "map_some" => &[1],
        _ => &[],
    }
}
