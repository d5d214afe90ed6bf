//! Post-training quantization, which knows no op: it reads the specs' constraints and rows.
//!
//! [`Calibrator`] records what each tensor holds. [`classes`] turns that into one encoding for
//! each, shared wherever a constraint asks for it and neither side is the worse. [`apply`] then
//! makes every node legal whatever those encodings are, by converting its inputs, so encodings
//! that a user edited are as safe as calibrated ones.
//!
//! At [`full`] effort, channels are first equalized, and the weights are then fitted to the samples.

mod apply;
pub(crate) mod blocks;
mod calibrate;
mod clamps;
mod classes;
mod clipping;
mod edges;
mod encodings;
mod equalize;
mod extents;
mod feedback;
mod fitting;
pub(crate) mod full;
mod given;
mod histogram;
mod joins;
mod layer;
mod migrate;
mod precedents;
mod range;
mod reach;
mod refined;
mod restating;
mod scaling;
mod screening;
pub(crate) mod state;
mod transfer;
mod trials;
mod weights;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub use calibrate::Calibrator;
pub use encodings::Encodings;
pub use extents::{Extents, real_range};
pub use histogram::RangeMethod;
pub(crate) use precedents::{Precedents, fingerprint};
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::{Encoding, Graph, Node, NodeId, Port, Source};
use qnnspec_graph::vocab::Constraint;
pub(crate) use refined::Refined;
pub(crate) use screening::Screening;

use crate::passes::judge;
use crate::program::{Lowering, Unquantized};
use crate::{Error, Pass, Program};

impl Program {
    /// Whether some node is quantized, and [`Program::quantize`] is still to be called.
    pub fn needs_encodings(&self) -> bool {
        self.quantized_from.is_none() && !Plan::of(self).activations.is_empty()
    }

    /// Gives each quantized tensor its encoding, with conversions where the HTP needs them.
    ///
    /// Encodings that an earlier release saved serve too, even where it lowered the model otherwise.
    pub fn quantize(&self, encodings: &Encodings) -> Result<Self, Error> {
        Ok(migrate::quantize(self, encodings)?.0)
    }

    /// As [`Program::quantize`], with the nodes whose inner encodings had to be estimated.
    pub(crate) fn quantize_noting(
        &self,
        encodings: &Encodings,
    ) -> Result<(Self, Vec<String>), Error> {
        migrate::quantize(self, encodings)
    }

    fn with_encodings(
        self,
        encodings: HashMap<Tensor, Encoding>,
        refined: Refined,
    ) -> Result<Self, Error> {
        let (graph, fired) = apply::run(&Plan::of(&self), &encodings, &refined)?;
        let problems = self.lowering.explain(judge::run_encoded(&graph, self.lowering.target));
        Ok(Self {
            graph,
            problems,
            lowering: self.lowering.clone(),
            traces: self.traces.clone(),
            fired_rules: &self.fired_rules | &fired,
            unscaled: None,
            quantized_from: Some(Arc::new(Unquantized { program: self, encodings, refined })),
        })
    }

    fn check_is_quantizable(&self) -> Result<(), Error> {
        if self.lowering.last != Pass::Legalize || self.quantized_from.is_some() {
            return Err(Error::Target(
                "only a model that was lowered to the end can be quantized, and only once".into(),
            ));
        }
        crate::execute::refuse_if_any(self.problems())
    }
}

/// Which tensors of a legal graph are quantized, and how wide.
struct Plan<'p> {
    lowering: &'p Lowering,
    graph: &'p Graph,
    steps: Vec<Step<'p>>,
    /// The tensors that are not constant, and that some node writes or reads quantized.
    activations: BTreeMap<Tensor, Activation>,
}

struct Activation {
    /// Its name in a file of encodings.
    name: String,
    bits: u8,
}

/// A live node.
struct Step<'p> {
    id: NodeId,
    node: &'p Node,
    /// The width at each port that is quantized.
    bits: HashMap<Port, u8>,
}

