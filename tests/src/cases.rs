//! One case, on the CPU reference or on the emulator.

use itertools::Itertools;
use qnnspec_compiler::Program;
use qnnspec_graph::vocab::{Precision, Target};

use crate::compare::Tolerance;
use crate::golden::{self, Recorded};
use crate::{Outcome, REFERENCE, REGISTRY, Suite, describe, emulator, snapshots};

/// The precisions that the compiler can hand to the HTP.
const COMPILED_PRECISIONS: [Precision; 1] = [Precision::Fp16];

pub fn on_cpu(suite: &Suite, case: usize, graph: &mut String) -> Outcome {
    let recorded = golden::one(suite, case)?;
    *graph = snapshots::graphs(&recorded, REFERENCE);
    if let Some(expected) = recorded.case.rejects {
        return is_rejected(&recorded, expected);
    }
    let mut found = Vec::new();
    for (prefix, model) in recorded.models() {
        let program = accepted(model.lower(REFERENCE)).map_err(|why| format!("{prefix}{why}"))?;
        let judge = |stage: &str, outputs: Result<Vec<_>, qnnspec_compiler::Error>| {
            let outputs = outputs.map_err(|error| error.to_string());
            let agreement = outputs.and_then(|own| Tolerance::CPU.judge(&own, &model.outputs));
            agreement.map_err(|why| format!("{prefix}{stage}{why}"))
        };
        let plain = judge("", program.run_cpu(&model.inputs))?;
        let legalized = judge("once legalized: ", program.run_legalized(&model.inputs))?;
        found.push(format!("{prefix}{}", plain.and(legalized)));
    }
    Ok(found.join(", "))
}

pub fn on_htp(suite: &Suite, case: usize, graph: &mut String) -> Outcome {
    let recorded = golden::one(suite, case)?;
    let soc = emulator::soc()?;
    emulator::with_worker(|worker| {
        if let Some(expected) = recorded.case.rejects {
            return is_rejected(&recorded, expected);
        }
        let mut found = Vec::new();
        for precision in COMPILED_PRECISIONS {
            let target = Target::new(soc.htp_arch, worker.version(), precision);
            let place = format!("{precision} on {} with SDK {}", soc.name, target.sdk);
            *graph = snapshots::graphs(&recorded, target);
            let is_claimed = REGISTRY.op(suite.name).is_none_or(|(op, _)| op.is_supported(target));
            let mut results = Vec::new();
            for (prefix, model) in recorded.models() {
                let result = match accepted(model.lower(target)) {
                    Err(_) if !is_claimed => Ok("refused, as the spec says".to_owned()),
                    program => program.and_then(|program| {
                        let outputs = program.run_htp(worker, soc, &model.inputs);
                        let outputs = outputs.map_err(|error| error.to_string())?;
                        Ok(Tolerance::HTP.judge(&outputs, &model.outputs)?.to_string())
                    }),
                };
                let result = result.map_err(|why| format!("{place}: {prefix}{why}"))?;
                results.push(format!("{prefix}{result}"));
            }
            found.push(format!("{} ({precision}, {})", results.join(", "), soc.name));
        }
        Ok(found.join("; "))
    })?
}

fn accepted(program: Program) -> Outcome<Program> {
    match program.problems() {
        [] => Ok(program),
        problems => Err(format!("the case is refused\n{}", problems.iter().format("\n"))),
    }
}

fn is_rejected(recorded: &Recorded, expected: &str) -> Outcome {
    let program = recorded.call.lower(REFERENCE);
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
