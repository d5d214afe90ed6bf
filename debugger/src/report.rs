//! The findings, as plain data. Their JSON is what `qnnspec debug --json` prints.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_compiler::inspect;
use qnnspec_graph::vocab::{Override, Precision, Selector, Soc};
use serde::{Serialize, Serializer};

use crate::layers::Layers;
use crate::ledger::{Entry, Ledger, Tally};
use crate::{Cause, Criterion, suggestion};
use qnnspec_compiler::inspect::{MAX_DB, Sums};

/// Figures are over all samples, and a `score` is that of the worst one. An SQNR of 200 dB means
/// that there is no error.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub soc: String,
    pub precision: Precision,
    pub metric: String,
    /// For the model's own precision.
    pub threshold: f64,
    pub samples: usize,
    pub first_divergence: Option<Divergence>,
    /// Of the real graph, in which nothing is exposed.
    pub outputs: Vec<Output>,
    pub layers: Vec<Layer>,
    pub suggested_overrides: Vec<Suggestion>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    pub node: String,
    pub op: String,
    pub cause: Cause,
    pub explanation: String,
    pub advice: String,
    /// The value that set a coarse encoding's range.
    pub forced_by: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Output {
    pub name: String,
    pub diverged: bool,
    pub score: Option<f64>,
    pub sqnr_db: f64,
    pub cosine: f64,
    pub mse: f64,
    pub max_error: f64,
    /// How many integers or bools differ.
    pub mismatches: Option<usize>,
}

/// A node of the model. One that was fused away has no figures.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Layer {
    pub node: String,
    pub op: String,
    pub module: Option<String>,
    pub source: Option<String>,
    pub spec: Option<&'static str>,
    pub rule: Option<usize>,
    pub shape: String,
    pub precision: Precision,
    pub qnn_ops: Vec<&'static str>,
    pub encoding: Option<String>,
    /// The layers that it reads, by their position in the report.
    pub reads: Vec<usize>,
    pub fused: bool,
    pub fused_into: Option<String>,
    pub diverged: bool,
    pub cause: Option<Cause>,
    pub explanation: Option<String>,
    pub advice: Option<String>,
    pub local_score: Option<f64>,
    pub sqnr_db: Option<f64>,
    pub local_sqnr_db: Option<f64>,
    pub cosine: Option<f64>,
    pub local_cosine: Option<f64>,
    pub mse: Option<f64>,
    pub local_mse: Option<f64>,
    pub max_error: Option<f64>,
    pub local_max_error: Option<f64>,
    pub mismatches: Option<usize>,
    pub local_mismatches: Option<usize>,
    /// Its spec in f32 against PyTorch, if a reference was given.
    pub spec_sqnr_db: Option<f64>,
}

/// An entry of a mixed-precision file. Its JSON has the keys of that file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Suggestion {
    pub selector: Selector,
    pub pattern: String,
    pub precision: Precision,
}

impl Suggestion {
    pub(crate) fn of(own: &Override) -> Self {
        Self { selector: own.selector, pattern: own.pattern.clone(), precision: own.precision }
    }
}

impl Serialize for Suggestion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (selector, precision) = (self.selector.name(), self.precision.name());
        serializer.collect_map([(selector, self.pattern.as_str()), ("precision", precision)])
    }
}

impl Report {
    pub(crate) fn new(
        layers: &Layers<'_>,
        ledger: &Ledger,
        criterion: &Criterion,
        soc: &Soc,
    ) -> Self {
        let is_listed =
            |&at: &usize| !layers.list[at].is_constant || ledger.entries[at].diagnosis.is_some();
        let listed = (0..layers.list.len()).filter(is_listed).collect_vec();
        let mut rows = listed
            .iter()
            .map(|&at| Layer::new(layers, at, &ledger.entries[at], &listed))
            .collect_vec();
        name_absorbers(&mut rows);

        let first_divergence =
            layers.list.iter().zip(&ledger.entries).find_map(|(layer, entry)| {
                let diagnosis = entry.diagnosis.clone()?;
                Some(Divergence {
                    node: layer.node.name.clone(),
                    op: layer.node.op.clone(),
                    cause: diagnosis.cause,
                    explanation: diagnosis.explanation,
                    advice: diagnosis.advice,
                    forced_by: diagnosis.forced_by,
                })
            });
        let suggested = suggestion::overrides(layers, ledger, soc, |_| true);
        let precision = layers.program.target().precision;
        Self {
            soc: soc.name.to_string(),
            precision,
            metric: criterion.name().to_owned(),
            threshold: criterion.threshold(precision),
            samples: ledger.samples,
            first_divergence,
            outputs: ledger
                .outputs
                .iter()
                .enumerate()
                .map(|(at, it)| Output::new(layers.program.model().output_name(at), it))
                .collect(),
            layers: rows,
            suggested_overrides: suggested.iter().map(Suggestion::of).collect(),
        }
    }

