//! Expressions as they are written. `syn` parses them, and only what the language has is kept.

mod convert;
mod signature;
mod tokens;

use std::fmt::{self, Display};
use std::ops::Range;

pub(crate) use convert::{Program, parse, parse_program};
pub(crate) use signature::{parse_modes, parse_record, parse_signature};

/// Bytes of the expression's text.
pub(crate) type At = Range<usize>;

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub kind: Kind,
    pub at: At,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Int(i64),
    /// As written, since `2.20` may be a version.
    Float(String),
    Bool(bool),
    Str(String),
    Name(String),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Range(Option<Box<Expr>>, Option<Box<Expr>>),
    Unary(Operator, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// `pair.0`
    Field(Box<Expr>, usize),
    /// A field, a mode, or `aten.mean` on the way to a call.
    Member(Box<Expr>, String),
    Call(Call),
    /// With a pattern, it is `if let Some(pattern) = test`.
    If {
        pattern: Option<Pattern>,
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Let {
        pattern: Pattern,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    Match(Box<Expr>, Vec<Arm>),
    Closure(Vec<Pattern>, Box<Expr>),
}

#[derive(Debug, Clone)]
pub(crate) struct Arm {
    /// Literals and names, of which `_` is one.
    pub cases: Vec<Expr>,
    pub value: Expr,
}

impl Expr {
    /// The names of `aten.mean`, if it is nothing but names and dots.
    pub fn dotted(&self) -> Option<Vec<&str>> {
        match &self.kind {
            Kind::Name(name) => Some(vec![name]),
            Kind::Member(base, name) => Some([base.dotted()?, vec![name]].concat()),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Call {
    pub receiver: Option<Box<Expr>>,
    pub name: Name,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone)]
pub(crate) struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

impl Argument {
    /// Whether it is `..`, which stands for all that are not given.
    pub fn is_rest(&self) -> bool {
        self.name.is_none() && matches!(self.value.kind, Kind::Range(None, None))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub text: String,
    pub at: At,
}

#[derive(Debug, Clone)]
pub(crate) enum Pattern {
    /// `_` is a name too.
    Name(Name),
    Tuple(Vec<Pattern>, At),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Operator(pub &'static str);

impl Operator {
    /// Those that a helper can define for tensors.
    pub const OVERLOADABLE: [&str; 15] =
        ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&", "|", "^", "!"];

    pub fn is_comparison(self) -> bool {
        matches!(self.0, "==" | "!=" | "<" | "<=" | ">" | ">=")
    }

    /// Whether a comparison holds of two values in this order.
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        match self.0 {
            "==" => order.is_eq(),
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        }
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub message: String,
    pub at: At,
    pub help: &'static str,
}

impl SyntaxError {
    fn new(at: At, message: impl Into<String>, help: &'static str) -> Self {
        Self { message: message.into(), at, help }
    }

    pub fn report(self, text: &crate::load::Text, report: &mut crate::Diagnostics) {
        report.error(report.within(text, self.at), self.message).help(self.help);
    }
}

/// Whether `name` can be written in an expression, and so in Rust.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name.contains(|c: char| c.is_ascii_alphanumeric())
}
