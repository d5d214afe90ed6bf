//! The signatures of all ops and helpers, which are known before any body is checked.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_vocab::HtpArch;
use qnnspec_vocab::schema::{Argument, Base, Literal, Schema};

use super::qnn::Head;
use crate::diagnostic::Span;
use crate::lang::Type;
use crate::lang::builtins::BUILTINS;
use crate::lang::library::{Function, FunctionId, FunctionKind, Library, Param};
use crate::lang::syntax::{Operator, is_identifier, parse_signature};
use crate::lang::tree::{Expr, Kind};
use crate::load::{Home, Text, raw};
use crate::{Diagnostics, names};

/// The names of the other test files.
const RESERVED_FAMILIES: [&str; 2] = ["rewrites", "socs"];

pub(super) struct Declarations {
    library: Library,
    places: Vec<Span>,
    rust_names: HashMap<(FunctionKind, String), FunctionId>,
    /// A function before this one gives way to a later one of its name.
    layer_start: FunctionId,
    warnings: Vec<String>,
}

impl Declarations {
    pub fn new(archs: Vec<HtpArch>) -> Self {
        Self {
            library: Library { archs, ..Library::default() },
            places: Vec::new(),
            rust_names: HashMap::new(),
            layer_start: FunctionId(0),
            warnings: Vec::new(),
        }
    }

