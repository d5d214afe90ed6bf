use std::fmt::{self, Display};
use std::sync::Arc;

use itertools::Itertools;
use qnnspec_vocab::ParamType;
use qnnspec_vocab::schema::{self, Base, Wrapper};

use super::library::RustPath;

#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "`DType` is the name of that type everywhere")]
pub(crate) enum Type {
    Int,
    Float,
    Bool,
    Str,
    /// A `str` that names a QNN op. A literal is checked where one is wanted.
    Op,
    DType,
    Scalar,
    Tensor,
    Arch,
    Sdk,
    Precision,
    /// A device or the like, which can only be ignored.
    Opaque,
    List(Box<Type>),
    Optional(Box<Type>),
    Tuple(Vec<Type>),
    Record(Arc<Declared<(String, Type)>>),
    Modes(Arc<Declared<String>>),
    Function(Vec<Type>, Box<Type>),
    /// `T` or `U` in a built-in's signature.
    Generic(usize),
    /// The element of `[]` or `None`, until its use decides it.
    Undecided,
    /// Of an expression whose mistake was reported. It fits anywhere.
    Invalid,
}

/// A type that a spec declares, with its fields or its modes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Declared<T> {
    pub name: String,
    pub path: RustPath,
    pub members: Vec<T>,
}

impl Type {
    /// The builder converts tuples up to this length.
    pub const MAX_TUPLE: usize = 5;
    /// Each `let` can double the size of a type.
    pub const MAX_PARTS: usize = 32;
    pub const NAMED: [(&str, Self); 8] = [
        ("int", Self::Int),
        ("float", Self::Float),
        ("bool", Self::Bool),
        ("str", Self::Str),
        ("op", Self::Op),
        ("dtype", Self::DType),
        ("Scalar", Self::Scalar),
        ("Tensor", Self::Tensor),
    ];

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    /// One type as itself, and any other number of them as a tuple.
    pub fn one_or_tuple(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().exactly_one().unwrap_or_else(|types| Self::Tuple(types.collect()))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int | Self::Float | Self::Scalar)
    }

    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(inner) | Self::Optional(inner) => inner.contains(test),
                Self::Tuple(items) => items.iter().any(|item| item.contains(test)),
                Self::Record(record) => record.members.iter().any(|(_, ty)| ty.contains(test)),
                Self::Function(params, result) => {
                    params.iter().chain([&**result]).any(|ty| ty.contains(test))
                }
                _ => false,
            }
    }

    /// How many types it is made of, itself included.
    pub fn parts(&self) -> usize {
        1 + match self {
            Self::List(inner) | Self::Optional(inner) => inner.parts(),
            Self::Tuple(items) => items.iter().map(Self::parts).sum(),
            Self::Record(record) => record.members.iter().map(|(_, ty)| ty.parts()).sum(),
            _ => 0,
        }
    }

    /// It with `float` in the place of each `Scalar`.
    pub fn with_floats(&self) -> Self {
        match self {
            Self::Scalar => Self::Float,
            Self::List(inner) => inner.with_floats().list(),
            Self::Optional(inner) => inner.with_floats().optional(),
            Self::Tuple(items) => Self::Tuple(items.iter().map(Self::with_floats).collect()),
            plain => plain.clone(),
        }
    }

    pub fn is_invalid(&self) -> bool {
        self.contains(&|ty| *ty == Self::Invalid)
    }

    /// Whether its Rust type has a lifetime.
    pub fn borrows(&self) -> bool {
        self.contains(&|ty| matches!(ty, Self::List(_) | Self::Str | Self::Op))
    }

    /// Whether a value of this type can stand where `wanted` is expected.
    pub fn fits(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Invalid | Self::Undecided, _) | (_, Self::Invalid) => true,
            (Self::Int, Self::Float) | (Self::Str, Self::Op) | (Self::Op, Self::Str) => true,
            (Self::Int | Self::Float | Self::Bool | Self::Scalar, Self::Scalar | Self::Tensor) => {
                true
            }
            (Self::List(own), Self::List(wanted))
            | (Self::Optional(own), Self::Optional(wanted)) => own.fits(wanted),
            (_, Self::Optional(wanted)) => self.fits(wanted),
            (Self::Tuple(own), Self::Tuple(wanted)) => {
                own.len() == wanted.len()
                    && own.iter().zip(wanted).all(|(own, wanted)| own.fits(wanted))
            }
            _ => self == wanted,
        }
    }

    /// The narrowest type that both fit.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Invalid, _) | (_, Self::Invalid) => Some(Self::Invalid),
            (Self::Undecided, ty) | (ty, Self::Undecided) => Some(ty.clone()),
            (Self::List(a), Self::List(b)) => Some(a.join(b)?.list()),
            (Self::Optional(a), Self::Optional(b)) => Some(a.join(b)?.optional()),
            (Self::Optional(inner), plain) | (plain, Self::Optional(inner)) => {
                Some(inner.join(plain)?.optional())
            }
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>().map(Self::Tuple)
            }
            _ if self.fits(other) => Some(other.clone()),
            _ => other.fits(self).then(|| self.clone()),
        }
    }

    /// Widens `generics` so that `actual` could fit this type. Whether it does is checked later.
    pub fn bind(&self, actual: &Self, generics: &mut [Self; 2]) {
        match (self, actual) {
            (Self::Generic(at), _) => {
                if let Some(joined) = generics[*at].join(actual) {
                    generics[*at] = joined;
                }
            }
            (Self::List(own), Self::List(actual))
            | (Self::Optional(own), Self::Optional(actual)) => {
                own.bind(actual, generics);
            }
            _ => {}
        }
    }

    pub fn substitute(&self, generics: &[Self; 2]) -> Self {
        let all = |types: &[Self]| types.iter().map(|ty| ty.substitute(generics)).collect();
        match self {
            Self::Generic(at) => generics[*at].clone(),
            Self::List(inner) => inner.substitute(generics).list(),
            Self::Optional(inner) => inner.substitute(generics).optional(),
            Self::Tuple(items) => Self::Tuple(all(items)),
            Self::Function(params, result) => {
                Self::Function(all(params), Box::new(result.substitute(generics)))
            }
            plain => plain.clone(),
        }
    }
}

