//! The tolerances of results that are not quantized, which are the same for every op.

use std::fmt::{self, Display};

use itertools::Itertools;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Scalar};

use crate::Outcome;

/// A result whose root mean square is below this is judged as if it had this one. Inputs are near
/// 1, so a result near 0 is mostly the rounding of what cancelled.
pub const SIGNAL_FLOOR: f64 = 1.0 / 16.0;
pub const FP16_MAX: f64 = 65504.0;
/// How many wrong elements a failure lists.
pub const SHOWN: usize = 4;

/// Shapes, dtypes, integers and bools are always exact.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// The least ratio of signal to error for each float result.
    min_db: f64,
    /// Past the range of fp16 only the sign counts, and NaN has no defined counterpart.
    saturates: bool,
}

impl Tolerance {
    pub const CPU: Self = Self { min_db: 80.0, saturates: false };
    pub const HTP: Self = Self { min_db: 45.0, saturates: true };

    pub fn judge(self, actual: &[Array], expected: &[Array]) -> Outcome<Agreement> {
        same_types(actual, expected, "PyTorch")?;
        let mut agreement = Agreement::EXACT;
        for (at, (actual, expected)) in actual.iter().zip(expected).enumerate() {
            let own = self.judge_one(actual, expected);
            agreement = agreement.and(own.map_err(|why| format!("output {at} {why}"))?);
        }
        Ok(agreement)
    }

    fn judge_one(self, actual: &Array, expected: &Array) -> Outcome<Agreement> {
        let (measured, exact): (Vec<_>, Vec<_>) =
            pairs(actual, expected).partition(|pair| self.is_measured(pair));

        let wrong = exact.iter().filter(|pair| !self.matches(pair)).collect_vec();
        if !wrong.is_empty() {
            let (count, all) = (wrong.len(), expected.ty().numel());
            return Err(format!("differs in {count} of {all} elements{}", listed(wrong, expected)));
        }

        let db = decibels(&measured);
        let needed = self.min_db.min(resolution_db(expected.dtype()));
        if db < needed {
            let worst = measured.iter().sorted_by(|a, b| b.error().total_cmp(&a.error()));
            let worst = listed(worst.filter(|pair| pair.error() > 0.0), expected);
            return Err(format!("reaches {db:.1} dB, and needs {needed}{worst}"));
        }
        let nans = exact.iter().filter(|pair| pair.expected.float().is_nan());
        Ok(Agreement { db, skips_nan: self.saturates && nans.count() > 0 })
    }

    /// Whether the pair counts towards the ratio. Any other has to match.
    fn is_measured(self, pair: &Pair) -> bool {
        let limit = if self.saturates { FP16_MAX } else { f64::MAX };
        let Scalar::Float(expected) = pair.expected else { return false };
        expected.abs() <= limit && pair.actual.float().is_finite()
    }

    fn matches(self, pair: &Pair) -> bool {
        match (pair.actual, pair.expected) {
            (Scalar::Float(actual), Scalar::Float(expected)) if expected.is_nan() => {
                self.saturates || actual.is_nan()
            }
            (Scalar::Float(actual), Scalar::Float(expected)) if self.saturates => {
                expected.abs() > FP16_MAX && actual * expected.signum() >= FP16_MAX
            }
            (actual, expected) => actual == expected,
        }
    }
}

pub fn same_types(actual: &[Array], expected: &[Array], reference: &str) -> Outcome<()> {
    let types = |arrays: &[Array]| format!("({})", arrays.iter().map(Array::ty).format(", "));
    match [types(actual), types(expected)] {
        [own, other] if own != other => Err(format!("it gives {own}, and {reference} {other}")),
        _ => Ok(()),
    }
}

/// The ratio of signal to error of the worst float result, over the elements that fp16 holds.
pub fn closeness(actual: &[Array], expected: &[Array]) -> Agreement {
    let own = |(actual, expected)| {
        let measured = pairs(actual, expected)
            .filter(|pair| {
                pair.expected.float().abs() < FP16_MAX && Tolerance::HTP.is_measured(pair)
            })
            .collect_vec();
        Agreement { db: decibels(&measured), skips_nan: false }
    };
    actual.iter().zip(expected).map(own).fold(Agreement::EXACT, Agreement::and)
}

/// The index of the element at a flat position, as `[1, 0]`.
pub fn index(array: &Array, at: usize) -> String {
    let shape = array.shape();
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>();
    format!("[{}]", (0..shape.len()).map(|axis| at / stride(axis) % shape[axis]).format(", "))
}

fn pairs<'a>(actual: &'a Array, expected: &'a Array) -> impl Iterator<Item = Pair> + 'a {
    let pairs = actual.scalars().zip(expected.scalars()).enumerate();
    pairs.map(|(at, (actual, expected))| Pair { at, actual, expected })
}

