//! Matrix products. Each adds `lhs × rhs` to `sums`, whose rows lie `row_step` apart.

use std::array;

use itertools::{iproduct, izip};
use rayon::prelude::*;

/// A product with fewer multiply-adds is not worth waking a thread for.
const LEAST_SHARED: usize = 1 << 23;
/// Each part packs all of `rhs` again, which fewer rows would not repay.
const LEAST_ROWS: usize = 64;
/// One row does not repay packing a matrix of this size, as for a language model's token.
const LEAST_UNPACKED: usize = 1 << 16;
const LANES: usize = 16;

/// A view of a matrix that starts at the first of `elements`.
#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    elements: &'a [T],
    rows: usize,
    columns: usize,
    steps: [usize; 2],
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// # Panics
    /// If the rows overlap, or do not lie within `elements`.
    pub fn new(elements: &'a [T], rows: usize, columns: usize, row_step: usize) -> Self {
        assert!(fits(elements.len(), rows, columns, row_step));
        Self { elements, rows, columns, steps: [row_step, 1] }
    }

    pub fn transposed_if(self, is_transposed: bool) -> Self {
        let Self { elements, rows, columns, steps: [down, across] } = self;
        let transposed = Self { elements, rows: columns, columns: rows, steps: [across, down] };
        if is_transposed { transposed } else { self }
    }

    fn at(&self, row: usize, column: usize) -> T {
        self.elements[row * self.steps[0] + column * self.steps[1]]
    }
}

pub fn floats(lhs: Matrix<f32>, rhs: Matrix<f32>, sums: &mut [f32], row_step: usize) {
    add_scaled(1.0, lhs, rhs, sums, row_step);
}

/// As [`floats`], with the product times `factor`.
///
/// Its rows are shared among rayon's threads. matrixmultiply's own would spin beside those.
pub fn add_scaled(
    factor: f32,
    lhs: Matrix<f32>,
    rhs: Matrix<f32>,
    sums: &mut [f32],
    row_step: usize,
) {
    if lhs.rows == 1 && lhs.steps[1] == 1 && rhs.rows * rhs.columns >= LEAST_UNPACKED {
        return add_row(factor, &lhs.elements[..lhs.columns], rhs, &mut sums[..rhs.columns]);
    }
    if lhs.rows * lhs.columns * rhs.columns < LEAST_SHARED {
        return add_here(factor, lhs, rhs, sums, row_step);
    }
    let height = lhs.rows.div_ceil(rayon::current_num_threads()).max(LEAST_ROWS);
    let parts =
        sums.par_chunks_mut(height * row_step).zip((0..lhs.rows).into_par_iter().step_by(height));
    parts.for_each(|(sums, top)| {
        let (elements, rows) = (&lhs.elements[top * lhs.steps[0]..], height.min(lhs.rows - top));
        add_here(factor, Matrix { elements, rows, ..lhs }, rhs, sums, row_step);
    });
}

fn add_row(factor: f32, row: &[f32], rhs: Matrix<f32>, sums: &mut [f32]) {
    assert!(row.len() == rhs.rows);
    if rhs.steps[1] == 1 {
        for (value, line) in izip!(row, rhs.elements.chunks(rhs.steps[0])) {
            izip!(&mut *sums, line).for_each(|(sum, weight)| *sum += factor * value * weight);
        }
        return;
    }
    let (chunks, rest) = row.as_chunks::<LANES>();
    for (sum, column) in izip!(sums, rhs.elements.chunks(rhs.steps[1])) {
        let (weights, last) = column[..row.len()].as_chunks::<LANES>();
        let add = |lanes: [f32; LANES], (a, b): (&[f32; LANES], &[f32; LANES])| {
            array::from_fn(|at| lanes[at] + a[at] * b[at])
        };
        let lanes = izip!(chunks, weights).fold([0.0; LANES], add);
        *sum +=
            factor * lanes.into_iter().chain(izip!(rest, last).map(|(a, b)| a * b)).sum::<f32>();
    }
}

#[allow(unsafe_code)]
fn add_here(factor: f32, lhs: Matrix<f32>, rhs: Matrix<f32>, sums: &mut [f32], row_step: usize) {
    assert!(lhs.columns == rhs.rows && fits(sums.len(), lhs.rows, rhs.columns, row_step));
    if lhs.rows == 0 || lhs.columns == 0 || rhs.columns == 0 {
        return;
    }
    let [[lhs_down, lhs_across], [rhs_down, rhs_across]] =
        [lhs.steps, rhs.steps].map(|steps| steps.map(usize::cast_signed));
    // SAFETY: `Matrix::new` and the assertion above keep each matrix within its slice, and the
    // rows of `sums` apart. `sums` is borrowed mutably, so it overlaps neither operand.
    unsafe {
        matrixmultiply::sgemm(
            lhs.rows,
            lhs.columns,
            rhs.columns,
            factor,
            lhs.elements.as_ptr(),
            lhs_down,
            lhs_across,
            rhs.elements.as_ptr(),
            rhs_down,
            rhs_across,
            1.0,
            sums.as_mut_ptr(),
            row_step.cast_signed(),
            1,
        );
    }
}

pub fn ints(lhs: Matrix<i64>, rhs: Matrix<i64>, sums: &mut [i64], row_step: usize) {
    for (row, inner, column) in iproduct!(0..lhs.rows, 0..lhs.columns, 0..rhs.columns) {
        let sum = &mut sums[row * row_step + column];
        *sum = sum.wrapping_add(lhs.at(row, inner).wrapping_mul(rhs.at(inner, column)));
    }
}

fn fits(length: usize, rows: usize, columns: usize, row_step: usize) -> bool {
    let end = rows.saturating_sub(1).saturating_mul(row_step).saturating_add(columns);
    rows == 0 || columns == 0 || (columns <= row_step && end <= length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_row_gives_what_a_packed_product_does() {
        let values = |count| (0..count).map(|at| (at % 13) as f32 - 6.0).collect::<Vec<_>>();
        let (row, rhs) = (values(300), values(310 * 310));
        let row = Matrix::new(&row, 1, 300, 300);
        for rhs in
            [Matrix::new(&rhs, 300, 260, 263), Matrix::new(&rhs, 260, 300, 303).transposed_if(true)]
        {
            let (mut expected, mut actual) = (values(260), values(260));
            add_here(2.0, row, rhs, &mut expected, 260);
            add_scaled(2.0, row, rhs, &mut actual, 260);
            assert_eq!(actual, expected);
        }
    }

    #[test]
    fn a_product_that_threads_share_equals_one_that_they_do_not() {
        let (rows, inner, columns, row_step) = (2 * LEAST_ROWS + 3, 300, 260, 263);
        assert!(rows * inner * columns >= LEAST_SHARED);
        let values = |count| (0..count).map(|at| (at % 13) as f32 - 6.0).collect::<Vec<_>>();
        let (lhs, rhs) = (values(rows * inner), values(inner * columns));
        let rhs = Matrix::new(&rhs, inner, columns, columns);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        for lhs in [
            Matrix::new(&lhs, rows, inner, inner),
            Matrix::new(&lhs, inner, rows, rows).transposed_if(true),
        ] {
            let mut expected = values((rows - 1) * row_step + columns);
            let mut actual = expected.clone();
            add_here(2.0, lhs, rhs, &mut expected, row_step);
            pool.install(|| add_scaled(2.0, lhs, rhs, &mut actual, row_step));
            assert!(actual == expected);
        }
    }
}
