//! What calibration keeps of a tensor, and the ways to choose a range from it.

use std::collections::BTreeMap;
use std::str::FromStr;

use qnnspec_graph::vocab::ParseError;

use super::range::{Extent, Range};

/// A bin is a float's sign, exponent and first mantissa bits. So one pass serves any range, and
/// each bin is about 4% wide.
const MANTISSA_BITS: u32 = 4;
const SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - MANTISSA_BITS;
const BINS: usize = 1 << (32 - SHIFT);
const LANES: usize = 4;
/// The share of values that [`RangeMethod::Percentile`] clips at each end.
const TAIL: f64 = 1e-4;
/// How much more [`RangeMethod::Mse`] minds clipping than rounding. Rounding errors average out,
/// while what is clipped is often an outlier that the model relies on: at 1, GPT-2 loses 4 dB.
pub(super) const CLIPPING_COST: f64 = 16.0;

/// How calibration turns a tensor's values into a range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RangeMethod {
    /// From the lowest value to the highest.
    MinMax,
    /// The range with the least squared error from rounding and, weighted more, from clipping.
    #[default]
    Mse,
    /// Leaves out one value in 10,000 at each end.
    Percentile,
}

impl FromStr for RangeMethod {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.to_ascii_lowercase().as_str() {
            "minmax" | "min-max" => Ok(Self::MinMax),
            "mse" => Ok(Self::Mse),
            "percentile" => Ok(Self::Percentile),
            _ => Err(ParseError::new(text, "a range method (minmax, mse, percentile)")),
        }
    }
}

pub(super) struct Histogram {
    pub extent: Extent,
    /// Only the bins that hold a value.
    counts: BTreeMap<u16, u64>,
}

impl Histogram {
    pub fn new() -> Self {
        Self { extent: Extent::EMPTY, counts: BTreeMap::new() }
    }

    pub fn add(&mut self, values: &[f32]) {
        self.extent.add(values);
        let bin = |value: &f32| (value.to_bits() >> SHIFT) as usize;
        let mut add = |bin: usize, count: u64| *self.counts.entry(bin as u16).or_default() += count;
        if values.len() < BINS / 8 {
            return values.iter().for_each(|value| add(bin(value), 1));
        }
        // Neighbouring values count in lanes of their own, so that none waits for the one before.
        let (mut lanes, (chunks, rest)) = (vec![[0_u32; LANES]; BINS], values.as_chunks::<LANES>());
        for chunk in chunks {
            chunk.iter().enumerate().for_each(|(lane, value)| lanes[bin(value)][lane] += 1);
        }
        rest.iter().for_each(|value| add(bin(value), 1));
        for (bin, counts) in lanes.iter().enumerate().filter(|(_, counts)| **counts != [0; LANES]) {
            add(bin, counts.iter().copied().map(u64::from).sum());
        }
    }

    pub fn range(&self, method: RangeMethod, clipping_cost: f64, bits: u8) -> Range {
        let real = self.extent.real().with_zero();
        let [below, above] = [real.min, real.max].map(|end| self.side(end));
        let [low, high] = match method {
            RangeMethod::MinMax => [-real.min, real.max],
            RangeMethod::Percentile => {
                let allowed = TAIL * (below.count() + above.count());
                [below.end_without(allowed), above.end_without(allowed)]
            }
            RangeMethod::Mse => {
                // Rounding adds step² / 12 to each value that is not zero.
                let weight = (below.count() + above.count())
                    / 12.0
                    / clipping_cost
                    / (f64::from(bits).exp2() - 1.0).powi(2);
                (0..2).fold([-real.min, real.max], |[low, _], _| {
                    let high = above.best_end(low, weight);
                    [below.best_end(high, weight), high]
                })
            }
        };
        self.extent.with_room_for_fills(Range { min: -low, max: high }, bits)
    }

    /// About the median magnitude of the values that are not zero, on the side where that is larger.
    pub fn typical(&self) -> f32 {
        let real = self.extent.real().with_zero();
        let median = |side: Side| side.end_without(side.count() / 2.0);
        median(self.side(real.min)).max(median(self.side(real.max)))
    }

