//! Checked expressions: every name is resolved, and every conversion is explicit.

use std::collections::BTreeSet;

use qnnspec_vocab::{DType, HtpArch, Precision, SdkVersion, Target};

use super::Type;
use super::builtins::Rust;
use super::library::FunctionId;
use super::syntax::Operator;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Expr {
    pub kind: Kind,
    pub ty: Type,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    Int(i64),
    Float(f64),
    Bool(bool),
    Str(String),
    DType(DType),
    None,
    Some(Box<Expr>),
    Variable(String),
    /// `arch`, `sdk` or `precision`, as its type says.
    TargetField,
    TargetTest(Operator, Limit),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Field(Box<Expr>, usize),
    /// A number as a wider kind of number, or as a tensor.
    Widen(Box<Expr>),
    /// A literal whose Rust type is spelled out. Only the emitter makes these.
    Pinned(Box<Expr>),
    /// Rust's own operator.
    Unary(Operator, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Builtin(Rust, Vec<Expr>),
    /// With one argument for each of the function's parameters that is not ignored.
    Call(FunctionId, Vec<Expr>),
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
    Closure(Vec<Pattern>, Box<Expr>),
    Invalid,
}

/// What a field of the target is compared with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    Arch(HtpArch),
    Sdk(SdkVersion),
    Precision(Precision),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Pattern {
    Name(String),
    /// Also a name that nothing reads.
    Blank,
    Tuple(Vec<Pattern>),
}

impl Pattern {
    fn binds(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Blank => false,
            Self::Tuple(items) => items.iter().any(|item| item.binds(name)),
        }
    }
}

impl Expr {
    pub const INVALID: Self = Self { kind: Kind::Invalid, ty: Type::Invalid };

    pub fn new(kind: Kind, ty: Type) -> Self {
        Self { kind, ty }
    }

