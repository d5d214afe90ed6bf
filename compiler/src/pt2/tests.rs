use std::io::{Cursor, Write};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use qnnspec_graph::{Elements, Result};
use serde_json::{Value, json};
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::write::SimpleFileOptions;

use super::bytes::Bytes;
use super::*;

const F32: u32 = 7;
const COMPLEX: u32 = 10;
const FLOAT8: u32 = 29;

/// A model `y = x * w`, where `w` is 0, 1, … 5, to be changed by each test.
struct Fixture {
    program: Value,
    weights: Value,
    storage: Vec<u8>,
}

impl Fixture {
    fn new() -> Self {
        let dense = meta(F32, &[2, 3], &[3, 1], 0);
        let mut mul = node("y", "aten.mul.Tensor", [tensor("x"), tensor("w")], [tensor("y")]);
        mul["metadata"] = json!({
            "stack_trace": "File \"net.py\", line 7, in forward\n    return x * self.w",
            "nn_module_stack": "L__self__,,Net;L__self__head,head,Head",
        });
        let program = json!({
            "graph_module": {
                "graph": {
                    "inputs": [tensor("w"), tensor("x")],
                    "outputs": [tensor("y")],
                    "nodes": [mul],
                    "tensor_values": {"w": dense, "x": dense, "y": dense},
                },
                "signature": {
                    "input_specs": [
                        {"parameter": {"arg": {"name": "w"}, "parameter_name": "head.w"}},
                        {"user_input": {"arg": tensor("x")}},
                    ],
                    "output_specs": [{"user_output": {"arg": tensor("y")}}],
                },
            },
            "schema_version": {"major": 8, "minor": 20},
        });
        let weight = json!({"path_name": "weight_0", "use_pickle": false, "tensor_meta": dense});
        let storage = (0..6u8).flat_map(|at| f32::from(at).to_le_bytes()).collect();
        Self { program, weights: json!({"config": {"head.w": weight}}), storage }
    }

    /// Sets the part of the graph module at a path such as `graph/nodes/0`, or appends to a list.
    fn with(mut self, path: &str, value: Value) -> Self {
        let (parent, key) = path.rsplit_once('/').unwrap();
        match self.program["graph_module"].pointer_mut(&format!("/{parent}")).unwrap() {
            Value::Array(items) if key == "+" => items.push(value),
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
        self
    }

    fn with_weight(mut self, meta: Value) -> Self {
        self.weights["config"]["head.w"]["tensor_meta"] = meta.clone();
        self.with("graph/tensor_values/w", meta)
    }

    fn zipped(&self, method: CompressionMethod) -> Vec<u8> {
        let entries: [(_, &[u8]); _] = [
            ("m/data/weights/weight_0", &self.storage),
            ("m/data/weights/model_weights_config.json", &self.weights.to_string().into_bytes()),
            ("m/data/constants/model_constants_config.json", br#"{"config": {}}"#),
            ("m/models/model.json", &self.program.to_string().into_bytes()),
            ("m/archive_format", b"pt2"),
        ];
        zip(&entries, method)
    }

    fn read(&self) -> Result<aten::Graph> {
        read_bytes(self.zipped(Stored))
    }

    fn listing(&self) -> String {
        let model = self.read().unwrap();
        let name = |id: &aten::ValueId| model[*id].name.clone();
        let line = |node: &aten::Node| {
            let results = node.results.iter().map(|id| id.as_ref().map_or("_".into(), name));
            let args = node.args.iter().map(|(_, arg)| arg.map_tensors(&mut |id| name(id)));
            let refusal = node.refusal.iter().map(|reason| format!(" [{reason}]")).join("");
            format!("{} = {}({}){refusal}", results.format(", "), node.op, args.format(", "))
        };
        let outputs = format!("return {}", model.outputs.iter().map(name).format(", "));
        model.nodes.iter().map(line).chain([outputs]).join("; ")
    }

    fn weight(&self) -> String {
        weight_of(&self.read().unwrap()).unwrap()
    }
}

fn meta(dtype: u32, sizes: &[i64], strides: &[i64], offset: i64) -> Value {
    let ints = |list: &[i64]| list.iter().map(|int| json!({"as_int": int})).collect_vec();
    json!({
        "dtype": dtype, "layout": 7, "sizes": ints(sizes), "strides": ints(strides),
        "storage_offset": {"as_int": offset},
    })
}

fn tensor(name: &str) -> Value {
    json!({"as_tensor": {"name": name}})
}

fn node(
    name: &str,
    op: &str,
    args: impl IntoIterator<Item = Value>,
    outputs: impl Into<Vec<Value>>,
) -> Value {
    let inputs = args.into_iter().map(|arg| json!({"name": "", "arg": arg})).collect_vec();
    let target = format!("torch.ops.{op}");
    json!({"name": name, "target": target, "inputs": inputs, "outputs": outputs.into()})
}

fn zip(entries: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().compression_method(method).with_alignment(64);
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read_bytes(bytes: Vec<u8>) -> Result<aten::Graph> {
    read_archive(&Archive::new(Path::new("m.pt2"), Bytes::new(bytes))?, None)
}

fn weight_of(model: &aten::Graph) -> Result<String> {
    Ok(model.values[0].constant.as_ref().unwrap().load()?.scalars().join(" "))
}

#[track_caller]
fn assert_error<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.unwrap_err();
    assert!(error.kind == kind && error.message.contains(text), "{error:?}");
}

#[test]
fn a_model_is_read_with_its_provenance_and_its_weights_in_place() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Fixture::new().zipped(Stored)).unwrap();
    let model = read(file.path()).unwrap();

