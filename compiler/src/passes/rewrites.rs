//! Applies the patterns of `specs/rewrites/` until none matches.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use qnnspec_graph::qnn::{Graph, Source};
use qnnspec_graph::{Builder, FiredRule, Result, Rewrite, Tensor};

use super::simplify;
use crate::draft::{Draft, rebuild};

/// Every sweep leaves a correct graph, so rewrites that undo each other are simply cut short.
const MAX_SWEEPS: usize = 16;

pub(crate) fn run(draft: &mut Draft, rewrites: &[&'static Rewrite]) {
    for _ in 0..MAX_SWEEPS {
        let readers = readers(&draft.builder.graph());
        let mut fired = BTreeSet::new();
        draft.rewrite(|b, node| {
            let each = |(old, rebuilt)| {
                let new = replace(b, rebuilt, rewrites, &mut fired)?;
                b.set_shared(new, readers.get(old).is_some_and(|&count| count > 1));
                Ok(new)
            };
            node.outputs.iter().zip(rebuild(b, node)?).map(each).collect()
        });
        if fired.is_empty() {
            return;
        }
        draft.fired_rewrites.append(&mut fired);
        simplify::run(draft);
    }
}

/// What the first rewrite that applies makes of `tensor`.
fn replace(
    b: &Builder,
    tensor: Tensor,
    rewrites: &[&'static Rewrite],
    fired: &mut BTreeSet<FiredRule>,
) -> Result<Tensor> {
    for rewrite in rewrites.iter().filter(|rewrite| !rewrite.is_late) {
        if let Some(replacement) = (rewrite.apply)(b, tensor)?.filter(|&new| new != tensor) {
            fired.insert(FiredRule { op: rewrite.name, rule: 1 });
            keep_origin(b, tensor, replacement);
            return Ok(replacement);
        }
    }
    Ok(tensor)
}

/// A layer that has absorbed the op after it is still that layer, with its name and its precision.
fn keep_origin(b: &Builder, matched: Tensor, replacement: Tensor) {
    let layer = |graph: &Graph| {
        let Source::Node(id) = graph[replacement].source else { return None };
        let last = graph.producer(matched).filter(|last| last.op != graph[id].op)?;
        let mut before = last.operands().filter_map(|operand| graph.producer(operand));
        Some((id, before.find(|layer| layer.op == graph[id].op)?.origin))
    };
    b.edit(|graph| layer(graph).map(|(id, origin)| graph.nodes[id.0].origin = origin));
}

/// How many live nodes and outputs read each tensor.
fn readers(graph: &Graph) -> HashMap<Tensor, usize> {
    let by_nodes = graph.live_nodes().into_iter().flat_map(|id| graph[id].operands().unique());
    by_nodes.chain(graph.outputs.iter().copied()).counts()
}
