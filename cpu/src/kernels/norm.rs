//! Ops that normalize the last axis, or groups of it.

use rayon::prelude::*;

use super::{GRAIN, Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "Softmax" => |op| single(by_rows(op, softmax)),
        "LogSoftmax" => |op| single(by_rows(op, log_softmax)),
        "LayerNorm" => layer_norm,
        "RmsNorm" => |op| affine(unit_rms_norm(op), op.elements("gamma"), None),
        "BiasedRmsNorm" => {
            |op| affine(unit_rms_norm(op), op.elements("gamma"), op.optional("beta"))
        }
        "GroupNorm" => group_norm,
        _ => return None,
    })
}

fn softmax(row: &mut [f32]) {
    subtract_largest(row);
    row.iter_mut().for_each(|x| *x = x.exp());
    let total: f64 = row.iter().map(|x| x.widen()).sum();
    row.iter_mut().for_each(|x| *x /= total as f32);
}

fn log_softmax(row: &mut [f32]) {
    subtract_largest(row);
    let log_total = row.iter().map(|x| x.exp().widen()).sum::<f64>().ln() as f32;
    row.iter_mut().for_each(|x| *x -= log_total);
}

fn subtract_largest(row: &mut [f32]) {
    // A NaN is passed over here, and spreads through the sum.
    let largest = row.iter().copied().fold(f32::LOWEST, f32::max);
    row.iter_mut().for_each(|x| *x -= largest);
}

fn layer_norm(op: &Op) -> Outputs {
    let epsilon = op.number("epsilon").float();
    let standard = by_rows(op, |row| Standardizer::new(row.iter().copied(), epsilon).apply(row));
    affine(standard, op.elements("gamma"), op.optional("beta"))
}

fn unit_rms_norm(op: &Op) -> Vec<f32> {
    let epsilon = op.number("epsilon").float();
    by_rows(op, |row| {
        let scale = (mean(row.iter().map(|x| x.widen().powi(2))) + epsilon).sqrt().recip();
        row.iter_mut().for_each(|x| *x = (x.widen() * scale) as f32);
    })
}

fn group_norm(op: &Op) -> Outputs {
    let (gamma, epsilon) = (op.elements::<f32>("gamma"), op.number("epsilon").float());
    let (channels, width) = (gamma.len(), gamma.len() / op.size("group"));
    let mut standard = op.elements::<f32>("input").to_vec();
    for image in standard.chunks_mut(op.output().numel() / op.output().shape[0]) {
        for first in (0..channels).step_by(width) {
            let members = image.chunks(channels).flat_map(|pixel| &pixel[first..][..width]);
            let standardizer = Standardizer::new(members.copied(), epsilon);
            for pixel in image.chunks_mut(channels) {
                standardizer.apply(&mut pixel[first..][..width]);
            }
        }
    }
    affine(standard, gamma, op.optional("beta"))
}

fn by_rows(op: &Op, change: impl Fn(&mut [f32]) + Send + Sync) -> Vec<f32> {
    let mut output = op.elements::<f32>("input").to_vec();
    let width = op.shape("input").last().copied().unwrap_or(1);
    output.par_chunks_mut(width).with_min_len(GRAIN.div_ceil(width)).for_each(change);
    output
}

/// The map that gives some values a mean of 0 and a variance of 1.
struct Standardizer {
    center: f64,
    scale: f64,
}

impl Standardizer {
    fn new(values: impl Iterator<Item = f32> + Clone, epsilon: f64) -> Self {
        let center = mean(values.clone().map(f64::from));
        let variance = mean(values.map(|x| (x.widen() - center).powi(2)));
        Self { center, scale: (variance + epsilon).sqrt().recip() }
    }

    fn apply(&self, values: &mut [f32]) {
        values.iter_mut().for_each(|x| *x = ((x.widen() - self.center) * self.scale) as f32);
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0usize), |(sum, count), x| (sum + x, count + 1));
    sum / count as f64
}

fn affine(mut rows: Vec<f32>, gamma: &[f32], beta: Option<&[f32]>) -> Outputs {
    for row in rows.chunks_mut(gamma.len()) {
        row.iter_mut().zip(gamma).for_each(|(x, scale)| *x *= scale);
        row.iter_mut().zip(beta.unwrap_or_default()).for_each(|(x, shift)| *x += shift);
    }
    single(rows)
}
