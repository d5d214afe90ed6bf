//! A legal QNN graph in the form that the vendor library takes.

mod bytes;
mod fixed_point;
mod params;

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Graph, Node, Origin, QnnOp, QnnOpDef, Source};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Tensor, aten};
use qnnspec_htp::{self as htp, DeviceGraph, TensorId, TensorKind, Weights};

pub(crate) use self::bytes::{bytes_of, decode_outputs, device_type, encode, encode_inputs};
pub(crate) use self::fixed_point::{codes, reals};
use crate::Error;
use crate::draft::BOUNDARY;
use crate::passes::judge::is_narrow_table;

/// The library crashes on empty tensors, so inputs and outputs that are empty are left out.
pub(crate) struct Device {
    pub graph: DeviceGraph,
    pub weights: Weights,
    /// For each of the device graph's nodes.
    pub nodes: Vec<Placed>,
}

/// What a node of the device graph is in the QNN graph.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placed {
    pub origin: Origin,
    /// `None` for the copy of an output.
    pub result: Option<Tensor>,
}

impl Placed {
    pub fn of(node: &Node) -> Self {
        Self { origin: node.origin, result: Some(node.outputs[0]) }
    }
}

impl Device {
    pub fn new(graph: &Graph, model: &aten::Graph) -> Result<Self, Error> {
        Self::after(Weights::new()?, graph, model)
    }

    /// Its constants follow those that `weights` has.
    pub fn after(weights: Weights, graph: &Graph, model: &aten::Graph) -> Result<Self, Error> {
        let device = Self { graph: DeviceGraph::new(model.method()), weights, nodes: Vec::new() };
        let (ends, ids) = (reshaped_ends(graph), HashMap::new());
        let mut writer = Writer { graph, model, device, ends, ids };
        writer.add_inputs()?;
        let copies = writer.add_outputs()?;
        for node in graph.live_nodes().into_iter().map(|id| &graph[id]) {
            if node.operands().any(|it| writer.ends.get(&it) == Some(&node.outputs[0]))
                || writer.ends.contains_key(&node.outputs[0])
            {
                continue;
            }
            let inputs =
                node.operands().map(|it| writer.operand(node, it)).collect::<Result<_, _>>()?;
            let outputs = node.outputs.iter().map(|&it| writer.id(it)).collect::<Result<_, _>>()?;
            writer.add_node(node.op, Placed::of(node), inputs, outputs, params::of(graph, node));
        }
        copies.into_iter().try_for_each(|(tensor, output)| writer.add_copy(tensor, output))?;
        Ok(writer.device)
    }
}

/// For each float input or output that is only reshaped for its conversion, the tensor in that
/// shape, which takes its place. A SoC without fp16 could not reshape it.
pub(crate) fn reshaped_ends(graph: &Graph) -> HashMap<Tensor, Tensor> {
    let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]).collect_vec();
    let readers = nodes.iter().flat_map(|node| node.operands());
    let readers = readers.chain(graph.outputs.iter().copied()).counts();
    let reshaped = |tensor: Tensor| {
        graph.producer(tensor).filter(|node| node.op == qnn::Reshape::def())?.operands().next()
    };
    let quantized =
        nodes.iter().filter(|node| node.op == qnn::Quantize::def()).flat_map(|it| it.operands());
    let inputs = quantized.filter_map(|tensor| Some((reshaped(tensor)?, tensor)));
    let inputs = inputs.filter(|(input, _)| graph.inputs.contains(input) && readers[input] == 1);
    let outputs = graph.outputs.iter().filter_map(|&output| Some((output, reshaped(output)?)));
    let is_dequantized =
        |it: Tensor| graph.producer(it).is_some_and(|node| node.op == qnn::Dequantize::def());
    let outputs = outputs
        .filter(|(output, inner)| is_dequantized(*inner) && readers[inner] + readers[output] == 2);
    inputs.chain(outputs).collect()
}

struct Writer<'g> {
    graph: &'g Graph,
    model: &'g aten::Graph,
    device: Device,
    ends: HashMap<Tensor, Tensor>,
    ids: HashMap<Tensor, TensorId>,
}

