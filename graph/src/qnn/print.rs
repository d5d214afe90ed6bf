//! The text of a graph, which is what a reviewer reads in a snapshot.

use std::collections::HashMap;
use std::fmt::{self, Display};

use itertools::Itertools;

use super::{Graph, Node, ParamType, Source, Tensor, Value};
use crate::{Arg, Evaluate, Scalar};

/// Constants with more elements print as their type alone.
const MAX_SHOWN_ELEMENTS: usize = 8;

/// Prints a graph's live nodes, one to a line, with constants folded.
pub struct Listing<'a> {
    graph: &'a Graph,
    evaluate: Evaluate,
}

impl<'a> Listing<'a> {
    pub fn new(graph: &'a Graph, evaluate: Evaluate) -> Self {
        Self { graph, evaluate }
    }

    fn operand(&self, tensor: Tensor, numbers: &HashMap<Tensor, usize>) -> String {
        let value = &self.graph[tensor];
        match &value.source {
            _ if value.is_constant => self.constant(tensor),
            Source::Input(name) => name.clone(),
            Source::Refused(_) => format!("refused {}", value.ty),
            Source::Node(_) | Source::Data(_) => format!("%{}", numbers[&tensor]),
        }
    }

    fn ty(&self, tensor: Tensor) -> String {
        let Value { ty, encoding, .. } = &self.graph[tensor];
        encoding.as_ref().map_or(ty.to_string(), |encoding| format!("{encoding}{:?}", ty.shape))
    }

    fn constant(&self, tensor: Tensor) -> String {
        let is_small = (1..=MAX_SHOWN_ELEMENTS).contains(&self.graph[tensor].ty.numel());
        let ty = self.ty(tensor);
        match is_small.then(|| (self.evaluate)(self.graph, tensor)) {
            Some(Ok(array)) => format!("{ty} {{{}}}", array.scalars().map(rounded).format(", ")),
            _ => format!("{ty} {{…}}"),
        }
    }

    fn arguments(&self, node: &Node, numbers: &HashMap<Tensor, usize>) -> String {
        let inputs = node.inputs.iter().filter(|input| **input != Arg::None);
        let inputs =
            inputs.map(|input| input.map_tensors(&mut |&t| self.operand(t, numbers)).to_string());
        let params = node.op.params.iter().zip(&node.params);
        let params = params.filter(|(def, _)| !def.ty.is_implied()).map(|(def, value)| {
            match (def.ty, value.as_number()) {
                (ParamType::F32, Some(number)) => format!("{} = {}", def.name, rounded(number)),
                _ => format!("{} = {value}", def.name),
            }
        });
        inputs.chain(params).join(", ")
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = self.graph;
        let mut numbers = HashMap::new();
        for node in graph.live_nodes().into_iter().map(|id| &graph[id]) {
            let arguments = self.arguments(node, &numbers);
            let outputs = node.outputs.iter().map(|&output| {
                numbers.insert(output, numbers.len() + 1);
                format!("%{}: {}", numbers.len(), self.ty(output))
            });
            writeln!(f, "{} = {}({arguments})", outputs.format(", "), node.op.name)?;
        }
        let outputs = graph.outputs.iter().map(|&output| self.operand(output, &numbers));
        write!(f, "{}", format!("return {}", outputs.format(", ")).trim_end())
    }
}

/// Four digits, so that the last bits of a folded value cannot change a snapshot.
fn rounded(number: Scalar) -> Scalar {
    match number {
        Scalar::Float(value) => Scalar::Float(format!("{value:.3e}").parse().unwrap_or(value)),
        whole => whole,
    }
}
