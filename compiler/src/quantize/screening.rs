//! Notices calibration data that cannot give good ranges.

use itertools::Itertools;
use qnnspec_graph::{Array, Elements, aten};

use super::range::Range;
use super::real_range;
use crate::Problem;

/// An outlier this many times the size of the rest takes five bits from them.
const OUTLIER_RATIO: f32 = 32.0;
/// The largest of a sample's values that may be outliers together.
const MOST_OUTLIERS: usize = 4;
/// Among fewer values, none stands out.
const FEWEST_VALUES: usize = 16;

/// What the samples so far held, for each input of a model.
pub(crate) struct Screening<'m> {
    model: &'m aten::Graph,
    inputs: Vec<Vec<Seen>>,
}

/// One input of one sample.
struct Seen {
    sample: String,
    all: Range,
    count: usize,
    /// The largest real magnitudes, descending.
    peaks: Vec<f32>,
    is_infinite: bool,
}

impl<'m> Screening<'m> {
    pub fn new(model: &'m aten::Graph) -> Self {
        Self { model, inputs: model.arguments().iter().map(|_| Vec::new()).collect() }
    }

    pub fn add(&mut self, sample: &str, inputs: &[Array]) {
        for (seen, input) in self.inputs.iter_mut().zip(inputs) {
            let Elements::Floats(floats) = input.elements() else { continue };
            let [min, max] = real_range(input);
            let real = floats.iter().filter(|it| (min..=max).contains(it)).map(|it| it.abs());
            let peaks = real.k_largest_by(MOST_OUTLIERS + 1, f32::total_cmp).collect_vec();
            // A mask that is added to scores holds nothing but zeros and minus infinity.
            let is_mask = min == max && !floats.contains(&f32::INFINITY);
            seen.push(Seen {
                sample: sample.to_owned(),
                all: Range::spanning(floats),
                count: floats.len(),
                peaks,
                is_infinite: !is_mask && floats.iter().any(|it| it.is_infinite()),
            });
        }
    }

    pub fn warnings(&self) -> Vec<Problem> {
        let inputs = self.model.inputs.iter().zip(&self.inputs);
        let each = |(&id, seen): (&aten::ValueId, &Vec<Seen>)| {
            let name = &self.model[id].name;
            infinite(name, seen).or_else(|| constant(name, seen)).or_else(|| outlier(name, seen))
        };
        inputs.filter_map(each).collect()
    }
}

fn infinite(name: &str, seen: &[Seen]) -> Option<Problem> {
    let Seen { sample, .. } = seen.iter().find(|it| it.is_infinite)?;
    let message = format!("{sample}: `{name}` holds an infinite value, which no encoding holds");
    Some(
        Problem::warning(message)
            .with_fix("leave the sample out, unless the value is a mask's fill"),
    )
}

fn constant(name: &str, seen: &[Seen]) -> Option<Problem> {
    let Range { min, max } = seen.iter().map(|it| it.all).reduce(Range::hull)?;
    (min == max && seen.iter().map(|it| it.count).sum::<usize>() > 1).then(|| {
        let message = format!(
            "`{name}` is constant in the calibration data: every value is {min}, so other inputs will be clipped"
        );
        Problem::warning(message).with_fix("calibrate on real inputs, and not on zeros or ones")
    })
}

fn outlier(name: &str, seen: &[Seen]) -> Option<Problem> {
    let peak = |seen: &Seen, at: usize| seen.peaks.get(at).copied().unwrap_or(0.0);
    let mut by_peak = seen.iter().sorted_by(|a, b| peak(b, 0).total_cmp(&peak(a, 0)));
    let worst = by_peak
        .next()
        .filter(|_| seen.iter().map(|it| it.count).sum::<usize>() >= FEWEST_VALUES)?;
    let rest = by_peak.next().map_or_else(|| peak(worst, MOST_OUTLIERS), |next| peak(next, 0));
    (rest > 0.0 && peak(worst, 0) > OUTLIER_RATIO * rest).then(|| {
        let message = format!(
            "{}: an outlier sets the range of `{name}`: it reaches {}, and the rest of the calibration data {rest}",
            worst.sample,
            peak(worst, 0),
        );
        Problem::warning(message).with_fix("leave the sample out, or try `--range-method percentile`")
    })
}
