//! Runs and compiles a [`Program`]. Tensors go in and come out in the model's order, with the
//! dtypes and shapes that PyTorch gives them.

use qnnspec_cpu::Constants;
use qnnspec_graph::qnn::Graph;
use qnnspec_graph::vocab::{DType, Soc};
use qnnspec_graph::{Array, Tensor};
use qnnspec_htp::{self as htp, Compiled, Options, Worker};

use crate::device::{Device, decode, encode};
use crate::problem::Finding;
use crate::{Error, Pass, Problem, Program};

impl Program {
    /// Runs the model in `f32` on the CPU reference, where the HTP's limits do not apply.
    pub fn run_cpu(&self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        refuse_if_any(&self.reference_problems)?;
        self.check_inputs(inputs)?;
        Ok(qnnspec_cpu::run(&self.reference, inputs)?)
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
        let outputs = qnnspec_cpu::run_observed(
            &mut Constants::new(&self.graph),
            &self.device_inputs(inputs)?,
            round,
        )?;
        Ok(self.in_model_shapes(&outputs))
    }

    /// Runs the model on the vendor's emulator of `soc`.
    pub fn run_htp(
        &self,
        worker: &mut Worker,
        soc: &Soc,
        inputs: &[Array],
    ) -> Result<Vec<Array>, Error> {
        let outputs = self.emulate(worker, soc, &self.graph, &[inputs])?.remove(0);
        Ok(self.in_model_shapes(&outputs))
    }

    /// For each sample, the outputs of `graph`, which is this program's but for what it returns.
    pub(crate) fn emulate(
        &self,
        worker: &mut Worker,
        soc: &Soc,
        graph: &Graph,
        samples: &[&[Array]],
    ) -> Result<Vec<Vec<Array>>, Error> {
        let options = self.options(soc)?;
        let encoded = |inputs: &&[Array]| {
            let inputs = self.device_inputs(inputs)?;
            let inputs = inputs.iter().filter(|input| input.ty().numel() > 0);
            Ok(inputs.map(|input| encode(input).into_owned()).collect())
        };
        let inputs: Vec<_> = samples.iter().map(encoded).collect::<Result<_, Error>>()?;
        let device = Device::new(graph, &self.model)?;
        let mut results = vec![Vec::new(); samples.len()];
        if !device.graph.nodes.is_empty() {
            let executed = worker.run(&device.graph, &device.weights, &options, &inputs);
            results = executed.map_err(|error| self.blame(&device, error))?.outputs;
        }
        let decoded = |result: Vec<Vec<u8>>| {
            let mut result = result.into_iter();
            let output = |&output: &Tensor| {
                let bytes = (graph[output].ty.numel() > 0).then(|| result.next()).flatten();
                decode(&graph[output], &bytes.unwrap_or_default())
            };
            graph.outputs.iter().map(output).collect()
        };
        Ok(results.into_iter().map(decoded).collect())
    }

    /// Compiles the model to a context binary for `soc`.
    pub fn compile(&self, worker: &mut Worker, soc: &Soc) -> Result<Compiled, Error> {
        let options = self.options(soc)?;
        let device = Device::new(&self.graph, &self.model)?;
        if device.graph.nodes.is_empty() {
            return Err(Error::Target(
                "the model returns no elements, so there is nothing to compile".into(),
            ));
        }
        let mut operands = device.graph.nodes.iter().flat_map(|node| &node.inputs);
        if !operands.any(|id| device.graph.tensors[id.0].kind == htp::TensorKind::Input) {
            let message = "no output depends on an input, and a context binary needs one that does";
            return Err(Error::Target(message.into()));
        }
        let compiled = worker.compile(&device.graph, &device.weights, &options);
        compiled.map_err(|error| self.blame(&device, error))
    }

    /// What the vendor library is to compile for, if the program is fit for it.
    fn options(&self, soc: &Soc) -> Result<Options, Error> {
        let (name, precision, arch) = (&soc.name, self.target.precision, self.target.arch);
        let mut origins = self.graph.live_nodes().into_iter().map(|id| self.graph[id].origin);
        let has_floats = !precision.is_quantized()
            || origins.any(|origin| !origin.target(self.target).precision.is_quantized());
        let obstacle = if self.problems().is_empty() && self.needs_encodings() {
            "the model has quantized nodes, and was not given their encodings".to_owned()
        } else if has_floats && !soc.fp16 {
            format!("{name} has no fp16")
        } else if soc.htp_arch != arch {
            format!("{name} is a {}, but the model was lowered for {arch}", soc.htp_arch)
        } else if self.last != Pass::Legalize {
            "the model was not lowered to the end".to_owned()
        } else {
            refuse_if_any(self.problems())?;
            return Ok(Options::new(soc.soc_model).vtcm_mb(soc.vtcm_mb).fp16(has_floats));
        };
        Err(Error::Target(obstacle))
    }

    /// Ties a node that the vendor refuses to the ATen node that it came from.
    fn blame(&self, device: &Device, error: htp::Error) -> Error {
        let htp::Error::InvalidNode { index, .. } = error else { return error.into() };
        let error = qnnspec_graph::Error::unsupported(error.to_string());
        let finding = Finding::new(device.origins[index], error);
        Error::Refused(vec![finding.explain(&self.model, &self.registry)])
    }

    fn check_inputs(&self, inputs: &[Array]) -> Result<(), Error> {
        let (wanted, given) = (self.model.inputs.len(), inputs.len());
        if wanted != given {
            return Err(Error::Input(format!("the model takes {wanted} inputs, not {given}")));
        }
        let mut pairs = self.model.inputs.iter().map(|&id| &self.model[id]).zip(inputs);
        pairs.find(|(value, input)| value.ty != *input.ty()).map_or(Ok(()), |(value, input)| {
            let (name, wanted, given) = (&value.name, &value.ty, input.ty());
            Err(Error::Input(format!("input `{name}` must be {wanted}, not {given}")))
        })
    }

    /// The inputs in the shapes that the legal graph takes.
    pub(crate) fn device_inputs(&self, inputs: &[Array]) -> Result<Vec<Array>, Error> {
        self.check_inputs(inputs)?;
        for (&id, input) in self.model.inputs.iter().zip(inputs) {
            if input.dtype() == DType::I64
                && let Some(large) = input.scalars().find(|it| i32::try_from(it.int()).is_err())
            {
                let name = &self.model[id].name;
                let message =
                    format!("the HTP's integers have 32 bits, and input `{name}` holds {large}");
                return Err(Error::Input(message));
            }
        }
        let shapes = self.graph.inputs.iter().map(|&input| &self.graph[input].ty.shape);
        Ok(inputs.iter().zip(shapes).map(|(input, shape)| input.reshaped(shape)).collect())
    }

    fn in_model_shapes(&self, outputs: &[Array]) -> Vec<Array> {
        let shapes = self.model.outputs.iter().map(|&id| &self.model[id].ty.shape);
        outputs.iter().zip(shapes).map(|(output, shape)| output.reshaped(shape)).collect()
    }
}

pub(crate) fn refuse_if_any(problems: &[Problem]) -> Result<(), Error> {
    if problems.is_empty() { Ok(()) } else { Err(Error::Refused(problems.to_vec())) }
}
