//! What emulating a graph costs, from its shapes alone, so that no clock decides what is verified.

use qnnspec_graph::{Result, Tensor};

use crate::Program;
use crate::hooks::Hooks;

/// Writing an element takes the emulator about as long as this many multiply-adds.
const ELEMENT: u64 = 64;
/// And so does reading an element of a constant, which few rows share in a language model.
const WEIGHT: u64 = 32;

/// The steps of one run. A step is a multiply-add.
pub(crate) fn of(program: &Program) -> Result<u64> {
    let graph = &program.graph;
    let hooks = Hooks::new(graph, program.target());
    let numel = |tensor: Tensor| graph[tensor].ty.numel() as u64;
    graph.live_nodes().into_iter().map(|id| &graph[id]).try_fold(0, |total: u64, node| {
        let steps = hooks.ask(node, node.op.work)?;
        let constants = node.operands().filter(|&it| graph[it].is_constant && steps.is_some());
        let weights = constants.map(numel).sum::<u64>() * WEIGHT;
        let each = steps.unwrap_or(1).unsigned_abs().saturating_add(ELEMENT);
        Ok(total
            .saturating_add(numel(node.outputs[0]).saturating_mul(each))
            .saturating_add(weights))
    })
}
