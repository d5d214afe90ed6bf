//! Qualcomm's HTP compiler and emulator, the SDKs that hold them, and the devices that run
//! their binaries.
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

#![cfg_attr(not(has_worker), allow(dead_code))]

mod check;
mod contents;
pub mod device;
mod error;
#[cfg(has_worker)]
#[allow(unsafe_code)]
mod ffi;
mod graph;
mod job;
mod schedule;
pub mod sdk;
mod weights;
mod worker;

#[doc(hidden)]
pub use contents::{Contents, SavedGraph};
pub use error::{Error, Log};
pub use graph::{
    DeviceGraph, DeviceType, Encoding, Node, Param, ParamValue, Scalar, ScaleZero, Tensor,
    TensorId, TensorKind,
};
pub use job::{Compiled, Executed, Latency, Options, SocFacts, Stats};
pub use schedule::Unit;
#[doc(hidden)]
pub use schedule::{Kernel, Owner, Schedule};
pub use sdk::Sdk;
pub use weights::{Blob, Weights};
pub use worker::{Worker, WorkerCommand, serve};

/// An environment variable, where an empty one counts as unset.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
