//! Expressions.

use qnnspec_graph::{Arg, Builder, Call, Error, FromArg, Result, Scalar, ToArg};

use super::Evaluator;
use super::builtins::{self, whole};
use super::value::{Typed, Value};
use crate::lang::Type;
use crate::lang::builtins::Rust;
use crate::lang::library::{FunctionId, FunctionKind};
use crate::lang::syntax::Operator;
use crate::lang::tree::{Expr, Kind, Pattern, TargetField};

/// A helper may call itself. No real one comes near this depth.
const MAX_DEPTH: usize = 256;
/// Long expressions need more stack than a thread has: with less than the first left, it gets more.
const STACK_BYTES: [usize; 2] = [256 << 10, 8 << 20];

/// One call of a function.
pub(super) struct Frame<'b> {
    pub evaluator: &'static Evaluator,
    pub b: &'b Builder,
    /// A later one hides an earlier one of its name.
    pub variables: Vec<(&'static str, Value<'b>)>,
    depth: usize,
}

impl<'b> Frame<'b> {
    pub fn new(evaluator: &'static Evaluator, b: &'b Builder) -> Self {
        Self { evaluator, b, variables: Vec::new(), depth: 0 }
    }

    /// Declares a variable for an argument from a model.
    pub fn receive(
        &mut self,
        call: &Call<'_>,
        argument: &str,
        name: &'static str,
        ty: &Type,
    ) -> Result<()> {
        let value = call.get_as(argument, |arg| Value::bind(arg, ty, self.b))?;
        self.variables.push((name, value));
        Ok(())
    }

