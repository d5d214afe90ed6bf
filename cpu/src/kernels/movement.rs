//! Ops that move elements to places that the shapes and params decide.

use itertools::{Itertools, iproduct};
use qnnspec_graph::{Array, TensorType};

use super::{Kernel, Outputs, single};
use crate::number::Number;
use crate::op::Op;
use crate::strides::{Run, dense, for_places, for_runs, length_and_step, merged_axes};

/// The side of the squares that a transposition copies, so that both ends stay in the cache.
const BLOCK: usize = 32;

pub fn find(name: &str) -> Option<Kernel> {
    Some(match name {
        "Reshape" => |op| Ok(vec![op.input("input").elements().clone()]),
        "Transpose" => by_dtype!("input", transpose),
        "DepthToSpace" => depth_to_space,
        "SpaceToDepth" => space_to_depth,
        "Concat" => by_dtype!("inputs", concat),
        "StridedSlice" => by_dtype!("input", slice),
        "Tile" => by_dtype!("input", tile),
        "Pad" => by_dtype!("input", pad),
        "EdgePad" => by_dtype!("input", pad_from_inside, |at, last| at.clamp(0, last)),
        "MirrorPad" => {
            by_dtype!("input", pad_from_inside, |at, last| last - (last - at.abs()).abs())
        }
        _ => return None,
    })
}

fn transpose<T: Number>(op: &Op) -> Outputs {
    single(permuted(op.elements::<T>("input"), op.shape("input"), &op.sizes("perm")))
}

fn depth_to_space(op: &Op) -> Outputs {
    let split =
        [&op.shape("input")[..3], &op.output().shape[3..], &op.sizes("block_size")].concat();
    single(permuted(op.elements::<f32>("input"), &split, &[0, 1, 4, 2, 5, 3]))
}

fn space_to_depth(op: &Op) -> Outputs {
    let (output, block) = (&op.output().shape, op.sizes("block_size"));
    let split = [output[0], output[1], block[0], output[2], block[1], op.shape("input")[3]];
    single(permuted(op.elements::<f32>("input"), &split, &[0, 1, 3, 5, 2, 4]))
}

fn concat<T: Number>(op: &Op) -> Outputs {
    let output = op.output();
    let outer: usize = output.shape[..op.size("axis")].iter().product();
    let parts = op.inputs("inputs").into_iter().map(T::of).collect_vec();
    let mut joined = Vec::with_capacity(output.numel());
    for (row, part) in iproduct!(0..outer, &parts) {
        let width = part.len() / outer;
        joined.extend_from_slice(&part[row * width..][..width]);
    }
    single(joined)
}

fn slice<T: Number>(op: &Op) -> Outputs {
    let ranges = op.sizes("ranges");
    let axes = || ranges.chunks(3).zip(dense(op.shape("input")));
    let first: usize = axes().map(|(range, step)| range[0] * step).sum();
    let strides = axes().map(|(range, step)| range[2] * step).collect_vec();
    single(strided(&op.elements::<T>("input")[first..], &op.output().shape, &strides))
}

/// Reads each axis as two: the copy, with a stride of 0, and the place within it.
fn tile<T: Number>(op: &Op) -> Outputs {
    let own = op.shape("input");
    let shape = op.sizes("multiples").into_iter().interleave(own.iter().copied()).collect_vec();
    let strides = dense(own).into_iter().flat_map(|step| [0, step]).collect_vec();
    single(strided(op.elements::<T>("input"), &shape, &strides))
}

fn pad<T: Number>(op: &Op) -> Outputs {
    let (input, shape) = (op.elements::<T>("input"), op.shape("input"));
    let element = TensorType { dtype: op.output().dtype, shape: Vec::new() };
    let fill = Array::from_scalars(element, std::iter::once(op.number("pad_constant_value")));
    let mut padded = vec![T::of(&fill)[0]; op.output().numel()];
    let strides = dense(&op.output().shape);
    let pads = op.sizes("pad_amount");
    let first: usize = pads.chunks(2).zip(&strides).map(|(pad, step)| pad[0] * step).sum();
    for_places(shape, [&dense(shape), &strides], |[from, to]| padded[first + to] = input[from]);
    single(padded)
}

/// `source` maps a place, counted from the first real element, to one from 0 to the last.
fn pad_from_inside<T: Number>(op: &Op, source: fn(i64, i64) -> i64) -> Outputs {
    let shape = op.shape("input");
    let mut padded = op.elements::<T>("input").to_vec();
    for (axis, pad) in op.sizes("pad_amount").chunks(2).enumerate() {
        let (length, step) = length_and_step(shape, axis);
        let places = -(pad[0] as i64)..(length + pad[1]) as i64;
        let sources = places.map(|at| source(at, length as i64 - 1) as usize).collect_vec();
        padded = picked(&padded, length, step, &sources);
    }
    single(padded)
}

/// The slices at `places` of an axis with this length and step, none of which may be 0.
pub fn picked<T: Copy>(input: &[T], length: usize, step: usize, places: &[usize]) -> Vec<T> {
    let mut picked = Vec::with_capacity(input.len() / length * places.len());
    for (block, place) in iproduct!(input.chunks(length * step), places) {
        picked.extend_from_slice(&block[place * step..][..step]);
    }
    picked
}

fn strided<T: Copy>(input: &[T], shape: &[usize], strides: &[usize]) -> Vec<T> {
    let mut output = Vec::with_capacity(shape.iter().product());
    for_runs(shape, [strides], |Run { starts: [start], steps: [step], length }| match step {
        1 => output.extend_from_slice(&input[start..][..length]),
        _ => output.extend((0..length).map(|at| input[start + at * step])),
    });
    output
}

pub fn permuted<T: Number>(input: &[T], shape: &[usize], perm: &[usize]) -> Vec<T> {
    let permute = |items: &[usize]| perm.iter().map(|&axis| items[axis]).collect_vec();
    let (sizes, strides) = (permute(shape), permute(&dense(shape)));
    let mut outer = merged_axes(&sizes, [&strides, &dense(&sizes)]);
    let Some((columns, [column_step, _])) = outer.pop().filter(|&(_, [step, _])| step != 1) else {
        return strided(input, &sizes, &strides);
    };
    let dense_axis = outer.iter().position(|&(_, [step, _])| step == 1);
    let (rows, [_, row_step]) = outer.remove(dense_axis.expect("some axis is the input's last"));
    let (sizes, from, to): (Vec<_>, Vec<_>, Vec<_>) =
        outer.into_iter().map(|(size, [from, to])| (size, from, to)).multiunzip();

    let mut output = vec![T::default(); input.len()];
    for_places(&sizes, [&from, &to], |[from, to]| {
        for (top, left) in iproduct!((0..rows).step_by(BLOCK), (0..columns).step_by(BLOCK)) {
            for row in top..rows.min(top + BLOCK) {
                let line = &mut output[to + row * row_step..][left..columns.min(left + BLOCK)];
                for (column, element) in (left..).zip(line) {
                    *element = input[from + row + column * column_step];
                }
            }
        }
    });
    output
}
