//! Small ATen graphs through the whole compiler.

use insta::assert_snapshot;
use qnnspec_compiler::{Error, Program, lower};
use qnnspec_graph::aten::{Graph, Memory, Node, SourceLine, Value, ValueId};
use qnnspec_graph::vocab::{DType, HtpArch, Precision, SdkVersion, Target};
use qnnspec_graph::{Arg, Array, Scalar, TensorType};

const TARGET: Target = Target::new(HtpArch(79), SdkVersion::new([2, 51]), Precision::Fp16);

/// A model of `f32` values, whose one input `x` is `[[0, 1, 2], [3, 4, 5]]`.
struct Model(Graph);

const X: Arg<ValueId> = Arg::Tensor(ValueId(0));

fn ints(values: &[i64]) -> Arg<ValueId> {
    Arg::List(values.iter().copied().map(Arg::int).collect())
}

fn floats(shape: &[usize]) -> TensorType {
    TensorType { dtype: DType::F32, shape: shape.to_vec() }
}

impl Model {
    fn new() -> Self {
        let mut model = Self(Graph::default());
        model.0.inputs = vec![model.value("x", &[2, 3])];
        model
    }

    /// A contiguous value.
    fn value(&mut self, name: &str, shape: &[usize]) -> ValueId {
        let stride = |axis| shape[axis + 1..].iter().product::<usize>() as i64;
        let memory = Some(Memory { strides: (0..shape.len()).map(stride).collect(), offset: 0 });
        self.0.add_value(Value { memory, ..Value::new(name, floats(shape)) })
    }

    fn call(&mut self, op: &str, args: &[(&str, &Arg<ValueId>)], shape: &[usize]) -> Arg<ValueId> {
        let line = self.0.nodes.len() as u32 + 1;
        let name = format!("n{line}");
        let result = self.value(&name, shape);
        let args = args.iter().map(|&(name, arg)| (name.to_owned(), arg.clone())).collect();
        let source = Some(SourceLine { file: "model.py".into(), line, code: "…".into() });
        self.0.nodes.push(Node { source, ..Node::call(&name, op, args, vec![Some(result)]) });
        Arg::Tensor(result)
    }

    fn set_memory(&mut self, value: &Arg<ValueId>, memory: Option<Memory>) {
        self.0.values[value.tensors()[0].0].memory = memory;
    }

    fn clone_of_input(&mut self) -> Arg<ValueId> {
        self.call("aten.clone.default", &[("self", &X)], &[2, 3])
    }

    fn select(&mut self, of: &Arg<ValueId>, dim: i64, index: i64, shape: &[usize]) -> Arg<ValueId> {
        let (dim, index) = (Arg::int(dim), Arg::int(index));
        self.call("aten.select.int", &[("self", of), ("dim", &dim), ("index", &index)], shape)
    }

    fn flatten(&mut self, of: &Arg<ValueId>) -> Arg<ValueId> {
        self.call("aten.flatten.using_ints", &[("self", of)], &[6])
    }

    fn add_in_place(&mut self, to: &Arg<ValueId>, number: i64) -> Arg<ValueId> {
        let shape = self.0[to.tensors()[0]].ty.shape.clone();
        self.call("aten.add_.Tensor", &[("self", to), ("other", &Arg::int(number))], &shape)
    }

    fn returning(mut self, outputs: &[&Arg<ValueId>]) -> Program {
        self.0.outputs = outputs.iter().flat_map(|output| output.tensors()).collect();
        lower(&self.0, &qnnspec_generated::registry(), TARGET)
    }
}

fn x() -> Array {
    Array::from_scalars(floats(&[2, 3]), (0..6).map(Scalar::Int))
}

fn run(program: &Program) -> Vec<Vec<i64>> {
    let outputs = program.run_cpu(&[x()]).unwrap();
    assert_eq!(program.run_legalized(&[x()]).unwrap(), outputs);
    outputs.iter().map(|output| output.scalars().map(Scalar::int).collect()).collect()
}

fn problems(program: &Program) -> String {
    let text = Error::Refused(program.problems().to_vec()).to_string();
    let specs = program.problems().iter().filter_map(|problem| problem.spec);
    specs.fold(text, |text, spec| text.replace(&format!(": {spec}"), ": [spec]"))
}

#[test]
fn a_write_through_a_view_reaches_the_base_and_its_other_views() {
    let mut m = Model::new();
    let base = m.clone_of_input();
    let (row, column) = (m.select(&base, 0, 1, &[3]), m.select(&base, 1, 2, &[2]));
    let before = m.call("aten.clone.default", &[("self", &column)], &[2]);
    let corner = m.select(&row, 0, 2, &[]);
    let written = m.add_in_place(&corner, 10);
    m.add_in_place(&base, 100);
    let program = m.returning(&[&base, &column, &before, &written]);
    let base = vec![100, 101, 102, 103, 104, 115];
    assert_eq!(run(&program), [base, vec![102, 115], vec![2, 5], vec![115]]);
}

#[test]
fn strides_tell_a_flattened_view_from_a_copy() {
    let mut m = Model::new();
    let base = m.clone_of_input();
    let turned =
        m.call("aten.permute.default", &[("self", &base), ("dims", &ints(&[1, 0]))], &[3, 2]);
    m.set_memory(&turned, Some(Memory { strides: vec![1, 3], offset: 0 }));
    let (view, copy) = (m.flatten(&base), m.flatten(&turned));
    m.add_in_place(&view, 10);
    m.add_in_place(&copy, 100);
    let program = m.returning(&[&base, &copy]);
    assert_eq!(run(&program), [[10, 11, 12, 13, 14, 15], [100, 103, 101, 104, 102, 105]]);
}

