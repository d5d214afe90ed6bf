//! Calibration at full effort: equalize, choose ranges, fit the weights, and narrow the tables.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::{Itertools, izip};
use qnnspec_graph::qnn::{Graph, Port};
use qnnspec_graph::vocab::Technique;
use qnnspec_graph::{Array, Tensor};

use super::precedents::{Following, Precedents};
use super::reach::Reach;
use super::trials::Trials;
use super::{
    Calibrator, Encodings, Plan, RangeMethod, clipping, equalize, fitting, refined, restating,
    weights,
};
use crate::measure::{Sums, errors_of};
use crate::verify::work_of;
use crate::{Error, Program, Progress, Sample};

/// Equalizing and fitting see no more samples than this, nor more than fit in this many bytes.
const MOST_SAMPLES: usize = 128;
const MOST_BYTES: usize = 3 << 29;
/// Layers can learn the simulated noise of so few samples by heart, and the HTP's differs.
/// Verification would take that gap for a fault, so its sample, the first, is left out.
const SPARES_ONE: Range<usize> = 4..32;
/// Ranges are tried on the last quarter of the samples, but on no more than these.
const MOST_TRIALS: usize = 8;
/// Where those are fewer, up to so many earlier ones make up the number, and have a veto.
const MOST_VETOES: usize = 4;
/// A narrow table may add this share to the noise of any output, which is 0.5 dB.
const TABLE_NOISE: f64 = 0.12;
/// A smaller table saves too little.
const LEAST_TABLE: usize = 1 << 16;
/// A right scaling changes a result by the rounding of `f32` alone.
const UNCHANGED_DB: f64 = 50.0;

