//! Ops that move elements to or from places that a tensor names.

use qnnspec_graph::{Error, Result};

use super::movement::picked;
use super::{Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;
use crate::strides::{dense, for_places, length_and_step};

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "Gather" => by_dtype!("data", gather),
        "GatherElements" => by_dtype!("data", gather_elements),
        "ScatterElements" => by_dtype!("data", scatter_elements),
        "ScatterNd" => by_dtype!("data", scatter_slices),
        _ => return None,
    })
}

fn gather<T: Number>(op: &Op) -> Outputs {
    let (length, step) = length_and_step(op.shape("data"), op.size("axis"));
    single(picked(op.elements::<T>("data"), length, step, &places(op, length)?))
}

fn gather_elements<T: Number>(op: &Op) -> Outputs {
    let data = op.elements::<T>("data");
    single(element_offsets(op)?.into_iter().map(|offset| data[offset]).collect())
}

fn scatter_elements<T: Number>(op: &Op) -> Outputs {
    scatter::<T>(op, &element_offsets(op)?, 1)
}

fn scatter_slices<T: Number>(op: &Op) -> Outputs {
    let shape = op.shape("data");
    let depth = op.shape("indices").last().copied().unwrap_or(1);
    let width = shape[depth..].iter().product();
    let offsets = op.elements::<i64>("indices").chunks(depth).map(|row| {
        let mut axes = row.iter().zip(shape);
        let slice = axes.try_fold(0, |before, (&index, &length)| {
            place(index, length).map(|place| before * length + place)
        });
        Ok(slice? * width)
    });
    scatter::<T>(op, &offsets.collect::<Result<Vec<_>>>()?, width)
}

/// Applies each `width` updates at an offset, in order.
fn scatter<T: Number>(op: &Op, offsets: &[usize], width: usize) -> Outputs {
    let combine: fn(T, T) -> T = match op.size("reduction") {
        0 => |_, update| update,
        1 => T::plus,
        _ => T::times,
    };
    let mut data = op.elements::<T>("data").to_vec();
    for (&offset, updates) in offsets.iter().zip(op.elements("updates").chunks(width)) {
        for (element, &update) in data[offset..].iter_mut().zip(updates) {
            *element = combine(*element, update);
        }
    }
    single(data)
}

/// For each index, the element of `data` at the index's own place, moved along `axis`.
fn element_offsets(op: &Op) -> Result<Vec<usize>> {
    let (data, indices, axis) = (op.shape("data"), op.shape("indices"), op.size("axis"));
    let (length, step) = length_and_step(data, axis);
    let mut strides = dense(data);
    if let Some(stride) = strides.get_mut(axis) {
        *stride = 0;
    }
    let mut offsets = places(op, length)?;
    for_places(indices, [&dense(indices), &strides], |[at, base]| {
        offsets[at] = base + offsets[at] * step;
    });
    Ok(offsets)
}

fn places(op: &Op, length: usize) -> Result<Vec<usize>> {
    op.elements::<i64>("indices").iter().map(|&index| place(index, length)).collect()
}

fn place(index: i64, length: usize) -> Result<usize> {
    usize::try_from(index).ok().filter(|&place| place < length).ok_or_else(|| {
        Error::malformed(format!("index {index} is out of range for an axis of size {length}"))
    })
}
