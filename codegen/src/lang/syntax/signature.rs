//! Signatures of helpers and built-ins: `count(x: Tensor, axes: [int]) -> int`.

use syn::parse::ParseStream;
use syn::{Ident, Token, bracketed, parenthesized, token};

use super::tokens::parse_with;
use super::{Name, SyntaxError, is_identifier};
use crate::lang::Type;

#[derive(Debug)]
pub(crate) struct Signature {
    pub name: Name,
    pub params: Vec<(Name, Type)>,
    pub result: Type,
}

/// The type of a name that is not one of the language's own.
type Declared<'a> = &'a dyn Fn(&str) -> Option<Type>;

pub(crate) fn parse_signature(
    text: &str,
    declared: Declared<'_>,
) -> Result<Signature, SyntaxError> {
    let reader = Reader { text, declared };
    let signature = parse_with(text, |input| {
        let (name, params) = reader.head(input, |input| reader.param(input))?;
        input.parse::<Token![->]>()?;
        Ok(Signature { name, params, result: reader.ty(input)? })
    });
    let help = "write `name(x: Tensor, dims: [int]?) -> Tensor`, with int, float, bool, str, dtype, Scalar and Tensor";
    signature.map_err(|error| SyntaxError { help, ..error })
}

/// `Window(stride: [int], groups: int)`
pub(crate) fn parse_record(
    text: &str,
    declared: Declared<'_>,
) -> Result<(Name, Vec<(Name, Type)>), SyntaxError> {
    let reader = Reader { text, declared };
    let help = "write `Name(field: Tensor, other: [int])`; it can hold only the records above it";
    parse_with(text, |input| reader.head(input, |input| reader.param(input)))
        .map_err(|error| SyntaxError { help, ..error })
}

/// `Padding(zeros, border)`
pub(crate) fn parse_modes(text: &str) -> Result<(Name, Vec<Name>), SyntaxError> {
    let reader = Reader { text, declared: &|_| None };
    parse_with(text, |input| reader.head(input, |input| reader.name(input)))
        .map_err(|error| SyntaxError { help: "write `Name(first, second)`", ..error })
}

struct Reader<'a> {
    text: &'a str,
    declared: Declared<'a>,
}

impl Reader<'_> {
    /// A name, and a list in parentheses.
    fn head<T>(
        &self,
        input: ParseStream<'_>,
        item: impl Fn(ParseStream<'_>) -> syn::Result<T>,
    ) -> syn::Result<(Name, Vec<T>)> {
        let name = self.name(input)?;
        let inside;
        parenthesized!(inside in input);
        Ok((name, list(&inside, item)?))
    }

    fn param(&self, input: ParseStream<'_>) -> syn::Result<(Name, Type)> {
        let name = self.name(input)?;
        input.parse::<Token![:]>()?;
        Ok((name, self.ty(input)?))
    }

    fn name(&self, input: ParseStream<'_>) -> syn::Result<Name> {
        let span = input.parse::<Ident>()?.span();
        let text = &self.text[span.byte_range()];
        if !is_identifier(text) {
            return Err(syn::Error::new(span, format!("`{text}` is not an identifier")));
        }
        Ok(Name { text: text.to_owned(), at: span.byte_range() })
    }

    fn ty(&self, input: ParseStream<'_>) -> syn::Result<Type> {
        let (inside, span) = (input.peek(token::Bracket) || input.peek(token::Paren), input.span());
        let plain = if inside {
            self.compound(input)?
        } else {
            let name = self.name(input)?.text;
            let own = Type::NAMED.into_iter().find(|(own, _)| *own == name).map(|(_, ty)| ty);
            own.or_else(|| (self.declared)(&name))
                .ok_or_else(|| syn::Error::new(span, format!("unknown type `{name}`")))?
        };
        Ok(if input.parse::<Option<Token![?]>>()?.is_some() { plain.optional() } else { plain })
    }

    fn compound(&self, input: ParseStream<'_>) -> syn::Result<Type> {
        let inside;
        if input.peek(token::Bracket) {
            bracketed!(inside in input);
            return Ok(self.ty(&inside)?.list());
        }
        let parentheses = parenthesized!(inside in input);
        let items = list(&inside, |input| self.ty(input))?;
        // Only a built-in takes a function, and only a built-in has generics.
        let is_generic = items.iter().any(|ty| matches!(ty, Type::Generic(_)));
        if is_generic && input.parse::<Option<Token![->]>>()?.is_some() {
            return Ok(Type::Function(items, Box::new(self.ty(input)?)));
        }
        if !(2..=Type::MAX_TUPLE).contains(&items.len()) {
            return Err(syn::Error::new(
                parentheses.span.join(),
                format!("a tuple has 2 to {} items", Type::MAX_TUPLE),
            ));
        }
        Ok(Type::Tuple(items))
    }
}

fn list<T>(
    input: ParseStream<'_>,
    item: impl Fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}