    pub fn get<T: Typed<'b>>(&mut self, expr: &'static Expr) -> Result<T> {
        let value = stacker::maybe_grow(STACK_BYTES[0], STACK_BYTES[1], || self.evaluate(expr))?;
        Ok(value.to(self.b))
    }

    pub fn read(&self, name: &str) -> Value<'b> {
        let found = self.variables.iter().rfind(|(own, _)| *own == name);
        found.expect("the checker resolved every name").1
    }

    fn all(&mut self, exprs: &'static [Expr]) -> Result<Vec<Value<'b>>> {
        exprs.iter().map(|expr| self.get(expr)).collect()
    }

    fn evaluate(&mut self, expr: &'static Expr) -> Result<Value<'b>> {
        let b = self.b;
        Ok(match &expr.kind {
            Kind::Int(value) => value.into_value(b),
            Kind::Float(value) => value.into_value(b),
            Kind::Bool(value) => value.into_value(b),
            Kind::Str(text) => Value::Str(text),
            Kind::DType(dtype) => Value::DType(*dtype),
            Kind::Mode(at) => Value::Str(&modes(&expr.ty)[*at]),
            Kind::None => Value::Optional(None),
            Kind::Some(inner) => Some(self.get::<Value<'_>>(inner)?).into_value(b),
            Kind::Variable(name) => self.read(name),
            Kind::TargetField(field) => target_field(*field, b),
            Kind::TargetTest(operator, limit) => {
                operator.accepts(limit.order(b.target())).into_value(b)
            }
            Kind::List(items) | Kind::Tuple(items) => Value::List(b.list(self.all(items)?)),
            Kind::Field(whole, at) => self.get::<Value<'_>>(whole)?.items()[*at],
            Kind::Widen(inner) => match (&expr.ty, self.get::<Scalar>(inner)?) {
                (Type::Float, number) => number.float().into_value(b),
                (Type::Scalar, number) => Value::Number(number),
                (_, number) => Value::Tensor(b.number(number)),
            },
            Kind::Unary(_, inner) => match inner.ty {
                Type::Bool => (!self.get::<bool>(inner)?).into_value(b),
                Type::Int => whole(self.get::<i64>(inner)?.checked_neg())?.into_value(b),
                Type::Float => (-self.get::<f64>(inner)?).into_value(b),
                _ => Value::Number(-self.get::<Scalar>(inner)?),
            },
            Kind::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            Kind::Builtin(rust, arguments) => self.builtin(*rust, arguments)?,
            Kind::Call(id, arguments) => {
                let arguments = self.all(arguments)?;
                self.call(*id, arguments)?
            }
            Kind::If { pattern: None, test, then, otherwise } => {
                let taken = if self.get(test)? { then } else { otherwise };
                self.get(taken)?
            }
            Kind::If { pattern: Some(pattern), test, then, otherwise } => match self.get(test)? {
                Some(value) => self.with([(pattern, value)], then)?,
                None => self.get(otherwise)?,
            },
            Kind::Let { pattern, value, body } => {
                let value = self.get(value)?;
                self.with([(pattern, value)], body)?
            }
            Kind::Match(subject, arms) => self.choice(subject, arms)?,
            Kind::Closure(..) | Kind::Pinned(_) | Kind::Invalid => {
                unreachable!("a closure is a built-in's, and the model has no mistakes")
            }
        })
    }

    fn choice(
        &mut self,
        subject: &'static Expr,
        arms: &'static [(Vec<Expr>, Expr)],
    ) -> Result<Value<'b>> {
        let subject = self.get(subject)?;
        for (cases, value) in arms {
            if cases.is_empty() || self.all(cases)?.contains(&subject) {
                return self.get(value);
            }
        }
        unreachable!("the checker saw that each value has an arm")
    }

    fn with<T: Typed<'b>>(
        &mut self,
        bindings: impl IntoIterator<Item = (&'static Pattern, Value<'b>)>,
        body: &'static Expr,
    ) -> Result<T> {
        let outer = self.variables.len();
        bindings.into_iter().for_each(|(pattern, value)| self.bind(pattern, value));
        let value = self.get(body);
        self.variables.truncate(outer);
        value
    }

    fn bind(&mut self, pattern: &'static Pattern, value: Value<'b>) {
        match pattern {
            Pattern::Name(name) => self.variables.push((name, value)),
            Pattern::Blank => {}
            Pattern::Tuple(items) => {
                items.iter().zip(value.items()).for_each(|(item, &value)| self.bind(item, value));
            }
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &'static Expr,
        right: &'static Expr,
    ) -> Result<Value<'b>> {
        use Scalar::{Float, Int};
        use Value::Number;

        let first: Value<'b> = self.get(left)?;
        if let Operator(symbol @ ("&&" | "||")) = operator {
            let is_decided = first.to::<bool>(self.b) == (symbol == "||");
            return if is_decided { Ok(first) } else { self.get(right) };
        }
        let truth = |holds: bool| Number(Scalar::Bool(holds));
        let is_whole = left.ty == Type::Int;
        Ok(match (operator.0, first, self.get(right)?) {
            ("==", x, y) => truth(x == y),
            ("!=", x, y) => truth(x != y),
            ("+", Number(Int(x)), Number(Int(y))) if is_whole => {
                Number(Int(whole(x.checked_add(y))?))
            }
            ("-", Number(Int(x)), Number(Int(y))) if is_whole => {
                Number(Int(whole(x.checked_sub(y))?))
            }
            ("*", Number(Int(x)), Number(Int(y))) if is_whole => {
                Number(Int(whole(x.checked_mul(y))?))
            }
            ("+", Number(x), Number(y)) => Number(x + y),
            ("-", Number(x), Number(y)) => Number(x - y),
            ("*", Number(x), Number(y)) => Number(x * y),
            ("/", Number(Float(x)), Number(Float(y))) => Number(Float(x / y)),
            (_, Number(Int(x)), Number(Int(y))) => truth(operator.accepts(x.cmp(&y))),
            (_, x, y) => {
                let order = x.to::<f64>(self.b).partial_cmp(&y.to(self.b));
                truth(order.is_some_and(|order| operator.accepts(order)))
            }
        })
    }

    fn builtin(&mut self, rust: Rust, arguments: &'static [Expr]) -> Result<Value<'b>> {
        let b = self.b;
        let [plain @ .., Expr { kind: Kind::Closure(params, body), .. }] = arguments else {
            let function = builtins::find(rust).expect("a test finds every built-in");
            return function(b, &self.all(arguments)?);
        };
        let plain = self.all(plain)?;
        let mut call = |values: &[Value<'b>]| {
            self.with::<Value<'b>>(params.iter().zip(values.iter().copied()), body)
        };
        let mut test = |item| Ok(call(&[item])?.to(b));
        Ok(match rust {
            Rust::Try("filter") => Value::List(b.filter(plain[0].items(), &mut test)?),
            Rust::Try("all") => b.all(plain[0].items(), &mut test)?.into_value(b),
            Rust::Try("any") => b.any(plain[0].items(), &mut test)?.into_value(b),
            Rust::Try("map") => Value::List(b.map(plain[0].items(), |item| call(&[item]))?),
            Rust::Try("map_some") => b.map_some(plain[0].to(b), |it| call(&[it]))?.into_value(b),
            Rust::Try("fold") => {
                b.fold(plain[0].items(), plain[1], |so_far, it| call(&[so_far, it]))?
            }
            _ => unreachable!("{rust:?} takes no closure"),
        })
    }

    /// With one argument for each of the function's parameters that is not ignored.
    pub fn call(&self, id: FunctionId, arguments: Vec<Value<'b>>) -> Result<Value<'b>> {
        let Self { evaluator, b, depth, .. } = *self;
        let function = &evaluator.model.library[id];
        if depth == MAX_DEPTH {
            return Err(Error::malformed(format!("the calls of `{}` do not end", function.name)));
        }
        let names = function.passed().map(|param| param.name.as_str());
        let callee = || Self {
            evaluator,
            b,
            variables: names.zip(arguments.iter().copied()).collect(),
            depth: depth + 1,
        };
        match function.kind {
            FunctionKind::Helper => callee().get(&evaluator.helpers[&id].body),
            FunctionKind::Aten => callee().lower(evaluator.ops[&id]),
            FunctionKind::Record => Ok(Value::List(b.list(arguments.iter().copied()))),
            FunctionKind::Modes => {
                let all = modes(&function.result).iter().map(|name| (&**name, Value::Str(name)));
                b.mode(arguments[0], &Vec::from_iter(all))
            }
            FunctionKind::Qnn => {
                let def = evaluator.qnn_def(id);
                let mut inputs: Vec<Arg> = arguments.iter().map(ToArg::to_arg).collect();
                let params = inputs.split_off(def.inputs.len());
                Ok(match b.emit(def, inputs, params)?[..] {
                    [only] => Value::Tensor(only),
                    ref several => b.list(several.iter().copied()).into_value(b),
                })
            }
        }
    }
}

fn modes(ty: &Type) -> &[String] {
    if let Type::Modes(modes) = ty { &modes.members } else { &[] }
}

fn target_field(field: TargetField, b: &Builder) -> Value<'_> {
    let shown = |arg: Arg| Value::Str(FromArg::from_arg(&arg, b).expect("it is text"));
    match field {
        TargetField::Arch => shown(b.arch().to_arg()),
        TargetField::Sdk => shown(b.sdk().to_arg()),
        TargetField::Precision => shown(b.precision().to_arg()),
        TargetField::Quantized => b.quantized().into_value(b),
        TargetField::ActivationBits => b.activation_bits().into_value(b),
        TargetField::WeightBits => b.weight_bits().into_value(b),
    }
}
