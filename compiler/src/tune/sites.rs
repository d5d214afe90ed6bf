//! The nodes that a form can be given: their names, their kinds, and the order to try them in.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;
use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::vocab::Change;
use qnnspec_graph::{Builder, EquivalentForm, Tensor};

use super::file::Step;
use crate::Program;
use crate::passes::legalize::Workaround;
use crate::profile::Timeline;

/// A form of a higher cost seldom wins, so it is tried as if its nodes took this many times less.
const MOST_USUAL_COST: u32 = 1;
const UNUSUAL_DISCOUNT: u64 = 16;
/// Nodes with less than one part in so many of the cycles have too little to give.
const LEAST_SHARE: u64 = 200;

/// Forms that compete for the nodes of one kind.
pub(super) struct Round {
    /// Nodes of one op, types and params have the same, so a repeated block is tuned once.
    pub kind: String,
    pub steps: Vec<Step>,
}

/// Each live node of the graph before its encodings, with a name that a file can hold.
pub(super) fn named(program: &Program) -> Vec<(String, &Node)> {
    let (graph, mut counts) = (&program.unquantized().graph, HashMap::new());
    let name = |node: &Node| {
        let stem = format!(
            "{}/{}",
            node.origin.node.map_or("", |id| &program.model()[id].name),
            node.op.name
        );
        match *counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => stem,
            count => format!("{stem}#{count}"),
        }
    };
    let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
    nodes.clone().map(name).zip(nodes).collect()
}

/// The most promising first.
pub(super) fn rounds(program: &Program, timeline: &Timeline) -> Vec<Round> {
    let graph = &program.unquantized().graph;
    let shares = timeline.spans.iter().filter_map(|span| Some((span.result?, span.share)));
    let shares = shares.into_grouping_map().sum();
    let total: u64 = timeline.spans.iter().map(|span| span.share).sum();
    let mut kinds: BTreeMap<String, Vec<(String, &Node)>> = BTreeMap::new();
    for (name, node) in named(program) {
        kinds.entry(kind(graph, node)).or_default().push((name, node));
    }

    let b = Builder::resume(graph.clone(), program.target(), qnnspec_cpu::evaluate);
    let applies = |form: &'static EquivalentForm, node: &Node| {
        b.set_origin(node.origin);
        matches!(b.guarded(|| Workaround::At(node.outputs[0], form).apply(&b, node)), Ok(Some(_)))
    };
    let forms = program
        .lowering
        .registry
        .forms()
        .iter()
        .filter(|it| !matches!(it.change, Change::Precision(_)));
    let (usual, unusual): (Vec<_>, Vec<_>) = forms.partition(|form| form.cost <= MOST_USUAL_COST);
    let mut rounds = Vec::new();
    for (kind, sites) in kinds {
        let cycles: u64 = sites.iter().filter_map(|(_, node)| shares.get(&node.outputs[0])).sum();
        let step = |&form: &&'static EquivalentForm| {
            let nodes = sites
                .iter()
                .filter(|(_, node)| applies(form, node))
                .map(|it| it.0.clone())
                .collect_vec();
            (!nodes.is_empty()).then(|| Step { form: form.pattern.name.to_owned(), nodes })
        };
        let tiers = [(&usual, cycles), (&unusual, cycles / UNUSUAL_DISCOUNT)];
        for (forms, promise) in tiers.into_iter().filter(|it| it.1 * LEAST_SHARE >= total) {
            rounds.push((
                Reverse(promise),
                Round { kind: kind.clone(), steps: forms.iter().filter_map(step).collect() },
            ));
        }
    }
    rounds.into_iter().sorted_by_key(|it| it.0).map(|it| it.1).collect()
}

fn kind(graph: &Graph, node: &Node) -> String {
    let types = node.operands().map(|it| (&graph[it].ty, graph[it].is_constant)).collect_vec();
    format!("{} {types:?} {:?} {:?}", node.op.name, node.params, node.origin.precision)
}

/// The constants that its nodes read. A form leaves the ids of those that it keeps.
pub(super) fn weights(program: &Program) -> BTreeSet<Tensor> {
    let graph = &program.unquantized().graph;
    let operands = graph.live_nodes().into_iter().flat_map(|id| graph[id].operands());
    operands.filter(|&it| graph[it].is_constant && graph[it].ty.numel() > 1).collect()
}
