//! Two values side by side, and the sums that every reported figure comes from.

use std::ops::AddAssign;

use qnnspec_graph::{Array, Elements};

use crate::quantize::real_range;

/// Stands for an exact match, since JSON has no infinity. `f32` ends near 150 dB.
pub const MAX_DB: f64 = 200.0;
pub const UNLIMITED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// The SQNR, from the sums of the squares of a signal and of its error.
pub fn decibels(signal: f64, noise: f64) -> f64 {
    if noise == 0.0 { f64::INFINITY } else { 10.0 * (signal / noise).log10() }
}

/// For each output.
pub(crate) fn errors_of(outputs: &[Array], exact: &[Array]) -> Vec<Sums> {
    let each = outputs.iter().zip(exact);
    each.map(|(own, exact)| Pair::new(own, exact, exact, UNLIMITED).sums()).collect()
}

/// Finite elements to compare, without the differences that cannot matter.
pub struct Pair {
    pub actual: Vec<f32>,
    pub expected: Vec<f32>,
    /// How many integers or bools differ. `None` for floats.
    pub mismatches: Option<usize>,
}

impl Pair {
    /// `reference` is the model's value in f32. Where it holds a mask's fill, `actual` need only lie
    /// beyond its real values, and where it holds a NaN, anything will do. Beyond `limits`, no
    /// reader tells values apart.
    pub fn new(actual: &Array, expected: &Array, reference: &Array, limits: [f32; 2]) -> Self {
        let arrays = [actual, expected, reference].map(Array::elements);
        let [Elements::Floats(own), Elements::Floats(wanted), Elements::Floats(plain)] = arrays
        else {
            return Self::of_integers(actual, expected);
        };
        let [min, max] = real_range(reference);
        let [lowest, highest] = [limits[0].max(f32::MIN), limits[1].min(f32::MAX)];
        let finite =
            |value: f32| if value.is_nan() { f32::MAX } else { value.clamp(lowest, highest) };
        let element = |(&actual, &expected, &reference): (&f32, &f32, &f32)| match reference {
            _ if reference.is_nan() || expected.is_nan() => (0.0, 0.0),
            fill if fill < min => ((finite(actual) - finite(min)).clamp(0.0, f32::MAX), 0.0),
            fill if fill > max => ((finite(actual) - finite(max)).clamp(f32::MIN, 0.0), 0.0),
            _ => (finite(actual), finite(expected)),
        };
        let (actual, expected) = itertools::izip!(&**own, &**wanted, &**plain).map(element).unzip();
        Self { actual, expected, mismatches: None }
    }

    fn of_integers(actual: &Array, expected: &Array) -> Self {
        let pairs = actual.scalars().zip(expected.scalars());
        let mismatches = Some(pairs.filter(|(own, wanted)| own.int() != wanted.int()).count());
        let floats = |array: &Array| array.scalars().map(|it| it.float() as f32).collect();
        Self { actual: floats(actual), expected: floats(expected), mismatches }
    }

    pub fn sums(&self) -> Sums {
        Sums { mismatches: self.mismatches, ..Sums::of(&self.actual, &self.expected) }
    }
}

/// They add up over results and over samples.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sums {
    pub count: usize,
    signal: f64,
    pub noise: f64,
    energy: f64,
    product: f64,
    pub max_error: f64,
    /// The largest magnitude that was expected.
    pub peak: f64,
    pub mismatches: Option<usize>,
}

impl Sums {
    pub fn of(actual: &[f32], expected: &[f32]) -> Self {
        let mut sums = Self { count: expected.len(), ..Self::default() };
        for (&actual, &expected) in actual.iter().zip(expected) {
            let (actual, expected) = (f64::from(actual), f64::from(expected));
            let error = (actual - expected).abs();
            sums.signal += expected * expected;
            sums.noise += error * error;
            sums.energy += actual * actual;
            sums.product += actual * expected;
            sums.max_error = sums.max_error.max(error);
            sums.peak = sums.peak.max(expected.abs());
        }
        sums
    }

