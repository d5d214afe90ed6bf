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
mod workarounds;

use std::collections::{BTreeSet, HashMap};

use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Graph, Node, Origin, QnnOpDef, Source};
use qnnspec_graph::vocab::{DType, Target};
use qnnspec_graph::{Arg, Builder, Error, FiredRule, Registry, Result, Tensor, TensorType};

pub(crate) use self::workarounds::Workaround;
use super::judge::objection;
use crate::axes::reshape;
use crate::draft::{BOUNDARY, Draft, mapped, refuse, same_types, steps_to, try_mapped};

/// How often a node may be restated, one restatement inside another.
const MAX_DEPTH: usize = 32;

/// Tries `workarounds` on the graph's own nodes, and those of the registry's faults on the nodes that
/// are built for them. Gives the carriers.
pub(crate) fn run(
    draft: &mut Draft,
    registry: &Registry,
    workarounds: &[Workaround],
) -> HashMap<Tensor, Tensor> {
    let b = &draft.builder;
    let (inputs, outputs) = b.edit(|graph| (graph.inputs.clone(), graph.outputs.clone()));
    let known = Workaround::of_faults(registry);
    b.set_origin(BOUNDARY);
    let mut pass = Legalizer::new(b, workarounds, &known);
    let (arguments, results) = (inputs.len() - draft.state, outputs.len() - draft.state);
    let inputs = (0..).zip(inputs).map(|(at, it)| pass.device_input(it, at >= arguments)).collect();
    pass.legalize(&outputs);
    let outputs = outputs
        .into_iter()
        .enumerate()
        .map(|(at, it)| pass.device_output(at, it, at >= results))
        .collect();
    b.edit(|graph| (graph.inputs, graph.outputs) = (inputs, outputs));
    let Legalizer { carriers, mut fired, .. } = pass;
    draft.fired_rewrites.append(&mut fired);
    draft.follow(|tensor| carriers.get(&tensor).copied().unwrap_or(tensor));
    carriers
}

/// A legal graph for one node of `op`, whose input and output are both floats of this shape.
/// Also gives the workarounds that were taken.
pub(crate) fn alone(
    op: &'static QnnOpDef,
    shape: &[usize],
    origin: Origin,
    target: Target,
    workarounds: &[Workaround],
) -> Result<(Graph, BTreeSet<FiredRule>)> {
    let ty = &TensorType { dtype: DType::F32, shape: shape.to_vec() };
    let b = Builder::new(target, qnnspec_cpu::evaluate);
    b.set_origin(origin);
    let input = b.input("", ty.clone());
    let outputs = b.emit(op, vec![Arg::Tensor(input)], Vec::new())?;
    let mut pass = Legalizer::new(&b, workarounds, workarounds);
    pass.legalize(&outputs);
    let outputs = vec![pass.convert(outputs[0], ty)?];
    let fired = pass.fired;
    Ok((Graph { inputs: vec![input], outputs, ..b.finish() }, fired))
}

struct Legalizer<'b> {
    b: &'b Builder,
    /// For the nodes that the graph came with.
    outer: &'b [Workaround],
    /// For those that restate them.
    inner: &'b [Workaround],
    /// A constant is its own carrier, and is not listed.
    carriers: HashMap<Tensor, Tensor>,
    /// The nodes that are being restated, one inside another, each with the workaround that asked.
    open: Vec<(Tensor, Option<&'static str>)>,
    fired: BTreeSet<FiredRule>,
    /// Of the model, whatever some of its nodes are.
    is_fp16: bool,
}

impl<'b> Legalizer<'b> {
    fn new(b: &'b Builder, outer: &'b [Workaround], inner: &'b [Workaround]) -> Self {
        let is_fp16 = !b.target().precision.is_quantized();
        Self {
            b,
            outer,
            inner,
            carriers: HashMap::new(),
            open: Vec::new(),
            fired: BTreeSet::new(),
            is_fp16,
        }
    }

