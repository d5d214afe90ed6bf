//! Cuts a graph whose weights are too large for one context into parts, where little passes between.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::{Graph, Node, Source};

use crate::device::bytes_of;
use crate::{Program, size};

/// A buffer of one call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Slot {
    /// By its position among the graph's.
    Input(usize),
    Output(usize),
    /// One part writes it, and later ones read it.
    Between(Tensor),
}

#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
}

impl Slot {
    pub fn tensor(self, graph: &Graph) -> Tensor {
        match self {
            Self::Input(at) => graph.inputs[at],
            Self::Output(at) => graph.outputs[at],
            Self::Between(tensor) => tensor,
        }
    }

    /// A context binary has no empty tensors.
    pub fn filled(slots: &[Self], graph: &Graph) -> Vec<Self> {
        slots.iter().copied().filter(|it| graph[it.tensor(graph)].ty.numel() > 0).collect()
    }
}

impl Part {
    pub fn whole(graph: &Graph) -> Self {
        Self {
            inputs: (0..graph.inputs.len()).map(Slot::Input).collect(),
            outputs: (0..graph.outputs.len()).map(Slot::Output).collect(),
        }
    }

    pub fn cut_from<'g>(&self, whole: &'g Graph) -> Cow<'g, Graph> {
        let tensors = |slots: &[Slot]| slots.iter().map(|it| it.tensor(whole)).collect_vec();
        let (inputs, outputs) = (tensors(&self.inputs), tensors(&self.outputs));
        if inputs == whole.inputs && outputs == whole.outputs {
            return Cow::Borrowed(whole);
        }
        let mut graph = Graph { inputs, outputs, ..whole.clone() };
        for slot in &self.inputs {
            if let Slot::Between(tensor) = slot {
                graph.values[tensor.0].source = Source::Input(format!("cut_{}", tensor.0));
            }
        }
        Cow::Owned(graph)
    }
}

impl Program {
    /// In the order in which they run.
    pub(crate) fn parts(&self) -> Vec<Part> {
        match size::most_weights(&self.lowering.registry)
            .filter(|_| self.lowering.formats.may_split)
        {
            Some(most) => cut(&self.graph, most),
            None => vec![Part::whole(&self.graph)],
        }
    }
}

fn cut(graph: &Graph, most_bytes: u64) -> Vec<Part> {
    let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]).collect_vec();
    let places = places(graph, &nodes);
    let written: HashMap<Tensor, usize> = nodes
        .iter()
        .zip(&places)
        .flat_map(|(node, &at)| node.outputs.iter().map(move |&it| (it, at)))
        .collect();
    let reads =
        nodes.iter().zip(&places).flat_map(|(node, &at)| node.operands().map(move |it| (it, at)));
    let reads: BTreeMap<Tensor, Vec<usize>> = reads.into_group_map().into_iter().collect();

    let (mut weights, mut crossing) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    for (tensor, readers) in &reads {
        let (value, last) = (&graph[*tensor], readers.iter().copied().max().unwrap_or(0));
        match written.get(tensor) {
            Some(&first) => {
                crossing[first + 1..=last].iter_mut().for_each(|it| *it += bytes_of(value))
            }
            None if value.is_constant => weights[last] += size::compiled_bytes(value),
            None => {}
        }
    }
    let starts = starts(&weights, &crossing, most_bytes);
    if starts.is_empty() {
        return vec![Part::whole(graph)];
    }

    let part_at = |place: usize| starts.partition_point(|&start| start <= place);
    let mut parts = vec![Part { inputs: Vec::new(), outputs: Vec::new() }; starts.len() + 1];
    let input = |tensor: &Tensor| graph.inputs.iter().position(|it| it == tensor).map(Slot::Input);
    for (at, output) in graph.outputs.iter().enumerate() {
        let part = &mut parts[written.get(output).map_or(starts.len(), |&it| part_at(it))];
        part.outputs.push(Slot::Output(at));
        part.inputs.extend(input(output));
    }
    for (tensor, readers) in reads.iter().filter(|(it, _)| !graph[**it].is_constant) {
        let writer = written.get(tensor).map(|&it| part_at(it));
        for reader in readers.iter().map(|&it| part_at(it)).filter(|&it| Some(it) != writer) {
            parts[reader].inputs.push(input(tensor).unwrap_or(Slot::Between(*tensor)));
            writer.into_iter().for_each(|it| parts[it].outputs.push(Slot::Between(*tensor)));
        }
    }
    for slots in parts.iter_mut().flat_map(|it| [&mut it.inputs, &mut it.outputs]) {
        slots.sort();
        slots.dedup();
    }
    parts
}

/// Each node's position. An output's conversions go with its writer, and what only prepares inputs
/// goes with its first reader.
fn places(graph: &Graph, nodes: &[&Node]) -> Vec<usize> {
    let index: HashMap<Tensor, usize> = nodes
        .iter()
        .zip(0..)
        .flat_map(|(node, at)| node.outputs.iter().map(move |&it| (it, at)))
        .collect();
    let writers =
        |node: &Node| node.operands().filter_map(|it| index.get(&it).copied()).collect_vec();
    let mut places: Vec<Option<usize>> = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        let earlier = writers(node).into_iter().filter_map(|it| places[it]).max();
        let has_constants = node.operands().any(|it| graph[it].is_constant);
        places.push(match node.origin.node {
            Some(_) if earlier.is_some() || has_constants => Some(at),
            _ => earlier,
        });
    }
    let mut places = places.into_iter().map(|it| it.unwrap_or(nodes.len() - 1)).collect_vec();
    for (at, node) in nodes.iter().enumerate().rev() {
        writers(node)
            .into_iter()
            .for_each(|writer| places[writer] = places[writer].min(places[at]));
    }
    places
}

/// Where each part but the first starts: as few as can be, each at the narrowest place that allows that.
fn starts(weights: &[u64], crossing: &[u64], most: u64) -> Vec<usize> {
    let (mut starts, mut start) = (Vec::new(), 0);
    loop {
        let left: u64 = weights[start..].iter().sum();
        let sizes =
            weights[start..].iter().scan(0, |sum, own| Some(std::mem::replace(sum, *sum + own)));
        let ends = (start..).zip(sizes).filter(|&(_, size)| size > 0 && size < left).collect_vec();
        let Some(&(_, smallest)) = ends.first().filter(|_| left > most) else { return starts };
        let (count, most) = (left.div_ceil(most), most.max(smallest));
        let fitting = ends.into_iter().filter(|&(_, size)| size <= most);
        let cost = |&(end, size): &(usize, u64)| {
            (
                (left - size).saturating_sub((count - 1) * most),
                crossing[end],
                size.abs_diff(left / count),
            )
        };
        start = fitting.min_by_key(cost).map_or(start, |(end, _)| end);
        starts.push(start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_the_narrowest_that_keeps_the_parts_few() {
        let weights = [2; 8];
        assert!(starts(&weights, &[5; 8], 16).is_empty());
        assert_eq!(starts(&weights, &[5; 8], 15), [4]);
        assert_eq!(starts(&weights, &[0, 1, 9, 4, 9, 3, 2, 1], 10), [5]);
        assert_eq!(starts(&weights, &[5; 8], 6).len(), 2);
    }

    #[test]
    fn a_layer_that_is_too_large_stands_alone() {
        assert_eq!(starts(&[1, 50, 1], &[1; 3], 10), [1, 2]);
        assert!(starts(&[0, 50, 0], &[1; 3], 10).is_empty());
    }
}