    pub fn start_layer(&mut self) {
        self.layer_start = FunctionId(self.library.functions.len());
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The library, where each of its functions is declared, and the warnings.
    pub fn finish(self) -> (Library, Vec<Span>, Vec<String>) {
        (self.library, self.places, self.warnings)
    }

    pub fn qnn_op(&mut self, spec: &raw::QnnOp, report: &mut Diagnostics) -> (FunctionId, Head) {
        let (head, params) = Head::check(spec, &self.library, report);
        let result = Type::one_or_tuple(vec![Type::Tensor; spec.outputs.iter().len().max(1)]);
        let (name, rust_name) = (format!("qnn.{}", spec.op), names::constructor(spec.op.as_str()));
        (
            self.add(
                Function { name, rust_name, kind: FunctionKind::Qnn, params, result },
                spec.op.span,
                report,
            ),
            head,
        )
    }

    pub fn helper(
        &mut self,
        home: &Home,
        spec: &raw::Helper,
        report: &mut Diagnostics,
    ) -> Option<FunctionId> {
        let text = &spec.signature;
        let signature = match parse_signature(text.as_str(), false) {
            Ok(signature) => signature,
            Err(error) => {
                error.report(text, report);
                report.mark_unread(&format!(
                    "{text} {}",
                    if spec.operator.is_some() { "operator" } else { "" }
                ));
                return None;
            }
        };
        let (name, span) = (signature.name.text, report.within(text, signature.name.at));
        if name == "Some" {
            report.error(span, format!("`{name}` is a built-in")).help("choose another name");
            return None;
        }
        if self.library.by_name.get(&name).is_some_and(|&id| id < self.layer_start)
            || BUILTINS.iter().any(|builtin| builtin.name == name)
        {
            let spec = &home.path;
            self.warnings
                .push(format!("{spec} hides the built-in function `{name}` from your specs"));
        }
        for (repeated, _) in signature.params.iter().duplicates_by(|(name, _)| &name.text) {
            let span = report.within(text, repeated.at.clone());
            report
                .error(span, format!("two parameters are named `{}`", repeated.text))
                .help("rename one of the two");
        }
        let params = signature
            .params
            .into_iter()
            .map(|(name, ty)| Param::required(&name.text, ty))
            .collect();
        let rust_name = names::function(&name);
        let id = self.add(
            Function {
                name,
                rust_name,
                kind: FunctionKind::Helper,
                params,
                result: signature.result,
            },
            span,
            report,
        );
        if let Some(operator) = &spec.operator {
            self.operator(operator, id, report);
        }
        Some(id)
    }

    pub fn op(
        &mut self,
        home: &Home,
        spec: &raw::Op,
        report: &mut Diagnostics,
    ) -> Option<(FunctionId, Schema)> {
        let schema = parse_schema(&spec.op, report)?;
        let span = report.within(&spec.op, 0..spec.op.value.find('(').unwrap_or(0));
        let family = &home.family;
        if names::function(family) != *family
            || RESERVED_FAMILIES.contains(&family.as_str())
            || !is_identifier(family)
        {
            let error = report.error(span, format!("`{family}` cannot be the name of a family"));
            error.help("name the folder in lower-case letters, digits and `_`, and not `rewrites`, `socs` or a Rust keyword");
        }
        let ignored = ignored_names(spec).map(|(_, name)| name).collect_vec();
        // A spec that only rejects need not list its arguments, yet a builder cannot take them all.
        let only_rejects = spec.rules.iter().all(|rule| rule.reject.is_some());
        let param = |argument: &Argument| Param {
            name: argument.name.clone(),
            ty: Type::from(&argument.ty),
            default: argument
                .default
                .as_ref()
                .map(|default| literal(&default.value).coerce(&Type::from(&argument.ty))),
            keyword_only: argument.keyword_only,
            is_ignored: ignored.contains(&argument.name.as_str())
                || (only_rejects && Type::from(&argument.ty) == Type::Opaque),
        };
        let function = Function {
            name: schema.op_name(),
            rust_name: names::builder(&schema),
            kind: FunctionKind::Aten,
            params: schema.arguments.iter().map(param).collect(),
            result: Type::one_or_tuple(schema.returns.iter().map(|result| Type::from(&result.ty))),
        };
        Some((self.add(function, span, report), schema))
    }

    fn add(&mut self, function: Function, span: Span, report: &mut Diagnostics) -> FunctionId {
        let (id, name) = (FunctionId(self.library.functions.len()), &function.name);
        let rust_name = (function.kind, function.rust_name.to_lowercase());
        if self.library.by_name.get(name).is_some_and(|&hidden| hidden < self.layer_start) {
            self.library.by_name.remove(name);
            self.rust_names.remove(&rust_name);
        }
        let first = *self.library.by_name.entry(name.clone()).or_insert(id);
        let namesake = *self.rust_names.entry(rust_name).or_insert(id);
        if first != id {
            let error = report.error(span, format!("there are two specs for `{name}`"));
            error.also(self.places[first.0], "the other is here").help("keep one of the two");
        } else if namesake != id {
            let message = format!(
                "`{name}` and `{}` would both be `{}` in Rust",
                self.library[namesake].name, function.rust_name
            );
            report
                .error(span, message)
                .also(self.places[namesake.0], "the other is here")
                .help("rename one of the two");
        }
        self.library.functions.push(function);
        self.places.push(span);
        id
    }

    fn operator(&mut self, symbol: &Text, id: FunctionId, report: &mut Diagnostics) {
        let params = &self.library[id].params;
        let arities: &[usize] = match symbol.as_str() {
            "!" => &[1],
            "-" => &[1, 2],
            _ => &[2],
        };
        if !Operator::OVERLOADABLE.contains(&symbol.as_str()) {
            report
                .error(symbol.span, format!("unknown operator `{symbol}`"))
                .suggest(symbol.as_str(), Operator::OVERLOADABLE);
        } else if !arities.contains(&params.len())
            || params.iter().any(|param| param.ty != Type::Tensor)
        {
            let error = report.error(
                symbol.span,
                format!("this helper does not take the operands of `{symbol}`"),
            );
            error.help(format!(
                "give it {} of type `Tensor`",
                if arities == [1] { "one parameter" } else { "two parameters" }
            ));
        } else if let Some(first) =
            self.library.operators.insert((symbol.value.clone(), params.len()), id)
        {
            let error = report.error(symbol.span, format!("two helpers define `{symbol}`"));
            error.also(self.places[first.0], "the other is here").help("keep one of the two");
        }
    }
}

/// Each name under `ignore`, with the key that lists it.
pub(super) fn ignored_names(spec: &raw::Op) -> impl Iterator<Item = (&Text, &str)> {
    spec.ignore
        .iter()
        .flat_map(|(key, _)| key.as_str().split(',').map(move |name| (key, name.trim())))
}

fn parse_schema(text: &Text, report: &mut Diagnostics) -> Option<Schema> {
    const HELP: &str = "copy it from PyTorch: `print(torch.ops.aten.NAME.OVERLOAD._schema)`";

    match text.as_str().parse::<Schema>() {
        Ok(schema) => {
            let is_plain = |ty: &qnnspec_vocab::schema::Type| {
                ty.base == Base::Tensor && ty.wrappers.is_empty()
            };
            let is_list = matches!(&schema.returns[..], [only] if Type::from(&only.ty) == Type::Tensor.list());
            if is_list
                || (schema.returns.len() <= Type::MAX_TUPLE
                    && schema.returns.iter().all(|result| is_plain(&result.ty)))
            {
                return Some(schema);
            }
            let span = report
                .within(text, text.value.rfind(") ->").map_or(0, |at| at + 4)..text.value.len());
            report
                .error(
                    span,
                    format!("an op gives up to {} tensors, or one list of them", Type::MAX_TUPLE),
                )
                .help(HELP);
        }
        Err(error) => {
            let help = error
                .suggestion
                .map_or(HELP.to_owned(), |meant| format!("did you mean `{meant}`?"));
            report.error(report.within(text, error.at), error.message).help(help);
        }
    }
    report.mark_unread(text.as_str().split('(').next().unwrap_or_default());
    None
}

fn literal(value: &Literal) -> Expr {
    let int = |&value: &i64| Expr::new(Kind::Int(value), Type::Int);
    match value {
        Literal::None | Literal::Opaque => Expr::new(Kind::None, Type::Undecided.optional()),
        Literal::Bool(value) => Expr::new(Kind::Bool(*value), Type::Bool),
        Literal::Int(value) => int(value),
        Literal::Float(value) => Expr::new(Kind::Float(*value), Type::Float),
        Literal::Str(text) => Expr::new(Kind::Str(text.clone()), Type::Str),
        Literal::DType(dtype) => Expr::new(Kind::DType(*dtype), Type::DType),
        Literal::Ints(values) => {
            Expr::new(Kind::List(values.iter().map(int).collect()), Type::Int.list())
        }
    }
}
