//! A case that is a graph of QNN ops, as a model. Its results are those of the CPU reference.

use std::collections::HashMap;
use std::sync::Arc;

use half::f16;
use itertools::Itertools;
use qnnspec_codegen::Case;
use qnnspec_compiler::inspect::Random;
use qnnspec_compiler::{Pass, lower_until};
use qnnspec_graph::aten::{self, ValueId};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Arg, Array, Builder, Call, OpDef, Registry, Scalar, Tensor, TensorType};
use serde_json::{Value as Json, json};

use crate::golden::{self, Model};
use crate::{Harness, Outcome, REFERENCE};

/// An ATen op that stands for one QNN op, whose arguments `call` has as JSON.
const QNN_CALL: [&str; 2] =
    ["tests.qnn.default", "tests::qnn(Tensor[] operands, str call) -> Tensor[]"];

/// `registry` with the op that the models of this module are made of.
pub fn with_qnn_calls(registry: Registry) -> &'static Registry {
    let qnn_ops = registry.clone();
    let lower = move |call: &Call<'_>| {
        let described = serde_json::from_str(call.get("call")?).expect("the reader wrote it");
        emit(call.builder(), &qnn_ops, &described, call.get("operands")?)
    };
    let op = OpDef::new(QNN_CALL[0], QNN_CALL[1], Box::leak(Box::new(lower)));
    Box::leak(Box::new(registry.with_ops(vec![op].leak())))
}

/// Each tensor among the arguments is a position in `operands`.
pub fn emit(
    b: &Builder,
    registry: &Registry,
    call: &Json,
    operands: &[Tensor],
) -> qnnspec_graph::Result<Vec<Tensor>> {
    let name = call["op"].as_str().and_then(|name| name.strip_prefix("qnn."));
    let op = name.and_then(|name| registry.qnn_op(name)).expect("regen checked the name");
    let argument = |name: &str| {
        let argument = golden::argument(&call["args"][name]).expect("regen checked the arguments");
        argument.map_tensors(&mut |at| operands[at.0])
    };
    let inputs = op.inputs.iter().map(|input| argument(input.name)).collect();
    b.emit(op, inputs, op.params.iter().map(|param| argument(param.name)).collect())
}

impl Harness {
    /// `program` is as the generator describes a case.
    pub fn model(&self, program: &Json) -> Outcome<Model> {
        let Model { graph, inputs, .. } = self.unrun_model(program)?;
        let outputs = lower_until(&graph, self.registry, REFERENCE, Pass::Lower).run_cpu(&inputs);
        Ok(Model { graph, inputs, outputs: outputs.map_err(|error| error.to_string())? })
    }

    /// It has no outputs yet.
    pub(crate) fn unrun_model(&self, program: &Json) -> Outcome<Model> {
        let model =
            Model { graph: aten::Graph::default(), inputs: Vec::new(), outputs: Vec::new() };
        let (names, made) = Default::default();
        let mut reader =
            Reader { registry: self.registry, model, random: Random::new(0), names, made };
        let (result, mut results) = (reader.value(program)?, Vec::new());
        reader.enter(&result, &mut results);
        reader.model.graph.outputs = results;
        Ok(reader.model)
    }

    /// The text and the model of each of `cases`.
    pub(crate) fn models<'a>(
        &self,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Outcome<Vec<(&'a str, Model)>> {
        let model = |Case { text, program, .. }: &'a Case| {
            Ok((text.as_str(), self.model(program).map_err(|why| format!("`{text}`: {why}"))?))
        };
        cases.into_iter().map(model).collect()
    }
}

struct Reader {
    registry: &'static Registry,
    model: Model,
    random: Random,
    names: HashMap<String, Json>,
    /// The tensors that makers gave, which a value of the case names as `{"made": position}`.
    made: Vec<Made>,
}

#[derive(Clone)]
struct Made {
    array: Array,
    is_constant: bool,
    /// Once an op has taken it.
    id: Option<ValueId>,
}

impl Reader {
    /// The result of an op is `{"result": id}`.
    fn value(&mut self, tree: &Json) -> Outcome<Json> {
        if let Json::Array(items) = tree {
            return items.iter().map(|item| self.value(item)).collect();
        }
        if let Some(lets) = tree["let"].as_array() {
            for binding in lets {
                let value = self.value(&binding[1])?;
                self.names.insert(binding[0].to_string(), value);
            }
            return self.value(&tree["in"]);
        }
        match (tree.get("name"), tree["make"].as_str(), tree["args"].as_object()) {
            (Some(name), ..) => Ok(self.names[&name.to_string()].clone()),
            (_, Some(maker), _) => {
                let arguments = self.value(&tree["args"])?;
                let made = self.make(maker, arguments.as_array().map_or(&[], Vec::as_slice))?;
                self.made.push(made);
                Ok(json!({ "made": self.made.len() - 1 }))
            }
            (.., Some(arguments)) => {
                let mut operands = Vec::new();
                let mut call = json!({ "op": tree["op"], "args": {} });
                for (name, argument) in arguments {
                    let value = self.value(argument)?;
                    call["args"][name] = self.enter(&value, &mut operands);
                }
                self.call(&call, operands)
            }
            _ => Ok(tree.clone()),
        }
    }

