//! Compiles a program and checks it. Where the library goes wrong, tries other forms of the nodes.

use std::thread;

use itertools::{Itertools, iproduct};
use qnnspec_graph::{Array, EquivalentForm, Tensor};
use qnnspec_htp as htp;

use super::bench::{self, Bench, Expected, Trial, given_up};
use super::judge::Errors;
use super::locate::Suspects;
use super::region::Region;
use super::reproducer::Reproducer;
use super::{Repair, Unrepaired};
use crate::contexts::Contexts;
use crate::passes::legalize::Workaround;
use crate::problem::Finding;
use crate::program::Reworked;
use crate::{Error, Problem, Program, Progress};

/// More than a model's distinct layers, and few enough that a hopeless one is soon refused.
const MAX_REPAIRS: usize = 128;
/// How often one region is changed again, while it goes on failing in the whole graph.
const MAX_RETRIES: usize = 2;

/// How far a binary is tried.
#[derive(Clone, Copy)]
pub(crate) enum Depth<'s> {
    Compile,
    Run(&'s [Vec<Array>]),
    Compare(&'s [Vec<Array>]),
}

/// A binary that passed.
pub(crate) struct Sound {
    pub compiled: Contexts,
    /// For each sample that was run.
    pub outputs: Vec<Vec<Array>>,
    /// For each sample that was compared, and each output.
    pub errors: Vec<Vec<Errors>>,
}

/// How a binary failed.
pub(crate) struct Failure<'s> {
    /// Completes "the HTP library …".
    pub symptom: String,
    pub trial: Trial<'s>,
    pub suspects: Suspects,
}

type Outcome<'s> = Result<Sound, Failure<'s>>;
/// The binary and each sample's outputs, or the library's error and the step that gave it.
type Emulated<'s> = Result<(Contexts, Vec<Vec<Array>>), (htp::Error, Trial<'s>)>;

pub(crate) struct Workshop<'w, 's> {
    pub bench: Bench<'w>,
    pub depth: Depth<'s>,
    /// For each sample to compare, once it is known. A repair is compared with that of the first graph.
    pub expected: Vec<Expected>,
    pub progress: &'w dyn Fn(Progress),
}

/// A program with one node in another form.
struct Candidate<'s> {
    program: Program,
    site: Tensor,
    form: &'static EquivalentForm,
    outcome: Outcome<'s>,
}

