//! A spec that passes the checker means what docs/expressions.md says, compiled or evaluated.

use qnnspec_graph::aten::Memory;
use qnnspec_graph::qnn::Listing;
use qnnspec_graph::vocab::{DType, Precision, Target};
use qnnspec_graph::{Arg, Builder, Call, Registry, Result, Tensor, TensorType};

/// Runs each function on the generated code, and on the evaluator.
macro_rules! in_both_ways {
    ($($test:ident),* $(,)?) => {
        mod compiled {
            $(#[test] fn $test() { super::$test(&super::compiled()); })*
        }

        mod evaluated {
            $(#[test] fn $test() { super::$test(&super::evaluated()); })*
        }
    };
}

in_both_ways![
    expressions_have_the_values_that_their_specs_claim,
    rules_lower_differently_on_each_side_of_a_limit,
    a_private_qnn_op_is_built_with_its_defaults,
    support_ends_where_the_rows_and_rules_say,
    a_view_writes_back,
    a_message_stays_as_it_was_written,
    an_overflow_is_an_error_of_the_node,
    a_private_rewrite_applies_where_its_condition_holds,
    an_override_calls_the_original_and_is_no_surprise,
    a_pattern_matches_each_of_its_alternatives,
];

fn compiled() -> Registry {
    qnnspec::include_specs!("specs")
}

fn evaluated() -> Registry {
    qnnspec::with_extra_specs(qnnspec::registry(), "specs".as_ref()).unwrap()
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
fn lower(registry: &Registry, op: &str, target: Target) -> Result<String> {
    let (op, _) = registry.op(&format!("{op}.default")).unwrap();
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

fn lower_anywhere(registry: &Registry, op: &str) -> Result<String> {
    lower(registry, op, target("V75", "2.40"))
}

/// Each op of `values` rejects with a list of claims: `{name} is what it should be;`.
fn expressions_have_the_values_that_their_specs_claim(registry: &Registry) {
    let mut wrong = Vec::new();
    for op in ["tensors", "numbers", "lists", "optionals", "names", "types"] {
        let message = lower_anywhere(registry, &format!("values.{op}")).unwrap_err().message;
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

fn rules_lower_differently_on_each_side_of_a_limit(registry: &Registry) {
    let lowered = |arch, sdk| lower(registry, "lowerings.by_target", target(arch, sdk));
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

fn a_private_qnn_op_is_built_with_its_defaults(registry: &Registry) {
    let node = "Option(x, [x, x], type = 0, pads = [], N = 1)";
    let expected = format!("%1: i32[6, 1], %2: f32[6] = {node}\nreturn %1, %2");
    assert_eq!(lower_anywhere(registry, "lowerings.pair").unwrap(), expected);
}

fn support_ends_where_the_rows_and_rules_say(registry: &Registry) {
    let is_supported = |op, arch, sdk| registry.op(op).unwrap().0.is_supported(target(arch, sdk));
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

fn a_view_writes_back(registry: &Registry) {
    let (builder, x) = start(target("V75", "2.40"), &[2, 3]);
    let updated = builder.input("updated", TensorType::new(DType::F32, &[1, 3]).unwrap());
    let tensors = [("x", Arg::Tensor(x)), ("updated", Arg::Tensor(updated))];
    let numbers = [("call", Arg::int(0)), ("position", Arg::int(1))];
    let write_back = registry.op("lowerings.halves.default").unwrap().0.write_back.unwrap();
    let whole = write_back(&Call::new(&builder, [tensors, numbers].concat())).unwrap();
    builder.edit(|graph| graph.outputs = vec![whole]);
    let listing = Listing::new(&builder.finish(), qnnspec_cpu::evaluate).to_string();
    assert!(listing.contains("f32[2, 3] = Concat([%1, updated], axis = 0)"), "{listing}");
}

fn a_message_stays_as_it_was_written(registry: &Registry) {
    let message = lower_anywhere(registry, "lowerings.refused").unwrap_err().message;
    assert_eq!(message, "\"quotes\", a \\ and \u{202e} stay text");
}

fn an_overflow_is_an_error_of_the_node(registry: &Registry) {
    assert!(
        lower_anywhere(registry, "lowerings.overflow").unwrap_err().message.contains("overflow")
    );
}

fn a_private_rewrite_applies_where_its_condition_holds(registry: &Registry) {
    use qnnspec::__private::generated::qnn::{Relu, Sigmoid};

    let rewrite = registry.rewrites().iter().find(|own| own.name == "relu_of_sigmoid").unwrap();
    for (shape, applies) in [(&[2, 3][..], true), (&[6], false)] {
        let (builder, x) = start(target("V75", "2.40"), shape);
        let sigmoid = builder.add(Sigmoid { input: x }).unwrap();
        let relu = builder.add(Relu { input: sigmoid }).unwrap();
        assert_eq!((rewrite.apply)(&builder, relu).unwrap(), applies.then_some(sigmoid));
        assert_eq!((rewrite.apply)(&builder, sigmoid).unwrap(), None);
    }
}

fn an_override_calls_the_original_and_is_no_surprise(registry: &Registry) {
    let expected = "%1: f32[2, 3] = Tanh(x)\n%2: f32[2, 3] = Relu(%1)\nreturn %2";
    assert_eq!(lower_anywhere(registry, "aten.tanh").unwrap(), expected);
    assert_eq!(lower_anywhere(registry, "aten.tanh_").unwrap(), expected);
    assert!(!registry.warnings().iter().any(|warning| warning.contains("tanh")));
}

fn a_pattern_matches_each_of_its_alternatives(registry: &Registry) {
    use qnnspec::__private::generated::qnn::{ElementWiseAbs, ElementWiseNeg, Elu, Relu, Tanh};

    let rewrite = registry.rewrites().iter().find(|own| own.name == "without_abs").unwrap();
    let (b, x) = start(target("V75", "2.40"), &[6]);
    let elu = |input| b.add(Elu { input, alpha: 0.5 }).unwrap();
    for inner in [b.add(Tanh { input: x }).unwrap(), b.add(Relu { input: x }).unwrap()] {
        let matched = elu(b.add(ElementWiseAbs { input: inner }).unwrap());
        assert_eq!((rewrite.apply)(&b, matched).unwrap(), Some(elu(x)));
    }
    let other =
        elu(b.add(ElementWiseAbs { input: b.add(ElementWiseNeg { input: x }).unwrap() }).unwrap());
    assert_eq!((rewrite.apply)(&b, other).unwrap(), None);
}

#[test]
fn a_helper_that_never_ends_is_an_error_when_evaluated() {
    assert!(
        lower_anywhere(&evaluated(), "lowerings.endless")
            .unwrap_err()
            .message
            .contains("do not end")
    );
}
