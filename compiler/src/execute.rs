//! Runs and compiles a [`Program`]. Tensors go in and come out in the model's order, with the
//! dtypes and shapes that PyTorch gives them. Any state follows them: see [`Calls`](crate::Calls).

use itertools::Itertools;
use qnnspec_cpu::Constants;
use qnnspec_graph::qnn::Graph;
use qnnspec_graph::vocab::{DType, Soc};
use qnnspec_graph::{Array, Tensor, TensorType};
use qnnspec_htp::{self as htp, Compiled, Options, Worker};

use crate::device::{Device, decode_outputs, encode_inputs};
use crate::draft::BOUNDARY;
use crate::problem::Finding;
use crate::program::Reference;
use crate::simulate::Simulation;
use crate::{Error, Pass, Problem, Program};

impl Program {
    /// Runs the model in `f32` on the CPU reference, where the HTP's limits do not apply.
    pub fn run_cpu(&self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        let Reference { inputs: ends, outputs, findings } = &self.lowering.reference;
        refuse_if_any(&self.lowering.explain(findings.clone()))?;
        self.check_inputs(inputs)?;
        let Self { graph, unscaled, .. } = self.unquantized();
        let graph = unscaled.as_deref().unwrap_or(graph).clone();
        let graph = Graph { inputs: ends.clone(), outputs: outputs.clone(), ..graph };
        self.once(inputs, |inputs| Ok(qnnspec_cpu::run(&graph, inputs)?))
    }

    /// Runs the graph that the HTP would get on the CPU reference, rounding each tensor to its
    /// encoding if it has one.
    pub fn run_legalized(&self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        refuse_if_any(self.problems())?;
        let round = |tensor: Tensor, array: &mut Array| {
            if let Some(encoding) = &self.graph[tensor].encoding {
                *array = encoding.round(array);
            }
        };
        self.once(inputs, |inputs| {
            let (constants, inputs) =
                (&mut Constants::passing(&self.graph), self.device_inputs(inputs)?);
            Ok(self.in_model_shapes(&qnnspec_cpu::run_observed(constants, &inputs, round)?))
        })
    }

    /// As [`Program::run_legalized`], but rounds as the HTP does: in fp16 too, and not inside the
    /// kernels that it fuses.
    pub fn simulate(&self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        refuse_if_any(self.problems())?;
        let simulation = Simulation::new(&self.graph, self.target());
        self.once(inputs, |inputs| {
            Ok(self.in_model_shapes(&simulation.outputs(&self.device_inputs(inputs)?, |_, _| {})?))
        })
    }

    /// Runs the model on the vendor's emulator of `soc`, and does not verify the result.
    pub fn run_htp(
        &self,
        worker: &mut Worker,
        soc: &Soc,
        inputs: &[Array],
    ) -> Result<Vec<Array>, Error> {
        self.once(inputs, |inputs| {
            let outputs = self.emulate(worker, soc, &self.graph, &[&self.device_inputs(inputs)?]);
            Ok(self.in_model_shapes(&outputs.map_err(|error| self.blame(error))?[0]))
        })
    }

    /// Compiles the model to a context binary for `soc`, and does not verify it.
    pub fn compile(&self, worker: &mut Worker, soc: &Soc) -> Result<Compiled, Error> {
        let (options, device) = (self.compilable(soc)?, Device::new(&self.graph, self.model())?);
        worker
            .compile(&device.graph, &device.weights, &options)
            .map_err(|error| self.blame(error.into()))
    }

    /// As [`Program::options`], if there can be a context binary.
    pub(crate) fn compilable(&self, soc: &Soc) -> Result<Options, Error> {
        let options = self.options(soc)?;
        self.obstacle_to_compiling().map_or(Ok(options), |it| Err(Error::Target(it.to_owned())))
    }

