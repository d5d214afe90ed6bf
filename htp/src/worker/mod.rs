//! The process that holds the vendor library, and its client.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod channel;
mod command;
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), path = "unsupported.rs")]
mod process;
pub(crate) mod protocol;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod server;
mod transcript;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod watchdog;

use std::borrow::Cow;

pub use command::WorkerCommand;
use process::Process;
use protocol::{Blobs, Failure, Interface, Job, Request};
use qnnspec_vocab::SdkVersion;
use serde::de::DeserializeOwned;

use crate::{
    Compiled, DeviceGraph, DeviceType, Error, Executed, Node, Options, Sdk, SocFacts, Stats,
    Tensor, TensorKind, Weights,
};

/// One SDK's library in a process of its own, which serves any number of graphs.
///
/// After a crash or a hang, the next request starts a new process. The process ends when this is
/// dropped, or when ours ends in any way.
#[derive(Debug)]
pub struct Worker {
    command: WorkerCommand,
    sdk: Sdk,
    version: SdkVersion,
    process: Process,
    /// Whether the process has yet to see a graph.
    pristine: bool,
    /// What the library printed during the last request.
    output: String,
}

impl Worker {
    /// Loads the library of `sdk`. To choose an SDK as users expect, see [`find`](crate::sdk::find).
    pub fn start(command: WorkerCommand, sdk: Sdk) -> Result<Self, Error> {
        let mut process = Process::spawn(&command)?;
        let library = sdk.library();
        let load = Request::Load { version: protocol::VERSION.into(), library: (&library).into() };
        let (loaded, _) = process.exchange::<Result<String, Failure>>(&load, &[], None)?;
        let output = process.take_output();
        let pristine = true;
        let reason = match loaded {
            Ok(build_id) => match transcript::version(&build_id) {
                Some(version) => {
                    return Ok(Self { command, sdk, version, process, pristine, output });
                }
                None => format!("its build id `{build_id}` holds no version"),
            },
            Err(Failure::Unloadable(reason)) => reason,
            Err(failure) => format!("{failure:?}{}", transcript::relevant(&output)),
        };
        Err(Error::Unloadable { library, reason })
    }

    pub fn sdk(&self) -> &Sdk {
        &self.sdk
    }

    /// The version that the library reports, with its build date: `2.51.0.260929`.
    pub fn version(&self) -> SdkVersion {
        self.version
    }

    /// Validates each node, and compiles the graph to a context binary.
    ///
    /// The library numbers tensors across all the graphs of a process, and the numbers end up in
    /// the binary. So that equal graphs give equal bytes, each is compiled in a new process.
    pub fn compile(
        &mut self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
    ) -> Result<Compiled, Error> {
        if !self.pristine {
            self.restart()?;
        }
        let ((stats, interface), mut blobs) =
            self.submit(graph, weights, options, Job::Compile, &[])?;
        Ok(Compiled {
            binary: blobs.pop().unwrap_or_default(),
            stats,
            interface,
            options: *options,
        })
    }

    /// Loads a context binary as a runtime would, and runs it on the emulator for each of `sets`.
    /// Gives the data of each output, for each set.
    pub fn run_compiled(
        &mut self,
        compiled: &Compiled,
        sets: &[Vec<Vec<u8>>],
    ) -> Result<Vec<Vec<Vec<u8>>>, Error> {
        let Compiled { binary, interface, options, .. } = compiled;
        let graph = &interface.graph;
        sets.iter().try_for_each(|set| graph.check_inputs(set)).map_err(Error::Malformed)?;
        let blobs: Vec<_> = [binary].into_iter().chain(sets.iter().flatten()).collect();
        let interface = Cow::Borrowed(interface);
        let request = Request::Saved { interface, options: *options, sets: sets.len() };
        let ((), blobs) = self.ask(&request, &blobs, None)?;
        Ok(by_set(blobs, graph, sets.len()))
    }

    /// Validates and compiles the graph once, and runs it on the emulator for each of `sets`. A set
    /// holds the data of each of the graph's inputs.
    pub fn run(
        &mut self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
        sets: &[Vec<Vec<u8>>],
    ) -> Result<Executed, Error> {
        sets.iter().try_for_each(|set| graph.check_inputs(set)).map_err(Error::Malformed)?;
        let inputs: Vec<_> = sets.iter().flatten().collect();
        let job = Job::Run { sets: sets.len() };
        let ((stats, _), blobs) = self.submit(graph, weights, options, job, &inputs)?;
        Ok(Executed { outputs: by_set(blobs, graph, sets.len()), stats })
    }

