//! Elementwise ops of several inputs, which broadcast.

use qnnspec_graph::Error;

use super::{Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;
use crate::strides::{Run, broadcast, for_places, for_runs};

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "ElementWiseAdd" => by_dtype!("lhs", arithmetic, Number::plus),
        "ElementWiseSubtract" => by_dtype!("lhs", arithmetic, Number::minus),
        "ElementWiseMultiply" => by_dtype!("lhs", arithmetic, Number::times),
        "ElementWiseMaximum" => by_dtype!("lhs", arithmetic, Number::larger),
        "ElementWiseMinimum" => by_dtype!("lhs", arithmetic, Number::smaller),
        "ElementWiseDivide" => divide,
        "ElementWiseMod" => |op| divide_ints(op, modulo),
        "ElementWisePower" => power,
        "ElementWiseEqual" => by_dtype!("lhs", compare, PartialEq::eq),
        "ElementWiseNotEqual" => by_dtype!("lhs", compare, PartialEq::ne),
        "ElementWiseLess" => by_dtype!("lhs", compare, PartialOrd::lt),
        "ElementWiseLessEqual" => by_dtype!("lhs", compare, PartialOrd::le),
        "ElementWiseGreater" => by_dtype!("lhs", compare, PartialOrd::gt),
        "ElementWiseGreaterEqual" => by_dtype!("lhs", compare, PartialOrd::ge),
        "ElementWiseAnd" => |op| arithmetic(op, |a: i64, b| a & b),
        "ElementWiseOr" => |op| arithmetic(op, |a: i64, b| a | b),
        "ElementWiseXor" => |op| arithmetic(op, |a: i64, b| a ^ b),
        "ElementWiseSelect" => by_dtype!("then", select),
        "Prelu" => prelu,
        _ => return None,
    })
}

fn arithmetic<T: Number>(op: &Op, combine: impl Fn(T, T) -> T) -> Outputs {
    single(pairs(op, ["lhs", "rhs"], combine))
}

fn compare<T: Number>(op: &Op, holds: impl Fn(&T, &T) -> bool) -> Outputs {
    single(pairs(op, ["lhs", "rhs"], |a, b| i64::from(holds(&a, &b))))
}

fn divide(op: &Op) -> Outputs {
    if op.output().dtype.is_float() {
        arithmetic(op, |a: f32, b| a / b)
    } else {
        divide_ints(op, i64::wrapping_div)
    }
}

fn divide_ints(op: &Op, divide: impl Fn(i64, i64) -> i64) -> Outputs {
    if op.elements::<i64>("rhs").contains(&0) {
        return Err(Error::malformed("an integer is divided by zero"));
    }
    arithmetic(op, divide)
}

fn modulo(dividend: i64, divisor: i64) -> i64 {
    let rest = dividend.wrapping_rem(divisor);
    if rest != 0 && (rest < 0) != (divisor < 0) { rest + divisor } else { rest }
}

fn power(op: &Op) -> Outputs {
    if op.output().dtype.is_float() { arithmetic(op, f32::powf) } else { arithmetic(op, int_power) }
}

/// As in PyTorch, a negative exponent truncates the result.
fn int_power(base: i64, exponent: i64) -> i64 {
    if exponent < 0 && !matches!(base, 1 | -1) {
        return 0;
    }
    (0..u64::BITS).rev().fold(1, |power: i64, bit| {
        let factor = if (exponent.unsigned_abs() >> bit) & 1 == 1 { base } else { 1 };
        power.times(power).times(factor)
    })
}

fn prelu(op: &Op) -> Outputs {
    single(pairs(op, ["input", "alpha"], |x: f32, alpha| if x > 0.0 { x } else { x * alpha }))
}

fn select<T: Number>(op: &Op) -> Outputs {
    let output = op.output();
    let condition = op.elements::<i64>("condition");
    let (then, otherwise) = (op.elements::<T>("then"), op.elements::<T>("otherwise"));
    let strides =
        ["condition", "then", "otherwise"].map(|name| broadcast(op.shape(name), output.rank()));
    let mut chosen = Vec::with_capacity(output.numel());
    for_places(&output.shape, strides.each_ref().map(Vec::as_slice), |[test, yes, no]| {
        chosen.push(if condition[test] != 0 { then[yes] } else { otherwise[no] });
    });
    single(chosen)
}

fn pairs<T: Number, U>(op: &Op, inputs: [&str; 2], combine: impl Fn(T, T) -> U) -> Vec<U> {
    let output = op.output();
    let [lhs, rhs] = inputs.map(|name| op.elements::<T>(name));
    let strides = inputs.map(|name| broadcast(op.shape(name), output.rank()));
    let mut results = Vec::with_capacity(output.numel());
    for_runs(&output.shape, [&strides[0], &strides[1]], |Run { starts, steps, length }| {
        let (lhs, rhs) = (&lhs[starts[0]..], &rhs[starts[1]..]);
        // Along a run, an input is either dense or one repeated element.
        match steps {
            [0, _] => results.extend(rhs[..length].iter().map(|&b| combine(lhs[0], b))),
            [_, 0] => results.extend(lhs[..length].iter().map(|&a| combine(a, rhs[0]))),
            _ => results.extend(lhs[..length].iter().zip(rhs).map(|(&a, &b)| combine(a, b))),
        }
    });
    results
}
