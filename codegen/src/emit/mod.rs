//! From the checked model to text. Nothing here decides anything about an op.

mod cache;
mod definitions;
mod deployment;
mod docs;
mod expr;
pub(crate) mod format;
mod functions;
mod pin;
mod qnn;
mod registry;
mod rewrites;
mod rules;
pub(crate) mod socs;
pub(crate) mod types;

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use proc_macro2::TokenStream;
use quote::quote;

pub use self::docs::prose;
pub(crate) use self::docs::{markdown, support_cell};
use self::format::RustFile;
use self::types::ident;
use crate::files::{Files, HEADER};
use crate::load::{json_schema, raw};
use crate::model::Model;
use crate::{Error, names};

/// rustc refuses an overflow that it can foresee.
const ALLOW_OVERFLOW: &str =
    r#"#![allow(arithmetic_overflow, reason = "the builder turns an overflow into an error")]"#;

/// Everything that regen writes.
pub(crate) fn files(model: &Model, cache: Option<&Path>) -> Result<Files, Error> {
    let mut files: BTreeMap<String, String> = format::format(&rust_files(model), cache)?;
    files.extend(docs::pages(model));
    files.extend(schemas());
    files.insert("macros/catalog.yaml".to_owned(), catalog(model));
    Ok(Files::new(files))
}

fn rust_files(model: &Model) -> Vec<RustFile> {
    let library = &model.library;
    let mut files = vec![
        RustFile::new(
            "lib",
            "Lowering builders, QNN ops and SoCs, compiled from `specs/`.",
            crate_root(),
        )
        .with_attribute(ALLOW_OVERFLOW),
    ];
    let mut leaf = |path: &str, about: &str, items: Vec<TokenStream>| {
        let prelude = (!items.is_empty()).then(|| quote! { use crate::prelude::*; });
        files.push(RustFile::new(path, about, prelude.into_iter().chain(items).collect()));
    };
    let families = model.ops.iter().into_group_map_by(|op| op.home.family.as_str());
    for (family, ops) in &families {
        let builders = ops.iter().flat_map(|op| functions::op(op, library)).collect();
        leaf(
            &format!("aten/{family}"),
            &format!("The builders of `specs/ops/{family}/`."),
            builders,
        );
    }
    let qnn_modules = model.qnn_ops.iter().map(|op| names::function(&op.name)).collect_vec();
    for (op, module) in model.qnn_ops.iter().zip(&qnn_modules) {
        leaf(&format!("qnn/{module}"), &format!("The QNN op `{}`.", op.name), qnn::op(op, library));
    }
    leaf("helpers", "The functions and types that specs define.", definitions::items(model));
    let rewrites =
        model.rewrites.iter().map(|rewrite| rewrites::function(rewrite, library)).collect();
    leaf("rewrites", "Patterns of QNN ops, and what replaces them.", rewrites);
    leaf("forms", "Other ways to compute a node.", forms(model).collect());
    leaf(
        "faults",
        "What the vendor's library gets wrong, and the ways around it.",
        faults(model).collect(),
    );
    leaf("socs", "The SoCs.", vec![socs::chipset(model.socs.iter())]);
    leaf(
        "registry",
        "What the compiler is told about each spec.",
        registry::items(model, quote!(Registry::default())),
    );

    files.push(RustFile::new(
        "aten/mod",
        "A lowering builder for each ATen op.",
        reexports(families.keys()),
    ));
    files.push(RustFile::new(
        "qnn/mod",
        "A typed constructor for each QNN op.",
        reexports(qnn_modules.iter()),
    ));
    files
}

fn forms(model: &Model) -> impl Iterator<Item = TokenStream> {
    let own = model.forms.iter().filter(|form| !form.rewrite.home.is_built_in);
    own.map(|form| rewrites::function(&form.rewrite, &model.library))
}

fn faults(model: &Model) -> impl Iterator<Item = TokenStream> {
    model.faults.iter().map(|fault| rewrites::function(&fault.rewrite, &model.library))
}

