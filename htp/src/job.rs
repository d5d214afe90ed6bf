//! What a worker is asked, and what it answers.

use qnnspec_vocab::HtpArch;
use serde::{Deserialize, Serialize};

use crate::worker::protocol::Interface;

/// What a graph is compiled for. The optimization level is always the highest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The id that QNN knows the chip by.
    pub soc_model: u32,
    /// The SoC's own size where absent.
    pub vtcm_mb: Option<u32>,
    /// Whether f32 tensors are computed in fp16. Off for a quantized graph.
    pub fp16: bool,
}

impl Options {
    pub const fn new(soc_model: u32) -> Self {
        Self { soc_model, vtcm_mb: None, fp16: false }
    }

    pub const fn vtcm_mb(self, vtcm_mb: Option<u32>) -> Self {
        Self { vtcm_mb, ..self }
    }

    pub const fn fp16(self, fp16: bool) -> Self {
        Self { fp16, ..self }
    }
}

/// The result of [`Worker::compile`](crate::Worker::compile).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Compiled {
    /// The context binary.
    pub binary: Vec<u8>,
    pub stats: Stats,
    pub(crate) interface: Interface,
    pub(crate) options: Options,
}

/// The result of [`Worker::run`](crate::Worker::run).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Executed {
    /// For each set of inputs, the data of each of the graph's outputs.
    pub outputs: Vec<Vec<Vec<u8>>>,
    pub stats: Stats,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// The vendor's estimate for one inference. It has none for some SoCs, and none that can be
    /// trusted past 2^31.
    pub cycles: Option<u64>,
    /// How many kernels that estimate counts as free, because the vendor has no cost for them.
    #[serde(default)]
    pub uncosted_kernels: u64,
    /// Time inside the vendor library for this graph. A worker's first graph includes loading it.
    pub vendor_seconds: f64,
}

impl Stats {
    pub(crate) const NONE: Self = Self { cycles: None, uncosted_kernels: 0, vendor_seconds: 0.0 };
}

/// What the vendor library says of a SoC id that it knows.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SocFacts {
    /// `None` where the library does not say.
    pub arch: Option<HtpArch>,
    /// The chip's name or an alias. `None` where the library does not say.
    pub name: Option<String>,
    pub fp16: bool,
    /// 0 for a chip with no HTP, and `None` where the library does not say.
    pub vtcm_mb: Option<u32>,
    /// Whether [`Stats::cycles`] is given for it. `None` where no binary could be built.
    pub estimates_cycles: Option<bool>,
}

/// How long the library takes over one inference, after a warm-up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Latency {
    pub median_ms: f64,
    pub fastest_ms: f64,
    pub runs: usize,
    /// Whether the HTP granted its highest clocks, as ExecuTorch's burst mode asks.
    pub is_burst: bool,
}
