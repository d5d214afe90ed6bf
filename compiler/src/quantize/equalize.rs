//! Chooses the factors on each group's channels, by the noise that its layers would then pass on.
//!
//! A tensor has one step for all its channels, so a narrow channel gains from being stretched. The
//! weights that read it shrink by as much, and have one step too.

use std::collections::{BTreeMap, HashMap};

use itertools::{Itertools, izip};
use qnnspec_cpu::{Constants, evaluate};
use qnnspec_graph::qnn::Port;
use qnnspec_graph::{Array, Result, Tensor};
use rayon::prelude::*;

use super::Plan;
use super::layer::{Layer, channel_axis, floats};
use super::range::{Range, last_symmetric_code};
use super::reach::ROOM;
use super::scaling::{self, Group};
use crate::trace::Gains;

/// Each candidate is a channel's largest weight to the first power, over its width to the second.
const POWERS: [(f32, f32); 7] =
    [(0.0, 0.25), (0.0, 0.5), (0.0, 0.75), (0.0, 1.0), (0.25, 0.75), (0.5, 0.5), (0.5, 0.0)];
/// Other inputs may drive a channel further than the samples did, and all the more if those were few.
/// So a stretched channel keeps room, which is twice the usual if it showed only this many values.
const FEW_VALUES: f32 = 16.0;
/// No channel is taken to be narrower than this share of the widest.
const NARROWEST: f32 = 1.0 / 64.0;
/// Fitting later cancels most of the noise of weights.
const WEIGHT_NOISE_LEFT: f64 = 0.25;
/// The estimate is rough, so a group is scaled only if this share of its noise, or less, remains.
const WORTHWHILE: f64 = 0.8;

/// What each channel of a tensor held.
struct Channels {
    ranges: Vec<Range>,
    squares: Vec<f64>,
    count: usize,
}

/// A layer that reads a group.
struct Sink<'a> {
    layer: &'a Layer,
    weight: Array,
    /// The mean square of each input channel.
    powers: Vec<f64>,
    /// The sum of the squares of the weights that read each.
    gains: Vec<f64>,
    peaks: Vec<f32>,
}

/// `samples` are in the shapes that the graph takes.
pub(super) fn choose(plan: &Plan<'_>, samples: &[Vec<Array>]) -> Result<BTreeMap<String, Gains>> {
    let groups = scaling::groups(plan)?;
    let members = groups
        .iter()
        .flat_map(|it| it.members.iter().map(|&own| (own, Channels::new(it.channels))));
    let mut seen: HashMap<Tensor, Channels> = members.collect();
    let mut constants = Constants::new(plan.graph);
    for sample in samples.iter().filter(|_| !groups.is_empty()) {
        qnnspec_cpu::run_observed(&mut constants, sample, |tensor, array| {
            seen.get_mut(&tensor).into_iter().for_each(|channels| channels.add(floats(array)));
        })?;
    }
    drop(constants);
    let best =
        |group: &Group| Ok(best(plan, group, &seen)?.map(|gains| (group.name.clone(), gains)));
    groups.iter().map(best).flatten_ok().collect()
}

fn best(plan: &Plan<'_>, group: &Group, seen: &HashMap<Tensor, Channels>) -> Result<Option<Gains>> {
    let sinks = group.sinks.iter().map(|(_, layer)| Sink::new(plan, layer, &seen[&layer.input]));
    let sinks: Vec<Sink<'_>> = sinks.try_collect()?;
    let mut rounded = rounded_members(plan, group)
        .map(|it| (seen[&it].ranges.clone(), plan.activations[&it].bits, 1.0))
        .collect_vec();
    let widths = relative(
        group.channels,
        rounded.iter().map(|(own, ..)| own.iter().map(|it| it.width()).collect()),
    );
    // What a ReLU cut off shows how far a channel that stayed silent could go.
    let furthest = |it: &Tensor| seen[it].ranges.iter().map(|it| it.max.max(-it.min)).collect();
    let reaches = relative(group.channels, group.members.iter().map(furthest));
    let room = ROOM * (1.0 + (FEW_VALUES / seen[&group.members[0]].count as f32).sqrt());
    let peaks = relative(group.channels, sinks.iter().map(|sink| sink.peaks.clone()));
    rounded.extend(rounded_constants(plan, group, &sinks[0].powers)?);

    let noise = |gains: &Gains| {
        let factors = gains.factors();
        let variance = |(ranges, bits, weight): &(Vec<Range>, u8, f64)| {
            let scaled = izip!(ranges, &factors).map(|(it, &by)| it.times(by));
            let step = scaled.fold(Range::EMPTY, Range::hull).encoding(*bits, false).step();
            weight * f64::from(step).powi(2)
        };
        let variance = rounded.iter().map(variance).sum();
        sinks.iter().map(|sink| sink.relative_noise(&factors, variance)).sum::<f64>()
    };
    let candidate = |(of_peak, of_width): (f32, f32)| {
        let factors =
            izip!(&peaks, &widths).map(|(peak, width)| peak.powf(of_peak) / width.powf(of_width));
        let factors = factors.collect_vec();
        let unit =
            widths.iter().position_max_by(|a, b| a.total_cmp(b)).map_or(1.0, |it| factors[it]);
        let safe = izip!(factors, &reaches)
            .map(|(it, width)| (it / unit).min((room * width).recip().max(1.0)));
        let gains = Gains::nearest(&safe.collect_vec());
        (noise(&gains), gains)
    };
    let (plain, _) = candidate((0.0, 0.0));
    let candidates: Vec<_> = POWERS.into_par_iter().map(candidate).collect();
    let worthwhile = candidates.into_iter().filter(|(noise, _)| *noise < WORTHWHILE * plain);
    Ok(worthwhile.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, gains)| gains))
}

