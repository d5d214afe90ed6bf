//! Arguments whose types are known only at run time, and their binding to typed parameters.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::panic::RefUnwindSafe;

use itertools::Itertools;
use qnnspec_vocab::schema::Literal;
use qnnspec_vocab::{DType, HtpArch, Precision, SdkVersion};

use crate::{Builder, Error, Result, Scalar, Tensor};

/// An argument of an ATen or QNN op. `T` stands for a tensor.
#[derive(Debug, Clone, PartialEq)]
pub enum Arg<T = Tensor> {
    None,
    Number(Scalar),
    Str(String),
    DType(DType),
    Tensor(T),
    List(Vec<Arg<T>>),
    /// A device, a layout or the like, which no spec can read.
    Opaque,
}

impl<T> Arg<T> {
    pub fn int(value: i64) -> Self {
        Self::Number(Scalar::Int(value))
    }

    pub fn as_number(&self) -> Option<Scalar> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Every number in it, nested lists flattened.
    pub fn numbers(&self) -> Vec<Scalar> {
        self.leaves().into_iter().filter_map(Self::as_number).collect()
    }

    /// Every tensor in it, in order.
    pub fn tensors(&self) -> Vec<T>
    where
        T: Copy,
    {
        let tensor =
            |leaf: &Self| if let Self::Tensor(tensor) = leaf { Some(*tensor) } else { None };
        self.leaves().into_iter().filter_map(tensor).collect()
    }

    pub fn map_tensors<U>(&self, convert: &mut impl FnMut(&T) -> U) -> Arg<U> {
        match self {
            Self::None => Arg::None,
            Self::Number(number) => Arg::Number(*number),
            Self::Str(text) => Arg::Str(text.clone()),
            Self::DType(dtype) => Arg::DType(*dtype),
            Self::Tensor(tensor) => Arg::Tensor(convert(tensor)),
            Self::List(items) => {
                Arg::List(items.iter().map(|item| item.map_tensors(convert)).collect())
            }
            Self::Opaque => Arg::Opaque,
        }
    }

    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

impl<T> From<&Literal> for Arg<T> {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::None => Self::None,
            Literal::Bool(value) => Self::Number(Scalar::Bool(*value)),
            Literal::Int(value) => Self::int(*value),
            Literal::Float(value) => Self::Number(Scalar::Float(*value)),
            Literal::Str(text) => Self::Str(text.clone()),
            Literal::DType(dtype) => Self::DType(*dtype),
            Literal::Ints(values) => Self::List(values.iter().copied().map(Self::int).collect()),
            Literal::Opaque => Self::Opaque,
        }
    }
}

// A NaN makes a node unequal to its twin, which only costs a shared subexpression.
impl<T: Eq> Eq for Arg<T> {}

impl<T: Hash + Copy> Hash for Arg<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tensors().hash(state);
        self.numbers().iter().for_each(|number| number.int().hash(state));
    }
}

impl<T: Display> Display for Arg<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(f, "None"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Str(text) => write!(f, "{text}"),
            Self::DType(dtype) => write!(f, "{dtype}"),
            Self::Tensor(tensor) => write!(f, "{tensor}"),
            Self::List(items) => write!(f, "[{}]", items.iter().format(", ")),
            Self::Opaque => write!(f, "_"),
        }
    }
}

/// The arguments of one op, by name.
pub struct Call<'b> {
    builder: &'b Builder,
    arguments: Vec<(&'b str, Arg)>,
}

impl<'b> Call<'b> {
    pub fn new(builder: &'b Builder, arguments: Vec<(&'b str, Arg)>) -> Self {
        Self { builder, arguments }
    }

    pub fn builder(&self) -> &'b Builder {
        self.builder
    }

    /// The argument at a position.
    pub fn nth<T: FromArg<'b>>(&self, position: usize) -> Result<T> {
        self.get(self.arguments.get(position).map_or("an argument", |(name, _)| name))
    }

    pub fn get<T: FromArg<'b>>(&self, name: &str) -> Result<T> {
        self.get_as(name, |arg| T::from_arg(arg, self.builder))
    }

    /// `convert` gives `None` for an argument of the wrong type.
    pub fn get_as<T>(&self, name: &str, convert: impl FnOnce(&Arg) -> Option<T>) -> Result<T> {
        let found = self.arguments.iter().find(|(own, _)| *own == name);
        let (_, arg) = found.ok_or_else(|| Error::malformed(format!("`{name}` is missing")))?;
        convert(arg).ok_or_else(|| {
            Error::malformed(format!(
                "`{name}` has the wrong type: it is {}",
                self.builder.show(arg)
            ))
        })
    }
}

