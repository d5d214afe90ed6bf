//! Chooses how far the ranges of 8 bits reach, by the effect on the model's outputs.
//!
//! A histogram cannot tell a stray value from an outlier that the model relies on. So a few weights
//! on clipping are tried: first one for all tensors, and then for each of the noisiest on its own.
//! The quietest get room for inputs that are unlike the samples.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::qnn::Encoding;
use qnnspec_graph::{Array, Tensor};

use super::reach::{ROOM, Reach};
use super::trials::{MOST_WORK, Trials};
use super::{Calibrator, Plan, RangeMethod};
use crate::Error;

const COSTS_FOR_ALL: [f64; 2] = [2.0, 1024.0];
const COSTS_FOR_ONE: [f64; 4] = [0.004, 0.03, 0.25, 2.0];
/// A weight must leave at most this share of the noise of the one that it replaces.
const WORTHWHILE: f64 = 0.9;
/// Single tensors are searched only if more noise than this is left, which is 25 dB.
const GOOD_ENOUGH: f64 = 0.003;
/// So many tensors are searched, once all are ranked on so many samples.
const SEARCHED: usize = 8;
const RANKING_SAMPLES: usize = 2;
/// Room may add this share to the noise of the tensors of 8 bits, which is 0.5 dB.
const ROOM_NOISE: f64 = 0.12;

/// `calibrator` has not had the `unseen` samples. A few may all be faint, and lose nothing by
/// clipping, so no choice may harm the `seen` ones. One run of the graph takes `work`.
pub(super) fn choose(
    plan: &Plan<'_>,
    calibrator: &Calibrator<'_>,
    first: Reach,
    unseen: &[Vec<Array>],
    seen: &[Vec<Array>],
    work: u64,
) -> Result<Reach, Error> {
    let encodings = |reach: &Reach| calibrator.choose(RangeMethod::Mse, reach);
    let coarse = plan.activations.iter().filter(|(it, own)| own.bits <= 8 && !first.is_inner(**it));
    let coarse: HashSet<Tensor> = coarse.map(|(&tensor, _)| tensor).collect();
    let (trials, vetoes) = (Trials::new(plan.graph, unseen)?, Trials::new(plan.graph, seen)?);
    let best = |kept: Reach, others: Vec<Reach>, among: &HashSet<Tensor>| {
        let noise = |on: &Trials<'_>, reach: &Reach| {
            Ok::<_, Error>(on.noise(usize::MAX, &encodings(reach)?, |it| among.contains(it))?)
        };
        let before = noise(&trials, &kept)?;
        let mut better: Vec<_> =
            others.into_iter().map(|it| noise(&trials, &it).map(|own| (own, it))).try_collect()?;
        better.retain(|(own, _)| *own < WORTHWHILE * before);
        better.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (own, reach) in better {
            if seen.is_empty() || noise(&vetoes, &reach)? <= noise(&vetoes, &kept)? {
                return Ok((own, reach));
            }
        }
        Ok::<_, Error>((before, kept))
    };

    let for_all = COSTS_FOR_ALL.map(|cost| first.clone().with_usual_cost(cost));
    let (left, mut reach) = best(first, for_all.into(), &coarse)?;
    let current = encodings(&reach)?;
    let shared = sharing(&coarse, &current);
    let runs = shared.len() * RANKING_SAMPLES + SEARCHED * COSTS_FOR_ONE.len() * unseen.len();
    if left < GOOD_ENOUGH || work.saturating_mul(runs as u64) > MOST_WORK {
        return Ok(reach);
    }
    let alone = |members: HashSet<Tensor>| {
        Ok((trials.noise(RANKING_SAMPLES, &current, |it| members.contains(it))?, members))
    };
    let mut ranked: Vec<_> = shared.into_iter().map(alone).collect::<Result<_, Error>>()?;
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (noise, members) in ranked.iter_mut().take(SEARCHED) {
        let with = |cost: f64| reach.clone().with_cost(members, cost);
        let others = COSTS_FOR_ONE.into_iter().filter(|&it| it != reach.usual_cost()).map(with);
        let others = others.collect();
        (*noise, reach) = best(reach, others, members)?;
    }

    let growth = f64::from(ROOM * ROOM - 1.0);
    let mut spare = ROOM_NOISE * ranked.iter().map(|(noise, _)| noise).sum::<f64>();
    let quiet = ranked.iter().skip(SEARCHED).rev().take_while(|(noise, _)| {
        spare -= growth * noise;
        spare > 0.0
    });
    Ok(reach.with_room(quiet.flat_map(|(_, members)| members).copied()))
}

/// The sets of tensors that have one encoding, and so change together. Their order is the graph's.
fn sharing(
    tensors: &HashSet<Tensor>,
    encodings: &HashMap<Tensor, Encoding>,
) -> Vec<HashSet<Tensor>> {
    let key = |it: &Tensor| (encodings[it].step().to_bits(), encodings[it].zero_point);
    let sets = tensors.iter().copied().sorted().into_group_map_by(key).into_values();
    sets.sorted().map(HashSet::from_iter).collect()
}
