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

/// Only a built-in may have generics and functions in its signature.
pub(crate) fn parse_signature(text: &str, is_built_in: bool) -> Result<Signature, SyntaxError> {
    let reader = Reader { text, is_built_in };
    let signature = parse_with(text, |input| {
        let name = reader.name(input)?;
        let inside;
        parenthesized!(inside in input);
        let params = list(&inside, |input| {
            let name = reader.name(input)?;
            input.parse::<Token![:]>()?;
            Ok((name, reader.ty(input)?))
        })?;
        input.parse::<Token![->]>()?;
        Ok(Signature { name, params, result: reader.ty(input)? })
    });
    let help = "write `name(x: Tensor, dims: [int]?) -> Tensor`, with int, float, bool, str, dtype, Scalar and Tensor";
    signature.map_err(|error| SyntaxError { help, ..error })
}

struct Reader<'a> {
    text: &'a str,
    is_built_in: bool,
}

impl Reader<'_> {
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
            match (name.as_str(), Type::NAMED.iter().find(|(own, _)| *own == name)) {
                (_, Some((_, ty))) => ty.clone(),
                ("T", _) if self.is_built_in => Type::Generic(0),
                ("U", _) if self.is_built_in => Type::Generic(1),
                _ => return Err(syn::Error::new(span, format!("unknown type `{name}`"))),
            }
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
        if self.is_built_in && input.parse::<Option<Token![->]>>()?.is_some() {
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
