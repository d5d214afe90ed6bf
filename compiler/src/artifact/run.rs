//! Runs a compiled file, with no model and no ExecuTorch.

use std::path::Path;

use itertools::Itertools;
use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, TensorType, aten};
use qnnspec_htp::{self as htp, Compiled, Latency, SavedGraph, Worker};

use super::{Artifact, Description, End, arguments, stored_as};
use crate::Error;
use crate::device::{codes, reals};
use crate::execute::require_32_bits;
use crate::measure::{MAX_DB, Pair, UNLIMITED};
use crate::tensors::{self, FileError, raw};

/// A method that is one call of the HTP.
pub struct Callable {
    /// Its inputs and outputs, with no nodes. Those that the file has as codes are floats here.
    pub signature: aten::Graph,
    /// For each value of `signature`.
    encodings: Vec<Option<Encoding>>,
    graph: SavedGraph,
    compiled: Compiled,
    /// The data that each state starts with.
    state: Vec<Vec<u8>>,
    /// Its binary holds other graphs too.
    is_joint: bool,
}

impl Artifact {
    /// The method of this name, or else `forward` or the only one on the HTP.
    pub fn callable(
        &self,
        description: &Description,
        name: Option<&str>,
    ) -> Result<Callable, Error> {
        let refused = |why: String| Error::Target(format!("{}: {why}", self.path.display()));
        let methods = &description.methods;
        let on_htp = methods.iter().filter(|it| it.partitions > 0 || methods.len() == 1);
        let wanted = name.unwrap_or(aten::Graph::DEFAULT_METHOD);
        let only = on_htp.clone().exactly_one().ok().filter(|_| name.is_none());
        let method = methods.iter().find(|it| it.name == wanted).or(only).ok_or_else(|| {
            let names = on_htp.map(|it| it.name.escape_debug()).join(", ");
            refused(format!("it has no method `{wanted}`; give --method with one of {names}"))
        })?;
        let needs_runtime = || {
            refused(format!(
                "`{}` is more than one call of the HTP, so it needs ExecuTorch",
                method.name
            ))
        };
        let (graph, binary) = method.whole.clone().ok_or_else(needs_runtime)?;
        if arguments(&graph).count() < graph.ends().tensors.len() {
            return Err(needs_runtime());
        }

        let (mut signature, mut encodings) = (aten::Graph::default(), Vec::new());
        let mut add = |(at, end): (usize, &End)| {
            let name = end.name.clone().unwrap_or_else(|| format!("input_{at}"));
            let ty =
                end.ty().ok_or_else(|| refused(format!("no tensor file can hold `{name}`")))?;
            encodings.push(end.encoding());
            Ok::<_, Error>(signature.add_value(aten::Value::new(name, ty)))
        };
        let inputs = method.inputs.iter().enumerate().filter(|(_, end)| !end.is_empty());
        let inputs = inputs.map(&mut add).try_collect()?;
        let outputs = method.outputs.iter().enumerate().map(add).try_collect()?;
        (signature.inputs, signature.outputs) = (inputs, outputs);

        let ends = [&method.inputs, &method.state, &method.outputs, &method.state];
        let ends = ends.into_iter().flatten().filter(|end| !end.is_empty());
        let sizes = arguments(&graph).skip(signature.inputs.len()).map(|it| it.bytes());
        let state = method
            .first_state
            .iter()
            .zip(sizes)
            .map(|(it, size)| Some(it.get(..size? as usize)?.to_vec()));
        let state = state
            .collect::<Option<_>>()
            .filter(|_| ends.map(End::layout).eq(arguments(&graph).map(layout)));
        let state = state
            .ok_or_else(|| self.bad("it is damaged: its method and its context binary disagree"))?;
        let soc_model = description.built_for.soc_model;
        let soc_model = soc_model.ok_or_else(|| refused("it does not name its SoC".to_owned()))?;
        let is_joint = methods
            .iter()
            .flat_map(|it| &it.whole)
            .filter(|it| it.1.as_ptr() == binary.as_ptr())
            .count()
            > 1;
        let compiled = graph.compiled(binary.to_vec(), soc_model);
        Ok(Callable { signature, encodings, compiled, graph, state, is_joint })
    }
}

