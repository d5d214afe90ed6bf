//! The functions that specs define, as their callers see them.

use std::collections::{BTreeMap, HashMap};

use qnnspec_vocab::HtpArch;

use super::Type;
use super::tree::Expr;

/// An index of [`Library::functions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FunctionKind {
    Aten,
    Qnn,
    Helper,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// `aten.var.dim`, `qnn.Conv2d` or `axes_or_all`.
    pub name: String,
    /// The name of its function or struct in generated code.
    pub rust_name: String,
    pub kind: FunctionKind,
    pub params: Vec<Param>,
    pub result: Type,
}

impl Function {
    /// The parameters that its generated function has.
    pub fn passed(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| !param.is_ignored)
    }
}

#[derive(Debug)]
pub(crate) struct Param {
    pub name: String,
    pub ty: Type,
    pub default: Option<Expr>,
    pub keyword_only: bool,
    /// Callers may give it, and the generated function does not take it.
    pub is_ignored: bool,
}

impl Param {
    pub fn required(name: &str, ty: Type) -> Self {
        Self { name: name.to_owned(), ty, default: None, keyword_only: false, is_ignored: false }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Library {
    pub functions: Vec<Function>,
    pub by_name: BTreeMap<String, FunctionId>,
    /// By symbol and number of operands.
    pub operators: HashMap<(String, usize), FunctionId>,
    pub archs: Vec<HtpArch>,
}

impl std::ops::Index<FunctionId> for Library {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }
}
