//! One graph's life in the library: built, finalized, saved or run, and freed.

use std::fs::File;
use std::ptr::{null, null_mut};

use memmap2::{Mmap, UncheckedAdvice};

use super::abi::{self, CustomOption, Handle};
use super::describe::Arena;
use super::profile::Profile;
use super::{IS_EMULATOR, Library, call};
use crate::worker::protocol::{Failure, InPlace, Interface};
use crate::{DeviceGraph, Encoding, Node, Options, ParamValue, Stats, TensorKind};

/// A graph with its own device and context. A handle is null until it is created.
pub struct Graph<'a> {
    library: &'a Library,
    source: &'a DeviceGraph,
    /// A graph that was loaded has none.
    weights: Option<Mmap>,
    arena: Arena,
    /// Describes `source.tensors`.
    tensors: Vec<abi::Tensor>,
    device: Handle,
    context: Handle,
    graph: Handle,
    profile: Option<Profile<'a>>,
}

impl<'a> Graph<'a> {
    /// Validates and adds each node.
    pub fn build(
        library: &'a Library,
        source: &'a DeviceGraph,
        weights: &File,
        options: &Options,
        shares_weights: bool,
    ) -> Result<Self, Failure> {
        // SAFETY: the file has no name, and its owner lends it, unchanging, until we answer.
        let weights = unsafe { Mmap::map(weights) }
            .map_err(|error| Failure::Malformed(format!("cannot map its weights: {error}")))?;
        let mut graph = Self::on_device(library, source, options)?;
        graph.weights = Some(weights);
        let sharing = [CustomOption::shared_weights()];
        let sharing = if shares_weights { graph.arena.configs(sharing) } else { null() };
        // SAFETY: the device is live, and the arena outlives the context.
        unsafe {
            call!(
                library,
                context_create(library.backend, graph.device, sharing, &mut graph.context)
            )
        }?;
        graph.go_on_with(source, options)?;
        Ok(graph)
    }

    /// Becomes another graph of the same context, with the same weights.
    pub fn go_on_with(
        &mut self,
        source: &'a DeviceGraph,
        options: &Options,
    ) -> Result<(), Failure> {
        source
            .check(self.weights.as_ref().map_or(0, |it| it.len() as u64))
            .map_err(Failure::Malformed)?;
        (self.source, self.tensors) = (source, Vec::new());
        self.create(options)?;
        self.add_tensors()?;
        source.nodes.iter().enumerate().try_for_each(|(index, node)| self.add_node(index, node))
    }

    /// The graph of a context binary.
    pub fn load(
        library: &'a Library,
        interface: &'a Interface,
        binary: &'a [u8],
        options: &Options,
    ) -> Result<Self, Failure> {
        let mut graph = Self::on_device(library, &interface.graph, options)?;
        for (tensor, &id) in interface.graph.tensors.iter().zip(&interface.ids) {
            let described = graph.arena.tensor(tensor)?;
            // An input that the library was not told of has no id, and is not bound.
            let kind = if id == 0 { abi::TENSOR_NATIVE } else { described.kind };
            graph.tensors.push(abi::Tensor { id, kind, ..described });
        }
        let name = graph.arena.text(&interface.graph.name)?;
        let Self { device, context, .. } = &mut graph;
        let (start, size) = (binary.as_ptr(), binary.len() as u64);
        // SAFETY: each handle is created before it is used, and the binary outlives the context.
        unsafe {
            call!(
                library,
                context_create_from_binary(
                    library.backend,
                    *device,
                    null(),
                    start,
                    size,
                    context,
                    null_mut()
                )
            )?;
            call!(library, graph_retrieve(graph.context, name, &mut graph.graph))?;
        }
        Ok(graph)
    }

    pub fn interface(&self) -> Interface {
        let ends = self.source.tensors.iter().zip(&self.tensors);
        let (tensors, ids) = ends
            .filter(|(own, _)| matches!(own.kind, TensorKind::Input | TensorKind::Output))
            .map(|(own, described)| (own.clone(), described.id))
            .unzip();
        Interface { graph: DeviceGraph { tensors, ..DeviceGraph::new(&self.source.name) }, ids }
    }

