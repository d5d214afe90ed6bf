//! The process that holds the vendor library, and its client.

#[cfg(has_worker)]
mod channel;
pub(crate) mod command;
mod probe;
#[cfg_attr(not(has_worker), path = "unsupported.rs")]
pub(crate) mod process;
pub(crate) mod protocol;
#[cfg(has_worker)]
mod server;
pub(crate) mod transcript;
#[cfg(has_worker)]
mod watchdog;

use std::borrow::Cow;
use std::io;
use std::process::Command;

pub use command::WorkerCommand;
use process::Process;
use protocol::{Blobs, Failure, Interface, Job, Request};
use qnnspec_vocab::SdkVersion;
use serde::de::DeserializeOwned;

use crate::device::{Attachment, Device, Runner};
use crate::sdk::OLDEST as OLDEST_SDK;
use crate::{
    Compiled, Contents, DeviceGraph, Error, Executed, Latency, Options, Schedule, Sdk, Stats,
    Weights,
};

/// Older ones describe a context binary in other structs.
const OLDEST_READER: SdkVersion = SdkVersion::new([2, 28]);

/// One SDK's library in a process of its own, which serves any number of graphs. With a
/// [device](WorkerCommand::device), a second process there runs what the first compiles.
///
/// After a crash or a hang, the next request starts a new process. The process ends when this is
/// dropped, or when ours ends in any way.
#[derive(Debug)]
pub struct Worker {
    command: WorkerCommand,
    sdk: Sdk,
    version: SdkVersion,
    process: Process,
    /// Started when the first binary is to run on the device.
    runner: Option<Runner>,
    /// Whether the process has yet to see a graph.
    pristine: bool,
    /// What the library printed during the last request.
    output: String,
}

/// How a process stopped answering.
pub(crate) enum Ending {
    Silent {
        seconds: f64,
    },
    /// The name of a signal, or an exit status.
    Exited(String),
    Garbled(io::Error),
}

impl Worker {
    /// Loads the library of `sdk`. To choose an SDK as users expect, see [`find`](crate::sdk::find).
    pub fn start(command: WorkerCommand, sdk: Sdk) -> Result<Self, Error> {
        let mut program = Command::new(&command.program);
        program.args(&command.args);
        let mut process = Process::worker(program, command.effective_timeout()?)
            .map_err(Error::io(format!("start the HTP worker {}", command.program.display())))?;
        let library = sdk.library();
        let load = Request::load(&library);
        let (loaded, _) = exchange::<String>(&mut process, &load, &[], None)?;
        let output = process.take_output();
        let reason = match loaded.map(|build_id| (transcript::version(&build_id), build_id)) {
            Ok((Some(version), _)) if version.compare_to(OLDEST_SDK).is_ge() => {
                let (runner, pristine) = (None, true);
                return Ok(Self { command, sdk, version, process, runner, pristine, output });
            }
            Ok((Some(version), _)) => format!(
                "it is SDK {version}, and those before {OLDEST_SDK} have another layout of tensors"
            ),
            Ok((None, build_id)) => format!("its build id `{build_id}` holds no version"),
            Err(Failure::Unloadable(reason)) => transcript::with_remedy(reason),
            Err(failure) => format!("{failure:?}{}", transcript::relevant(&output)),
        };
        Err(Error::Unloadable { library, reason })
    }

    /// A second worker with the same library and no device, which can compile beside this one.
    pub fn another(&self) -> Result<Self, Error> {
        let mut command = self.command.clone();
        command.device = None;
        Self::start(command, self.sdk.clone())
    }

    pub fn sdk(&self) -> &Sdk {
        &self.sdk
    }

    /// The version that the library reports, with its build date: `2.51.0.260929`.
    pub fn version(&self) -> SdkVersion {
        self.version
    }

