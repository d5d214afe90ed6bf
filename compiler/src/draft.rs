//! The QNN graph between two passes, and the walk that replaces its nodes.

use std::collections::BTreeSet;

use qnnspec_graph::qnn::{Graph, Node, Origin, Source};
use qnnspec_graph::{Arg, Builder, Error, FiredRule, Result, Tensor};

use crate::Trace;

pub(crate) struct Draft {
    pub builder: Builder,
    /// For each value of the ATen graph.
    pub traces: Vec<Option<Trace>>,
    /// How many of the graph's last inputs and outputs are state.
    pub state: usize,
    pub fired_rewrites: BTreeSet<FiredRule>,
}

impl Draft {
    /// Replaces each live node, in order, with the tensors that `visit` gives, which have the types
    /// of its outputs. The node that `visit` sees already reads the replacements of its inputs.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&Builder, &Node) -> Result<Vec<Tensor>>) {
        let b = &self.builder;
        let mut map: Vec<Tensor> = (0..b.graph().values.len()).map(Tensor).collect();
        let steps = steps_to(&b.graph(), &b.graph().outputs, |_| false);
        for step in steps {
            let source = b.graph()[step].source.clone();
            if let Source::Node(id) = source {
                let mut node = b.graph()[id].clone();
                node.inputs = mapped(&node.inputs, |tensor| map[tensor.0]);
                b.set_origin(node.origin);
                let outputs = b.guarded(|| same_types(b, &node, visit(b, &node)?));
                let outputs = outputs.unwrap_or_else(|error| refuse(b, &node, &error));
                node.outputs.iter().zip(outputs).for_each(|(old, new)| map[old.0] = new);
            } else if let Source::Refused(refusal) = source {
                let operands = refusal.operands.iter().map(|tensor| map[tensor.0]).collect();
                b.set_origin(refusal.origin);
                map[step.0] = b.refused(b.ty(step), refusal.error, operands);
            }
        }
        b.edit(|graph| graph.outputs.iter_mut().for_each(|output| *output = map[output.0]));
        self.follow(|tensor| map[tensor.0]);
    }

    /// Builds each live node again, and replaces each of its outputs with what `visit` gives.
    pub fn rewrite_tensors(&mut self, mut visit: impl FnMut(&Builder, Tensor) -> Result<Tensor>) {
        self.rewrite(|b, node| rebuild(b, node)?.into_iter().map(|new| visit(b, new)).collect());
    }

    /// Moves traces and constraints to the tensors that replaced theirs, once the graph has its
    /// new outputs. Those of values that were fused away are dropped.
    pub fn follow(&mut self, replacement: impl Fn(Tensor) -> Tensor) {
        let b = &self.builder;
        let live = b.graph().reachable(&b.graph().outputs, |value| !value.is_constant);
        let follow = |trace: Trace| {
            Trace { tensor: replacement(trace.tensor), ..trace }
                .among(b, |tensor| live[tensor.0] || b.is_constant(tensor))
        };
        self.traces.iter_mut().for_each(|trace| *trace = trace.take().and_then(follow));

        // Moving data keeps its encoding, so a constraint can follow its tensor as a trace does.
        let holder = |tensor: &Tensor| follow(Trace::of(b, *tensor)).map(|trace| trace.tensor);
        let mut constraints = Vec::new();
        for (tensor, constraint) in b.edit(|graph| std::mem::take(&mut graph.constraints)) {
            let moved = constraint.expand(|other| Vec::from_iter(holder(other)));
            constraints.extend(moved.into_iter().filter_map(|it| Some((holder(&tensor)?, it))));
        }
        b.edit(|graph| graph.constraints = constraints);
    }
}

/// What has to run for `roots`, in order: each refused value, and the first output of each node.
/// The walk stops at constants and at tensors that are `known`.
pub(crate) fn steps_to(
    graph: &Graph,
    roots: &[Tensor],
    known: impl Fn(Tensor) -> bool,
) -> BTreeSet<Tensor> {
    let mut steps = BTreeSet::new();
    let mut pending = roots.to_vec();
    while let Some(tensor) = pending.pop() {
        match &graph[tensor].source {
            _ if graph[tensor].is_constant || known(tensor) => {}
            Source::Node(id) if steps.insert(graph[*id].outputs[0]) => {
                pending.extend(graph[*id].operands());
            }
            Source::Refused(refusal) if steps.insert(tensor) => pending.extend(&refusal.operands),
            _ => {}
        }
    }
    steps
}

/// The outputs of a node with the op, the inputs and the params of `node`.
pub(crate) fn rebuild(b: &Builder, node: &Node) -> Result<Vec<Tensor>> {
    b.emit(node.op, node.inputs.clone(), node.params.clone())
}

/// Stand-ins for the outputs of a node that a pass failed on.
pub(crate) fn refuse(b: &Builder, node: &Node, error: &Error) -> Vec<Tensor> {
    b.set_origin(node.origin);
    let refused = |&output| b.refused(b.ty(output), error.clone(), node.operands().collect());
    node.outputs.iter().map(refused).collect()
}

/// Checks that `replacements` can stand for the outputs of `node`.
pub(crate) fn same_types(
    b: &Builder,
    node: &Node,
    replacements: Vec<Tensor>,
) -> Result<Vec<Tensor>> {
    let shown =
        |tensors: &[Tensor]| b.show(&Arg::List(tensors.iter().copied().map(Arg::Tensor).collect()));
    if node.outputs.iter().map(|&old| b.ty(old)).eq(replacements.iter().map(|&new| b.ty(new))) {
        return Ok(replacements);
    }
    let (old, new) = (shown(&node.outputs), shown(&replacements));
    Err(Error::malformed(format!("{} gives {old}, but its replacement gives {new}", node.op.name)))
}

pub(crate) fn mapped(inputs: &[Arg], mut map: impl FnMut(Tensor) -> Tensor) -> Vec<Arg> {
    inputs.iter().map(|input| input.map_tensors(&mut |&tensor| map(tensor))).collect()
}

/// The inputs of `node`, with each tensor replaced. `map` is told which of the op's inputs it is.
pub(crate) fn try_mapped(
    node: &Node,
    mut map: impl FnMut(usize, Tensor) -> Result<Tensor>,
) -> Result<Vec<Arg>> {
    let input = |(at, input): (usize, &Arg)| {
        let tensors = input.tensors().into_iter().map(|tensor| map(at, tensor));
        let mut tensors = tensors.collect::<Result<Vec<_>>>()?.into_iter();
        Ok(input.map_tensors(&mut |_| tensors.next().expect("one was made for each")))
    };
    node.inputs.iter().enumerate().map(input).collect()
}

/// The origin of the conversions at the model's inputs and outputs.
pub(crate) const BOUNDARY: Origin = Origin { node: None, rule: None, precision: None };
