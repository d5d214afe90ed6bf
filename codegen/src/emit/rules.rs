//! Ordered rules as early returns.

use proc_macro2::TokenStream;
use quote::quote;

use super::expr::Writer;
use super::pin::pinned;
use super::types::count;
use crate::lang::tree::{Expr, Kind};
use crate::model::{Let, Outcome, Rule, schedule};

/// Whether some rule always applies.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coverage {
    Total,
    /// The value is an `Option`.
    Partial,
}

/// The inside of a block that gives a `Result`.
pub(super) fn block(
    writer: &Writer<'_>,
    lets: &[Let],
    rules: &[Rule],
    coverage: Coverage,
) -> TokenStream {
    let mut block = TokenStream::new();
    for (at, (rule, [tested, used])) in rules.iter().zip(schedule(lets, rules)).enumerate() {
        let (number, tested, used) =
            (count(at + 1), bindings(writer, &tested), bindings(writer, &used));
        let (statements, outcome) = outcome(writer, rule, coverage);
        block.extend(match rule.condition.as_ref().map(|condition| test(writer, condition)) {
            Some(test) => {
                quote!(#tested #test { b.rule(#number); #used #statements return #outcome; })
            }
            None => quote!(b.rule(#number); #used #statements #outcome),
        });
    }
    if rules.iter().all(|rule| rule.condition.is_some()) {
        block.extend(quote!(Ok(None)));
    }
    block
}

/// An `if` and its condition. One with `let`s of its own is computed first, as clippy asks.
pub(super) fn test(writer: &Writer<'_>, condition: &Expr) -> TokenStream {
    let value = writer.value(condition);
    match condition.kind {
        Kind::Let { .. } => quote!(let applies = #value; if applies),
        _ => quote!(if #value),
    }
}

pub(super) fn bindings(writer: &Writer<'_>, lets: &[&Let]) -> TokenStream {
    let each = |binding: &&Let| {
        let (name, value) = (writer.variable(&binding.name), writer.value(&pinned(&binding.value)));
        quote!(let #name = #value;)
    };
    lets.iter().map(each).collect()
}

/// Statements, and then an expression for the `Result`.
pub(super) fn outcome(
    writer: &Writer<'_>,
    rule: &Rule,
    coverage: Coverage,
) -> (TokenStream, TokenStream) {
    match &rule.outcome {
        Outcome::Value(value) => {
            let (statements, last) = writer.statements(value);
            let some = Expr::new(Kind::Some(Box::new(last.clone())), last.ty.clone().optional());
            (statements, writer.result(if coverage == Coverage::Partial { &some } else { last }))
        }
        Outcome::Reject { message, values } => {
            let condition = rule.when.as_deref().unwrap_or_default();
            let values = values.iter().map(|Let { name, value }| {
                let value = writer.value(value);
                quote!((#name, &#value))
            });
            (TokenStream::new(), quote!(Err(b.reject(#message, #condition, &[#(#values),*]))))
        }
    }
}
