//! The library's simulation of one inference: which kernel runs when, and for which node.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{DeviceGraph, Stats};

/// In the library's record, the JSON's length and then its start.
const LENGTH_AT: usize = 40;
const JSON_AT: usize = 56;

#[derive(Debug, Clone)]
pub struct Schedule {
    pub cycles: u64,
    /// See [`Stats::uncosted_kernels`].
    pub uncosted_kernels: u64,
    pub kernels: Vec<Kernel>,
    /// The name of each thread or engine that [`Kernel::lane`] refers to.
    pub lanes: BTreeMap<u32, String>,
    /// Each cycle at which the bytes in the VTCM change, and their number from then on.
    pub vtcm_use: Vec<(u64, u64)>,
    pub vtcm_bytes: u64,
    pub clock_mhz: f64,
}

/// One tile of work. Most nodes become many.
#[derive(Debug, Clone)]
pub struct Kernel {
    pub name: String,
    pub owner: Owner,
    pub unit: Unit,
    pub lane: u32,
    pub start: u64,
    pub cycles: u64,
    /// From and to main memory.
    pub read_bytes: u64,
    pub written_bytes: u64,
    /// It moves a value out of the VTCM to make room.
    pub is_spill: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// A position in [`DeviceGraph::nodes`]. Of nodes that were fused, it is the last.
    Node(usize),
    /// It fetches an input, or stores an output.
    Edge,
}

/// The part of the HTP that does some work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// HMX, for convolutions and matrix products.
    Matrix,
    /// HVX, for most other ops.
    Vector,
    /// Transfers to and from main memory.
    Dma,
    /// The control thread, which also runs ops that have no faster kernel.
    Scalar,
}

impl Unit {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Matrix => "matrix",
            Self::Vector => "vector",
            Self::Dma => "dma",
            Self::Scalar => "scalar",
        }
    }
}

/// Chrome's trace format, with the library's additions.
#[derive(Deserialize)]
struct Trace {
    #[serde(rename = "traceEvents")]
    events: Vec<Event>,
    #[serde(rename = "Hextimate Configuration")]
    chip: Chip,
}

#[derive(Deserialize)]
struct Chip {
    vtcm_size_in_bytes: u64,
    sim_core_freq: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    name: String,
    ph: char,
    tid: u32,
    ts: u64,
    dur: u64,
    args: Arguments,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    id: String,
    name: String,
    flags: Vec<String>,
    bw_info: Traffic,
    #[serde(rename = "Bytes")]
    bytes: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Traffic {
    dram_read: u64,
    dram_write: u64,
}

impl Schedule {
    /// The library has left the names of the nodes in `folder`.
    pub(crate) fn read(
        record: &[u8],
        Stats { cycles, uncosted_kernels, .. }: Stats,
        graph: &DeviceGraph,
        folder: &Path,
    ) -> io::Result<Self> {
        let length = record.get(LENGTH_AT..).and_then(<[u8]>::first_chunk).copied();
        let json =
            length.and_then(|it| record.get(JSON_AT..)?.get(..u64::from_le_bytes(it) as usize));
        let Trace { events, chip } =
            serde_json::from_slice(json.ok_or(io::ErrorKind::UnexpectedEof)?)?;
        let schematic = File::open(folder.join(format!("{}_schematic.bin", graph.name)))?;
        let nodes = nodes_by_id(BufReader::new(schematic), graph)?;

        let (mut kernels, mut lanes, mut vtcm_use) = (Vec::new(), BTreeMap::new(), Vec::new());
        for event in events {
            match (event.ph, &event.name[..]) {
                ('X', _) if event.dur > 0 => kernels.push(Kernel::of(event, &nodes)),
                ('C', "TCM usage") => vtcm_use.push((event.ts, event.args.bytes.max(0) as u64)),
                ('M', "thread_name") => {
                    lanes.insert(event.tid, event.args.name.trim_end_matches(':').to_owned());
                }
                _ => {}
            }
        }
        kernels.sort_by_key(|kernel| kernel.start);
        vtcm_use.sort_by_key(|(cycle, _)| *cycle);
        let end = kernels.iter().map(Kernel::end).max().unwrap_or(0);
        let Chip { vtcm_size_in_bytes: vtcm_bytes, sim_core_freq: clock_mhz } = chip;
        // Its own total wraps past 2^31.
        let cycles = cycles.unwrap_or(end);
        Ok(Self { cycles, uncosted_kernels, kernels, lanes, vtcm_use, vtcm_bytes, clock_mhz })
    }
}

impl Kernel {
    fn of(Event { name, tid, ts, dur, args, .. }: Event, nodes: &HashMap<u32, usize>) -> Self {
        let has = |flag: &str| args.flags.iter().any(|own| own == flag);
        let flagged =
            [("uses_hmx", Unit::Matrix), ("for_hvx", Unit::Vector), ("for_dma", Unit::Dma)];
        let unit = flagged.into_iter().find(|(flag, _)| has(flag)).map_or(Unit::Scalar, |it| it.1);
        // As in `default_dma_start (q::Spill)`, the control thread's part in another unit's kernel.
        let inner = name.split_once(" (").map(|(_, inner)| inner.trim_end_matches(')'));
        let is_control = unit == Unit::Scalar && inner.is_some();
        let traffic = if is_control { Traffic::default() } else { args.bw_info };
        let name = inner.unwrap_or(&name).trim_start_matches("q::").trim_start_matches(['*', '@']);
        Self {
            name: name.to_owned(),
            owner: node_id(&args.id)
                .and_then(|id| nodes.get(&id))
                .map_or(Owner::Edge, |&at| Owner::Node(at)),
            unit,
            lane: tid,
            start: ts,
            cycles: dur,
            read_bytes: traffic.dram_read,
            written_bytes: traffic.dram_write,
            is_spill: name.starts_with("Spill"),
        }
    }

    pub fn end(&self) -> u64 {
        self.start + self.cycles
    }
}

/// The upper half of an id only tells one node's kernels apart.
fn node_id(hex: &str) -> Option<u32> {
    u64::from_str_radix(hex.strip_prefix("0x")?, 16).ok().map(|id| id as u32)
}

/// The schematic is Python, of which we read one dict with lines such as `0x13: 'name',`.
fn nodes_by_id(schematic: impl BufRead, graph: &DeviceGraph) -> io::Result<HashMap<u32, usize>> {
    let positions: HashMap<_, _> = graph.nodes.iter().map(|it| &it.name[..]).zip(0..).collect();
    let (mut nodes, mut is_inside) = (HashMap::new(), false);
    for line in schematic.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if !is_inside {
            is_inside = line.starts_with("qnn_name_translations");
            continue;
        }
        let Some((id, name)) = line.split_once(": ") else { return Ok(nodes) };
        nodes.extend(node_id(id).zip(positions.get(name.trim_matches(['\'', ','])).copied()));
    }
    Err(io::Error::other("it does not name the nodes"))
}
