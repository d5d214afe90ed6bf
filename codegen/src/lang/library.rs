//! The functions that specs define, as their callers see them.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use qnnspec_vocab::HtpArch;

use super::Type;
use super::tree::Expr;
use crate::diagnostic::Span;

/// An index of [`Library::functions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FunctionKind {
    Aten,
    Qnn,
    Helper,
    /// It makes a record of its arguments.
    Record,
    /// It gives the mode that a number or a name stands for.
    Modes,
}

/// Where an item is in generated code.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct RustPath {
    /// In the built-in code, as a team's own sees it.
    pub is_built_in: bool,
    /// The module of the file that it is local to.
    pub module: Option<String>,
    pub name: String,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// `aten.var.dim`, `qnn.Conv2d` or `axes_or_all`.
    pub name: String,
    pub rust: RustPath,
    pub kind: FunctionKind,
    pub params: Vec<Param>,
    pub result: Type,
    pub doc: Option<String>,
    /// Of its name, where it is declared.
    pub place: Span,
    /// The built-in function that it overrides, which its name means in its own body.
    pub original: Option<FunctionId>,
}

impl Function {
    pub fn signature(&self) -> String {
        let name = self.name.strip_suffix(".default").unwrap_or(&self.name);
        let params = self.params.iter().map(|param| format!("{}: {}", param.name, param.ty));
        match (self.kind, &self.result) {
            (FunctionKind::Modes, Type::Modes(modes)) => {
                format!("{name}({})", modes.members.join(", "))
            }
            (FunctionKind::Record, _) => format!("{name}({})", params.format(", ")),
            _ => format!("{name}({}) -> {}", params.format(", "), self.result),
        }
    }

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
    /// What every spec can call.
    pub by_name: BTreeMap<String, FunctionId>,
    /// By the file that they are local to.
    pub locals: BTreeMap<(usize, String), FunctionId>,
    /// Local helpers that a release gave to every spec. They still answer, and are never offered.
    pub released: HashMap<String, FunctionId>,
    /// By symbol and number of operands.
    pub operators: HashMap<(String, usize), FunctionId>,
    pub archs: Vec<HtpArch>,
}

impl Library {
    /// The helper, the record or the modes that `name` means in a file.
    pub fn find(&self, name: &str, file: usize) -> Option<FunctionId> {
        let local = self.locals.get(&(file, name.to_owned()));
        local.or_else(|| self.by_name.get(name)).or_else(|| self.released.get(name)).copied()
    }

    /// The record or the modes that `name` means in a file.
    pub fn find_type(&self, name: &str, file: usize) -> Option<&Type> {
        let function = &self[self.find(name, file)?];
        matches!(function.kind, FunctionKind::Record | FunctionKind::Modes)
            .then_some(&function.result)
    }

    /// All that is offered to a file, its own functions first.
    pub fn visible(&self, file: usize) -> impl Iterator<Item = &Function> {
        let locals = self.locals.iter().filter(move |((own, _), _)| *own == file);
        locals.map(|(_, id)| id).chain(self.by_name.values()).map(|&id| &self[id])
    }
}

impl std::ops::Index<FunctionId> for Library {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }
}
