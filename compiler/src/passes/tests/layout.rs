use insta::assert_snapshot;
use qnnspec_graph::vocab::DType::{F32, I32, I64};

use super::*;

fn channels_first(b: &Builder, tensor: Tensor) -> Tensor {
    with_list(b, "Transpose", tensor, &[0, 3, 1, 2])
}

fn channels_last(b: &Builder, tensor: Tensor) -> Tensor {
    with_list(b, "Transpose", tensor, &[0, 2, 3, 1])
}

#[test]
fn transposes_cancel_across_a_residual_and_a_constant() {
    assert_snapshot!(check(optimize, |b| {
        let x = channels_first(b, input(b, F32, &[1, 4, 5, 3]));
        let scaled = op(b, "ElementWiseMultiply", &[&x, &weight(b, &[3, 1, 1])]);
        vec![channels_last(b, op(b, "ElementWiseAdd", &[&op(b, "Relu", &[&scaled]), &x]))]
    }), @r"
    %1: f32[1, 4, 5, 3] = ElementWiseMultiply(x, f32[1, 1, 1, 3] {4.0, -3.0, 5.0})
    %2: f32[1, 4, 5, 3] = Relu(%1)
    %3: f32[1, 4, 5, 3] = ElementWiseAdd(%2, x)
    return %3
    ");
}

#[test]
fn a_squeeze_and_excite_block_needs_no_transpose() {
    assert_snapshot!(check(optimize, |b| {
        let x = channels_first(b, input(b, F32, &[1, 4, 5, 3]));
        let pooled = channels_last(b, with_list(b, "ReduceMax", x, &[2, 3]));
        let gate = op(b, "Relu", &[&channels_first(b, input(b, F32, &[1, 1, 1, 3]))]);
        vec![pooled, channels_last(b, op(b, "ElementWiseMultiply", &[&x, &gate]))]
    }), @r"
    %1: f32[1, 1, 1, 3] = ReduceMax(x, axes = [1, 2])
    %2: f32[1, 1, 1, 3] = Relu(y)
    %3: f32[1, 4, 5, 3] = ElementWiseMultiply(x, %2)
    return %1, %3
    ");
}

#[test]
fn params_follow_their_axes() {
    assert_snapshot!(check(optimize, |b| {
        let x = channels_first(b, input(b, F32, &[1, 4, 5, 3]));
        let tiled = with_list(b, "Tile", x, &[1, 2, 1, 1]);
        vec![channels_last(b, op(b, "Concat", &[&[x, tiled].as_slice(), &1_i64]))]
    }), @r"
    %1: f32[1, 4, 5, 6] = Tile(x, multiples = [1, 1, 1, 2])
    %2: f32[1, 4, 5, 9] = Concat([x, %1], axis = 3)
    return %2
    ");
}

#[test]
fn a_transpose_stays_where_sinking_would_add_one() {
    assert_snapshot!(check(optimize, |b| {
        let x = with_list(b, "Transpose", input(b, F32, &[2, 3]), &[1, 0]);
        vec![op(b, "ElementWiseAdd", &[&x, &input(b, F32, &[3, 2])])]
    }), @r"
    %1: f32[3, 2] = Transpose(x, perm = [1, 0])
    %2: f32[3, 2] = ElementWiseAdd(%1, y)
    return %2
    ");
}

#[test]
fn transposes_cancel_across_a_reshape() {
    assert_snapshot!(check(optimize, |b| {
        let x = channels_first(b, input(b, F32, &[1, 4, 5, 3]));
        vec![with_list(b, "Transpose", with_list(b, "Reshape", x, &[1, 3, 20]), &[0, 2, 1])]
    }), @r"
    %1: f32[1, 20, 3] = Reshape(x)
    return %1
    ");
}

#[test]
fn only_casts_that_lose_nothing_are_skipped() {
    assert_snapshot!(check(optimize, |b| {
        let through = |x, between: DType| op(b, "Cast", &[&op(b, "Cast", &[&x, &between]), &F32]);
        vec![through(input(b, I32, &[2]), I64), through(input(b, F32, &[2]), I32)]
    }), @r"
    %1: i32[2] = Cast(y)
    %2: f32[2] = Cast(%1)
    %3: f32[2] = Cast(x)
    return %3, %2
    ");
}
