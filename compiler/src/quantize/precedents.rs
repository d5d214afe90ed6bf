//! What full effort chose for the weights of a file's earlier methods. A later method chooses the
//! same, so that its codes are equal and can be stored once.
//!
//! Two methods name their nodes differently, so a weight is known by its values.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use qnnspec_graph::qnn::Graph;
use qnnspec_graph::{Elements, Result, Tensor};
use rayon::prelude::*;

use super::Plan;
use super::refined::FittedLayer;
use super::scaling::{self, Group};
use crate::trace::Gains;

#[derive(Default)]
pub(crate) struct Precedents {
    pub(super) restated: Vec<String>,
    /// The weights of all layers, before any scaling.
    settled: HashSet<u64>,
    gains: HashMap<Key, Gains>,
    layers: HashMap<Key, FittedLayer>,
    /// Whether each table is narrow.
    tables: HashMap<u64, bool>,
}

/// A fingerprint, and how often one method has had it before: a layer that is called twice is fitted twice.
type Key = (u64, usize);

/// A hash of some constants' values.
pub(crate) fn fingerprint(
    graph: &Graph,
    constants: impl IntoIterator<Item = Tensor>,
) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for constant in constants {
        let array = qnnspec_cpu::evaluate(graph, constant)?;
        array.shape().hash(&mut hasher);
        match array.elements() {
            Elements::Floats(floats) => hasher.write(bytemuck::cast_slice(floats)),
            Elements::Ints(ints) => ints.hash(&mut hasher),
        }
    }
    Ok(hasher.finish())
}

fn keys(prints: Vec<u64>) -> Vec<Key> {
    let mut counts = HashMap::new();
    prints
        .into_iter()
        .map(|it| (it, *counts.entry(it).and_modify(|count| *count += 1).or_insert(0)))
        .collect()
}

/// One method's view of the precedents, by its own names.
pub(super) struct Following<'a> {
    precedents: &'a mut Precedents,
    /// Of each layer's unscaled weight, by its output.
    weights: HashMap<Tensor, u64>,
    /// Of each layer as it is fitted.
    keys: HashMap<String, Key>,
}

impl Precedents {
    /// Whether the graph has layers, and none is new.
    pub(super) fn cover(&self, plan: &Plan<'_>) -> Result<bool> {
        let weights = if self.settled.is_empty() { HashMap::new() } else { weights(plan)? };
        Ok(!weights.is_empty() && weights.values().all(|it| self.settled.contains(it)))
    }
}

fn weights(plan: &Plan<'_>) -> Result<HashMap<Tensor, u64>> {
    let graph = plan.graph;
    plan.layers()?
        .into_par_iter()
        .map(|it| Ok((it.output, fingerprint(graph, [it.weight])?)))
        .collect()
}

impl<'a> Following<'a> {
    pub fn new(
        precedents: &'a mut Precedents,
        plan: &Plan<'_>,
        restated: &[String],
    ) -> Result<Self> {
        precedents.restated = restated.to_vec();
        Ok(Self { precedents, weights: weights(plan)?, keys: HashMap::new() })
    }

    /// Replaces the `chosen` gains of each group that has a settled weight.
    pub fn settle_gains(
        &mut self,
        plan: &Plan<'_>,
        chosen: &mut BTreeMap<String, Gains>,
    ) -> Result<()> {
        let groups = scaling::groups(plan)?;
        let weights = |group: &Group| {
            let sources = group.sources.iter().map(|&(node, _)| plan.graph[node].outputs[0]);
            let layers = sources.chain(group.sinks.iter().map(|(_, layer)| layer.output));
            layers.filter_map(|it| self.weights.get(&it).copied()).sorted().collect_vec()
        };
        let print = |group| weights(group).iter().fold(0_u64, |all, it| all.rotate_left(7) ^ it);
        for (group, key) in groups.iter().zip(keys(groups.iter().map(print).collect())) {
            let Precedents { settled, gains, .. } = &mut *self.precedents;
            if weights(group).iter().any(|it| settled.contains(it)) {
                chosen.remove(&group.name);
                chosen.extend(gains.get(&key).map(|it| (group.name.clone(), it.clone())));
            } else {
                gains.extend(chosen.get(&group.name).map(|it| (key, it.clone())));
            }
        }
        self.precedents.settled.extend(self.weights.values());
        Ok(())
    }

    /// The layers of a scaled graph that are fitted already, by their names there.
    pub fn fitted(&mut self, plan: &Plan<'_>) -> Result<HashMap<String, FittedLayer>> {
        let layers = plan.layers()?;
        let prints = layers.par_iter().map(|it| {
            Ok(fingerprint(plan.graph, it.bias.into_iter().chain([it.weight]))?
                ^ u64::from(it.weight_bits))
        });
        let names = layers.iter().map(|it| plan.activations[&it.output].name.clone());
        self.keys = names.zip(keys(prints.collect::<Result<_>>()?)).collect();
        let known = self.keys.iter().filter_map(|(name, key)| {
            Some((name.clone(), self.precedents.layers.get(key)?.named(name)))
        });
        Ok(known.collect())
    }

    pub fn settle_layers(&mut self, layers: &[FittedLayer]) {
        self.precedents.layers.extend(layers.iter().map(|it| (self.keys[&it.name], it.clone())));
    }

    /// Whether a table is narrow: as it was before, or else as `choose` says.
    pub fn is_narrow(
        &mut self,
        graph: &Graph,
        table: Tensor,
        choose: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        let print = fingerprint(graph, [table])?;
        let is_narrow = self.precedents.tables.get(&print).copied().map_or_else(choose, Ok)?;
        self.precedents.tables.insert(print, is_narrow);
        Ok(is_narrow)
    }
}
