//! Takes a node for each fallback rule through the compiler, and compares what it becomes with
//! the op's own kernel.

use std::collections::BTreeSet;

use itertools::iproduct;
use qnnspec_compiler::{Error, Pass, Program};
use qnnspec_graph::vocab::DType::{Bool, I32, I64, U8};
use qnnspec_graph::vocab::{Precision, Target};
use qnnspec_graph::{Array, FiredRule};

use crate::sample::{REGISTRY, Sample, indices, sample, x};
use crate::{assert_none, compare, fp16_target, oldest_worker, worker};

/// Two SDKs that need the rules for old releases, and one that needs none.
const SDKS: [&str; 3] = ["2.26", "2.47", "2.51"];

#[test]
fn every_fallback_is_taken_and_keeps_the_result() {
    let mut fired = BTreeSet::<FiredRule>::new();
    let mut failures = failures(in_fp16().chain(quantized()), 80.0, |program, inputs| {
        fired.extend(program.fired_rules());
        program.run_legalized(inputs)
    });
    for op in REGISTRY.qnn_ops() {
        let rules = (1..=op.fallback_rules).map(|rule| FiredRule { op: op.name, rule });
        let missed = rules.filter(|rule| !fired.contains(rule));
        failures.extend(missed.map(|rule| format!("no sample takes {rule:?}")));
    }
    assert_none(&failures);
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn fallbacks_are_right_on_the_htp() {
    let (soc, mut worker) = (REGISTRY.soc("SM8750").unwrap(), worker());
    let cases = iproduct!(samples(), [SDKS[0], SDKS[2]].map(fp16_target));
    assert_none(&failures(cases, 45.0, |program, inputs| {
        program.run_htp(&mut worker, soc, inputs)
    }));
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn fallbacks_are_right_on_the_oldest_sdk() {
    let (soc, mut worker) = (REGISTRY.soc("SM8750").unwrap(), oldest_worker());
    let cases = iproduct!(samples(), [fp16_target(&worker.version().to_string())]);
    assert_none(&failures(cases, 45.0, |program, inputs| {
        program.run_htp(&mut worker, soc, inputs)
    }));
}

fn failures(
    cases: impl Iterator<Item = (Sample, Target)>,
    least_db: f64,
    mut run: impl FnMut(&Program, &[Array]) -> Result<Vec<Array>, Error>,
) -> Vec<String> {
    let failure = |(sample, target): (Sample, Target)| {
        let arrays = sample.arrays();
        let (program, inputs) = sample.lowered(&arrays, target, Pass::Legalize);
        let found = run(&program, &inputs).map_err(|error| error.to_string());
        let expected = sample.on_cpu(&arrays).unwrap();
        let error = found.and_then(|found| compare(&found, &expected, least_db)).err()?;
        Some(format!("{sample} in {} with SDK {}: {error}", target.precision, target.sdk))
    };
    cases.filter_map(failure).collect()
}

fn in_fp16() -> impl Iterator<Item = (Sample, Target)> {
    iproduct!(samples(), SDKS.map(fp16_target))
}

/// For the rules that fp16 never takes.
fn quantized() -> impl Iterator<Item = (Sample, Target)> {
    let Target { arch, sdk, .. } = fp16_target("2.51");
    let targets = [Precision::W8A8, Precision::W8A16].map(|it| Target::new(arch, sdk, it));
    let samples = [
        sample("LogSoftmax", [x(&[2, 3, 4])], "[]"),
        sample("Transpose", [x(&[1, 64, 32])], "[[0, 2, 1]]"),
        sample("Cast", [x(&[8]).of(Bool)], r#"["f32"]"#),
        sample("Cast", [x(&[3]).cycling(&[-3.0, 0.0, 200.0]).of(I32)], r#"["f32"]"#),
        sample("Cast", [x(&[3]).cycling(&[-3.5, 0.0, 200.75])], r#"["i32"]"#),
        grouped_transpose_conv(),
        sample("Concat", [x(&[2, 2, 1, 2, 3]), x(&[2, 2, 2, 2, 3])], "[2]"),
        sample("CumulativeSum", [x(&[2, 3, 4])], "[1]"),
        sample("ReluMinMax", [x(&[64])], "[0.5, 2]"),
        clamped_layer("[0.5, 2]"),
        clamped_layer("[-2, -0.5]"),
        sample("ElementWisePower", [x(&[1]).between(1.0, 4.0), x(&[8])], "[]"),
        sample("ElementWiseLog", [x(&[8]).between(1.0, 4.0)], "[]"),
        sample("LayerNorm", [x(&[2, 8]), x(&[8]), x(&[8])], "[1e-5, [1]]"),
        sample("GroupNorm", [x(&[2, 3, 4, 8]), x(&[8]), x(&[8])], "[1e-5, 2]"),
    ];
    let dilated = [x(&[2, 7, 6, 4]), x(&[2, 3, 2, 4]).constant(), x(&[4]).constant()];
    let dilated = sample("Conv2d", dilated, "[[2,1], [[1,0], [2,1]], [3,2], 2]");
    let (flat, deep) = (&[2, 6, 4, 3][..], &[2, 3, 6, 4, 3][..]);
    let with_computed_bias = [
        ("FullyConnected", &[2, 4][..], &[3, 4][..], "[]"),
        ("Conv2d", flat, &[2, 2, 3, 3], "[[1,1], [[0,0], [0,0]], [1,1], 1]"),
        ("DepthWiseConv2d", flat, &[2, 2, 1, 3], "[[1,1], [[0,0], [0,0]], [1,1]]"),
        ("TransposeConv2d", flat, &[2, 2, 3, 3], "[[1,1], [[0,0], [0,0]], [0,0], 1]"),
        ("Conv3d", deep, &[2, 2, 2, 3, 3], "[[1,1,1], [[0,0], [0,0], [0,0]], [1,1,1], 1]"),
        ("TransposeConv3d", deep, &[2, 2, 2, 3, 3], "[[1,1,1], [[0,0], [0,0], [0,0]], [0,0,0]]"),
    ]
    .map(|(op, input, filter, params)| {
        sample(op, [x(input), x(filter).constant(), x(&[3])], params)
    });
    iproduct!(samples.into_iter().chain(with_computed_bias), targets)
        .chain([(dilated, Target::new(arch, sdk, Precision::W16A16))])
}

fn clamped_layer(bounds: &str) -> Sample {
    let weights = x(&[16, 4]).between(-0.5, 0.5).constant();
    sample("ReluMinMax", [x(&[4, 4])], bounds).after("FullyConnected", [weights], "[]")
}

fn grouped_transpose_conv() -> Sample {
    let inputs = [x(&[2, 6, 4, 8]), x(&[2, 3, 8, 3]).constant(), x(&[6]).constant()];
    sample("TransposeConv2d", inputs, "[[2,1], [[0,0], [1,1]], [0,0], 2]")
}

fn samples() -> Vec<Sample> {
    let of = |values: &'static [f64]| x(&[values.len()]).cycling(values);
    let (rank4, rank5, rank6) =
        (|| x(&[2, 6, 4, 8]), || x(&[2, 3, 4, 5, 6]), || x(&[2, 3, 2, 3, 2, 4]));
    let weights = |shape: &[usize]| x(shape).constant();
    let large = || {
        x(&[3, 4]).of(I64).cycling(&[33554433.0, 33554434.0, 33554432.0, 33554434.0, 33554435.0])
    };
    let zeros = || [of(&[-0.0, 0.0, 1.0, -1.0]), of(&[0.0, -0.0, 0.0, 0.0])];
    let ties = || x(&[2, 2, 2, 2, 9]).cycling(&[1.0, 3.0, 1.0, 3.0, -2.0]);
    vec![
        sample("Barrier", [rank4()], "[]"),
        sample("Requantize", [of(&[-9.0, -0.375, 1.0, 9.0])], "[0.125, 30, 63]"),
        sample("Cast", [of(&[0.25, -2.0, 0.0, 1.0])], r#"["bool"]"#),
        sample("Cast", [of(&[-1.0, 256.0, 300.0, 7.0]).of(I64)], r#"["u8"]"#),
        sample("Cast", [of(&[-1.5, 2.5, 1000.0])], r#"["i64"]"#),
        sample("Cast", [of(&[0.0, 2.0, 255.0]).of(U8)], r#"["f32"]"#),
        sample(
            "ElementWiseDivide",
            [of(&[30000.0, 20000.0, 3.0]), of(&[20000.0, -40000.0, 2.0])],
            "[]",
        ),
        sample("ElementWisePower", [of(&[0.0, -0.0, -2.0, 2.0]), of(&[0.0, 2.0, 3.0, 0.5])], "[]"),
        sample("ElementWiseEqual", zeros(), "[]"),
        sample("ElementWiseLessEqual", zeros(), "[]"),
        sample("ElementWiseGreaterEqual", zeros(), "[]"),
        sample("ElementWiseSelect", [x(&[3, 1]).of(Bool), large(), of(&[-1.0]).of(I64)], "[]"),
        sample("ReduceMax", [large()], "[[1]]"),
        sample("StridedSlice", [large()], "[[[1,3,1], [0,4,1]]]"),
        sample("ElementWiseExp", [of(&[-100.0, -1000.0, 0.0, 2.0])], "[]"),
        sample("ElementWiseLog", [of(&[0.0, 0.5, 100.0])], "[]"),
        sample("ElementWiseAtan", [of(&[-60000.0, 40000.0, 0.5])], "[]"),
        sample("ElementWiseRound", [of(&[1025.0, -1027.0, 0.5, 1.5, -2.75])], "[]"),
        sample("ElementWiseNeg", [large()], "[]"),
        sample("ElementWiseSign", [rank5().of(I32)], "[]"),
        sample("Relu", [rank5().of(I64)], "[]"),
        sample("Erf", [x(&[256]).between(-6.0, 6.0)], "[]"),
        sample("IsNan", [of(&[1.0, f64::NAN, 0.0])], "[]"),
        sample("IsInf", [of(&[1.0, f64::INFINITY, f64::NEG_INFINITY])], "[]"),
        sample("Prelu", [rank4(), weights(&[6, 1, 1])], "[]"),
        sample("Transpose", [rank5().of(I32)], "[[4, 2, 0, 3, 1]]"),
        sample("Transpose", [rank6().of(I64)], "[[5, 3, 1, 4, 2, 0]]"),
        sample("Tile", [rank5().of(Bool)], "[[2, 2, 1, 2, 3]]"),
        sample(
            "StridedSlice",
            [rank6()],
            "[[[1,2,1], [0,3,2], [0,1,1], [1,3,1], [1,2,1], [0,4,3]]]",
        ),
        sample("Pad", [rank4().of(I32)], "[[[0,1], [0,0], [2,0], [1,3]], -7]"),
        sample("Pad", [rank4()], "[[[0,0], [0,0], [0,1], [0,2]], 2]"),
        sample("Pad", [rank4().of(I64)], "[[[0,0], [0,0], [0,1], [0,2]], 2]"),
        sample("Pad", [rank6()], "[[[0,1], [1,0], [0,1], [1,0], [0,1], [1,1]], 0.5]"),
        sample("EdgePad", [rank4().of(I32)], "[[[0,0], [1,3], [2,0], [0,0]]]"),
        sample("MirrorPad", [rank5().of(I32)], "[[[0,0], [2,2], [0,0], [3,1], [1,5]]]"),
        sample("Gather", [rank4(), indices(&[5], 4)], "[2]"),
        sample("GatherElements", [rank6(), indices(&[1, 2, 1, 2, 1, 3], 4)], "[5]"),
        sample(
            "ScatterElements",
            [rank5(), indices(&[2, 2, 6, 4, 6], 4), x(&[2, 2, 6, 4, 6])],
            "[2, 1]",
        ),
        sample(
            "ScatterElements",
            [x(&[3, 4]).of(Bool), indices(&[1, 3], 3), x(&[1, 3]).of(Bool)],
            "[0, 0]",
        ),
        sample("ReduceSum", [rank6()], "[[1, 3, 5]]"),
        sample("ReduceMean", [rank6()], "[[0, 2, 4]]"),
        sample("ReduceMax", [rank5().of(I32)], "[[1, 3]]"),
        sample("ReduceMin", [rank5()], "[[0, 1, 3]]"),
        sample("ReduceProd", [rank5().between(0.5, 1.5)], "[[1, 3]]"),
        sample("Argmax", [large()], "[1]"),
        sample("Argmin", [large()], "[0]"),
        sample("TopK", [ties()], "[5, true]"),
        sample("TopK", [ties().of(I32)], "[9, false]"),
        sample("Softmax", [rank6()], "[]"),
        sample("LogSoftmax", [of(&[0.0, -1.0, -1000.0])], "[]"),
        sample("LayerNorm", [rank5(), weights(&[6])], "[1e-5, [4]]"),
        sample("RmsNorm", [x(&[1, 1, 1, 5, 6]), weights(&[6])], "[1e-5, [4]]"),
        sample("RmsNorm", [x(&[1, 12, 2, 64]), weights(&[64])], "[1e-5, [3]]"),
        sample("LayerNorm", [x(&[2, 16, 64]), weights(&[64]), weights(&[64])], "[1e-5, [2]]")
            .after("ElementWiseAdd", [weights(&[16, 64])], "[]"),
        sample("RmsNorm", [x(&[2, 16, 64]), weights(&[64])], "[1e-5, [2]]").after(
            "ElementWiseAdd",
            [weights(&[16, 64])],
            "[]",
        ),
        sample("Sigmoid", [x(&[2, 16, 64])], "[]").after(
            "ElementWiseAdd",
            [weights(&[16, 64])],
            "[]",
        ),
        sample("ReduceMean", [rank4()], "[[1, 2]]").after(
            "Concat",
            [weights(&[2, 1, 4, 8])],
            "[1]",
        ),
        sample("PoolAvg2d", [rank4()], "[[2,2], [1,1], [[0,0], [0,0]], false]").after(
            "Concat",
            [weights(&[2, 1, 4, 8])],
            "[1]",
        ),
        sample(
            "ElementWiseDivide",
            [of(&[-7.0, -1.0, 7.0]).of(I32), of(&[4.0]).of(I32).constant()],
            "[]",
        ),
        sample(
            "Conv3d",
            [x(&[1, 12, 11, 11, 1]), weights(&[11, 11, 11, 1, 2]), weights(&[2])],
            "[[1,1,1], [[1,0], [0,0], [0,0]], [1,1,1], 1]",
        ),
        sample("FullyConnected", [x(&[20]), weights(&[1, 4]), weights(&[1])], "[]").after(
            "Reshape",
            [],
            "[[5, 4]]",
        ),
        sample("GroupNorm", [x(&[2, 5, 6]), weights(&[6])], "[1e-5, 3]"),
        sample("FullyConnected", [rank5(), weights(&[7, 6]), weights(&[7])], "[]"),
        sample("FullyConnected", [x(&[3, 6]).of(I64), weights(&[7, 6]).of(I64)], "[]"),
        sample("MatMul", [x(&[2, 1, 3, 5, 4]), x(&[3, 1, 5, 2])], "[true, false]"),
        sample("MatMul", [x(&[2, 3, 4]).of(I32), x(&[4, 5]).of(I32)], "[false, false]"),
        sample(
            "Conv3d",
            [rank5(), weights(&[2, 2, 2, 6, 4])],
            "[[1,1,1], [[0,0], [1,1], [0,0]], [2,3,1], 1]",
        ),
        sample(
            "DepthWiseConv2d",
            [rank4(), weights(&[2, 2, 1, 16])],
            "[[1,1], [[0,0], [1,1]], [2,2]]",
        ),
        sample(
            "DepthWiseConv2d",
            [rank4(), weights(&[2, 2, 1, 8])],
            "[[2,2], [[1,1], [1,1]], [2,2]]",
        ),
        sample(
            "TransposeConv3d",
            [rank5(), weights(&[2, 3, 3, 6, 5])],
            "[[2,2,2], [[0,0], [1,1], [1,1]], [0,1,1]]",
        ),
        sample(
            "TransposeConv3d",
            [rank5(), weights(&[2, 3, 3, 6, 5])],
            "[[2,1,3], [[0,0], [0,0], [0,0]], [1,0,2]]",
        ),
        grouped_transpose_conv(),
        sample("PoolMax2d", [rank4().between(-4.0, -1.0)], "[[2,4], [2,2], [[1,1], [1,1]]]"),
        sample("PoolMax3d", [rank5()], "[[3,2,3], [2,1,2], [[1,1], [0,0], [1,1]]]"),
        sample("PoolAvg2d", [rank4()], "[[1,3], [1,1], [[0,0], [1,1]], true]"),
        sample("PoolAvg2d", [x(&[2, 1, 8, 3])], "[[3,3], [1,1], [[1,1], [1,1]], false]"),
        sample("PoolAvg3d", [rank5()], "[[5,3,3], [1,1,1], [[2,2], [1,1], [1,1]], false]"),
        sample("PoolAvg3d", [rank5()], "[[3,2,3], [2,1,2], [[1,1], [0,0], [1,1]], true]"),
    ]
}
