//! Runs a program, or a part of it, on the emulator and on the CPU, and compares the two.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::{Encoding, Graph};
use qnnspec_graph::vocab::Soc;
use qnnspec_graph::{Array, Tensor};
use qnnspec_htp::{self as htp, Worker};

use super::judge::Errors;
use super::region::Region;
use crate::measure::{Pair, UNLIMITED};
use crate::simulate::Simulation;
use crate::{Error, Program};

/// What it takes for a graph to pass.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Trial<'a> {
    Compiles,
    /// On this sample, which is in the model's order.
    Runs(&'a [Array]),
    IsRight(&'a [Array]),
}

pub(crate) struct Bench<'w> {
    pub worker: &'w mut Worker,
    pub soc: &'w Soc,
}

/// What a graph's outputs should be.
#[derive(Debug, Clone)]
pub(crate) struct Expected {
    pub exact: Vec<Array>,
    pub simulated: Vec<Array>,
    /// Those of the encodings that the outputs are converted from.
    steps: Vec<f32>,
}

impl Expected {
    /// Of the whole program, for a sample in the model's order.
    pub fn of(program: &Program, sample: &[Array]) -> Result<Self, Error> {
        let inputs = program.device_inputs(sample)?;
        let simulated =
            Simulation::new(&program.graph, program.target()).outputs(&inputs, |_, _| {})?;
        let Graph { outputs, .. } = &program.unquantized().graph;
        let steps = outputs.iter().map(|&output| step(&program.graph, output)).collect();
        let exact = qnnspec_cpu::run(&program.unquantized().graph, &inputs)?;
        Ok(Self { exact, simulated, steps })
    }

    pub fn errors(&self, emulated: &[Array]) -> Vec<Errors> {
        let each = |(emulated, simulated, exact, &step)| {
            errors([emulated, simulated], exact, UNLIMITED, step)
        };
        izip!(emulated, &self.simulated, &self.exact, &self.steps).map(each).collect()
    }
}

/// Of the emulator's and the simulation's values of `tensor`, within the limits of its encoding.
pub(crate) fn errors_at(graph: &Graph, tensor: Tensor, both: [&Array; 2], exact: &Array) -> Errors {
    let limits = graph[tensor].encoding.as_ref().map_or(UNLIMITED, Encoding::limits);
    errors(both, exact, limits, step(graph, tensor))
}

fn errors(both: [&Array; 2], exact: &Array, limits: [f32; 2], step: f32) -> Errors {
    let [emulated, simulated] = both.map(|it| Pair::new(it, exact, exact, limits).sums());
    Errors { emulated, simulated, step }
}

fn step(graph: &Graph, tensor: Tensor) -> f32 {
    graph[tensor].encoding.as_ref().map_or(0.0, Encoding::step)
}

/// The simulation's values of some tensors of a program.
pub(crate) fn simulated(
    program: &Program,
    sample: &[Array],
    tensors: &[Tensor],
) -> Result<Vec<Array>, Error> {
    let given: HashMap<_, _> =
        program.graph.inputs.iter().zip(program.device_inputs(sample)?).collect();
    let simulation = Simulation::new(&program.graph, program.target());
    Ok(simulation.run(tensors, |tensor| given.get(&tensor), |_, _| {})?)
}

/// Parts an error into that of a graph which the library gave up on, and any other.
pub(crate) fn given_up<T>(result: Result<T, Error>) -> Result<Result<T, htp::Error>, Error> {
    match result {
        Err(Error::Htp(error)) if error.is_about_graph() => Ok(Err(error)),
        other => other.map(Ok),
    }
}

impl Bench<'_> {
    /// Tries a region by itself, on the values that the simulation gives its inputs.
    pub fn passes(
        &mut self,
        program: &Program,
        region: &Region,
        trial: Trial<'_>,
    ) -> Result<bool, Error> {
        let graph = region.cut_from(program);
        let passes = match trial {
            Trial::Compiles => {
                given_up(program.emulate(self.worker, self.soc, &graph, &[]))?.is_ok()
            }
            Trial::Runs(sample) | Trial::IsRight(sample) => {
                let inputs = simulated(program, sample, &region.inputs)?;
                let emulated = program.emulate(self.worker, self.soc, &graph, &[&inputs]);
                match (given_up(emulated)?, trial) {
                    (Ok(outputs), Trial::IsRight(_)) => {
                        is_right(program, region, &graph, &inputs, &outputs[0])?
                    }
                    (outcome, _) => outcome.is_ok(),
                }
            }
        };
        if !passes {
            self.worker.restart()?;
        }
        Ok(passes)
    }
}

fn is_right(
    program: &Program,
    region: &Region,
    graph: &Graph,
    inputs: &[Array],
    emulated: &[Array],
) -> Result<bool, Error> {
    let simulated = Simulation::new(graph, program.target()).outputs(inputs, |_, _| {})?;
    let given: HashMap<_, _> = region.inputs.iter().zip(inputs).collect();
    let constants = &mut Constants::passing(&program.unquantized().graph);
    let exact = run_part(constants, &region.outputs, |it| given.get(&it).copied(), |_, _| {})?;
    let outputs = izip!(&region.outputs, emulated, &simulated, &exact).collect_vec();
    Ok(outputs.into_iter().all(|(&tensor, emulated, simulated, exact)| {
        let errors = errors_at(graph, tensor, [emulated, simulated], exact);
        errors.are_explained(program.target().precision)
            || (errors.step > 0.0 && errors.are_explained_locally(true))
    }))
}
