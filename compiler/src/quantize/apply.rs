//! Puts encodings on a graph, and a conversion before each input that a node needs in another.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{
    Encoding, Graph, Node, NodeId, Origin, Port, QnnOp, QnnOpDef, Source, Value,
};
use qnnspec_graph::vocab::{Constraint, Target, Technique};
use qnnspec_graph::{Arg, Array, Constant, Error, FiredRule, Result, Tensor, TensorType};

use super::layer::Layer;
use super::range::{Extent, Range};
use super::refined::Fitted;
use super::{Plan, Refined, Step, blocks, clamps, edges, given, weights};
use crate::draft::{BOUNDARY, mapped, try_mapped};
use crate::passes::judge;
use crate::passes::legalize::{self, Workaround};

/// Every tensor keeps its id, so traces stay valid. Also gives the workarounds that conversions took.
pub(super) fn run(
    plan: &Plan<'_>,
    chosen: &HashMap<Tensor, Encoding>,
    refined: &Refined,
) -> Result<(Graph, BTreeSet<FiredRule>)> {
    let mut graph = Graph { nodes: Vec::new(), ..plan.graph.clone() };
    for (input, encoding) in edges::coded_inputs(plan, chosen) {
        graph.values[input.0].encoding = Some(encoding);
    }
    let (target, workarounds) = (plan.lowering.target, Workaround::all(&plan.lowering.registry));
    let conversions = HashMap::new();
    let block_sizes = blocks::outputs(plan)?
        .into_iter()
        .cartesian_product(plan.lowering.formats.block_size)
        .collect();
    let mut writer = Writer {
        old: plan.graph,
        graph,
        target,
        workarounds,
        fired: BTreeSet::new(),
        chosen,
        narrowed: clamps::narrowed(plan, chosen)?,
        refined,
        block_sizes,
        conversions,
    };
    let mut steps = plan.steps.iter().peekable();
    for (at, node) in plan.graph.nodes.iter().enumerate() {
        match steps.next_if(|step| step.id == NodeId(at)) {
            Some(step) => writer.step(step)?,
            None => writer.push(node.clone()),
        }
    }
    let output = |&output: &Tensor| writer.output(output, plan.lowering.formats.has_quantized_io);
    let results = &plan.graph.outputs[..plan.lowering.model.results().len()];
    writer.graph.outputs = results.iter().map(output).try_collect()?;
    for (input, output) in plan.state() {
        let encoding = writer.graph[input].encoding.clone();
        let output = writer.converted(output, encoding.as_ref(), BOUNDARY)?;
        writer.graph.outputs.push(output);
    }
    Ok((writer.graph, writer.fired))
}

struct Writer<'p> {
    old: &'p Graph,
    graph: Graph,
    target: Target,
    workarounds: Vec<Workaround>,
    fired: BTreeSet<FiredRule>,
    chosen: &'p HashMap<Tensor, Encoding>,
    /// What some tensors are written in, and then converted from.
    narrowed: HashMap<Tensor, Encoding>,
    refined: &'p Refined,
    /// By the output of each node whose weight has blocks.
    block_sizes: HashMap<Tensor, usize>,
    /// What each tensor has been converted to so far.
    conversions: HashMap<Tensor, Vec<Tensor>>,
}

/// A tensor at an input port.
type Use = (Port, Tensor);