impl<'p> Plan<'p> {
    fn of(program: &'p Program) -> Self {
        let graph = &program.graph;
        let step = |id: NodeId| {
            let node = &graph[id];
            let row = judge::row(graph, node, program.lowering.target);
            let bits = |port| Some((port, judge::row_type(node, row?, port).quantized_bits()?));
            Step { id, node, bits: node.op.ports().filter_map(bits).collect() }
        };
        let steps: Vec<Step<'p>> = graph.live_nodes().into_iter().map(step).collect();

        // A tensor has the width that it is written in, or else the most that it is read in.
        let mut widths: BTreeMap<Tensor, (bool, u8)> = BTreeMap::new();
        for (port, tensor, bits) in steps.iter().flat_map(Step::quantized) {
            let own = (matches!(port, Port::Output(_)), bits);
            widths.entry(tensor).and_modify(|known| *known = own.max(*known)).or_insert(own);
        }
        // A returned constant is an activation, whatever a layer that reads it makes of it.
        widths.retain(|&tensor, (_, bits)| !graph[tensor].is_constant || [8, 16].contains(bits));
        // An input that is only returned is quantized too, since some SoCs cannot copy floats.
        if let Some(bits) = program.lowering.target.precision.activations().quantized_bits() {
            let returned = graph.outputs.iter().filter(|&&output| {
                graph[output].ty.dtype.is_float() && graph[output].ty.numel() > 0
            });
            for &output in returned
                .filter(|&&output| graph[output].is_constant || graph.producer(output).is_none())
            {
                widths.entry(output).or_insert((false, bits));
            }
        }
        widths.retain(|&tensor, _| !graph[tensor].is_constant || graph.outputs.contains(&tensor));

        let mut counts: HashMap<String, usize> = HashMap::new();
        let activation = |(tensor, (_, bits)): (Tensor, (bool, u8))| {
            let stem = match (&graph[tensor].source, graph.producer(tensor)) {
                (Source::Input(name), _) => name.clone(),
                (_, Some(node)) => format!(
                    "{}/{}",
                    node.origin.node.map_or("", |id| &program.lowering.model[id].name),
                    node.op.name
                ),
                _ => "/constant".to_owned(),
            };
            let count = counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
            (
                tensor,
                Activation {
                    name: if *count == 1 { stem } else { format!("{stem}#{count}") },
                    bits,
                },
            )
        };
        let activations = widths.into_iter().map(activation).collect();
        Self { lowering: &program.lowering, graph, steps, activations }
    }
}

impl Step<'_> {
    /// Each quantized tensor, with its port and its width there.
    fn quantized(&self) -> impl Iterator<Item = (Port, Tensor, u8)> {
        judge::tensors(self.node)
            .filter_map(|(port, tensor)| Some((port, tensor, *self.bits.get(&port)?)))
    }

    fn constraints(&self, port: Port) -> impl Iterator<Item = Constraint<Port>> {
        self.node
            .op
            .quant
            .iter()
            .filter(move |(own, _)| *own == port)
            .map(|&(_, constraint)| constraint)
    }

    /// The one encoding that a port can have, if its spec or the model fixes that.
    fn fixed(&self, port: Port) -> Option<Encoding> {
        let bits = *self.bits.get(&port)?;
        let given = given::of_activation(self.node, bits).filter(|_| port == Port::Output(0));
        given.or_else(|| {
            self.constraints(port).find_map(|constraint| fixed_encoding(&constraint, bits))
        })
    }

    /// Whether an unsigned tensor at this port must have its zero in the middle.
    fn is_symmetric(&self, port: Port) -> bool {
        let own = self.bits.get(&port).copied();
        self.constraints(port).any(|constraint| match constraint {
            Constraint::Symmetric { bits } => bits.is_none() || bits == own,
            Constraint::Weight { .. } => true,
            _ => false,
        })
    }

    /// The sets of quantized ports that must have one encoding. A lone port is in none.
    fn shared_ports(&self) -> Vec<Vec<Port>> {
        let mut sets: Vec<Vec<Port>> = Vec::new();
        for &(port, constraint) in self.node.op.quant {
            if let Constraint::SameAs(other) = constraint
                && self.bits.contains_key(&port)
            {
                let mut joined = vec![port, other];
                joined.extend(
                    sets.extract_if(.., |set| set.contains(&port) || set.contains(&other))
                        .flatten(),
                );
                joined.sort();
                joined.dedup();
                sets.push(joined);
            }
        }
        sets
    }
}

fn fixed_encoding<P>(constraint: &Constraint<P>, width: u8) -> Option<Encoding> {
    match *constraint {
        Constraint::Fixed { bits, scale, zero_point } if bits == width => {
            Some(Encoding::unsigned(bits, scale as f32, zero_point as i32))
        }
        _ => None,
    }
}