impl Callable {
    /// As [`tensors::read_inputs`]. An input of 8-bit codes can also be given as those.
    pub fn read_inputs(&self, path: &Path) -> Result<Vec<Array>, FileError> {
        tensors::read_inputs_with(path, &self.signature, |at, array| {
            match &self.encodings[self.signature.inputs[at].0] {
                Some(encoding) if encoding.bits == 8 && array.dtype() == DType::U8 => {
                    let ty = TensorType { dtype: DType::F32, ..array.ty().clone() };
                    reals(ty, &raw::encode(&array), encoding)
                }
                _ => array,
            }
        })
    }

    /// Each call finds the state that the last one left.
    pub fn run(&self, worker: &mut Worker, calls: &[Vec<Array>]) -> Result<Vec<Vec<Array>>, Error> {
        let mut state = self.state.clone();
        calls.iter().map(|inputs| self.call(worker, inputs, &mut state)).collect()
    }

    fn call(
        &self,
        worker: &mut Worker,
        inputs: &[Array],
        state: &mut Vec<Vec<u8>>,
    ) -> Result<Vec<Array>, Error> {
        let mut data = match worker.run_compiled(&self.compiled, &[self.set(inputs, state)?]) {
            Err(error @ (htp::Error::Call { .. } | htp::Error::Crashed { .. }))
                if self.is_joint =>
            {
                let advice = "the emulator cannot load methods that share weights; compile them with --no-share-weights";
                return Err(Error::Target(format!("{advice}: {error}")));
            }
            other => other?.remove(0),
        };
        *state = data.split_off(data.len() - state.len());
        let mut data = data.into_iter();
        let output = |&id: &aten::ValueId| {
            let ty = self.signature[id].ty.clone();
            let (count, bytes) = (ty.numel(), (ty.numel() > 0).then(|| data.next()).flatten());
            match &self.encodings[id.0] {
                Some(encoding) => reals(ty, &bytes.unwrap_or_default(), encoding),
                None => raw::decode(ty, &bytes.unwrap_or_default(), 0..count),
            }
        };
        Ok(self.signature.outputs.iter().map(output).collect())
    }

    pub fn time(&self, worker: &mut Worker, inputs: &[Array]) -> Result<Latency, Error> {
        Ok(worker.time(&self.compiled, &self.set(inputs, &self.state)?)?)
    }

    /// The ratio of signal to error of the worst of `outputs`.
    pub fn sqnr_db(outputs: &[Array], expected: &[Array]) -> f64 {
        let pairs = outputs.iter().zip(expected).map(|(a, b)| Pair::new(a, b, b, UNLIMITED));
        pairs.map(|pair| pair.sums().sqnr_db()).fold(MAX_DB, f64::min)
    }

    /// The data of each input, in the graph's order.
    fn set(&self, inputs: &[Array], state: &[Vec<u8>]) -> Result<Vec<Vec<u8>>, Error> {
        let named = self.signature.inputs.iter().map(|&id| &self.signature[id].name).zip(inputs);
        named.into_iter().try_for_each(|(name, input)| require_32_bits(name, input))?;
        let encoded = self.signature.inputs.iter().zip(inputs).map(|(id, input)| {
            self.encodings[id.0].as_ref().map_or_else(|| raw::encode(input), |it| codes(input, it))
        });
        let bound = arguments(&self.graph).zip(encoded.chain(state.to_vec())).collect_vec();
        let data = |own: &htp::Tensor| bound.iter().find(|(it, _)| it.name == own.name);
        Ok(self.graph.ends().inputs().filter_map(data).map(|(_, it)| it.clone()).collect())
    }
}

impl End {
    fn is_empty(&self) -> bool {
        self.shape.as_ref().is_some_and(|shape| shape.contains(&0))
    }

    fn ty(&self) -> Option<TensorType> {
        let dtype = self.encoding().map(|_| DType::F32).or(self.dtype?.parse().ok())?;
        Some(TensorType { dtype, shape: self.shape.clone()? })
    }

    /// What two views of one buffer must share: the dtype, and the number of elements.
    fn layout(&self) -> (Option<&'static str>, Option<usize>) {
        (self.dtype, self.shape.iter().flatten().try_fold(1_usize, |all, &it| all.checked_mul(it)))
    }
}

fn layout(tensor: &htp::Tensor) -> (Option<&'static str>, Option<usize>) {
    (stored_as(tensor.dtype), tensor.bytes().map(|bytes| (bytes / tensor.dtype.bytes()) as usize))
}
