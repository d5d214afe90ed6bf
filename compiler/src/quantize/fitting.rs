//! Fits the layers of a quantized program one after another.
//!
//! All samples go through the graph together, node by node, both exactly and quantized. So each
//! layer is fitted to the inputs that the fitted layers before it really give.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use qnnspec_cpu::{Constants, evaluate, run_part};
use qnnspec_graph::qnn::{Graph, Node, NodeId};
use qnnspec_graph::{Array, Result, Tensor};
use rayon::prelude::*;

use super::Plan;
use super::feedback::{self, Rows};
use super::layer::{Layer, floats};
use super::refined::FittedLayer;
use crate::measure::{Pair, Sums, UNLIMITED};
use crate::simulate::Simulation;
use crate::{Program, Progress};

/// The matrix to factor is the square of this, at 256 MiB.
const MOST_DEPTH: usize = 8192;
/// Of the inputs or the targets that are kept of one layer, at 256 MiB.
const MOST_ELEMENTS: usize = 1 << 26;
/// More pixels than these tell little more.
const PIXELS_PER_ROW: usize = 8;
const LEAST_PIXELS: usize = 4096;

pub(super) struct Fitted {
    pub layers: Vec<FittedLayer>,
    /// The error of each output that remains on the samples.
    pub errors: Vec<Sums>,
}

/// `program` has its encodings, and `samples` the shapes that its graph takes. The layers of these
/// names are `settled`, and stay as they are.
pub(super) fn run(
    program: &Program,
    samples: &[Vec<Array>],
    settled: &HashMap<String, FittedLayer>,
    progress: &dyn Fn(Progress),
) -> Result<Fitted> {
    let (graph, plan) = (&program.graph, Plan::of(program.unquantized()));
    let is_worth = |layer: &Layer| layer.weight_bits <= 8 && layer.depth() <= MOST_DEPTH;
    let layers = plan.layers()?.into_iter().filter(is_worth);
    let layers: HashMap<Tensor, Layer> = layers.map(|it| (it.output, it)).collect();
    let simulation = Simulation::new(graph, program.target());
    let round = |tensor: Tensor, array: Array| simulation.round(tensor, &array);
    let mut exact = Stream::new(plan.graph, samples, |_, array| array);
    let mut rounded = Stream::new(graph, samples, round);

    let mut fitted = Vec::new();
    for node in graph.live_nodes().into_iter().map(|id| &graph[id]) {
        let output = node.outputs[0];
        // A conversion has no twin among the exact nodes.
        if let Some(twin) =
            plan.graph.values.get(output.0).and(Some(output)).and_then(|it| plan.graph.producer(it))
        {
            exact.step(twin, HashMap::new(), |_, array| array)?;
        }
        let mut constants = HashMap::new();
        if let Some(layer) = layers.get(&output) {
            progress(Progress::Fitting { done: fitted.len(), total: layers.len() });
            let at = |port: usize| node.inputs[port].tensors().pop();
            let (input, weight) = (at(layer.ports.input), at(layer.ports.weight));
            let (input, weight) = input.zip(weight).expect("quantizing keeps a node's inputs");
            let (name, usual) = (&plan.activations[&output].name, graph[weight].encoding.as_ref());
            let known = settled.get(name).and_then(|own| {
                Some((
                    own.clone(),
                    own.encoding(layer, usual?.axis, plan.lowering.formats.block_size)?,
                ))
            });
            let found = match usual.filter(|it| known.is_none() && it.scales.len() == layer.outputs)
            {
                Some(encoding) => {
                    let rows =
                        rows(graph, node, layer, &rounded.values[&input], &exact.values[&output]);
                    let bias = layer.bias.map(|bias| evaluate(plan.graph, bias)).transpose()?;
                    let (values, bias) =
                        (evaluate(graph, weight)?, bias.as_ref().map_or(&[][..], floats));
                    let fit = feedback::fit(layer, floats(&values), bias, encoding, rows);
                    fit.map(|fit| (FittedLayer::new(name, encoding, fit), encoding.clone()))
                }
                None => known,
            };
            if let Some((own, encoding)) = found {
                constants.insert(weight, own.weight(&graph[weight].ty, &encoding));
                let own_bias =
                    |it: Tensor| (it, Array::new(graph[it].ty.clone(), own.bias.clone()));
                constants.extend(layer.ports.bias.and_then(at).map(own_bias));
                fitted.push(own);
            }
        }
        rounded.step(node, constants, round)?;
    }
    let error = |(own, wanted): (&Tensor, &Tensor)| {
        let pairs = rounded.values.get(own).zip(exact.values.get(wanted)).map(|(a, b)| izip!(a, b));
        pairs.into_iter().flatten().fold(Sums::default(), |mut all, (own, wanted)| {
            all += Pair::new(own, wanted, wanted, UNLIMITED).sums();
            all
        })
    };
    Ok(Fitted {
        layers: fitted,
        errors: izip!(&graph.outputs, &plan.graph.outputs).map(error).collect(),
    })
}