impl Writer<'_> {
    fn step(&mut self, step: &Step<'_>) -> Result<()> {
        let (node, mut wanted) = (step.node, HashMap::new());
        let inputs =
            step.quantized().filter(|(port, ..)| matches!(port, Port::Input(_))).collect_vec();
        let fitted = self.fitted(step, &mut wanted)?;
        let mut constants = HashMap::new();
        for (port, tensor, bits) in inputs {
            if wanted.contains_key(&(port, tensor)) {
                continue;
            }
            if self.old[tensor].is_constant {
                let evaluate = || qnnspec_cpu::evaluate(self.old, tensor);
                constants.insert(tensor, fitted.get(&port).map_or_else(evaluate, |it| it.load())?);
            }
            wanted.insert(
                (port, tensor),
                self.own_encoding(step, (port, tensor), bits, constants.get(&tensor)),
            );
        }
        step.shared_ports().iter().for_each(|ports| self.share(step, ports, &mut wanted));
        derive_biases(step, &constants, &mut wanted);
        if let Some(table) = self.narrow_table(node)
            && let Some(values) = constants.get(&table.1)
        {
            wanted.insert(table, weights::of_table(values));
        }

        let inputs = try_mapped(node, |at, tensor| {
            let encoding = wanted.get(&(Port::Input(at), tensor));
            let Some(data) = fitted.get(&Port::Input(at)) else {
                return self.converted(tensor, encoding, node.origin);
            };
            let (source, encoding) = (Source::Data(data.clone()), encoding.cloned());
            self.graph.values.push(Value { source, encoding, ..self.old[tensor].clone() });
            Ok(Tensor(self.graph.values.len() - 1))
        })?;
        for (_, output, _) in step.quantized().filter(|(port, ..)| matches!(port, Port::Output(_)))
        {
            let encoding = self.narrowed.get(&output).or(self.chosen.get(&output));
            self.graph.values[output.0].encoding = encoding.cloned();
        }
        let mut node = Node { inputs, ..node.clone() };
        if given::is_requantize(&node) {
            (node.op, node.params) = (qnn::Convert::def(), Vec::new());
        }
        self.push(node);
        Ok(())
    }

    /// The values that were fitted for a node's weight and bias. It also sets the weight's encoding.
    fn fitted(
        &self,
        step: &Step<'_>,
        wanted: &mut HashMap<Use, Encoding>,
    ) -> Result<HashMap<Port, Constant>> {
        let bound = self.refined.layers.get(&step.node.outputs[0]);
        let placed = bound.map(|it| it.placed_in(self.old, step)).transpose()?.flatten();
        let Some(Fitted { layer: Layer { ports, weight, .. }, encoding, weights, bias }) = placed
        else {
            return Ok(HashMap::new());
        };
        wanted.insert((Port::Input(ports.weight), weight), encoding);
        let bias = ports.bias.map(Port::Input).zip(bias);
        Ok(bias.into_iter().chain([(Port::Input(ports.weight), weights)]).collect())
    }

    fn narrow_table(&self, node: &Node) -> Option<Use> {
        let is_narrow = self.refined.narrow_tables.contains(&node.outputs[0]);
        let port =
            Port::Input(node.op.allowance(Technique::RowScales).filter(|_| is_narrow)?.inputs[0]);
        Some((port, node.tensors_at(port).pop()?))
    }

    /// The encoding that an input needs by the constraints on its own port.
    fn own_encoding(
        &self,
        step: &Step<'_>,
        (port, tensor): Use,
        bits: u8,
        constant: Option<&Array>,
    ) -> Encoding {
        let is_symmetric = step.is_symmetric(port);
        if let Some(fixed) = step.fixed(port) {
            return fixed;
        }
        let Some(constant) = constant else {
            let own = &self.chosen[&tensor];
            let suits = own.bits == bits && (!is_symmetric || own.zero_point == 1 << (bits - 1));
            return if suits { own.clone() } else { Range::of(own).encoding(bits, is_symmetric) };
        };
        let extent = || Extent::of(constant);
        let block_size = self.block_sizes.get(&step.node.outputs[0]);
        let special = step.constraints(port).find_map(|constraint| match constraint {
            Constraint::Weight { .. } if block_size.is_some() => {
                block_size.map(|&size| weights::in_blocks(constant, size))
            }
            Constraint::Weight { channel_axis } => {
                let first = step.node.op.per_channel_from;
                let is_per_channel = first.is_none_or(|it| self.target.sdk.compare_to(it).is_ge());
                let channel_axis = channel_axis.filter(|_| is_per_channel);
                given::of_weight(self.old, tensor, constant, bits, channel_axis)
                    .or_else(|| Some(weights::of_weight(constant, bits, channel_axis)))
            }
            Constraint::Bias { .. } => Some(Encoding::signed(bits, Vec::new(), None)),
            // A fill then lands on the very end of the output's range.
            Constraint::ClipsTo(output) => {
                let limits = Range::of(self.chosen.get(step.node.tensors_at(output).first()?)?);
                Some(extent().all().clamped(limits).encoding(bits, is_symmetric))
            }
            _ => None,
        });
        special.unwrap_or_else(|| extent().range(bits).encoding(bits, is_symmetric))
    }

    /// Gives the inputs at `ports` one encoding: their output's, or else one that holds them all.
    fn share(&self, step: &Step<'_>, ports: &[Port], wanted: &mut HashMap<Use, Encoding>) {
        let uses = ports.iter().flat_map(|&port| {
            step.node.tensors_at(port).into_iter().map(move |tensor| (port, tensor))
        });
        let (outputs, inputs): (Vec<Use>, Vec<Use>) =
            uses.partition(|(port, _)| matches!(port, Port::Output(_)));
        let own = inputs.iter().filter_map(|input| wanted.get(input)).collect_vec();
        let range = own.iter().map(|encoding| Range::of(encoding)).fold(Range::EMPTY, Range::hull);
        let computed = inputs
            .iter()
            .filter(|(_, tensor)| !self.old[*tensor].is_constant)
            .filter_map(|input| wanted.get(input));
        let existing = outputs
            .first()
            .map(|(_, output)| &self.chosen[output])
            .or(computed.into_iter().find(|encoding| range.fits(encoding)));
        let Some(shared) =
            existing.cloned().or(own.first().map(|first| range.encoding(first.bits, false)))
        else {
            return;
        };
        wanted.extend(inputs.into_iter().map(|input| (input, shared.clone())));
    }

    /// A model's output. In floats each gets a node of its own, as not every SoC can copy floats.
    fn output(&mut self, tensor: Tensor, as_codes: bool) -> Result<Tensor> {
        let is_computed_in_floats = self.graph[tensor].encoding.is_none()
            && !self.old[tensor].is_constant
            && self.old.producer(tensor).is_some();
        let Some(encoding) = self.chosen.get(&tensor).filter(|_| !is_computed_in_floats) else {
            return Ok(tensor);
        };
        let quantized = self.converted(tensor, Some(encoding), BOUNDARY)?;
        if as_codes { Ok(quantized) } else { self.convert(quantized, None, BOUNDARY) }
    }

    /// `tensor` in an encoding, or with none in floats.
    fn converted(
        &mut self,
        tensor: Tensor,
        encoding: Option<&Encoding>,
        origin: Origin,
    ) -> Result<Tensor> {
        let mut forms = [tensor]
            .into_iter()
            .chain(self.conversions.get(&tensor).into_iter().flatten().copied());
        if let Some(form) = forms.find(|&form| self.graph[form].encoding.as_ref() == encoding) {
            return Ok(form);
        }
        let form = if self.graph[tensor].is_constant {
            let value = Value { encoding: encoding.cloned(), ..self.graph[tensor].clone() };
            self.add(qnn::Quantize::def(), vec![Arg::Tensor(tensor)], Vec::new(), value, origin)
        } else {
            self.convert(tensor, encoding, origin)?
        };
        self.conversions.entry(tensor).or_default().push(form);
        Ok(form)
    }

    /// Adds the nodes that a conversion is legalized to. Those beside the conversion itself only
    /// move data, and so keep the encoding that they are given.
    fn convert(&mut self, input: Tensor, to: Option<&Encoding>, origin: Origin) -> Result<Tensor> {
        let op = match (&self.graph[input].encoding, to) {
            (None, _) => qnn::Quantize::def(),
            (_, None) => qnn::Dequantize::def(),
            _ => qnn::Convert::def(),
        };
        let TensorType { dtype, shape } = self.graph[input].ty.clone();
        let (legal, fired) = legalize::alone(op, &shape, origin, self.target, &self.workarounds)?;
        self.fired.extend(fired);
        if let Some(refusal) = judge::refusals(&legal).pop() {
            return Err(refusal.error);
        }
        let mut last = input;
        for node in legal.live_nodes().into_iter().map(|id| &legal[id]) {
            if node.op != op && !(node.op.moves_data() && node.operands().count() == 1) {
                let message = format!("the workaround for a {} may only move its data", op.name);
                return Err(Error::malformed(message));
            }
            let encoding = if node.op == op { to } else { self.graph[last].encoding.as_ref() };
            let mut value = Value { encoding: encoding.cloned(), ..legal[node.outputs[0]].clone() };
            value.ty.dtype = dtype;
            last = self.add(
                node.op,
                mapped(&node.inputs, |_| last),
                node.params.clone(),
                value,
                origin,
            );
        }
        Ok(last)
    }

    fn add(
        &mut self,
        op: &'static QnnOpDef,
        inputs: Vec<Arg>,
        params: Vec<Arg>,
        value: Value,
        origin: Origin,
    ) -> Tensor {
        let output = Tensor(self.graph.values.len());
        self.graph.values.push(Value { is_number: false, ..value });
        self.push(Node { op, inputs, params, outputs: vec![output], origin });
        output
    }

    fn push(&mut self, node: Node) {
        let id = NodeId(self.graph.nodes.len());
        node.outputs
            .iter()
            .for_each(|output| self.graph.values[output.0].source = Source::Node(id));
        self.graph.nodes.push(node);
    }
}

fn derive_biases(
    step: &Step<'_>,
    constants: &HashMap<Tensor, Array>,
    wanted: &mut HashMap<Use, Encoding>,
) {
    let at = |port: Port| step.node.tensors_at(port).first().map(|&tensor| (port, tensor));
    for &(port, constraint) in step.node.op.quant {
        if let Constraint::Bias { input, weight } = constraint
            && let (Some(bias), Some(input), Some(weight)) = (at(port), at(input), at(weight))
            && let (Some(values), [Some(input), Some(weight)]) =
                (constants.get(&bias.1), wanted.get_disjoint_mut([&input, &weight]))
        {
            let encoding = weights::of_bias(values, input, weight);
            wanted.insert(bias, encoding);
        }
    }
}