    /// Why there can be no context binary, although the model runs.
    pub(crate) fn obstacle_to_compiling(&self) -> Option<&'static str> {
        let graph = &self.graph;
        let filled =
            graph.outputs.iter().copied().filter(|&it| graph[it].ty.numel() > 0).collect_vec();
        let reached = graph.reachable(&filled, |value| !value.is_constant);
        if filled.is_empty() {
            Some("the model returns no elements, so there is nothing to compile")
        } else if !graph.inputs.iter().any(|input| reached[input.0]) {
            Some("no output depends on an input, and a context binary needs one that does")
        } else {
            None
        }
    }

    /// For each sample, the outputs of `graph`, which is this program's but for where it starts and
    /// ends. The samples have the shapes that it takes.
    pub(crate) fn emulate(
        &self,
        worker: &mut Worker,
        soc: &Soc,
        graph: &Graph,
        samples: &[&[Array]],
    ) -> Result<Vec<Vec<Array>>, Error> {
        let options = self.options(soc)?;
        let sets = samples.iter().map(|inputs| encode_inputs(graph, inputs)).collect_vec();
        let device = Device::new(graph, self.model())?;
        let mut results = vec![Vec::new(); samples.len()];
        if !device.graph.nodes.is_empty() {
            results = worker.run(&device.graph, &device.weights, &options, &sets)?.outputs;
        }
        Ok(results.into_iter().map(|result| decode_outputs(graph, result)).collect())
    }

    /// What the vendor library is to compile for, if the program is fit for it.
    pub(crate) fn options(&self, soc: &Soc) -> Result<Options, Error> {
        let (name, precision, arch) =
            (&soc.name, self.lowering.target.precision, self.lowering.target.arch);
        let mut origins = self.graph.live_nodes().into_iter().map(|id| self.graph[id].origin);
        let has_floats = !precision.is_quantized()
            || origins.any(|origin| !origin.target(self.lowering.target).precision.is_quantized());
        let obstacle = if self.problems().is_empty() && self.needs_encodings() {
            "the model has quantized nodes, and was not given their encodings".to_owned()
        } else if has_floats && !soc.fp16 {
            format!("{name} has no fp16")
        } else if soc.htp_arch != arch {
            format!("{name} is a {}, but the model was lowered for {arch}", soc.htp_arch)
        } else if self.lowering.last != Pass::Legalize {
            "the model was not lowered to the end".to_owned()
        } else {
            refuse_if_any(self.problems())?;
            return Ok(Options::new(soc.soc_model).vtcm_mb(soc.vtcm_mb).fp16(has_floats));
        };
        Err(Error::Target(obstacle))
    }

    /// Ties a node that the vendor refuses to the ATen node that it came from.
    fn blame(&self, error: Error) -> Error {
        let Error::Htp(htp::Error::InvalidNode { index, .. }) = error else { return error };
        let origin =
            Device::new(&self.graph, self.model()).map_or(BOUNDARY, |it| it.nodes[index].origin);
        let error = qnnspec_graph::Error::unsupported(error.to_string());
        Error::Refused(self.lowering.explain([Finding::new(origin, error)]))
    }

    fn check_inputs(&self, inputs: &[Array]) -> Result<(), Error> {
        let (wanted, given) = (self.model().arguments().len(), inputs.len());
        if ![wanted, self.model().inputs.len()].contains(&given) {
            return Err(Error::Input(format!("the model takes {wanted} inputs, not {given}")));
        }
        let mut pairs =
            self.lowering.model.inputs.iter().map(|&id| &self.lowering.model[id]).zip(inputs);
        pairs.find(|(value, input)| value.ty != *input.ty()).map_or(Ok(()), |(value, input)| {
            let (name, wanted, given) = (&value.name, &value.ty, input.ty());
            Err(Error::Input(format!("input `{name}` must be {wanted}, not {given}")))
        })
    }

    /// The inputs in the shapes that the legal graph takes.
    pub(crate) fn device_inputs(&self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        self.check_inputs(inputs)?;
        for (&id, input) in self.lowering.model.inputs.iter().zip(inputs) {
            require_32_bits(&self.lowering.model[id].name, input)?;
        }
        Ok(as_types(inputs, self.graph.inputs.iter().map(|&input| &self.graph[input].ty)))
    }

    pub(crate) fn in_model_shapes(&self, outputs: &[Array]) -> Vec<Array> {
        as_types(outputs, self.model().outputs.iter().map(|&id| &self.model()[id].ty))
    }
}

/// Only state has another dtype in the graph than in the model.
pub(crate) fn as_types<'t>(
    arrays: &[Array],
    types: impl Iterator<Item = &'t TensorType>,
) -> Vec<Array> {
    arrays.iter().zip(types).map(|(array, ty)| array.cast(ty.dtype).reshaped(&ty.shape)).collect()
}

pub(crate) fn require_32_bits(name: &str, input: &Array) -> Result<(), Error> {
    if input.dtype() == DType::I64
        && let Some(large) = input.scalars().find(|it| i32::try_from(it.int()).is_err())
    {
        let message = format!("the HTP's integers have 32 bits, and input `{name}` holds {large}");
        return Err(Error::Input(message));
    }
    Ok(())
}

pub(crate) fn refuse_if_any(problems: &[Problem]) -> Result<(), Error> {
    if problems.is_empty() { Ok(()) } else { Err(Error::Refused(problems.to_vec())) }
}
