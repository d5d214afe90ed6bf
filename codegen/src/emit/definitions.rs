//! The module `helpers`: records, modes and functions, with a submodule for those of each file.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::expr::field;
use super::functions;
use super::types::{heading, ident, rust_type};
use crate::lang::Type;
use crate::lang::library::Function;
use crate::load::Home;
use crate::model::Model;
use crate::names;

/// Leaves out what is built in already.
pub(super) fn items(model: &Model) -> Vec<TokenStream> {
    let library = &model.library;
    let types = model.types.iter().filter(|(home, _)| !home.is_built_in);
    let types = types
        .flat_map(|(home, id)| declaration(home, &library[*id]).into_iter().map(|it| (*id, it)));
    let helpers = model.helpers.iter().filter(|helper| !helper.home.is_built_in);
    let helpers = helpers.map(|helper| (helper.id, functions::helper(helper, library)));

    let mut modules: BTreeMap<_, Vec<TokenStream>> = BTreeMap::new();
    for (id, item) in types.chain(helpers) {
        modules.entry(library[id].rust.module.as_deref()).or_default().push(item);
    }
    let wrapped = |(module, items): (Option<&str>, Vec<TokenStream>)| match module.map(ident) {
        Some(module) => vec![quote!(pub mod #module { use super::*; #(#items)* })],
        None => items,
    };
    modules.into_iter().flat_map(wrapped).collect()
}

fn declaration(home: &Home, function: &Function) -> Vec<TokenStream> {
    let (heading, name) = (heading(function.doc.as_deref(), home), ident(&function.rust.name));
    let heading = quote!(#heading #[derive(Clone, Copy, PartialEq)]);
    let Type::Modes(modes) = &function.result else {
        let names = Vec::from_iter(function.params.iter().map(|param| field(&param.name)));
        let types = function.params.iter().map(|param| rust_type(&param.ty, &quote!('b)));
        let (named, elided) =
            function.result.borrows().then(|| (quote!(<'b>), quote!(<'_>))).unzip();
        return vec![
            quote!(#heading pub struct #name #named { #(pub #names: #types),* }),
            quote! {
                impl ToArg for #name #elided {
                    fn to_arg(&self) -> Arg { Arg::List(vec![#(self.#names.to_arg()),*]) }
                }
            },
        ];
    };
    let texts = &modes.members;
    let variants = Vec::from_iter(texts.iter().map(|mode| ident(&names::constructor(mode))));
    vec![
        quote!(#heading pub enum #name { #(#variants),* }),
        quote!(impl #name { pub const ALL: &[(&str, Self)] = &[#((#texts, Self::#variants)),*]; }),
        quote! {
            impl ToArg for #name {
                fn to_arg(&self) -> Arg { Self::ALL[*self as usize].0.to_arg() }
            }
        },
    ]
}
