//! What qnnspec's procedural macros share with the generator. Not a stable interface.

use std::path::{Path, PathBuf};

use qnnspec_vocab::schema::{self, Schema};
use quote::quote;

use crate::emit::types::rust_type;
use crate::lang::Type;
use crate::load::Loader;
use crate::{Diagnostics, check, emit, names, on_deep_stack};

/// The name that a builder's parameter for this argument has.
pub fn parameter_name(schema: &Schema, argument: &str) -> String {
    names::variable(argument, schema.argument("self").is_some())
}

/// The Rust type of an argument, without lifetimes. `None` if no spec can read it.
pub fn parameter_type(ty: &schema::Type) -> Option<String> {
    Some(Type::from(ty))
        .filter(|ty| *ty != Type::Opaque)
        .map(|ty| rust_type(&ty, &quote!()).to_string())
}

/// The Rust type that a builder returns, without lifetimes.
pub fn return_type(schema: &Schema) -> String {
    let ty = rust_type(
        &Type::one_or_tuple(schema.returns.iter().map(|result| Type::from(&result.ty))),
        &quote!(),
    );
    quote!(Result<#ty>).to_string()
}

/// Checks a team's specs against the catalog of built-in ones. Gives the source of an expression
/// for their registry, and the files that were read.
pub fn private_registry(dir: &Path, catalog: &str) -> Result<(String, Vec<PathBuf>), Diagnostics> {
    // Inside a macro, tokens would be the compiler's, which have no byte offsets.
    proc_macro2::fallback::force();
    let outcome = on_deep_stack(|| {
        let mut report = Diagnostics::default();
        let mut loader = Loader::new(&mut report);
        loader.catalog(catalog);
        loader.folder(dir);
        let loaded = loader.finish();
        let files = loaded.files.clone();
        Ok((emit::private_registry(&check::check(loaded, report)?).to_string(), files))
    });
    proc_macro2::fallback::unforce();
    outcome
}