/// The most bytes that one sample's values take at any time, in one stream.
pub(super) fn bytes_per_sample(graph: &Graph) -> usize {
    let (last_reads, bytes) =
        (last_reads(graph), |it: &Tensor| graph[*it].ty.numel() * size_of::<f32>());
    let mut alive: usize = graph.inputs.iter().map(bytes).sum();
    let mut most = alive;
    for id in graph.live_nodes() {
        alive += graph[id].outputs.iter().map(bytes).sum::<usize>();
        most = most.max(alive);
        let ended = graph[id].operands().unique().filter(|it| last_reads.get(it) == Some(&id));
        alive -= ended.map(|it| bytes(&it)).sum::<usize>();
    }
    most
}

/// For each computed tensor but the outputs, the last node to read it.
fn last_reads(graph: &Graph) -> HashMap<Tensor, NodeId> {
    let reads =
        graph.live_nodes().into_iter().flat_map(|id| graph[id].operands().map(move |it| (it, id)));
    reads.filter(|(it, _)| !graph[*it].is_constant && !graph.outputs.contains(it)).collect()
}

/// The values of all samples that are still to be read.
struct Stream<'g> {
    graph: &'g Graph,
    values: HashMap<Tensor, Vec<Array>>,
    last_reads: HashMap<Tensor, NodeId>,
}

impl<'g> Stream<'g> {
    fn new(
        graph: &'g Graph,
        samples: &[Vec<Array>],
        round: impl Fn(Tensor, Array) -> Array,
    ) -> Self {
        let column = |(at, &input): (usize, &Tensor)| {
            (input, samples.iter().map(|sample| round(input, sample[at].clone())).collect())
        };
        Self {
            graph,
            values: graph.inputs.iter().enumerate().map(column).collect(),
            last_reads: last_reads(graph),
        }
    }

    /// Runs a node, with some of its constants `replaced`.
    fn step(
        &mut self,
        node: &Node,
        mut replaced: HashMap<Tensor, Array>,
        round: impl Fn(Tensor, Array) -> Array + Sync,
    ) -> Result<()> {
        let graph = self.graph;
        let constant = |it: Tensor| {
            let array = replaced.remove(&it).map_or_else(|| evaluate(graph, it), Ok)?;
            Ok((it, round(it, array)))
        };
        let constants = node.operands().unique().filter(|&it| graph[it].is_constant).map(constant);
        let constants: HashMap<Tensor, Array> = constants.collect::<Result<_>>()?;
        let operands = node.operands().collect_vec();
        let run = |sample: usize| {
            let computed = |it: Tensor| self.values.get(&it).filter(|_| operands.contains(&it));
            let given = |it: Tensor| constants.get(&it).or_else(|| Some(&computed(it)?[sample]));
            let arrays = run_part(&mut Constants::passing(graph), &node.outputs, given, |_, _| {})?;
            Ok(izip!(&node.outputs, arrays).map(|(&it, array)| round(it, array)).collect_vec())
        };
        let samples = self.values.values().next().map_or(0, Vec::len);
        let results: Vec<Vec<Array>> =
            (0..samples).into_par_iter().map(run).collect::<Result<_>>()?;
        for (at, &output) in node.outputs.iter().enumerate() {
            self.values.insert(output, results.iter().map(|own| own[at].clone()).collect());
        }
        let is_last =
            |it: &Tensor| self.last_reads.get(it).is_some_and(|&id| std::ptr::eq(&graph[id], node));
        operands.iter().filter(|it| is_last(it)).for_each(|it| drop(self.values.remove(it)));
        Ok(())
    }
}

/// A seeded choice of each sample's pixels.
fn rows(graph: &Graph, node: &Node, layer: &Layer, inputs: &[Array], outputs: &[Array]) -> Rows {
    let (depth, group_channels) = (layer.depth(), layer.group_channels());
    let most = MOST_ELEMENTS / layer.outputs.max(depth * layer.groups);
    let wanted = (PIXELS_PER_ROW * depth).max(LEAST_PIXELS).min(most);
    let pixels = graph[layer.output].ty.numel() / layer.outputs;
    let each = wanted.div_ceil(inputs.len()).clamp(1, pixels);
    let taps = qnnspec_cpu::taps(graph, node, inputs[0].shape(), &graph[layer.weight].ty.shape);

    let count = each * inputs.len();
    let mut rows = Rows {
        inputs: vec![vec![0.0; count * depth]; layer.groups],
        targets: Vec::with_capacity(count * layer.outputs),
    };
    let mut random = fastrand::Rng::with_seed(0);
    for (sample, (input, output)) in izip!(inputs, outputs).enumerate() {
        for (row, pixel) in (sample * each..).zip(random.choose_multiple(0..pixels, each)) {
            rows.targets.extend(&floats(output)[pixel * layer.outputs..][..layer.outputs]);
            taps(pixel, &mut |tap, read| {
                let channels = floats(input)[read * layer.channels..].chunks(group_channels);
                for (matrix, own) in izip!(&mut rows.inputs, channels) {
                    matrix[row * depth + tap * group_channels..][..group_channels]
                        .copy_from_slice(own);
                }
            });
        }
    }
    rows
}