impl<'s> Workshop<'_, 's> {
    /// The program as it had to be changed, its binary, and the changes.
    pub fn mend(&mut self, mut program: Program) -> Result<(Program, Sound, Vec<Repair>), Error> {
        let (mut outcome, mut repairs, mut retries) = (self.examine(&program)?, Vec::new(), 0);
        let mut first_failure = None;
        loop {
            let failure = match outcome {
                Ok(sound) => return Ok((program, sound, repairs)),
                Err(failure) => failure,
            };
            let refusal = first_failure
                .take()
                .map_or_else(|| refusal(&program, &failure, self.bench.soc), Ok)?;
            let candidate = if repairs.len() < MAX_REPAIRS {
                self.best_form(&program, &failure)?
            } else {
                None
            };
            let Some((candidate, is_mended)) =
                candidate.filter(|(_, is_mended)| *is_mended || retries < MAX_RETRIES)
            else {
                return Err(Error::Unrepaired(Box::new(refusal)));
            };
            repairs.push(Repair::new(&program, &failure, &candidate, &refusal.reproducer));
            (retries, first_failure) =
                if is_mended { (0, None) } else { (retries + 1, Some(refusal)) };
            (program, outcome) = (candidate.program, candidate.outcome);
        }
    }

    /// Compiles the program, and tries the very binary.
    pub fn examine(&mut self, program: &Program) -> Result<Outcome<'s>, Error> {
        let (samples, compares) = (self.depth.samples(), matches!(self.depth, Depth::Compare(_)));
        let unknown = if compares { &samples[self.expected.len()..] } else { &[] };
        // The CPU has its own core while the library works.
        let (emulated, expected) = thread::scope(|scope| {
            let each = |sample: &Vec<Array>| Expected::of(program, sample);
            let expected =
                scope.spawn(move || unknown.iter().map(each).collect::<Result<Vec<_>, _>>());
            (self.emulate(program, samples), expected.join())
        });
        self.expected.extend(expected.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        let (compiled, outputs) = match emulated? {
            Ok(emulated) => emulated,
            Err((error, trial)) => return self.locate_error(program, error, trial).map(Err),
        };

        let (precision, mut all_errors) = (program.target().precision, Vec::new());
        for ((sample, emulated), expected) in samples.iter().zip(&outputs).zip(&self.expected) {
            let errors = expected.errors(emulated);
            if let Some((at, worst)) =
                errors.iter().find_position(|it| !it.are_explained(precision))
            {
                (self.progress)(Progress::Locating);
                self.bench.worker.restart()?;
                if let Some(suspects) =
                    self.bench.locate_mismatch(program, sample, expected, emulated)?
                {
                    let symptom =
                        format!("computes it wrongly: {}", super::gap(program, at, worst));
                    return Ok(Err(Failure { symptom, trial: Trial::IsRight(sample), suspects }));
                }
            }
            all_errors.push(errors);
        }
        Ok(Ok(Sound { compiled, outputs, errors: all_errors }))
    }

    fn emulate(
        &mut self,
        program: &Program,
        samples: &'s [Vec<Array>],
    ) -> Result<Emulated<'s>, Error> {
        (self.progress)(Progress::Compiling);
        let Bench { worker, soc } = &mut self.bench;
        let compiled = match given_up(Contexts::new(program, worker, soc))? {
            Ok(compiled) => compiled,
            Err(error) => return Ok(Err((error, Trial::Compiles))),
        };
        let mut outputs = Vec::new();
        for (done, sample) in samples.iter().enumerate() {
            (self.progress)(Progress::Emulating { done, total: samples.len() });
            match given_up(compiled.run(program, worker, std::slice::from_ref(sample)))? {
                Ok(own) => outputs.extend(own),
                Err(error) => return Ok(Err((error, Trial::Runs(sample)))),
            }
        }
        Ok(Ok((compiled, outputs)))
    }

    fn locate_error(
        &mut self,
        program: &Program,
        error: htp::Error,
        trial: Trial<'s>,
    ) -> Result<Failure<'s>, Error> {
        (self.progress)(Progress::Locating);
        let Bench { worker, soc } = &mut self.bench;
        // No change to the model helps a library that fails on any graph.
        if worker.restart().is_err()
            || worker.try_out(soc.soc_model, !matches!(trial, Trial::Compiles)).is_err()
        {
            return Err(error.into());
        }
        let suspects = self.bench.narrow(program, trial)?;
        let symptom = match (&error, trial) {
            (htp::Error::Crashed { how, log }, Trial::Compiles) => {
                format!("crashes as it compiles it ({how}){log}")
            }
            (htp::Error::Crashed { how, log }, _) => format!("crashes as it runs it ({how}){log}"),
            (htp::Error::InvalidNode { op, code, log, .. }, _) => {
                format!("refuses its {op} with error {code}{log}")
            }
            (htp::Error::Finalize { code, log }, _) => {
                format!("cannot compile it: error {code}{log}")
            }
            (htp::Error::Call { call, code, log }, _) => {
                format!("fails on it in {call} with error {code}{log}")
            }
            _ => return Err(error.into()),
        };
        Ok(Failure { symptom, trial, suspects })
    }

    /// The first form that mends the failure, with `true`. Or else the first that at least mends the
    /// suspects when they run by themselves.
    fn best_form(
        &mut self,
        program: &Program,
        failure: &Failure<'s>,
    ) -> Result<Option<(Candidate<'s>, bool)>, Error> {
        let (registry, graph) = (&program.lowering.registry, &program.unquantized().graph);
        let region = Region::of(graph, &failure.suspects);
        let mut partial = None;
        for (&form, &site) in iproduct!(registry.forms(), &failure.suspects) {
            let Some((changed, successors)) = self.in_form(program, site, form) else { continue };
            (self.progress)(Progress::Repairing { form: form.pattern.name });
            let new_graph = &changed.unquantized().graph;
            let moved = region.moved(new_graph, &successors);
            let trial = match (failure.trial, self.depth) {
                (Trial::Compiles | Trial::Runs(_), Depth::Compare([first, ..])) => {
                    Trial::IsRight(first)
                }
                (trial, _) => trial,
            };
            if !moved.outputs.is_empty() && !self.bench.passes(&changed, &moved, trial)? {
                continue;
            }
            let outcome = self.examine(&changed)?;
            let inside = moved.steps(new_graph);
            let is_mended = outcome.as_ref().err().is_none_or(|next| {
                next.suspects.first().is_some_and(|culprit| !inside.contains(culprit))
            });
            let candidate = Candidate { program: changed, site, form, outcome };
            if is_mended {
                return Ok(Some((candidate, true)));
            }
            partial = partial.or(Some((candidate, false)));
        }
        Ok(partial)
    }

    /// `None` if the form does not apply to the node, gives a graph that the SoC cannot run, or
    /// loses accuracy even in simulation.
    fn in_form(
        &self,
        program: &Program,
        site: Tensor,
        form: &'static EquivalentForm,
    ) -> Option<Reworked> {
        let (registry, samples) = (&program.lowering.registry, self.depth.samples());
        let workarounds = [Workaround::At(site, form)];
        let (changed, successors) =
            program.reworked_with_encodings(registry, &workarounds, samples).ok()??;
        changed.options(self.bench.soc).ok()?;
        if let Some((sample, expected)) = samples.first().zip(self.expected.first()) {
            let errors =
                expected.errors(&bench::simulated(&changed, sample, &changed.graph.outputs).ok()?);
            errors.iter().all(|it| it.are_explained(program.target().precision)).then_some(())?;
        }
        Some((changed, successors))
    }
}

