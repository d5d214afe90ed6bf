//! A rewrite, a form or a fault as a function that walks back from a tensor.

use proc_macro2::TokenStream;
use quote::quote;

use super::expr::{Writer, builder_param};
use super::rules::{self, Coverage};
use super::types::{heading, ident};
use crate::lang::library::Library;
use crate::model::{Rewrite, Step, schedule};
use crate::names;

pub(super) fn function(rewrite: &Rewrite, library: &Library) -> TokenStream {
    let writer = Writer::new(library, None);
    let [tested, used] = &schedule(&rewrite.lets, std::slice::from_ref(&rewrite.rule))[0];
    let (tested, used) = (rules::bindings(&writer, tested), rules::bindings(&writer, used));
    let (statements, result) = rules::outcome(&writer, &rewrite.rule, Coverage::Partial);
    let tests = rewrite.equalities.iter().map(|test| writer.value(test));
    let is_sure = rewrite.rule.condition.is_none() && rewrite.equalities.is_none();
    let is_total = is_sure && rewrite.steps.is_empty();
    let (result, otherwise) =
        if is_total { (result, quote!()) } else { (quote!(return #result;), quote!(Ok(None))) };
    let taken = quote!(#used #statements #result);
    let taken = rewrite
        .rule
        .condition
        .as_ref()
        .map(|condition| rules::test(&writer, condition))
        .map_or(taken.clone(), |test| quote!(#tested #test { #taken }));
    let innermost =
        quote!(#(let is_whole_pattern = #tests; if !is_whole_pattern { continue; })* #taken);
    let body = rewrite.steps.iter().rev().fold(innermost, |inner, step| {
        let (pattern, subject) = (pattern(step, library, &writer), writer.variable(&step.subject));
        quote!(for #pattern in b.producers(#subject) { #inner })
    });
    let (heading, name, root) = (
        heading(rewrite.doc.as_deref(), &rewrite.home),
        ident(&names::function(&rewrite.name)),
        ident(Rewrite::ROOT),
    );
    let allow = (is_sure && !is_total).then(|| quote!(#[allow(clippy::never_loop)]));
    let builder = builder_param(&body);
    quote! {
        #heading #allow
        pub fn #name(#builder: &Builder, #root: Tensor) -> Result<Option<Tensor>> { #body #otherwise }
    }
}

fn pattern(step: &Step, library: &Library, writer: &Writer<'_>) -> TokenStream {
    let function = &library[step.op];
    let fields = function.params.iter().zip(&step.fields).filter_map(|(param, variable)| {
        let (field, variable) =
            (ident(&names::variable(&param.name, false)), writer.variable(variable.as_ref()?));
        Some(if field == variable { quote!(#field) } else { quote!(#field: #variable) })
    });
    let (name, rest) =
        (ident(&function.rust_name), step.fields.contains(&None).then(|| quote!(..)));
    quote!(qnn::#name { #(#fields,)* #rest })
}
