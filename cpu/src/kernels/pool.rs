//! Pools of channels-last tensors.

use super::{Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;
use crate::windows::Windows;

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "PoolMax2d" | "PoolMax3d" => by_dtype!("input", largest),
        "PoolAvg2d" | "PoolAvg3d" => average,
        _ => return None,
    })
}

fn largest<T: Number>(op: &Op) -> Outputs {
    let (input, (windows, channels)) = (op.elements::<T>("input"), windows_and_channels(op));
    let mut output = vec![T::LOWEST; op.output().numel()];
    for (window, best) in output.chunks_mut(channels).enumerate() {
        windows.for_taps(window, |_, pixel| {
            for (best, &x) in best.iter_mut().zip(&input[pixel * channels..]) {
                *best = best.larger(x);
            }
        });
    }
    single(output)
}

fn average(op: &Op) -> Outputs {
    let (input, (windows, channels)) = (op.elements::<f32>("input"), windows_and_channels(op));
    let counts_padding = op.flag("count_pad_for_edges");
    let mut output = Vec::with_capacity(op.output().numel());
    let mut sums = vec![0.0; channels];
    for window in 0..op.output().numel() / channels {
        let mut inside = 0;
        sums.fill(0.0);
        windows.for_taps(window, |_, pixel| {
            inside += 1;
            sums.iter_mut().zip(&input[pixel * channels..]).for_each(|(sum, x)| *sum += x.widen());
        });
        let count = if counts_padding { windows.taps() } else { inside.max(1) };
        output.extend(sums.iter().map(|sum| (sum / count as f64) as f32));
    }
    single(output)
}

fn windows_and_channels(op: &Op) -> (Windows, usize) {
    let shape = op.shape("input");
    (Windows::new(op, shape, &op.output().shape, &op.sizes("filter_size")), shape[shape.len() - 1])
}
