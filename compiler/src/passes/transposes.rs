//! Cancels transposes by choosing the layout that the ops between them work in.
//!
//! Connected nodes whose axes can be permuted form a region, which works in one layout. Transposes
//! are then needed only on the edges of regions. Each region in turn takes the layout that makes
//! its edges cheapest, so the pass never adds to the number of transposes.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::{Builder, Result, Tensor};

use crate::axes::{Perm, free_rank, laid_out, padded, regrouped_params, reshape, transpose};
use crate::draft::{Draft, rebuild, try_mapped};

pub(crate) fn run(draft: &mut Draft) {
    let regions = Regions::find(&draft.builder.graph());
    let layouts = choose_layouts(&regions, &edges(&draft.builder, &regions));
    draft.rewrite(|b, node| {
        let layout = regions.of(node.outputs[0]).map(|region| &layouts[region]);
        if let Some(layout) = layout.filter(|layout| !layout.is_identity()) {
            return in_layout(b, node, layout);
        }
        let outputs = rebuild(b, node)?;
        match b.producer(outputs[0]) {
            Some(qnn::Transpose { input, perm }) => {
                Ok(vec![transpose(b, input, &Perm::from_param(perm))?])
            }
            None => Ok(outputs),
        }
    });
}

/// Runs `node` on inputs that are transposed by `layout`, and transposes its outputs back.
fn in_layout(b: &Builder, node: &Node, layout: &Perm) -> Result<Vec<Tensor>> {
    let rank = layout.0.len();
    let inputs = try_mapped(node, |at, tensor| {
        if node.op.inputs[at].own_layout || b.numel(tensor) == 1 {
            return Ok(tensor);
        }
        let shape = b.ty(tensor).shape;
        let full =
            if shape.len() < rank { reshape(b, tensor, &padded(&shape, rank))? } else { tensor };
        transpose(b, full, layout)
    })?;
    let groups = layout.0.iter().map(|&axis| vec![axis]).collect_vec();
    let shape = layout.apply(&padded(&b.ty(node.outputs[0]).shape, rank));
    let outputs = b.emit(node.op, inputs, regrouped_params(node, &groups, &shape))?;
    outputs.into_iter().map(|output| transpose(b, output, &layout.inverse())).collect()
}

/// Regions are numbered in the order of their first nodes.
struct Regions {
    of_tensor: HashMap<Tensor, usize>,
    ranks: Vec<usize>,
}

impl Regions {
    fn find(graph: &Graph) -> Self {
        let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
        let free = nodes.filter_map(|node| Some((node, free_rank(graph, node)?))).collect_vec();
        let ranks: HashMap<Tensor, usize> = free
            .iter()
            .flat_map(|(node, rank)| node.outputs.iter().map(|&output| (output, *rank)))
            .collect();
        let mut neighbours: HashMap<Tensor, Vec<Tensor>> = HashMap::new();
        for (node, rank) in &free {
            let tensors = laid_out(node).chain(node.outputs.iter().copied());
            for tensor in tensors.filter(|tensor| ranks.get(tensor) == Some(rank)) {
                neighbours.entry(tensor).or_default().push(node.outputs[0]);
                neighbours.entry(node.outputs[0]).or_default().push(tensor);
            }
        }
        let mut regions = Self { of_tensor: HashMap::new(), ranks: Vec::new() };
        for (node, rank) in free {
            let Some(mut pending) = neighbours.remove(&node.outputs[0]) else { continue };
            while let Some(tensor) = pending.pop() {
                regions.of_tensor.insert(tensor, regions.ranks.len());
                pending.extend(neighbours.remove(&tensor).unwrap_or_default());
            }
            regions.ranks.push(rank);
        }
        regions
    }

    fn of(&self, tensor: Tensor) -> Option<usize> {
        self.of_tensor.get(&tensor).copied()
    }
}

/// A use of `source`, transposed by `perm`. Either end may lie in a region.
struct Edge {
    source: Tensor,
    shape: Vec<usize>,
    perm: Perm,
    from: Option<usize>,
    to: Option<usize>,
}

