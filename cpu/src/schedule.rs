//! Runs the nodes that some values depend on, and frees each value after its last use.

use std::collections::{BTreeSet, HashMap};

use qnnspec_graph::qnn::{Graph, NodeId, Source};
use qnnspec_graph::{Array, Error, Result, Tensor};

use crate::op::Op;

pub struct Schedule<'a> {
    graph: &'a Graph,
    roots: &'a [Tensor],
    /// Ascending, which puts each node after its inputs.
    nodes: BTreeSet<NodeId>,
    /// How many more times each value will be read.
    reads: HashMap<Tensor, usize>,
    alive: HashMap<Tensor, Array>,
}

impl<'a> Schedule<'a> {
    /// The leaves are the values where `is_given` holds, the empty ones, and those of no node.
    pub fn new(graph: &'a Graph, roots: &'a [Tensor], is_given: impl Fn(Tensor) -> bool) -> Self {
        let (mut nodes, mut reads) = (BTreeSet::new(), HashMap::new());
        let mut pending = roots.to_vec();
        while let Some(tensor) = pending.pop() {
            *reads.entry(tensor).or_default() += 1;
            if let Source::Node(id) = graph[tensor].source
                && graph[tensor].ty.numel() > 0
                && !is_given(tensor)
                && nodes.insert(id)
            {
                pending.extend(graph[id].operands());
            }
        }
        Self { graph, roots, nodes, reads, alive: HashMap::new() }
    }

    /// Gives the roots. Each leaf is loaded just before its first use.
    pub fn run(
        mut self,
        mut load: impl FnMut(Tensor) -> Result<Array>,
        mut observe: impl FnMut(Tensor, &mut Array),
    ) -> Result<Vec<Array>> {
        let graph = self.graph;
        for id in std::mem::take(&mut self.nodes) {
            let node = &graph[id];
            let operands = node
                .operands()
                .map(|operand| Ok((operand, self.read(operand, &mut load, &mut observe)?)));
            let results = Op::new(graph, node, operands.collect::<Result<_>>()?).run()?;
            for (&output, array) in node.outputs.iter().zip(results) {
                let array = self.observed(output, array, &mut observe)?;
                if self.reads.contains_key(&output) {
                    self.alive.insert(output, array);
                }
            }
        }
        self.roots.iter().map(|&root| self.read(root, &mut load, &mut observe)).collect()
    }

    fn read(
        &mut self,
        tensor: Tensor,
        load: &mut impl FnMut(Tensor) -> Result<Array>,
        observe: &mut impl FnMut(Tensor, &mut Array),
    ) -> Result<Array> {
        let array = match self.alive.remove(&tensor) {
            Some(array) => array,
            None => self.observed(tensor, load(tensor)?, observe)?,
        };
        let reads = self.reads.get_mut(&tensor).expect("every read was counted");
        *reads -= 1;
        if *reads > 0 {
            self.alive.insert(tensor, array.clone());
        }
        Ok(array)
    }

    /// Kernels trust the graph's types, so each value is checked on its way in.
    fn observed(
        &self,
        tensor: Tensor,
        mut array: Array,
        observe: &mut impl FnMut(Tensor, &mut Array),
    ) -> Result<Array> {
        let value = &self.graph[tensor];
        let check = |array: &Array| {
            if *array.ty() == value.ty {
                return Ok(());
            }
            let name = match &value.source {
                Source::Input(name) => format!("the input `{name}`"),
                _ => format!("the value {tensor}"),
            };
            Err(Error::malformed(format!("{name} must be {}, not {}", value.ty, array.ty())))
        };
        check(&array)?;
        observe(tensor, &mut array);
        check(&array)?;
        Ok(array)
    }
}
