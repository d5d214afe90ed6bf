//! The built-ins that take no closure. Each is the function that generated code calls by its name.

use qnnspec_graph::{Builder, Error, Result, Scalar};
use qnnspec_vocab::DType;

use super::value::{Typed, Value};
use crate::lang::builtins::Rust;

type Builtin = for<'b> fn(&'b Builder, &[Value<'b>]) -> Result<Value<'b>>;

/// A [`Builtin`] that binds its arguments to these names, and gives the value of `$body`.
macro_rules! builtin {
    ($b:ident, |$($name:ident),*| $body:expr) => {
        |$b, arguments| {
            let &[$($name),*] = arguments else { unreachable!("the checker counted them") };
            Ok($body.into_value($b))
        }
    };
}

/// Finds a method of the builder that takes and gives plain Rust values. Those after the `;` can fail.
macro_rules! methods {
    ($wanted:ident: $($method:ident($($name:ident),*)),*; $($fallible:ident($($argument:ident),*)),*) => {
        match $wanted {
            $(stringify!($method) => Some(builtin!(b, |$($name),*| b.$method($($name.to(b)),*))),)*
            $(stringify!($fallible) => Some(builtin!(b, |$($argument),*| b.$fallible($($argument.to(b)),*)?)),)*
            _ => None,
        }
    };
}

/// `None` for one that takes a closure.
pub(super) fn find(rust: Rust) -> Option<Builtin> {
    match rust {
        Rust::Builder(name) | Rust::Try(name) => plain(name).or_else(|| generic(name)),
        Rust::Method(name) | Rust::Function(name) => rusts_own(name),
        Rust::Truncate => Some(builtin!(b, |x| (x.to::<f64>(b) as i64))),
        Rust::Identity => Some(builtin!(b, |x| x)),
    }
}

fn plain(name: &str) -> Option<Builtin> {
    methods! { name:
        shape(x), rank(x), numel(x), dtype(x), result_type(left, right), is_constant(x), is_shared(x),
        computed_by(x, op), operands(x), sources(x, through), int_vector(values), float_vector(values),
        clamp(x, low, high), single(x), sorted(list), unique(list), sum(list), product(list),
        split(text, separator), code_points(text);

        size(x, dim), wrap_dim(x, dim), strides(x), storage_offset(x), wrap(index, length),
        broadcast(left, right), with_operands(x, others), item(x), ints(x), floats(x),
        full(shape, value, dtype), unavailable(shape, dtype, reason), quotient(x, y), remainder(x, y),
        range(start, end), position(list, item)
    }
}

/// The methods that work on lists of anything.
fn generic(name: &str) -> Option<Builtin> {
    use Value::List;

    Some(match name {
        "len" => builtin!(b, |list| b.len(list.items())),
        "repeat" => builtin!(b, |item, count| List(b.repeat(item, count.to(b))?)),
        "at" => builtin!(b, |list, index| b.at(list.items(), index.to(b))?),
        "skip" => builtin!(b, |list, start| List(b.skip(list.items(), start.to(b)))),
        "take" => builtin!(b, |list, end| List(b.take(list.items(), end.to(b)))),
        "between" => {
            builtin!(b, |list, start, end| List(b.between(list.items(), start.to(b), end.to(b))))
        }
        "concat" => builtin!(b, |front, back| List(b.concat(front.items(), back.items()))),
        "flatten" => builtin!(b, |lists| List(b.flatten(lists.to(b)))),
        "replace" => builtin!(b, |list, at, item| List(b.replace(list.items(), at.to(b), item)?)),
        "insert" => builtin!(b, |list, at, item| List(b.insert(list.items(), at.to(b), item)?)),
        "remove" => builtin!(b, |list, at| List(b.remove(list.items(), at.to(b))?)),
        "reversed" => builtin!(b, |list| List(b.reversed(list.items()))),
        "contains" => builtin!(b, |list, item| b.contains(list.items(), item)),
        "zip" => builtin!(b, |left, right| b.zip(left.items(), right.items())?),
        "enumerate" => builtin!(b, |list| b.enumerate(list.items())),
        "unwrap" => builtin!(b, |optional| b.unwrap::<Value<'_>>(optional.to(b))?),
        _ => return None,
    })
}

fn rusts_own(name: &str) -> Option<Builtin> {
    macro_rules! function {
        ($function:expr, $($name:ident),*) => {
            builtin!(b, |$($name),*| $function($($name.to(b)),*))
        };
    }
    Some(match name {
        "dtype" => function!(Scalar::dtype, x),
        "float" => function!(Scalar::float, x),
        "int" => function!(Scalar::int, x),
        "is_nonzero" => function!(Scalar::is_nonzero, x),
        "promote" => function!(DType::promote, x, y),
        "is_float" => function!(DType::is_float, x),
        "is_empty" => builtin!(b, |list| list.items().is_empty()),
        "is_some" => builtin!(b, |x| (x != Value::Optional(None))),
        "is_none" => builtin!(b, |x| (x == Value::Optional(None))),
        "unwrap_or" => function!(Option::<Value<'_>>::unwrap_or, x, otherwise),
        "i64::from" => builtin!(b, |x| i64::from(x.to::<bool>(b))),
        "i64::min" => function!(i64::min, x, y),
        "i64::max" => function!(i64::max, x, y),
        "i64::abs" => builtin!(b, |x| whole(x.to::<i64>(b).checked_abs())?),
        "f64::min" => function!(f64::min, x, y),
        "f64::max" => function!(f64::max, x, y),
        "f64::abs" => function!(f64::abs, x),
        "f64::floor" => function!(f64::floor, x),
        "f64::ceil" => function!(f64::ceil, x),
        "f64::sqrt" => function!(f64::sqrt, x),
        "f64::ln" => function!(f64::ln, x),
        "f64::exp" => function!(f64::exp, x),
        "f64::sin" => function!(f64::sin, x),
        "f64::powf" => function!(f64::powf, x, y),
        "f64::is_nan" => function!(f64::is_nan, x),
        _ => return None,
    })
}

/// The result of checked arithmetic.
pub(super) fn whole(result: Option<i64>) -> Result<i64> {
    result.ok_or_else(|| Error::malformed("the spec failed on these arguments: an overflow"))
}

#[test]
fn every_builtin_without_a_closure_is_here() {
    use crate::lang::Type;

    for builtin in crate::lang::builtins::BUILTINS.iter() {
        let takes_closure = matches!(builtin.params.last(), Some(Type::Function(..)));
        assert_eq!(find(builtin.rust).is_none(), takes_closure, "{}", builtin.signature);
    }
}
