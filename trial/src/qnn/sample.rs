//! One node of a QNN op, with the values of its inputs.

use std::sync::Arc;

use itertools::Itertools;
use qnnspec_graph::qnn::{Layout, QnnOpDef};
use qnnspec_graph::vocab::{DType, WireType};
use qnnspec_graph::{Arg, Array, Builder, Scalar, TensorType};
use serde_json::{Map, Value as Json, json};

use crate::golden::{self, Model};
use crate::{GraphSuite, Harness, Outcome, REFERENCE};

/// The sizes that a default sample takes its last ones from.
const SIZES: [usize; 5] = [2, 3, 2, 5, 24];

#[derive(Clone)]
pub struct Sample {
    pub text: String,
    pub op: &'static QnnOpDef,
    /// Each tensor is a position in `operands`.
    inputs: Vec<Arg<usize>>,
    pub operands: Vec<Operand>,
    pub params: Vec<Arg>,
}

#[derive(Clone)]
pub struct Operand {
    /// The position of the input that it is, or is an item of.
    pub input: usize,
    pub array: Array,
    pub is_constant: bool,
}

impl Harness {
    /// An elementwise op without params needs none in its spec: it is tried at its lowest and its
    /// highest rank.
    pub(super) fn samples(
        &self,
        op: &'static QnnOpDef,
        suite: &GraphSuite,
    ) -> Outcome<Vec<Sample>> {
        let written = suite.cases.iter().filter(|case| case.precisions.is_empty());
        let mut programs =
            written.map(|case| (case.text.clone(), case.program.clone())).collect_vec();
        if programs.is_empty() && op.layout == Layout::Elementwise && op.params.is_empty() {
            let ranks = [*op.inputs[0].rank.start(), *op.inputs[0].rank.end()];
            programs.extend(ranks.map(|rank| (format!("rank {rank}"), default_program(op, rank))));
        }
        if programs.is_empty() && !op.support.is_empty() {
            return Err(format!("its support rows are not tested: add `samples` to {}", op.spec));
        }
        let sample = |(text, program): (String, Json)| {
            let sample = self.unrun_model(&program).and_then(|model| Sample::of(op, &text, &model));
            sample.map_err(|why| format!("`{text}`: {why}"))
        };
        programs.into_iter().map(sample).collect()
    }
}

fn default_program(op: &QnnOpDef, rank: usize) -> Json {
    let args = op.inputs.iter().enumerate().map(|(at, input)| {
        let shape = &SIZES[SIZES.len() - rank + at.min(rank - 1)..];
        let types = || op.support.iter().map(|row| row.types[at]);
        let drawn = match types().next() {
            Some(_) if types().all(|ty| ty == WireType::Bool) => {
                json!({ "make": "randbool", "args": shape })
            }
            Some(_) if !types().any(WireType::is_real) => {
                json!({ "make": "randint", "args": [-3, 4, shape] })
            }
            _ => json!({ "make": "uniform", "args": [-4, 4, shape] }),
        };
        let value =
            if input.constant { json!({ "make": "constant", "args": [drawn] }) } else { drawn };
        (input.name.to_owned(), value)
    });
    json!({ "op": format!("qnn.{}", op.name), "args": args.collect::<Map<_, _>>() })
}

impl Sample {
    fn of(
        op: &'static QnnOpDef,
        text: &str,
        Model { graph, inputs: fed, .. }: &Model,
    ) -> Outcome<Self> {
        let ([node], Some((_, Arg::Str(call)))) = (&graph.nodes[..], graph.nodes[0].args.last())
        else {
            return Err("a sample is one node: move this to `cases`".into());
        };
        let call: Json = serde_json::from_str(call).expect("the reader wrote it");
        let argument =
            |name: &str| golden::argument(&call["args"][name]).expect("regen checked it");
        let inputs =
            op.inputs.iter().map(|it| argument(it.name).map_tensors(&mut |id| id.0)).collect_vec();
        let operand = |(at, id)| {
            let position = graph.inputs.iter().position(|&input| input == id);
            let array = match &graph[id].constant {
                Some(constant) => constant.load().map_err(|error| error.to_string())?,
                None => fed[position.expect("it is an input")].clone(),
            };
            let input =
                inputs.iter().position(|it| it.tensors().contains(&at)).expect("an input has it");
            Ok(Operand { input, array, is_constant: position.is_none() })
        };
        let operands = node.operands().enumerate().map(operand).collect::<Outcome<_>>()?;
        let param =
            |name| argument(name).map_tensors(&mut |_| unreachable!("no param is a tensor"));
        let params = op.params.iter().map(|it| param(it.name)).collect();
        Ok(Self { text: text.to_owned(), op, inputs, operands, params })
    }

    /// It with the dtypes of a support row.
    pub fn typed(&self, types: &[WireType]) -> Self {
        let dtype = |port: usize| match types[port] {
            WireType::Bool => DType::Bool,
            WireType::U8 => DType::U8,
            WireType::I32 => DType::I32,
            WireType::I64 => DType::I64,
            _ => DType::F32,
        };
        let mut sample = self.clone();
        for Operand { input, array, .. } in &mut sample.operands {
            let ty = TensorType { dtype: dtype(*input), ..array.ty().clone() };
            // A cast would make nearly all of them true.
            let convert = |it: Scalar| {
                if ty.dtype == DType::Bool { Scalar::Bool(it.float() > 0.0) } else { it }
            };
            *array = Array::from_scalars(ty.clone(), array.scalars().map(convert));
        }
        for param in sample.params.iter_mut().filter(|param| matches!(param, Arg::DType(_))) {
            *param = Arg::DType(dtype(self.op.inputs.len()));
        }
        sample
    }

    /// What the CPU reference makes of one array for each operand.
    pub fn on_cpu<'a>(&self, arrays: impl Iterator<Item = &'a Array>) -> Outcome<Vec<Array>> {
        let b = Builder::new(REFERENCE, qnnspec_cpu::evaluate);
        let tensors =
            arrays.map(|it| b.stored(it.ty().clone(), Arc::new(it.clone()))).collect_vec();
        let inputs = self.inputs.iter().map(|it| it.map_tensors(&mut |&at| tensors[at])).collect();
        let outputs = b.guarded(|| b.emit(self.op, inputs, self.params.clone()));
        let arrays = outputs.and_then(|all| all.into_iter().map(|it| b.evaluate(it)).collect());
        arrays.map_err(|error| error.to_string())
    }
}
