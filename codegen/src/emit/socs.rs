//! The SoC enum, whose facts `#[derive(Socs)]` reads from its attributes.

use itertools::Itertools;
use proc_macro2::{Literal, TokenStream};
use qnnspec_vocab::{Arch, MinSdk, Soc};
use quote::quote;

use super::types::{arch, heading, ident, optional, variant, version};
use crate::load::Home;

pub(super) fn chipset<'a>(socs: impl Iterator<Item = &'a (Home, Soc)>) -> TokenStream {
    let variants = socs.map(|(home, soc)| {
        let (heading, name, facts) = (heading(None, home), ident(&soc.name), facts(soc));
        let allow = soc.name.contains('_').then(|| quote!(#[allow(non_camel_case_types)]));
        quote!(#heading #(#[soc(#facts)])* #allow #name)
    });
    quote! {
        /// A SoC with an HTP.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Socs)]
        #[non_exhaustive]
        pub enum Chipset { #(#variants),* }
    }
}

/// The contents of each attribute, grouped so that their lines stay short.
fn facts(soc: &Soc) -> Vec<TokenStream> {
    let (soc_model, htp_arch, fp16) =
        (Literal::u32_unsuffixed(soc.soc_model), soc.htp_arch.to_string(), soc.fp16);
    let vtcm_mb = soc.vtcm_mb.into_iter().map(Literal::u32_unsuffixed);
    let text = |key: &str, value: Option<&String>| {
        value.map(|value| (ident(key), value)).map(|(key, value)| quote!(#key = #value))
    };
    let min_sdk = soc.min_sdk.as_ref().map(|min| (min.version.to_string(), min.basis.name()));
    let groups = [
        Some(
            quote!(soc_model = #soc_model, htp_arch = #htp_arch, #(vtcm_mb = #vtcm_mb,)* fp16 = #fp16),
        ),
        soc.estimates_cycles.map(|does| quote!(estimates_cycles = #does)),
        min_sdk.map(|(version, basis)| quote!(min_sdk = #version, basis = #basis)),
        text("min_sdk_source", soc.min_sdk.as_ref().and_then(|min| min.source.as_ref())),
        text("source", soc.source.as_ref()),
        text("note", soc.note.as_ref()),
    ];
    groups
        .into_iter()
        .chain(soc.aliases.iter().map(|alias| text("alias", Some(alias))))
        .flatten()
        .collect_vec()
}

pub(super) fn arch_value(own: &Arch) -> TokenStream {
    let (name, hexagon_sdk) = (arch(own.name), optional(own.hexagon_sdk.map(version)));
    let min_sdk = optional(own.min_sdk.as_ref().map(min_sdk_value));
    let graphs = own.sharing_graphs;
    quote!(Arch::new(#name, #min_sdk, #hexagon_sdk).with_sharing_graphs(#graphs))
}

fn min_sdk_value(min: &MinSdk) -> TokenStream {
    let (version, basis, source) = (
        version(min.version),
        variant(min.basis),
        optional(min.source.as_ref().map(|source| quote!(#source))),
    );
    quote!(MinSdk::new(#version, Basis::#basis, #source))
}
