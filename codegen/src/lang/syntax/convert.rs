//! From `syn`'s tree of Rust to the language's own.

use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Lit, Member, Pat, RangeLimits, Stmt, Token, UnOp};

use super::tokens::parse_with;
use super::{
    Argument, Arm, At, Call, Expr, Kind, Name, Operator, Pattern, SyntaxError, is_identifier,
};

type Result<T> = std::result::Result<T, SyntaxError>;

pub(crate) fn parse(text: &str) -> Result<Expr> {
    Converter { text }.statements(&parse_with(text, Block::parse_within)?, 0..text.len())
}

/// The text of a case: some `let`s, and then arguments.
pub(crate) struct Program {
    pub lets: Vec<(Pattern, Expr)>,
    pub arguments: Vec<Argument>,
}

pub(crate) fn parse_program(text: &str) -> Result<Program> {
    let (lets, arguments) = parse_with(text, |input| {
        let mut lets = Vec::new();
        while input.peek(Token![let]) {
            lets.push(input.parse::<Stmt>()?);
        }
        Ok((lets, Punctuated::<syn::Expr, Token![,]>::parse_terminated(input)?))
    })?;
    let converter = Converter { text };
    let lets = lets.iter().map(|statement| converter.binding(statement)).collect::<Result<_>>()?;
    Ok(Program { lets, arguments: converter.arguments(&arguments)? })
}

struct Converter<'a> {
    text: &'a str,
}

