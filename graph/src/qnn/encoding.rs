//! Fixed-point encodings.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::{Array, Elements};

/// real = (code − `zero_point`) × scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Encoding {
    pub bits: u8,
    /// Weights and biases are signed, and all else is not.
    pub is_signed: bool,
    pub zero_point: i32,
    /// One, or one for each index of `axis`.
    pub scales: Vec<f32>,
    pub axis: Option<usize>,
    pub blocks: Option<Blocks>,
}

/// Factors on the scales of a matrix whose `axis` is its last, for each block of rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Blocks {
    /// The rows in a block.
    pub size: usize,
    /// For each block, one for each scale.
    pub factors: Arc<[u8]>,
}

impl Blocks {
    /// The HTP holds a factor in four bits, and none is zero.
    pub const LARGEST_FACTOR: u8 = 16;
}

impl Encoding {
    pub fn unsigned(bits: u8, scale: f32, zero_point: i32) -> Self {
        Self { bits, is_signed: false, zero_point, scales: vec![scale], axis: None, blocks: None }
    }

    pub fn signed(bits: u8, scales: Vec<f32>, axis: Option<usize>) -> Self {
        Self { bits, is_signed: true, zero_point: 0, scales, axis, blocks: None }
    }

    pub fn codes(&self) -> RangeInclusive<i64> {
        let half = 1 << (self.bits - 1);
        if self.is_signed { -half..=half - 1 } else { 0..=2 * half - 1 }
    }

    /// The largest distance between neighbouring values.
    pub fn step(&self) -> f32 {
        self.scales.iter().copied().fold(0.0, f32::max)
    }

    /// The lowest and the highest value that it holds.
    pub fn limits(&self) -> [f32; 2] {
        let (first, last) = self.codes().into_inner();
        [first, last].map(|code| (code - i64::from(self.zero_point)) as f32 * self.step())
    }

    /// `convert` of each element's code and scale. As on the HTP, halves round away from zero, and
    /// a NaN gets the last code.
    pub fn map_codes<T>(&self, array: &Array, convert: impl Fn(i64, f32) -> T) -> Vec<T> {
        self.map_steps(array, |steps, scale| {
            convert(steps as i64 + i64::from(self.zero_point), scale)
        })
    }

    /// As [`Encoding::map_codes`], with each code's distance from the zero point.
    fn map_steps<T>(&self, array: &Array, convert: impl Fn(f64, f32) -> T) -> Vec<T> {
        // A sum with this has no fraction. Unlike a cast or `floor`, that vectorizes on any processor.
        const WHOLE: f64 = (1_u64 << 52) as f64;

        let Elements::Floats(floats) = array.elements() else { return Vec::new() };
        let (first, last) = self.codes().into_inner();
        let [first, last] = [first, last].map(|code| (code - i64::from(self.zero_point)) as f64);
        self.map_with_scales(array.shape(), floats, |value, scale| {
            let steps = f64::from(value) / f64::from(scale);
            let steps = if steps < last { steps } else { last };
            let steps = if steps > first { steps } else { first };
            let beyond = steps.abs() + 0.5;
            let nearest = beyond + WHOLE - WHOLE;
            let floor = nearest - if nearest > beyond { 1.0 } else { 0.0 };
            // No code stands for -0.
            convert(floor.copysign(steps) + 0.0, scale)
        })
    }

    /// `convert` of each element of a tensor of `shape`, and the scale at its place.
    pub fn map_with_scales<E: Copy, T>(
        &self,
        shape: &[usize],
        elements: &[E],
        convert: impl Fn(E, f32) -> T,
    ) -> Vec<T> {
        let run = self.axis.map_or(elements.len(), |axis| shape[axis + 1..].iter().product());
        let mut converted = Vec::with_capacity(elements.len());
        if run == 1 {
            let mut scales = Vec::new();
            for (row, values) in elements.chunks(self.scales.len().max(1)).enumerate() {
                self.scales_of_row(row, 0..self.scales.len(), &mut scales);
                converted
                    .extend(values.iter().zip(&scales).map(|(&it, &scale)| convert(it, scale)));
            }
        } else {
            for (values, &scale) in elements.chunks(run.max(1)).zip(self.scales.iter().cycle()) {
                converted.extend(values.iter().map(|&value| convert(value, scale)));
            }
        }
        converted
    }

    /// Sets `scales` to those of some channels, with the factors of the block that `row` is in.
    pub fn scales_of_row(&self, row: usize, channels: Range<usize>, scales: &mut Vec<f32>) {
        scales.clear();
        scales.extend_from_slice(&self.scales[channels.clone()]);
        if let Some(Blocks { size, factors }) = &self.blocks {
            let factors = &factors[row / size * self.scales.len()..][channels];
            scales.iter_mut().zip(factors).for_each(|(scale, &factor)| *scale *= f32::from(factor));
        }
    }

    /// The nearest values that it holds.
    pub fn round(&self, array: &Array) -> Array {
        Array::new(array.ty().clone(), self.map_steps(array, |steps, scale| steps as f32 * scale))
    }
}

impl Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { "s" } else { "u" }, self.bits)?;
        // Three digits, so that the last bits of a calibration cannot change a snapshot.
        if let Some(Blocks { size, .. }) = self.blocks {
            return write!(f, "(blocks of {size})");
        }
        match (self.axis, self.is_signed) {
            (Some(axis), _) => write!(f, "(per axis {axis})"),
            (None, true) => write!(f, "({:.2e})", self.step()),
            (None, false) => write!(f, "({:.2e}, {})", self.step(), self.zero_point),
        }
    }
}

#[cfg(test)]
mod tests {
    use qnnspec_vocab::DType;

    use super::*;
    use crate::TensorType;

    #[test]
    fn halves_round_away_from_zero_and_the_ends_saturate() {
        let values = vec![0.25, 0.75, 1.25, -0.25, -0.75, -0.2, 0.249_999, -9.0, 1e30, f32::NAN];
        let array = Array::new(TensorType { dtype: DType::F32, shape: vec![values.len()] }, values);
        let encoding = Encoding::unsigned(8, 0.5, 4);
        assert_eq!(encoding.map_codes(&array, |code, _| code), [5, 6, 7, 3, 2, 4, 4, 0, 255, 255]);
        let rounded =
            encoding.round(&array).scalars().map(|it| it.float().to_bits()).collect::<Vec<_>>();
        assert_eq!(
            rounded,
            [0.5, 1.0, 1.5, -0.5, -1.0, 0.0, 0.0, -2.0, 125.5, 125.5].map(f64::to_bits)
        );
    }
}