fn edges(b: &Builder, regions: &Regions) -> Vec<Edge> {
    let graph = b.graph();
    let mut uses = graph.outputs.iter().map(|&output| (output, None)).collect_vec();
    for node in graph.live_nodes().into_iter().map(|id| &graph[id]) {
        if b.producer::<qnn::Transpose>(node.outputs[0]).is_none() {
            for (def, input) in node.op.inputs.iter().zip(&node.inputs) {
                let to = regions.of(node.outputs[0]).filter(|_| !def.own_layout);
                uses.extend(input.tensors().into_iter().map(|tensor| (tensor, to)));
            }
        }
    }
    let mut edges = Vec::new();
    for (tensor, mut to) in uses.into_iter().filter(|&(tensor, _)| !b.is_constant(tensor)) {
        let ty = b.ty(tensor);
        if let Some(rank) = to.map(|region| regions.ranks[region]).filter(|&own| own > ty.rank()) {
            // The reshape that adds the missing axes stands between the two ends.
            let (shape, perm) = (padded(&ty.shape, rank), Perm::identity(rank));
            edges.push(Edge { source: tensor, shape, perm, from: None, to: to.take() });
        }
        let (source, perm) = match b.producer(tensor) {
            Some(qnn::Transpose { input, perm }) => (input, Perm::from_param(perm)),
            None => (tensor, Perm::identity(ty.rank())),
        };
        edges.push(Edge { source, shape: b.ty(source).shape, perm, from: regions.of(source), to });
    }
    edges
}

impl Edge {
    /// The layouts in which the source is computed and is wanted, both relative to its own.
    fn ends(&self, layouts: &[Perm]) -> (Perm, Perm) {
        let held = self.from.map_or(Perm::identity(self.shape.len()), |it| layouts[it].clone());
        (held, self.to.map_or(self.perm.clone(), |region| self.perm.then(&layouts[region])))
    }

    /// Edges with one key share a transpose.
    fn key(&self, layouts: &[Perm]) -> (Tensor, Perm) {
        (self.source, self.ends(layouts).1)
    }

    /// The layout of `region` in which this edge needs no transpose.
    fn best_for(&self, region: usize, layouts: &[Perm]) -> Perm {
        let (held, wanted) = self.ends(layouts);
        if self.to == Some(region) { self.perm.inverse().then(&held) } else { wanted }
    }
}

/// Compared field by field.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    transposes: usize,
    elements: usize,
    reshapes: usize,
    /// Transposes come last if all else is equal, which puts ops next to those they can fuse with.
    at_inputs: usize,
}

fn choose_layouts(regions: &Regions, edges: &[Edge]) -> Vec<Perm> {
    let mut layouts = regions.ranks.iter().map(|&rank| Perm::identity(rank)).collect_vec();
    let mut touching = vec![Vec::new(); layouts.len()];
    for edge in edges {
        edge.from.into_iter().chain(edge.to).dedup().for_each(|it| touching[it].push(edge));
    }
    let mut users = edges.iter().map(|edge| edge.key(&layouts)).counts();
    for (region, own) in touching.iter().enumerate() {
        own.iter().for_each(|edge| *users.entry(edge.key(&layouts)).or_default() -= 1);
        let wished = own.iter().map(|edge| edge.best_for(region, &layouts));
        let candidates = std::iter::once(layouts[region].clone()).chain(wished).unique();
        let best = candidates.collect_vec().into_iter().min_by_key(|candidate| {
            layouts[region] = candidate.clone();
            cost(region, own, &layouts, &users)
        });
        layouts[region] = best.expect("the present layout is a candidate");
        own.iter().for_each(|edge| *users.entry(edge.key(&layouts)).or_default() += 1);
    }
    layouts
}

/// What the edges of `region` add to the transposes that have other `users`.
fn cost(
    region: usize,
    edges: &[&Edge],
    layouts: &[Perm],
    users: &HashMap<(Tensor, Perm), usize>,
) -> Cost {
    let (mut cost, mut counted) = (Cost::default(), HashSet::new());
    for edge in edges {
        let ((held, wanted), key) = (edge.ends(layouts), edge.key(layouts));
        if held == wanted || users.get(&key).is_some_and(|&n| n > 0) || !counted.insert(key) {
            continue;
        }
        if held.inverse().then(&wanted).moves_data(&held.apply(&edge.shape)) {
            cost.transposes += 1;
            cost.elements += edge.shape.iter().product::<usize>();
        } else {
            cost.reshapes += 1;
        }
        cost.at_inputs += usize::from(edge.to == Some(region));
    }
    cost
}
