//! Qualcomm's HTP compiler and emulator, and the SDKs that hold them.
//!
//! The vendor library crashes on some graphs and prints to its process's stdout, so it is only
//! ever loaded in a [`Worker`] process. Nothing here knows of a particular op or SoC.
//!
//! ```no_run
//! use qnnspec_htp::{DeviceGraph, Options, Weights, WorkerCommand, sdk};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut worker = sdk::find(&WorkerCommand::standalone()?, None, None)?;
//! let mut weights = Weights::new()?;
//! let mut graph = DeviceGraph::new("forward");
//! // Append constants to `weights`, and tensors and nodes to `graph`.
//! let compiled = worker.compile(&graph, &weights, &Options::new(69).fp16(true))?;
//! std::fs::write("model.bin", &compiled.binary)?;
//! # Ok(()) }
//! ```

mod error;
mod graph;
mod job;
mod weights;

pub use error::{Error, Log};
pub use graph::{
    DeviceGraph, DeviceType, Encoding, Node, Param, ParamValue, Scalar, ScaleZero, Tensor,
    TensorId, TensorKind,
};
pub use job::{Compiled, Executed, Options, SocFacts, Stats};
pub use weights::{Blob, Weights};

// Worker::start(WorkerCommand, Sdk) -> Result<Worker, Error>;  sdk::find(&command, root, version) -> Result<Worker, Error>
// worker.version() -> SdkVersion;  worker.sdk() -> &Sdk
// worker.compile(&graph, &weights, &options) -> Result<Compiled, Error>
// worker.run(&graph, &weights, &options, sets: &[Vec<Vec<u8>>]) -> Result<Executed, Error>
// worker.probe_soc(soc_model) -> Result<Option<SocFacts>, Error>;  worker.supported_ops() -> Result<Vec<String>, Error>
// WorkerCommand::new(program).arg(..), WorkerCommand::standalone()?;  serve() -> Result<(), Error>
// sdk::{install(Option<SdkVersion>) -> Result<Installed, Error>, list() -> Result<Vec<Installed>, Error>, newest_known(), installable()}
