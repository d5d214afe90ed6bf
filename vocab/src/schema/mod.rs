//! ATen schemas, which print back as the text that they were parsed from.

mod parse;

use std::fmt::{self, Display};

pub use parse::SchemaError;

use crate::named::{named_enum, serde_as_text};

/// An operator's signature, such as `aten::sqrt(Tensor self) -> Tensor`.
#[derive(Debug, Clone, PartialEq)]
pub struct Schema {
    pub namespace: String,
    pub name: String,
    /// `None` for the default overload.
    pub overload: Option<String>,
    pub arguments: Vec<Argument>,
    pub returns: Vec<Return>,
}

impl Schema {
    /// The name that `torch.export` uses: `aten.gather.default`.
    pub fn op_name(&self) -> String {
        let overload = self.overload.as_deref().unwrap_or("default");
        format!("{}.{}.{overload}", self.namespace, self.name)
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// The argument whose memory the result may share, if the op is a view.
    pub fn viewed(&self) -> Option<&Argument> {
        self.arguments
            .iter()
            .find(|argument| argument.ty.alias.is_some() && !argument.ty.is_written())
    }

    /// The arguments that the op writes to.
    pub fn written(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| argument.ty.is_written())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub name: String,
    pub ty: Type,
    pub default: Option<DefaultValue>,
    pub keyword_only: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Return {
    pub name: Option<String>,
    pub ty: Type,
}

/// A type such as `Tensor(a!)`, `int[2]?` or `Tensor?[]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Type {
    pub base: Base,
    /// What stands in the parentheses of `Tensor(a!)`.
    pub alias: Option<String>,
    /// Innermost first.
    pub wrappers: Vec<Wrapper>,
}

impl Type {
    pub fn is_written(&self) -> bool {
        self.alias.as_ref().is_some_and(|alias| alias.contains('!'))
    }

    /// The `N` of `int[N]`: how often a single number is repeated to fill the list.
    pub fn fixed_length(&self) -> Option<usize> {
        self.wrappers.iter().find_map(|wrapper| match wrapper {
            Wrapper::List(length) => *length,
            Wrapper::Optional => None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    Optional,
    List(Option<usize>),
}

named_enum! {
    /// The types that a schema builds on. Their names are lower-cased here; see [`Base::spelling`].
    Base is "a schema type" {
        Tensor = "tensor",
        Scalar = "scalar",
        Int = "int",
        SymInt = "symint",
        Float = "float",
        Bool = "bool",
        SymBool = "symbool",
        Str = "str",
        ScalarType = "scalartype",
        Layout = "layout",
        Device = "device",
        MemoryFormat = "memoryformat",
        Generator = "generator",
    }
}

impl Base {
    /// As PyTorch writes it.
    pub fn spelling(self) -> String {
        match self {
            Self::Int | Self::Float | Self::Bool | Self::Str => self.name().to_owned(),
            _ => format!("{self:?}"),
        }
    }
}

/// An argument's default, with the text that spelled it.
#[derive(Debug, Clone, PartialEq)]
pub struct DefaultValue {
    pub value: Literal,
    text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(String),
    DType(crate::DType),
    Ints(Vec<i64>),
    /// A value of a type that specs cannot read, such as `contiguous_format`.
    Opaque,
}

impl Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.namespace, self.name)?;
        if let Some(overload) = &self.overload {
            write!(f, ".{overload}")?;
        }
        let mut arguments: Vec<String> = self.arguments.iter().map(Argument::to_string).collect();
        if let Some(first) = self.arguments.iter().position(|argument| argument.keyword_only) {
            arguments.insert(first, "*".to_owned());
        }
        write!(f, "({}) -> ", arguments.join(", "))?;
        let returns: Vec<String> = self.returns.iter().map(Return::to_string).collect();
        match returns.as_slice() {
            [only] => write!(f, "{only}"),
            several => write!(f, "({})", several.join(", ")),
        }
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)?;
        self.default.iter().try_for_each(|default| write!(f, "={}", default.text))
    }
}

impl Display for Return {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.ty)?;
        self.name.iter().try_for_each(|name| write!(f, " {name}"))
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.base.spelling())?;
        self.alias.iter().try_for_each(|alias| write!(f, "({alias})"))?;
        self.wrappers.iter().try_for_each(|wrapper| match wrapper {
            Wrapper::Optional => write!(f, "?"),
            Wrapper::List(None) => write!(f, "[]"),
            Wrapper::List(Some(length)) => write!(f, "[{length}]"),
        })
    }
}

serde_as_text!(Schema);