    pub(crate) fn suggestion(&self) -> Vec<Override> {
        let entries = self.suggested_overrides.iter();
        entries.map(|own| Override::new(own.selector, &own.pattern, own.precision)).collect()
    }

    /// Whether no layer and no output diverges.
    pub fn is_clear(&self) -> bool {
        self.first_divergence.is_none() && !self.outputs.iter().any(|output| output.diverged)
    }

    /// The layers that add any error: those that diverge, and then the rest, each worst first.
    pub fn worst_layers(&self) -> impl Iterator<Item = &Layer> {
        let db = |layer: &Layer| layer.local_sqnr_db.unwrap_or(MAX_DB);
        let layers = self.layers.iter().filter(|layer| layer.diverged || db(layer) < MAX_DB);
        layers.sorted_by(|a, b| b.diverged.cmp(&a.diverged).then(db(a).total_cmp(&db(b))))
    }
}

impl Output {
    fn new(name: String, Tally { sums, verdict }: &Tally) -> Self {
        Self {
            name,
            diverged: verdict.diverges,
            score: verdict.score,
            sqnr_db: sums.sqnr_db(),
            cosine: sums.cosine(),
            mse: sums.mse(),
            max_error: sums.max_error,
            mismatches: sums.mismatches,
        }
    }
}

impl Layer {
    fn new(layers: &Layers<'_>, at: usize, entry: &Entry, listed: &[usize]) -> Self {
        let (model, graph, layer) =
            (layers.program.model(), layers.program.graph(), &layers.list[at]);
        let (node, diagnosis) = (layer.node, entry.diagnosis.as_ref());
        let steps = layer.steps.iter().map(|&id| &graph[id]);
        let own_step = steps.clone().find(|step| step.origin.node == Some(layer.id));
        let encoding = layer.results.first().and_then(|(_, it)| graph[it.tensor].encoding.as_ref());
        let (total, local) =
            (entry.accumulated.as_ref(), entry.accumulated.map(|_| &entry.local.sums));
        Self {
            node: node.name.clone(),
            op: node.op.clone(),
            module: node.module.clone(),
            source: node.source.as_ref().map(ToString::to_string),
            spec: inspect::registry(layers.program).op(&node.op).map(|(def, _)| def.spec),
            rule: own_step.and_then(|step| step.origin.rule),
            shape: node.results.iter().flatten().map(|&id| &model[id].ty).join(", "),
            precision: layers.precision(layer),
            qnn_ops: steps.map(|step| step.op.name).collect(),
            encoding: encoding.map(ToString::to_string),
            reads: layer.reads.iter().filter_map(|read| listed.binary_search(read).ok()).collect(),
            fused: total.is_none(),
            fused_into: None,
            diverged: diagnosis.is_some(),
            cause: diagnosis.map(|it| it.cause),
            explanation: diagnosis.map(|it| it.explanation.clone()),
            advice: diagnosis.map(|it| it.advice.clone()),
            local_score: entry.local.verdict.score,
            sqnr_db: total.map(Sums::sqnr_db),
            local_sqnr_db: local.map(Sums::sqnr_db),
            cosine: total.map(Sums::cosine),
            local_cosine: local.map(Sums::cosine),
            mse: total.map(Sums::mse),
            local_mse: local.map(Sums::mse),
            max_error: total.map(|sums| sums.max_error),
            local_max_error: local.map(|sums| sums.max_error),
            mismatches: total.and_then(|sums| sums.mismatches),
            local_mismatches: local.and_then(|sums| sums.mismatches),
            spec_sqnr_db: entry.spec.as_ref().map(Sums::sqnr_db),
        }
    }
}

/// A fused layer's error shows in the first layer after it that has a value.
fn name_absorbers(layers: &mut [Layer]) {
    let mut absorbers: HashMap<usize, usize> = HashMap::new();
    for at in (0..layers.len()).rev() {
        let absorber = if layers[at].fused { absorbers.get(&at).copied() } else { Some(at) };
        let Some(absorber) = absorber else { continue };
        absorbers.extend(layers[at].reads.iter().map(|&read| (read, absorber)));
        layers[at].fused_into = (absorber != at).then(|| layers[absorber].node.clone());
    }
}