    /// Puts the tensors of `value` in the graph, and gives it with their positions in `operands`.
    fn enter(&mut self, value: &Json, operands: &mut Vec<ValueId>) -> Json {
        let position = |key: &str| value[key].as_u64().map(|at| at as usize);
        let id = match (value, position("made"), position("result")) {
            (Json::Array(items), ..) => {
                return items.iter().map(|it| self.enter(it, operands)).collect();
            }
            (_, Some(at), _) => self.id_of(at),
            (.., Some(id)) => ValueId(id),
            _ => return value.clone(),
        };
        operands.push(id);
        json!({ "tensor": operands.len() - 1 })
    }

    fn id_of(&mut self, at: usize) -> ValueId {
        let (Made { array, is_constant, id }, Model { graph, inputs, .. }) =
            (&mut self.made[at], &mut self.model);
        *id.get_or_insert_with(|| {
            let mut value = aten::Value::new(format!("x{}", inputs.len()), array.ty().clone());
            let array = held_by_fp16(array);
            if *is_constant {
                value.constant = Some(Arc::new(array));
            } else {
                graph.inputs.push(ValueId(graph.values.len()));
                inputs.push(array);
            }
            graph.add_value(value)
        })
    }

    fn call(&mut self, call: &Json, operands: Vec<ValueId>) -> Outcome<Json> {
        let (graph, b) = (&mut self.model.graph, Builder::new(REFERENCE, qnnspec_cpu::evaluate));
        let stand_ins = operands.iter().map(|&id| b.input("", graph[id].ty.clone())).collect_vec();
        let outputs = b
            .guarded(|| emit(&b, self.registry, call, &stand_ins))
            .map_err(|error| error.to_string())?;
        let name = format!("node{}", graph.nodes.len() + 1);
        let results = outputs
            .iter()
            .map(|&it| graph.add_value(aten::Value::new(&name, b.ty(it))))
            .collect_vec();
        let operands = Arg::List(operands.into_iter().map(Arg::Tensor).collect());
        let arguments =
            vec![("operands".into(), operands), ("call".into(), Arg::Str(call.to_string()))];
        let named = results.iter().copied().map(Some).collect();
        graph.nodes.push(aten::Node::call(&name, QNN_CALL[0], arguments, named));
        let mut results = results.iter().map(|id| json!({ "result": id.0 })).collect_vec();
        Ok(if results.len() == 1 { results.remove(0) } else { results.into() })
    }

    fn make(&mut self, maker: &str, arguments: &[Json]) -> Outcome<Made> {
        if arguments.iter().any(|argument| argument.get("result").is_some()) {
            return Err(format!("`{maker}` makes inputs: on an op's result, call a `qnn.` op"));
        }
        let made = |argument: &Json| Some(&self.made[argument["made"].as_u64()? as usize]);
        let tensors = arguments.iter().filter_map(made).cloned().collect_vec();
        let array = match tensors.first() {
            Some(first) => {
                let operand = |argument| {
                    made(argument).map_or_else(|| literal(argument), |it| Ok(it.array.clone()))
                };
                derived(maker, &first.array, arguments, operand)?
            }
            None => drawn(maker, arguments, &mut self.random)?,
        };
        let is_constant = maker == "constant"
            || tensors.iter().map(|it| it.is_constant).reduce(|a, b| a && b) == Some(true);
        Ok(Made { array, is_constant, id: None })
    }
}

