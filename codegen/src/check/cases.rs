//! Test cases, which become little programs for PyTorch to run.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_vocab::{DType, Precision};
use serde_json::{Map, Value, json};

use super::{one_line, rules};
use crate::Diagnostics;
use crate::diagnostic::Span;
use crate::lang::library::{FunctionId, FunctionKind, Library, Param};
use crate::lang::syntax::{self, Argument, At, Call, Expr, Kind, Operator, Pattern, Program};
use crate::lang::{Binder, Type, tree};
use crate::load::Text;
use crate::load::raw::{self, TextOr};
use crate::model::Case;

/// Each way to make a tensor, with an example.
const MAKERS: [(&str, &str); 13] = [
    ("randn", "randn(2, 3)"),
    ("rand", "rand(2, 3)"),
    ("randbool", "randbool(2, 3)"),
    ("randint", "randint(-5, 5, [2, 3])"),
    ("uniform", "uniform(-4, 4, [2, 3])"),
    ("cycle", "cycle([0.0, 1.5], [2, 3])"),
    ("randperm", "randperm(6)"),
    ("tensor", "tensor([1, -2])"),
    ("constant", "constant(randn(3))"),
    ("to", "randn(3).to(i32)"),
    ("reshape", "randn(6).reshape([2, 3])"),
    ("abs", "randn(3).abs()"),
    ("round", "randn(3).round()"),
];

/// A case holds the arguments of `op`, or with no op a whole expression.
pub(super) fn check(
    written: &[TextOr<raw::Case>],
    op: Option<FunctionId>,
    library: &Library,
    report: &mut Diagnostics,
) -> Vec<Case> {
    let written = written.iter().map(|case| match case {
        TextOr::Text(text) => (text, None),
        TextOr::Full(full) => (&full.args, full.rejects.as_ref()),
    });
    read(written, op, FunctionKind::Aten, library, report)
}

/// Cases whose results come from the CPU reference, and not from PyTorch.
pub(super) fn of_qnn_ops(
    written: &[Text],
    library: &Library,
    report: &mut Diagnostics,
) -> Vec<Case> {
    read(written.iter().map(|text| (text, None)), None, FunctionKind::Qnn, library, report)
}

/// The samples of a QNN op, and then the cases of its fallbacks.
pub(super) fn of_qnn_op(
    spec: &raw::QnnOp,
    op: FunctionId,
    library: &Library,
    report: &mut Diagnostics,
) -> Vec<Case> {
    let mut cases = read(
        spec.samples.iter().map(|it| (it, None)),
        Some(op),
        FunctionKind::Qnn,
        library,
        report,
    );
    for case in &spec.cases {
        let (text, listed) = match case {
            TextOr::Text(text) => (text, None),
            TextOr::Full(full) => (&full.args, full.precision.as_ref()),
        };
        let listed = listed.into_iter().flat_map(TextOr::items);
        let precisions = listed.flat_map(|it| rules::precisions(it.as_str(), it, report));
        let precisions = precisions.pad_using(1, |_| Precision::Fp16).collect_vec();
        let case =
            read([(text, None)].into_iter(), Some(op), FunctionKind::Qnn, library, report).pop();
        cases.extend(case.map(|case| Case { precisions, ..case }));
    }
    cases
}

/// Each case comes with the message that it must be refused with.
fn read<'a>(
    written: impl Iterator<Item = (&'a Text, Option<&'a Text>)>,
    op: Option<FunctionId>,
    kind: FunctionKind,
    library: &Library,
    report: &mut Diagnostics,
) -> Vec<Case> {
    let mut places: HashMap<String, Span> = HashMap::new();
    let each = |(text, rejects): (&Text, Option<&Text>)| {
        if let Some(first) = places.insert(one_line(text), text.span) {
            report
                .error(text.span, "this case is repeated")
                .also(first, "first given")
                .help("keep one of the two");
        }
        let program = syntax::parse_program(text.as_str())
            .map_err(|error| error.report(text, report))
            .ok()?;
        let mut reader = Reader { text, kind, library, report, names: HashMap::new() };
        let program = reader.program(&program, op);
        Some(Case {
            text: one_line(text),
            program,
            rejects: rejects.map(one_line),
            precisions: Vec::new(),
        })
    };
    written.filter_map(each).collect()
}

struct Reader<'a> {
    text: &'a Text,
    /// Of the ops that it may call.
    kind: FunctionKind,
    library: &'a Library,
    report: &'a mut Diagnostics,
    names: HashMap<String, Type>,
}

type Typed = (Value, Type);

