//! Rounds one layer's weight so that its output, and not each weight, is nearest to the exact one.
//!
//! The error of each row is fed to the rows that are still to be rounded, as in GPTQ. The layer's
//! inputs carry the noise of the layers before it, and its targets do not, so the same solution also
//! makes up for some of that. The bias is one more row, whose input is 1 and which is not rounded.

use itertools::{Itertools, izip};
use qnnspec_cpu::gemm::{Matrix, add_scaled};
use qnnspec_cpu::least_squares::Cholesky;
use qnnspec_graph::qnn::Encoding;
use rayon::prelude::*;

use super::layer::Layer;
use super::range::last_symmetric_code;

/// So many output channels are solved at once.
const COLUMNS: usize = 1024;
/// The samples are believed less, the more unknowns there are for each pixel. With very few, the
/// result is that of rounding to nearest.
const LEAST_DOUBT: f32 = 0.01;
const DOUBT_PER_UNKNOWN: f32 = 0.5;
const MOST_DOUBT: f32 = 100.0;
/// So many inputs stand for all, when their correlations are judged.
const COMPARED: usize = 32;
/// An input that they left silent is taken to have this share of the mean energy.
const LEAST_ENERGY: f32 = 0.1;

/// What a layer read and what it should have given, at some pixels.
pub(super) struct Rows {
    /// For each group, a matrix with a row for each pixel and a column for each row of the weight.
    pub inputs: Vec<Vec<f32>>,
    /// A row of all output channels for each pixel.
    pub targets: Vec<f32>,
}

pub(super) struct Fit {
    /// In the order of the weight's elements.
    pub codes: Vec<i8>,
    /// Empty if the layer has none.
    pub bias: Vec<f32>,
}

/// `None` if the samples hold values that are not finite.
pub(super) fn fit(
    layer: &Layer,
    weight: &[f32],
    bias: &[f32],
    encoding: &Encoding,
    rows: Rows,
) -> Option<Fit> {
    let problem = Problem { layer, weight, bias, encoding, targets: &rows.targets };
    let solve = |(group, inputs): (usize, Vec<f32>)| {
        let inputs = Inputs::new(inputs, layer.depth(), !bias.is_empty())?;
        let outputs = (group * layer.group_outputs()..).take(layer.group_outputs()).collect_vec();
        let parts = outputs
            .par_chunks(COLUMNS)
            .map(|own| problem.solve(&inputs, own[0]..own[0] + own.len()));
        parts.collect::<Option<Vec<_>>>()
    };
    let parts: Option<Vec<_>> = rows.inputs.into_par_iter().enumerate().map(solve).collect();
    let mut fit = Fit { codes: vec![0; weight.len()], bias: Vec::new() };
    for (outputs, own) in parts?.into_iter().flatten() {
        for (row, codes) in own.codes.chunks(outputs.len()).enumerate() {
            izip!(outputs.clone(), codes)
                .for_each(|(at, &code)| fit.codes[layer.place(row, at)] = code);
        }
        fit.bias.extend(own.bias);
    }
    Some(fit)
}

/// One group's inputs, with their columns in the reverse of the order in which they are rounded.
struct Inputs {
    /// The weight's row for each column, or `None` for the bias.
    order: Vec<Option<usize>>,
    values: Vec<f32>,
    count: usize,
    cholesky: Cholesky,
}

impl Inputs {
    fn new(values: Vec<f32>, depth: usize, has_bias: bool) -> Option<Self> {
        let (count, mut energies) = (values.len() / depth, vec![0.0; depth]);
        for row in values.chunks(depth) {
            izip!(&mut energies, row).for_each(|(energy, value)| *energy += value * value);
        }
        // The strongest inputs are rounded first, while the most rows are left to make up for them.
        let rows = (0..depth).sorted_by(|&a, &b| energies[a].total_cmp(&energies[b]));
        let order = has_bias.then_some(None).into_iter().chain(rows.map(Some)).collect_vec();
        let mut ordered = Vec::with_capacity(count * order.len());
        for row in values.chunks(depth) {
            ordered.extend(order.iter().map(|column| column.map_or(1.0, |at| row[at])));
        }
        drop(values);

        let mean = energies.iter().sum::<f32>() / depth as f32;
        let doubt = LEAST_DOUBT + DOUBT_PER_UNKNOWN * order.len() as f32 / count as f32;
        let chance = doubt_of_correlations(&ordered, order.len());
        let damping = |column: &Option<usize>| match *column {
            Some(at) => doubt.max(chance) * (energies[at] + LEAST_ENERGY * mean) + f32::EPSILON,
            None => doubt * count as f32,
        };
        let cholesky =
            Cholesky::of(&ordered, order.len(), &order.iter().map(damping).collect_vec())?;
        Some(Self { order, values: ordered, count, cholesky })
    }
}

