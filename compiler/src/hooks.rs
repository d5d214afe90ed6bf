//! Asks a node's spec about that node.

use std::cell::OnceCell;

use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::vocab::Target;
use qnnspec_graph::{Builder, Hook, Result};

/// A builder takes a copy of the graph, so it is made only once a node has a hook.
pub(crate) struct Hooks<'g> {
    graph: &'g Graph,
    target: Target,
    builder: OnceCell<Builder>,
}

impl<'g> Hooks<'g> {
    pub fn new(graph: &'g Graph, target: Target) -> Self {
        Self { graph, target, builder: OnceCell::new() }
    }

    /// `None` if the spec has no such hook.
    pub fn ask<T>(&self, node: &Node, hook: Option<Hook<T>>) -> Result<Option<T>> {
        let Some(hook) = hook else { return Ok(None) };
        let resume = || Builder::resume(self.graph.clone(), self.target, qnnspec_cpu::evaluate);
        let b = self.builder.get_or_init(resume);
        b.guarded(|| hook(&node.op.call(b, &node.inputs, &node.params))).map(Some)
    }
}
