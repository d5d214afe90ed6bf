//! Runs of the exact graph in which some values are changed, and what that does to its outputs.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use qnnspec_cpu::{Constants, run_observed, run_part};
use qnnspec_graph::qnn::{Encoding, Graph};
use qnnspec_graph::{Array, Result, Tensor};
use rayon::prelude::*;

use crate::measure::{Sums, errors_of};

/// No search by trials takes more multiply-adds than this.
pub(super) const MOST_WORK: u64 = 1_000_000_000_000;

pub(super) struct Trials<'a> {
    graph: &'a Graph,
    /// Those that some node reads.
    constants: HashMap<Tensor, Array>,
    /// In the shapes that the graph takes.
    samples: &'a [Vec<Array>],
    exact: Vec<Vec<Array>>,
}

impl<'a> Trials<'a> {
    pub fn new(graph: &'a Graph, samples: &'a [Vec<Array>]) -> Result<Self> {
        let (mut known, mut constants) = (Constants::new(graph), HashMap::new());
        let run = |sample: &Vec<Array>| {
            run_observed(&mut known, sample, |tensor, array| {
                constants.extend(graph[tensor].is_constant.then(|| (tensor, array.clone())));
            })
        };
        let exact = samples.iter().map(run).try_collect()?;
        Ok(Self { graph, constants, samples, exact })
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
        Ok(self.errors(count, round)?.iter().map(Sums::relative_noise).sum())
    }

    /// For each output, over the first `count` samples.
    pub fn errors(
        &self,
        count: usize,
        change: impl Fn(Tensor, &mut Array) + Sync,
    ) -> Result<Vec<Sums>> {
        let graph = self.graph;
        let run = |(sample, exact): (&Vec<Array>, &Vec<Array>)| {
            let input =
                |tensor| graph.inputs.iter().position(|&it| it == tensor).map(|at| &sample[at]);
            let given = |tensor| self.constants.get(&tensor).or_else(|| input(tensor));
            Ok(errors_of(
                &run_part(&mut Constants::passing(graph), &graph.outputs, given, &change)?,
                exact,
            ))
        };
        let each: Vec<_> =
            self.samples.par_iter().zip(&self.exact).take(count).map(run).collect::<Result<_>>()?;
        let mut totals = vec![Sums::default(); graph.outputs.len()];
        each.into_iter()
            .for_each(|own| izip!(&mut totals, own).for_each(|(total, own)| *total += own));
        Ok(totals)
    }
}
