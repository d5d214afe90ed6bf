//! Convolutions of channels-last tensors, as matrix products.

use itertools::iproduct;

use super::{Kernel, Outputs, biased, single};
use crate::gemm::Matrix;
use crate::number::Number;
use crate::op::Op;
use crate::windows::Windows;

/// About how many elements of unfolded windows are held at once.
const PATCH_ELEMENTS: usize = 1 << 20;

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "Conv2d" | "Conv3d" | "DepthWiseConv2d" => by_dtype!("input", convolve),
        "TransposeConv2d" | "TransposeConv3d" => by_dtype!("input", spread),
        _ => return None,
    })
}

/// Unfolds a block of windows into the rows of a matrix, and multiplies it by the filter.
fn convolve<T: Number>(op: &Op) -> Outputs {
    let (input, filter) = (op.elements::<T>("input"), op.elements::<T>("filter"));
    let mut sums = biased::<T>(op);
    if input.is_empty() {
        return single(sums);
    }
    let windows = Windows::new(op, op.shape("input"), &op.output().shape, op.shape("filter"));
    let [channels, outputs] = [op.shape("input"), op.shape("filter")].map(last);
    let group_channels = filter.len() / windows.taps() / outputs;
    if group_channels == 1 && outputs == channels {
        add_depthwise(&windows, input, filter, &mut sums, channels);
        return single(sums);
    }
    let groups = channels / group_channels;
    let (group_outputs, depth) = (outputs / groups, windows.taps() * group_channels);
    let block_rows = PATCH_ELEMENTS.div_ceil(depth);
    let mut patches = Vec::new();
    for (top, block) in (0..).step_by(block_rows).zip(sums.chunks_mut(block_rows * outputs)) {
        let rows = block.len() / outputs;
        for group in 0..groups {
            let input = &input[group * group_channels..];
            let unfolded = if windows.are_pixels() {
                Matrix::new(&input[top * channels..], rows, depth, channels)
            } else {
                patches.clear();
                patches.resize(rows * depth, T::default());
                for (window, patch) in (top..).zip(patches.chunks_mut(depth)) {
                    windows.for_taps(window, |tap, pixel| {
                        patch[tap * group_channels..][..group_channels]
                            .copy_from_slice(&input[pixel * channels..][..group_channels]);
                    });
                }
                Matrix::new(&patches, rows, depth, depth)
            };
            let first = group * group_outputs;
            let weights = Matrix::new(&filter[first..], depth, group_outputs, outputs);
            T::add_product(unfolded, weights, &mut block[first..], outputs);
        }
    }
    single(sums)
}

/// With one channel in each group there is no matrix to multiply, and the channels vectorize.
fn add_depthwise<T: Number>(
    windows: &Windows,
    input: &[T],
    filter: &[T],
    sums: &mut [T],
    channels: usize,
) {
    for (window, sums) in sums.chunks_mut(channels).enumerate() {
        windows.for_taps(window, |tap, pixel| {
            let factors = input[pixel * channels..].iter().zip(&filter[tap * channels..]);
            for (sum, (&x, &weight)) in sums.iter_mut().zip(factors) {
                *sum = sum.plus(x.times(weight));
            }
        });
    }
}

/// A transposed convolution: each input pixel has a window on the output, and adds to it.
fn spread<T: Number>(op: &Op) -> Outputs {
    let (input, filter) = (op.elements::<T>("input"), op.elements::<T>("filter"));
    let mut sums = biased::<T>(op);
    if input.is_empty() {
        return single(sums);
    }
    let windows = Windows::new(op, &op.output().shape, op.shape("input"), op.shape("filter"));
    let [channels, group_outputs, outputs] =
        [op.shape("input"), op.shape("filter"), &op.output().shape].map(last);
    let groups = outputs / group_outputs;
    let (group_channels, width) = (channels / groups, windows.taps() * outputs);
    let block_rows = PATCH_ELEMENTS.div_ceil(width);
    for (top, block) in (0..).step_by(block_rows).zip(input.chunks(block_rows * channels)) {
        let rows = block.len() / channels;
        let mut patches = vec![T::default(); rows * width];
        for (tap, group) in iproduct!(0..windows.taps(), 0..groups) {
            let first = group * group_channels;
            let weights = &filter[(tap * channels + first) * group_outputs..];
            T::add_product(
                Matrix::new(&block[first..], rows, group_channels, channels),
                Matrix::new(weights, group_channels, group_outputs, group_outputs),
                &mut patches[tap * outputs + group * group_outputs..],
                width,
            );
        }
        for (window, patch) in (top..).zip(patches.chunks(width)) {
            windows.for_taps(window, |tap, pixel| {
                let terms = &patch[tap * outputs..][..outputs];
                for (sum, &term) in sums[pixel * outputs..].iter_mut().zip(terms) {
                    *sum = sum.plus(term);
                }
            });
        }
    }
    single(sums)
}

fn last(shape: &[usize]) -> usize {
    shape[shape.len() - 1]
}
