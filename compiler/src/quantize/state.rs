//! State stays in codes, with one encoding for its read and its write. So an entry that is only
//! carried from call to call is never rounded again.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::{Encoding, Port};
use qnnspec_graph::vocab::Constraint;

use super::range::Range;
use super::transfer::moved_inputs;
use super::{Plan, Step};
use crate::{Error, Program};

impl Plan<'_> {
    /// The input and the output of each state.
    pub(super) fn state(&self) -> impl Iterator<Item = (Tensor, Tensor)> {
        let model = &self.lowering.model;
        let inputs = self.graph.inputs[model.arguments().len()..].iter().copied();
        inputs.zip(self.graph.outputs[model.results().len()..].iter().copied())
    }

    /// For each state: its input, the tensors that carry its entries unchanged, and its output.
    pub(super) fn carriers(&self) -> Vec<Vec<Tensor>> {
        let edges =
            self.steps.iter().flat_map(|step| carried(step).map(|it| (it, step.node.outputs[0])));
        let edges = edges.collect_vec();
        let path = |(input, output): (Tensor, Tensor)| {
            let (mut after, mut before) = (HashSet::from([input]), HashSet::from([output]));
            edges.iter().for_each(|(from, to)| after.extend(after.contains(from).then_some(to)));
            edges
                .iter()
                .rev()
                .for_each(|(from, to)| before.extend(before.contains(to).then_some(from)));
            let between = (&after & &before).into_iter().sorted();
            [input].into_iter().chain(between).chain([output]).unique().collect()
        };
        self.state().map(path).collect()
    }
}

/// The inputs that a step moves, or selects from.
fn carried<'a>(step: &'a Step<'_>) -> impl Iterator<Item = Tensor> + 'a {
    let is_selected =
        |port: &Port| step.constraints(*port).any(|it| matches!(it, Constraint::ClipsTo(_)));
    moved_inputs(step)
        .chain(step.node.op.ports().filter(is_selected).flat_map(|it| step.node.tensors_at(it)))
}

/// Gives each state that the programs share an encoding that holds what any of them has there.
pub(crate) fn align(mut programs: Vec<&mut Program>) -> Result<(), Error> {
    let mut common: BTreeMap<String, Encoding> = BTreeMap::new();
    for program in &programs {
        let (model, graph) = (program.model(), &program.graph);
        for (id, at, _) in program.state_ends().filter(|(id, ..)| model.shared.contains(id)) {
            let Some(own) = &graph[graph.inputs[at]].encoding else { continue };
            let known =
                common.entry(model[id].stored_name().to_owned()).or_insert_with(|| own.clone());
            if known != own {
                let is_symmetric =
                    [own, known].iter().any(|it| it.zero_point == 1 << (it.bits - 1));
                *known = Range::of(own).hull(Range::of(known)).encoding(known.bits, is_symmetric);
            }
        }
    }
    for program in programs.iter_mut().filter(|it| !it.model().shared.is_empty()) {
        let Some(before) = program.quantized_from.clone() else { continue };
        let (plan, model) = (Plan::of(&before.program), before.program.model());
        let fixed = plan.steps.iter().filter(|it| it.fixed(Port::Output(0)).is_some());
        let fixed: HashSet<_> = fixed.map(|it| it.node.outputs[0]).collect();
        let mut encodings: HashMap<_, _> = before.encodings.clone();
        for (id, carriers) in model.state_inputs().iter().zip(plan.carriers()) {
            let Some(encoding) =
                common.get(model[*id].stored_name()).filter(|_| model.shared.contains(id))
            else {
                continue;
            };
            let is_free = |it: &Tensor| {
                !fixed.contains(it)
                    && plan.activations.get(it).is_none_or(|it| it.bits == encoding.bits)
            };
            encodings.extend(carriers.into_iter().filter(is_free).map(|it| (it, encoding.clone())));
        }
        **program = before.program.clone().with_encodings(encodings, before.refined.clone())?;
    }
    Ok(())
}