fn reexports(modules: impl Iterator<Item = impl AsRef<str>>) -> Vec<TokenStream> {
    let modules = modules.map(|name| ident(name.as_ref())).sorted().collect_vec();
    vec![quote! { #(mod #modules;)* }, quote! { #(pub use self::#modules::*;)* }]
}

fn crate_root() -> Vec<TokenStream> {
    let modules = quote! {
        pub mod aten;
        pub mod faults;
        pub mod forms;
        pub mod helpers;
        pub mod qnn;
        mod registry;
        pub mod rewrites;
        mod socs;
    };
    let exports = quote! {
        pub use registry::registry;
        pub use socs::Chipset;
    };
    let prelude = quote! {
        /// The names that generated code uses.
        #[doc(hidden)]
        pub mod prelude {
            pub use crate::{Chipset, aten, faults, forms, helpers, qnn, rewrites};
            pub use qnnspec_graph::qnn::{Entry, InputDef, ParamDef, QnnOp, QnnOpDef, Role, SupportRow};
            pub use qnnspec_graph::vocab::*;
            pub use qnnspec_graph::{self as graph, *};
            pub use qnnspec_macros::{Arguments, Socs, aten};
            pub use std::ops::Bound;
            /// `include_specs!` hides this with its own.
            pub const BUILT_IN: bool = true;
        }
    };
    vec![modules, exports, prelude]
}

/// A team's own specs, as an expression for the built-in registry with them added.
pub(crate) fn private_registry(model: &Model) -> TokenStream {
    let library = &model.library;
    let ops = model
        .ops
        .iter()
        .filter(|op| !op.home.is_built_in)
        .flat_map(|op| functions::op(op, library));
    let qnn_ops =
        model.qnn_ops.iter().filter(|op| !op.home.is_built_in).flat_map(|op| qnn::op(op, library));
    let helpers = definitions::items(model);
    let rewrites = model.rewrites.iter().map(|rewrite| rewrites::function(rewrite, library));
    let (forms, faults) = (forms(model), faults(model));
    let chipset = socs::chipset(model.socs.iter());
    let registry = registry::items(model, quote!(built_in::registry()));
    quote! {{
        #[allow(dead_code, unused_imports, reason = "a folder of specs need not hold every kind")]
        #[allow(arithmetic_overflow, reason = "the builder turns an overflow into an error")]
        mod specs {
            use ::qnnspec::__private::generated::{self as built_in, prelude::*};

            const BUILT_IN: bool = false;

            mod aten { use super::*; #(#ops)* }
            mod qnn { use super::*; #(#qnn_ops)* }
            mod helpers { use super::*; #(#helpers)* }
            mod rewrites { use super::*; #(#rewrites)* }
            mod forms { use super::*; #(#forms)* }
            mod faults { use super::*; #(#faults)* }
            #chipset
            #(#registry)*
        }
        specs::registry()
    }}
}

fn schemas() -> impl Iterator<Item = (String, String)> {
    let schemas = [
        ("archs", json_schema::<Vec<raw::Arch>>()),
        ("executorch", json_schema::<Vec<raw::ExecuTorch>>()),
        ("fault", json_schema::<raw::Fault>()),
        ("forms", json_schema::<Vec<raw::Entry<raw::Form>>>()),
        ("helpers", json_schema::<Vec<raw::Definition>>()),
        ("limits", json_schema::<Vec<raw::Limit>>()),
        ("mixed-precision", json_schema::<raw::Overrides>()),
        ("ops", json_schema::<Vec<raw::Entry<raw::Op>>>()),
        ("products", json_schema::<raw::Products>()),
        ("qnn", json_schema::<raw::QnnOp>()),
        ("rewrites", json_schema::<Vec<raw::Entry<raw::Rewrite>>>()),
        ("soc", json_schema::<raw::Soc>()),
    ];
    schemas.into_iter().map(|(name, schema)| {
        let mut marked = serde_json::Map::from_iter([("$comment".to_owned(), HEADER.into())]);
        marked.extend(schema.as_object().cloned().unwrap_or_default());
        (
            format!("generated/schemas/{name}.json"),
            format!("{:#}\n", serde_json::Value::Object(marked)),
        )
    })
}

/// The built-in specs that private ones are checked against.
fn catalog(model: &Model) -> String {
    format!(
        "# {HEADER}\n{}",
        serde_yaml::to_string(&model.catalog).expect("it holds only maps, lists and text")
    )
}
