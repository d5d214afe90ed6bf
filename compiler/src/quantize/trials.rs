//! Runs of the exact graph in which some values are changed, and what that does to its outputs.

use std::collections::HashMap;

use itertools::izip;
use qnnspec_cpu::{Constants, run_observed, run_part};
use qnnspec_graph::qnn::{Encoding, Graph};
use qnnspec_graph::{Array, Result, Tensor};
use rayon::prelude::*;

use crate::measure::{Sums, errors_of};

/// No search by trials takes more multiply-adds than this.
pub(super) const MOST_WORK: u64 = 1_000_000_000_000;
/// Exact values are kept up to this size, so that a trial need not start at the inputs.
const MOST_KEPT_BYTES: usize = 1 << 28;

pub(super) struct Trials<'a> {
    graph: &'a Graph,
    /// Those that some node reads.
    constants: HashMap<Tensor, Array>,
    /// In the shapes that the graph takes.
    samples: &'a [Vec<Array>],
    exact: Vec<Vec<Array>>,
    /// For each sample, the exact values of the first tensors.
    kept: Vec<HashMap<Tensor, Array>>,
}

impl<'a> Trials<'a> {
    pub fn new(graph: &'a Graph, samples: &'a [Vec<Array>]) -> Result<Self> {
        let (mut known, mut constants) = (Constants::new(graph), HashMap::new());
        let run = |sample: &Vec<Array>| {
            let (mut kept, mut bytes) = (HashMap::new(), 0);
            let outputs = run_observed(&mut known, sample, |tensor, array| {
                if graph[tensor].is_constant {
                    constants.insert(tensor, array.clone());
                } else {
                    bytes += samples.len() * array.ty().numel() * size_of::<f32>();
                    kept.extend((bytes <= MOST_KEPT_BYTES).then(|| (tensor, array.clone())));
                }
            });
            outputs.map(|outputs| (outputs, kept))
        };
        let (exact, kept) = samples.iter().map(run).collect::<Result<_>>()?;
        Ok(Self { graph, constants, samples, exact, kept })
    }

    /// The sum of the outputs' noise, each as a share of its signal, if some tensors are rounded.
    pub fn noise(
        &self,
        count: usize,
        encodings: &HashMap<Tensor, Encoding>,
        is_rounded: impl Fn(&Tensor) -> bool + Sync,
    ) -> Result<f64> {
        let round = |tensor, array: &mut Array| {
            if let Some(encoding) = encodings.get(&tensor).filter(|_| is_rounded(&tensor)) {
                *array = encoding.round(array);
            }
        };
        let first = encodings.keys().copied().filter(&is_rounded).min().unwrap_or(Tensor(0));
        Ok(self.errors(count, first, round)?.iter().map(Sums::relative_noise).sum())
    }

    /// For each output, over the first `count` samples. No tensor before `first` is changed.
    pub fn errors(
        &self,
        count: usize,
        first: Tensor,
        change: impl Fn(Tensor, &mut Array) + Sync,
    ) -> Result<Vec<Sums>> {
        let graph = self.graph;
        let run = |at: usize| {
            let (sample, kept) = (&self.samples[at], &self.kept[at]);
            let input =
                |tensor| graph.inputs.iter().position(|&it| it == tensor).map(|at| &sample[at]);
            let unchanged = |tensor| kept.get(&tensor).filter(|_| tensor < first);
            let given = |tensor| {
                self.constants.get(&tensor).or_else(|| input(tensor)).or_else(|| unchanged(tensor))
            };
            Ok(errors_of(
                &run_part(&mut Constants::passing(graph), &graph.outputs, given, &change)?,
                &self.exact[at],
            ))
        };
        let each: Vec<_> =
            (0..count.min(self.samples.len())).into_par_iter().map(run).collect::<Result<_>>()?;
        let mut totals = vec![Sums::default(); graph.outputs.len()];
        each.into_iter()
            .for_each(|own| izip!(&mut totals, own).for_each(|(total, own)| *total += own));
        Ok(totals)
    }
}
