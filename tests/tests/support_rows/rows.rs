//! Runs a node for each support row on the vendor library, and compares it with the CPU kernel.

use itertools::{Itertools, iproduct};
use qnnspec_graph::qnn::{Layout, QnnOpDef, SupportRow};
use qnnspec_graph::vocab::{DType, Precision, Soc, Target, WireType};
use qnnspec_htp::Worker;

use crate::device::Trial;
use crate::sample::{REGISTRY, Sample, indices, sample, x};
use crate::{assert_none, compare, oldest_worker, worker};

/// Rounding to fp16 gives about 70 dB and to 8 bits about 40. A wrong result gives under 15.
const FLOAT_DB: f64 = 45.0;
const QUANTIZED_DB: f64 = 22.0;

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn rows_hold_on_a_recent_arch() {
    check_rows("SM8750", worker());
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn rows_hold_on_the_oldest_arch() {
    check_rows("SA8295", worker());
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn rows_hold_without_fp16() {
    check_rows("SAR2230P", worker());
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn rows_hold_on_the_oldest_sdk() {
    check_rows("SM8750", oldest_worker());
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn a_false_row_fails() {
    let soc = REGISTRY.soc("SM8750").unwrap();
    let refused = (sample("ElementWiseNeg", [x(&[8])], "[]"), [WireType::I32; 2].as_slice());
    let wrong = (sample("Cast", [x(&[64])], r#"["bool"]"#), &[WireType::I32, WireType::Bool][..]);
    for (sample, types) in [refused, wrong] {
        assert!(check(&mut worker(), soc, &typed(&sample, types), types).is_err(), "{sample}");
    }
}

#[test]
fn every_row_has_a_sample_and_a_kernel() {
    let listed = listed();
    for op in REGISTRY.qnn_ops() {
        let samples = samples_of(op, &listed);
        assert!(op.support.is_empty() || !samples.is_empty(), "add {} to `listed`", op.name);
        for (sample, row) in iproduct!(&samples, op.support) {
            let sample = typed(sample, row.types);
            sample.on_cpu(&sample.arrays()).unwrap_or_else(|error| panic!("{sample}: {error}"));
        }
    }
}

fn check_rows(soc: &str, mut worker: Worker) {
    let listed = listed();
    let soc = REGISTRY.soc(soc).unwrap();
    let target = Target::new(soc.htp_arch, worker.version(), Precision::Fp16);
    let is_claimed = |row: &&SupportRow| {
        row.holds_on(target) && (soc.fp16 || !row.types.contains(&WireType::Float))
    };
    let mut failures = Vec::new();
    for op in REGISTRY.qnn_ops() {
        for (row, sample) in
            iproduct!(op.support.iter().filter(is_claimed), samples_of(op, &listed))
        {
            let sample = typed(&sample, row.types);
            if let Err(error) = check(&mut worker, soc, &sample, row.types) {
                failures.push(format!("{sample} as [{}]: {error}", row.types.iter().format(", ")));
            }
        }
    }
    assert_none(&failures);
}

fn check(
    worker: &mut Worker,
    soc: &Soc,
    sample: &Sample,
    types: &[WireType],
) -> Result<(), String> {
    let trial = Trial::new(sample, types);
    let found = trial.run(worker, soc).map_err(|error| error.to_string())?;
    let is_quantized = types.iter().any(|ty| ty.quantized_bits().is_some());
    compare(&found, &trial.expected, if is_quantized { QUANTIZED_DB } else { FLOAT_DB })
}

/// The sample with a row's dtypes.
fn typed(sample: &Sample, types: &[WireType]) -> Sample {
    let dtype = |port: usize| match types[port] {
        WireType::Bool => DType::Bool,
        WireType::U8 => DType::U8,
        WireType::I32 => DType::I32,
        WireType::I64 => DType::I64,
        _ => DType::F32,
    };
    let (mut sample, output) = (sample.clone(), sample.op.inputs.len());
    for (at, input) in sample.inputs.iter_mut().enumerate() {
        input.ty.dtype = dtype(at.min(output - 1));
    }
    for param in sample.params.iter_mut().filter(|param| param.is_string()) {
        *param = dtype(output).name().into();
    }
    sample
}

/// An elementwise op without params needs no entry in [`listed`]: it is tried at its lowest and
/// its highest rank.
fn samples_of(op: &QnnOpDef, listed: &[Sample]) -> Vec<Sample> {
    let own = listed.iter().filter(|sample| sample.op == op).cloned().collect_vec();
    if !own.is_empty() || op.layout != Layout::Elementwise || !op.params.is_empty() {
        return own;
    }
    let ranks = [*op.inputs[0].rank.start(), *op.inputs[0].rank.end()];
    let of_rank = |rank: usize| {
        let shape = &[2, 3, 2, 5, 24][5 - rank..];
        let inputs = (0..op.inputs.len()).map(|at| x(&shape[at.min(rank - 1)..]));
        sample(op.name, inputs.collect_vec(), "[]")
    };
    ranks.map(of_rank).into()
}

/// Nodes that no fallback rule replaces, at the highest rank that each spec claims.
fn listed() -> Vec<Sample> {
    let (rank4, rank5) = (|| x(&[2, 6, 4, 8]), || x(&[2, 3, 6, 4, 8]));
    let positive = || rank4().between(1.0, 4.0);
    let weights = |shape: &[usize]| x(shape).between(-1.0, 1.0).constant();
    let zeros = |shape: &[usize]| x(shape).cycling(&[0.0]).constant();
    let with = |input, filter: &[usize], outputs| [input, weights(filter), weights(&[outputs])];
    let norm = || [rank4(), weights(&[8]), weights(&[8])];
    let distinct = |shape| x(shape).cycling(&[3.0, -2.0, 0.0, 4.0, -4.0, 1.0, 2.0]);
    let mut samples = vec![
        // Other values meet faults in some rows, which have their own reproducers.
        sample("Cast", [rank4().cycling(&[0.0, 1.0, 1.0])], r#"["f32"]"#),
        sample("Requantize", [rank4()], "[0.015625, 128, 255]"),
        sample("RawCast", [rank4().cycling(&[0.0, 200.0, 7.0])], r#"["u8"]"#),
        sample("ElementWiseDivide", [rank5(), x(&[8]).between(1.0, 4.0).constant()], "[]"),
        sample("RawDivide", [rank5(), x(&[4, 8]).between(1.0, 4.0)], "[]"),
        sample("ElementWiseMod", [rank4(), x(&[8]).cycling(&[3.0, -3.0, 2.0])], "[]"),
        sample("Elu", [rank4()], "[0.5]"),
        sample("ReluMinMax", [rank5()], "[-1.5, 2]"),
        sample("Prelu", [rank4(), weights(&[8])], "[]"),
        sample("Prelu", [x(&[6, 8]), weights(&[1])], "[]"),
        sample("IsNan", [rank4().cycling(&[1.0, f64::NAN, 0.0])], "[]"),
        sample("IsInf", [rank4().cycling(&[1.0, f64::INFINITY, f64::NEG_INFINITY])], "[]"),
        sample("Reshape", [rank5()], "[[6, 2, 3, 8, 4]]"),
        sample("Transpose", [rank4()], "[[2, 0, 3, 1]]"),
        sample("Concat", [rank5(), x(&[2, 3, 1, 4, 8])], "[2]"),
        sample("StridedSlice", [rank4()], "[[[1,2,1], [1,6,3], [0,4,1], [2,7,2]]]"),
        sample("Tile", [rank4()], "[[2, 1, 3, 2]]"),
        sample("Pad", [rank5()], "[[[0,1], [0,0], [2,1], [0,0], [1,3]], 1.5]"),
        sample("EdgePad", [rank4()], "[[[1,0], [2,1], [0,3], [0,0]]]"),
        sample("MirrorPad", [rank4()], "[[[1,0], [2,1], [0,3], [2,2]]]"),
        sample("DepthToSpace", [rank4()], "[[2, 2]]"),
        sample("SpaceToDepth", [rank4()], "[[2, 2]]"),
        sample("Gather", [rank5(), indices(&[7], 6)], "[2]"),
        sample("Gather", [rank5(), indices(&[7], 8)], "[4]"),
        sample("Gather", [x(&[9, 8]), indices(&[7], 9)], "[0]"),
        sample("GatherElements", [rank5(), indices(&[2, 2, 9, 4, 5], 6)], "[2]"),
        sample("CumulativeSum", [rank4()], "[3]"),
        sample("RawTopK", [distinct(&[2, 3, 4, 7])], "[3, true]"),
        sample("RawTopK", [distinct(&[2, 7])], "[7, false]"),
        sample("Softmax", [rank4()], "[]"),
        sample("RawLogSoftmax", [x(&[6, 8])], "[]"),
        sample("LayerNorm", norm(), "[1e-5, [3]]"),
        sample("RmsNorm", &norm()[..2], "[1e-5, [3]]"),
        sample("BiasedRmsNorm", [rank4(), weights(&[8]), zeros(&[8])], "[1e-5, [3]]"),
        sample("GroupNorm", norm(), "[1e-5, 2]"),
        sample("GroupNorm", norm(), "[1e-5, 8]"),
        sample("FullyConnected", with(x(&[6, 8]), &[5, 8], 5), "[]"),
        sample("MatMul", [rank4(), x(&[6, 8, 5])], "[false, false]"),
        sample("MatMul", [x(&[8, 4]), x(&[3, 5, 8])], "[true, true]"),
        sample("Conv2d", with(rank4(), &[3, 2, 4, 6], 6), "[[2,1], [[1,0], [2,1]], [1,2], 2]"),
        sample("Conv2d", with(rank4(), &[1, 1, 8, 6], 6), "[[1,1], [[0,0], [0,0]], [1,1], 1]"),
        sample(
            "DepthWiseConv2d",
            with(rank4(), &[3, 3, 1, 8], 8),
            "[[2,2], [[1,1], [1,1]], [1,1]]",
        ),
        sample(
            "DepthWiseConv2d",
            with(rank4(), &[2, 2, 1, 16], 16),
            "[[1,1], [[0,0], [1,1]], [1,1]]",
        ),
        sample(
            "DepthWiseConv2d",
            with(rank4(), &[2, 2, 1, 8], 8),
            "[[1,1], [[0,0], [1,1]], [2,2]]",
        ),
        sample(
            "Conv3d",
            with(rank5(), &[2, 3, 3, 4, 6], 6),
            "[[1,2,1], [[1,1], [1,1], [0,0]], [1,1,1], 2]",
        ),
        sample(
            "TransposeConv2d",
            with(rank4(), &[3, 3, 8, 5], 5),
            "[[2,2], [[1,1], [1,1]], [1,1], 1]",
        ),
        sample(
            "TransposeConv2d",
            with(rank4(), &[2, 3, 8, 6], 6),
            "[[2,1], [[0,0], [1,1]], [0,0], 1]",
        ),
        sample(
            "TransposeConv3d",
            with(rank5(), &[2, 3, 3, 8, 5], 5),
            "[[2,2,2], [[1,1], [1,1], [1,1]], [1,1,1]]",
        ),
        sample("PoolMax2d", [rank4()], "[[3,3], [2,1], [[1,1], [0,2]]]"),
        sample("PoolAvg2d", [rank4()], "[[3,2], [2,1], [[1,1], [0,1]], true]"),
        sample("PoolAvg2d", [rank4()], "[[3,2], [2,1], [[1,1], [0,1]], false]"),
        sample("PoolAvg3d", [rank5()], "[[2,3,2], [1,2,2], [[0,0], [1,1], [0,0]], false]"),
        sample("ResizeBilinear", [rank4()], "[[2, 9, 3, 8], true, false]"),
        sample("ResizeBilinear", [rank4()], "[[2, 12, 7, 8], false, true]"),
        sample("ResizeNearestNeighbor", [rank4()], "[[2, 12, 7, 8], false]"),
        sample("ResizeNearestNeighbor", [rank4()], "[[2, 5, 7, 8], true]"),
    ];
    for op in ["ElementWiseSquareRoot", "ElementWiseRsqrt", "ElementWiseLog", "RawLog"] {
        samples.push(sample(op, [positive()], "[]"));
    }
    for op in ["ElementWisePower", "RawPower"] {
        samples.push(sample(op, [positive(), x(&[8]).between(-1.0, 2.0)], "[]"));
    }
    for op in ["ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "RawReduceMin"] {
        samples.extend(["[[1, 3]]", "[[0]]"].map(|axes| sample(op, [rank4()], axes)));
    }
    for (op, axis) in iproduct!(["Argmax", "Argmin"], ["[1]", "[3]"]) {
        samples.push(sample(op, [distinct(&[2, 9, 4, 9])], axis));
    }
    for params in ["[0]", "[1]", "[2]"] {
        let rows = indices(&[3, 2], 0).cycling(&[1.0, 2.0, 0.0, 0.0, 1.0, 1.0]);
        let updates = x(&[3, 6, 4, 8]).between(-2.0, 2.0);
        samples.push(sample("ScatterNd", [rank5(), rows, updates], params));
    }
    for params in ["[0, 0, false]", "[0, 1, true]", "[0, 2, false]", "[1, 0, true]"] {
        let grid = x(&[2, 3, 5, 2]).cycling(&[-1.25, 0.125, 0.5, -0.5, 1.125, 0.875, -0.875]);
        samples.push(sample("GridSample", [rank4(), grid], params));
    }
    samples
}
