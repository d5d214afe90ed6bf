//! What a context binary says of itself.

use qnnspec_vocab::HtpArch;
use serde::{Deserialize, Serialize};

use crate::worker::protocol::Interface;
use crate::{Compiled, DeviceGraph, Options, Stats};

/// A binary from an SDK before 2.28 names no SoC, arch or VTCM size.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Contents {
    pub(crate) build_id: String,
    pub soc_model: Option<u32>,
    pub(crate) arch: Option<u32>,
    pub graphs: Vec<SavedGraph>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedGraph {
    pub(crate) interface: Interface,
    pub vtcm_mb: Option<u32>,
}

impl Contents {
    pub fn sdk(&self) -> Option<qnnspec_vocab::SdkVersion> {
        crate::worker::transcript::version(&self.build_id)
    }

    pub fn arch(&self) -> Option<HtpArch> {
        self.arch.map(HtpArch)
    }

    /// The most that one of its graphs needs.
    pub fn vtcm_mb(&self) -> Option<u32> {
        self.graphs.iter().filter_map(|graph| graph.vtcm_mb).max()
    }
}

impl SavedGraph {
    /// Its name, inputs and outputs, with no nodes.
    pub fn ends(&self) -> &DeviceGraph {
        &self.interface.graph
    }

    /// Makes it ready to run, given the binary that it is in.
    pub fn compiled(&self, binary: Vec<u8>, soc_model: u32) -> Compiled {
        let (stats, interface) = (Stats::NONE, self.interface.clone());
        Compiled { binary, stats, interface, options: Options::new(soc_model) }
    }
}
