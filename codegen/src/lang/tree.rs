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
    /// One of the modes that its type lists.
    Mode(usize),
    TargetField(TargetField),
    TargetTest(Operator, Limit),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    /// Of a tuple or a record.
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
    /// Each arm has the literals that select it. With none, it takes all that is left.
    Match(Box<Expr>, Vec<(Vec<Expr>, Expr)>),
    Closure(Vec<Pattern>, Box<Expr>),
    Invalid,
}

/// What every expression can read of the target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TargetField {
    Arch,
    Sdk,
    Precision,
    Quantized,
    ActivationBits,
    WeightBits,
}

impl TargetField {
    /// Each with its name, which is also that of the builder's method.
    pub const ALL: [(&str, Self, Type); 6] = [
        ("arch", Self::Arch, Type::Arch),
        ("sdk", Self::Sdk, Type::Sdk),
        ("precision", Self::Precision, Type::Precision),
        ("quantized", Self::Quantized, Type::Bool),
        ("activation_bits", Self::ActivationBits, Type::Int),
        ("weight_bits", Self::WeightBits, Type::Int),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// What a field of the target is compared with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    Arch(HtpArch),
    Sdk(SdkVersion),
    Precision(Precision),
}

impl Limit {
    /// How `target` compares with it.
    pub fn order(self, target: Target) -> std::cmp::Ordering {
        match self {
            Self::Arch(arch) => target.arch.cmp(&arch),
            Self::Sdk(version) => target.sdk.compare_to(version),
            Self::Precision(precision) => target.precision.cmp(&precision),
        }
    }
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
            Kind::Match(subject, arms) => {
                [&**subject].into_iter().chain(arms.iter().map(|(_, value)| value)).collect()
            }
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
            Kind::TargetTest(operator, limit) => Some(operator.accepts(limit.order(target))),
            Kind::TargetField(TargetField::Quantized) => Some(target.precision.is_quantized()),
            Kind::Binary(operator, left, right)
                if operator.is_comparison() && self.tests_target() =>
            {
                Some(operator.accepts(left.int_on(target)?.cmp(&right.int_on(target)?)))
            }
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

    pub fn tests_target(&self) -> bool {
        self.descendants()
            .any(|inner| matches!(inner.kind, Kind::TargetTest(..) | Kind::TargetField(_)))
    }

    fn int_on(&self, Target { precision, .. }: Target) -> Option<i64> {
        match self.kind {
            Kind::Int(value) => Some(value),
            Kind::TargetField(TargetField::ActivationBits) => {
                Some(precision.activation_bits().into())
            }
            Kind::TargetField(TargetField::WeightBits) => Some(precision.weight_bits().into()),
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
            (Kind::Match(subject, arms), _) => {
                let arms = arms.into_iter().map(|(cases, value)| (cases, value.coerce(wanted)));
                Kind::Match(subject, arms.collect())
            }
            (kind, Type::Str | Type::Op) => kind,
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
