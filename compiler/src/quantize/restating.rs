//! Restates an op that no scale passes in a form that one does, where its result is too coarse.
//!
//! Such a form takes more cycles and has more tensors to round, so each is judged by its effect on
//! the model's outputs.

use itertools::{Itertools, izip};
use qnnspec_graph::vocab::Technique;
use qnnspec_graph::{Array, Tensor};

use super::reach::Reach;
use super::trials::{MOST_WORK, Trials};
use super::{Calibrator, Plan, RangeMethod, equalize, scaling};
use crate::passes::legalize::Workaround;
use crate::program::Reworked;
use crate::verify::work_of;
use crate::{Error, Program};

/// A tensor is too coarse if its rounding alone gives this much noise, which is 25 dB.
const TOO_NOISY: f64 = 0.003;
/// A form must leave at most this share of that.
const WORTHWHILE: f64 = 0.5;
/// Ranges come from so many samples, and the noise from so many of those.
const SAMPLES: usize = 16;
const TRIALS: usize = 4;

/// The names of the results to restate. `samples` are in the shapes that the graph takes.
pub(super) fn choose(program: &Program, samples: &[Vec<Array>]) -> Result<Vec<String>, Error> {
    let (plan, samples) = (Plan::of(program), &samples[..samples.len().min(SAMPLES)]);
    let blocking = plan.allowing(Technique::Scaling)?.into_iter();
    let blocking = blocking.filter(|(_, own)| own.inputs.is_empty());
    let coarse = blocking.map(|(step, _)| step.node.outputs[0]);
    let coarse = coarse.filter(|it| plan.activations[it].bits <= 8).collect_vec();
    if work_of(program)?.saturating_mul((coarse.len() * TRIALS) as u64) > MOST_WORK {
        return Ok(Vec::new());
    }
    let alone = noises(program, samples, coarse.iter().map(|&it| vec![it]).collect())?;
    let (sites, before): (Vec<_>, Vec<_>) =
        izip!(coarse, alone).filter(|(_, noise)| *noise > TOO_NOISY).unzip();
    let Some((restated, successors)) = with_forms(program, &sites)? else { return Ok(Vec::new()) };

    let restated_plan = Plan::of(&restated);
    let groups = scaling::groups(&restated_plan)?;
    let members = |site: &Tensor| {
        let group = groups.iter().find(|it| it.members.contains(&successors[site]));
        group.map_or(vec![successors[site]], |it| it.members.clone())
    };
    let scaled = restated.scaled(&equalize::choose(&restated_plan, samples)?)?;
    let after = noises(&scaled, samples, sites.iter().map(members).collect())?;
    let mended = izip!(sites, before, after).filter(|(_, old, new)| *new < WORTHWHILE * old);
    Ok(mended.map(|(site, ..)| plan.activations[&site].name.clone()).collect())
}

/// What the rounding of each set of tensors, with all else exact, puts on the outputs.
fn noises(
    program: &Program,
    samples: &[Vec<Array>],
    sets: Vec<Vec<Tensor>>,
) -> Result<Vec<f64>, Error> {
    if sets.is_empty() {
        return Ok(Vec::new());
    }
    let mut calibrator = Calibrator::new(program)?;
    samples.iter().try_for_each(|sample| calibrator.count(sample).map(drop))?;
    let encodings = calibrator.choose(RangeMethod::Mse, &Reach::default())?;
    let trials = Trials::new(&program.graph, &samples[..samples.len().min(TRIALS)])?;
    let noise = |set: Vec<Tensor>| trials.noise(TRIALS, &encodings, |it| set.contains(it));
    Ok(sets.into_iter().map(noise).try_collect()?)
}

/// Applies the forms of the nodes that write and read the `sites`.
fn with_forms(program: &Program, sites: &[Tensor]) -> Result<Option<Reworked>, Error> {
    let (plan, registry) = (Plan::of(program), &program.lowering.registry);
    let forms = plan.allowing(Technique::Scaling)?.into_iter().filter_map(|(step, own)| {
        let form = registry.form(own.form?)?;
        let output = step.node.outputs[0];
        let is_beside = step.node.operands().chain([output]).any(|it| sites.contains(&it));
        is_beside.then_some(Workaround::At(output, form))
    });
    let forms = forms.collect_vec();
    let restated = (!forms.is_empty()).then(|| program.reworked(registry, &forms)).flatten();
    Ok(restated.filter(|(program, _)| program.problems().is_empty()))
}

impl Program {
    /// The same function, with the results of these names restated.
    pub(super) fn restated(&self, names: &[String]) -> Result<Self, Error> {
        if names.is_empty() {
            return Ok(self.clone());
        }
        let activations = Plan::of(self).activations.into_iter();
        let sites = activations.filter(|(_, own)| names.contains(&own.name)).map(|(it, _)| it);
        let sites = sites.collect_vec();
        let restated = with_forms(self, &sites)?.filter(|_| sites.len() == names.len());
        restated.map(|(program, _)| program).ok_or_else(|| {
            let names = names.iter().map(|name| format!("`{name}`")).join(", ");
            Error::Input(format!("this model cannot have {names} restated; calibrate again"))
        })
    }
}