    pub fn variable(name: &str, ty: Type) -> Self {
        Self::new(Kind::Variable(name.to_owned()), ty)
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(Kind::Binary(Operator("&&"), Box::new(self), Box::new(other)), Type::Bool)
    }

    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Some(inner)
            | Kind::Field(inner, _)
            | Kind::Widen(inner)
            | Kind::Unary(_, inner)
            | Kind::Closure(_, inner) => vec![inner],
            Kind::List(items)
            | Kind::Tuple(items)
            | Kind::Builtin(_, items)
            | Kind::Call(_, items) => items.iter().collect(),
            Kind::Binary(_, first, second) | Kind::Let { value: first, body: second, .. } => {
                vec![first, second]
            }
            Kind::If { test, then, otherwise, .. } => vec![test, then, otherwise],
            _ => Vec::new(),
        }
    }

    /// Itself, and everything inside it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children())))
    }

    /// The variables that it reads and does not bind itself.
    pub fn free_variables(&self) -> BTreeSet<&str> {
        let (bound, scope): (&[Pattern], &Self) = match &self.kind {
            Kind::Variable(name) => return BTreeSet::from([name.as_str()]),
            Kind::Closure(params, body) => (params, body),
            Kind::Let { pattern, body, .. }
            | Kind::If { pattern: Some(pattern), then: body, .. } => {
                (std::slice::from_ref(pattern), body)
            }
            _ => (&[], self),
        };
        let mut free = BTreeSet::new();
        for child in self.children() {
            let is_bound = |name: &str| {
                std::ptr::eq(child, scope) && bound.iter().any(|pattern| pattern.binds(name))
            };
            free.extend(child.free_variables().into_iter().filter(|name| !is_bound(name)));
        }
        free
    }

    /// The terms of a condition that are joined by `&&`.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Binary(Operator("&&"), left, right) => {
                [left.conjuncts(), right.conjuncts()].concat()
            }
            _ => vec![self],
        }
    }

    /// The value of a condition on `target`, where it depends on nothing else but the bool
    /// variable `assumed`, which is taken to be true.
    pub fn truth_on(&self, target: Target, assumed: &str) -> Option<bool> {
        match &self.kind {
            Kind::Bool(value) => Some(*value),
            Kind::Variable(name) => (name == assumed).then_some(true),
            Kind::TargetTest(operator, limit) => Some(operator.accepts(match *limit {
                Limit::Arch(arch) => target.arch.cmp(&arch),
                Limit::Sdk(version) => target.sdk.compare_to(version),
                Limit::Precision(precision) => target.precision.cmp(&precision),
            })),
            Kind::Unary(_, inner) => inner.truth_on(target, assumed).map(|value| !value),
            Kind::Binary(Operator(symbol @ ("&&" | "||")), left, right) => {
                let decisive = *symbol == "||";
                let sides = [left.truth_on(target, assumed), right.truth_on(target, assumed)];
                if sides.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    sides[0].and(sides[1])
                }
            }
            _ => None,
        }
    }

    /// Converts it to a type that its own fits.
    pub fn coerce(self, wanted: &Type) -> Self {
        if self.ty == *wanted || self.ty.is_invalid() || wanted.is_invalid() {
            return self;
        }
        let boxed = |inner: Self, ty: &Type| Box::new(inner.coerce(ty));
        let kind = match (self.kind, wanted) {
            (Kind::If { pattern, test, then, otherwise }, _) => Kind::If {
                pattern,
                test,
                then: boxed(*then, wanted),
                otherwise: boxed(*otherwise, wanted),
            },
            (Kind::Let { pattern, value, body }, _) => {
                Kind::Let { pattern, value, body: boxed(*body, wanted) }
            }
            (Kind::None, _) => Kind::None,
            (Kind::Some(inner), Type::Optional(ty)) => Kind::Some(boxed(*inner, ty)),
            (Kind::Int(value), Type::Float) => Kind::Float(value as f64),
            (Kind::List(items), Type::List(ty)) => {
                Kind::List(items.into_iter().map(|item| item.coerce(ty)).collect())
            }
            (Kind::Tuple(items), Type::Tuple(types)) => Kind::Tuple(
                items.into_iter().zip(types).map(|(item, ty)| item.coerce(ty)).collect(),
            ),
            (kind, _) => Self::new(kind, self.ty).convert(wanted),
        };
        Self::new(kind, wanted.clone())
    }

    /// Converts a value that is not a literal of its type.
    fn convert(self, wanted: &Type) -> Kind {
        let each = |from: &Type, to: &Type| {
            let body = Box::new(Self::variable("item", from.clone()).coerce(to));
            Self::new(
                Kind::Closure(vec![Pattern::Name("item".to_owned())], body),
                Type::Function(vec![from.clone()], Box::new(to.clone())),
            )
        };
        match (self.ty.clone(), wanted) {
            (Type::List(from), Type::List(to)) => {
                Kind::Builtin(Rust::Try("map"), vec![self, each(&from, to)])
            }
            (Type::Optional(from), Type::Optional(to)) => {
                Kind::Builtin(Rust::Try("map_some"), vec![self, each(&from, to)])
            }
            (_, Type::Optional(to)) => Kind::Some(Box::new(self.coerce(to))),
            (Type::Tuple(types), _) => {
                let whole = || Box::new(Self::variable("tuple", self.ty.clone()));
                let items = types
                    .into_iter()
                    .enumerate()
                    .map(|(at, ty)| Self::new(Kind::Field(whole(), at), ty));
                let body = Box::new(
                    Self::new(Kind::Tuple(items.collect()), self.ty.clone()).coerce(wanted),
                );
                Kind::Let {
                    pattern: Pattern::Name("tuple".to_owned()),
                    value: Box::new(self),
                    body,
                }
            }
            (_, Type::Tensor) => Kind::Widen(Box::new(self.coerce(&Type::Scalar))),
            _ => Kind::Widen(Box::new(self)),
        }
    }
}