/// The members that add noise. One that is only moved, or that a reader clips, shares another's.
fn rounded_members(plan: &Plan<'_>, group: &Group) -> impl Iterator<Item = Tensor> {
    let steps = || plan.steps.iter().filter(|step| group.members.contains(&step.node.outputs[0]));
    let clipped = steps()
        .filter(|it| it.node.op.only_clamps())
        .flat_map(|it| it.node.operands())
        .collect_vec();
    let computed =
        steps().filter(|step| !step.node.op.moves_data()).map(|step| step.node.outputs[0]);
    computed.filter(move |member| !clipped.contains(member))
}

/// The sources that have one step for all channels, as a norm's gain has: their ranges, their width,
/// and the power of what they multiply.
fn rounded_constants(
    plan: &Plan<'_>,
    group: &Group,
    powers: &[f64],
) -> Result<Vec<(Vec<Range>, u8, f64)>> {
    let mut found = Vec::new();
    for step in &plan.steps {
        for &(_, at) in group.sources.iter().filter(|(node, _)| *node == step.id) {
            let bits = step.bits.get(&Port::Input(at)).filter(|&&bits| bits <= 16);
            let Some(&bits) = bits.filter(|_| channel_axis(step, at).is_none()) else { continue };
            let mut own = Channels::new(group.channels);
            own.add(floats(&evaluate(plan.graph, step.node.inputs[at].tensors()[0])?));
            let weight =
                powers.iter().sum::<f64>() / own.powers().sum::<f64>().max(f64::MIN_POSITIVE);
            found.push((own.ranges, bits, weight));
        }
    }
    Ok(found)
}

/// For each channel, the largest share that it has of any list's largest value.
fn relative(channels: usize, lists: impl Iterator<Item = Vec<f32>>) -> Vec<f32> {
    lists.fold(vec![NARROWEST; channels], |shares, list| {
        let largest = list.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        izip!(shares, list).map(|(share, value)| share.max(value / largest)).collect()
    })
}

impl Channels {
    fn new(channels: usize) -> Self {
        Self {
            ranges: vec![Range { min: 0.0, max: 0.0 }; channels],
            squares: vec![0.0; channels],
            count: 0,
        }
    }

    fn add(&mut self, values: &[f32]) {
        for pixel in values.chunks(self.ranges.len()) {
            for (range, square, &value) in izip!(&mut self.ranges, &mut self.squares, pixel) {
                *range = range.hull(Range { min: value, max: value });
                *square += f64::from(value * value);
            }
            self.count += 1;
        }
    }

    fn powers(&self) -> impl Iterator<Item = f64> {
        self.squares.iter().map(|sum| sum / self.count as f64)
    }
}

impl<'a> Sink<'a> {
    fn new(plan: &Plan<'_>, layer: &'a Layer, input: &Channels) -> Result<Self> {
        let weight = evaluate(plan.graph, layer.weight)?;
        let (mut gains, mut peaks) = (vec![0.0; layer.channels], vec![0.0_f32; layer.channels]);
        let values = floats(&weight);
        layer.for_each(|place, channel, _| {
            gains[channel] += f64::from(values[place]).powi(2);
            peaks[channel] = peaks[channel].max(values[place].abs());
        });
        Ok(Self { layer, powers: input.powers().collect(), weight, gains, peaks })
    }

    /// Twelve times the noise in its output, over the signal. `variance` is the input's, likewise.
    fn relative_noise(&self, factors: &[f32], variance: f64) -> f64 {
        let (Self { layer, powers, gains, .. }, values) = (self, floats(&self.weight));
        let (mut peaks, inverses) =
            (vec![0.0_f32; layer.outputs], factors.iter().map(|it| it.recip()).collect_vec());
        layer.for_each(|place, channel, output| {
            peaks[output] = peaks[output].max(values[place].abs() * inverses[channel]);
        });
        let squares = || factors.iter().map(|&it| f64::from(it).powi(2));
        let read = izip!(powers, squares()).map(|(power, square)| power * square).collect_vec();
        let groups =
            izip!(read.chunks(layer.group_channels()), peaks.chunks(layer.group_outputs()));
        let step = |peak: &f32| f64::from(peak / last_symmetric_code(layer.weight_bits));
        let of_weights: f64 = groups
            .map(|(read, peaks)| {
                read.iter().sum::<f64>() * peaks.iter().map(|it| step(it).powi(2)).sum::<f64>()
            })
            .sum();
        let of_input: f64 =
            izip!(gains, squares()).map(|(gain, square)| variance * gain / square).sum();
        let signal: f64 = izip!(gains, powers).map(|(gain, power)| gain * power).sum();
        (of_input + WEIGHT_NOISE_LEFT * layer.taps as f64 * of_weights) / signal
    }
}
