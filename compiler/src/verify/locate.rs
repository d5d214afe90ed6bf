//! Finds the few nodes of a graph that the vendor's library gets wrong.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_cpu::{Constants, run_part};
use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::{Array, Elements, Tensor};

use super::bench::{self, Bench, Expected, Trial, given_up};
use super::judge::Errors;
use super::region::{Region, all_steps};
use crate::seeded::Random;
use crate::simulate::{FP16_MAX, Simulation, mapped};
use crate::{Error, Program};

/// A region with more nodes is not thinned out one node at a time.
const MOST_THINNED: usize = 24;
/// How often the simulation runs with other roundings, to see what chance can do.
const CHANCES: u64 = 4;

/// Nodes that go wrong together, each as its first output, the likeliest culprit first.
pub(crate) type Suspects = Vec<Tensor>;

impl Bench<'_> {
    /// For outputs that rounding does not explain. Gives `None` if no node is at fault, and small
    /// differences have only added up, or have tipped a comparison.
    pub fn locate_mismatch(
        &mut self,
        program: &Program,
        sample: &[Array],
        expected: &Expected,
        emulated: &[Array],
    ) -> Result<Option<Suspects>, Error> {
        let Some(probe) = Probe::run(self, program, sample)? else {
            return self.narrow(program, Trial::IsRight(sample)).map(Some);
        };
        if let Some(culprit) = probe.culprit(expected)? {
            return Ok(Some(with_producers(program, culprit)));
        }
        // Exposing a tensor keeps the library from fusing across it.
        let (real, exposed) = (expected.errors(emulated), expected.errors(&probe.outputs()));
        let chances =
            (0..CHANCES).map(|seed| probe.by_chance(seed)).collect::<Result<Vec<_>, _>>()?;
        let chances = chances.iter().map(|outputs| expected.errors(outputs)).collect_vec();
        let is_like_another = |(at, own): (usize, &Errors)| {
            let like = |other: &Vec<Errors>| Errors { simulated: other[at].emulated, ..*own };
            let others = chances.iter().chain((!own.are_gross()).then_some(&exposed));
            let mut rivals = others.map(like).chain([*own]);
            rivals.any(|errors| errors.are_explained(program.target().precision))
        };
        if real.iter().enumerate().all(is_like_another) {
            return Ok(None);
        }
        self.narrow(program, Trial::IsRight(sample)).map(Some)
    }

    /// For a program that fails `trial`: cuts nodes off its end, off its start and out of its middle,
    /// for as long as the rest still fails.
    pub fn narrow(&mut self, program: &Program, trial: Trial<'_>) -> Result<Suspects, Error> {
        let graph = &program.unquantized().graph;
        let mut fails = |steps: &[Tensor]| {
            Ok::<_, Error>(!self.passes(program, &Region::of(graph, steps), trial)?)
        };
        let mut steps = all_steps(graph);
        let kept = fewest(steps.len(), |count| fails(&steps[..count]))?;
        steps.truncate(kept);
        let kept = fewest(steps.len(), |count| fails(&steps[steps.len() - count..]))?;
        steps.drain(..steps.len() - kept);

        let Some(&last) = steps.last() else { return Ok(steps) };
        let cone = Region { outputs: vec![last], ..Region::of(graph, &steps) }.steps(graph);
        if cone.len() < steps.len() && fails(&cone)? {
            steps = cone;
        }
        for at in (1..steps.len() - 1).rev().take(MOST_THINNED) {
            let fewer = [&steps[..at], &steps[at + 1..]].concat();
            if fails(&fewer)? {
                steps = fewer;
            }
        }
        let moves_data = |step: &Tensor| graph.producer(*step).is_some_and(|it| it.op.moves_data());
        Ok(steps.into_iter().rev().sorted_by_key(moves_data).collect())
    }
}

/// A count, of at least one, at which `holds` begins to. It is known to hold at `most`.
fn fewest(
    most: usize,
    mut holds: impl FnMut(usize) -> Result<bool, Error>,
) -> Result<usize, Error> {
    let (mut too_few, mut enough) = (0, most);
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if holds(middle)? { enough = middle } else { too_few = middle }
    }
    Ok(enough)
}

/// The node of the unquantized graph that gives `tensor`, or else the one that it is converted
/// for. The library may have fused it with the nodes before, so those follow.
fn with_producers(program: &Program, tensor: Tensor) -> Suspects {
    let (graph, unquantized) = (&program.graph, &program.unquantized().graph);
    let is_original = |tensor: &Tensor| tensor.0 < unquantized.values.len();
    let reader = |&tensor: &Tensor| {
        let mut nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
        nodes.find(|node| node.operands().contains(&tensor)).map(|node| node.outputs[0])
    };
    let source = |&tensor: &Tensor| graph.producer(tensor)?.operands().next();
    let own = std::iter::successors(Some(tensor), reader).find(is_original);
    let own = own.or_else(|| std::iter::successors(Some(tensor), source).find(is_original));
    let node = own.and_then(|own| unquantized.producer(own));
    let tensors = own.into_iter().chain(node.into_iter().flat_map(Node::operands));
    let computed = tensors.filter(|&it| !unquantized[it].is_constant);
    computed.filter_map(|it| Some(unquantized.producer(it)?.outputs[0])).unique().collect()
}

/// One run of the emulator in which every tensor is an output.
struct Probe<'p> {
    program: &'p Program,
    inputs: Vec<Array>,
    values: HashMap<Tensor, Array>,
}

