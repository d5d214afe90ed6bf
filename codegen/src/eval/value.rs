//! A value of any type of the language.

use qnnspec_graph::{Arg, Builder, FromArg, Scalar, Tensor, ToArg};
use qnnspec_vocab::DType;

use crate::lang::Type;

/// It is `Copy`, as each value in generated code is, so the builder's generic built-ins take it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Value<'b> {
    Number(Scalar),
    /// Also a mode, and an arch, an SDK or a precision.
    Str(&'b str),
    DType(DType),
    Tensor(Tensor),
    Optional(Option<&'b Value<'b>>),
    /// Also a tuple or a record.
    List(&'b [Value<'b>]),
}

impl<'b> Value<'b> {
    /// An argument from a model, as a parameter of type `ty` gets it.
    pub fn bind(arg: &Arg, ty: &Type, b: &'b Builder) -> Option<Self> {
        fn plain<'b, T: FromArg<'b> + Typed<'b>>(arg: &Arg, b: &'b Builder) -> Option<Value<'b>> {
            Some(T::from_arg(arg, b)?.into_value(b))
        }
        match (ty, arg) {
            (Type::Int, _) => plain::<i64>(arg, b),
            (Type::Float, _) => plain::<f64>(arg, b),
            (Type::Bool, _) => plain::<bool>(arg, b),
            (Type::Scalar, _) => plain::<Scalar>(arg, b),
            (Type::Str, _) => plain::<&str>(arg, b),
            (Type::DType, _) => plain::<DType>(arg, b),
            (Type::Tensor, _) => plain::<Tensor>(arg, b),
            (Type::Optional(_), Arg::None) => Some(Self::Optional(None)),
            (Type::Optional(inner), _) => Some(Some(Self::bind(arg, inner, b)?).into_value(b)),
            (Type::List(inner), Arg::List(items)) => {
                let items = items.iter().map(|item| Self::bind(item, inner, b));
                Some(Self::List(b.list(items.collect::<Option<Vec<_>>>()?)))
            }
            _ => None,
        }
    }

    /// It as the Rust type of the type that the checker found.
    pub fn to<T: Typed<'b>>(self, b: &'b Builder) -> T {
        T::of(self, b)
    }

    /// As `to`, for a list whose items need no conversion.
    pub fn items(self) -> &'b [Self] {
        if let Self::List(items) = self { items } else { mistyped(self) }
    }
}

impl ToArg for Value<'_> {
    fn to_arg(&self) -> Arg {
        match *self {
            Self::Number(number) => number.to_arg(),
            Self::Str(text) => text.to_arg(),
            Self::DType(dtype) => dtype.to_arg(),
            Self::Tensor(tensor) => tensor.to_arg(),
            Self::Optional(inner) => inner.copied().to_arg(),
            Self::List(items) => items.to_arg(),
        }
    }
}

/// A type that generated code has for some values.
pub(super) trait Typed<'b>: Copy {
    fn of(value: Value<'b>, b: &'b Builder) -> Self;

    fn into_value(self, b: &'b Builder) -> Value<'b>;
}

fn mistyped(value: Value<'_>) -> ! {
    unreachable!("the checker found another type for {value:?}")
}

macro_rules! plain {
    ($($type:ty: $inner:ident <=> Value::$variant:ident $arguments:tt;)*) => {$(
        impl<'b> Typed<'b> for $type {
            fn of(value: Value<'b>, _: &'b Builder) -> Self {
                if let Value::$variant $arguments = value { $inner } else { mistyped(value) }
            }

            fn into_value(self, _: &'b Builder) -> Value<'b> {
                let $inner = self;
                Value::$variant $arguments
            }
        }
    )*};
}

plain! {
    i64: it <=> Value::Number(Scalar::Int(it));
    f64: it <=> Value::Number(Scalar::Float(it));
    bool: it <=> Value::Number(Scalar::Bool(it));
    Scalar: it <=> Value::Number(it);
    &'b str: it <=> Value::Str(it);
    DType: it <=> Value::DType(it);
    Tensor: it <=> Value::Tensor(it);
}

impl<'b> Typed<'b> for Value<'b> {
    fn of(value: Self, _: &'b Builder) -> Self {
        value
    }

    fn into_value(self, _: &'b Builder) -> Self {
        self
    }
}

impl<'b, T: Typed<'b>> Typed<'b> for Option<T> {
    fn of(value: Value<'b>, b: &'b Builder) -> Self {
        let Value::Optional(inner) = value else { mistyped(value) };
        inner.map(|inner| inner.to(b))
    }

    fn into_value(self, b: &'b Builder) -> Value<'b> {
        Value::Optional(self.map(|inner| &b.list([inner.into_value(b)])[0]))
    }
}

impl<'b, T: Typed<'b>> Typed<'b> for &'b [T] {
    fn of(value: Value<'b>, b: &'b Builder) -> Self {
        b.list(value.items().iter().map(|item| item.to(b)))
    }

    fn into_value(self, b: &'b Builder) -> Value<'b> {
        Value::List(b.list(self.iter().map(|item| item.into_value(b))))
    }
}

impl<'b, T: Typed<'b>, U: Typed<'b>> Typed<'b> for (T, U) {
    fn of(value: Value<'b>, b: &'b Builder) -> Self {
        (value.items()[0].to(b), value.items()[1].to(b))
    }

    fn into_value(self, b: &'b Builder) -> Value<'b> {
        Value::List(b.list([self.0.into_value(b), self.1.into_value(b)]))
    }
}