    /// What the library says of a SoC, or `None` if it does not know the id.
    pub fn probe_soc(&mut self, soc_model: u32) -> Result<Option<SocFacts>, Error> {
        let was_pristine = self.pristine;
        let options = Options::new(soc_model).fp16(true);
        // Any float op would do: it is valid exactly on the SoCs that have fp16.
        let graph = one_node("Relu", DeviceType::F32);
        let fp16 = match self.submit(&graph, &Weights::new()?, &options, Job::Validate, &[]) {
            Ok(_) => true,
            Err(Error::InvalidNode { .. }) => false,
            Err(Error::UnknownSoc { .. }) => return Ok(None),
            Err(error) => return Err(error),
        };
        let (arch, name) = (transcript::arch(&self.output), transcript::soc_name(&self.output));
        if arch.is_none() && !was_pristine {
            // The library logs its oldest arch only once in a process.
            self.restart()?;
            return self.probe_soc(soc_model);
        }
        Ok(Some(SocFacts { arch, name, fp16 }))
    }

    /// Whether the library compiles the simplest of graphs for a SoC, and with `runs` runs it too.
    #[doc(hidden)]
    pub fn is_working(&mut self, soc_model: u32, runs: bool) -> bool {
        let (graph, options) = (one_node("Reshape", DeviceType::I32), Options::new(soc_model));
        let sets = vec![vec![vec![0; 32]]; usize::from(runs)];
        let compiled = Weights::new().and_then(|weights| self.compile(&graph, &weights, &options));
        compiled.and_then(|compiled| self.run_compiled(&compiled, &sets)).is_ok()
    }

    /// The names of the ops that the library lists, sorted.
    pub fn supported_ops(&mut self) -> Result<Vec<String>, Error> {
        let (mut names, _) = self.ask::<Vec<String>>(&Request::SupportedOps, &[], None)?;
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// Replaces the process, whose memory a graph that went wrong may have spoiled.
    pub fn restart(&mut self) -> Result<(), Error> {
        *self = Self::start(self.command.clone(), self.sdk.clone())?;
        Ok(())
    }

    fn submit(
        &mut self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
        job: Job,
        inputs: &[&Vec<u8>],
    ) -> Result<((Stats, Interface), Blobs), Error> {
        let request = Request::Graph { graph: Cow::Borrowed(graph), options: *options, job };
        self.ask(&request, inputs, Some(weights))
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        blobs: &[&Vec<u8>],
        weights: Option<&Weights>,
    ) -> Result<(T, Blobs), Error> {
        if !self.process.is_running() {
            self.restart()?;
        }
        self.pristine &= !matches!(request, Request::Graph { .. } | Request::Saved { .. });
        let file = weights.map(|weights| &weights.file);
        let (answer, blobs) = self.process.exchange::<Result<T, Failure>>(request, blobs, file)?;
        self.output = self.process.take_output();
        Ok((answer.map_err(|failure| self.explain(failure))?, blobs))
    }

    fn explain(&self, failure: Failure) -> Error {
        let log = transcript::relevant(&self.output);
        match failure {
            Failure::Unloadable(reason) => {
                Error::Unloadable { library: self.sdk.library(), reason }
            }
            Failure::Malformed(problem) => Error::Malformed(problem),
            Failure::UnknownSoc(soc_model) => {
                Error::UnknownSoc { soc_model, sdk: self.version, log }
            }
            Failure::InvalidNode { index, name, op, code } => {
                Error::InvalidNode { index, name, op, code, log }
            }
            Failure::Finalize { code } => Error::Finalize { code, log },
            Failure::Call { call, code } => Error::Call { call, code, log },
        }
    }
}

fn by_set(outputs: Blobs, graph: &DeviceGraph, sets: usize) -> Vec<Blobs> {
    let (mut outputs, per_set) = (outputs.into_iter(), graph.outputs().count());
    (0..sets).map(|_| outputs.by_ref().take(per_set).collect()).collect()
}

/// A graph that applies `op` to eight elements.
fn one_node(op: &str, dtype: DeviceType) -> DeviceGraph {
    let mut graph = DeviceGraph::new("probe");
    let [inputs, outputs] = [("x", TensorKind::Input), ("y", TensorKind::Output)]
        .map(|(name, kind)| vec![graph.add_tensor(Tensor::new(name, kind, dtype, &[8]))]);
    graph.nodes.push(Node { name: "n".into(), op: op.into(), inputs, outputs, params: vec![] });
    graph
}

/// Makes this process a worker: answers the [`Worker`] that started it, until that goes away and
/// takes this process with it. A host calls it from the command that it gives as [`WorkerCommand`].
pub fn serve() -> Result<(), Error> {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    return server::serve();
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    Err(Error::UnsupportedHost)
}
