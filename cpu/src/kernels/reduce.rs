//! Ops that combine or rank the elements along some axes.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;
use crate::strides::{Run, broadcast, dense, for_runs, length_and_step};

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "ReduceSum" => by_dtype!("input", sum),
        "ReduceMean" => mean,
        "ReduceProd" => by_dtype!("input", product),
        "ReduceMax" => by_dtype!("input", extreme, Number::LOWEST, Number::larger),
        "ReduceMin" => {
            by_dtype!("input", extreme, Number::HIGHEST, Number::smaller)
        }
        "Argmax" => by_dtype!("input", place_of_best, PartialOrd::gt),
        "Argmin" => by_dtype!("input", place_of_best, PartialOrd::lt),
        "CumulativeSum" => by_dtype!("input", running_sum),
        "TopK" => by_dtype!("input", top, |a, b| a.cmp(b)),
        "RawTopK" => by_dtype!("input", top, |a, b| b.cmp(a)),
        _ => return None,
    })
}

fn sum<T: Number>(op: &Op) -> Outputs {
    single(sums::<T>(op).into_iter().map(T::narrow).collect())
}

fn mean(op: &Op) -> Outputs {
    let count = (op.input("input").ty().numel() / op.output().numel()) as f64;
    single(sums::<f32>(op).into_iter().map(|sum| (sum / count) as f32).collect())
}

fn product<T: Number>(op: &Op) -> Outputs {
    let products = reduced(op, T::ONE.widen(), |product, x: T| product * x.widen());
    single(products.into_iter().map(T::narrow).collect())
}

fn extreme<T: Number>(op: &Op, start: T, pick: impl Fn(T, T) -> T) -> Outputs {
    single(reduced(op, start, pick))
}

fn sums<T: Number>(op: &Op) -> Vec<T::Wide> {
    reduced(op, T::Wide::default(), |sum, x: T| sum + x.widen())
}

/// The reduced axes are those that the output would broadcast over.
fn reduced<T: Number, A: Copy>(op: &Op, start: A, step: impl Fn(A, T) -> A) -> Vec<A> {
    let (input, shape) = (op.elements::<T>("input"), op.shape("input"));
    let mut totals = vec![start; op.output().numel()];
    let strides = broadcast(&op.output().shape, shape.len());
    for_runs(shape, [&dense(shape), &strides], |Run { starts: [from, to], steps, length }| {
        let run = input[from..][..length].iter().copied();
        match steps {
            [_, 0] => totals[to] = run.fold(totals[to], &step),
            _ => totals[to..].iter_mut().zip(run).for_each(|(total, x)| *total = step(*total, x)),
        }
    });
    totals
}

/// The first NaN wins, as in PyTorch.
fn place_of_best<T: Number>(op: &Op, beats: impl Fn(&T, &T) -> bool) -> Outputs {
    let (length, step) = length_and_step(op.shape("input"), op.size("axis"));
    let lanes = op.elements::<T>("input").chunks(length * step).cartesian_product(0..step);
    let places = lanes.map(|(block, lane)| {
        (1..length).fold(0, |best, at| {
            let (x, leader) = (block[at * step + lane], block[best * step + lane]);
            if beats(&x, &leader) || (x.is_nan() && !leader.is_nan()) { at } else { best }
        }) as i64
    });
    single(places.collect())
}

fn running_sum<T: Number>(op: &Op) -> Outputs {
    let (length, step) = length_and_step(op.shape("input"), op.size("axis"));
    let mut output = Vec::with_capacity(op.output().numel());
    for block in op.elements::<T>("input").chunks(length * step) {
        let mut sums = vec![T::Wide::default(); step];
        for slice in block.chunks(step) {
            sums.iter_mut().zip(slice).for_each(|(sum, x)| *sum = *sum + x.widen());
            output.extend(sums.iter().copied().map(T::narrow));
        }
    }
    single(output)
}

/// `tie` orders the places of equal values. A NaN is the largest value, as in PyTorch.
fn top<T: Number>(op: &Op, tie: fn(&usize, &usize) -> Ordering) -> Outputs {
    let shape = op.shape("input");
    let (k, largest) = (op.size("k"), op.flag("largest"));
    let (mut values, mut places) = (Vec::new(), Vec::new());
    for row in op.elements::<T>("input").chunks(shape[shape.len() - 1]) {
        let best = (0..row.len()).k_smallest_by(k, |a, b| {
            let (x, y) = if largest { (row[*b], row[*a]) } else { (row[*a], row[*b]) };
            x.partial_cmp(&y).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan())).then(tie(a, b))
        });
        for place in best {
            values.push(row[place]);
            places.push(place as i64);
        }
    }
    Ok(vec![T::store(values), places.into()])
}