    /// Where binaries for this SoC run, if not on the emulator here.
    pub fn device(&self, soc_model: u32) -> Option<&Device> {
        self.attachment(soc_model).map(Attachment::device)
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
            self.restart_compiler()?;
        }
        self.compile_here(graph, weights, options)
    }

    /// Compiles the graph for its estimate alone, in a new process with little time and memory.
    #[doc(hidden)]
    pub fn trial(
        &self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
    ) -> Result<Stats, Error> {
        let ((stats, _), _) = self.another()?.submit(graph, weights, options, Job::Trial, &[])?;
        Ok(stats)
    }

    /// One context binary for several graphs of one SoC, and the seconds that the library took.
    /// The emulator cannot load it if it `shares_weights`.
    #[doc(hidden)]
    pub fn compile_all(
        &mut self,
        graphs: &[(DeviceGraph, Options)],
        weights: &Weights,
        shares_weights: bool,
    ) -> Result<(Vec<u8>, f64), Error> {
        if !self.pristine {
            self.restart_compiler()?;
        }
        let request = Request::Graphs { graphs: Cow::Borrowed(graphs), shares_weights };
        let (seconds, mut blobs) = self.ask(&request, &[], Some(weights))?;
        Ok((blobs.pop().unwrap_or_default(), seconds))
    }

    /// Compiles the graph, and gives the schedule behind its estimate of cycles. `None` for a SoC
    /// that has no estimate.
    #[doc(hidden)]
    pub fn schedule(
        &self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
    ) -> Result<Option<Schedule>, Error> {
        let folder = tempfile::tempdir().map_err(Error::io("make a folder for the trace"))?;
        // The library makes a file's name of the graph's, which could lead out of that folder.
        let graph = &DeviceGraph { name: "traced".to_owned(), ..graph.clone() };
        let request = Request::Trace {
            graph: Cow::Borrowed(graph),
            options: *options,
            folder: folder.path().into(),
        };
        let (stats, blobs) = self.another()?.ask(&request, &[], Some(weights))?;
        let read = |trace: &Vec<u8>| Schedule::read(trace, stats, graph, folder.path());
        blobs.first().map(read).transpose().map_err(Error::io("read the HTP library's trace"))
    }

    /// Loads a context binary as a runtime would, and runs it for each of `sets`. Gives the data of
    /// each output, for each set.
    pub fn run_compiled(
        &mut self,
        compiled: &Compiled,
        sets: &[Vec<Vec<u8>>],
    ) -> Result<Vec<Vec<Vec<u8>>>, Error> {
        self.run_in_place(compiled, sets, &[])
    }

    /// As [`Worker::run_compiled`], with one buffer for the input and the output at each pair of positions.
    #[doc(hidden)]
    pub fn run_in_place(
        &mut self,
        compiled: &Compiled,
        sets: &[Vec<Vec<u8>>],
        in_place: &[(usize, usize)],
    ) -> Result<Vec<Vec<Vec<u8>>>, Error> {
        let Compiled { interface, options, .. } = compiled;
        let request = Request::Saved {
            interface: Cow::Borrowed(interface),
            options: *options,
            sets: sets.len(),
            in_place: Cow::Borrowed(in_place),
        };
        let ((), blobs) = self.call(&request, compiled, sets)?;
        Ok(by_set(blobs, &interface.graph, sets.len()))
    }

    /// Times a context binary on one set of inputs. Only a device's figure says anything of a chip.
    pub fn time(&mut self, compiled: &Compiled, set: &Vec<Vec<u8>>) -> Result<Latency, Error> {
        let Compiled { interface, options, .. } = compiled;
        let request = Request::Timed { interface: Cow::Borrowed(interface), options: *options };
        Ok(self.call(&request, compiled, std::slice::from_ref(set))?.0)
    }

    /// Validates and compiles the graph once, and runs it for each of `sets`. A set holds the data
    /// of each of the graph's inputs.
    pub fn run(
        &mut self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
        sets: &[Vec<Vec<u8>>],
    ) -> Result<Executed, Error> {
        if self.attachment(options.soc_model).is_some() {
            let compiled = self.compile_here(graph, weights, options)?;
            return Ok(Executed {
                outputs: self.run_compiled(&compiled, sets)?,
                stats: compiled.stats,
            });
        }
        let (inputs, job) = (checked(graph, sets)?, Job::Run { sets: sets.len() });
        let ((stats, _), blobs) = self.submit(graph, weights, options, job, &inputs)?;
        Ok(Executed { outputs: by_set(blobs, graph, sets.len()), stats })
    }

    /// What a context binary, from any SDK, says of itself.
    #[doc(hidden)]
    pub fn contents(&mut self, binary: &[u8]) -> Result<Contents, Error> {
        let library = self.sdk.system_library();
        if self.version.compare_to(OLDEST_READER).is_lt() {
            let reason = format!("reading a context binary needs SDK {OLDEST_READER} or later");
            return Err(Error::Unloadable { library, reason });
        }
        match self.ask(&Request::Contents { library: (&library).into() }, &[binary], None) {
            Ok((contents, _)) => Ok(contents),
            Err(Error::Unloadable { reason, .. }) => Err(Error::Unloadable { library, reason }),
            Err(Error::Crashed { how, .. }) => {
                Err(Error::Damaged(format!("the SDK crashes on it ({how})")))
            }
            Err(error) => Err(error),
        }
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
        self.runner = None;
        self.restart_compiler()
    }

    fn restart_compiler(&mut self) -> Result<(), Error> {
        let fresh = Self::start(self.command.clone(), self.sdk.clone())?;
        *self = Self { runner: self.runner.take(), ..fresh };
        Ok(())
    }

    fn attachment(&self, soc_model: u32) -> Option<&Attachment> {
        self.command.device.as_ref().filter(|attached| attached.soc_model == soc_model)
    }

    /// Compiles in the process as it is.
    fn compile_here(
        &mut self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
    ) -> Result<Compiled, Error> {
        let ((stats, interface), mut blobs) =
            self.submit(graph, weights, options, Job::Compile, &[])?;
        Ok(Compiled {
            binary: blobs.pop().unwrap_or_default(),
            stats,
            interface,
            options: *options,
        })
    }

    /// Sends a request about a context binary to where that binary runs.
    fn call<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        compiled: &Compiled,
        sets: &[Vec<Vec<u8>>],
    ) -> Result<(T, Blobs), Error> {
        let blobs =
            [vec![&compiled.binary[..]], checked(&compiled.interface.graph, sets)?].concat();
        let Some(attached) = self.attachment(compiled.options.soc_model).cloned() else {
            return self.ask(request, &blobs, None);
        };
        let start = || attached.start(&self.command, &self.sdk, self.version);
        let mut runner = self.runner.take().map_or_else(start, Ok)?;
        let (answer, blobs, output) = runner.exchange(request, &blobs)?;
        (self.runner, self.output) = (Some(runner), output);
        Ok((answer.map_err(|failure| self.explain(failure))?, blobs))
    }

    fn submit(
        &mut self,
        graph: &DeviceGraph,
        weights: &Weights,
        options: &Options,
        job: Job,
        inputs: &[&[u8]],
    ) -> Result<((Stats, Interface), Blobs), Error> {
        let request = Request::Graph { graph: Cow::Borrowed(graph), options: *options, job };
        self.ask(&request, inputs, Some(weights))
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        blobs: &[&[u8]],
        weights: Option<&Weights>,
    ) -> Result<(T, Blobs), Error> {
        if !self.process.is_running() {
            self.restart_compiler()?;
        }
        self.pristine &= matches!(request, Request::SupportedOps);
        let file = weights.map(|weights| &weights.file);
        let (answer, blobs) = exchange(&mut self.process, request, blobs, file)?;
        self.output = self.process.take_output();
        Ok((answer.map_err(|failure| self.explain(failure))?, blobs))
    }

    fn explain(&self, failure: Failure) -> Error {
        let log = transcript::relevant(&self.output);
        match failure {
            Failure::Unloadable(reason) => {
                Error::Unloadable { library: self.sdk.library(), reason }
            }
            Failure::NoSnapdragon { .. } => Error::UnsupportedHost,
            Failure::Damaged(problem) => Error::Damaged(problem),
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

/// The inputs of all sets, in one list.
fn checked<'s>(graph: &DeviceGraph, sets: &'s [Vec<Vec<u8>>]) -> Result<Vec<&'s [u8]>, Error> {
    sets.iter().try_for_each(|set| graph.check_inputs(set)).map_err(Error::Malformed)?;
    Ok(sets.iter().flatten().map(Vec::as_slice).collect())
}

/// After an error, the process has ended.
fn exchange<T: DeserializeOwned>(
    process: &mut Process,
    request: &Request,
    blobs: &[&[u8]],
    file: Option<&std::fs::File>,
) -> Result<(Result<T, Failure>, Blobs), Error> {
    process.exchange(request, blobs, file).map_err(|cause| {
        let ending = process.end(cause);
        let log = transcript::relevant(&process.take_output());
        match ending {
            Ending::Silent { seconds } => Error::Hung { seconds, log },
            Ending::Exited(how) => Error::Crashed { how, log },
            Ending::Garbled(cause) => Error::io("understand the HTP worker")(cause),
        }
    })
}

/// Makes this process a worker: answers the [`Worker`] that started it, until that goes away and
/// takes this process with it. A host calls it from the command that it gives as [`WorkerCommand`].
pub fn serve() -> Result<(), Error> {
    #[cfg(has_worker)]
    return server::serve();
    #[cfg(not(has_worker))]
    Err(Error::UnsupportedHost)
}