fn drawn(maker: &str, arguments: &[Json], random: &mut Random) -> Outcome<Array> {
    let sizes =
        |arguments: &[Json]| numbers(&arguments.into()).into_iter().map(Scalar::int).collect_vec();
    let mut filled = |dtype, shape: &[i64], draw: &dyn Fn(&mut Random) -> f64| {
        let ty = TensorType::new(dtype, shape).map_err(|error| error.to_string())?;
        let values = (0..ty.numel()).map(|_| Scalar::Float(draw(random))).collect_vec();
        Ok(held_by_fp16(&Array::from_scalars(ty, values.into_iter())))
    };
    match (maker, arguments) {
        ("randn", shape) => filled(DType::F32, &sizes(shape), &Random::normal),
        ("rand", shape) => filled(DType::F32, &sizes(shape), &Random::uniform),
        ("randbool", shape) => filled(DType::Bool, &sizes(shape), &|it| it.uniform().round()),
        ("randint", [ends @ .., shape]) => {
            let (high, low) =
                sizes(ends).into_iter().rev().chain([0]).next_tuple().unwrap_or_default();
            let draw = |it: &mut Random| low as f64 + (it.uniform() * (high - low) as f64).floor();
            filled(DType::I64, &sizes(std::slice::from_ref(shape)), &draw)
        }
        ("uniform", [ends @ .., shape]) => {
            let (low, high) = numbers(&ends.into())
                .into_iter()
                .map(Scalar::float)
                .next_tuple()
                .unwrap_or_default();
            filled(DType::F32, &sizes(std::slice::from_ref(shape)), &|it| {
                low + it.uniform() * (high - low)
            })
        }
        ("cycle", [values, shape]) => {
            let values = literal(values)?;
            let ty = TensorType::new(values.dtype(), &sizes(std::slice::from_ref(shape)));
            let ty = ty.map_err(|error| error.to_string())?;
            let cycled = values.scalars().collect_vec().into_iter().cycle().take(ty.numel());
            Ok(Array::from_scalars(ty, cycled))
        }
        ("randperm", count) => {
            let ty =
                TensorType::new(DType::I64, &sizes(count)).map_err(|error| error.to_string())?;
            let last = ty.numel() as f64 - 1.0;
            Ok(random.spanning(ty, [0.0, last]))
        }
        (_, [data]) => literal(data),
        _ => Err(format!("`{maker}` has other arguments")),
    }
}

/// What a maker gives for a tensor, which is `first` among its arguments.
fn derived<'a>(
    maker: &str,
    first: &Array,
    arguments: &'a [Json],
    operand: impl Fn(&'a Json) -> Outcome<Array>,
) -> Outcome<Array> {
    let each = |map: fn(f64) -> f64| {
        Array::from_scalars(
            first.ty().clone(),
            first.scalars().map(|it| Scalar::Float(map(it.float()))),
        )
    };
    let combine: fn(f64, f64) -> f64 = match (maker, arguments.get(1).and_then(golden::argument)) {
        ("constant", _) => return Ok(first.clone()),
        ("abs", _) => return Ok(each(f64::abs)),
        ("neg", _) => return Ok(each(|it| -it)),
        ("round", _) => return Ok(each(f64::round_ties_even)),
        ("to", Some(Arg::DType(dtype))) => return Ok(first.cast(dtype)),
        ("reshape", _) => {
            let shape = numbers(&arguments[1]).iter().map(|size| size.int() as usize).collect_vec();
            let fits = shape.iter().try_fold(1_usize, |a, &b| a.checked_mul(b))
                == Some(first.ty().numel());
            return fits
                .then(|| first.reshaped(&shape))
                .ok_or(format!("{} is not {shape:?}", first.ty()));
        }
        ("add", _) => |a, b| a + b,
        ("sub", _) => |a, b| a - b,
        ("mul", _) => |a, b| a * b,
        _ => |a, b| a / b,
    };
    let (left, right) = (operand(&arguments[0])?, operand(&arguments[1])?);
    if [&left, &right].iter().any(|side| side.ty().rank() > 0 && side.shape() != first.shape()) {
        return Err(format!("`{maker}` takes tensors of one shape, or a tensor and a number"));
    }
    let is_float = maker == "div" || left.dtype().is_float() || right.dtype().is_float();
    let ty = TensorType {
        dtype: if is_float { DType::F32 } else { first.dtype() },
        ..first.ty().clone()
    };
    let [left, right] = [left, right].map(|side| side.scalars().map(Scalar::float).collect_vec());
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(ty.numel());
    Ok(Array::from_scalars(ty, pairs.map(|(&a, &b)| Scalar::Float(combine(a, b)))))
}

/// A number, or nested lists of them.
fn literal(data: &Json) -> Outcome<Array> {
    let levels = std::iter::successors(data.as_array(), |items| items.first()?.as_array());
    let (shape, numbers) = (levels.map(Vec::len).collect_vec(), numbers(data));
    let dtype =
        numbers.iter().map(|number| number.dtype()).reduce(DType::promote).unwrap_or(DType::F32);
    let ty = TensorType { dtype, shape };
    (ty.numel() == numbers.len())
        .then(|| Array::from_scalars(ty, numbers.into_iter()))
        .ok_or("the rows of a tensor differ in length".to_owned())
}

fn numbers(data: &Json) -> Vec<Scalar> {
    golden::argument(data).map_or(Vec::new(), |argument| argument.numbers())
}

/// A value beyond the range of fp16 stays as it is: a case that has one is about it.
fn held_by_fp16(array: &Array) -> Array {
    let rounded = |number: Scalar| match number {
        Scalar::Float(value) if f16::from_f64(value).is_finite() => {
            Scalar::Float(f16::from_f64(value).into())
        }
        other => other,
    };
    Array::from_scalars(array.ty().clone(), array.scalars().map(rounded))
}