#[test]
fn a_write_that_may_be_to_a_copy_is_refused() {
    let mut m = Model::new();
    let base = m.clone_of_input();
    let flat = m.flatten(&base);
    m.set_memory(&flat, None);
    m.add_in_place(&flat, 1);
    assert_snapshot!(problems(&m.returning(&[&base])), @r"
    node `n2` (aten.flatten.using_ints): a later write depends on whether this is a view or a copy, and the model records no strides that would tell
      at model.py:2: …
      spec: [spec]
    ");
}

#[test]
fn a_write_to_an_input_is_refused() {
    let mut m = Model::new();
    let row = m.select(&X, 0, 0, &[3]);
    let row = m.add_in_place(&row, 1);
    assert_snapshot!(problems(&m.returning(&[&row])), @r"
    node `n2` (aten.add_.Tensor): it writes to the model's input `x`
      at model.py:2: …
      spec: [spec]
      help: write to a clone of it, and return that if it is needed
    ");
}

#[test]
fn every_problem_is_reported_but_none_that_is_dead() {
    let mut m = Model::new();
    let dead = m.call("mine.dead.default", &[("x", &X)], &[2, 3]);
    m.call("aten.relu.default", &[("self", &dead)], &[2, 3]);
    let unknown = m.call("mine.unknown.default", &[("x", &X)], &[2, 3]);
    let extra = m.call("aten.relu.default", &[("self", &unknown), ("slope", &X)], &[2, 3]);
    let misshapen = m.call("aten.relu.default", &[("self", &extra)], &[3, 2]);
    m.call("mine.scribble_.default", &[("x", &misshapen)], &[3, 2]);
    let program = m.returning(&[&misshapen]);
    assert!(matches!(program.run_cpu(&[x()]), Err(Error::Refused(_))));
    assert_snapshot!(problems(&program), @r"
    node `n3` (mine.unknown.default): the op has no spec
      at model.py:3: …
      help: the model calls it as
              mine::unknown(Tensor x) -> Tensor
            and `print(torch.ops.mine.unknown.default._schema)` gives its whole schema
            write its spec in DIR/ops/<family>/<name>.yaml, test that with `qnnspec try --extra-specs DIR`,
            and pass `--extra-specs DIR` here too (see docs/add-an-op.md)
    node `n4` (aten.relu.default): `slope` is not an argument of `aten::relu(Tensor self) -> Tensor`
      at model.py:4: …
      spec: [spec]
    node `n5` (aten.relu.default): the spec gives f32[2, 3], where the model records f32[3, 2]
      at model.py:5: …
      spec: [spec], rule 1
    node `n6` (mine.scribble_.default): the op has no spec
      at model.py:6: …
      help: the model calls it as
              mine::scribble_(Tensor x) -> Tensor
            and `print(torch.ops.mine.scribble_.default._schema)` gives its whole schema
            write its spec in DIR/ops/<family>/<name>.yaml, test that with `qnnspec try --extra-specs DIR`,
            and pass `--extra-specs DIR` here too (see docs/add-an-op.md)
    ");
}

#[test]
fn a_node_that_the_reader_refuses_has_that_reason_and_no_advice() {
    let mut m = Model::new();
    let with_spec = m.call("aten.relu.default", &[("self", &X)], &[2, 3]);
    let without = m.call("mine.unknown.default", &[("x", &with_spec)], &[2, 3]);
    m.0.nodes.iter_mut().for_each(|node| node.refusal = Some("it is complex".into()));
    assert_snapshot!(problems(&m.returning(&[&without])), @r"
    node `n1` (aten.relu.default): it is complex
      at model.py:1: …
    node `n2` (mine.unknown.default): it is complex
      at model.py:2: …
    ");
}

#[test]
fn a_trace_undoes_the_layout() {
    let mut m = Model::new();
    let dims = ints(&[1, 0]);
    let turned = m.call("aten.permute.default", &[("self", &X), ("dims", &dims)], &[3, 2]);
    let relu = m.call("aten.relu.default", &[("self", &turned)], &[3, 2]);
    let back = m.call("aten.permute.default", &[("self", &relu), ("dims", &dims)], &[2, 3]);
    let program = m.returning(&[&back]);
    let trace = program.trace(relu.tensors()[0]).unwrap();
    assert_eq!(trace.tensor, program.graph().outputs[0]);
    assert_eq!((&trace.shape[..], &trace.perm[..]), (&[2, 3][..], &[1, 0][..]));
}

#[test]
fn inputs_are_checked() {
    let program = Model::new().returning(&[&X]);
    let error = program.run_cpu(&[x().reshaped(&[6])]).unwrap_err();
    assert_eq!(error.to_string(), "input `x` must be f32[2, 3], not f32[6]");
}

#[test]
fn a_deep_model_does_not_overflow_the_stack() {
    let mut m = Model::new();
    let mut last = m.clone_of_input();
    for _ in 0..10_000 {
        last = m.add_in_place(&last, 1);
    }
    assert_eq!(run(&m.returning(&[&last]))[0][0], 10_000);
}