impl<'s> Depth<'s> {
    fn samples(self) -> &'s [Vec<Array>] {
        match self {
            Self::Compile => &[],
            Self::Run(samples) | Self::Compare(samples) => samples,
        }
    }
}

impl Repair {
    fn new(
        program: &Program,
        failure: &Failure<'_>,
        by: &Candidate<'_>,
        reproducer: &Reproducer,
    ) -> Self {
        let graph = &program.unquantized().graph;
        let node = graph.producer(by.site);
        let place = node.and_then(|it| it.origin.node).map(|id| &program.model()[id]);
        Self {
            node: place.map(|node| node.name.clone()),
            op: place.map(|node| node.op.clone()),
            qnn_op: node.map_or("", |node| node.op.name),
            rule: by.form.pattern.name,
            spec: by.form.pattern.spec,
            symptom: failure.symptom.lines().next().unwrap_or_default().to_owned(),
            reproducer: reproducer.mended_by(graph, by.site, by.form),
        }
    }
}

/// What to say if the failure cannot be mended.
fn refusal(
    program: &Program,
    failure: &Failure<'_>,
    soc: &qnnspec_graph::vocab::Soc,
) -> Result<Unrepaired, Error> {
    Ok(Unrepaired {
        problems: blame(program, failure),
        reproducer: Reproducer::of(program, failure, soc)?,
    })
}

/// A problem for each ATen node among the suspects.
pub(crate) fn blame(program: &Program, failure: &Failure<'_>) -> Vec<Problem> {
    let graph = &program.unquantized().graph;
    let nodes = failure.suspects.iter().filter_map(|&step| graph.producer(step)).collect_vec();
    let ops =
        nodes.iter().sorted_by_key(|node| node.outputs[0]).map(|node| node.op.name).join(", ");
    let origins = nodes.iter().map(|node| node.origin).unique_by(|origin| origin.node);
    let origins = origins.sorted_by_key(|origin| origin.node.is_none()).collect_vec();
    let problem = |(at, origin)| {
        let message = match at {
            0 => format!("as {ops}, the HTP library {}", failure.symptom),
            _ => "it is a part of the same fault".to_owned(),
        };
        let finding = Finding::new(origin, qnnspec_graph::Error::unsupported(message));
        finding.explain(program.model(), &program.lowering.registry)
    };
    let origins = if origins.is_empty() { vec![crate::draft::BOUNDARY] } else { origins };
    origins.into_iter().enumerate().map(problem).collect()
}