/// A function of a spec. It is generated code, or the evaluator with a spec that it has read.
pub type Hook<T> = &'static (dyn Fn(&Call<'_>) -> Result<T> + Sync + RefUnwindSafe);

/// A struct with one field for each argument of an op.
pub trait Arguments<'b>: Sized {
    fn bind(call: &Call<'b>) -> Result<Self>;

    /// The fields, in order.
    fn to_args(&self) -> Vec<Arg>;
}

/// A type of the spec language that an argument can be bound to.
pub trait FromArg<'b>: Copy {
    fn from_arg(arg: &Arg, builder: &'b Builder) -> Option<Self>;
}

/// A type of the spec language.
pub trait ToArg {
    fn to_arg(&self) -> Arg;
}

macro_rules! leaf {
    ($type:ty, |$value:ident| $to:expr, { $($pattern:pat => $from:expr),* }) => {
        impl ToArg for $type {
            fn to_arg(&self) -> Arg {
                let $value = *self;
                $to
            }
        }

        impl FromArg<'_> for $type {
            fn from_arg(arg: &Arg, _: &Builder) -> Option<Self> {
                match *arg {
                    $($pattern => Some($from),)*
                    _ => None,
                }
            }
        }
    };
}

leaf!(Scalar, |number| Arg::Number(number), { Arg::Number(number) => number });
leaf!(f64, |value| Arg::Number(Scalar::Float(value)), { Arg::Number(number) => number.float() });
leaf!(DType, |dtype| Arg::DType(dtype), { Arg::DType(dtype) => dtype });
leaf!(i64, |value| Arg::int(value), {
    Arg::Number(whole @ (Scalar::Int(_) | Scalar::Bool(_))) => whole.int()
});
leaf!(bool, |value| Arg::Number(Scalar::Bool(value)), {
    Arg::Number(whole @ (Scalar::Int(_) | Scalar::Bool(_))) => whole.is_nonzero()
});

impl<'b> FromArg<'b> for Tensor {
    fn from_arg(arg: &Arg, builder: &'b Builder) -> Option<Self> {
        match *arg {
            Arg::Tensor(tensor) => Some(tensor),
            // `x * 2` is exported as `mul.Tensor(x, 2)`.
            Arg::Number(number) => Some(builder.number(number)),
            _ => None,
        }
    }
}

impl<'b> FromArg<'b> for &'b str {
    fn from_arg(arg: &Arg, builder: &'b Builder) -> Option<Self> {
        if let Arg::Str(text) = arg { Some(builder.arena().alloc_str(text)) } else { None }
    }
}

impl<'b, T: FromArg<'b>> FromArg<'b> for Option<T> {
    fn from_arg(arg: &Arg, builder: &'b Builder) -> Option<Self> {
        if *arg == Arg::None { Some(None) } else { T::from_arg(arg, builder).map(Some) }
    }
}

impl<'b, T: FromArg<'b>> FromArg<'b> for &'b [T] {
    fn from_arg(arg: &Arg, builder: &'b Builder) -> Option<Self> {
        let Arg::List(items) = arg else { return None };
        let items: Option<Vec<T>> = items.iter().map(|item| T::from_arg(item, builder)).collect();
        Some(builder.list(items?))
    }
}

impl ToArg for Tensor {
    fn to_arg(&self) -> Arg {
        Arg::Tensor(*self)
    }
}

impl<T: ToArg> ToArg for Option<T> {
    fn to_arg(&self) -> Arg {
        self.as_ref().map_or(Arg::None, T::to_arg)
    }
}

impl<T: ToArg> ToArg for &[T] {
    fn to_arg(&self) -> Arg {
        Arg::List(self.iter().map(T::to_arg).collect())
    }
}

macro_rules! shown_as_text {
    ($($type:ty),*) => {$(
        impl ToArg for $type {
            fn to_arg(&self) -> Arg {
                Arg::Str(self.to_string())
            }
        }
    )*};
}

shown_as_text!(&str, HtpArch, Precision, SdkVersion);

macro_rules! tuples {
    ($(($($field:tt: $type:ident),*))*) => {$(
        impl<$($type: ToArg),*> ToArg for ($($type,)*) {
            fn to_arg(&self) -> Arg {
                Arg::List(vec![$(self.$field.to_arg()),*])
            }
        }
    )*};
}

tuples!(() (0: A, 1: B) (0: A, 1: B, 2: C) (0: A, 1: B, 2: C, 3: D) (0: A, 1: B, 2: C, 3: D, 4: E));
