//! Types, names and plain values as Rust.

use std::ops::Bound;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use qnnspec_vocab::{Constraint, HtpArch, Interval, SdkVersion};
use quote::quote;

use super::docs::prose;
use crate::lang::Type;
use crate::lang::library::RustPath;
use crate::load::Home;

pub(crate) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The variant of a field-less enum, by its `Debug` name.
pub(crate) fn variant(value: impl std::fmt::Debug) -> Ident {
    ident(&format!("{value:?}"))
}

pub(crate) fn count(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// `lifetime` follows each `&`, and may be empty.
pub(crate) fn rust_type(ty: &Type, lifetime: &TokenStream) -> TokenStream {
    let inner = |ty: &Type| rust_type(ty, lifetime);
    match ty {
        Type::Int => quote!(i64),
        Type::Float => quote!(f64),
        Type::Bool => quote!(bool),
        Type::Str | Type::Op => quote!(&#lifetime str),
        Type::DType => quote!(DType),
        Type::Scalar => quote!(Scalar),
        Type::Tensor => quote!(Tensor),
        Type::Arch => quote!(HtpArch),
        Type::Sdk => quote!(SdkVersion),
        Type::Precision => quote!(Precision),
        Type::List(item) => {
            let item = inner(item);
            quote!(&#lifetime [#item])
        }
        Type::Optional(item) => {
            let item = inner(item);
            quote!(Option<#item>)
        }
        Type::Tuple(items) => {
            let items = items.iter().map(inner);
            quote!((#(#items),*))
        }
        Type::Record(record) if ty.borrows() => {
            let path = path("helpers", &record.path);
            if lifetime.is_empty() { quote!(#path<'_>) } else { quote!(#path<#lifetime>) }
        }
        Type::Record(record) => path("helpers", &record.path),
        Type::Modes(modes) => path("helpers", &modes.path),
        _ => quote!(()),
    }
}

/// The way to an item under the module `root`, from anywhere in generated code.
pub(super) fn path(root: &str, item: &RustPath) -> TokenStream {
    let parts = item.is_built_in.then_some("built_in").into_iter().chain([root]);
    let parts = parts.chain(item.module.as_deref()).chain([item.name.as_str()]).map(ident);
    quote!(#(#parts)::*)
}

pub(super) fn int(value: i64) -> TokenStream {
    let magnitude = value.unsigned_abs();
    // A literal that nothing else types is an `i32` to Rust.
    let digits = if magnitude > i32::MAX as u64 {
        format!("{magnitude}_i64")
    } else {
        magnitude.to_string()
    };
    signed(value < 0, &digits)
}

pub(super) fn float(value: f64) -> TokenStream {
    use std::f64::consts;

    let named = [
        (f64::INFINITY, "f64::INFINITY"),
        (consts::PI, "std::f64::consts::PI"),
        (consts::E, "std::f64::consts::E"),
        (consts::TAU, "std::f64::consts::TAU"),
        (consts::LN_2, "std::f64::consts::LN_2"),
        (consts::LN_10, "std::f64::consts::LN_10"),
        (consts::SQRT_2, "std::f64::consts::SQRT_2"),
        (consts::FRAC_1_SQRT_2, "std::f64::consts::FRAC_1_SQRT_2"),
    ];
    match named.iter().find(|(own, _)| *own == value.abs()) {
        _ if value.is_nan() => quote!(f64::NAN),
        Some((_, path)) => signed(value < 0.0, path),
        None => signed(value.is_sign_negative(), &format!("{:?}", value.abs())),
    }
}

fn signed(is_negative: bool, magnitude: &str) -> TokenStream {
    let magnitude: TokenStream = magnitude.parse().expect("it is a number or a path");
    if is_negative { quote!(-#magnitude) } else { magnitude }
}

pub(crate) fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

pub(crate) fn version(version: SdkVersion) -> TokenStream {
    let numbers = version.numbers().iter().map(|&number| Literal::u32_unsuffixed(number));
    quote!(SdkVersion::new([#(#numbers),*]))
}

pub(crate) fn arch(arch: HtpArch) -> TokenStream {
    let number = Literal::u32_unsuffixed(arch.0);
    quote!(HtpArch(#number))
}

pub(super) fn interval<T: Copy>(interval: Interval<T>, value: fn(T) -> TokenStream) -> TokenStream {
    match (interval.from.map(value), interval.to.map(value)) {
        (Bound::Unbounded, Bound::Unbounded) => quote!(Interval::ALL),
        (Bound::Included(first), Bound::Unbounded) => quote!(Interval::at_least(#first)),
        (from, to) => {
            let [from, to] = [from, to].map(|bound| match bound {
                Bound::Included(limit) => quote!(Bound::Included(#limit)),
                Bound::Excluded(limit) => quote!(Bound::Excluded(#limit)),
                Bound::Unbounded => quote!(Bound::Unbounded),
            });
            quote!(Interval { from: #from, to: #to })
        }
    }
}

pub(super) fn constraint<P: Copy>(
    constraint: Constraint<P>,
    port: impl Fn(P) -> TokenStream,
) -> TokenStream {
    match constraint {
        Constraint::SameAs(other) => {
            let other = port(other);
            quote!(Constraint::SameAs(#other))
        }
        Constraint::Fixed { bits, scale, zero_point } => {
            let (bits, scale, zero_point) = (count(bits.into()), float(scale), int(zero_point));
            quote!(Constraint::Fixed { bits: #bits, scale: #scale, zero_point: #zero_point })
        }
        Constraint::Covers { min, max } => {
            let (min, max) = (float(min), float(max));
            quote!(Constraint::Covers { min: #min, max: #max })
        }
        Constraint::Symmetric { bits } => {
            let bits = optional(bits.map(|bits| int(bits.into())));
            quote!(Constraint::Symmetric { bits: #bits })
        }
        Constraint::Saturates { min, max } => {
            let (min, max) = (float(min), float(max));
            quote!(Constraint::Saturates { min: #min, max: #max })
        }
        Constraint::ClipsTo(other) => {
            let other = port(other);
            quote!(Constraint::ClipsTo(#other))
        }
        Constraint::Weight { channel_axis } => {
            let axis = optional(channel_axis.map(|axis| int(axis as i64)));
            quote!(Constraint::Weight { channel_axis: #axis })
        }
        Constraint::Bias { input, weight } => {
            let (input, weight) = (port(input), port(weight));
            quote!(Constraint::Bias { input: #input, weight: #weight })
        }
        Constraint::Integer => quote!(Constraint::Integer),
    }
}

/// An item's doc comment: what its spec says of it, and the way back to that spec.
pub(super) fn heading(doc: Option<&str>, home: &Home) -> TokenStream {
    let about = doc.into_iter().flat_map(|doc| [format!(" {}", prose(doc)), String::new()]);
    let lines = about.chain([format!(" From `{}`.", home.path.escape_debug())]);
    quote!(#(#[doc = #lines])*)
}
