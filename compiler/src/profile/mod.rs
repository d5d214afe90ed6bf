//! Where the cycles of one inference go, by the vendor's own simulation.

mod shares;
mod timeline;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use qnnspec_graph::aten;
use qnnspec_graph::vocab::{Precision, Selector, Soc};
use qnnspec_htp::Unit;
use serde::Serialize;

pub use self::timeline::{Span, Timeline};
use crate::estimate::Estimator;
use crate::{Error, OnDevice, Problem, Program};

/// Stands for the work that no node of the model asks for. No node can have this name.
const EDGES: &str = "(inputs and outputs)";

/// What [`Quantized::profile`](crate::Quantized::profile) gives.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Profile {
    pub soc: String,
    /// The SoC whose estimate it is.
    pub estimated_on: String,
    pub precision: Precision,
    #[serde(flatten)]
    pub total: Cost,
    /// At the clock that the simulation assumes.
    pub estimated_ms: f64,
    /// For each unit, the cycles in which it has work. Units run side by side, so these overlap.
    pub busy_cycles: BTreeMap<Unit, u64>,
    /// The size of the VTCM.
    pub vtcm_bytes: u64,
    /// The costliest first. Their cycles add up to the total.
    pub layers: Vec<LayerCost>,
    /// The costliest first. Each includes the modules inside it.
    pub modules: Vec<ModuleCost>,
    pub device: Option<OnDevice>,
    #[serde(skip)]
    pub warnings: Vec<Problem>,
    #[doc(hidden)]
    #[serde(skip)]
    pub timeline: Timeline,
}

/// What some kernels take.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Each cycle is split evenly among the units that are busy in it.
    pub cycles: u64,
    /// The one with most of those cycles.
    pub unit: Option<Unit>,
    pub cycles_by_unit: BTreeMap<Unit, u64>,
    /// From main memory.
    pub read_bytes: u64,
    /// To main memory.
    pub written_bytes: u64,
    /// Those of the written bytes that only make room in the VTCM.
    pub spilled_bytes: u64,
    /// The most that the VTCM holds meanwhile, for whichever layer.
    pub peak_vtcm_bytes: u64,
}

/// A node of the model that has kernels of its own.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LayerCost {
    pub node: String,
    pub op: String,
    pub module: Option<String>,
    /// The line of Python that made the node.
    pub source: Option<String>,
    #[serde(flatten)]
    pub cost: Cost,
    pub qnn_ops: Vec<&'static str>,
    /// The costliest first.
    pub kernels: Vec<KernelCost>,
    #[doc(hidden)]
    #[serde(skip)]
    pub id: Option<aten::NodeId>,
}

/// A layer's kernels of one name and one unit.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct KernelCost {
    /// The vendor's.
    pub name: String,
    pub unit: Unit,
    pub cycles: u64,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ModuleCost {
    pub module: String,
    /// How many layers it holds.
    pub layers: usize,
    #[serde(flatten)]
    pub cost: Cost,
}

impl Profile {
    pub(crate) fn of(program: &Program, soc: &Soc, estimator: &Estimator) -> Result<Self, Error> {
        let timeline = Timeline::of(&program.graph, estimator.schedules(program)?);
        let (model, graph) = (program.model(), &program.graph);
        let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
        let mut ops = nodes.map(|node| (node.origin.node, node.op.name)).into_group_map();
        let by_node = timeline.spans.iter().into_group_map_by(|span| span.node);
        let by_node = by_node.into_iter().sorted_by_key(|(id, _)| *id).collect_vec();

        let layers = by_node.iter().map(|(id, spans)| {
            let node = id.map(|id| &model[id]);
            LayerCost {
                node: node.map_or(EDGES, |it| &it.name).to_owned(),
                op: node.map(|it| it.op.clone()).unwrap_or_default(),
                module: node.and_then(|it| it.module.clone()),
                source: node.and_then(|it| Some(it.source.as_ref()?.to_string())),
                cost: Cost::of(spans.iter().copied()),
                qnn_ops: ops.remove(id).unwrap_or_default(),
                kernels: kernels(spans),
                id: *id,
            }
        });
        let mut modules: BTreeMap<&str, Vec<&[&Span]>> = BTreeMap::new();
        for (id, spans) in &by_node {
            let paths = id.iter().flat_map(|&id| model[id].names(Selector::Module));
            paths.for_each(|path| modules.entry(path).or_default().push(spans));
        }
        let modules = modules.into_iter().map(|(path, layers)| ModuleCost {
            module: path.to_owned(),
            layers: layers.len(),
            cost: Cost::of(layers.into_iter().flatten().copied()),
        });
        let total = Cost::of(timeline.spans.iter());
        Ok(Self {
            soc: soc.name.clone(),
            estimated_on: estimator.name.clone(),
            precision: program.target().precision,
            estimated_ms: total.cycles as f64 / timeline.clock_mhz / 1e3,
            total,
            busy_cycles: timeline.busy_cycles(),
            vtcm_bytes: timeline.vtcm_bytes,
            layers: layers.sorted_by_key(|it| Reverse(it.cost.cycles)).collect(),
            modules: modules.sorted_by_key(|it| Reverse(it.cost.cycles)).collect(),
            device: None,
            warnings: Vec::from_iter(uncosted(timeline.uncosted_kernels)),
            timeline,
        })
    }

    /// A cost as a share of the whole, from 0 to 100.
    pub fn percent(&self, cycles: u64) -> f64 {
        100.0 * cycles as f64 / self.total.cycles.max(1) as f64
    }
}

impl Cost {
    fn of<'s>(spans: impl Iterator<Item = &'s Span>) -> Self {
        let mut cost = Self::default();
        for Span { kernel, share, vtcm_bytes, .. } in spans {
            cost.cycles += share;
            *cost.cycles_by_unit.entry(kernel.unit).or_default() += share;
            cost.read_bytes += kernel.read_bytes;
            cost.written_bytes += kernel.written_bytes;
            cost.spilled_bytes += if kernel.is_spill { kernel.written_bytes } else { 0 };
            cost.peak_vtcm_bytes = cost.peak_vtcm_bytes.max(*vtcm_bytes);
        }
        cost.unit = cost.cycles_by_unit.iter().max_by_key(|it| it.1).map(|it| *it.0);
        cost
    }
}

fn uncosted(kernels: u64) -> Option<Problem> {
    let message =
        format!("the estimate is too low: the vendor has no cost for {kernels} of the kernels");
    (kernels > 0).then(|| Problem::warning(message))
}

fn kernels(spans: &[&Span]) -> Vec<KernelCost> {
    let shares = spans.iter().map(|it| ((&it.kernel.name, it.kernel.unit), it.share));
    let sums = shares.into_grouping_map().sum().into_iter();
    let sums = sums.sorted_by_key(|&(key, cycles)| (Reverse(cycles), key));
    sums.map(|((name, unit), cycles)| KernelCost { name: name.clone(), unit, cycles }).collect()
}