/// `observe` takes each sample, for the calibrator that it is given.
pub(crate) fn calibrate(
    program: &Program,
    samples: &[Sample],
    method: RangeMethod,
    mut precedents: Option<&mut Precedents>,
    progress: &dyn Fn(Progress),
    mut observe: impl FnMut(&mut Calibrator<'_>, usize) -> Result<(), Error>,
) -> Result<Encodings, Error> {
    program.check_is_quantizable()?;
    let load = |positions: Vec<usize>| -> Result<Vec<_>, Error> {
        program.unrolled(samples, positions)?.iter().map(|it| program.device_inputs(it)).collect()
    };
    let is_settled = match &mut precedents {
        Some(known) => known.cover(&Plan::of(program))?,
        None => false,
    };
    let most = if is_settled { 1 } else { MOST_SAMPLES };
    let room = (MOST_BYTES / 2 / fitting::bytes_per_sample(&program.graph).max(1)).clamp(1, most);
    let is_alone = precedents.is_none() && program.model().state == 0;
    let spared = usize::from(is_alone && SPARES_ONE.contains(&samples.len()));
    let (count, others) = ((samples.len() - spared).min(room), samples.len() - spared);
    let kept = load((0..count).map(|at| spared + at * others / count).collect())?;

    progress(Progress::Equalizing);
    let restated = match &precedents {
        Some(known) if is_settled => {
            program.restated(&known.restated).map(|_| known.restated.clone()).unwrap_or_default()
        }
        _ => restating::choose(program, &kept)?,
    };
    let unscaled = program.restated(&restated)?;
    let mut gains =
        if is_settled { BTreeMap::new() } else { equalize::choose(&Plan::of(&unscaled), &kept)? };
    let mut following =
        precedents.map(|it| Following::new(it, &Plan::of(&unscaled), &restated)).transpose()?;
    following.iter_mut().try_for_each(|it| it.settle_gains(&Plan::of(&unscaled), &mut gains))?;
    let scaled = unscaled.scaled(&gains)?;
    if !gains.is_empty() {
        require_unchanged(&program.graph, &scaled.graph, &kept[0])?;
    }

    let plan = Plan::of(&scaled);
    let is_coarse =
        plan.activations.values().any(|own| own.bits <= 8) && method == RangeMethod::Mse;
    let trials = if is_coarse { (samples.len() / 4).min(MOST_TRIALS) } else { 0 };
    let mut calibrator = Calibrator::new(&scaled)?;
    let mut reach =
        if method == RangeMethod::Mse { Reach::at_full_effort(&plan)? } else { Reach::default() };
    for at in 0..samples.len() {
        if at + trials == samples.len() {
            let unseen = load((at..samples.len()).collect())?;
            let wanted = at.min(MOST_TRIALS - trials).min(MOST_VETOES);
            let seen = load((0..wanted).map(|nth| nth * at / wanted).collect())?;
            reach = clipping::choose(&plan, &calibrator, reach, &unseen, &seen, work_of(&scaled)?)?;
        }
        observe(&mut calibrator, at)?;
    }
    // Ranges come before fitting, which can then make up for some of their noise.
    let activations = calibrator.checked(method, &reach)?;
    drop(calibrator);

    let quantized = scaled.clone().with_encodings(activations.clone(), Default::default())?;
    let settled = following.as_mut().map(|it| it.fitted(&plan)).transpose()?.unwrap_or_default();
    let fitted = fitting::run(&quantized, &kept, &settled, progress)?;
    following.iter_mut().for_each(|it| it.settle_layers(&fitted.layers));
    let constants = refined::Constants {
        block_size: program.lowering.formats.block_size,
        fitted_from: refined::checksum(&program.lowering.source)?,
        narrow_tables: narrow_tables(
            &plan,
            &kept[..count.min(MOST_TRIALS)],
            &fitted.errors,
            following,
        )?,
        restated,
        gains,
        layers: fitted.layers,
    };
    Ok(Encodings::from_tensors(&plan, &activations).with_constants(constants))
}

/// A user's spec may allow a scaling that its op does not.
fn require_unchanged(before: &Graph, after: &Graph, sample: &[Array]) -> Result<(), Error> {
    let errors = errors_of(&qnnspec_cpu::run(after, sample)?, &qnnspec_cpu::run(before, sample)?);
    if errors.iter().all(|it| it.mismatches.is_some() || it.sqnr_db() > UNCHANGED_DB) {
        return Ok(());
    }
    Err(Error::Target(
        "scaling channels changes this model's result, so a QNN op's `scaling` is wrong; \
         --effort quick does without it"
            .to_owned(),
    ))
}

/// The tables that can take 8 bits and add little to the `errors` that the outputs have anyway.
fn narrow_tables(
    plan: &Plan<'_>,
    samples: &[Vec<Array>],
    errors: &[Sums],
    mut following: Option<Following<'_>>,
) -> Result<Vec<String>, Error> {
    let tables = plan.allowing(Technique::RowScales)?.into_iter().filter_map(|(step, own)| {
        let (port, output) = (Port::Input(own.inputs[0]), step.node.outputs[0]);
        let table = step.node.tensors_at(port).pop()?;
        let is_worth =
            plan.graph[table].ty.numel() >= LEAST_TABLE && step.bits.get(&port) > Some(&8);
        (is_worth && plan.graph[table].is_constant).then_some((table, output))
    });
    let tables = tables
        .sorted_by_key(|(table, _)| std::cmp::Reverse(plan.graph[*table].ty.numel()))
        .collect_vec();
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let (trials, mut narrowed) = (Trials::new(plan.graph, samples)?, Vec::new());
    for (table, output) in tables {
        let is_harmless = || {
            // A layer may read the same constant, so the rows are rounded once they are picked.
            let added = trials.errors(samples.len(), Tensor(0), |tensor, rows| {
                if tensor == output || narrowed.contains(&tensor) {
                    *rows = weights::of_table(rows).round(rows);
                }
            })?;
            let is_harmed = |(added, own): (&Sums, &Sums)| {
                added.relative_noise() > TABLE_NOISE * own.relative_noise()
            };
            // The first layer's state holds little but the table's own rows.
            Ok(!izip!(&added, errors).take(plan.lowering.model.results().len()).any(is_harmed))
        };
        let is_narrow = match &mut following {
            Some(following) => following.is_narrow(plan.graph, table, is_harmless)?,
            None => is_harmless()?,
        };
        narrowed.extend(is_narrow.then_some(output));
    }
    Ok(narrowed.iter().map(|it| plan.activations[it].name.clone()).collect())
}