impl Converter<'_> {
    fn statements(&self, statements: &[Stmt], at: At) -> Result<Expr> {
        let Some((Stmt::Expr(last, None), lets)) = statements.split_last() else {
            let at = statements.last().map_or(at, range);
            return Err(SyntaxError::new(
                at,
                "this gives no value",
                "end with an expression, with no `;` after it",
            ));
        };
        lets.iter().rev().try_fold(self.expr(last)?, |body, statement| {
            let (pattern, value) = self.binding(statement)?;
            let at = body.at.clone();
            Ok(Expr {
                kind: Kind::Let { pattern, value: Box::new(value), body: Box::new(body) },
                at,
            })
        })
    }

    fn binding(&self, statement: &Stmt) -> Result<(Pattern, Expr)> {
        match statement {
            Stmt::Local(syn::Local { pat, init: Some(init), .. }) if init.diverge.is_none() => {
                Ok((self.pattern(pat)?, self.expr(&init.expr)?))
            }
            _ => Err(SyntaxError::new(
                range(statement),
                "this has no effect",
                "write `let name = value;`",
            )),
        }
    }

    fn expr(&self, expr: &syn::Expr) -> Result<Expr> {
        use syn::Expr as Rust;

        let boxed = |inner: &Rust| self.expr(inner).map(Box::new);
        let all = |items: &Punctuated<Rust, Token![,]>| {
            items.iter().map(|item| self.expr(item)).collect::<Result<_>>()
        };
        // `Spanned` prints a whole tree to find its ends, which is too slow to do at every node.
        let (kind, at) = match expr {
            Rust::Paren(inner) => {
                (self.expr(&inner.expr)?.kind, inner.paren_token.span.join().byte_range())
            }
            Rust::Block(inner) if inner.label.is_none() => return self.block(&inner.block),
            Rust::Lit(literal) => (self.literal(&literal.lit)?, literal.lit.span().byte_range()),
            Rust::Path(_) => self.path(expr).map(|name| (Kind::Name(name.text), name.at))?,
            Rust::Infer(blank) => (Kind::Name("_".to_owned()), range(blank)),
            Rust::Array(list) => {
                (Kind::List(all(&list.elems)?), list.bracket_token.span.join().byte_range())
            }
            Rust::Tuple(tuple) => {
                (Kind::Tuple(all(&tuple.elems)?), tuple.paren_token.span.join().byte_range())
            }
            Rust::Range(ends) if matches!(ends.limits, RangeLimits::HalfOpen(_)) => {
                let [start, end] =
                    [&ends.start, &ends.end].map(|end| end.as_deref().map(boxed).transpose());
                (Kind::Range(start?, end?), range(expr))
            }
            Rust::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                let (operator, operand) = (self.operator(range(&unary.op))?, boxed(&unary.expr)?);
                let at = range(&unary.op).start..operand.at.end;
                (Kind::Unary(operator, operand), at)
            }
            Rust::Binary(binary) => {
                self.binary(&binary.op, boxed(&binary.left)?, boxed(&binary.right)?)?
            }
            Rust::Index(index) => {
                let list = boxed(&index.expr)?;
                let at = through(&list.at, index.bracket_token.span.close());
                (Kind::Index(list, boxed(&index.index)?), at)
            }
            Rust::Field(field) => {
                let base = boxed(&field.base)?;
                let at = through(&base.at, field.member.span());
                match &field.member {
                    Member::Named(name) => (Kind::Member(base, self.name(name.span())?.text), at),
                    Member::Unnamed(index) => (Kind::Field(base, index.index as usize), at),
                }
            }
            Rust::Call(call) => {
                let name = self.path(&call.func)?;
                let at = through(&name.at, call.paren_token.span.close());
                (
                    Kind::Call(Call {
                        receiver: None,
                        name,
                        arguments: self.arguments(&call.args)?,
                    }),
                    at,
                )
            }
            Rust::MethodCall(call) if call.turbofish.is_none() => {
                let (receiver, name) = (boxed(&call.receiver)?, self.name(call.method.span())?);
                let at = through(&receiver.at, call.paren_token.span.close());
                (
                    Kind::Call(Call {
                        receiver: Some(receiver),
                        name,
                        arguments: self.arguments(&call.args)?,
                    }),
                    at,
                )
            }
            Rust::If(branch) => (self.branch(branch)?, branch.if_token.span.byte_range()),
            Rust::Match(choice) => {
                let arms = choice.arms.iter().map(|arm| self.arm(arm)).collect::<Result<_>>()?;
                (Kind::Match(boxed(&choice.expr)?, arms), choice.match_token.span.byte_range())
            }
            Rust::Closure(closure) if matches!(closure.output, syn::ReturnType::Default) => {
                let params = closure
                    .inputs
                    .iter()
                    .map(|param| self.pattern(param))
                    .collect::<Result<_>>()?;
                let body = boxed(&closure.body)?;
                let at = closure.or1_token.span.byte_range().start..body.at.end;
                (Kind::Closure(params, body), at)
            }
            Rust::Range(_) => return Err(unsupported(range(expr), "write `start..end + 1`")),
            Rust::Assign(_) => {
                return Err(unsupported(
                    range(expr),
                    "compare with `==`, and name a value with `let`",
                ));
            }
            _ => return Err(unsupported(range(expr), "docs/expressions.md has the syntax")),
        };
        Ok(Expr { kind, at })
    }

    fn block(&self, block: &Block) -> Result<Expr> {
        self.statements(&block.stmts, block.brace_token.span.join().byte_range())
    }

    fn binary(&self, operator: &BinOp, left: Box<Expr>, right: Box<Expr>) -> Result<(Kind, At)> {
        let at = left.at.start..right.at.end;
        Ok((Kind::Binary(self.operator(range(operator))?, left, right), at))
    }

    fn operator(&self, at: At) -> Result<Operator> {
        let mut known = Operator::OVERLOADABLE.into_iter().chain(["&&", "||"]);
        let found = known.find(|symbol| *symbol == &self.text[at.clone()]);
        found.map(Operator).ok_or_else(|| unsupported(at, "docs/expressions.md has the operators"))
    }

    fn branch(&self, branch: &syn::ExprIf) -> Result<Kind> {
        let Some((_, otherwise)) = &branch.else_branch else {
            return Err(SyntaxError::new(
                range(&branch.if_token),
                "this `if` has no `else`",
                "give the value for the other case",
            ));
        };
        let (pattern, test) = match &*branch.cond {
            syn::Expr::Let(test) => match &*test.pat {
                Pat::TupleStruct(some)
                    if some.elems.len() == 1 && &self.text[range(&some.path)] == "Some" =>
                {
                    (Some(self.pattern(&some.elems[0])?), &*test.expr)
                }
                other => {
                    return Err(unsupported(range(other), "write `if let Some(name) = value`"));
                }
            },
            test => (None, test),
        };
        let [test, then, otherwise] =
            [self.expr(test)?, self.block(&branch.then_branch)?, self.expr(otherwise)?]
                .map(Box::new);
        Ok(Kind::If { pattern, test, then, otherwise })
    }

    fn arm(&self, arm: &syn::Arm) -> Result<Arm> {
        if let Some((keyword, _)) = &arm.guard {
            return Err(unsupported(range(keyword), "put an `if` in the arm's value"));
        }
        let case = |pattern: &Pat| {
            let kind = match pattern {
                Pat::Lit(literal) => self.literal(&literal.lit)?,
                Pat::Wild(_) => Kind::Name("_".to_owned()),
                Pat::Ident(name) if name.subpat.is_none() => {
                    Kind::Name(self.name(name.ident.span())?.text)
                }
                _ => return Err(unsupported(range(pattern), "write a mode, a literal or `_`")),
            };
            Ok(Expr { kind, at: range(pattern) })
        };
        let cases = match &arm.pat {
            Pat::Or(any) => any.cases.iter().map(case).collect::<Result<_>>()?,
            lone => vec![case(lone)?],
        };
        Ok(Arm { cases, value: self.expr(&arm.body)? })
    }

    fn arguments(&self, arguments: &Punctuated<syn::Expr, Token![,]>) -> Result<Vec<Argument>> {
        let each = |argument: &syn::Expr| match argument {
            syn::Expr::Assign(named) => Ok(Argument {
                name: Some(self.path(&named.left)?),
                value: self.expr(&named.right)?,
            }),
            value => Ok(Argument { name: None, value: self.expr(value)? }),
        };
        arguments.iter().map(each).collect()
    }

    fn literal(&self, literal: &Lit) -> Result<Kind> {
        let at = literal.span().byte_range();
        match literal {
            _ if !literal.suffix().is_empty() => Err(unsupported(at, "write the number alone")),
            Lit::Int(int) => int.base10_parse().map(Kind::Int).map_err(|_| {
                SyntaxError::new(
                    at,
                    "this number does not fit 64 bits",
                    "write a float, or a smaller number",
                )
            }),
            Lit::Float(float) => Ok(Kind::Float(float.base10_digits().to_owned())),
            Lit::Bool(value) => Ok(Kind::Bool(value.value)),
            Lit::Str(text) => Ok(Kind::Str(text.value())),
            _ => Err(unsupported(at, "write text in double quotes")),
        }
    }

    fn pattern(&self, pattern: &Pat) -> Result<Pattern> {
        match pattern {
            Pat::Wild(blank) => Ok(Pattern::Name(Name { text: "_".to_owned(), at: range(blank) })),
            Pat::Ident(name) if name.subpat.is_none() => {
                self.name(name.ident.span()).map(Pattern::Name)
            }
            Pat::Tuple(tuple) => {
                let items =
                    tuple.elems.iter().map(|item| self.pattern(item)).collect::<Result<_>>()?;
                Ok(Pattern::Tuple(items, range(tuple)))
            }
            _ => Err(unsupported(range(pattern), "write a name, or a tuple of names")),
        }
    }

    fn path(&self, expr: &syn::Expr) -> Result<Name> {
        match expr {
            syn::Expr::Path(path) if path.path.get_ident().is_some() => {
                self.name(path.path.segments[0].ident.span())
            }
            _ => Err(SyntaxError::new(
                range(expr),
                "expected a name",
                "ops are written with dots: `aten.mean.dim(…)`",
            )),
        }
    }

    fn name(&self, span: Span) -> Result<Name> {
        let (at, text) = (span.byte_range(), &self.text[span.byte_range()]);
        if !is_identifier(text) {
            return Err(SyntaxError::new(
                at,
                format!("`{text}` is not an identifier"),
                "use ASCII letters, digits and `_`",
            ));
        }
        Ok(Name { text: text.to_owned(), at })
    }
}

fn range(node: &impl Spanned) -> At {
    node.span().byte_range()
}

fn through(start: &At, end: Span) -> At {
    start.start..end.byte_range().end
}

fn unsupported(at: At, help: &'static str) -> SyntaxError {
    SyntaxError::new(at, "this is not part of the spec language", help)
}
