//! The nodes whose specs allow a technique, and the layers among them seen as matrices.

use qnnspec_graph::qnn::{Allowance, Graph, Port};
use qnnspec_graph::vocab::{Constraint, Technique};
use qnnspec_graph::{Array, Elements, Result, Tensor};

use super::{Plan, Step};
use crate::hooks::Hooks;

impl<'p> Plan<'p> {
    /// The quantized steps that allow `technique` on this target.
    pub(super) fn allowing(
        &self,
        technique: Technique,
    ) -> Result<Vec<(&Step<'p>, &'static Allowance)>> {
        let target = self.lowering.target;
        let hooks = Hooks::new(self.graph, target);
        let mut found = Vec::new();
        for step @ Step { node, .. } in &self.steps {
            let Some(own) = node.op.allowance(technique) else { continue };
            if own.holds_on(target)
                && self.activations.contains_key(&node.outputs[0])
                && hooks.ask(node, own.when)?.unwrap_or(true)
            {
                found.push((step, own));
            }
        }
        Ok(found)
    }

    /// Those that can be fitted, in order.
    pub(super) fn layers(&self) -> Result<Vec<Layer>> {
        let allowed = self.allowing(Technique::Fitting)?.into_iter();
        Ok(allowed.filter_map(|(step, own)| Layer::of(self.graph, step, own.inputs)).collect())
    }
}

/// A node whose weight is a matrix for each group of channels. A row of it is a tap with one of the
/// group's input channels, and a column is an output channel.
#[derive(Debug, Clone)]
pub(super) struct Layer {
    /// The positions of the three among the node's inputs.
    pub ports: Ports,
    pub input: Tensor,
    pub weight: Tensor,
    pub bias: Option<Tensor>,
    pub output: Tensor,
    pub weight_bits: u8,
    pub channels: usize,
    pub outputs: usize,
    pub groups: usize,
    pub taps: usize,
    /// The weight has its output channels first, and not last.
    is_transposed: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Ports {
    pub input: usize,
    pub weight: usize,
    pub bias: Option<usize>,
}

impl Layer {
    pub fn of(graph: &Graph, step: &Step<'_>, inputs: &[usize]) -> Option<Self> {
        let ports = Ports { input: inputs[0], weight: inputs[1], bias: inputs.get(2).copied() };
        let at = |port: usize| step.node.tensors_at(Port::Input(port)).pop();
        let (input, weight, output) = (at(ports.input)?, at(ports.weight)?, step.node.outputs[0]);
        let (bias, shape) = (ports.bias.and_then(at), &graph[weight].ty.shape);
        let is_transposed = match channel_axis(step, ports.weight)? {
            axis if axis + 1 == shape.len() && axis > 0 => false,
            0 if shape.len() == 2 => true,
            _ => return None,
        };
        let [.., first, last] = shape[..] else { return None };
        let (group_channels, outputs) = if is_transposed { (last, first) } else { (first, last) };
        let channels = channels_of(graph, input);
        let (groups, taps) =
            (channels / group_channels, graph[weight].ty.numel() / outputs / group_channels);
        let is_layer = !graph[input].is_constant
            && bias.iter().chain([&weight]).all(|&it| graph[it].is_constant)
            && groups * group_channels == channels
            && outputs.is_multiple_of(groups)
            && outputs == channels_of(graph, output);
        let weight_bits = *step.bits.get(&Port::Input(ports.weight))?;
        is_layer.then_some(Self {
            ports,
            input,
            weight,
            bias,
            output,
            weight_bits,
            channels,
            outputs,
            groups,
            taps,
            is_transposed,
        })
    }

    pub fn group_channels(&self) -> usize {
        self.channels / self.groups
    }

    pub fn group_outputs(&self) -> usize {
        self.outputs / self.groups
    }

    /// The rows of each group's matrix.
    pub fn depth(&self) -> usize {
        self.taps * self.group_channels()
    }

    /// The position in the weight of a row's element for an output channel.
    pub fn place(&self, row: usize, output: usize) -> usize {
        if self.is_transposed { output * self.depth() + row } else { row * self.outputs + output }
    }

    /// Visits each position in the weight, in order, with its input and its output channel.
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let (group_channels, mut place) = (self.group_channels(), 0..);
        let firsts =
            Vec::from_iter((0..self.outputs).map(|it| it / self.group_outputs() * group_channels));
        let mut visit = |row: usize, output: usize| {
            visit(place.next().unwrap_or_default(), firsts[output] + row, output);
        };
        if self.is_transposed {
            (0..self.outputs)
                .for_each(|output| (0..group_channels).for_each(|row| visit(row, output)));
        } else {
            let rows = (0..group_channels).cycle().take(self.depth());
            rows.for_each(|row| (0..self.outputs).for_each(|output| visit(row, output)));
        }
    }
}

/// The axis of the input at this position that has the output's channels, if it is a weight.
pub(super) fn channel_axis(step: &Step<'_>, input: usize) -> Option<usize> {
    step.constraints(Port::Input(input)).find_map(|constraint| match constraint {
        Constraint::Weight { channel_axis } => channel_axis,
        _ => None,
    })
}

pub(super) fn channels_of(graph: &Graph, tensor: Tensor) -> usize {
    graph[tensor].ty.shape.last().copied().unwrap_or(1)
}

/// None for an array of integers.
pub(super) fn floats(array: &Array) -> &[f32] {
    match array.elements() {
        Elements::Floats(floats) => floats,
        Elements::Ints(_) => &[],
    }
}
