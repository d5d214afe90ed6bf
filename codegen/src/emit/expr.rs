//! Expressions as Rust. The builder is the variable `b`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::pin::{is_loose, pinned};
use super::types::{arch, count, float, ident, int, path, rust_type, variant, version};
use crate::lang::Type;
use crate::lang::builtins::Rust;
use crate::lang::library::{FunctionId, FunctionKind, Library};
use crate::lang::syntax::Operator;
use crate::lang::tree::{Expr, Kind, Limit, Pattern};
use crate::names;

/// How tightly a piece of Rust binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Block,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Atom,
}

/// Writes the expressions of one function.
pub(super) struct Writer<'a> {
    library: &'a Library,
    beside_self: bool,
}

impl<'a> Writer<'a> {
    /// `owner` is the function whose parameters are in scope.
    pub fn new(library: &'a Library, owner: Option<FunctionId>) -> Self {
        let beside_self =
            owner.is_none_or(|id| library[id].params.iter().any(|param| param.name == "self"));
        Self { library, beside_self }
    }

    pub fn variable(&self, name: &str) -> Ident {
        ident(&names::variable(name, self.beside_self))
    }

    pub fn value(&self, expr: &Expr) -> TokenStream {
        self.code(expr).0
    }

    /// The `let`s that an expression starts with, and what follows them.
    pub fn statements<'e>(&self, mut expr: &'e Expr) -> (TokenStream, &'e Expr) {
        let mut statements = TokenStream::new();
        while let Kind::Let { pattern, value, body } = &expr.kind {
            let (pattern, value) = (self.pattern(pattern), self.value(&pinned(value)));
            statements.extend(quote!(let #pattern = #value;));
            expr = body;
        }
        (statements, expr)
    }

    /// The inside of a block that gives the value as a `Result`.
    pub fn result(&self, expr: &Expr) -> TokenStream {
        let (statements, last) = self.statements(expr);
        let last = match (&last.kind, self.fallible(last)) {
            (_, Some(call)) => call,
            (Kind::If { .. }, _) => self.branch(last, Self::result),
            (Kind::Match(subject, arms), _) => self.choice(subject, arms, Self::result),
            _ => {
                let value = self.value(last);
                quote!(Ok(#value))
            }
        };
        quote!(#statements #last)
    }

    fn block(&self, expr: &Expr) -> TokenStream {
        let (statements, last) = self.statements(expr);
        let last = self.value(last);
        quote!(#statements #last)
    }

    fn operand(&self, expr: &Expr, loosest: Binding) -> TokenStream {
        let (code, binding) = self.code(expr);
        if binding < loosest { quote!((#code)) } else { code }
    }

    fn code(&self, expr: &Expr) -> (TokenStream, Binding) {
        if let Some(call) = self.fallible(expr) {
            return (quote!(#call?), Binding::Atom);
        }
        let values = |items: &[Expr]| items.iter().map(|item| self.value(item)).collect::<Vec<_>>();
        let atom = match &expr.kind {
            Kind::Int(value) => return (int(*value), Binding::Unary),
            Kind::Float(value) => return (float(*value), Binding::Unary),
            Kind::Bool(value) => quote!(#value),
            Kind::Str(text) => quote!(#text),
            Kind::DType(dtype) => wrap(variant(dtype), |name| quote!(DType::#name)),
            Kind::None => quote!(None),
            Kind::Some(inner) => wrap(self.value(inner), |inner| quote!(Some(#inner))),
            Kind::Variable(name) => wrap(self.variable(name), |name| quote!(#name)),
            Kind::Mode(at) => mode(&expr.ty, *at),
            Kind::TargetField(field) => wrap(ident(field.name()), |field| quote!(b.#field())),
            Kind::TargetTest(operator, limit) => return target_test(*operator, *limit),
            Kind::List(items) => wrap(values(items), |items| quote!(b.list([#(#items),*]))),
            Kind::Tuple(items) => wrap(values(items), |items| quote!((#(#items),*))),
            Kind::Field(whole, at) => {
                let member = match &whole.ty {
                    Type::Record(record) => field(&record.members[*at].0).into_token_stream(),
                    _ => count(*at).into_token_stream(),
                };
                wrap(self.operand(&pinned(whole), Binding::Atom), |whole| quote!(#whole.#member))
            }
            Kind::Pinned(literal) => {
                let binding = if expr.ty == Type::Int { Binding::Unary } else { Binding::Atom };
                return (typed_literal(literal), binding);
            }
            Kind::Widen(inner) => return self.widen(inner, &expr.ty),
            Kind::Unary(operator, inner) => {
                let (operator, inner) = (symbol(*operator), self.operand(inner, Binding::Atom));
                return (quote!(#operator #inner), Binding::Unary);
            }
            Kind::Binary(operator, left, right) => return self.binary(*operator, left, right),
            Kind::Builtin(rust, arguments) => return self.builtin(*rust, arguments),
            Kind::If { .. } => return (self.branch(expr, Self::block), Binding::Block),
            Kind::Match(subject, arms) => {
                return (self.choice(subject, arms, Self::block), Binding::Block);
            }
            Kind::Let { .. } => {
                return (wrap(self.block(expr), |block| quote!({ #block })), Binding::Block);
            }
            Kind::Closure(params, body) => {
                let (params, result) =
                    (params.iter().map(|param| self.pattern(param)), self.result(body));
                let body = if matches!(body.kind, Kind::Let { .. }) {
                    quote!({ #result })
                } else {
                    result
                };
                return (quote!(|#(#params),*| #body), Binding::Block);
            }
            Kind::Call(record, arguments) => {
                return (self.fields("helpers", *record, arguments), Binding::Block);
            }
            Kind::Invalid => unreachable!("the model has no mistakes"),
        };
        (atom, Binding::Atom)
    }

    /// A call that gives a `Result`.
    fn fallible(&self, expr: &Expr) -> Option<TokenStream> {
        match &expr.kind {
            Kind::Builtin(Rust::Try(name), arguments) => Some(self.builder_method(name, arguments)),
            Kind::Call(id, arguments) => self.call(*id, arguments),
            _ => None,
        }
    }

    /// `None` for a record, which cannot fail.
    fn call(&self, id: FunctionId, arguments: &[Expr]) -> Option<TokenStream> {
        let function = &self.library[id];
        let values = arguments.iter().map(|argument| self.passed(id, argument));
        Some(match function.kind {
            FunctionKind::Record => return None,
            FunctionKind::Qnn => wrap(self.fields("qnn", id, arguments), |op| quote!(b.add(#op))),
            FunctionKind::Modes => {
                let (modes, value) =
                    (path("helpers", &function.rust), self.value(&pinned(&arguments[0])));
                quote!(b.mode(#value, #modes::ALL))
            }
            FunctionKind::Aten => {
                wrap(path("aten", &function.rust), |op| quote!(#op(b #(, #values)*)))
            }
            FunctionKind::Helper => {
                wrap(path("helpers", &function.rust), |it| quote!(#it(b #(, #values)*)))
            }
        })
    }

    /// The struct of a record or of a QNN op.
    fn fields(&self, root: &str, id: FunctionId, arguments: &[Expr]) -> TokenStream {
        let function = &self.library[id];
        let fields = function.params.iter().zip(arguments).map(|(param, argument)| {
            let (field, value) = (field(&param.name), self.passed(id, argument));
            if field == value.to_string() { quote!(#field) } else { quote!(#field: #value) }
        });
        wrap(path(root, &function.rust), |name| quote!(#name { #(#fields),* }))
    }

    fn passed(&self, callee: FunctionId, argument: &Expr) -> TokenStream {
        if self.library[callee].result.borrows() {
            self.value(argument)
        } else {
            self.lent(argument)
        }
    }

    /// An argument that the callee does not keep, so that a list needs no place in the arena.
    pub fn lent(&self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            Kind::List(items) => {
                wrap(items.iter().map(|item| self.lent(item)), |items| quote!(&[#(#items),*]))
            }
            _ => self.value(expr),
        }
    }

    fn builder_method(&self, name: &str, arguments: &[Expr]) -> TokenStream {
        let keeps_its_list = ["skip", "take", "between", "fold", "repeat"].contains(&name);
        // A closure is checked with the types that the arguments before it have.
        let has_closure = arguments.iter().any(|own| matches!(own.kind, Kind::Closure(..)));
        let arguments = arguments.iter().enumerate().map(|(at, argument)| {
            let feeds_closure = has_closure && at + 1 < arguments.len();
            let argument = if feeds_closure { &pinned(argument) } else { argument };
            let is_flat = matches!(&argument.ty, Type::List(item) if !item.borrows());
            let is_item = at > 0 && ["replace", "insert", "contains"].contains(&name);
            if is_flat && !keeps_its_list && !is_item {
                self.lent(argument)
            } else {
                self.value(argument)
            }
        });
        let name = ident(name);
        quote!(b.#name(#(#arguments),*))
    }

    fn builtin(&self, rust: Rust, arguments: &[Expr]) -> (TokenStream, Binding) {
        let values = |from: usize| arguments[from..].iter().map(|argument| self.value(argument));
        let code = match rust {
            Rust::Builder(name) | Rust::Try(name) => self.builder_method(name, arguments),
            Rust::Method(name) => {
                let (receiver, name, rest) =
                    (self.operand(&arguments[0], Binding::Atom), ident(name), values(1));
                quote!(#receiver.#name(#(#rest),*))
            }
            Rust::Function(path) => {
                let (path, all) = (path.split("::").map(ident), values(0));
                quote!(#(#path)::*(#(#all),*))
            }
            Rust::Truncate => {
                return (
                    wrap(
                        self.operand(&arguments[0], Binding::Unary),
                        |inner| quote!(#inner as i64),
                    ),
                    Binding::Block,
                );
            }
            Rust::Identity => return self.code(&arguments[0]),
        };
        (code, Binding::Atom)
    }

    fn widen(&self, inner: &Expr, to: &Type) -> (TokenStream, Binding) {
        match to {
            Type::Float if inner.ty == Type::Scalar => {
                self.builtin(Rust::Method("float"), std::slice::from_ref(inner))
            }
            Type::Float => (
                wrap(self.operand(&pinned(inner), Binding::Unary), |inner| quote!(#inner as f64)),
                Binding::Block,
            ),
            Type::Scalar => (
                wrap(
                    (variant(&inner.ty), self.value(inner)),
                    |(kind, inner)| quote!(Scalar::#kind(#inner)),
                ),
                Binding::Atom,
            ),
            _ => (wrap(self.value(inner), |inner| quote!(b.number(#inner))), Binding::Atom),
        }
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> (TokenStream, Binding) {
        if let Some(test) = self.range_test(operator, left, right) {
            return test;
        }
        if let (Operator(symbol @ ("==" | "!=")), Kind::None) = (operator, &right.kind) {
            let test = Rust::Method(if symbol == "==" { "is_none" } else { "is_some" });
            return self.builtin(test, std::slice::from_ref(left));
        }
        // One side decides the type of the other, except for the items of an empty list.
        let has_empty = |side: &Expr| side.descendants().any(|own| own.kind == Kind::List(vec![]));
        let left = if is_loose(right) || has_empty(left) { &pinned(left) } else { left };
        let right = if has_empty(right) { &pinned(right) } else { right };
        let (own, for_left, for_right) = match operator.0 {
            "||" => (Binding::Or, Binding::Or, Binding::And),
            "&&" => (Binding::And, Binding::And, Binding::Comparison),
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "*" | "/" => (Binding::Product, Binding::Product, Binding::Unary),
            _ => (Binding::Comparison, Binding::Sum, Binding::Sum),
        };
        let (left, operator, right) =
            (self.operand(left, for_left), symbol(operator), self.operand(right, for_right));
        (quote!(#left #operator #right), own)
    }

    /// `x >= 0 && x < 5` as clippy wants it, and so its negation.
    fn range_test(
        &self,
        joint: Operator,
        left: &Expr,
        right: &Expr,
    ) -> Option<(TokenStream, Binding)> {
        let (before, last) = match &left.kind {
            Kind::Binary(own, before, last) if *own == joint => (Some(before), &**last),
            _ => (None, left),
        };
        let (Kind::Binary(first, x, low), Kind::Binary(second, y, high)) =
            (&last.kind, &right.kind)
        else {
            return None;
        };
        let (negation, dots, binding) = match (first.0, joint.0, second.0) {
            (">=", "&&", "<") => (quote!(), quote!(..), Binding::And),
            (">=", "&&", "<=") => (quote!(), quote!(..=), Binding::And),
            ("<", "||", ">=") if x.ty == Type::Int => (quote!(!), quote!(..), Binding::Or),
            ("<", "||", ">") if x.ty == Type::Int => (quote!(!), quote!(..=), Binding::Or),
            _ => return None,
        };
        let is_range = match (&low.kind, &high.kind) {
            (Kind::Int(low), Kind::Int(high)) => low < high,
            (Kind::Float(low), Kind::Float(high)) => low < high,
            _ => false,
        };
        let before = before.iter().map(|before| self.operand(before, binding));
        let (joint, low, high, value) =
            (symbol(joint), self.value(low), self.value(high), self.operand(x, Binding::Atom));
        (is_range && x == y).then(|| {
            (quote!(#(#before #joint)* #negation (#low #dots #high).contains(&#value)), binding)
        })
    }

    fn branch(&self, expr: &Expr, arm: fn(&Self, &Expr) -> TokenStream) -> TokenStream {
        let Kind::If { pattern, test, then, otherwise } = &expr.kind else {
            return wrap(arm(self, expr), |block| quote!({ #block }));
        };
        let (test, then, otherwise) =
            (self.value(&pinned(test)), arm(self, then), self.branch(otherwise, arm));
        let binding = pattern
            .as_ref()
            .map(|pattern| wrap(self.pattern(pattern), |inner| quote!(let Some(#inner) =)));
        quote!(if #binding #test { #then } else #otherwise)
    }

    fn choice(
        &self,
        subject: &Expr,
        arms: &[(Vec<Expr>, Expr)],
        arm: fn(&Self, &Expr) -> TokenStream,
    ) -> TokenStream {
        let arms = arms.iter().map(|(cases, value)| {
            let (blank, value) = (cases.is_empty().then(|| quote!(_)), arm(self, value));
            let cases = cases.iter().map(|case| self.value(case));
            quote!(#(#cases)|* #blank => { #value })
        });
        wrap(self.value(&pinned(subject)), |subject| quote!(match #subject { #(#arms)* }))
    }

    fn pattern(&self, pattern: &Pattern) -> TokenStream {
        match pattern {
            Pattern::Name(name) => wrap(self.variable(name), |name| quote!(#name)),
            Pattern::Blank => quote!(_),
            Pattern::Tuple(items) => {
                wrap(items.iter().map(|item| self.pattern(item)), |items| quote!((#(#items),*)))
            }
        }
    }
}

/// `b` if `body` mentions the builder, and otherwise `_`.
pub(super) fn builder_param(body: &TokenStream) -> TokenStream {
    fn mentions(tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(name) => name == "b",
            TokenTree::Group(group) => mentions(group.stream()),
            _ => false,
        })
    }
    if mentions(body.clone()) { quote!(b) } else { quote!(_) }
}

pub(super) fn field(name: &str) -> Ident {
    ident(&names::variable(name, false))
}

fn mode(ty: &Type, at: usize) -> TokenStream {
    let Type::Modes(modes) = ty else { unreachable!("a mode has the type that lists it") };
    let (modes, mode) =
        (path("helpers", &modes.path), ident(&names::constructor(&modes.members[at])));
    quote!(#modes::#mode)
}

fn typed_literal(literal: &Expr) -> TokenStream {
    match (&literal.kind, &literal.ty) {
        (Kind::Int(value), _) => format!("{value}_i64").parse().expect("it is a number"),
        (_, Type::List(item)) => wrap(rust_type(item, &quote!()), |ty| quote!(b.list::<#ty>([]))),
        (_, Type::Optional(item)) => wrap(rust_type(item, &quote!()), |ty| quote!(None::<#ty>)),
        _ => unreachable!("only a whole number, `[]` and `None` are pinned"),
    }
}

/// Names a value for `quote!`, which interpolates only variables.
fn wrap<T>(value: T, template: impl FnOnce(T) -> TokenStream) -> TokenStream {
    template(value)
}

fn symbol(operator: Operator) -> TokenStream {
    operator.0.parse().expect("each operator is one of Rust's")
}

fn target_test(operator: Operator, limit: Limit) -> (TokenStream, Binding) {
    let compare = symbol(operator);
    let code = match limit {
        Limit::Arch(limit) => wrap(arch(limit), |limit| quote!(b.arch() #compare #limit)),
        Limit::Precision(limit) => {
            wrap(variant(limit), |limit| quote!(b.precision() #compare Precision::#limit))
        }
        Limit::Sdk(limit) => {
            let methods =
                [("==", "is_eq"), ("!=", "is_ne"), ("<", "is_lt"), ("<=", "is_le"), (">", "is_gt")];
            let method = ident(
                methods
                    .iter()
                    .find(|(own, _)| *own == operator.0)
                    .map_or("is_ge", |(_, method)| method),
            );
            return (
                wrap(version(limit), |limit| quote!(b.sdk().compare_to(#limit).#method())),
                Binding::Atom,
            );
        }
    };
    (code, Binding::Comparison)
}
