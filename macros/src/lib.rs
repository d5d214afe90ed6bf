//! The macros that keep qnnspec's generated code short, and [`include_specs!`] for private specs.
//!
//! All but that one name the `qnnspec-graph` crate as `graph`, which must be in scope.

mod arguments;
mod aten;
mod cases;
mod include;
mod socs;

use proc_macro::TokenStream;

/// Binds a builder's typed parameters to its ATen schema.
///
/// ```text
/// #[aten("aten::gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor", ignore("sparse_grad"))]
/// pub fn gather(b: &Builder, input: Tensor, dim: i64, index: Tensor) -> Result<Tensor> { … }
/// ```
///
/// The parameters must be the schema's arguments, in order, but for those that are ignored. Beside
/// the function it defines `GATHER`, an `OpDef` that calls it with arguments from a model.
#[proc_macro_attribute]
pub fn aten(arguments: TokenStream, function: TokenStream) -> TokenStream {
    finish(
        syn::parse(arguments).and_then(|arguments| aten::expand(&arguments, syn::parse(function)?)),
    )
}

/// Lets the struct of a QNN op be read from a node and written to one, field by field.
#[proc_macro_derive(Arguments)]
pub fn derive_arguments(item: TokenStream) -> TokenStream {
    finish(syn::parse(item).map(|item| arguments::expand(&item)))
}

/// Gives an enum of SoCs its facts, parsing and iteration.
///
/// ```text
/// #[derive(Clone, Copy, Socs)]
/// enum Chipset {
///     #[soc(soc_model = 95, htp_arch = "V81", fp16 = false, min_sdk = "2.39")]
///     SAR2230P,
/// }
/// ```
///
/// A variant may also have `vtcm_mb`, `basis`, `min_sdk_source`, `source`, `note`, and any number
/// of `alias`.
#[proc_macro_derive(Socs, attributes(soc))]
pub fn derive_socs(item: TokenStream) -> TokenStream {
    finish(syn::parse(item).and_then(|item| socs::expand(&item)))
}

/// Expands each case of a spec into a named test for each tier.
///
/// ```text
/// cases! {
///     family = "reduce";
///     mod var_dim = "aten.var.dim" {
///         "randn(2, 5), dim = [1]",
///         "randn(1), dim = [0]" rejects "no degrees of freedom",
///     }
/// }
/// ```
#[proc_macro]
pub fn cases(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).map(|family| cases::expand(&family)))
}

/// Compiles a folder of your own specs, and gives the built-in `Registry` with them added.
///
/// The path is relative to your crate's `Cargo.toml`, and the folder is laid out as `specs/` is.
/// Editing a spec rebuilds the crate. To notice new files too, give it a `build.rs` that prints
/// `cargo::rerun-if-changed=specs`.
#[proc_macro]
pub fn include_specs(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).and_then(|folder| include::expand(&folder)))
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The built-in specs as a string, for those that are read at run time to be checked against.
#[doc(hidden)]
#[proc_macro]
pub fn catalog(_: TokenStream) -> TokenStream {
    proc_macro::TokenTree::from(proc_macro::Literal::string(include::CATALOG)).into()
}
