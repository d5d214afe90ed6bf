//! Which nodes of the model share each rounding and each conversion.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use qnnspec_graph::qnn::{Graph, Node, NodeId};
use qnnspec_graph::vocab::{Override, Precision};
use qnnspec_graph::{Tensor, aten};

use super::sensitivity::Probe;
use crate::hooks::Hooks;
use crate::{Error, Program};

/// The matrix unit is taken to do this many multiply-adds in the time that an element is moved.
const MULTIPLY_ADDS: f64 = 256.0;

/// The graph at the narrow precision, seen as the nodes of the model that it came from.
pub(super) struct Layout<'p> {
    narrow: &'p Program,
    graph: &'p Graph,
    live: Vec<NodeId>,
    /// For each node of the model, the first of its name, since an override cannot tell them apart.
    /// `None` if it is pinned.
    variables: Vec<Option<usize>>,
    wide: Precision,
}

impl<'p> Layout<'p> {
    pub fn new(narrow: &'p Program, wide: Precision, pinned: &[Override]) -> Self {
        let (graph, mut firsts) = (&narrow.unquantized().graph, HashMap::new());
        let variable = |(at, node): (usize, &'p aten::Node)| {
            let is_pinned = pinned.iter().any(|own| node.is_selected_by(own));
            (!is_pinned).then(|| *firsts.entry(&node.name).or_insert(at))
        };
        let variables = narrow.model().nodes.iter().enumerate().map(variable).collect();
        Self { narrow, graph, live: graph.live_nodes(), variables, wide }
    }

    fn variable(&self, node: &Node) -> Option<usize> {
        self.variables[node.origin.node?.0]
    }

