//! Chooses precisions for the nodes that do the harm, such that the model still compiles.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use itertools::Itertools;
use qnnspec_compiler::inspect;
use qnnspec_graph::aten::NodeId;
use qnnspec_graph::vocab::{Override, Precision, Selector, Soc};

use crate::layers::Layers;
use crate::ledger::{Entry, Ledger};
use crate::{Cause, names};

/// When the outputs diverge, the noisiest layers that make this share of all local noise are
/// widened too.
const NOISE_SHARE: f64 = 0.95;

/// The overrides that the model has already, and then the new ones. Empty if there are no new ones.
pub(crate) fn overrides(layers: &Layers<'_>, ledger: &Ledger, soc: &Soc) -> Vec<Override> {
    let mut options: BTreeMap<NodeId, VecDeque<Precision>> = BTreeMap::new();
    for at in chosen_layers(layers, ledger) {
        let own = layers.precision(&layers.list[at]);
        let wider = remedies(own, &ledger.entries[at]).iter().copied();
        let wider: VecDeque<_> =
            wider.filter(|it| *it != own && (soc.fp16 || it.is_quantized())).collect();
        for node in with_readers(layers, at) {
            options.entry(node).or_insert_with(|| wider.clone());
        }
    }
    let model = layers.program.model();
    loop {
        options.retain(|_, precisions| !precisions.is_empty());
        if options.is_empty() {
            return Vec::new();
        }
        let new =
            options.iter().map(|(&id, own)| Override::new(Selector::Node, &model[id].name, own[0]));
        let new = new.unique_by(|own| own.pattern.clone());
        let all = inspect::overrides(layers.program).iter().cloned().chain(new).collect_vec();
        let lowered = inspect::lowered_with(layers.program, &all);
        if lowered.problems().is_empty() {
            return all;
        }
        let is_refused = |id: NodeId| {
            lowered.problems().iter().any(|it| it.node.as_ref() == Some(&model[id].name))
        };
        let is_any_refused = options.keys().any(|&id| is_refused(id));
        for (_, precisions) in
            options.iter_mut().filter(|&(&id, _)| is_refused(id) || !is_any_refused)
        {
            precisions.pop_front();
        }
    }
}

fn chosen_layers(layers: &Layers<'_>, ledger: &Ledger) -> Vec<usize> {
    let entries = &ledger.entries;
    let cause = |at: usize| entries[at].diagnosis.as_ref().map(|diagnosis| diagnosis.cause);
    let mut chosen = (0..entries.len()).filter(|&at| cause(at).is_some()).collect_vec();
    let is_only_noise = chosen.iter().all(|&at| cause(at) != Some(Cause::WrongSpec));
    if is_only_noise && ledger.outputs.iter().any(|output| output.verdict.diverges) {
        let noise = |at: usize| 10_f64.powf(-entries[at].local.sums.sqnr_db() / 10.0);
        let is_quantized = |at: usize| layers.precision(&layers.list[at]).is_quantized();
        let others = (0..entries.len()).filter(|&at| cause(at).is_none() && is_quantized(at));
        let others = others.sorted_by(|&a, &b| noise(b).total_cmp(&noise(a))).collect_vec();
        let mut rest = NOISE_SHARE * others.iter().map(|&at| noise(at)).sum::<f64>();
        // A layer that diverges by itself explains the outputs, so the others are left as they are.
        if chosen.iter().any(|&at| !entries[at].local.verdict.diverges) || chosen.len() > 1 {
            chosen.extend(others.into_iter().take_while(|&at| {
                let is_needed = rest > 0.0;
                rest -= noise(at);
                is_needed
            }));
        }
    }
    chosen
}

/// The precisions to try for a layer, cheapest first.
fn remedies(precision: Precision, entry: &Entry) -> &'static [Precision] {
    use Precision::{Fp16, W4A16, W8A8, W8A16, W16A16};

    let diagnosis = entry.diagnosis.as_ref();
    match (diagnosis.map(|it| it.cause), precision) {
        (Some(Cause::WrongSpec), _) => &[],
        (_, Fp16) => &[W16A16, W8A16],
        (Some(Cause::Clipping), _) => &[Fp16],
        (Some(Cause::HtpMismatch), _) => &[Fp16, W16A16, W8A16],
        (_, W4A16) => &[W8A16],
        (_, W8A8) if !diagnosis.is_some_and(|it| it.is_in_weights) => &[W8A16, Fp16],
        _ => &[W16A16, Fp16],
    }
}

/// A reader that stays narrow would round the layer's result just as before. So it is widened too,
/// and so are its own readers if it only moves data.
fn with_readers(layers: &Layers<'_>, at: usize) -> BTreeSet<NodeId> {
    let graph = layers.program.graph();
    let mut nodes: BTreeSet<NodeId> = layers.origins(&layers.list[at]).collect();
    let mut carriers = BTreeSet::from([at]);
    for (later, layer) in layers.list.iter().enumerate().skip(at + 1) {
        if layer.reads.iter().any(|read| carriers.contains(read)) {
            nodes.extend(layers.origins(layer).chain([layer.id]));
            let last = layer.own.iter().filter_map(|&tensor| graph.producer(tensor));
            if layer.steps.is_empty() || (layer.steps.len() <= 2 && last.clone().all(names::shares))
            {
                carriers.insert(later);
            }
        }
    }
    nodes
}
