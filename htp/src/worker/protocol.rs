//! The messages between a worker and its client. Each request gets one `Result<_, Failure>`.

use std::borrow::Cow;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::{DeviceGraph, Options};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub enum Request<'a> {
    /// Comes first, once. Answered by the library's build id.
    Load { version: Cow<'a, str>, library: OsString },
    /// Answered by their names.
    SupportedOps,
    /// Comes with the weights' file. Answered by `Stats`, and the graph's `Interface`.
    Graph { graph: Cow<'a, DeviceGraph>, options: Options, job: Job },
    /// The blobs are a context binary and then the inputs of each set. The answer's are the outputs.
    Saved { interface: Cow<'a, Interface>, options: Options, sets: usize },
}

/// What it takes to call a graph in a context binary.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Interface {
    /// Its name, inputs and outputs, with no nodes.
    pub graph: DeviceGraph,
    /// What the library numbered each of those tensors.
    pub ids: Vec<u32>,
}

/// How far to take a graph.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Job {
    Validate,
    /// The answer's blob is the context binary.
    Compile,
    /// The request's blobs are the inputs of each set, and the answer's are the outputs.
    Run {
        sets: usize,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    Unloadable(String),
    Malformed(String),
    UnknownSoc(u32),
    InvalidNode { index: usize, name: String, op: String, code: u64 },
    Finalize { code: u64 },
    Call { call: String, code: u64 },
}

/// Bulk data that travels beside a message, unencoded.
pub type Blobs = Vec<Vec<u8>>;