impl From<&schema::Type> for Type {
    fn from(ty: &schema::Type) -> Self {
        let base = match ty.base {
            Base::Tensor => Self::Tensor,
            Base::Scalar => Self::Scalar,
            Base::Int | Base::SymInt => Self::Int,
            Base::Float => Self::Float,
            Base::Bool | Base::SymBool => Self::Bool,
            Base::Str => Self::Str,
            Base::ScalarType => Self::DType,
            Base::Layout | Base::Device | Base::MemoryFormat | Base::Generator => {
                return Self::Opaque;
            }
        };
        ty.wrappers.iter().fold(base, |inner, wrapper| match wrapper {
            Wrapper::Optional => inner.optional(),
            Wrapper::List(_) => inner.list(),
        })
    }
}

impl From<ParamType> for Type {
    fn from(ty: ParamType) -> Self {
        match ty {
            ParamType::Bool => Self::Bool,
            ParamType::U32 | ParamType::I32 => Self::Int,
            ParamType::F32 => Self::Float,
            ParamType::U32List | ParamType::I32List | ParamType::Shape => Self::Int.list(),
            ParamType::U32Table | ParamType::I32Table => Self::Int.list().list(),
            ParamType::Element => Self::Scalar,
            ParamType::DType => Self::DType,
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(inner) => write!(f, "[{inner}]"),
            Self::Optional(inner) => write!(f, "{inner}?"),
            Self::Tuple(items) => write!(f, "({})", items.iter().format(", ")),
            Self::Function(params, result) => {
                write!(f, "|{}| {result}", params.iter().format(", "))
            }
            Self::Record(record) => f.write_str(&record.name),
            Self::Modes(modes) => f.write_str(&modes.name),
            Self::Generic(at) => f.write_str(["T", "U"][*at]),
            Self::Undecided | Self::Invalid => f.write_str("_"),
            Self::Scalar | Self::Tensor => write!(f, "{self:?}"),
            _ => f.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}