impl<'p> Probe<'p> {
    /// `None` if the library gives up on that graph.
    fn run(
        bench: &mut Bench<'_>,
        program: &'p Program,
        sample: &[Array],
    ) -> Result<Option<Self>, Error> {
        let (graph, inputs) = (&program.graph, program.device_inputs(sample)?);
        let results = graph.live_nodes().into_iter().flat_map(|id| graph[id].outputs.clone());
        // Floats beside a conversion are only the model's own inputs and outputs in other shapes.
        let reshaped = crate::device::reshaped_ends(graph).into_values().collect_vec();
        let is_held = |tensor: &Tensor| !reshaped.contains(tensor);
        let outputs =
            graph.outputs.iter().copied().chain(results.filter(is_held)).unique().collect_vec();
        let exposing = Graph { outputs: outputs.clone(), ..graph.clone() };
        let emulated = given_up(program.emulate(bench.worker, bench.soc, &exposing, &[&inputs]))?;
        bench.worker.restart()?;
        Ok(emulated.ok().map(|mut arrays| {
            let values = outputs.into_iter().zip(arrays.remove(0));
            let values = values.chain(graph.inputs.iter().copied().zip(inputs.clone())).collect();
            Self { program, inputs, values }
        }))
    }

    fn outputs(&self) -> Vec<Array> {
        self.program.graph.outputs.iter().map(|output| self.values[output].clone()).collect()
    }

    fn simulation(&self) -> Simulation<'p> {
        Simulation::new(&self.program.graph, self.program.target())
    }

    /// The first wrong result that spoils the outputs. Others may be wrong and do no harm.
    fn culprit(&self, expected: &Expected) -> Result<Option<Tensor>, Error> {
        let (graph, simulation) = (&self.program.graph, self.simulation());
        let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
        let wrong = nodes.flat_map(|node| self.wrong_results(&simulation, node)).collect_vec();
        let spoil_outputs = |count: usize| {
            let faults: HashMap<_, _> =
                wrong[..count].iter().map(|(it, exact)| (*it, exact)).collect();
            let outputs = simulation.outputs(&self.inputs, |tensor, array| {
                if let Some(exact) = faults.get(&tensor) {
                    *array = with_error(array, &self.values[&tensor], exact);
                }
            });
            let precision = self.program.target().precision;
            // A wrong index may be out of range, which the CPU refuses.
            Ok(outputs.map_or(true, |it| {
                !expected.errors(&it).iter().all(|it| it.are_explained(precision))
            }))
        };
        if wrong.is_empty() || !spoil_outputs(wrong.len())? {
            return Ok(None);
        }
        Ok(Some(wrong[fewest(wrong.len(), spoil_outputs)? - 1].0))
    }

    /// Each result that the node's inputs on the emulator do not explain, with its exact values.
    fn wrong_results(&self, simulation: &Simulation<'_>, node: &Node) -> Vec<(Tensor, Array)> {
        let graph = &self.program.graph;
        let given = |tensor| self.values.get(&tensor).filter(|_| !node.outputs.contains(&tensor));
        let mut overflows = false;
        let exact =
            run_part(&mut Constants::passing(graph), &node.outputs, given, |tensor, array| {
                // What the HTP makes of a value beyond fp16 is not specified.
                overflows |= graph[tensor].encoding.is_none()
                    && !graph[tensor].is_constant
                    && is_beyond_fp16(array);
                if graph[tensor].is_constant || graph.inputs.contains(&tensor) {
                    *array = simulation.round(tensor, array);
                }
            });
        let reads_floats = node.operands().any(|operand| graph[operand].ty.dtype.is_float());
        let is_wrong = |(tensor, exact): &(Tensor, Array)| {
            self.values.get(tensor).is_some_and(|emulated| {
                let encoding = graph[*tensor].encoding.as_ref();
                let simulated = simulation
                    .round(*tensor, &encoding.map_or(exact.clone(), |it| it.round(exact)));
                let errors = bench::errors_at(graph, *tensor, [emulated, &simulated], exact);
                !errors.are_explained_locally(reads_floats)
            })
        };
        let exact = exact.ok().filter(|_| !overflows).unwrap_or_default();
        node.outputs.iter().copied().zip(exact).filter(is_wrong).collect()
    }

    /// The simulation's outputs if each value may round to either of its neighbours.
    fn by_chance(&self, seed: u64) -> Result<Vec<Array>, Error> {
        let (graph, simulation, mut random) =
            (&self.program.graph, self.simulation(), Random::new(seed));
        Ok(simulation.outputs(&self.inputs, |tensor, array| {
            if graph.producer(tensor).is_some_and(|it| !it.op.moves_data())
                && !graph[tensor].is_constant
            {
                let mut moved =
                    |it: f32| it + (random.uniform() as f32 - 0.5) * simulation.step(tensor, it);
                *array =
                    mapped(array, |value| if value.is_finite() { moved(value) } else { value });
            }
        })?)
    }
}

fn is_beyond_fp16(array: &Array) -> bool {
    matches!(array.elements(), Elements::Floats(floats) if floats.iter().any(|it| it.is_nan() || it.abs() > FP16_MAX))
}

/// `array`, made as wrong as `emulated` is against `exact`.
fn with_error(array: &Array, emulated: &Array, exact: &Array) -> Array {
    let (Elements::Floats(emulated), Elements::Floats(exact)) =
        (emulated.elements(), exact.elements())
    else {
        return emulated.clone();
    };
    let mut errors = emulated.iter().zip(exact.iter()).map(|(emulated, exact)| emulated - exact);
    mapped(array, |value| value + errors.next().unwrap_or(0.0))
}
