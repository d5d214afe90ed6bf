//! Cuts the QNN graph at the model's own values. A layer is an ATen node, with the QNN nodes that
//! lie between its results and those of earlier layers.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use qnnspec_compiler::inspect::Simulation;
use qnnspec_compiler::{Program, Trace};
use qnnspec_graph::Tensor;
use qnnspec_graph::aten::{self, ValueId};
use qnnspec_graph::qnn::{NodeId, Source};
use qnnspec_graph::vocab::Precision;

pub(crate) struct Layers<'p> {
    pub program: &'p Program,
    pub simulation: Simulation<'p>,
    /// In the model's order. Nodes that the outputs do not need are left out.
    pub list: Vec<Layer<'p>>,
    /// For each tensor that is measured, the layer that first gives it and its value there.
    owners: HashMap<Tensor, (usize, ValueId)>,
}

pub(crate) struct Layer<'p> {
    pub id: aten::NodeId,
    pub node: &'p aten::Node,
    /// It depends on no input.
    pub is_constant: bool,
    /// The results that were not fused away.
    pub results: Vec<(ValueId, &'p Trace)>,
    /// The tensors that it is the first to give. A view that moves no data has none.
    pub own: Vec<Tensor>,
    pub steps: BTreeSet<NodeId>,
    /// The layers that it reads, by position.
    pub reads: Vec<usize>,
}

impl<'p> Layers<'p> {
    pub fn of(program: &'p Program) -> Self {
        let (model, graph) = (program.model(), program.graph());
        let simulation = Simulation::new(graph, program.target());
        let mut layers = Self { program, simulation, list: Vec::new(), owners: HashMap::new() };
        let mut varying: HashSet<ValueId> = model.inputs.iter().copied().collect();
        let mut makers: HashMap<ValueId, usize> = HashMap::new();
        for id in needed_nodes(model) {
            let (node, at) = (&model[id], layers.list.len());
            let is_constant = !inputs_of(node).any(|operand| varying.contains(&operand));
            let values = node.results.iter().flatten().copied();
            varying.extend(values.clone().filter(|_| !is_constant));
            let reads =
                inputs_of(node).filter_map(|it| makers.get(&it).copied()).unique().collect();
            makers.extend(values.clone().map(|value| (value, at)));

            let results = values.filter_map(|value| Some((value, program.trace(value)?)));
            let results = results.filter(|(value, _)| model[*value].ty.numel() > 0).collect_vec();
            let mut own = Vec::new();
            for &(value, &Trace { tensor, .. }) in &results {
                let is_computed = graph.producer(tensor).is_some() && !graph[tensor].is_constant;
                if is_computed && !layers.owners.contains_key(&tensor) {
                    layers.owners.insert(tensor, (at, value));
                    own.push(tensor);
                }
            }
            let steps = BTreeSet::new();
            layers.list.push(Layer { id, node, is_constant, results, own, steps, reads });
        }
        for at in 0..layers.list.len() {
            layers.list[at].steps = layers.steps_of(at);
        }
        layers
    }

    /// The tensors that the emulator is asked for.
    pub fn measured(&self) -> impl Iterator<Item = Tensor> {
        self.list.iter().flat_map(|layer| layer.own.iter().copied())
    }

    /// The position of the layer that gives a measured tensor.
    pub fn owner(&self, tensor: Tensor) -> Option<usize> {
        self.owners.get(&tensor).map(|&(at, _)| at)
    }

    /// The layer that does the work of the node with this name.
    pub fn doing(&self, name: &str) -> Option<usize> {
        let model = self.program.model();
        let own = self.list.iter().position(|it| it.node.name == name && !it.own.is_empty());
        own.or_else(|| {
            self.list.iter().position(|it| self.origins(it).any(|id| model[id].name == name))
        })
    }

    pub fn value_of(&self, tensor: Tensor) -> Option<ValueId> {
        self.owners.get(&tensor).map(|&(_, value)| value)
    }

    /// The precision that a layer's result is computed in.
    pub fn precision(&self, layer: &Layer<'_>) -> Precision {
        let (graph, target) = (self.program.graph(), self.program.target());
        let last = layer.results.first().and_then(|(_, trace)| graph.producer(trace.tensor));
        last.map_or(target, |node| node.origin.target(target)).precision
    }

    /// The ATen nodes whose work a layer does: its own, and those that were fused into it.
    pub fn origins(&self, layer: &Layer<'_>) -> impl Iterator<Item = aten::NodeId> {
        let graph = self.program.graph();
        layer.steps.iter().filter_map(|&id| graph[id].origin.node).unique()
    }

    fn steps_of(&self, at: usize) -> BTreeSet<NodeId> {
        let graph = self.program.graph();
        let (mut steps, mut pending) = (BTreeSet::new(), self.list[at].own.clone());
        while let Some(tensor) = pending.pop() {
            if let Source::Node(id) = graph[tensor].source
                && !graph[tensor].is_constant
                && self.owner(tensor).is_none_or(|owner| owner == at)
                && steps.insert(id)
            {
                pending.extend(graph[id].operands());
            }
        }
        steps
    }
}

fn needed_nodes(model: &aten::Graph) -> Vec<aten::NodeId> {
    let mut needed: HashSet<ValueId> = model.outputs.iter().copied().collect();
    let mut nodes = Vec::new();
    for (at, node) in model.nodes.iter().enumerate().rev() {
        if node.results.iter().flatten().any(|result| needed.contains(result)) {
            needed.extend(inputs_of(node));
            nodes.push(aten::NodeId(at));
        }
    }
    nodes.reverse();
    nodes
}

fn inputs_of(node: &aten::Node) -> impl Iterator<Item = ValueId> {
    let updated = match node.action {
        aten::Action::WriteBack { updated, .. } => Some(updated),
        aten::Action::Call => None,
    };
    node.operands().chain(updated)
}
