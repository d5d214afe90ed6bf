//! One case, on the CPU reference or on the emulator.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use qnnspec_compiler::Program;
use qnnspec_graph::Array;
use qnnspec_graph::vocab::{Precision, Target};

use crate::compare::{self, Agreement, Tolerance};
use crate::golden::{Model, Recorded};
use crate::steps::Steps;
use crate::{Harness, Outcome, REFERENCE, Suite, describe};

impl Harness {
    /// Runs a case, counted from 0. `graph` gets the listing that a reader of the outcome needs.
    pub fn on_cpu(&self, suite: &Suite, case: usize, graph: &mut String) -> Outcome {
        let recorded = self.recorded_case(suite, case)?;
        *graph = self.graphs(&recorded, REFERENCE);
        if let Some(expected) = recorded.case.rejects {
            return self.is_rejected(&recorded, expected);
        }
        let mut found = Vec::new();
        for (prefix, model) in recorded.models() {
            let program =
                accepted(self.lower(model, REFERENCE)).map_err(|why| format!("{prefix}{why}"))?;
            let judge = |stage: &str, outputs: Result<Vec<_>, qnnspec_compiler::Error>| {
                let outputs = outputs.map_err(|error| error.to_string());
                let agreement = outputs.and_then(|own| Tolerance::CPU.judge(&own, &model.outputs));
                agreement.map_err(|why| format!("{prefix}{stage}{why}"))
            };
            let plain = judge("", program.run_cpu(&model.inputs))?;
            let legalized = judge("once legalized: ", program.run_legalized(&model.inputs))?;
            found.push(format!("{prefix}{}", plain.and(legalized)));
        }
        let quantized = Precision::ALL.iter().copied().filter(|it| it.is_quantized());
        let simulated =
            self.at_each(&recorded, REFERENCE, quantized, graph, |model, program| {
                simulated(model, program)
                    .map(|outputs| compare::closeness(&outputs, &model.outputs))
            })?;
        Ok(format!("{}; {simulated}", found.join(", ")))
    }

    pub fn on_htp(&self, suite: &Suite, case: usize, graph: &mut String) -> Outcome {
        let recorded = self.recorded_case(suite, case)?;
        let (soc, precisions) = (self.soc(), self.emulator.precisions.clone());
        let precisions = precisions.into_iter().filter(|it| soc.fp16 || it.is_quantized());
        self.emulator.with_worker(|worker| {
            if let Some(expected) = recorded.case.rejects {
                return self.is_rejected(&recorded, expected);
            }
            let target = Target::new(soc.htp_arch, worker.version(), Precision::Fp16);
            *graph = self.graphs(&recorded, target);
            let found = self.at_each(&recorded, target, precisions, graph, |model, program| {
                let outputs =
                    program.run_htp(worker, soc, &model.inputs).map_err(|it| it.to_string())?;
                if !program.target().precision.is_quantized() {
                    return Tolerance::HTP.judge(&outputs, &model.outputs);
                }
                let simulated = simulated(model, program)?;
                Steps::Kernels.judge(program.graph(), &model.inputs, &outputs, &simulated)?;
                Ok(compare::closeness(&outputs, &model.outputs))
            });
            let place = format!("on {} with SDK {}", soc.name, target.sdk);
            found
                .map(|found| format!("{found} ({})", soc.name))
                .map_err(|why| format!("{place}: {why}"))
        })?
    }

    /// Runs `check` at each precision that gives another graph. `graph` gets the first that fails.
    fn at_each(
        &self,
        recorded: &Recorded,
        target: Target,
        precisions: impl Iterator<Item = Precision>,
        graph: &mut String,
        mut check: impl FnMut(&Model, &Program) -> Outcome<Agreement>,
    ) -> Outcome {
        let (mut found, mut failures, mut verdicts) = (Vec::new(), Vec::new(), HashMap::new());
        for (precision, (prefix, model)) in iproduct!(precisions, recorded.models().collect_vec()) {
            let target = Target::new(target.arch, target.sdk, precision);
            let (listing, verdict) = match self.ready(model, target) {
                Ok(Ready::Excused(why)) => (String::new(), Ok(why.to_owned())),
                Ok(Ready::Program(program)) => {
                    let listing = program.listing().to_string();
                    let verdict = verdicts.entry((prefix, listing.clone()));
                    let verdict =
                        verdict.or_insert_with(|| Ok(check(model, &program)?.to_string()));
                    (listing, verdict.clone())
                }
                Err(why) => (String::new(), Err(why)),
            };
            match verdict {
                Ok(verdict) => found.push(format!("{precision} {prefix}{verdict}")),
                Err(why) => failures.push((listing, format!("{precision}: {prefix}{why}"))),
            }
        }
        let Some((listing, _)) = failures.first() else { return Ok(found.join(", ")) };
        graph.clone_from(listing);
        Err(failures.iter().unique_by(|(listing, _)| listing).map(|(_, why)| why).join("\n"))
    }

    fn ready(&self, model: &Model, target: Target) -> Outcome<Ready> {
        let program = self.lower(model, target);
        if !program.problems().is_empty() && self.allows_refusal(model, target) {
            return Ok(Ready::Excused("refused, as the spec says"));
        }
        let program = accepted(program)?;
        if program.needs_encodings() && model.has_nan_input() {
            return Ok(Ready::Excused("has no code for a NaN"));
        }
        Ok(Ready::Program(Box::new(model.quantize(program)?)))
    }

    fn is_rejected(&self, recorded: &Recorded, expected: &str) -> Outcome {
        let program = self.lower(&recorded.call, REFERENCE);
        let problems = program.problems();
        if problems.iter().any(|problem| problem.message.contains(expected)) {
            return Ok("refused".into());
        }
        let found = match problems {
            [] => format!("it is accepted in {}", describe(REFERENCE)),
            _ => format!("it is refused with\n{}", problems.iter().format("\n")),
        };
        Err(format!("the case should be refused with \"{expected}\", but {found}"))
    }
}

enum Ready {
    Program(Box<Program>),
    /// Why the case need not run on this target.
    Excused(&'static str),
}

/// What the CPU reference makes of the encodings, once that is checked against PyTorch.
fn simulated(model: &Model, program: &Program) -> Outcome<Vec<Array>> {
    let outputs = program.run_legalized(&model.inputs).map_err(|error| error.to_string())?;
    let judged = Steps::Rounding.judge(program.graph(), &model.inputs, &outputs, &model.outputs);
    judged.map(|()| outputs).map_err(|why| format!("simulated: {why}"))
}

fn accepted(program: Program) -> Outcome<Program> {
    match program.problems() {
        [] => Ok(program),
        problems => Err(format!("the case is refused\n{}", problems.iter().format("\n"))),
    }
}