    /// The values between zero and `end`.
    fn side(&self, end: f32) -> Side {
        let last = (end.to_bits() >> SHIFT) as usize;
        let first = (last & (BINS / 2)) + 1;
        let edge = |bin: usize| f32::from_bits((bin as u32) << SHIFT).abs().min(end.abs());
        let bins = self.counts.iter().rev().map(|(&bin, &count)| (usize::from(bin), count as f64));
        let bins = bins.filter(|(bin, _)| (first..=last).contains(bin));
        Side(
            bins.map(|(bin, count)| Bin { count, inner: edge(bin), outer: edge(bin + 1) })
                .collect(),
        )
    }
}

/// The magnitudes of one sign, outermost first.
struct Side(Vec<Bin>);

struct Bin {
    count: f64,
    inner: f32,
    outer: f32,
}

impl Side {
    fn count(&self) -> f64 {
        self.0.iter().map(|bin| bin.count).sum()
    }

    /// The nearest end that leaves out at most `allowed` values.
    fn end_without(&self, mut allowed: f64) -> f32 {
        let kept = self.0.iter().find(|bin| {
            allowed -= bin.count;
            allowed < 0.0
        });
        kept.map_or(0.0, |bin| bin.outer)
    }

    /// The end with the least error, where rounding costs `weight` times the squared width.
    fn best_end(&self, other_end: f32, weight: f64) -> f32 {
        // The count, the sum and the sum of squares of what lies beyond the candidate.
        let [mut count, mut sum, mut squares] = [0.0; 3];
        let mut best = (f64::INFINITY, 0.0);
        let other_end = f64::from(other_end);
        for (bin, next) in
            self.0.iter().zip(self.0.iter().skip(1).map(|next| next.outer).chain([0.0]))
        {
            let error = |end: f64, [count, sum, squares]: [f64; 3]| {
                squares - 2.0 * end * sum + count * end * end + weight * (end + other_end).powi(2)
            };
            let whole = (error(bin.outer.into(), [count, sum, squares]), bin.outer);
            let middle = f64::from(bin.inner + bin.outer) / 2.0;
            (count, sum, squares) = (
                count + bin.count,
                sum + bin.count * middle,
                squares + bin.count * middle * middle,
            );
            // Between two bins the error is a parabola, and an outlier's best end lies there.
            let between = ((sum - weight * other_end) / (count + weight)) as f32;
            let clipped = (next..bin.inner)
                .contains(&between)
                .then(|| (error(between.into(), [count, sum, squares]), between));
            best = clipped
                .into_iter()
                .chain([whole])
                .fold(best, |best, own| if own.0 < best.0 { own } else { best });
        }
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A million values across [-1, 2), and one at 40.
    fn with_outlier() -> Histogram {
        let mut histogram = Histogram::new();
        histogram.add(&Vec::from_iter((0..1_000_000).map(|at| at as f32 * 3e-6 - 1.0)));
        histogram.add(&[40.0]);
        histogram
    }

    #[test]
    fn min_max_keeps_an_outlier_and_the_others_resist_it() {
        let range = |method| with_outlier().range(method, CLIPPING_COST, 8);
        assert_eq!(range(RangeMethod::MinMax), Range { min: -1.0, max: 40.0 });
        assert_eq!(range(RangeMethod::Percentile), Range { min: -1.0, max: 2.0 });
        assert!((36.0..38.0).contains(&range(RangeMethod::Mse).max));
    }

    #[test]
    fn mse_keeps_an_outlier_where_steps_are_fine() {
        assert!(with_outlier().range(RangeMethod::Mse, CLIPPING_COST, 16).max > 39.99);
    }

    #[test]
    fn a_tensor_of_zeros_has_an_empty_range() {
        let mut histogram = Histogram::new();
        histogram.add(&[0.0, -0.0]);
        assert_eq!(histogram.range(RangeMethod::Mse, CLIPPING_COST, 8).width(), 0.0);
    }
}
