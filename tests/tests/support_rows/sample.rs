//! A small node of one QNN op, with seeded inputs.

use std::fmt::{self, Display};
use std::sync::{Arc, LazyLock};

use half::f16;
use itertools::Itertools;
use qnnspec_compiler::{Error, Pass, Program, lower_until};
use qnnspec_graph::qnn::QnnOpDef;
use qnnspec_graph::vocab::{DType, Target};
use qnnspec_graph::{Arg, Array, Builder, Call, OpDef, Registry, Scalar, Tensor, TensorType, aten};
use serde_json::Value;

use crate::fp16_target;

/// The built-in specs, and an ATen op that lowers to any one QNN op.
pub static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| qnnspec_generated::registry().with_ops(&SAMPLE_OP));

static SAMPLE_OP: [OpDef; 1] = [OpDef {
    name: "aten.sample.default",
    schema: "aten::sample(Tensor[] inputs, str nodes) -> Tensor[]",
    spec: file!(),
    lower: lower_sample,
    write_back: None,
    rules: &[],
    twins: &[],
    quant: &[],
    qnn_ops: &[],
    gaps: &[],
}];

fn lower_sample(call: &Call<'_>) -> qnnspec_graph::Result<Vec<Tensor>> {
    let (op, params, before): (String, _, _) = serde_json::from_str(call.get("nodes")?).unwrap();
    Sample { params, before, ..sample(&op, [], "[]") }.emit(call.builder(), call.get("inputs")?)
}

#[derive(Clone)]
pub struct Sample {
    pub op: &'static QnnOpDef,
    /// Optional inputs may be left off the end. More inputs than the op has are one list.
    pub inputs: Vec<Input>,
    /// A string is a dtype.
    pub params: Vec<Value>,
    /// An op that the first input passes through, its params, and where its other inputs start.
    before: Option<(String, String, usize)>,
}

/// `params` is a JSON list.
pub fn sample(op: &str, inputs: impl Into<Vec<Input>>, params: &str) -> Sample {
    let op = REGISTRY.qnn_op(op).unwrap_or_else(|| panic!("there is no op `{op}`"));
    let params = serde_json::from_str(params).unwrap();
    Sample { op, inputs: inputs.into(), params, before: None }
}

impl Sample {
    /// For a rule that depends on what comes before the node.
    pub fn after(mut self, op: &str, others: impl Into<Vec<Input>>, params: &str) -> Self {
        self.before = Some((op.to_owned(), params.to_owned(), self.inputs.len()));
        self.inputs.extend(others.into());
        self
    }

    pub fn arrays(&self) -> Vec<Array> {
        (1..).zip(&self.inputs).map(|(seed, input)| input.array(seed)).collect()
    }

    pub fn arguments(&self) -> Vec<Arg> {
        self.params.iter().map(argument).collect()
    }

    /// What the op's own kernel makes of `arrays`.
    pub fn on_cpu(&self, arrays: &[Array]) -> Result<Vec<Array>, Error> {
        let (program, inputs) = self.lowered(arrays, fp16_target("2.51"), Pass::Lower);
        program.run_cpu(&inputs)
    }

    /// A model of this node alone, and those of `arrays` that are its inputs.
    pub fn lowered(&self, arrays: &[Array], target: Target, last: Pass) -> (Program, Vec<Array>) {
        let (mut model, mut inputs, mut operands) = (aten::Graph::default(), vec![], vec![]);
        for (array, input) in arrays.iter().zip(&self.inputs) {
            let id = model.add_value(aten::Value::new("x", array.ty().clone()));
            operands.push(Arg::Tensor(id));
            if input.is_constant {
                model.values[id.0].constant = Some(Arc::new(array.clone()));
            } else {
                model.inputs.push(id);
                inputs.push(array.clone());
            }
        }
        let types = self.output_types(target).into_iter();
        model.outputs = types.map(|ty| model.add_value(aten::Value::new("y", ty))).collect();
        let nodes = serde_json::to_string(&(self.op.name, &self.params, &self.before)).unwrap();
        let args =
            vec![("inputs".to_owned(), Arg::List(operands)), ("nodes".to_owned(), Arg::Str(nodes))];
        let results = model.outputs.iter().copied().map(Some).collect();
        model.nodes.push(aten::Node::call("node", SAMPLE_OP[0].name, args, results));
        (lower_until(&model, &REGISTRY, target, last), inputs)
    }