/// Error feedback lives on correlations among the inputs. This is the share of them that chance
/// explains, over the share that it does not, as in the shrinkage of Ledoit and Wolf.
fn doubt_of_correlations(values: &[f32], width: usize) -> f32 {
    let columns = (0..width).rev().step_by(width.div_ceil(COMPARED)).collect_vec();
    // A row at a time, the sums do not wait for each other, and vectorize.
    let (mut dots, mut picked) = ([[0.0_f32; COMPARED]; COMPARED], [0.0; COMPARED]);
    for row in values.chunks(width) {
        izip!(&mut picked, &columns).for_each(|(value, &at)| *value = row[at]);
        let lanes = &picked.as_chunks::<4>().0[..columns.len().div_ceil(4)];
        for (dots, own) in izip!(&mut dots, &picked[..columns.len()]) {
            for (sums, others) in izip!(dots.as_chunks_mut::<4>().0, lanes) {
                *sums = std::array::from_fn(|at| sums[at] + own * others[at]);
            }
        }
    }
    let pairs = (0..columns.len()).filter(|&at| dots[at][at] > 0.0).tuple_combinations();
    let squares = pairs.map(|(a, b)| dots[a][b].powi(2) / dots[a][a] / dots[b][b]).collect_vec();
    let over_chance =
        squares.iter().sum::<f32>() / squares.len() as f32 * (values.len() / width) as f32;
    (over_chance - 1.0).max(1.0 / MOST_DOUBT).recip()
}

#[derive(Clone, Copy)]
struct Problem<'a> {
    layer: &'a Layer,
    weight: &'a [f32],
    bias: &'a [f32],
    encoding: &'a Encoding,
    targets: &'a [f32],
}

impl Problem<'_> {
    /// The codes are a matrix, of the weight's rows and these outputs.
    fn solve(
        &self,
        inputs: &Inputs,
        outputs: std::ops::Range<usize>,
    ) -> Option<(std::ops::Range<usize>, Fit)> {
        let (Self { layer, weight, bias, encoding, targets }, width) = (*self, outputs.len());
        let (Inputs { order, count, .. }, size) = (inputs, inputs.order.len());
        let x = Matrix::new(&inputs.values, *count, size, size);
        let mut exact = Vec::with_capacity(size * width);
        for column in order {
            exact.extend(
                outputs
                    .clone()
                    .map(|at| column.map_or_else(|| bias[at], |row| weight[layer.place(row, at)])),
            );
        }
        let targets = targets.chunks(layer.outputs).flat_map(|row| &row[outputs.clone()]);
        let (mut misses, mut changes) = (targets.copied().collect_vec(), vec![0.0; size * width]);
        add_scaled(-1.0, x, Matrix::new(&exact, size, width, width), &mut misses, width);
        // With fewer pixels than unknowns, most of what they miss is chance.
        let trust = *count as f32 / (count + size) as f32;
        add_scaled(
            trust,
            x.transposed_if(true),
            Matrix::new(&misses, *count, width, width),
            &mut changes,
            width,
        );
        if !changes.iter().all(|change| change.is_finite()) {
            return None;
        }

        let (first, last) = (*encoding.codes().start() as f32, last_symmetric_code(encoding.bits));
        let (mut fit, mut scales) =
            (Fit { codes: vec![0; layer.depth() * width], bias: Vec::new() }, Vec::new());
        inputs.cholesky.solve_rounding(&mut changes, |column, changes| {
            let exact = &exact[column * width..][..width];
            let Some(row) = order[column] else {
                return fit
                    .bias
                    .extend(izip!(exact, &*changes).map(|(bias, change)| bias + change));
            };
            encoding.scales_of_row(row, outputs.clone(), &mut scales);
            for (change, exact, scale, code) in
                izip!(changes, exact, &scales, &mut fit.codes[row * width..])
            {
                let steps = ((exact + *change) / scale).clamp(first, last);
                *code = (steps + 0.5_f32.copysign(steps)) as i8;
                *change = f32::from(*code) * scale - exact;
            }
        });
        Some((outputs, fit))
    }
}
