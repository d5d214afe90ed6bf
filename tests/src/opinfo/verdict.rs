//! Runs one sample on both backends.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use qnnspec_compiler::{Error, Program};
use qnnspec_graph::vocab::{DType, Soc, Target};
use qnnspec_graph::{Arg, Array, Scalar};
use qnnspec_htp::Worker;

use super::samples::Sample;
use qnnspec_trial::compare::{FP16_MAX, Tolerance};
use qnnspec_trial::golden::Model;

/// A larger result can take the emulator minutes.
const MOST_ELEMENTS: usize = 1 << 20;

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Right,
    /// Right, against the reference whose inputs are rounded to fp16.
    Rounded,
    SetAside(Rule),
    Refused,
    Wrong,
    Crashed,
}

/// The only reasons for which a sample has no other verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Unrecorded,
    BeyondFp16,
    BeyondI32,
    Large,
}

impl Rule {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Unrecorded => "it needs complex, sparse or strided inputs or results",
            Self::BeyondFp16 => "an operand is NaN, infinite or beyond fp16",
            Self::BeyondI32 => "an integer is beyond 32 bits",
            Self::Large => "a result has over 2^20 elements, so only the CPU ran it",
        }
    }
}

pub struct Judged {
    pub verdict: Verdict,
    pub why: String,
    pub sample: String,
    pub dtype: DType,
    pub has_empty_tensor: bool,
}

type Finding = (Verdict, String);

pub fn judge(sample: &Sample, worker: &mut Worker, soc: &Soc, target: Target) -> Judged {
    let mut run = |model: &Model| {
        let run = || on_both(model, sample.rounded.as_ref(), worker, soc, target);
        panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or((Verdict::Crashed, "it panics".into()))
    };
    let (verdict, why) = match &sample.call {
        Err(why) => (Verdict::SetAside(Rule::Unrecorded), why.clone()),
        Ok(model) => match (run(model), with_weights(model).map(|model| run(&model))) {
            ((first, _), Some((second, why))) if second > first.max(Verdict::Refused) => {
                (second, format!("with weights, {why}"))
            }
            (finding, _) => finding,
        },
    };
    let (dtype, has_empty_tensor) = (sample.dtype, sample.has_empty_tensor());
    Judged { verdict, why, sample: sample.describe(), dtype, has_empty_tensor }
}

/// The model with each input but the first as a constant, for which specs have other rules.
fn with_weights(model: &Model) -> Option<Model> {
    let mut graph = model.graph.clone();
    let weights = (graph.inputs.len() > 1).then(|| graph.inputs.split_off(1))?;
    for (id, data) in weights.into_iter().zip(&model.inputs[1..]) {
        graph.values[id.0].constant = Some(Arc::new(data.clone()));
    }
    Some(Model { graph, inputs: model.inputs[..1].to_vec(), outputs: model.outputs.clone() })
}

fn on_both(
    model: &Model,
    rounded: Option<&Model>,
    worker: &mut Worker,
    soc: &Soc,
    target: Target,
) -> Finding {
    let program = crate::HARNESS.lower(model, target);
    match verdict_of(&program, model, rounded, worker, soc) {
        (verdict, why) if verdict >= Verdict::Wrong => {
            (verdict, format!("{why}\n{}", program.listing().to_string().trim_end()))
        }
        finding => finding,
    }
}

fn verdict_of(
    program: &Program,
    model: &Model,
    rounded: Option<&Model>,
    worker: &mut Worker,
    soc: &Soc,
) -> Finding {
    match program.run_cpu(&model.inputs).map(|own| Tolerance::CPU.judge(&own, &model.outputs)) {
        Ok(Ok(_)) | Err(Error::Refused(_)) => {}
        Ok(Err(why)) => return (Verdict::Wrong, format!("on cpu {why}")),
        Err(error) => return (Verdict::Crashed, format!("on cpu {error}")),
    }
    if let Some(problem) = program.problems().first() {
        return (Verdict::Refused, problem.message.clone());
    }
    if model.outputs.iter().any(|output| output.ty().numel() > MOST_ELEMENTS) {
        return (Verdict::SetAside(Rule::Large), String::new());
    }
    let outputs = match program.run_htp(worker, soc, &model.inputs) {
        Ok(outputs) => outputs,
        Err(Error::Input(why)) => return (Verdict::Refused, why),
        // Even a refusal by the vendor library, since `qnnspec check` had accepted the model.
        Err(error) => return (Verdict::Crashed, format!("on htp {error}")),
    };
    let Err(why) = Tolerance::HTP.judge(&outputs, &model.outputs) else {
        return (Verdict::Right, String::new());
    };
    // The HTP need not round a tie as PyTorch does, so it may be given the rounded inputs too.
    let against = |rounded: &Model| {
        Tolerance::HTP.judge(&outputs, &rounded.outputs).or_else(|why| {
            let inputs = &rounded.inputs[..model.inputs.len()];
            let outputs = program.run_htp(worker, soc, inputs).map_err(|_| why)?;
            Tolerance::HTP.judge(&outputs, &rounded.outputs)
        })
    };
    let why = match rounded.map(against) {
        Some(Ok(_)) => return (Verdict::Rounded, format!("on htp {why}")),
        Some(Err(why)) => format!("on htp, even with rounded inputs, {why}"),
        None => format!("on htp {why}"),
    };
    (beyond_the_htp(model).map_or(Verdict::Wrong, Verdict::SetAside), why)
}

/// Whether the sample has a number for which the HTP has no representation.
fn beyond_the_htp(model: &Model) -> Option<Rule> {
    let args = model.graph.nodes.iter().flat_map(|node| &node.args).map(|(_, arg)| arg);
    let elements = |arrays: &[Array]| arrays.iter().flat_map(Array::scalars).collect::<Vec<_>>();
    let (inputs, outputs) = (elements(&model.inputs), elements(&model.outputs));
    let mut operands = args.filter_map(Arg::as_number).chain(inputs);
    if operands.any(|it| matches!(it, Scalar::Float(x) if x.is_nan() || x.abs() > FP16_MAX)) {
        return Some(Rule::BeyondFp16);
    }
    let is_large = |it: &Scalar| matches!(*it, Scalar::Int(x) if i32::try_from(x).is_err());
    outputs.iter().any(is_large).then_some(Rule::BeyondI32)
}
