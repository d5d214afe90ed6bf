//! Makes text safe for `syn`: bounded in size, and free of Rust's keywords.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

use super::SyntaxError;

const MAX_TOKENS: usize = 4000;
const MAX_DEPTH: usize = 64;
const OWN_KEYWORDS: [&str; 6] = ["if", "else", "let", "true", "false", "_"];

/// Every name is replaced, so that `aten.where.self` parses. Its span still leads
/// to the text that was written.
pub(super) fn parse_with<T>(
    text: &str,
    parser: impl FnOnce(ParseStream<'_>) -> syn::Result<T>,
) -> Result<T, SyntaxError> {
    let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        let start = error.span().byte_range().start;
        SyntaxError::new(
            start..start + 1,
            "a bracket or a quote is not matched, or a character is out of place",
            help(text.get(start..start + 1)),
        )
    })?;
    let tokens = rename(tokens, 0, &mut 0)?;
    parser.parse2(tokens).map_err(|error| {
        let at = Some(error.span().byte_range()).filter(|at| !at.is_empty());
        let at = at.unwrap_or(text.len()..text.len());
        SyntaxError::new(at.clone(), error.to_string(), help(text.get(at)))
    })
}

/// For the habits of Python and of Rust.
fn help(token: Option<&str>) -> &'static str {
    match token {
        Some("and" | "or" | "not") => "write `&&`, `||` and `!`",
        Some("as") => "convert with `int(…)`, `float(…)` or `bool(…)`",
        Some("'") => "write text in double quotes",
        _ => "docs/expressions.md has the syntax",
    }
}

fn rename(
    tokens: TokenStream,
    depth: usize,
    count: &mut usize,
) -> Result<TokenStream, SyntaxError> {
    let tokens = Vec::from_iter(tokens);
    let each = |(at, token): (usize, &TokenTree)| {
        *count += 1;
        if *count > MAX_TOKENS || depth > MAX_DEPTH {
            let message = format!(
                "an expression has at most {MAX_TOKENS} tokens, and nests at most {MAX_DEPTH} deep"
            );
            return Err(SyntaxError::new(
                token.span().byte_range(),
                message,
                "move parts of it to `let` or to helpers",
            ));
        }
        Ok(match token.clone() {
            TokenTree::Ident(name) if name == "match" && has_arms(&tokens[at + 1..]) => name.into(),
            TokenTree::Ident(name) if !OWN_KEYWORDS.iter().any(|own| name == own) => {
                Ident::new("name", name.span()).into()
            }
            TokenTree::Group(group) => {
                let mut renamed =
                    Group::new(group.delimiter(), rename(group.stream(), depth + 1, count)?);
                renamed.set_span(group.span());
                renamed.into()
            }
            other => other,
        })
    };
    tokens.iter().enumerate().map(each).collect()
}

/// `match` is a keyword only before a value and arms, so that it can still name a variable.
fn has_arms(rest: &[TokenTree]) -> bool {
    let is = |token: &TokenTree, symbols: &str| matches!(token, TokenTree::Punct(own) if symbols.contains(own.as_char()));
    let block = rest.iter().take_while(|token| !is(token, ";,")).find_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    });
    let inside = Vec::from_iter(block.into_iter().flatten());
    inside.windows(2).any(|pair| is(&pair[0], "=") && is(&pair[1], ">"))
}
