use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr};

pub const CATALOG: &str = include_str!("../catalog.yaml");

pub fn expand(folder: &LitStr) -> syn::Result<TokenStream> {
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let (source, files) =
        qnnspec_codegen::for_macros::private_registry(&root.join(folder.value()), CATALOG)
            .map_err(|mistakes| {
                // Paths are shown from the crate's folder, as the macro's argument is.
                let mistakes =
                    mistakes.to_string().replace(&root.join("").display().to_string(), "");
                Error::new(folder.span(), format!("these specs have mistakes\n\n{mistakes}"))
            })?;
    let registry: TokenStream = source.parse()?;
    // Including a file is what makes Cargo rebuild when it changes.
    let files = files.iter().map(|path| path.to_string_lossy());
    Ok(quote!({ #(const _: &[u8] = include_bytes!(#files);)* #registry }))
}