impl Reader<'_> {
    fn program(&mut self, program: &Program, op: Option<FunctionId>) -> Value {
        let mut lets = Vec::new();
        for (pattern, value) in &program.lets {
            let (value, ty) = self.value(value);
            match pattern {
                Pattern::Name(name) => {
                    self.names.insert(name.text.clone(), ty);
                    lets.push(json!([name.text, value]));
                }
                Pattern::Tuple(_, at) => drop(self.fail(
                    at,
                    "a case cannot take a tuple apart".to_owned(),
                    "give one name",
                )),
            }
        }
        let whole = 0..self.text.value.len();
        let (root, _) = match (op, &program.arguments[..]) {
            (Some(op), arguments) => self.op(op, arguments, &whole),
            (None, [Argument { name: None, value }]) if is_op_call(value) => self.value(value),
            (None, [Argument { name: None, value }]) if self.kind == FunctionKind::Qnn => {
                let (results, ty) = self.value(value);
                if ty.fits(&Type::Tensor.list()) && !ty.is_number() {
                    (results, ty)
                } else {
                    let help = "end with a call such as `qnn.Relu(…)`, or with a list of them";
                    self.fail(&value.at, "this is no result of a QNN op".to_owned(), help)
                }
            }
            (None, _) => self.fail(
                &whole,
                "a rewrite's case is one call of an ATen op".to_owned(),
                "write `aten.relu(aten.add.Tensor(…))`, or the like",
            ),
        };
        if lets.is_empty() { root } else { json!({ "let": lets, "in": root }) }
    }

    fn op(&mut self, id: FunctionId, arguments: &[Argument], at: &At) -> Typed {
        let function = &self.library[id];
        let (mut binder, mut typed) = (Binder::new(function), Vec::new());
        let mistakes = self.report.count();
        for argument in arguments {
            let (value, ty) = self.value(&argument.value);
            typed.push((argument, ty.clone()));
            let Some(place) = binder.place_written(argument, self.text, self.report) else {
                continue;
            };
            let wanted = &function.params[place].ty;
            if !ty.fits(wanted) && *wanted != Type::Opaque {
                let help =
                    format!("give `{}` a value of type `{wanted}`", function.params[place].name);
                self.fail(&argument.value.at, format!("expected `{wanted}`, found `{ty}`"), &help);
            }
            binder.give(place, value);
        }
        let given = binder
            .finish(|report| report.within(self.text, at.clone()), self.report)
            .unwrap_or_default();
        self.library.offer_overload(id, &typed, mistakes, self.report);
        // PyTorch knows the defaults of its own ops.
        let default = |param: &Param| {
            param.default.as_ref().filter(|_| function.kind == FunctionKind::Qnn).and_then(literal)
        };
        let named = function.params.iter().zip(given).filter_map(|(param, value)| {
            Some((param.name.clone(), value.or_else(|| default(param))?))
        });
        (
            json!({ "op": function.name, "args": named.collect::<Map<_, _>>() }),
            function.result.clone(),
        )
    }

    fn value(&mut self, written: &Expr) -> Typed {
        let at = &written.at;
        match &written.kind {
            Kind::Int(value) => (json!(value), Type::Int),
            Kind::Float(digits) => float(digits.parse().unwrap_or(f64::NAN)),
            Kind::Bool(value) => (json!(value), Type::Bool),
            Kind::Str(text) => (json!(text), Type::Str),
            Kind::Name(name) => self.name(name, at),
            Kind::List(items) => {
                let (values, types): (Vec<_>, Vec<_>) =
                    items.iter().map(|item| self.value(item)).unzip();
                match types.iter().try_fold(Type::Undecided, |joined, ty| joined.join(ty)) {
                    Some(ty) => (Value::Array(values), ty.list()),
                    None => self.fail(
                        at,
                        "the items of this list differ in type".to_owned(),
                        "make them alike",
                    ),
                }
            }
            Kind::Unary(Operator("-"), inner) => match (&inner.kind, self.value(inner)) {
                (Kind::Int(value), _) => (json!(-value), Type::Int),
                (_, (value, Type::Float)) => float(-value.as_f64().unwrap_or(f64::INFINITY)),
                (_, operand) => self.arithmetic("neg", vec![operand], at),
            },
            Kind::Binary(Operator(symbol @ ("+" | "-" | "*" | "/")), left, right) => {
                let name = ["add", "sub", "mul", "div"]["+-*/".find(symbol).unwrap_or(0)];
                let operands = vec![self.value(left), self.value(right)];
                self.arithmetic(name, operands, at)
            }
            Kind::Call(call) => self.call(call, at),
            _ => self.fail(
                at,
                "a case cannot hold this".to_owned(),
                "write a literal, or a tensor such as `randn(2, 3)`",
            ),
        }
    }

    fn name(&mut self, name: &str, at: &At) -> Typed {
        match (self.names.get(name), name) {
            (Some(ty), _) => (json!({ "name": name }), ty.clone()),
            (_, "None") => (Value::Null, Type::Undecided.optional()),
            (_, "inf") => float(f64::INFINITY),
            (_, "nan") => float(f64::NAN),
            _ if DType::ALL.iter().any(|dtype| dtype.name() == name) => {
                (json!({ "dtype": name }), Type::DType)
            }
            _ => {
                let known = DType::ALL
                    .iter()
                    .map(|dtype| dtype.name())
                    .chain(["None", "inf", "nan", "true", "false"]);
                let known = known.chain(self.names.keys().map(String::as_str).sorted());
                self.report
                    .error(
                        self.report.within(self.text, at.clone()),
                        format!("unknown name `{name}`"),
                    )
                    .suggest(name, known);
                (Value::Null, Type::Invalid)
            }
        }
    }

    fn arithmetic(&mut self, name: &str, operands: Vec<Typed>, at: &At) -> Typed {
        let (values, types): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        if types.iter().all(|ty| ty.fits(&Type::Tensor))
            && !types.iter().all(|ty| ty.is_number() || *ty == Type::Bool)
        {
            return (json!({ "make": name, "args": values }), Type::Tensor);
        }
        self.fail(at, "arithmetic in a case needs a tensor".to_owned(), "write the number itself")
    }

    fn call(&mut self, call: &Call, at: &At) -> Typed {
        if let Some(mut path) = call
            .receiver
            .as_ref()
            .and_then(|receiver| receiver.dotted())
            .filter(|path| !self.names.contains_key(path[0]))
        {
            path.push(&call.name.text);
            return match self.library.resolve(
                &path,
                |report| report.within(self.text, at.start..call.name.at.end),
                self.report,
            ) {
                Some(id) if self.library[id].kind == self.kind => self.op(id, &call.arguments, at),
                Some(_) if self.kind == FunctionKind::Qnn => {
                    self.fail(at, "this case is a graph of QNN ops".to_owned(), "call a QNN op")
                }
                Some(_) => {
                    self.fail(at, "PyTorch cannot run a QNN op".to_owned(), "call an ATen op")
                }
                None => (Value::Null, Type::Invalid),
            };
        }
        let name = call.name.text.as_str();
        let Some((_, example)) = MAKERS.iter().find(|(own, _)| *own == name) else {
            let span = self.report.within(self.text, call.name.at.clone());
            self.report
                .error(span, format!("a case has no function `{name}`"))
                .suggest(name, MAKERS.map(|(own, _)| own));
            return (Value::Null, Type::Invalid);
        };
        let arguments = call
            .receiver
            .as_deref()
            .into_iter()
            .chain(call.arguments.iter().map(|argument| &argument.value));
        let (values, types): (Vec<_>, Vec<_>) =
            arguments.map(|argument| self.value(argument)).unzip();
        let is_named = call.arguments.iter().any(|argument| argument.name.is_some());
        if is_named || !(types.iter().any(Type::is_invalid) || takes(name, &types)) {
            return self.fail(
                at,
                format!("these are not the arguments of `{name}`"),
                &format!("write it as in `{example}`"),
            );
        }
        (json!({ "make": name, "args": values }), Type::Tensor)
    }

    fn fail(&mut self, at: &At, message: String, help: &str) -> Typed {
        self.report.error(self.report.within(self.text, at.clone()), message).help(help);
        (Value::Null, Type::Invalid)
    }
}

