//! Reads the goldens that the recorder writes.

use std::sync::Arc;

use half::{bf16, f16};
use itertools::Itertools;
use qnnspec_compiler::{Calibrator, Program, RangeMethod};
use qnnspec_graph::aten::{self, Action, Memory, ValueId};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Arg, Array, Registry, Scalar, TensorType};
use qnnspec_recorder::GOLDEN_VERSION;
use safetensors::SafeTensors;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::{Case, Harness, Outcome, Suite};

/// A case as PyTorch ran it.
pub struct Recorded {
    pub case: &'static Case,
    pub call: Model,
    /// A write through each view that the call gives.
    pub write_back: Option<Model>,
}

impl Recorded {
    /// Each with a prefix for messages about it.
    pub fn models(&self) -> impl Iterator<Item = (&'static str, &Model)> {
        let write_back = self.write_back.iter().map(|model| ("writing back: ", model));
        std::iter::once(("", &self.call)).chain(write_back)
    }
}

pub struct Model {
    pub graph: aten::Graph,
    pub inputs: Vec<Array>,
    /// Empty for a case that must be rejected.
    pub outputs: Vec<Array>,
}

impl Model {
    /// Calibrates on the case's own inputs, if anything in `program` is quantized.
    pub fn quantize(&self, program: Program) -> Outcome<Program> {
        if !program.needs_encodings() {
            return Ok(program);
        }
        let quantized = Calibrator::new(&program).and_then(|mut calibrator| {
            calibrator.observe(&self.inputs)?;
            program.quantize(&calibrator.encodings(RangeMethod::MinMax)?)
        });
        quantized.map_err(|error| error.to_string())
    }

    pub fn has_nan_input(&self) -> bool {
        self.inputs.iter().flat_map(Array::scalars).any(|value| value.float().is_nan())
    }
}

impl Harness {
    pub fn recorded(&self, suite: &Suite, cases: &'static [Case]) -> Outcome<Vec<Recorded>> {
        let path = self.goldens.join(qnnspec_recorder::file_name(suite.family, suite.module));
        let decoded = std::fs::read(&path)
            .map_err(|error| format!("cannot be read ({error})"))
            .and_then(|bytes| decode(self.registry, suite, cases, &bytes));
        decoded.map_err(|why| format!("{} {why}: `try` records it again", path.display()))
    }

    pub(crate) fn recorded_case(&self, suite: &Suite, case: usize) -> Outcome<Recorded> {
        Ok(self.recorded(suite, &suite.cases[case..=case])?.remove(0))
    }
}

fn decode(
    registry: &Registry,
    suite: &Suite,
    cases: &'static [Case],
    bytes: &[u8],
) -> Outcome<Vec<Recorded>> {
    let header: Header = header(bytes)?;
    let spec = registry.op(suite.name).map(|(op, _)| (op.schema, op.write_back.is_some()));
    if spec.is_some() && spec != header.schema.as_deref().map(|text| (text, header.writes_back)) {
        return Err("is stale".into());
    }

    let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let recorded = |case: &'static Case| {
        let is_own = |stored: &&StoredCase| {
            stored.text == case.text && stored.is_rejected == case.rejects.is_some()
        };
        let stored = header.cases.iter().find(is_own);
        let stored = stored.ok_or_else(|| format!("lacks the case `{}`", case.text.trim()))?;
        let write_back = stored.write_back.as_ref().map(|model| model.decode(&tensors));
        Ok(Recorded {
            case,
            call: stored.call.decode(&tensors)?,
            write_back: write_back.transpose()?,
        })
    };
    cases.iter().map(recorded).collect()
}

/// The JSON that describes the tensors of a file.
pub fn header<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let text = metadata.metadata().as_ref().and_then(|entries| entries.get("qnnspec"));
    let json: Json = serde_json::from_str(text.ok_or("is no golden")?).map_err(damaged)?;
    if json["version"] != GOLDEN_VERSION {
        return Err(format!("has format {}, not {GOLDEN_VERSION}", json["version"]));
    }
    serde_json::from_value(json).map_err(damaged)
}

pub fn damaged(cause: impl std::fmt::Display) -> String {
    format!("is damaged ({cause})")
}

#[derive(Deserialize)]
struct Header {
    schema: Option<String>,
    writes_back: bool,
    cases: Vec<StoredCase>,
}

#[derive(Deserialize)]
struct StoredCase {
    text: String,
    is_rejected: bool,
    call: StoredModel,
    write_back: Option<StoredModel>,
}

#[derive(Deserialize)]
pub struct StoredModel {
    values: Vec<StoredValue>,
    nodes: Vec<StoredNode>,
    inputs: Vec<Port>,
    outputs: Vec<Port>,
}

#[derive(Deserialize)]
struct StoredValue {
    name: String,
    dtype: DType,
    shape: Vec<usize>,
    strides: Vec<i64>,
    offset: i64,
    /// The key of its data.
    constant: Option<String>,
}

#[derive(Deserialize)]
struct StoredNode {
    op: String,
    args: Map<String, Json>,
    results: Vec<Option<usize>>,
    write_back: Option<WriteBack>,
}

