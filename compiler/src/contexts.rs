//! The context binaries of one program, and a call through all of them.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use qnnspec_graph::vocab::Soc;
use qnnspec_graph::{Array, Tensor};
use qnnspec_htp::{Compiled, Latency, Stats, Worker};

use crate::device::{Device, decode_outputs, encode_inputs};
use crate::parts::{Part, Slot};
use crate::tensors::raw;
use crate::{Error, Program};

/// There is at least one part.
pub(crate) struct Contexts {
    pub parts: Vec<(Part, Compiled)>,
}

/// The data of one call's inputs, and of what has been computed from them.
type Buffers = HashMap<Slot, Vec<u8>>;

impl Contexts {
    pub fn new(program: &Program, worker: &mut Worker, soc: &Soc) -> Result<Self, Error> {
        let options = program.compilable(soc)?;
        let compile = |part: Part| {
            let device = Device::new(&part.cut_from(&program.graph), program.model())?;
            Ok::<_, Error>((part, worker.compile(&device.graph, &device.weights, &options)?))
        };
        Ok(Self { parts: program.parts().into_iter().map(compile).try_collect()? })
    }

    pub fn binaries(&self) -> impl Iterator<Item = &[u8]> {
        self.parts.iter().map(|(_, compiled)| &compiled.binary[..])
    }

    pub fn stats(&self) -> Stats {
        let (all, mut total) = (self.parts.iter().map(|(_, it)| it.stats), self.parts[0].1.stats);
        total.cycles = all.clone().map(|it| it.cycles).sum();
        total.uncosted_kernels = all.clone().map(|it| it.uncosted_kernels).sum();
        total.vendor_seconds = all.map(|it| it.vendor_seconds).sum();
        total
    }

    /// For each sample, which has its state, the outputs in the shapes that the graph gives.
    pub fn run(
        &self,
        program: &Program,
        worker: &mut Worker,
        samples: &[Vec<Array>],
    ) -> Result<Vec<Vec<Array>>, Error> {
        self.run_in_place(program, worker, samples, &[])
    }

    /// `in_place` are the pairs of an input and an output that have one buffer.
    fn run_in_place(
        &self,
        program: &Program,
        worker: &mut Worker,
        samples: &[Vec<Array>],
        in_place: &[(Slot, Slot)],
    ) -> Result<Vec<Vec<Array>>, Error> {
        let graph = &program.graph;
        let mut all: Vec<_> = samples.iter().map(|it| buffers(program, it)).try_collect()?;
        for (part, compiled) in &self.parts {
            let [inputs, outputs] = [&part.inputs, &part.outputs].map(|it| Slot::filled(it, graph));
            let position = |slots: &[Slot], slot| slots.iter().position(|it| it == slot);
            let pairs = in_place
                .iter()
                .filter_map(|(a, b)| position(&inputs, a).zip(position(&outputs, b)));
            let sets = all.iter().map(|own| inputs.iter().map(|it| own[it].clone()).collect());
            let results =
                worker.run_in_place(compiled, &sets.collect_vec(), &pairs.collect_vec())?;
            izip!(&mut all, results)
                .for_each(|(own, data)| own.extend(izip!(outputs.clone(), data)));
        }
        let outputs = |mut own: Buffers| {
            decode_outputs(
                graph,
                (0..graph.outputs.len()).filter_map(|at| own.remove(&Slot::Output(at))).collect(),
            )
        };
        Ok(all.into_iter().map(outputs).collect())
    }

    /// The sum of its parts' latencies.
    pub fn time(
        &self,
        program: &Program,
        worker: &mut Worker,
        sample: &[Array],
    ) -> Result<Latency, Error> {
        let (graph, mut buffers, mut total) =
            (&program.graph, buffers(program, sample)?, None::<Latency>);
        for (at, (part, compiled)) in self.parts.iter().enumerate() {
            let set =
                Slot::filled(&part.inputs, graph).iter().map(|it| buffers[it].clone()).collect();
            let mut own = worker.time(compiled, &set)?;
            own.median_ms += total.map_or(0.0, |it| it.median_ms);
            own.fastest_ms += total.map_or(0.0, |it| it.fastest_ms);
            total = Some(own);
            if at + 1 < self.parts.len() {
                let results = worker.run_compiled(compiled, &[set])?.remove(0);
                buffers.extend(izip!(Slot::filled(&part.outputs, graph), results));
            }
        }
        Ok(total.expect("there is a part"))
    }

    /// For each state, whether it needs two buffers that take turns.
    ///
    /// The library does not know that an output is an input's memory, so it may write before it has
    /// read. It is free to do so where the new value does not come from the old. For the rest, a
    /// `trial` of a sample and its outputs shows whether it does.
    pub fn swapped_state(
        &self,
        program: &Program,
        worker: &mut Worker,
        trial: Option<(&Vec<Array>, &Vec<Array>)>,
    ) -> Result<Vec<bool>, Error> {
        let (graph, model) = (&program.graph, program.model());
        let reached = |roots: &[Tensor]| graph.reachable(roots, |it| !it.is_constant);
        let is_read = reached(&graph.outputs);
        let is_unordered = |(_, input, output): (_, usize, usize)| {
            let old = graph.inputs[input].0;
            let writer =
                self.parts.iter().position(|it| it.0.outputs.contains(&Slot::Output(output)));
            let reader =
                self.parts.iter().rposition(|it| it.0.inputs.contains(&Slot::Input(input)));
            is_read[old] && (reader > writer || !reached(&graph.outputs[output..=output])[old])
        };
        let unordered = program.state_ends().map(is_unordered).collect_vec();
        // Another method would not know whose turn it is.
        let own = model.state_inputs().iter().map(|it| !model.shared.contains(it)).collect_vec();
        let choices = [unordered.clone(), own.clone()];
        for swapped in choices.into_iter().filter(|_| izip!(&unordered, &own).all(|(a, b)| a <= b))
        {
            let kept =
                izip!(program.state_ends(), &swapped).filter(|(_, is_swapped)| !**is_swapped);
            let kept = kept
                .map(|((_, input, output), _)| (Slot::Input(input), Slot::Output(output)))
                .collect_vec();
            let Some((sample, expected)) = trial.filter(|_| !kept.is_empty()) else {
                return Ok(swapped);
            };
            let outputs =
                self.run_in_place(program, worker, std::slice::from_ref(sample), &kept)?;
            if outputs[0].iter().map(raw::encode).eq(expected.iter().map(raw::encode)) {
                return Ok(swapped);
            }
        }
        let names =
            model.shared.iter().map(|&it| format!("`{}`", model[it].stored_name())).join(", ");
        Err(Error::Target(format!(
            "`{}` may overwrite state that it shares with other methods ({names}) before it has read it; \
             compile it into a file of its own, or pass that state as an input and an output",
            model.method()
        )))
    }
}

fn buffers(program: &Program, sample: &[Array]) -> Result<Buffers, Error> {
    let graph = &program.graph;
    let slots = Slot::filled(&Part::whole(graph).inputs, graph);
    Ok(izip!(slots, encode_inputs(graph, &program.device_inputs(sample)?)).collect())
}