    /// The carriers of `roots`.
    fn legalize(&mut self, roots: &[Tensor]) -> Vec<Tensor> {
        let b = self.b;
        let steps = steps_to(&b.graph(), roots, |tensor| self.carriers.contains_key(&tensor));
        for step in steps {
            let source = b.graph()[step].source.clone();
            if let Source::Node(id) = source {
                let node = b.graph()[id].clone();
                b.set_origin(node.origin);
                let depth = self.open.len();
                let carriers = b.guarded(|| self.node(&node)).unwrap_or_else(|error| {
                    self.open.truncate(depth);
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
        roots.iter().map(|&root| self.carrier(root)).collect()
    }

    /// The carriers of a node's outputs.
    fn node(&mut self, node: &Node) -> Result<Vec<Tensor>> {
        let b = self.b;
        if self.open.len() > MAX_DEPTH {
            return Err(Error::malformed(format!("the fallbacks of {} do not end", node.op.name)));
        }
        if let Some(qnn::Cast { input, dtype }) = b.producer(node.outputs[0])
            && dtypes::keeps_values(b.dtype(input), dtype)
        {
            // The cast of an output is built again at the boundary, in the precision that it gets here.
            for form in self.outer.iter().filter(|it| matches!(it, Workaround::At(..))) {
                form.apply(b, node)?;
            }
            return Ok(vec![self.carrier(input)]);
        }
        if let Some((restated, workaround)) = self.work_around(node)? {
            return Ok(self.legalize_within(node.outputs[0], Some(workaround), &restated));
        }
        if let Some(qnn::Reshape { input, .. }) = b.producer(node.outputs[0]) {
            return Ok(vec![self.carrier(input)]);
        }
        let steps = [fall_back, drop_empty_inputs, dtypes::narrow, ranks::fit, dtypes::widen];
        if let Some(restated) = steps.into_iter().find_map(|step| step(b, node).transpose()) {
            return Ok(self.legalize_within(node.outputs[0], None, &restated?));
        }
        let inputs = try_mapped(node, |_, input| self.convert(input, &b.ty(input)))?;
        b.set_origin(node.origin);
        b.emit(node.op, inputs, node.params.clone())
    }

    /// The carriers of the tensors that restate `site`.
    fn legalize_within(
        &mut self,
        site: Tensor,
        workaround: Option<&'static str>,
        restated: &[Tensor],
    ) -> Vec<Tensor> {
        self.open.push((site, workaround));
        let carriers = self.legalize(restated);
        self.open.pop();
        carriers
    }

    /// Tensors with the values of the node's outputs, and the name of the workaround that gave them.
    fn work_around(&mut self, node: &Node) -> Result<Option<(Vec<Tensor>, &'static str)>> {
        for workaround in if self.open.is_empty() { self.outer } else { self.inner } {
            // A workaround may keep the node that it matched.
            let name = workaround.name();
            if !self.open.contains(&(node.outputs[0], Some(name)))
                && let Some(outputs) = workaround.apply(self.b, node)?
            {
                self.fired.insert(FiredRule { op: name, rule: 1 });
                return Ok(Some((outputs, name)));
            }
        }
        Ok(None)
    }

    /// The values of `tensor`, with exactly this type.
    fn convert(&mut self, tensor: Tensor, ty: &TensorType) -> Result<Tensor> {
        let (b, mut carrier) = (self.b, self.carrier(tensor));
        let (from, to) = (b.dtype(carrier), ty.dtype);
        if !dtypes::keeps_values(from, to) {
            // Back from a wider carrier. The HTP's own cast may not do, so the spec is asked.
            self.carriers.insert(carrier, carrier);
            let cast = b.add(qnn::Cast { input: carrier, dtype: to })?;
            carrier = self.legalize_within(tensor, None, &[cast])[0];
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

fn fall_back(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    let Some(fallback) = node.op.fallback else { return Ok(None) };
    let is_unsupported = objection(&b.graph(), node, b.target()).is_some();
    let outputs = fallback(&node.op.call(b, &node.inputs, &node.params), is_unsupported)?;
    outputs.filter(|it| *it != node.outputs).map(|it| same_types(b, node, it)).transpose()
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