    fn output_types(&self, target: Target) -> Vec<TensorType> {
        let b = Builder::new(target, |_, _| unreachable!("shapes depend on no constant"));
        let inputs = self.inputs.iter().map(|input| b.input("x", input.ty.clone())).collect_vec();
        let outputs = self.emit(&b, &inputs).unwrap_or_else(|error| panic!("{self}: {error}"));
        outputs.into_iter().map(|output| b.ty(output)).collect()
    }

    fn emit(&self, b: &Builder, tensors: &[Tensor]) -> qnnspec_graph::Result<Vec<Tensor>> {
        let mut tensors = tensors.to_vec();
        if let Some((op, params, others)) = &self.before {
            let operands = [vec![tensors[0]], tensors.split_off(*others)].concat();
            tensors[0] = sample(op, [], params).emit(b, &operands)?[0];
        }
        let mut inputs = tensors.into_iter().map(Arg::Tensor).collect_vec();
        if inputs.len() > self.op.inputs.len() {
            inputs = vec![Arg::List(inputs)];
        }
        inputs.resize(self.op.inputs.len(), Arg::None);
        b.emit(self.op, inputs, self.arguments())
    }
}

impl Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inputs = self.inputs.iter().map(|input| input.ty.to_string());
        let params = self.params.iter().map(Value::to_string);
        write!(f, "{}({})", self.op.name, inputs.chain(params).format(", "))
    }
}

#[derive(Clone)]
pub struct Input {
    pub ty: TensorType,
    pub is_constant: bool,
    values: Values,
}

#[derive(Clone)]
enum Values {
    Between(f64, f64),
    Cycle(&'static [f64]),
}

/// Floats of both signs.
pub fn x(shape: &[usize]) -> Input {
    let ty = TensorType { dtype: DType::F32, shape: shape.to_vec() };
    Input { ty, is_constant: false, values: Values::Between(-4.0, 4.0) }
}

/// Integers from 0 up to `length`.
pub fn indices(shape: &[usize], length: u32) -> Input {
    x(shape).of(DType::I32).between(0.0, length.into())
}

impl Input {
    pub fn of(mut self, dtype: DType) -> Self {
        self.ty.dtype = dtype;
        self
    }

    pub fn between(self, low: f64, high: f64) -> Self {
        Self { values: Values::Between(low, high), ..self }
    }

    pub fn cycling(self, values: &'static [f64]) -> Self {
        Self { values: Values::Cycle(values), ..self }
    }

    pub fn constant(self) -> Self {
        Self { is_constant: true, ..self }
    }

    /// Random floats are ones that fp16 holds exactly.
    fn array(&self, mut state: u64) -> Array {
        let numbers = (0..self.ty.numel()).map(|at| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let unit = (state >> 40) as f64 / f64::from(1 << 24);
            Scalar::Float(match (&self.values, self.ty.dtype) {
                (Values::Cycle(values), _) => values[at % values.len()],
                (_, DType::Bool) => unit.round(),
                (Values::Between(low, high), DType::F32) => {
                    f16::from_f64(low + unit * (high - low)).into()
                }
                (Values::Between(low, high), _) => low + unit * (high - low),
            })
        });
        Array::from_scalars(self.ty.clone(), numbers)
    }
}

fn argument(value: &Value) -> Arg {
    match value {
        Value::Bool(flag) => Arg::Number(Scalar::Bool(*flag)),
        Value::String(dtype) => Arg::DType(dtype.parse().unwrap()),
        Value::Array(items) => Arg::List(items.iter().map(argument).collect()),
        _ => value.as_i64().map_or(Arg::Number(Scalar::Float(value.as_f64().unwrap())), Arg::int),
    }
}