    fn on_device(
        library: &'a Library,
        source: &'a DeviceGraph,
        options: &Options,
    ) -> Result<Self, Failure> {
        let mut graph = Self {
            library,
            source,
            weights: None,
            arena: Arena::default(),
            tensors: Vec::new(),
            device: null_mut(),
            context: null_mut(),
            graph: null_mut(),
            profile: None,
        };
        let soc = [CustomOption::soc_model(options.soc_model)];
        let soc = if IS_EMULATOR { graph.arena.configs(soc) } else { null() };
        // SAFETY: the arena outlives the device.
        let created = unsafe { call!(library, device_create(library.log, soc, &mut graph.device)) };
        // Without a device, the library would go on and silently compile for its oldest arch.
        created.map_err(|refusal| match refusal.code {
            abi::INVALID_DEVICE_CONFIG if IS_EMULATOR => Failure::UnknownSoc(options.soc_model),
            _ => refusal.into(),
        })?;
        Ok(graph)
    }

    fn create(&mut self, options: &Options) -> Result<(), Failure> {
        let library = self.library;
        let name = self.arena.text(&self.source.name)?;
        let settings = [
            options.fp16.then(CustomOption::fp16),
            Some(CustomOption::highest_optimization()),
            Some(CustomOption::vtcm_mb(options.vtcm_mb.unwrap_or(0))),
        ];
        let settings = self.arena.configs(settings.into_iter().flatten());
        // SAFETY: the context is live, and the arena outlives it.
        Ok(unsafe { call!(library, graph_create(self.context, name, settings, &mut self.graph)) }?)
    }

    fn add_tensors(&mut self) -> Result<(), Failure> {
        // The library cannot run a graph that has inputs and reads none, so it is not told of them.
        let mut operands = self.source.nodes.iter().flat_map(|node| &node.inputs);
        let reads_inputs = operands.any(|id| self.source.tensors[id.0].kind == TensorKind::Input);
        for tensor in &self.source.tensors {
            let mut described = self.arena.tensor(tensor)?;
            if tensor.kind == TensorKind::Input && !reads_inputs {
                // Only an input is bound to a buffer.
                self.tensors.push(abi::Tensor { kind: abi::TENSOR_NATIVE, ..described });
                continue;
            }
            if let (TensorKind::Static(blob), Some(weights)) = (tensor.kind, &self.weights) {
                let data = &weights[blob.offset as usize..][..blob.len as usize];
                (described.data, described.size) = (data.as_ptr(), data.len() as u32);
                if let (Some((offset, len)), Some(Encoding::PerAxis { axis, maps, .. })) =
                    (blob.factors, &tensor.encoding)
                {
                    let factors = &weights[offset as usize..][..len as usize];
                    described.quantization = self.arena.in_blocks(*axis, maps, factors);
                }
            }
            // SAFETY: the data has the size that the dims imply, and the map and the arena outlive
            // the context.
            unsafe { call!(self.library, tensor_create_graph_tensor(self.graph, &mut described)) }?;
            self.release_pages(tensor.kind);
            self.tensors.push(described);
        }
        Ok(())
    }

    fn add_node(&mut self, index: usize, node: &'a Node) -> Result<(), Failure> {
        let library = self.library;
        let mut params = Vec::new();
        for param in &node.params {
            params.push(match &param.value {
                ParamValue::Scalar(value) => self.arena.scalar_param(&param.name, *value)?,
                ParamValue::Tensor { dtype, dims, data } => {
                    let name = format!("param_{index}_{}", param.name);
                    let mut tensor =
                        self.arena.plain_tensor(&name, abi::TENSOR_STATIC, *dtype, dims)?;
                    (tensor.data, tensor.size) = (data.as_ptr(), data.len() as u32);
                    // SAFETY: the data has the size that the dims imply, and outlives the context.
                    unsafe { call!(library, tensor_create_graph_tensor(self.graph, &mut tensor)) }?;
                    self.arena.tensor_param(&param.name, tensor)?
                }
            });
        }

        let config = self.arena.node(node, params, &self.tensors)?;
        // SAFETY: all that `config` points to outlives the context.
        let added = unsafe {
            // The library would add, compile and run a node that its validator refuses.
            call!(library, backend_validate_op_config(library.backend, config))
                .and_then(|()| call!(library, graph_add_node(self.graph, config)))
        };
        node.inputs.iter().for_each(|id| self.release_pages(self.source.tensors[id.0].kind));
        added.map_err(|refusal| Failure::InvalidNode {
            index,
            name: node.name.clone(),
            op: node.op.clone(),
            code: refusal.code,
        })
    }

