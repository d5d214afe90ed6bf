//! Chooses precisions for the nodes that do the harm, such that the model still compiles.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use itertools::Itertools;
use qnnspec_compiler::inspect;
use qnnspec_graph::aten::NodeId;
use qnnspec_graph::vocab::{Override, Precision, Selector, Soc};

use crate::layers::Layers;
use crate::ledger::{Entry, Ledger};
use crate::{Cause, names};

/// Rounding adds up over layers that are each within the threshold. So when it makes the outputs
/// diverge, the noisiest of them are widened too, up to this share of their noise.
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
    let (mut chosen, others): (Vec<_>, Vec<_>) =
        (0..entries.len()).partition(|&at| cause(at).is_some());
    let is_noisy = chosen.first().is_some_and(|&first| cause(first) == Some(Cause::CoarseStep));
    if is_noisy && ledger.outputs.iter().any(|output| output.verdict.diverges) {
        let noise = |at: &usize| entries[*at].local.sums.relative_noise();
        let is_quantized = |&at: &usize| layers.precision(&layers.list[at]).is_quantized();
        let others =
            others.into_iter().filter(is_quantized).sorted_by(|a, b| noise(b).total_cmp(&noise(a)));
        let mut rest = NOISE_SHARE * others.as_slice().iter().map(noise).sum::<f64>();
        chosen.extend(others.take_while_inclusive(|at| {
            rest -= noise(at);
            rest > 0.0
        }));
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