fn literal(default: &tree::Expr) -> Option<Value> {
    match &default.kind {
        tree::Kind::None => Some(Value::Null),
        tree::Kind::Bool(value) => Some(json!(value)),
        tree::Kind::Int(value) => Some(json!(value)),
        tree::Kind::Float(value) => Some(float(*value).0),
        tree::Kind::DType(dtype) => Some(json!({ "dtype": dtype })),
        tree::Kind::Widen(inner) => literal(inner),
        tree::Kind::List(items) => items.iter().map(literal).collect(),
        _ => None,
    }
}

fn takes(maker: &str, types: &[Type]) -> bool {
    let is_shape = |ty: &Type| ty.fits(&Type::Int.list());
    match (maker, types) {
        ("randn" | "rand" | "randbool", sizes) => sizes.iter().all(|size| *size == Type::Int),
        ("randint", [Type::Int, shape] | [Type::Int, Type::Int, shape])
        | ("reshape", [Type::Tensor, shape]) => is_shape(shape),
        ("uniform", [low, high, shape]) => {
            low.fits(&Type::Float) && high.fits(&Type::Float) && is_shape(shape)
        }
        ("cycle", [Type::List(item), shape]) => {
            **item != Type::Undecided && item.fits(&Type::Scalar) && is_shape(shape)
        }
        ("tensor", [data]) => {
            !data.contains(&|ty| !matches!(ty, Type::List(_)) && !ty.fits(&Type::Scalar))
        }
        ("randperm", [Type::Int])
        | ("to", [Type::Tensor, Type::DType])
        | ("constant" | "abs" | "round", [Type::Tensor]) => true,
        _ => false,
    }
}

fn is_op_call(written: &Expr) -> bool {
    matches!(&written.kind, Kind::Call(Call { receiver: Some(receiver), .. }) if receiver.dotted().is_some())
}

/// JSON has no infinity and no NaN.
fn float(value: f64) -> Typed {
    (
        if value.is_finite() {
            json!(value)
        } else {
            json!({ "float": value.to_string().to_lowercase() })
        },
        Type::Float,
    )
}