impl Writer<'_> {
    fn add_inputs(&mut self) -> Result<(), Error> {
        for (at, &input) in self.graph.inputs.iter().enumerate() {
            if let Source::Input(name) = &self.graph[input].source
                && self.graph[input].ty.numel() > 0
            {
                // ExecuTorch takes `mutbuf_` anywhere in a name for its mark of a mutable buffer.
                let name = name.replace("mutbuf_", "mut_buf_");
                let input = *self.ends.get(&input).unwrap_or(&input);
                let id = self.add_tensor(input, format!("input_{at}_{name}"), TensorKind::Input)?;
                self.ids.insert(input, id);
            }
        }
        Ok(())
    }

    /// Gives the outputs that no node writes: inputs, constants, and values returned before.
    fn add_outputs(&mut self) -> Result<Vec<(Tensor, TensorId)>, Error> {
        let mut copies = Vec::new();
        for (at, &output) in self.graph.outputs.iter().enumerate() {
            if self.graph[output].ty.numel() == 0 {
                continue;
            }
            let output = *self.ends.get(&output).unwrap_or(&output);
            let id = self.add_tensor(output, format!("output_{at}"), TensorKind::Output)?;
            if self.graph[output].is_constant || self.ids.contains_key(&output) {
                copies.push((output, id));
            } else {
                self.ids.insert(output, id);
            }
        }
        Ok(copies)
    }

    fn add_copy(&mut self, tensor: Tensor, output: TensorId) -> Result<(), Error> {
        // No op copies an `i64`, so the cast that made it is done again.
        let cast =
            self.graph.producer(tensor).filter(|_| self.graph[tensor].ty.dtype == DType::I64);
        let (op, source) = match cast.and_then(|cast| cast.operands().next()) {
            Some(narrow) => (qnn::Cast::def(), narrow),
            None => (qnn::Reshape::def(), tensor),
        };
        let source = self.id(source)?;
        self.add_node(
            op,
            Placed { origin: BOUNDARY, result: None },
            vec![source],
            vec![output],
            Vec::new(),
        );
        Ok(())
    }

    /// The library reads a narrow table only through a conversion, which it fuses with the reader.
    fn operand(&mut self, node: &Node, tensor: Tensor) -> Result<TensorId, Error> {
        let id = self.id(tensor)?;
        if !is_narrow_table(self.graph, node, tensor) {
            return Ok(id);
        }
        let name = format!("table_{}", self.device.graph.nodes.len());
        let wide = self.add_tensor(node.outputs[0], name, TensorKind::Native)?;
        let tensors = &mut self.device.graph.tensors;
        tensors[wide.0].dims = tensors[id.0].dims.clone();
        self.add_node(qnn::Convert::def(), Placed::of(node), vec![id], vec![wide], Vec::new());
        Ok(wide)
    }

    /// Constants are evaluated here, one at a time, and go straight to the file of weights.
    fn id(&mut self, tensor: Tensor) -> Result<TensorId, Error> {
        if let Some(&id) = self.ids.get(&tensor) {
            return Ok(id);
        }
        let kind = if self.graph[tensor].is_constant {
            let array = qnnspec_cpu::evaluate(self.graph, tensor)?;
            let bytes = bytes::encode(&self.graph[tensor], &array);
            let weights = &mut self.device.weights;
            TensorKind::Static(
                match self.graph[tensor].encoding.as_ref().and_then(fixed_point::factors) {
                    Some(factors) => weights.append_in_blocks(&bytes, &factors)?,
                    None => weights.append(&bytes)?,
                },
            )
        } else {
            TensorKind::Native
        };
        let id = self.add_tensor(tensor, format!("tensor_{}", self.ids.len()), kind)?;
        self.ids.insert(tensor, id);
        Ok(id)
    }

    fn add_tensor(
        &mut self,
        tensor: Tensor,
        name: String,
        kind: TensorKind,
    ) -> Result<TensorId, Error> {
        let ty = &self.graph[tensor].ty;
        let dtype = device_type(ty.dtype);
        let dtype = dtype
            .ok_or_else(|| Error::Target(format!("the HTP cannot hold `{name}`, which is {ty}")))?;
        let dims: Vec<u32> = ty.shape.iter().map(|&size| size as u32).collect();
        let mut described = htp::Tensor::new(name, kind, dtype, &dims);
        if let Some(encoding) = &self.graph[tensor].encoding {
            described.dtype = fixed_point::device_type(encoding);
            described.encoding = Some(fixed_point::described(encoding));
        }
        Ok(self.device.graph.add_tensor(described))
    }

    fn add_node(
        &mut self,
        op: &QnnOpDef,
        placed: Placed,
        inputs: Vec<TensorId>,
        outputs: Vec<TensorId>,
        params: Vec<htp::Param>,
    ) {
        let nodes = &mut self.device.graph.nodes;
        let owner = placed.origin.node.map_or("boundary", |id| &self.model[id].name);
        let (name, op) = (format!("{owner}_{}_{}", op.name, nodes.len()), op.vendor_name.into());
        nodes.push(htp::Node { name, op, inputs, outputs, params });
        self.device.nodes.push(placed);
    }
}
