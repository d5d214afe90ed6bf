//! The signatures of all ops and helpers, which are known before any body is checked.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_vocab::HtpArch;
use qnnspec_vocab::schema::{Argument, Base, Literal, Schema};

use super::qnn::Head;
use crate::lang::Type;
use crate::lang::library::{Function, FunctionId, FunctionKind, Library, Param, RustPath};
use crate::lang::syntax::is_identifier;
use crate::lang::tree::{Expr, Kind};
use crate::load::{Home, Text, raw};
use crate::{Diagnostics, names};

/// The names of the other test files.
const RESERVED_FAMILIES: [&str; 2] = ["rewrites", "socs"];

pub(super) struct Declarations {
    pub library: Library,
    rust_names: HashMap<(&'static str, RustPath), FunctionId>,
    /// A function before this one gives way to a later one of its name.
    layer_start: FunctionId,
    pub warnings: Vec<String>,
}

/// Which specs can call a function.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Everywhere,
    /// It replaces a built-in one on purpose.
    Overriding,
    OwnFile,
}

impl Reach {
    pub fn everywhere(overrides: bool) -> Self {
        if overrides { Self::Overriding } else { Self::Everywhere }
    }
}

impl Home {
    pub(super) fn rust_path(&self, name: String, reach: Reach) -> RustPath {
        let module = (reach == Reach::OwnFile).then(|| self.module.clone());
        RustPath { is_built_in: self.is_built_in, module, name }
    }
}

impl Declarations {
    pub fn new(archs: Vec<HtpArch>) -> Self {
        Self {
            library: Library { archs, ..Library::default() },
            rust_names: HashMap::new(),
            layer_start: FunctionId(0),
            warnings: Vec::new(),
        }
    }

    pub fn start_layer(&mut self) {
        self.layer_start = FunctionId(self.library.functions.len());
    }

    /// The function of an earlier layer that every spec calls by `name`.
    pub fn built_in(&self, name: &str) -> Option<FunctionId> {
        let found = self.library.by_name.get(name).or_else(|| self.library.released.get(name));
        found.copied().filter(|&id| id < self.layer_start)
    }

    pub fn qnn_op(
        &mut self,
        home: &Home,
        spec: &raw::QnnOp,
        report: &mut Diagnostics,
    ) -> (FunctionId, Head) {
        let (head, params) = Head::check(spec, &self.library, report);
        let reach = Reach::everywhere(spec.overrides);
        let function = Function {
            name: format!("qnn.{}", spec.op),
            rust: home.rust_path(names::constructor(spec.op.as_str()), reach),
            kind: FunctionKind::Qnn,
            params,
            result: Type::one_or_tuple(vec![Type::Tensor; spec.outputs.iter().len().max(1)]),
            doc: None,
            place: spec.op.span,
            original: None,
        };
        (self.add(function, reach, report), head)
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
        let reach = Reach::everywhere(spec.overrides);
        let function = Function {
            name: schema.op_name(),
            rust: home.rust_path(names::builder(&schema), reach),
            kind: FunctionKind::Aten,
            params: schema.arguments.iter().map(param).collect(),
            result: Type::one_or_tuple(schema.returns.iter().map(|result| Type::from(&result.ty))),
            doc: Some(format!("`{schema}`")),
            place: span,
            original: None,
        };
        Some((self.add(function, reach, report), schema))
    }

    pub fn add(
        &mut self,
        mut function: Function,
        reach: Reach,
        report: &mut Diagnostics,
    ) -> FunctionId {
        let (id, name, span) =
            (FunctionId(self.library.functions.len()), &function.name, function.place);
        let hidden = self.built_in(name).filter(|_| reach != Reach::OwnFile);
        function.original = hidden.filter(|_| reach == Reach::Overriding);
        if hidden.is_some() {
            self.library.by_name.remove(name);
        }
        let first = *match reach {
            Reach::OwnFile => self.library.locals.entry((span.file, name.clone())).or_insert(id),
            _ => self.library.by_name.entry(name.clone()).or_insert(id),
        };
        // Functions and types have names of their own in Rust.
        let space = match function.kind {
            FunctionKind::Aten => "aten",
            FunctionKind::Qnn => "qnn",
            FunctionKind::Helper => "helper",
            FunctionKind::Record | FunctionKind::Modes => "type",
        };
        let folded = RustPath { name: function.rust.name.to_lowercase(), ..function.rust.clone() };
        let namesake = *self.rust_names.entry((space, folded)).or_insert(id);
        if first != id {
            let error = report.error(span, format!("there are two specs for `{name}`"));
            error.also(self.library[first].place, "the other is here").help("keep one of the two");
        } else if namesake != id {
            let Function { name: other, place, .. } = &self.library[namesake];
            report
                .error(
                    span,
                    format!(
                        "`{name}` and `{other}` would both be `{}` in Rust",
                        function.rust.name
                    ),
                )
                .also(*place, "the other is here")
                .help("rename one of the two");
        }
        self.library.functions.push(function);
        id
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