    /// The library makes its own copy of a constant, so ours need not stay in memory.
    fn release_pages(&self, kind: TensorKind) {
        let (TensorKind::Static(blob), Some(weights)) = (kind, &self.weights) else { return };
        let (offset, len) = (blob.offset as usize, blob.len as usize);
        // SAFETY: the map is shared and read-only, so a later read finds the same bytes in the file.
        let _ = unsafe { weights.unchecked_advise_range(UncheckedAdvice::DontNeed, offset, len) };
    }

    /// Compiles the graph, and gives the library's estimate.
    pub fn finalize(&mut self) -> Result<Stats, Failure> {
        let library = self.library;
        if self.profile.is_none() {
            self.profile = Some(Profile::basic(library)?);
        }
        let profile = self.profile.as_ref().expect("it was just made");
        // SAFETY: the handles are live.
        unsafe { call!(library, graph_finalize(self.graph, profile.handle, null_mut())) }
            .map_err(|refusal| Failure::Finalize { code: refusal.code })?;
        profile.stats()
    }

    /// As `finalize`, with the library's record of each kernel. It writes a file into the current folder.
    pub fn finalize_traced(&mut self) -> Result<(Stats, Option<Vec<u8>>), Failure> {
        self.profile = Some(Profile::traced(self.library)?);
        let stats = self.finalize()?;
        Ok((stats, self.profile.as_ref().map_or(Ok(None), Profile::trace)?))
    }

    pub fn context_binary(&self) -> Result<Vec<u8>, Failure> {
        let (library, mut size, mut written) = (self.library, 0, 0);
        // SAFETY: the context is live.
        unsafe { call!(library, context_get_binary_size(self.context, &mut size)) }?;
        let mut binary = vec![0; size as usize];
        let start = binary.as_mut_ptr();
        // SAFETY: the buffer has `size` bytes.
        unsafe { call!(library, context_get_binary(self.context, start, size, &mut written)) }?;
        binary.truncate(written as usize);
        Ok(binary)
    }

    /// Runs the finalized graph, and adds its time to the library's.
    pub fn execute(
        &self,
        inputs: &mut [Vec<u8>],
        in_place: &InPlace,
    ) -> Result<Vec<Vec<u8>>, Failure> {
        self.source.check_inputs(inputs).map_err(Failure::Malformed)?;
        let sizes = self.source.outputs().filter_map(|tensor| tensor.bytes());
        let mut results: Vec<_> = sizes.map(|size| vec![0; size as usize]).collect();
        let mut outputs = self.bind(abi::TENSOR_OUTPUT, &mut results);
        let mut bound = self.bind(abi::TENSOR_INPUT, inputs);
        for &(input, output) in in_place {
            // A graph that reads no input has none bound.
            let Some(tensor) = bound.get_mut(input) else { continue };
            let buffer = results.get_mut(output).filter(|it| it.len() == inputs[input].len());
            let buffer = buffer
                .ok_or_else(|| Failure::Malformed("an output does not fit its input".into()))?;
            buffer.copy_from_slice(&inputs[input]);
            let data = buffer.as_mut_ptr();
            (tensor.data, outputs[output].data) = (data, data);
        }
        let inputs = bound;
        let (reads, writes) = (inputs.len() as u32, outputs.len() as u32);
        let (inputs, outputs, none) = (inputs.as_ptr(), outputs.as_mut_ptr(), null_mut());
        // SAFETY: each tensor points to a buffer of the size that its dims imply.
        unsafe {
            call!(
                self.library,
                graph_execute(self.graph, inputs, reads, outputs, writes, none, none)
            )
        }?;
        Ok(results)
    }

    fn bind(&self, kind: u32, buffers: &mut [Vec<u8>]) -> Vec<abi::Tensor> {
        let tensors = self.tensors.iter().filter(|tensor| tensor.kind == kind);
        let bound = tensors.zip(buffers).map(|(&tensor, buffer)| abi::Tensor {
            data: buffer.as_mut_ptr(),
            size: buffer.len() as u32,
            ..tensor
        });
        bound.collect()
    }
}

impl Drop for Graph<'_> {
    fn drop(&mut self) {
        // SAFETY: each handle is freed once, after all that was made from it. The context owns the
        // graph. A failure only leaks.
        unsafe {
            if !self.context.is_null() {
                let _ = call!(self.library, context_free(self.context, null_mut()));
            }
            self.profile = None;
            if !self.device.is_null() {
                let _ = call!(self.library, device_free(self.device));
            }
        }
    }
}
