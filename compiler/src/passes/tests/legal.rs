use insta::assert_snapshot;
use qnnspec_graph::vocab::DType::{Bool, F16, F32, F64, I64, U8};

use super::*;

#[test]
fn wide_dtypes_exist_only_at_the_boundary() {
    assert_snapshot!(check(legalize, |b| {
        let (x, y) = (input(b, I64, &[2]), input(b, F16, &[2]));
        let sum = op(b, "ElementWiseAdd", &[&x, &b.int_vector(&[1, 2])]);
        vec![op(b, "ElementWiseMultiply", &[&sum, &op(b, "Cast", &[&y, &I64])]), op(b, "Relu", &[&y])]
    }), @r"
    %1: i32[2] = Cast(x)
    %2: f32[2] = Cast(y)
    %3: i32[2] = ElementWiseAdd(%1, i32[2] {1, 2})
    %4: bool[2] = ElementWiseLess(%2, f32[1] {0.0})
    %5: f32[2] = ElementWiseCeil(%2)
    %6: f32[2] = ElementWiseFloor(%2)
    %7: f32[2] = ElementWiseSelect(%4, %5, %6)
    %8: i32[2] = RawCast(%7)
    %9: i32[2] = ElementWiseMultiply(%3, %8)
    %10: f32[2] = Relu(%2)
    %11: i64[2] = Cast(%9)
    %12: f16[2] = Cast(%10)
    return %11, %12
    ");
}

#[test]
fn a_constant_beyond_32_bits_is_refused() {
    assert_snapshot!(check(legalize, |b| {
        vec![op(b, "ElementWiseAdd", &[&input(b, I64, &[1]), &b.int_vector(&[1 << 31])])]
    }), @r"
    %1: i32[1] = Cast(x)
    %2: i64[1] = Cast(refused i32[1])
    return %2
    ! the HTP's integers have 32 bits, and a constant holds 2147483648
    ");
}

#[test]
fn a_dtype_that_the_device_lacks_is_refused_at_the_boundary() {
    assert_snapshot!(check(legalize, |b| vec![op(b, "Relu", &[&input(b, F64, &[2])])]), @r"
    %1: f32[2] = Relu(refused f32[2])
    return refused f64[2]
    ! input `x` is f64[2], a dtype that the HTP cannot take or give
    ! output 0 is f64[2], a dtype that the HTP cannot take or give
    ");
}

#[test]
fn bools_are_carried_as_integers() {
    assert_snapshot!(check(legalize, |b| {
        let (x, y) = (input(b, Bool, &[4]), input(b, Bool, &[4]));
        let picked = op(b, "Gather", &[&x, &b.int_vector(&[3, 0]), &0_i64]);
        vec![picked, op(b, "Cast", &[&op(b, "ElementWiseAdd", &[&x, &y]), &F32])]
    }), @r"
    %1: i32[4] = Cast(x)
    %2: i32[2] = Gather(%1, i32[2] {3, 0}, axis = 0)
    %3: i32[4] = Cast(y)
    %4: i32[4] = ElementWiseAdd(%1, %3)
    %5: bool[4] = ElementWiseNotEqual(%4, i32[1] {0})
    %6: f32[4] = Cast(%5)
    %7: bool[2] = ElementWiseNotEqual(%2, i32[1] {0})
    return %7, %6
    ");
}

#[test]
fn bytes_are_computed_as_integers_and_wrapped() {
    assert_snapshot!(check(legalize, |b| {
        let (x, y) = (input(b, U8, &[4]), input(b, U8, &[4]));
        let picked = op(b, "Gather", &[&x, &b.int_vector(&[3, 0]), &0_i64]);
        vec![picked, op(b, "ElementWiseLess", &[&x, &y]), op(b, "ElementWiseAdd", &[&x, &y])]
    }), @r"
    %1: i32[4] = Cast(x)
    %2: i32[2] = Gather(%1, i32[2] {3, 0}, axis = 0)
    %3: i32[4] = Cast(y)
    %4: bool[4] = ElementWiseLess(%1, %3)
    %5: i32[4] = ElementWiseAdd(%1, %3)
    %6: i32[4] = ElementWiseMod(%5, i32[1] {256})
    %7: u8[4] = RawCast(%6)
    %8: i32[2] = ElementWiseMod(%2, i32[1] {256})
    %9: u8[2] = RawCast(%8)
    return %9, %4, %7
    ");
}

#[test]
fn rank_0_gets_an_axis() {
    assert_snapshot!(check(legalize, |b| {
        let x = op(b, "Relu", &[&input(b, F32, &[])]);
        vec![x, op(b, "ElementWiseAdd", &[&input(b, F32, &[2, 2]), &x])]
    }), @r"
    %1: f32[1] = Relu(x)
    %2: f32[2, 2] = ElementWiseAdd(y, %1)
    return %1, %2
    ");
}

#[test]
fn axes_merge_above_the_limit() {
    assert_snapshot!(check(legalize, |b| {
        let (x, y) = (input(b, F32, &[2, 3, 2, 3, 2, 3]), input(b, F32, &[2, 1, 2, 3, 1, 1]));
        vec![with_list(b, "ReduceSum", op(b, "ElementWiseAdd", &[&x, &y]), &[1, 2])]
    }), @r"
    %1: f32[2, 3, 6, 6] = Reshape(x)
    %2: f32[2, 1, 6, 1] = Reshape(y)
    %3: f32[2, 3, 6, 6] = ElementWiseAdd(%1, %2)
    %4: f32[2, 6, 6, 3] = Reshape(%3)
    %5: f32[2, 1, 6, 3] = ReduceSum(%4, axes = [1])
    %6: f32[2, 1, 3, 2, 3] = Reshape(%5)
    return %6
    ");
}

#[test]
fn axes_that_cannot_merge_are_one_problem() {
    assert_snapshot!(check(legalize, |b| {
        let (x, y) = (input(b, F32, &[2, 1, 2, 1, 2, 1]), input(b, F32, &[1, 2, 1, 2, 1, 2]));
        vec![op(b, "ElementWiseAdd", &[&x, &y])]
    }), @r"
    %1: f32[2, 1, 2, 1, 2, 1] = Reshape(x)
    %2: f32[1, 2, 1, 2, 1, 2] = Reshape(y)
    %3: f32[2, 2, 2, 2, 2, 2] = ElementWiseAdd(%1, %2)
    %4: f32[4, 2, 2, 2, 2] = Reshape(%3)
    return %4
    ! the HTP's ElementWiseAdd needs `lhs` to have rank 1 to 5, but it is f32[2, 1, 2, 1, 2, 1] (specs/qnn/add.yaml)
    ");
}

#[test]
fn a_transpose_of_high_rank_is_split() {
    assert_snapshot!(check(legalize, |b| {
        vec![with_list(b, "Transpose", input(b, F32, &[2, 3, 2, 3, 2, 3]), &[5, 4, 3, 2, 1, 0])]
    }), @r"
    %1: f32[72, 3] = Reshape(x)
    %2: f32[3, 72] = Transpose(%1, perm = [1, 0])
    %3: f32[3, 36, 2] = Reshape(%2)
    %4: f32[3, 2, 36] = Transpose(%3, perm = [0, 2, 1])
    %5: f32[6, 2, 3, 2, 3] = Reshape(%4)
    %6: f32[6, 3, 2, 3, 2] = Transpose(%5, perm = [0, 4, 3, 2, 1])
    return %6
    ");
}

#[test]
fn an_empty_part_is_left_out() {
    assert_snapshot!(check(legalize, |b| {
        let x = input(b, F32, &[2]);
        vec![op(b, "Concat", &[&[x, weight(b, &[0]), x].as_slice(), &0_i64])]
    }), @r"
    %1: f32[4] = Concat([x, x], axis = 0)
    return %1
    ");
}