    pub fn sqnr_db(&self) -> f64 {
        decibels(self.signal, self.noise).clamp(-MAX_DB, MAX_DB)
    }

    /// The error's power, where the signal's is 1.
    pub fn relative_noise(&self) -> f64 {
        10_f64.powf(-self.sqnr_db() / 10.0)
    }

    pub fn cosine(&self) -> f64 {
        match self.signal.sqrt() * self.energy.sqrt() {
            _ if self.noise == 0.0 => 1.0,
            0.0 => 0.0,
            norms => (self.product / norms).clamp(-1.0, 1.0),
        }
    }

    pub fn mse(&self) -> f64 {
        self.noise / self.count.max(1) as f64
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.signal += other.signal;
        self.noise += other.noise;
        self.energy += other.energy;
        self.product += other.product;
        self.max_error = self.max_error.max(other.max_error);
        self.peak = self.peak.max(other.peak);
        self.mismatches = self.mismatches.into_iter().chain(other.mismatches).reduce(|a, b| a + b);
    }
}

#[cfg(test)]
mod tests {
    use qnnspec_graph::TensorType;
    use qnnspec_graph::vocab::DType;

    use super::*;

    fn sums(actual: &[f32], expected: &[f32], limits: [f32; 2]) -> Sums {
        let ty = TensorType { dtype: DType::F32, shape: vec![actual.len()] };
        let [actual, expected] = [actual, expected].map(|it| Array::new(ty.clone(), it.to_vec()));
        Pair::new(&actual, &expected, &expected, limits).sums()
    }

    #[test]
    fn the_figures_are_the_usual_ones_and_add_up_over_samples() {
        let mut found = sums(&[3.0, 4.5], &[3.0, 4.0], UNLIMITED);
        assert_eq!((found.sqnr_db(), found.mse(), found.max_error), (20.0, 0.125, 0.5));
        assert!((found.cosine() - 27.0 / (5.0 * 29.25_f64.sqrt())).abs() < 1e-12);
        found += sums(&[5.0, 7.0], &[5.0, 7.0], UNLIMITED);
        assert_eq!((found.sqnr_db(), found.mse()), (10.0 * 396_f64.log10(), 0.0625));
    }

    #[test]
    fn a_fill_need_only_stay_beyond_the_real_values() {
        let expected = [1.0, -2.0, f32::NEG_INFINITY, f32::MIN];
        assert_eq!(sums(&[1.0, -2.0, -14.0, -131_008.0], &expected, UNLIMITED).noise, 0.0);
        assert_eq!(sums(&[1.0, -2.0, -14.0, 1.0], &expected, UNLIMITED).max_error, 3.0);
    }

    #[test]
    fn what_a_reader_clips_anyway_is_no_error() {
        assert_eq!(sums(&[0.0, 2.0], &[-5.0, 2.0], [0.0, f32::INFINITY]).noise, 0.0);
        assert_eq!(sums(&[0.0, 2.0], &[-5.0, 2.0], UNLIMITED).max_error, 5.0);
    }

    #[test]
    fn every_figure_is_finite() {
        for actual in [f32::NAN, f32::INFINITY, 0.0, 1.0] {
            for expected in [f32::NAN, f32::NEG_INFINITY, 0.0, 1.0] {
                let found = sums(&[actual], &[expected], UNLIMITED);
                let figures = [found.sqnr_db(), found.cosine(), found.mse(), found.max_error];
                assert!(figures.iter().all(|it| it.is_finite()), "{actual} for {expected}");
            }
        }
        assert_eq!(sums(&[f32::NAN], &[1.0], UNLIMITED).sqnr_db(), -MAX_DB);
    }

    #[test]
    fn integers_are_compared_exactly() {
        let ty = TensorType { dtype: DType::I64, shape: vec![2] };
        let [actual, expected] =
            [1, 0].map(|it| Array::new(ty.clone(), vec![7, (1_i64 << 30) + it]));
        assert_eq!(Pair::new(&actual, &expected, &expected, UNLIMITED).mismatches, Some(1));
    }
}
