//! Elementwise ops of one input.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use rayon::prelude::*;

use super::{GRAIN, Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "Cast" | "Quantize" | "Dequantize" | "Convert" | "Barrier" => {
            |op| Ok(vec![op.input("input").cast(op.output().dtype).elements().clone()])
        }

        "ElementWiseNot" => |op| map(op, |x: i64| i64::from(x == 0)),
        "ElementWiseAbs" => |op| map_either(op, f32::abs, i64::wrapping_abs),
        "ElementWiseNeg" => |op| map_either(op, |x| -x, i64::wrapping_neg),
        "ElementWiseSign" => |op| map_either(op, sign, i64::signum),
        "Relu" => |op| map_either(op, |x| x.larger(0.0), |x| x.max(0)),
        "ElementWiseFloor" => |op| map(op, f32::floor),
        "ElementWiseRound" => |op| map(op, f32::round_ties_even),
        "ElementWiseSquareRoot" => |op| map(op, f32::sqrt),
        "ElementWiseRsqrt" => |op| map(op, |x: f32| x.sqrt().recip()),
        "ElementWiseExp" => |op| map(op, f32::exp),
        "ElementWiseLog" => |op| map(op, f32::ln),
        "ElementWiseSin" => |op| map(op, f32::sin),
        "ElementWiseCos" => |op| map(op, f32::cos),
        "ElementWiseAtan" => |op| map(op, f32::atan),
        "Erf" => |op| map(op, libm::erff),
        "IsNan" => |op| map(op, |x: f32| i64::from(x.is_nan())),
        "Tanh" => |op| map(op, f32::tanh),
        "Sigmoid" => |op| map(op, sigmoid),
        "HardSigmoid" => |op| map(op, hard_sigmoid),
        "HardSwish" => |op| map(op, |x: f32| x * hard_sigmoid(x)),
        "Gelu" => |op| map(op, |x: f32| 0.5 * x * libm::erfcf(-x * FRAC_1_SQRT_2)),
        "TanhGelu" => |op| map(op, tanh_gelu),
        "Requantize" => requantize,
        "Elu" => elu,
        "ReluMinMax" => clamp,
        _ => return None,
    })
}

fn map<T: Number, U: Number>(op: &Op, each: impl Fn(T) -> U + Sync) -> Outputs {
    let input = op.elements("input");
    let mut output = vec![U::default(); input.len()];
    output.par_chunks_mut(GRAIN).zip(input.par_chunks(GRAIN)).for_each(|(output, input)| {
        output.iter_mut().zip(input).for_each(|(y, &x)| *y = each(x));
    });
    single(output)
}

fn map_either(
    op: &Op,
    float: impl Fn(f32) -> f32 + Sync,
    int: impl Fn(i64) -> i64 + Sync,
) -> Outputs {
    if op.output().dtype.is_float() { map(op, float) } else { map(op, int) }
}

fn requantize(op: &Op) -> Outputs {
    let (scale, zero_point) = (op.float("scale"), op.float("zero_point"));
    let (inverse, highest) = (scale.recip(), op.float("last_code") - zero_point);
    map(op, |x: f32| (x * inverse).round_ties_even().clamp(-zero_point, highest) * scale)
}

fn elu(op: &Op) -> Outputs {
    let alpha = op.float("alpha");
    map(op, |x: f32| if x > 0.0 { x } else { alpha * x.exp_m1() })
}

fn clamp(op: &Op) -> Outputs {
    let (low, high) = (op.float("min_value"), op.float("max_value"));
    map(op, |x: f32| x.larger(low).smaller(high))
}

/// Zero for a NaN, as in PyTorch.
fn sign(x: f32) -> f32 {
    f32::from(x > 0.0) - f32::from(x < 0.0)
}

fn sigmoid(x: f32) -> f32 {
    (1.0 + (-x).exp()).recip()
}

fn hard_sigmoid(x: f32) -> f32 {
    (x + 3.0).clamp(0.0, 6.0) / 6.0
}

/// (1 + tanh(y)) / 2 is sigmoid(2y), which does not cancel for a negative `y`.
fn tanh_gelu(x: f32) -> f32 {
    x * sigmoid(2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (x + 0.044715 * x * x * x))
}
