//! Walks over tensors by their strides.

use std::array;

/// A run of elements in each of `N` tensors.
#[derive(Clone, Copy)]
pub struct Run<const N: usize> {
    pub starts: [usize; N],
    pub steps: [usize; N],
    pub length: usize,
}

/// Visits the places of `shape` in row-major order, in runs that are as long as the strides allow.
pub fn for_runs<const N: usize>(
    shape: &[usize],
    strides: [&[usize]; N],
    mut visit: impl FnMut(Run<N>),
) {
    if shape.contains(&0) {
        return;
    }
    let mut outer = merged_axes(shape, strides);
    let (length, steps) = outer.pop().unwrap_or((1, [1; N]));
    let mut counters = vec![0; outer.len()];
    let mut starts = [0; N];
    'runs: loop {
        visit(Run { starts, steps, length });
        for (counter, &(size, steps)) in counters.iter_mut().zip(&outer).rev() {
            if *counter + 1 < size {
                *counter += 1;
                starts = array::from_fn(|at| starts[at] + steps[at]);
                continue 'runs;
            }
            starts = array::from_fn(|at| starts[at] - steps[at] * *counter);
            *counter = 0;
        }
        return;
    }
}

/// Visits each place of `shape` in row-major order, with its offset in each tensor.
pub fn for_places<const N: usize>(
    shape: &[usize],
    strides: [&[usize]; N],
    mut visit: impl FnMut([usize; N]),
) {
    for_runs(shape, strides, |Run { starts, steps, length }| {
        for place in 0..length {
            visit(array::from_fn(|at| starts[at] + place * steps[at]));
        }
    });
}

/// The size and the strides of each axis, once those of size 1 are dropped and neighbours that
/// continue each other in every tensor are one.
pub fn merged_axes<const N: usize>(
    shape: &[usize],
    strides: [&[usize]; N],
) -> Vec<(usize, [usize; N])> {
    let mut axes: Vec<(usize, [usize; N])> = Vec::new();
    for (axis, &size) in shape.iter().enumerate().filter(|&(_, &size)| size != 1) {
        let steps = strides.map(|strides| strides[axis]);
        match axes.last_mut() {
            Some(last) if last.1 == steps.map(|step| step * size) => *last = (last.0 * size, steps),
            _ => axes.push((size, steps)),
        }
    }
    axes
}

/// The strides of a row-major tensor.
pub fn dense(shape: &[usize]) -> Vec<usize> {
    (1..=shape.len()).map(|after| shape[after..].iter().product()).collect()
}

/// The strides that read a row-major tensor as if it were broadcast to `rank` axes.
pub fn broadcast(shape: &[usize], rank: usize) -> Vec<usize> {
    let own = shape.iter().zip(dense(shape)).map(|(&size, step)| if size == 1 { 0 } else { step });
    std::iter::repeat_n(0, rank - shape.len()).chain(own).collect()
}

/// The size of `axis`, and how many elements each of its places has. Rank 0 has an axis of size 1.
pub fn length_and_step(shape: &[usize], axis: usize) -> (usize, usize) {
    (shape.get(axis).copied().unwrap_or(1), shape.iter().skip(axis + 1).product())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offsets(shape: &[usize], strides: &[usize]) -> Vec<usize> {
        let mut offsets = Vec::new();
        for_places(shape, [strides], |[at]| offsets.push(at));
        offsets
    }

    #[test]
    fn walks_in_row_major_order() {
        assert_eq!(offsets(&[2, 1, 3], &[1, 9, 2]), [0, 2, 4, 1, 3, 5]);
        assert_eq!(offsets(&[2, 2, 2], &broadcast(&[2, 1], 3)), [0, 0, 1, 1, 0, 0, 1, 1]);
        assert_eq!(offsets(&[], &[]), [0]);
        assert_eq!(offsets(&[2, 0], &[0, 1]), [0; 0]);
    }

    #[test]
    fn axes_merge_only_where_every_tensor_allows() {
        let axes = merged_axes(&[2, 3, 4], [&dense(&[2, 3, 4]), &broadcast(&[4], 3)]);
        assert_eq!(axes, [(6, [4, 0]), (4, [1, 1])]);
    }
}
