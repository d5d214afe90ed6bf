//! The windows that convolutions and pools slide over a channels-last tensor.

use std::array;
use std::ops::Range;

use crate::op::Op;

/// Windows over depth, height and width. A tensor with fewer axes has a depth of 1.
pub struct Windows([Axis; 3]);

#[derive(Clone, Copy)]
struct Axis {
    pixels: usize,
    windows: usize,
    taps: usize,
    stride: usize,
    dilation: usize,
    pad: usize,
}

impl Windows {
    /// `image` is the shape that the windows cover, and `grid` the one with a pixel for each
    /// window. The op gives `stride`, `pad_amount` and perhaps `dilation`.
    pub fn new(op: &Op, image: &[usize], grid: &[usize], taps: &[usize]) -> Self {
        let (stride, pads) = (op.sizes("stride"), op.sizes("pad_amount"));
        let dilation = if op.has_param("dilation") { op.sizes("dilation") } else { vec![1; 3] };
        Self(array::from_fn(|place| match (place + stride.len()).checked_sub(3) {
            Some(axis) => Axis {
                pixels: image[axis + 1],
                windows: grid[axis + 1],
                taps: taps[axis],
                stride: stride[axis],
                dilation: dilation[axis],
                pad: pads[2 * axis],
            },
            None => Axis { pixels: 1, windows: 1, taps: 1, stride: 1, dilation: 1, pad: 0 },
        }))
    }

    /// How many taps each window has.
    pub fn taps(&self) -> usize {
        self.0.iter().fold(1, |count, axis| count.saturating_mul(axis.taps))
    }

    /// Whether each window is the one pixel at its own place.
    pub fn are_pixels(&self) -> bool {
        let is_plain = |axis: &Axis| axis.taps == 1 && axis.stride == 1 && axis.pad == 0;
        self.0.iter().all(|axis| is_plain(axis) && axis.windows == axis.pixels)
    }

    /// Visits each tap of a window that is not on padding, with the pixel that it is on. Windows,
    /// taps and pixels are numbered in row-major order, the batch included.
    pub fn for_taps(&self, window: usize, mut visit: impl FnMut(usize, usize)) {
        let [depth, height, width] = self.0;
        let (rest, x) = (window / width.windows, window % width.windows);
        let (rest, y) = (rest / height.windows, rest % height.windows);
        let (batch, z) = (rest / depth.windows, rest % depth.windows);
        let (rows, columns) = (height.inside(y), width.inside(x));
        for plane in depth.inside(z) {
            let first_row = (batch * depth.pixels + depth.pixel(z, plane)) * height.pixels;
            for row in rows.clone() {
                let first_pixel = (first_row + height.pixel(y, row)) * width.pixels;
                // Only a pool's window can have more taps than this holds, and it ignores them.
                let first_tap = (plane * height.taps + row).wrapping_mul(width.taps);
                for column in columns.clone() {
                    visit(first_tap.wrapping_add(column), first_pixel + width.pixel(x, column));
                }
            }
        }
    }
}

impl Axis {
    fn inside(&self, window: usize) -> Range<usize> {
        let taps_before = |padded: usize| {
            padded.saturating_sub(window * self.stride).div_ceil(self.dilation).min(self.taps)
        };
        taps_before(self.pad)..taps_before(self.pad + self.pixels)
    }

    fn pixel(&self, window: usize, tap: usize) -> usize {
        window * self.stride + tap * self.dilation - self.pad
    }
}