    let (mul, input) = (&model.nodes[0], &model[model.inputs[0]]);
    assert_eq!(mul.source.as_ref().unwrap().to_string(), "net.py:7: return x * self.w");
    assert_eq!(mul.module.as_deref(), Some("head"));
    assert_eq!((input.name.as_str(), input.ty.to_string().as_str()), ("x", "f32[2, 3]"));
    assert_eq!(input.memory, Some(aten::Memory { strides: vec![3, 1], offset: 0 }));

    let loads = [(); 2].map(|()| model.values[0].constant.as_ref().unwrap().load().unwrap());
    let [Elements::Floats(first), Elements::Floats(second)] =
        loads.each_ref().map(|w| w.elements())
    else {
        panic!("{loads:?}")
    };
    assert_eq!(**first, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(first.as_ptr(), second.as_ptr());
}

#[test]
fn an_archive_that_was_zipped_again_gives_the_same_model() {
    let model = read_bytes(Fixture::new().zipped(Deflated)).unwrap();
    assert_eq!(weight_of(&model).unwrap(), Fixture::new().weight());
}

#[test]
fn weights_follow_their_strides_offsets_and_dtypes() {
    let weight = |meta| Fixture::new().with_weight(meta).weight();
    assert_eq!(weight(meta(F32, &[3, 2], &[1, 3], 0)), "0.0 3.0 1.0 4.0 2.0 5.0");
    assert_eq!(weight(meta(F32, &[1, 2], &[9, 1], 3)), "3.0 4.0");
    assert_eq!(weight(meta(F32, &[2, 2], &[0, 2], 1)), "1.0 3.0 1.0 3.0");
    assert_eq!(weight(meta(F32, &[], &[], 5)), "5.0");
    assert_eq!(weight(meta(F32, &[0, 3], &[3, 1], 99)), "");
    // The upper half of an f32 is its bf16.
    assert_eq!(weight(meta(13, &[3], &[2], 3)), "1.0 2.0 3.0");
    assert_eq!(weight(meta(2, &[2], &[1], 6)), "-128 63");
}

#[test]
fn a_weight_must_be_whole_and_never_a_pickle() {
    let malformed =
        |fixture: Fixture, text| assert_error(fixture.read(), ErrorKind::Malformed, text);
    for (strides, offset) in [([3, 1], 1), ([3, -1], 2), ([i64::MAX, i64::MAX], 0)] {
        let fixture = Fixture::new().with_weight(meta(F32, &[2, 3], &strides, offset));
        malformed(fixture, "weight `head.w` does not lie within its storage");
    }
    malformed(Fixture::new().with("graph/tensor_values/w", meta(F32, &[6], &[1], 0)), "f32[6]");
    malformed(Fixture { storage: Vec::new(), ..Fixture::new() }, "fake tensors");

    let mut fixture = Fixture::new();
    fixture.weights["config"]["head.w"]["use_pickle"] = true.into();
    assert_error(fixture.read(), ErrorKind::Unsupported, "`head.w` is saved as a pickle");
}

#[test]
fn a_flipped_bit_in_a_weight_is_found_when_it_is_loaded() {
    let mut bytes = Fixture::new().zipped(Stored);
    let at = bytes.windows(4).position(|four| four == 5f32.to_le_bytes()).unwrap();
    bytes[at] ^= 1;
    let text = "m.pt2: entry `data/weights/weight_0` cannot be read: its checksum";
    assert_error(weight_of(&read_bytes(bytes).unwrap()), ErrorKind::Malformed, text);
}

#[test]
fn every_kind_of_argument_is_read() {
    let (x, none) = (json!({"name": "x"}), json!({"as_none": true}));
    let kinds = json!({
        "as_none": [true, "None"],
        "as_tensors": [[x, x], "[x, x]"],
        "as_nested_tensors": [[[x], []], "[[x], []]"],
        "as_optional_tensor": [tensor("x"), "x"],
        "as_optional_tensors": [[none, tensor("x")], "[None, x]"],
        "as_bool": [true, "true"],
        "as_bools": [[false], "[false]"],
        "as_int": [i64::MAX, "9223372036854775807"],
        "as_ints": [[1, -2], "[1, -2]"],
        "as_int_lists": [[[1], [2]], "[[1], [2]]"],
        "as_float": [1, "1.0"],
        "as_floats": [["Infinity", "-Infinity", "NaN", 1e-5], "[inf, -inf, NaN, 1e-5]"],
        "as_float_lists": [[[-3.4028234663852886e38]], "[[-3.4028234663852886e38]]"],
        "as_string": ["floor", "floor"],
        "as_strings": [["a"], "[a]"],
        "as_sym_int": [{"as_int": 3}, "3"],
        "as_sym_ints": [[{"as_int": 3}], "[3]"],
        "as_sym_bool": [{"as_bool": true}, "true"],
        "as_sym_bools": [[{"as_bool": true}], "[true]"],
        "as_sym_float": [{"as_float": 0.5}, "0.5"],
        "as_sym_floats": [[{"as_float": 0.5}], "[0.5]"],
        "as_scalar_type": [5, "i64"],
        "as_string_to_argument": [{"k": tensor("x")}, "[x]"],
        "as_device": [{"type": "cpu", "index": null}, "_"],
        "as_layout": [7, "_"],
        "as_memory_format": [1, "_"],
        "as_operator": ["torch.ops.aten.add.Tensor", "_"],
        "as_custom_obj": [{"name": "o", "class_fqn": "C"}, "_"],
    });
    for (kind, pair) in kinds.as_object().unwrap() {
        let call = node("y", "my.f.default", [json!({kind: pair[0]})], [tensor("y")]);
        let expected = format!("y = my.f.default({}); return y", pair[1].as_str().unwrap());
        assert_eq!(Fixture::new().with("graph/nodes/0", call).listing(), expected);
    }
}

#[test]
fn results_are_flattened_and_constant_outputs_become_tensors() {
    let results = [json!({"as_none": true}), json!({"as_tensors": [{"name": "a"}, {"name": "y"}]})];
    let fixture = Fixture::new()
        .with("graph/tensor_values/a", meta(F32, &[], &[], 0))
        .with("graph/nodes/0", node("n", "my.f.default", [tensor("x")], results))
        .with("signature/input_specs/+", json!({"constant_input": {"name": "k"}}))
        .with("signature/output_specs/+", json!({"user_output": {"arg": {"as_none": true}}}))
        .with("signature/output_specs/+", json!({"user_output": {"arg": {"as_int": 3}}}));
    assert_eq!(fixture.listing(), "_, a, y = my.f.default(x); return y, output_1");
    let model = fixture.read().unwrap();
    let three = model[model.outputs[1]].constant.as_ref().unwrap().load().unwrap();
    assert_eq!((model.inputs.len(), three.scalars().join(" ").as_str()), (1, "3"));
}

#[test]
fn only_wrappers_that_change_nothing_are_inlined() {
    let dense = meta(F32, &[2, 3], &[3, 1], 0);
    let body = json!({"as_graph": {"name": "body", "graph": {
        "inputs": [tensor("w")],
        "outputs": [tensor("x")],
        "nodes": [node("x", "aten.neg.default", [tensor("w")], [tensor("x")])],
        "tensor_values": {"w": dense, "x": dense},
    }}});
    let wrapped = |op: &str, modes: &[Value]| {
        let args = modes.iter().cloned().chain([body.clone(), tensor("x")]);
        let wrapper = node("y", &format!("higher_order.wrap_with_{op}"), args, [tensor("y")]);
        Fixture::new().with("graph/nodes/0", wrapper).listing()
    };
    let flag = |on: bool| json!({"as_bool": on});
    let autocast = |on| {
        let modes =
            [json!({"as_string": "cpu"}), json!({"as_scalar_type": 13}), flag(on), flag(on)];
        wrapped("autocast", &modes)
    };
    assert_eq!(wrapped("set_grad_enabled", &[flag(false)]), "x = aten.neg.default(x); return x");
    assert_eq!(autocast(false), "x = aten.neg.default(x); return x");
    assert_eq!(
        autocast(true),
        "y = higher_order.wrap_with_autocast(cpu, bf16, true, true, _, x) [it is a higher-order op, \
         and the HTP runs one flat graph with no control flow]; return y"
    );
}

#[test]
fn a_node_with_a_foreign_dtype_cannot_be_taken_for_its_op() {
    let float8 = meta(FLOAT8, &[3], &[1], 0);
    let refused = "y = aten.mul.Tensor(x, w) \
                   [it works on float8 tensors, which the HTP does not have]; return y";
    assert_eq!(Fixture::new().with_weight(float8.clone()).listing(), refused);
    assert_eq!(Fixture::new().with("graph/tensor_values/y", float8).listing(), refused);
}

#[test]
fn a_complex_tensor_cannot_enter_or_leave_a_graph() {
    let complex = meta(COMPLEX, &[3], &[1], 0);
    let output = Fixture::new().with("graph/tensor_values/y", complex.clone());
    assert_error(output.read(), ErrorKind::Unsupported, "output `output_0` is a complex tensor");
    let input = Fixture::new().with("graph/tensor_values/x", complex);
    assert_error(input.read(), ErrorKind::Unsupported, "input `x` is a complex tensor");
}

#[test]
fn what_is_not_static_is_refused_where_it_starts() {
    let unsupported =
        |fixture: Fixture, text| assert_error(fixture.read(), ErrorKind::Unsupported, text);
    let varying = |name| {
        let size = json!({"as_expr": {"expr_str": "Symbol('s0')"}});
        Fixture::new().with(&format!("graph/tensor_values/{name}/sizes/0"), size)
    };
    unsupported(varying("x"), "input `x` is dynamic");
    unsupported(varying("y"), "node `y` (aten.mul.Tensor) gives a tensor whose shape depends");

    let number = json!({"as_sym_int": {"as_name": "n"}});
    let with_item = |next| {
        let item = node("n", "aten.item.default", [tensor("y")], [number.clone()]);
        Fixture::new().with("graph/nodes/+", item).with("graph/nodes/+", next)
    };
    let assertion = node("a", "aten._assert_scalar.default", [number.clone()], []);
    assert_eq!(with_item(assertion).listing(), Fixture::new().listing());
    let fill = node("z", "my.fill_.default", [tensor("y"), number.clone()], []);
    unsupported(with_item(fill.clone()), "node `n` (aten.item.default) turns a tensor's data");
    let known = with_item(fill).with("graph/sym_int_values", json!({"n": {"as_int": 4}}));
    assert!(known.listing().contains("my.fill_.default(y, 4)"));
}

#[test]
fn an_output_that_is_no_result_or_state_is_refused() {
    for (spec, text) in [
        (
            json!({"buffer_mutation": {"arg": {"name": "x"}, "buffer_name": "mean"}}),
            "update of `mean`",
        ),
        (json!({"user_input_mutation": {"user_input_name": "x"}}), "its input `x`"),
        (json!({"gradient_to_parameter": {}}), "training"),
    ] {
        let fixture = Fixture::new().with("signature/output_specs/+", spec);
        assert_error(fixture.read(), ErrorKind::Unsupported, text);
    }
}

#[test]
fn a_graph_that_contradicts_itself_is_malformed() {
    let nested = (0..200).fold(tensor("x"), |inner, _| json!({"as_optional_tensor": inner}));
    for (path, value, text) in [
        ("graph/nodes/0/inputs/0/arg", tensor("y"), "uses `y`, which is not defined"),
        ("graph/nodes/0/outputs/0", tensor("x"), "`x` is defined twice"),
        ("graph/nodes/0/outputs/0", tensor("z"), "`z` has no recorded type"),
        ("graph/tensor_values/y/sizes/0", json!({"as_int": -1}), "`y`: [-1, 3] has a negative"),
        ("graph/nodes/0/inputs/0/arg", json!({"as_news": 1}), "unknown variant `as_news`"),
        ("graph/nodes/0/inputs/0/arg", nested, "recursion limit"),
    ] {
        assert_error(Fixture::new().with(path, value).read(), ErrorKind::Malformed, text);
    }
}

#[test]
fn another_major_version_is_named_even_if_it_does_not_parse() {
    for mut fixture in [Fixture::new(), Fixture::new().with("graph/nodes", json!(0))] {
        fixture.program["schema_version"]["major"] = 9.into();
        assert_error(fixture.read(), ErrorKind::Malformed, "export schema 9.20");
    }
}

#[test]
fn foreign_files_are_named() {
    let holding = |names: &[&str]| zip(&names.iter().map(|&n| (n, &[][..])).collect_vec(), Stored);
    for (bytes, text) in [
        (Vec::new(), "the file is empty"),
        (Fixture::new().zipped(Stored)[..500].to_vec(), "cut short"),
        (b"\x80\x02\x8a\x0a".to_vec(), "a pickle"),
        (b"\x08\x08\x12\x07pytorch".to_vec(), "ONNX"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "Git LFS"),
        (holding(&["m/data.pkl"]), "a torch.save checkpoint"),
        (holding(&["m/data.pkl", "m/constants.pkl"]), "TorchScript"),
        (holding(&["serialized_exported_program.json"]), "an old PyTorch"),
        (holding(&["archive_format", "models/model.json", "data/weights/model.pt"]), "an old"),
        (holding(&["m/archive_format"]), "no exported program"),
        (holding(&["x.npy"]), "a zip file of another kind"),
    ] {
        assert_error(read_bytes(bytes), ErrorKind::Malformed, text);
    }
}

#[test]
fn an_entry_cannot_lie_about_its_size() {
    /// From the size to the name, in a record of the central directory.
    const SIZE_TO_NAME: usize = 22;

    for (method, size, text) in [
        (Stored, 10, "the size that the archive states"),
        (Deflated, 10, "the size that the archive states"),
        (Deflated, 1 << 20, "the size that the archive states"),
        (Deflated, 1u32 << 30, "past the limit of 256 MiB"),
    ] {
        let (mut bytes, name) = (Fixture::new().zipped(method), b"m/models/model.json");
        let at = bytes.windows(name.len()).rposition(|bytes| bytes == name).unwrap() - SIZE_TO_NAME;
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        assert_error(read_bytes(bytes), ErrorKind::Malformed, text);
    }
}

/// The JSON pointer of every part of `value`.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, v)| (at.to_string(), v)).collect()
        }
        Value::Object(entries) => entries.iter().map(|(key, v)| (key.clone(), v)).collect(),
        _ => Vec::new(),
    };
    let below = children.iter().flat_map(|(key, child)| {
        pointers(child).into_iter().map(move |pointer| format!("/{key}{pointer}"))
    });
    below.chain([String::new()]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn a_damaged_archive_is_refused_or_gives_the_same_weights(at: Index, byte: u8, deflate: bool) {
        let mut bytes = Fixture::new().zipped(if deflate { Deflated } else { Stored });
        prop_assert!(read_bytes(bytes[..at.index(bytes.len())].to_vec()).is_err());
        *at.get_mut(&mut bytes) = byte;
        if let Ok(weight) = read_bytes(bytes).and_then(|model| weight_of(&model)) {
            prop_assert_eq!(weight, "0.0 1.0 2.0 3.0 4.0 5.0");
        }
    }

    #[test]
    fn damaged_metadata_is_refused_or_gives_a_sound_graph(in_weights: bool, at: Index, with: Index) {
        let mut fixture = Fixture::new();
        let json = if in_weights { &mut fixture.weights } else { &mut fixture.program };
        let pointer = at.get(&pointers(json)).clone();
        let part = json.pointer_mut(&pointer).unwrap();
        let others = match part {
            Value::Number(_) => json!([-1, 0, 1, 5, 10, 1u64 << 32, i64::MAX]),
            Value::String(_) => json!(["", "x", "y", "w", "File \""]),
            _ => json!([null, true, [], {}, tensor("y"), {"as_int": 0}]),
        };
        *part = with.get(others.as_array().unwrap()).clone();

        let Ok(model) = fixture.read() else { return Ok(()) };
        let mut defined = model.inputs.clone();
        for (at, value) in model.values.iter().enumerate() {
            let Some(constant) = &value.constant else { continue };
            prop_assert!(constant.load().ok().is_none_or(|array| *array.ty() == value.ty));
            defined.push(aten::ValueId(at));
        }
        for node in &model.nodes {
            prop_assert!(node.operands().all(|id| defined.contains(&id)));
            defined.extend(node.results.iter().flatten());
        }
        prop_assert!(defined.iter().all_unique());
        prop_assert!(model.outputs.iter().all(|id| defined.contains(id)));
    }
}
