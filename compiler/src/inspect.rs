//! What the debugger and the test harness need of a program. It is no part of the stable API.

use qnnspec_graph::qnn::Graph;
use qnnspec_graph::vocab::{Override, Soc};
use qnnspec_graph::{Array, EquivalentForm, Registry, Tensor};
use qnnspec_htp::Worker;

pub use crate::measure::{MAX_DB, Pair, Sums, UNLIMITED, decibels};
use crate::passes::legalize::Workaround;
pub use crate::quantize::{Extents, real_range};
pub use crate::seeded::Random;
pub use crate::simulate::{FP16_MAX, Simulation, clamped};
pub use crate::verify::Errors;
use crate::{Error, Problem, Program};

/// The program as it was before it got its encodings. Tensors have the same ids in both.
pub fn unquantized(program: &Program) -> &Program {
    program.unquantized()
}

pub fn registry(program: &Program) -> &Registry {
    &program.lowering.registry
}

pub fn overrides(program: &Program) -> &[Override] {
    &program.lowering.overrides
}

/// Patterns are quoted, so that each stays text.
pub fn mixed_precision_file(overrides: &[Override]) -> String {
    let line = |Override { selector, pattern, precision, .. }: &Override| {
        format!("\n  - {{ {selector}: {}, precision: {precision} }}", serde_json::json!(pattern))
    };
    let empty = if overrides.is_empty() { " []" } else { "" };
    format!("overrides:{empty}{}\n", String::from_iter(overrides.iter().map(line)))
}

/// The same model for the same target, with other overrides.
pub fn lowered_with(program: &Program, overrides: &[Override]) -> Program {
    program.lowering.again(&program.lowering.registry, overrides)
}

/// The model's inputs, in the shapes that [`Program::graph`] takes.
pub fn device_inputs(program: &Program, inputs: &[Array]) -> Result<Vec<Array>, Error> {
    program.device_inputs(inputs)
}

/// For each sample, the graph's outputs on the emulator, and then the values of `exposed`. Those
/// are written by live nodes, and are not outputs already.
pub fn run_exposing(
    program: &Program,
    worker: &mut Worker,
    soc: &Soc,
    exposed: &[Tensor],
    samples: &[&[Array]],
) -> Result<Vec<Vec<Array>>, Error> {
    let outputs = [&program.graph.outputs, exposed].concat();
    let inputs: Vec<_> =
        samples.iter().map(|it| program.device_inputs(it)).collect::<Result<_, _>>()?;
    let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
    program.emulate(worker, soc, &Graph { outputs, ..program.graph.clone() }, &inputs)
}

/// The nodes that the vendor library fails on or gets wrong for this sample, the likeliest first.
pub fn locate(
    program: &Program,
    worker: &mut Worker,
    soc: &Soc,
    sample: &[Array],
) -> Result<Vec<Problem>, Error> {
    crate::verify::locate(program, worker, soc, sample)
}

/// Whether rounding explains the graph's `outputs` for this sample.
pub fn is_explained(program: &Program, sample: &[Array], outputs: &[Array]) -> Result<bool, Error> {
    let errors = crate::verify::Expected::of(program, sample)?.errors(outputs);
    Ok(errors.iter().all(|errors| errors.are_explained(program.target().precision)))
}

/// The program with the first node that `form` applies to in that form, as repair would make it.
pub fn in_form(program: &Program, form: &'static EquivalentForm) -> Option<Program> {
    let graph = &program.unquantized().graph;
    graph.live_nodes().into_iter().find_map(|id| {
        let workarounds = [Workaround::At(graph[id].outputs[0], form)];
        Some(program.reworked_with_encodings(registry(program), &workarounds, &[]).ok()??.0)
    })
}
