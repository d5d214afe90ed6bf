//! Ops that read a channels-last image between its pixels. Coordinates are computed in `f32`, as
//! PyTorch does, so that they round to the same pixels.

use itertools::iproduct;

use super::{Kernel, Outputs, single};
use crate::op::Op;

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "ResizeBilinear" => resize_bilinear,
        "ResizeNearestNeighbor" => resize_nearest,
        "GridSample" => grid_sample,
        _ => return None,
    })
}

fn resize_bilinear(op: &Op) -> Outputs {
    if op.flag("align_corners") {
        resize(op, |at, from, to| at * ((from - 1.0) / (to - 1.0).max(1.0)))
    } else {
        resize(op, |at, from, to| (at + 0.5) * (from / to) - 0.5)
    }
}

fn resize_nearest(op: &Op) -> Outputs {
    let offset = if op.flag("half_pixel_centers") { 0.5 } else { 0.0 };
    resize(op, |at, from, to| ((at + offset) * (from / to)).floor())
}

/// `source` maps a place of the output to the input, given the input's and the output's size.
fn resize(op: &Op, source: impl Fn(f32, f32, f32) -> f32) -> Outputs {
    let (from, to) = (op.shape("input"), &op.output().shape);
    sample(op, |pixel| {
        [(1, pixel / to[2] % to[1]), (2, pixel % to[2])].map(|(axis, at)| {
            let length = from[axis] as f32;
            source(at as f32, length, to[axis] as f32).clamp(0.0, length - 1.0)
        })
    })
}

fn grid_sample(op: &Op) -> Outputs {
    let (grid, shape) = (op.elements::<f32>("grid"), op.shape("input"));
    let (is_nearest, padding) = (op.size("mode") == 1, op.size("padding_mode"));
    // How far the ends of the range [-1, 1] lie outside the centres of the outer pixels.
    let margin = if op.flag("align_corners") { 0.0 } else { 0.5 };
    sample(op, |pixel| {
        [(1, grid[2 * pixel + 1]), (2, grid[2 * pixel])].map(|(axis, coordinate)| {
            let last = shape[axis] as f32 - 1.0;
            let span = last + 2.0 * margin;
            let along = (coordinate + 1.0) / 2.0 * span;
            let at = match padding {
                0 => along - margin,
                1 => (along - margin).clamp(0.0, last),
                _ => (reflected(along, span) - margin).clamp(0.0, last),
            };
            if is_nearest { at.round_ties_even() } else { at }
        })
    })
}

fn reflected(along: f32, span: f32) -> f32 {
    if span == 0.0 { 0.0 } else { span - (along.abs() % (2.0 * span) - span).abs() }
}

/// Blends the pixels around the `[y, x]` of each output pixel. Those outside the image are zero.
fn sample(op: &Op, place: impl Fn(usize) -> [f32; 2]) -> Outputs {
    let (input, shape) = (op.elements::<f32>("input"), op.shape("input"));
    let (height, width, channels) = (shape[1], shape[2], shape[3]);
    let pixels_per_image = op.output().shape[1] * op.output().shape[2];
    let mut output = vec![0.0; op.output().numel()];
    for (pixel, blend) in output.chunks_mut(channels).enumerate() {
        let ([y, x], image) = (place(pixel), pixel / pixels_per_image);
        for ((row, down), (column, across)) in iproduct!(around(y, height), around(x, width)) {
            let source = &input[((image * height + row) * width + column) * channels..];
            blend.iter_mut().zip(source).for_each(|(sum, value)| *sum += down * across * value);
        }
    }
    single(output)
}

/// The one or two places next to a coordinate that lie on the axis, with their weights.
fn around(at: f32, length: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
    let (below, part) = (at.floor(), at - at.floor());
    [(below, 1.0 - part), (below + 1.0, part)]
        .into_iter()
        .filter(move |&(place, weight)| weight > 0.0 && place >= 0.0 && (place as usize) < length)
        .map(|(place, weight)| (place as usize, weight))
}
