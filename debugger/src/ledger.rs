//! What is kept of each sample: sums, worst scores, and the diagnosis of each layer that diverges.

use qnnspec_compiler::Problem;
use qnnspec_graph::{Array, Result};

use crate::cause::{self, Diagnosis};
use crate::criterion::Verdict;
use crate::layers::Layers;
use crate::trial::{Host, Trial};
use crate::{Cause, Criterion};
use qnnspec_compiler::inspect::{Pair, Sums};

pub(crate) struct Ledger {
    pub samples: usize,
    /// For each layer.
    pub entries: Vec<Entry>,
    pub outputs: Vec<Tally>,
}

#[derive(Default)]
pub(crate) struct Entry {
    /// `None` if the layer has no value of its own to measure.
    pub accumulated: Option<Sums>,
    pub local: Tally,
    /// The spec against PyTorch.
    pub spec: Option<Sums>,
    /// From the first sample on which the layer diverges.
    pub diagnosis: Option<Diagnosis>,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub sums: Sums,
    /// Of the worst sample.
    pub verdict: Verdict,
}

impl Ledger {
    pub fn new(layers: &Layers<'_>) -> Self {
        let entries = layers.list.iter().map(|_| Entry::default()).collect();
        let outputs = layers.program.graph().outputs.iter().map(|_| Tally::default()).collect();
        Self { samples: 0, entries, outputs }
    }

    pub fn add(
        &mut self,
        trial: &Trial<'_>,
        host: &mut Host<'_>,
        criterion: &Criterion,
    ) -> Result<()> {
        self.samples += 1;
        for at in 0..self.entries.len() {
            self.add_layer(at, trial, host, criterion)?;
        }
        let had_diverged = self.outputs.iter().any(|output| output.verdict.diverges);
        let precision = trial.layers.program.target().precision;
        for (tally, pair) in self.outputs.iter_mut().zip(trial.outputs()) {
            let pairs = [pair];
            tally.add(&pairs, criterion.judge(&pairs, precision), criterion);
        }
        let diverges = self.outputs.iter().any(|output| output.verdict.diverges);
        let has_wrong_spec = trial.reference.specs.values().any(|error| error.is_wrong);
        let is_mismatch = |entry: &Entry| {
            entry.diagnosis.as_ref().is_some_and(|it| it.cause == Cause::HtpMismatch)
        };
        if diverges && !had_diverged && !has_wrong_spec && !self.entries.iter().any(is_mismatch) {
            self.blame(trial, host, criterion)?;
        }
        Ok(())
    }

    /// Notes the nodes that verification blames for the outputs, whatever the criterion says of those.
    pub fn add_fault(&mut self, layers: &Layers<'_>, problems: &[Problem]) {
        let named = problems.iter().filter_map(|problem| layers.doing(problem.node.as_ref()?));
        let last = layers.list.iter().rposition(|layer| !layer.own.is_empty());
        if let Some(at) = named.chain(last).next().filter(|_| !problems.is_empty()) {
            self.entries[at].diagnosis = Some(cause::located(problems));
        }
    }

    fn add_layer(
        &mut self,
        at: usize,
        trial: &Trial<'_>,
        host: &mut Host<'_>,
        criterion: &Criterion,
    ) -> Result<()> {
        let (layer, entry) = (&trial.layers.list[at], &mut self.entries[at]);
        if let Some(error) = trial.reference.specs.get(&at) {
            *entry.spec.get_or_insert_default() += error.sums;
            if error.is_wrong {
                entry.diagnosis = Some(cause::wrong_spec(trial.layers, layer, error.sums));
            }
        }
        for pair in trial.accumulated(layer) {
            *entry.accumulated.get_or_insert_default() += pair.sums();
        }

        let exact = trial.replay(layer, &mut host.exact, |_, _| {})?;
        let pairs = trial.pairs(layer, &trial.on_htp(layer), &exact);
        let mut verdict = criterion.judge(&pairs, trial.layers.precision(layer));
        verdict.diverges |= cause::overflows(trial, layer, &exact);
        entry.local.add(&pairs, verdict, criterion);
        if verdict.diverges && entry.diagnosis.is_none() {
            let mut harm =
                |_: &mut Host<'_>, own: &[Array]| Ok(noise(&trial.pairs(layer, own, &exact)));
            entry.diagnosis = Some(cause::diagnose(trial, layer, host, &mut harm)?);
        }
        Ok(())
    }

    /// Finds, by bisection, the layer after which the outputs diverge even if all that follows runs
    /// in f32. Its own error can look small: beside an outlier, say, that a later layer drops.
    fn blame(
        &mut self,
        trial: &Trial<'_>,
        host: &mut Host<'_>,
        criterion: &Criterion,
    ) -> Result<()> {
        let (layers, precision) = (trial.layers, trial.layers.program.target().precision);
        let suspects = (0..layers.list.len()).filter(|&at| !layers.list[at].own.is_empty());
        let suspects: Vec<usize> = suspects.collect();
        let (mut clear, mut end) = (0, suspects.len());
        while clear < end {
            let middle = clear.midpoint(end);
            let outputs = trial.outputs_after(suspects[middle] + 1, &[], host)?;
            if criterion.judge(&outputs, precision).diverges {
                end = middle;
            } else {
                clear = middle + 1;
            }
        }
        let Some(&at) = suspects.get(clear).or(suspects.last()) else { return Ok(()) };
        let (layer, entry) = (&layers.list[at], &mut self.entries[at]);
        if entry.diagnosis.is_some() {
            return Ok(());
        }
        let mut harm = |host: &mut Host<'_>, own: &[Array]| {
            let replaced: Vec<_> = layer.own.iter().copied().zip(own).collect();
            Ok(noise(&trial.outputs_after(at, &replaced, host)?))
        };
        entry.diagnosis = Some(if clear < suspects.len() {
            cause::diagnose(trial, layer, host, &mut harm)?.seen_at_the_outputs()
        } else {
            cause::only_in_the_whole_graph()
        });
        Ok(())
    }
}

impl Tally {
    fn add(&mut self, pairs: &[Pair], verdict: Verdict, criterion: &Criterion) {
        pairs.iter().for_each(|pair| self.sums += pair.sums());
        let scores = self.verdict.score.into_iter().chain(verdict.score);
        self.verdict.score = scores.reduce(|a, b| criterion.worse(a, b));
        self.verdict.diverges |= verdict.diverges;
    }
}

/// Each result counts by its own size, so that a small one is not drowned.
fn noise(pairs: &[Pair]) -> f64 {
    pairs.iter().map(|pair| pair.sums().relative_noise()).sum()
}
