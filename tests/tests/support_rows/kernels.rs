//! What the CPU reference does where the HTP gives nothing to compare with.

use qnnspec_graph::Scalar;
use qnnspec_graph::vocab::DType::{I8, I64};

use crate::sample::{Sample, indices, sample, x};

fn numbers(sample: &Sample) -> Vec<f64> {
    sample.on_cpu(&sample.arrays()).unwrap()[0].scalars().map(Scalar::float).collect()
}

fn error(sample: &Sample) -> String {
    sample.on_cpu(&sample.arrays()).unwrap_err().to_string()
}

#[test]
fn integers_wrap_to_their_dtype() {
    let bytes = || x(&[2]).of(I8).cycling(&[100.0, -128.0]);
    assert_eq!(numbers(&sample("ElementWiseAdd", [bytes(), bytes()], "[]")), [-56.0, 0.0]);
}

#[test]
fn integer_powers_truncate() {
    let of = |values| x(&[4]).of(I64).cycling(values);
    let power =
        sample("ElementWisePower", [of(&[3.0, 2.0, -1.0, 0.0]), of(&[5.0, -1.0, -3.0, 0.0])], "[]");
    assert_eq!(numbers(&power), [243.0, 0.0, -1.0, 1.0]);
}

#[test]
fn empty_inputs_give_the_neutral_element() {
    assert_eq!(numbers(&sample("ReduceProd", [x(&[2, 0])], "[[1]]")), [1.0; 2]);
    assert_eq!(numbers(&sample("MatMul", [x(&[2, 1, 0]), x(&[0, 2])], "[false, false]")), [0.0; 4]);
    assert_eq!(numbers(&sample("Pad", [x(&[0])], "[[[1, 1]], 3]")), [3.0; 2]);
}

#[test]
fn a_transpose_spans_several_blocks() {
    let transpose = sample("Transpose", [x(&[33, 2, 70])], "[[2, 1, 0]]");
    let input: Vec<f64> = transpose.arrays()[0].scalars().map(Scalar::float).collect();
    let moved =
        itertools::iproduct!(0..70, 0..2, 0..33).map(|(k, j, i)| input[i * 140 + j * 70 + k]);
    assert_eq!(numbers(&transpose), moved.collect::<Vec<_>>());
}

#[test]
fn bad_values_are_errors() {
    let gather = sample("Gather", [x(&[3]), indices(&[1], 0).cycling(&[3.0])], "[0]");
    assert_eq!(error(&gather), "Gather: index 3 is out of range for an axis of size 3");
    let divide = sample("ElementWiseDivide", [indices(&[2], 9), indices(&[2], 1)], "[]");
    assert_eq!(error(&divide), "ElementWiseDivide: an integer is divided by zero");
}
