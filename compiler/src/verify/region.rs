//! A part of a graph, which can run on the emulator by itself.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::{Graph, Source};

use crate::Program;
use crate::draft::steps_to;

/// The nodes between some tensors of a program's unquantized graph, with the conversions that the
/// quantizer put before them.
#[derive(Debug, Clone)]
pub(crate) struct Region {
    pub inputs: Vec<Tensor>,
    pub outputs: Vec<Tensor>,
}

/// Each node that runs, in order, as its first output.
pub(crate) fn all_steps(graph: &Graph) -> Vec<Tensor> {
    steps_to(graph, &graph.outputs, |_| false).into_iter().collect()
}

impl Region {
    /// Its outputs are the results of `steps` that the rest of the graph needs.
    pub fn of(graph: &Graph, steps: &[Tensor]) -> Self {
        let nodes = |steps: Vec<Tensor>| steps.into_iter().filter_map(|step| graph.producer(step));
        let written: BTreeSet<_> =
            nodes(steps.to_vec()).flat_map(|it| it.outputs.clone()).collect();
        let read = nodes(steps.to_vec()).flat_map(|node| node.operands());
        let inputs = read.filter(|it| !written.contains(it) && !graph[*it].is_constant);
        let others = all_steps(graph).into_iter().filter(|step| !written.contains(step));
        let needed = nodes(others.collect()).flat_map(|node| node.operands());
        let needed: BTreeSet<_> = needed.chain(graph.outputs.iter().copied()).collect();
        Self {
            inputs: inputs.unique().collect(),
            outputs: (&written & &needed).into_iter().collect(),
        }
    }

    /// Its nodes, as [`all_steps`] gives them.
    pub fn steps(&self, graph: &Graph) -> Vec<Tensor> {
        steps_to(graph, &self.outputs, |tensor| self.inputs.contains(&tensor)).into_iter().collect()
    }

    /// The same part of `graph`, in which each tensor has been replaced by its successor.
    pub fn moved(&self, graph: &Graph, successors: &HashMap<Tensor, Tensor>) -> Self {
        let moved = |tensors: &[Tensor]| {
            tensors.iter().map(|it| *successors.get(it).unwrap_or(it)).collect_vec()
        };
        let ends = Self { inputs: moved(&self.inputs), outputs: moved(&self.outputs) };
        Self::of(graph, &ends.steps(graph))
    }

    /// As a graph of its own, with the ids and the encodings that its tensors have in `program`.
    pub fn cut_from(&self, program: &Program) -> Graph {
        let (whole, unquantized) = (&program.graph, &program.unquantized().graph);
        let returned = |&output: &Tensor| {
            let position = unquantized.outputs.iter().position(|&own| own == output);
            position.map_or(output, |at| whole.outputs[at])
        };
        let outputs = self.outputs.iter().map(returned).collect();
        let mut graph = Graph { inputs: self.inputs.clone(), outputs, ..whole.clone() };
        for input in &self.inputs {
            graph.values[input.0].source = Source::Input(input.0.to_string());
        }
        graph
    }
}