    fn nodes(&self) -> impl Iterator<Item = &'p Node> {
        self.live.iter().map(|&id| &self.graph[id])
    }

    fn precision(&self, node: &Node) -> Precision {
        node.origin.target(self.narrow.target()).precision
    }

    fn widens_activations(&self, node: &Node) -> bool {
        self.precision(node).activations() != self.wide.activations()
    }

    fn widens_weights(&self, node: &Node) -> bool {
        self.precision(node).weights() != self.wide.weights()
    }

    fn is_activation(&self, tensor: Tensor) -> bool {
        let value = &self.graph[tensor];
        value.ty.dtype.is_float() && !value.is_constant && value.ty.numel() > 0
    }

    /// The one activation that a node passes on without rounding it again.
    fn carried(&self, node: &Node) -> Option<Tensor> {
        let only = node.operands().filter(|&it| self.is_activation(it)).exactly_one().ok()?;
        let before = self.graph.producer(only);
        let is_fused = before.is_some_and(|it| node.op.fuses_after.contains(&it.op.name));
        (node.op.moves_data() || is_fused).then_some(only)
    }

    /// The node that computes a tensor's values, and those that carry them to it.
    fn writers(&self, tensor: Tensor) -> impl Iterator<Item = &'p Node> {
        let before = |node: &&'p Node| self.graph.producer(self.carried(node)?);
        std::iter::successors(self.graph.producer(tensor), before)
    }

    /// Each rounding that the wide precision spares, with the nodes that must all have it.
    pub fn probes(&self) -> Vec<(Probe, Vec<usize>)> {
        let members = |nodes: &mut dyn Iterator<Item = &'p Node>| {
            let widened = nodes.filter(|node| self.widens_activations(node));
            widened.map(|node| self.variable(node)).collect::<Option<Vec<_>>>().unwrap_or_default()
        };
        let mut probes = Vec::new();
        for &id in &self.live {
            let node = &self.graph[id];
            if self.carried(node).is_none() {
                for tensor in node.operands().unique().filter(|&it| self.is_activation(it)) {
                    let nodes = &mut self.writers(tensor).chain([node]);
                    probes.push((Probe::Operand(id, tensor), members(nodes)));
                }
            }
            if self.widens_constants(node) {
                probes.push((Probe::Constants(id), Vec::from_iter(self.variable(node))));
            }
        }
        for &output in self.graph.outputs.iter().unique().filter(|&&it| self.is_activation(it)) {
            probes.push((Probe::Output(output), members(&mut self.writers(output))));
        }
        probes.retain(|(_, members)| !members.is_empty());
        probes
    }

    /// Weights are signed, and other constants have the width of activations.
    fn widens_constants(&self, node: &Node) -> bool {
        let graph = &self.narrow.graph;
        let operands = graph.producer(node.outputs[0]).into_iter().flat_map(Node::operands);
        let constants = operands.map(|it| &graph[it]).filter(|it| it.is_constant);
        constants.filter(|it| it.ty.numel() > 1).filter_map(|it| it.encoding.as_ref()).any(|it| {
            if it.is_signed { self.widens_weights(node) } else { self.widens_activations(node) }
        })
    }

    /// A guess at what each node costs more if it is wide, in elements read or written.
    pub fn sizes(&self) -> Result<Vec<f64>, Error> {
        let hooks = Hooks::new(self.graph, self.narrow.target());
        let numel = |tensor: Tensor| self.graph[tensor].ty.numel() as f64;
        let mut sizes = vec![0.0; self.variables.len()];
        for node in self.nodes() {
            let Some(variable) = self.variable(node) else { continue };
            let steps = numel(node.outputs[0]) * hooks.ask(node, node.op.work)?.unwrap_or(0) as f64;
            let is_widened = |&tensor: &Tensor| match self.graph[tensor].is_constant {
                true => self.widens_constants(node),
                false => self.is_activation(tensor) && self.widens_activations(node),
            };
            let tensors = node.operands().chain(node.outputs.iter().copied());
            let elements: f64 = tensors.filter(is_widened).map(numel).sum();
            sizes[variable] += elements + steps / MULTIPLY_ADDS;
        }
        Ok(sizes)
    }

    /// The nodes that compute with the same QNN ops, each with those that carry its result on.
    pub fn kinds(&self) -> Vec<Vec<usize>> {
        let mut ops: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        let computing = self.nodes().filter(|node| self.carried(node).is_none());
        for (variable, node) in computing.filter_map(|node| Some((self.variable(node)?, node))) {
            ops.entry(variable).or_default().insert(node.op.name);
        }
        for node in self.nodes() {
            let writer = self.carried(node).and_then(|it| self.graph.producer(it));
            let inherited = writer.and_then(|it| ops.get(&self.variable(it)?)).cloned();
            if let Some((variable, inherited)) = self.variable(node).zip(inherited) {
                ops.entry(variable).or_insert(inherited);
            }
        }
        let kinds = ops.into_iter().map(|(variable, ops)| (ops, variable)).into_group_map();
        kinds.into_values().sorted().collect()
    }

    /// The writer and the readers of each tensor, which is converted if they differ, and its size.
    pub fn conversions(&self) -> Vec<(Vec<usize>, f64)> {
        let mut users: BTreeMap<Tensor, Vec<usize>> = BTreeMap::new();
        for node in self.nodes().filter(|node| self.widens_activations(node)) {
            let tensors = node.operands().chain(node.outputs.iter().copied());
            for tensor in tensors.filter(|&it| self.is_activation(it)) {
                users.entry(tensor).or_default().extend(self.variable(node));
            }
        }
        let shared = users.into_iter().filter(|(_, nodes)| !nodes.iter().all_equal());
        shared.map(|(it, nodes)| (nodes, self.graph[it].ty.numel() as f64)).collect()
    }

    /// A node that left no trace here may leave one at the wide precision, so it goes with the
    /// nearest node before it that did.
    pub fn leaders(&self) -> Vec<Option<usize>> {
        let working = self.nodes().filter_map(|node| self.variable(node)).counts();
        let mut of_values: HashMap<aten::ValueId, usize> = HashMap::new();
        let leader = |(node, variable): (&aten::Node, &Option<usize>)| {
            let inherited = || node.operands().find_map(|it| of_values.get(&it).copied());
            let leader =
                Some((*variable)?).filter(|it| working.contains_key(it)).or_else(inherited)?;
            of_values.extend(node.results.iter().flatten().map(|&it| (it, leader)));
            Some(leader)
        };
        self.narrow.model().nodes.iter().zip(&self.variables).map(leader).collect()
    }
}
