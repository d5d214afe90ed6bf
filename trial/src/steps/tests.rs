use qnnspec_compiler::{Encodings, Program};
use qnnspec_graph::aten::{Graph, Node, Value};
use qnnspec_graph::vocab::{Precision, Target};
use qnnspec_graph::{Arg, TensorType};

use super::*;
use crate::REFERENCE;
use crate::golden::Model;

/// At 8 bits these have a step of 0.01, and at 16 bits one of 3.9e-5.
const INPUT: [f32; 4] = [-1.27, 0.001, 0.5, 1.28];

fn array(dtype: DType, values: [f32; 4]) -> Array {
    let numbers = values.into_iter().map(|value| Scalar::Float(value.into()));
    Array::from_scalars(TensorType { dtype, shape: vec![4] }, numbers)
}

struct Case {
    model: Model,
    program: Program,
}

impl Case {
    fn new(op: &str, other: Option<i64>, output: Array, precision: Precision) -> Self {
        let (mut graph, input) = (Graph::default(), array(DType::F32, INPUT));
        let x = graph.add_value(Value::new("x", input.ty().clone()));
        let y = graph.add_value(Value::new("y", output.ty().clone()));
        let other = other.map(|number| ("other".to_owned(), Arg::int(number)));
        let args = [("self".to_owned(), Arg::Tensor(x))].into_iter().chain(other).collect();
        graph.nodes.push(Node::call("y", op, args, vec![Some(y)]));
        (graph.inputs, graph.outputs) = (vec![x], vec![y]);
        let model = Model { graph, inputs: vec![input], outputs: vec![output] };
        let program = qnnspec_compiler::lower(
            &model.graph,
            &qnnspec_generated::registry(),
            Target::new(REFERENCE.arch, REFERENCE.sdk, precision),
        );
        Self { program: model.quantize(program).unwrap(), model }
    }

    fn negation(precision: Precision) -> Self {
        Self::new("aten.neg.default", None, array(DType::F32, INPUT.map(|it| -it)), precision)
    }

    fn passes(&self, steps: Steps, actual: [f32; 4]) -> bool {
        let Model { inputs, outputs, .. } = &self.model;
        let actual = [array(outputs[0].dtype(), actual)];
        steps.judge(self.program.graph(), inputs, &actual, outputs).is_ok()
    }

    fn allows(&self, steps: Steps, error: f32) -> bool {
        self.passes(steps, [1.27, -0.001, -0.5 + error, -1.28])
    }
}

#[test]
fn the_bound_follows_the_step() {
    let (narrow, wide) = (Case::negation(Precision::W8A8), Case::negation(Precision::W8A16));
    for steps in [Steps::Rounding, Steps::Kernels] {
        assert!(narrow.allows(steps, 0.015) && !narrow.allows(steps, 0.05));
    }
    assert!(wide.allows(Steps::Rounding, 6e-5) && !wide.allows(Steps::Rounding, 3e-4));
    assert!(wide.allows(Steps::Kernels, 4e-3) && !wide.allows(Steps::Kernels, 0.011));
    assert!(!narrow.allows(Steps::Kernels, f32::NAN));
}

#[test]
fn a_bool_may_flip_only_within_a_step_of_a_tie() {
    let output = array(DType::Bool, [0.0, 1.0, 1.0, 1.0]);
    let case = Case::new("aten.gt.Scalar", Some(0), output, Precision::W8A8);
    assert!(case.passes(Steps::Rounding, [0.0, 0.0, 1.0, 1.0]));
    assert!(!case.passes(Steps::Rounding, [0.0, 1.0, 0.0, 1.0]));
    assert!(!case.passes(Steps::Kernels, [1.0, 1.0, 1.0, 1.0]));
}

#[test]
fn an_encoding_that_clips_is_no_excuse() {
    let model = Case::negation(Precision::W8A8).model;
    let entries = ["x", "y/ElementWiseNeg"].map(
        |name| serde_json::json!({ "name": name, "bits": 8, "scale": 0.005, "zero_point": 128 }),
    );
    let text = serde_json::json!({ "version": 1, "tensors": entries }).to_string();
    let program = qnnspec_compiler::lower(
        &model.graph,
        &qnnspec_generated::registry(),
        Target::new(REFERENCE.arch, REFERENCE.sdk, Precision::W8A8),
    );
    let program = program.quantize(&Encodings::from_json(&text).unwrap()).unwrap();
    let outputs = program.run_legalized(&model.inputs).unwrap();
    let judged = Steps::Rounding.judge(program.graph(), &model.inputs, &outputs, &model.outputs);
    assert!(judged.unwrap_err().starts_with("2 elements are further off"));
}
