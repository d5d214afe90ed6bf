//! A spec that passes the checker compiles, and means what docs/expressions.md says.

use qnnspec_graph::aten::Memory;
use qnnspec_graph::qnn::Listing;
use qnnspec_graph::vocab::{DType, Precision, Target};
use qnnspec_graph::{Arg, Builder, Call, Registry, Result, Tensor, TensorType};

fn registry() -> Registry {
    qnnspec::include_specs!("specs")
}

fn target(arch: &str, sdk: &str) -> Target {
    Target::new(arch.parse().unwrap(), sdk.parse().unwrap(), Precision::Fp16)
}

/// A builder with one input.
fn start(target: Target, shape: &[i64]) -> (Builder, Tensor) {
    let builder = Builder::new(target, qnnspec_cpu::evaluate);
    let x = builder.input("x", TensorType::new(DType::F32, shape).unwrap());
    (builder, x)
}

/// Lowers an op of an `f32[2, 3]`, with its other arguments at their defaults.
fn lower(op: &str, target: Target) -> Result<String> {
    let (op, _) = registry().op(&format!("{op}.default")).unwrap();
    let ((builder, x), schema) = (start(target, &[2, 3]), op.parsed_schema());
    let arguments = schema.arguments.iter().map(|argument| {
        let default = argument.default.as_ref().map(|default| Arg::from(&default.value));
        (argument.name.as_str(), default.unwrap_or(Arg::Tensor(x)))
    });
    builder.set_memory(vec![(x, Some(Memory { strides: vec![1, 2], offset: 4 }))]);
    let call = Call::new(&builder, arguments.collect());
    let outputs = builder.guarded(|| (op.lower)(&call))?;
    builder.edit(|graph| graph.outputs = outputs);
    Ok(Listing::new(&builder.finish(), qnnspec_cpu::evaluate).to_string())
}

fn lower_anywhere(op: &str) -> Result<String> {
    lower(op, target("V75", "2.40"))
}

/// Each op of `values` rejects with a list of claims: `{name} is what it should be;`.
#[test]
fn expressions_have_the_values_that_their_specs_claim() {
    let mut wrong = Vec::new();
    for op in ["tensors", "numbers", "lists", "optionals", "names"] {
        let message = lower_anywhere(&format!("values.{op}")).unwrap_err().message;
        let claims = message.strip_suffix(';').unwrap_or_else(|| panic!("{op}: {message}"));
        for (at, claim) in claims.split("; ").enumerate() {
            let (actual, expected) = claim.split_once(" is ").unwrap();
            if actual != expected {
                wrong.push(format!("claim {} of {op}: {actual} is not {expected}", at + 1));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn rules_lower_differently_on_each_side_of_a_limit() {
    let lowered = |arch, sdk| lower("lowerings.by_target", target(arch, sdk));
    assert!(lowered("V75", "2.24.9").unwrap_err().message.contains("the SDK is too old"));
    for (arch, sdk, op) in [
        ("V75", "2.25", "Tanh"),
        ("V75", "2.39.0.250926", "Tanh"),
        ("V75", "2.40", "Sigmoid"),
        ("V73", "2.40", "Relu"),
    ] {
        assert_eq!(lowered(arch, sdk).unwrap(), format!("%1: f32[2, 3] = {op}(x)\nreturn %1"));
    }
}

#[test]
fn a_private_qnn_op_is_built_with_its_defaults() {
    let node = "Option(x, [x, x], type = 0, pads = [], N = 1)";
    let expected = format!("%1: i32[6, 1], %2: f32[6] = {node}\nreturn %1, %2");
    assert_eq!(lower_anywhere("lowerings.pair").unwrap(), expected);
}

#[test]
fn support_ends_where_the_rows_and_rules_say() {
    let is_supported = |op, arch, sdk| registry().op(op).unwrap().0.is_supported(target(arch, sdk));
    assert!(!is_supported("lowerings.by_target.default", "V73", "2.24"));
    assert!(is_supported("lowerings.by_target.default", "V73", "2.25"));
    for (arch, sdk, expected) in [
        ("V69", "2.25", false),
        ("V73", "2.24.9", false),
        ("V73", "2.25", true),
        ("V73", "2.49.9", true),
        ("V73", "2.50", false),
    ] {
        assert_eq!(is_supported("lowerings.pair.default", arch, sdk), expected, "{arch} {sdk}");
    }
}

#[test]
fn a_view_writes_back() {
    let (builder, x) = start(target("V75", "2.40"), &[2, 3]);
    let updated = builder.input("updated", TensorType::new(DType::F32, &[1, 3]).unwrap());
    let tensors = [("x", Arg::Tensor(x)), ("updated", Arg::Tensor(updated))];
    let numbers = [("call", Arg::int(0)), ("position", Arg::int(1))];
    let write_back = registry().op("lowerings.halves.default").unwrap().0.write_back.unwrap();
    let whole = write_back(&Call::new(&builder, [tensors, numbers].concat())).unwrap();
    builder.edit(|graph| graph.outputs = vec![whole]);
    let listing = Listing::new(&builder.finish(), qnnspec_cpu::evaluate).to_string();
    assert!(listing.contains("f32[2, 3] = Concat([%1, updated], axis = 0)"), "{listing}");
}

#[test]
fn a_message_stays_as_it_was_written() {
    let message = lower_anywhere("lowerings.refused").unwrap_err().message;
    assert_eq!(message, "\"quotes\", a \\ and \u{202e} stay text");
}

#[test]
fn an_overflow_is_an_error_of_the_node() {
    assert!(lower_anywhere("lowerings.overflow").unwrap_err().message.contains("overflow"));
}

#[test]
fn a_private_rewrite_applies_where_its_condition_holds() {
    use qnnspec::__private::generated::qnn::{Relu, Sigmoid};

    let registry = registry();
    let rewrite = registry.rewrites().iter().find(|own| own.name == "relu_of_sigmoid").unwrap();
    for (shape, applies) in [(&[2, 3][..], true), (&[6], false)] {
        let (builder, x) = start(target("V75", "2.40"), shape);
        let sigmoid = builder.add(Sigmoid { input: x }).unwrap();
        let relu = builder.add(Relu { input: sigmoid }).unwrap();
        assert_eq!((rewrite.apply)(&builder, relu).unwrap(), applies.then_some(sigmoid));
        assert_eq!((rewrite.apply)(&builder, sigmoid).unwrap(), None);
    }
}
