//! What lies upstream of a tensor, for rules that steer around the vendor's fusions.

use std::collections::HashMap;

use itertools::Itertools;

use super::Builder;
use crate::Tensor;
use crate::qnn::Node;

/// For each list of ops to cross, the sources of each tensor that was asked about or passed.
pub(super) type Known = HashMap<Vec<String>, HashMap<Tensor, Vec<Tensor>>>;

impl Builder {
    /// Keeping one of each kind bounds the lists, so a long chain of residual sums takes linear time.
    pub fn sources(&self, tensor: Tensor, through: &[&str]) -> &[Tensor] {
        let graph = self.graph();
        let crosses = |node: &&Node| through.iter().any(|name| node.op.answers_to(name));
        let operands = |tensor: Tensor| {
            let node = graph.producer(tensor).filter(|_| !graph[tensor].is_constant);
            node.filter(crosses).into_iter().flat_map(Node::operands)
        };
        let kind = |&tensor: &Tensor| {
            let op = graph.producer(tensor).map(|node| node.op.name);
            (&graph[tensor].ty, graph[tensor].is_constant, op)
        };

        let mut known = self.known_sources.borrow_mut();
        let known = known.entry(through.iter().map(|&op| op.to_owned()).collect()).or_default();
        let mut pending = vec![tensor];
        while let Some(&next) = pending.last() {
            if let Some(unknown) = operands(next).find(|operand| !known.contains_key(operand)) {
                pending.push(unknown);
            } else {
                let upstream = operands(next).flat_map(|operand| known[&operand].iter().copied());
                let found = [next].into_iter().chain(upstream).unique_by(kind).collect();
                known.insert(next, found);
                pending.pop();
            }
        }
        self.list(known[&tensor].clone())
    }
}