#[derive(Deserialize)]
struct WriteBack {
    position: usize,
    updated: usize,
}

#[derive(Deserialize)]
struct Port {
    value: usize,
    /// The key of its data.
    data: Option<String>,
}

impl StoredModel {
    pub fn decode(&self, tensors: &SafeTensors) -> Outcome<Model> {
        let mut graph = aten::Graph::default();
        for stored in &self.values {
            let mut value = aten::Value::new(&stored.name, stored.ty());
            value.memory = Some(Memory { strides: stored.strides.clone(), offset: stored.offset });
            if let Some(key) = &stored.constant {
                value.constant = Some(Arc::new(array(tensors, key, stored.ty())?));
            }
            graph.add_value(value);
        }
        graph.nodes = self.nodes.iter().map(|node| node.decode(&self.values)).try_collect()?;
        graph.inputs = self.inputs.iter().map(|port| ValueId(port.value)).collect();
        graph.outputs = self.outputs.iter().map(|port| ValueId(port.value)).collect();

        let arrays = |ports: &[Port]| -> Outcome<Vec<Array>> {
            let keyed = ports.iter().filter_map(|port| Some((port.data.as_ref()?, port.value)));
            keyed.map(|(key, value)| array(tensors, key, self.values[value].ty())).collect()
        };
        Ok(Model { graph, inputs: arrays(&self.inputs)?, outputs: arrays(&self.outputs)? })
    }
}

impl StoredValue {
    fn ty(&self) -> TensorType {
        TensorType { dtype: self.dtype, shape: self.shape.clone() }
    }
}

impl StoredNode {
    fn decode(&self, values: &[StoredValue]) -> Outcome<aten::Node> {
        let name = self.results.iter().flatten().next().map_or("call", |&at| &values[at].name);
        let args = self.args.iter().map(|(name, json)| Some((name.clone(), argument(json)?)));
        let args = args.collect::<Option<_>>().ok_or_else(|| damaged("an argument is unknown"))?;
        let results = self.results.iter().map(|result| result.map(ValueId)).collect();
        let mut node = aten::Node::call(name, &self.op, args, results);
        if let Some(WriteBack { position, updated }) = self.write_back {
            node.action = Action::WriteBack { position, updated: ValueId(updated) };
        }
        Ok(node)
    }
}

pub fn argument(json: &Json) -> Option<Arg<ValueId>> {
    Some(match json {
        Json::Null => Arg::None,
        Json::Bool(value) => Arg::Number(Scalar::Bool(*value)),
        Json::Number(number) if number.is_f64() => Arg::Number(Scalar::Float(number.as_f64()?)),
        Json::Number(number) => Arg::int(number.as_i64()?),
        Json::String(text) => Arg::Str(text.clone()),
        Json::Array(items) => Arg::List(items.iter().map(argument).collect::<Option<_>>()?),
        Json::Object(tagged) => match tagged.iter().next().map(|(tag, of)| (tag.as_str(), of))? {
            ("tensor", value) => Arg::Tensor(ValueId(value.as_u64()?.try_into().ok()?)),
            ("dtype", name) => Arg::DType(name.as_str()?.parse().ok()?),
            ("float", text) => Arg::Number(Scalar::Float(text.as_str()?.parse().ok()?)),
            ("opaque", _) => Arg::Opaque,
            _ => return None,
        },
    })
}

fn array(tensors: &SafeTensors, key: &str, ty: TensorType) -> Outcome<Array> {
    let (tensor, dtype) = (tensors.tensor(key).map_err(damaged)?, ty.dtype);
    if tensor.data().len() != ty.numel() * dtype.bytes() {
        return Err(damaged(format_args!("`{key}` is not {ty}")));
    }
    let elements = tensor.data().chunks_exact(dtype.bytes());
    Ok(Array::from_scalars(ty, elements.map(|bytes| element(dtype, bytes))))
}

#[test]
fn a_golden_of_the_first_release_is_read() {
    const CASES: &[Case] = &[Case { text: "randn(2, 5), dim = None", rejects: None }];
    let suite = Suite { name: "aten.var.dim", module: "", family: "", cases: CASES };
    let bytes = include_bytes!("../../tests/released/b37b203/goldens/var_dim.safetensors");
    let registry = qnnspec_generated::registry();
    let model = decode(&registry, &suite, CASES, bytes).unwrap().remove(0).call;
    let outputs = qnnspec_compiler::lower(&model.graph, &registry, crate::REFERENCE)
        .run_cpu(&model.inputs)
        .unwrap();
    crate::compare::Tolerance::CPU.judge(&outputs, &model.outputs).unwrap();
}

fn element(dtype: DType, bytes: &[u8]) -> Scalar {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match dtype {
        DType::F16 => Scalar::Float(f16::from_bits(bits as u16).into()),
        DType::BF16 => Scalar::Float(bf16::from_bits(bits as u16).into()),
        DType::F32 => Scalar::Float(f32::from_bits(bits as u32).into()),
        DType::F64 => Scalar::Float(f64::from_bits(bits)),
        // `Array::from_scalars` wraps it to the dtype, which restores the sign.
        _ => Scalar::Int(bits as i64),
    }
}
