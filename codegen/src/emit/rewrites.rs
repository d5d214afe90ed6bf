//! A rewrite, a form or a fault as a function that walks back from a tensor.

use proc_macro2::TokenStream;
use quote::quote;

use super::expr::{Writer, builder_param, field};
use super::rules::{self, Coverage};
use super::types::{count, heading, ident, path};
use crate::lang::library::Library;
use crate::model::{Alternative, Rewrite, Step, schedule};
use crate::names;

pub(super) fn function(rewrite: &Rewrite, library: &Library) -> TokenStream {
    let Rewrite { name, alternatives, .. } = rewrite;
    let each = alternatives.iter().zip(1..).map(|(alternative, number)| {
        let number = count(number);
        let note = (alternatives.len() > 1).then(|| quote!(b.alternative(#name, #number);));
        attempt(alternative, note, library)
    });
    let otherwise = (!alternatives.iter().all(is_total)).then(|| quote!(Ok(None)));
    let body = quote!(#(#each)* #otherwise);
    let allow = alternatives.iter().any(|it| is_sure(it) && !is_total(it));
    let allow = allow.then(|| quote!(#[allow(clippy::never_loop)]));
    let (heading, builder) = (heading(rewrite.doc.as_deref(), &rewrite.home), builder_param(&body));
    let (name, root) = (ident(&names::function(name)), ident(Rewrite::ROOT));
    quote! {
        #heading #allow
        pub fn #name(#builder: &Builder, #root: Tensor) -> Result<Option<Tensor>> { #body }
    }
}

/// Whether it applies wherever its ops match.
fn is_sure(alternative: &Alternative) -> bool {
    alternative.rule.condition.is_none() && alternative.equalities.is_none()
}

fn is_total(alternative: &Alternative) -> bool {
    is_sure(alternative) && alternative.steps.is_empty()
}

/// Runs `note` and returns the replacement, if the alternative applies.
fn attempt(alternative: &Alternative, note: Option<TokenStream>, library: &Library) -> TokenStream {
    let Alternative { steps, lets, equalities, rule } = alternative;
    let writer = Writer::new(library, None);
    let [tested, used] = &schedule(lets, std::slice::from_ref(rule))[0];
    let (tested, used) = (rules::bindings(&writer, tested), rules::bindings(&writer, used));
    let (statements, result) = rules::outcome(&writer, rule, Coverage::Partial);
    let result = if is_total(alternative) { result } else { quote!(return #result;) };
    let taken = quote!(#note #used #statements #result);
    let test = rule.condition.as_ref().map(|condition| rules::test(&writer, condition));
    let taken = test.map_or(taken.clone(), |test| quote!(#tested #test { #taken }));
    let tests = equalities.iter().map(|test| writer.value(test));
    let innermost =
        quote!(#(let is_whole_pattern = #tests; if !is_whole_pattern { continue; })* #taken);
    steps.iter().rev().fold(innermost, |inner, step| {
        let (pattern, subject) = (pattern(step, library, &writer), writer.variable(&step.subject));
        quote!(for #pattern in b.producers(#subject) { #inner })
    })
}

fn pattern(step: &Step, library: &Library, writer: &Writer<'_>) -> TokenStream {
    let function = &library[step.op];
    let fields = function.params.iter().zip(&step.fields).filter_map(|(param, variable)| {
        let (field, variable) = (field(&param.name), writer.variable(variable.as_ref()?));
        Some(if field == variable { quote!(#field) } else { quote!(#field: #variable) })
    });
    let (name, rest) =
        (path("qnn", &function.rust), step.fields.contains(&None).then(|| quote!(..)));
    quote!(#name { #(#fields,)* #rest })
}
