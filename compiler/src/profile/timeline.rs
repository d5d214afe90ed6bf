//! The schedules of a program's parts as one, with each kernel tied to a node of the model.

use std::collections::{BTreeMap, HashMap};

use itertools::{Itertools, izip};
use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::{Tensor, aten};
use qnnspec_htp::{Kernel, Owner, Schedule, Unit};

use super::shares;
use crate::device::Placed;

/// The longest chain of nodes that one kernel does, reshapes included.
const MOST_FUSED: usize = 5;

#[derive(Debug, Clone, Default)]
pub struct Timeline {
    /// In the order of their starts.
    pub spans: Vec<Span>,
    pub lanes: BTreeMap<u32, String>,
    /// Each cycle at which the bytes in the VTCM change, and their number from then on.
    pub vtcm_use: Vec<(u64, u64)>,
    pub vtcm_bytes: u64,
    pub clock_mhz: f64,
    pub uncosted_kernels: u64,
}

#[derive(Debug, Clone)]
pub struct Span {
    pub kernel: Kernel,
    /// `None` at the model's inputs and outputs.
    pub node: Option<aten::NodeId>,
    /// That of its QNN node.
    pub result: Option<Tensor>,
    /// Its part of the total cycles.
    pub share: u64,
    /// What the VTCM holds as it starts.
    pub vtcm_bytes: u64,
}

impl Timeline {
    pub(crate) fn of(graph: &Graph, parts: Vec<(Schedule, Vec<Placed>)>) -> Self {
        let (mut all, mut before) = (Self::default(), 0);
        for (schedule, nodes) in parts {
            let placed = |kernel: &Kernel| match kernel.owner {
                Owner::Node(at) => Some(nodes[at]),
                Owner::Edge => None,
            };
            let owned = schedule.kernels.iter().filter_map(|it| Some((placed(it)?.result?, it)));
            let fused = fused_nodes(graph, &owned.into_group_map());
            let shares = shares::of(&schedule.kernels, schedule.cycles);
            for (kernel, share) in izip!(schedule.kernels, shares) {
                let own = placed(&kernel);
                let first = own.and_then(|it| graph.producer(*fused.get(&it.result?)?));
                let own = first.map(Placed::of).or(own);
                let (node, result) =
                    (own.and_then(|it| it.origin.node), own.and_then(|it| it.result));
                let changes = schedule.vtcm_use.partition_point(|it| it.0 <= kernel.start);
                let vtcm_bytes = schedule.vtcm_use[..changes].last().map_or(0, |it| it.1);
                let kernel = Kernel { start: before + kernel.start, ..kernel };
                all.spans.push(Span { kernel, node, result, share, vtcm_bytes });
            }
            all.vtcm_use.extend(schedule.vtcm_use.iter().map(|&(at, bytes)| (before + at, bytes)));
            all.lanes.extend(schedule.lanes);
            (all.vtcm_bytes, all.clock_mhz) = (schedule.vtcm_bytes, schedule.clock_mhz);
            all.uncosted_kernels += schedule.uncosted_kernels;
            before += schedule.cycles;
        }
        all
    }

    pub(super) fn busy_cycles(&self) -> BTreeMap<Unit, u64> {
        let (mut busy, mut until) = (BTreeMap::new(), HashMap::new());
        for Span { kernel, .. } in &self.spans {
            let until: &mut u64 = until.entry(kernel.unit).or_default();
            *busy.entry(kernel.unit).or_default() +=
                kernel.end().saturating_sub(kernel.start.max(*until));
            *until = kernel.end().max(*until);
        }
        busy
    }
}

/// The library names a fused kernel after its last node, so a ReLU would seem to do a convolution's
/// work. For each result whose `kernels` are such, gives that of the node whose work it is.
fn fused_nodes<'g>(
    graph: &'g Graph,
    kernels: &HashMap<Tensor, Vec<&Kernel>>,
) -> HashMap<Tensor, Tensor> {
    let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]).collect_vec();
    let readers = nodes.iter().flat_map(|&node| node.operands().map(move |it| (it, node)));
    let readers = readers.into_group_map();
    let next = |nodes: &Vec<&'g Node>| {
        let all = nodes.iter().filter_map(|it| readers.get(&it.outputs[0])).flatten();
        Some(all.copied().filter(|reader| reader.op.work.is_none()).collect_vec())
    };
    let cycles = |node: &Node, unit| {
        let own = kernels.get(&node.outputs[0]).into_iter().flatten();
        own.filter(|it| it.unit == unit).map(|it| it.cycles).sum::<u64>()
    };
    let last_of = |first: &'g Node| {
        let mut chain = std::iter::successors(Some(vec![first]), next).take(MOST_FUSED).flatten();
        let on_matrix = first.op.work.and_then(|_| chain.find(|it| cycles(it, Unit::Matrix) > 0));
        let is_activation =
            |it: &Node| it.op.only_clamps() || it.op.fuses_after.contains(&first.op.name);
        let has_taken_over = |it: &&Node| {
            is_activation(it) && cycles(it, Unit::Vector) > cycles(first, Unit::Vector)
        };
        let only_reader = readers.get(&first.outputs[0])?.iter().copied().exactly_one().ok();
        Some((on_matrix.or(only_reader.filter(has_taken_over))?.outputs[0], first.outputs[0]))
    };
    nodes.into_iter().filter_map(last_of).collect()
}
