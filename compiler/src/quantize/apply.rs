//! Puts encodings on a graph, and a conversion before each input that a node needs in another.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Encoding, Graph, Node, NodeId, Origin, Port, QnnOp, Source, Value};
use qnnspec_graph::vocab::Constraint;
use qnnspec_graph::{Arg, Array, Result, Tensor};

use super::range::{Extent, Range};
use super::{Plan, Step, given, weights};
use crate::draft::{BOUNDARY, try_mapped};

/// Every tensor keeps its id, so traces stay valid.
pub(super) fn run(plan: &Plan<'_>, chosen: HashMap<Tensor, Encoding>) -> Result<Graph> {
    let graph = Graph { nodes: Vec::new(), ..plan.graph.clone() };
    let mut writer = Writer { old: plan.graph, graph, chosen, conversions: HashMap::new() };
    let mut steps = plan.steps.iter().peekable();
    for (at, node) in plan.graph.nodes.iter().enumerate() {
        match steps.next_if(|step| step.id == NodeId(at)) {
            Some(step) => writer.step(step)?,
            None => writer.push(node.clone()),
        }
    }
    writer.graph.outputs = plan.graph.outputs.iter().map(|&output| writer.output(output)).collect();
    Ok(writer.graph)
}

struct Writer<'p> {
    old: &'p Graph,
    graph: Graph,
    chosen: HashMap<Tensor, Encoding>,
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
        let constants = inputs.iter().filter(|(_, tensor, _)| self.old[*tensor].is_constant);
        let constants: HashMap<Tensor, Array> = constants
            .map(|&(_, tensor, _)| Ok((tensor, qnnspec_cpu::evaluate(self.old, tensor)?)))
            .collect::<Result<_>>()?;
        for (port, tensor, bits) in inputs {
            wanted.insert(
                (port, tensor),
                self.own_encoding(step, (port, tensor), bits, constants.get(&tensor)),
            );
        }
        step.shared_ports().iter().for_each(|ports| self.share(step, ports, &mut wanted));
        derive_biases(step, &constants, &mut wanted);

        let inputs = try_mapped(node, |at, tensor| {
            Ok(self.converted(tensor, wanted.get(&(Port::Input(at), tensor)), node.origin))
        })?;
        for (_, output, _) in step.quantized().filter(|(port, ..)| matches!(port, Port::Output(_)))
        {
            self.graph.values[output.0].encoding = self.chosen.get(&output).cloned();
        }
        let mut node = Node { inputs, ..node.clone() };
        if given::is_requantize(&node) {
            (node.op, node.params) = (qnn::Convert::def(), Vec::new());
        }
        self.push(node);
        Ok(())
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
        let special = step.constraints(port).find_map(|constraint| match constraint {
            Constraint::Weight { channel_axis } => {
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

    /// A model's output, in floats. Each gets a node of its own, as not every SoC can copy floats.
    fn output(&mut self, tensor: Tensor) -> Tensor {
        let is_computed_in_floats = self.graph[tensor].encoding.is_none()
            && !self.old[tensor].is_constant
            && self.old.producer(tensor).is_some();
        let Some(encoding) = self.chosen.get(&tensor).filter(|_| !is_computed_in_floats).cloned()
        else {
            return tensor;
        };
        let quantized = self.converted(tensor, Some(&encoding), BOUNDARY);
        let output = self.convert(quantized, None, BOUNDARY);
        self.graph.values[output.0].is_constant = false;
        output
    }

    /// `tensor` in an encoding, or with none in floats.
    fn converted(&mut self, tensor: Tensor, encoding: Option<&Encoding>, origin: Origin) -> Tensor {
        let mut forms = [tensor]
            .into_iter()
            .chain(self.conversions.get(&tensor).into_iter().flatten().copied());
        if let Some(form) = forms.find(|&form| self.graph[form].encoding.as_ref() == encoding) {
            return form;
        }
        let form = self.convert(tensor, encoding.cloned(), origin);
        self.conversions.entry(tensor).or_default().push(form);
        form
    }

    fn convert(&mut self, input: Tensor, encoding: Option<Encoding>, origin: Origin) -> Tensor {
        let op = match (&self.graph[input].encoding, &encoding) {
            (None, _) => qnn::Quantize::def(),
            (_, None) => qnn::Dequantize::def(),
            _ => qnn::Convert::def(),
        };
        let output = Tensor(self.graph.values.len());
        self.graph.values.push(Value { encoding, is_number: false, ..self.graph[input].clone() });
        self.push(Node {
            op,
            inputs: vec![Arg::Tensor(input)],
            params: Vec::new(),
            outputs: vec![output],
            origin,
        });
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