fn decibels(pairs: &[Pair]) -> f64 {
    let squares = |of: fn(&Pair) -> f64| pairs.iter().map(|pair| of(pair).powi(2)).sum::<f64>();
    let floor = SIGNAL_FLOOR.powi(2) * pairs.len() as f64;
    let (signal, noise) = (squares(|pair| pair.expected.float()).max(floor), squares(Pair::error));
    qnnspec_compiler::inspect::decibels(signal, noise)
}

/// A narrow float cannot be closer than one step of its own.
fn resolution_db(dtype: DType) -> f64 {
    match dtype {
        DType::F16 => 60.0,
        DType::BF16 => 42.0,
        _ => f64::INFINITY,
    }
}

struct Pair {
    at: usize,
    actual: Scalar,
    expected: Scalar,
}

impl Pair {
    fn error(&self) -> f64 {
        (self.actual.float() - self.expected.float()).abs()
    }
}

fn listed<'a>(pairs: impl IntoIterator<Item = &'a Pair>, array: &Array) -> String {
    let shown = |number: Scalar| match number {
        Scalar::Float(value) => format!("{:?}", value as f32),
        whole => whole.to_string(),
    };
    let line = |pair: &Pair| {
        let (actual, expected) = (shown(pair.actual), shown(pair.expected));
        format!("\nat {} it is {actual}, and PyTorch gives {expected}", index(array, pair.at))
    };
    pairs.into_iter().take(SHOWN).map(line).collect()
}

/// How close some results are to PyTorch's.
#[derive(Debug, Clone, Copy)]
pub struct Agreement {
    /// The lowest of any result.
    pub db: f64,
    skips_nan: bool,
}

impl Agreement {
    const EXACT: Self = Self { db: f64::INFINITY, skips_nan: false };

    pub fn and(self, other: Self) -> Self {
        Self { db: self.db.min(other.db), skips_nan: self.skips_nan || other.skips_nan }
    }
}

impl Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.db {
            f64::INFINITY => write!(f, "exact")?,
            db => write!(f, "{db:.1} dB")?,
        }
        if self.skips_nan { write!(f, ", but for PyTorch's NaNs") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use qnnspec_graph::TensorType;

    use super::*;

    const CPU: Tolerance = Tolerance::CPU;
    const HTP: Tolerance = Tolerance::HTP;
    const INF: f32 = f32::INFINITY;

    fn floats(values: &[f32]) -> [Array; 1] {
        [Array::new(TensorType { dtype: DType::F32, shape: vec![values.len()] }, values.to_vec())]
    }

    fn passes(tolerance: Tolerance, actual: &[f32], expected: &[f32]) -> bool {
        tolerance.judge(&floats(actual), &floats(expected)).is_ok()
    }

    #[test]
    fn each_tolerance_has_two_sides() {
        assert!(passes(CPU, &[1.00009], &[1.0]) && !passes(CPU, &[1.00011], &[1.0]));
        assert!(passes(HTP, &[1.005], &[1.0]) && !passes(HTP, &[1.006], &[1.0]));
    }

    #[test]
    fn a_result_near_zero_is_held_to_the_floor() {
        assert!(passes(HTP, &[3e-4], &[0.0]) && !passes(HTP, &[4e-4], &[0.0]));
    }

    #[test]
    fn the_cpu_has_nans_and_infinities_in_the_same_places() {
        assert!(passes(CPU, &[f32::NAN, -INF], &[f32::NAN, -INF]));
        for (actual, expected) in [(0.0, f32::NAN), (f32::NAN, 0.0), (INF, -INF), (f32::MAX, INF)] {
            assert!(!passes(CPU, &[actual], &[expected]), "{actual} for {expected}");
        }
    }

    #[test]
    fn the_htp_saturates_and_that_hides_nothing_else() {
        assert!(passes(HTP, &[-131008.0, 65504.0], &[-INF, 1e9]));
        assert!(!passes(HTP, &[131008.0, 1.0], &[INF, 2.0]));
        for (actual, expected) in [(131008.0, -INF), (6e4, INF), (INF, 6e4), (f32::NAN, 1.0)] {
            assert!(!passes(HTP, &[actual], &[expected]), "{actual} for {expected}");
        }
    }

    #[test]
    fn types_and_integers_are_exact() {
        let ints = |last: i64| {
            [Array::new(TensorType { dtype: DType::I64, shape: vec![2, 2] }, vec![0, 0, last, 0])]
        };
        assert_eq!(
            HTP.judge(&ints(1 << 60), &ints((1 << 60) + 1)).unwrap_err(),
            "output 0 differs in 1 of 4 elements\n\
             at [1, 0] it is 1152921504606846976, and PyTorch gives 1152921504606846977"
        );
        assert!(HTP.judge(&floats(&[0.0]), &[floats(&[0.0])[0].reshaped(&[])]).is_err());
        assert!(HTP.judge(&[], &floats(&[])).is_err());
    }
}
