//! The messages between a worker and its client. Each request gets one `Result<_, Failure>`.

use std::borrow::Cow;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{DeviceGraph, Options};

/// Set for a worker on a device, which has only its standard streams.
pub const REMOTE_VARIABLE: &str = "QNNSPEC_WORKER_IS_REMOTE";
/// Ends the log of a remote failure, which travels apart from the answer.
pub const END_OF_LOG: &str = "qnnspec: end of log";

/// A device's runner is built apart from its client, so this changes with any type that they send.
pub fn version() -> String {
    let sources = [
        include_str!("protocol.rs"),
        include_str!("../contents.rs"),
        include_str!("../graph.rs"),
        include_str!("../job.rs"),
    ];
    let digest = Sha256::digest(sources.concat().replace('\r', ""));
    format!("{}+{digest:.8x}", env!("CARGO_PKG_VERSION"))
}

#[derive(Serialize, Deserialize)]
pub enum Request<'a> {
    /// Comes first, once. Answered by the library's build id.
    Load { version: Cow<'a, str>, library: OsString },
    /// Answered by their names.
    SupportedOps,
    /// Comes with the weights' file. Answered by `Stats`, and the graph's `Interface`.
    Graph { graph: Cow<'a, DeviceGraph>, options: Options, job: Job },
    /// Comes with the weights' file. Answered by `Stats`, and the blob is the library's record of
    /// each kernel, if it keeps one. The worker stays in `folder`, where the library leaves a file.
    Trace { graph: Cow<'a, DeviceGraph>, options: Options, folder: OsString },
    /// Comes with the weights' file. The answer's blob is one context binary for all.
    Graphs { graphs: Cow<'a, [(DeviceGraph, Options)]>, shares_weights: bool },
    /// The blobs are a context binary and then the inputs of each set. The answer's are the outputs.
    Saved {
        interface: Cow<'a, Interface>,
        options: Options,
        sets: usize,
        in_place: Cow<'a, InPlace>,
    },
    /// The blobs are a context binary and one set of inputs. Answered by a `Latency`.
    Timed { interface: Cow<'a, Interface>, options: Options },
    /// The blob is a context binary, which this other library reads. Answered by its `Contents`.
    Contents { library: OsString },
}

impl Request<'_> {
    pub fn load(library: impl Into<OsString>) -> Self {
        Self::Load { version: version().into(), library: library.into() }
    }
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
    /// Only validates, with a log that says all that the library knows of the SoC.
    Validate,
    /// The answer's blob is the context binary.
    Compile,
    /// Only the estimate is wanted, and only if it comes cheaply.
    Trial,
    /// The request's blobs are the inputs of each set, and the answer's are the outputs.
    Run { sets: usize },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    Unloadable(String),
    NoSnapdragon { build_id: String },
    Malformed(String),
    Damaged(String),
    UnknownSoc(u32),
    InvalidNode { index: usize, name: String, op: String, code: u64 },
    Finalize { code: u64 },
    Call { call: String, code: u64 },
}

/// The positions of each input and output that are one buffer.
pub type InPlace = [(usize, usize)];

/// Bulk data that travels beside a message, unencoded.
pub type Blobs = Vec<Vec<u8>>;
