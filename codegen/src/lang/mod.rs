//! The expression language: its syntax, its types, and the typed tree that emitters read.

pub(crate) mod builtins;
mod infer;
pub(crate) mod library;
pub(crate) mod syntax;
pub(crate) mod tree;
mod types;

pub(crate) use infer::{Binder, Scope};
pub(crate) use types::{Declared, Type};
