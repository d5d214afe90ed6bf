//! What `qnnspec-debugger` needs of a program. It is no part of the stable API.

use qnnspec_graph::qnn::Graph;
use qnnspec_graph::vocab::{Override, Soc};
use qnnspec_graph::{Array, Registry, Tensor};
use qnnspec_htp::Worker;

pub use crate::quantize::{Extents, real_range};
use crate::{Error, Program, lower_mixed};

/// The program as it was before it got its encodings. Tensors have the same ids in both.
pub fn unquantized(program: &Program) -> &Program {
    program.unquantized.as_deref().unwrap_or(program)
}

pub fn registry(program: &Program) -> &Registry {
    &program.registry
}

pub fn overrides(program: &Program) -> &[Override] {
    &program.overrides
}

/// The same model for the same target, with other overrides.
pub fn lowered_with(program: &Program, overrides: &[Override]) -> Program {
    lower_mixed(&program.source, &program.registry, program.target, overrides)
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
    program.emulate(worker, soc, &Graph { outputs, ..program.graph.clone() }, samples)
}
