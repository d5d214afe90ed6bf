//! The builder of each ATen op, and the helpers.

use itertools::Itertools;
use proc_macro2::TokenStream;
use qnnspec_vocab::Port;
use quote::quote;

use super::expr::{Writer, builder_param};
use super::rules::{self, Coverage};
use super::types::{constraint, count, heading, ident, rust_type};
use crate::lang::library::{Function, Library};
use crate::lang::tree::Expr;
use crate::model::{Helper, Op, WRITTEN};

/// clippy's limit, with the builder counted.
const MAX_PLAIN_PARAMS: usize = 6;

/// The op's builder, and then its write-back if it has one.
pub(super) fn op(op: &Op, library: &Library) -> Vec<TokenStream> {
    let (function, writer) = (&library[op.id], Writer::new(library, Some(op.id)));
    let slot = |port: Port| match port {
        Port::Input(at) => {
            let argument = writer.variable(&function.params[at].name);
            quote!(Slot::of(#argument))
        }
        Port::Output(at) => {
            let at = count(at);
            quote!(Slot::Result(#at))
        }
    };
    let quant = op.constraints(function).into_iter();
    let quant = quant.map(|(port, own)| (slot(port), constraint(own, slot)));
    let (slots, constraints): (Vec<_>, Vec<_>) = quant.unzip();
    let body = rules::block(&writer, &op.lets, &op.rules, Coverage::Total);
    let body = quote!(#(b.constrain(#slots, #constraints);)* #body);

    let (heading, schema) = (heading(None, &op.home), op.schema.to_string());
    let ignored = function
        .params
        .iter()
        .filter(|param| param.is_ignored)
        .map(|param| &param.name)
        .collect_vec();
    let ignore = (!ignored.is_empty()).then(|| quote!(, ignore(#(#ignored),*)));
    let signature = signature(function, &writer, &body);
    let builder = quote!(#heading #[aten(#schema #ignore)] #signature { #body });
    [builder]
        .into_iter()
        .chain(op.write_back.as_ref().map(|expr| write_back(op, expr, function, &writer)))
        .collect()
}

pub(super) fn write_back_name(function: &Function) -> proc_macro2::Ident {
    let name = &function.rust.name;
    let prefix = if name.starts_with('_') { "write_through_internal" } else { "write_through_" };
    ident(&format!("{prefix}{name}"))
}

fn write_back(op: &Op, expr: &Expr, function: &Function, writer: &Writer<'_>) -> TokenStream {
    let (lets, read) = op.write_back_needs(expr);
    let arguments = function.params.iter().map(|param| (param.name.as_str(), param.ty.clone()));
    let arguments = arguments.chain(WRITTEN);
    let bound = arguments.filter(|(name, _)| read.contains(name)).map(|(name, ty)| {
        let (variable, ty) = (writer.variable(name), rust_type(&ty, &quote!()));
        quote!(let #variable: #ty = call.get(#name)?;)
    });
    let (lets, result) = (rules::bindings(writer, &lets), writer.result(expr));
    let body = quote!(#lets #result);
    let builder =
        (builder_param(&body).to_string() == "b").then(|| quote!(let b = call.builder();));
    let (heading, name) = (heading(None, &op.home), write_back_name(function));
    quote!(#heading pub fn #name(call: &Call<'_>) -> Result<Tensor> { #builder #(#bound)* #body })
}

pub(super) fn helper(helper: &Helper, library: &Library) -> TokenStream {
    let (function, writer) = (&library[helper.id], Writer::new(library, Some(helper.id)));
    let body = writer.result(&helper.body);
    let (heading, signature) =
        (heading(function.doc.as_deref(), &helper.home), signature(function, &writer, &body));
    let allow = (function.params.len() > MAX_PLAIN_PARAMS)
        .then(|| quote!(#[allow(clippy::too_many_arguments)]));
    quote!(#heading #allow #signature { #body })
}

fn signature(function: &Function, writer: &Writer<'_>, body: &TokenStream) -> TokenStream {
    let passed = function.passed().collect_vec();
    let needs_lifetime = function.result.borrows() && passed.iter().any(|param| param.ty.borrows());
    let lifetime = if needs_lifetime { quote!('b) } else { quote!() };
    let generics = needs_lifetime.then(|| quote!(<'b>));
    let params = passed.iter().map(|param| {
        let (name, ty) = (writer.variable(&param.name), rust_type(&param.ty, &lifetime));
        quote!(#name: #ty)
    });
    let (name, builder, result) =
        (ident(&function.rust.name), builder_param(body), rust_type(&function.result, &lifetime));
    quote!(pub fn #name #generics(#builder: &#lifetime Builder #(, #params)*) -> Result<#result>)
}
