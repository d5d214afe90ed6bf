//! Turns a graph of any dtypes and ranks into one that the HTP takes, as far as the specs allow.
//!
//! Each tensor gets a carrier in the new graph: a tensor with the same values in the same order,
//! whatever its shape and dtype. Reshapes and casts that keep values therefore cost nothing, and a
//! carrier is converted only where a node needs another form. A node that the HTP refuses is
//! restated as other nodes, which are legalized in turn. What cannot be restated stays, for the
//! judge to report.

mod boundary;
mod dtypes;
mod ranks;

use std::collections::HashMap;

use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Node, Source};
use qnnspec_graph::{Arg, Builder, Error, Result, Tensor, TensorType};

use super::judge::objection;
use crate::axes::reshape;
use crate::draft::{BOUNDARY, Draft, mapped, refuse, same_types, steps_to, try_mapped};

/// How often a node may be restated, one restatement inside another.
const MAX_DEPTH: usize = 32;

pub(crate) fn run(draft: &mut Draft) {
    let b = &draft.builder;
    let (inputs, outputs) = b.edit(|graph| (graph.inputs.clone(), graph.outputs.clone()));
    let mut pass = Legalizer { b, carriers: HashMap::new(), depth: 0 };
    b.set_origin(BOUNDARY);
    let inputs = inputs.into_iter().map(|input| pass.device_input(input)).collect();
    pass.legalize(&outputs);
    b.set_origin(BOUNDARY);
    let outputs =
        outputs.into_iter().enumerate().map(|(at, it)| pass.device_output(at, it)).collect();
    b.edit(|graph| (graph.inputs, graph.outputs) = (inputs, outputs));
    let carriers = pass.carriers;
    draft.follow(|tensor| carriers.get(&tensor).copied().unwrap_or(tensor));
}

struct Legalizer<'b> {
    b: &'b Builder,
    /// A constant is its own carrier, and is not listed.
    carriers: HashMap<Tensor, Tensor>,
    depth: usize,
}

impl Legalizer<'_> {
    /// The carriers of `roots`.
    fn legalize(&mut self, roots: &[Tensor]) -> Vec<Tensor> {
        let b = self.b;
        let steps = steps_to(&b.graph(), roots, |tensor| self.carriers.contains_key(&tensor));
        self.depth += 1;
        for step in steps {
            let source = b.graph()[step].source.clone();
            if let Source::Node(id) = source {
                let node = b.graph()[id].clone();
                b.set_origin(node.origin);
                let carriers = b.guarded(|| self.node(&node)).unwrap_or_else(|error| {
                    let inputs = mapped(&node.inputs, |input| self.carrier(input));
                    self.stand_ins(refuse(b, &Node { inputs, ..node.clone() }, &error))
                });
                self.carriers.extend(node.outputs.into_iter().zip(carriers));
            } else if let Source::Refused(refusal) = source {
                let operands = refusal.operands.iter().map(|&it| self.carrier(it)).collect();
                b.set_origin(refusal.origin);
                let refused = b.refused(b.ty(step), refusal.error, operands);
                self.carriers.insert(step, self.stand_ins(vec![refused])[0]);
            }
        }
        self.depth -= 1;
        roots.iter().map(|&root| self.carrier(root)).collect()
    }

    /// The carriers of a node's outputs.
    fn node(&mut self, node: &Node) -> Result<Vec<Tensor>> {
        let b = self.b;
        if self.depth > MAX_DEPTH {
            return Err(Error::malformed(format!("the fallbacks of {} do not end", node.op.name)));
        }
        if let Some(qnn::Reshape { input, .. }) = b.producer(node.outputs[0]) {
            return Ok(vec![self.carrier(input)]);
        }
        if let Some(qnn::Cast { input, dtype }) = b.producer(node.outputs[0])
            && dtypes::keeps_values(b.dtype(input), dtype)
        {
            return Ok(vec![self.carrier(input)]);
        }
        if let Some(restated) = restate(b, node)? {
            return Ok(self.legalize(&restated));
        }
        let inputs = try_mapped(node, |_, input| self.convert(input, &b.ty(input)))?;
        b.set_origin(node.origin);
        b.emit(node.op, inputs, node.params.clone())
    }

    /// The values of `tensor`, with exactly this type.
    fn convert(&mut self, tensor: Tensor, ty: &TensorType) -> Result<Tensor> {
        let (b, mut carrier) = (self.b, self.carrier(tensor));
        let (from, to) = (b.dtype(carrier), ty.dtype);
        if !dtypes::keeps_values(from, to) {
            // Back from a wider carrier. The HTP's own cast may not do, so the spec is asked.
            self.carriers.insert(carrier, carrier);
            carrier = self.legalize(&[b.add(qnn::Cast { input: carrier, dtype: to })?])[0];
        }
        let converted = dtypes::cast(b, carrier, to)?;
        if b.ty(converted) == *ty { Ok(converted) } else { reshape(b, converted, &ty.shape) }
    }

    fn carrier(&self, tensor: Tensor) -> Tensor {
        self.carriers.get(&tensor).copied().unwrap_or(tensor)
    }

    /// Gives refused values types that the HTP takes, so that their users are not blamed.
    fn stand_ins(&self, refused: Vec<Tensor>) -> Vec<Tensor> {
        for &tensor in &refused {
            let ty = self.b.ty(tensor);
            let ty =
                TensorType { dtype: dtypes::on_device(ty.dtype), shape: ranks::on_device(&ty) };
            self.b.edit(|graph| graph.values[tensor.0].ty = ty);
        }
        refused
    }
}

/// Tensors with the values of the node's outputs, from nodes that are one step nearer to legal.
fn restate(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    let is_unsupported = objection(&b.graph(), node, b.target()).is_some();
    if let Some(fallback) = node.op.fallback
        && let Some(outputs) =
            fallback(&node.op.call(b, &node.inputs, &node.params), is_unsupported)?
        && outputs != node.outputs
    {
        return same_types(b, node, outputs).map(Some);
    }
    let steps = [drop_empty_inputs, dtypes::narrow, ranks::fit, dtypes::widen];
    steps.into_iter().find_map(|step| step(b, node).transpose()).transpose()
}

/// An empty tensor adds nothing to a list of inputs.
fn drop_empty_inputs(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    let mut inputs = node.inputs.clone();
    for input in &mut inputs {
        if let Arg::List(items) = input {
            items.retain(|item| item.tensors().iter().all(|&tensor| b.numel(tensor) > 0));
        }
    }
    (inputs != node.inputs).then(|| b.emit(node.op, inputs, node.params.clone())).transpose()
}
