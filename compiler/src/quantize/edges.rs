//! Inputs and outputs that stay codes, so that the HTP need not convert them.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::Encoding;

use super::Plan;
use crate::passes::judge;
use crate::{End, Problem, Program};

impl Program {
    /// Names the inputs and outputs that were to be codes, and are floats.
    pub(crate) fn float_ends_warning(&self) -> Option<Problem> {
        if !self.lowering.formats.has_quantized_io {
            return None;
        }
        if self.quantized_from.is_none() {
            let message = "no tensor is quantized, so --quantized-io changes nothing";
            return Some(Problem::warning(message).with_fix("give a quantized --precision"));
        }
        let arguments = &self.graph.inputs[..self.model().arguments().len()];
        let values = arguments.iter().chain(&self.graph.outputs).map(|&it| &self.graph[it]);
        let ends = self.inputs().into_iter().chain(self.outputs());
        let floats = values.zip(ends).filter(|(value, _)| {
            value.ty.dtype.is_float() && value.ty.numel() > 0 && value.encoding.is_none()
        });
        let names = floats.filter_map(|(_, end)| end.name).map(|it| format!("`{it}`")).join(", ");
        (!names.is_empty()).then(|| {
            Problem::warning(format!("what the model reads or writes in floats stays so: {names}"))
        })
    }

    /// Says so if a repair has changed the dtype of an input or an output.
    pub(crate) fn changed_ends_warnings(&self, before: Vec<End>) -> Vec<Problem> {
        let warning = |(old, new): (End, End)| {
            let (name, old, new) = (new.name?, old.dtype?, new.dtype?);
            let message = format!("a repair has made `{name}` {new}, where it was {old}");
            (old != new).then(|| Problem::warning(message))
        };
        before
            .into_iter()
            .zip([self.inputs(), self.outputs()].concat())
            .filter_map(warning)
            .collect()
    }
}

/// The inputs that arrive as codes, as state always does. One that some node reads in floats would lose by that.
pub(super) fn coded_inputs(
    plan: &Plan<'_>,
    chosen: &HashMap<Tensor, Encoding>,
) -> Vec<(Tensor, Encoding)> {
    let in_floats = plan.steps.iter().flat_map(|step| {
        judge::tensors(step.node).filter(|(port, _)| !step.bits.contains_key(port))
    });
    let in_floats: HashSet<Tensor> = in_floats.map(|(_, tensor)| tensor).collect();
    let bits = plan.lowering.target.precision.activations().quantized_bits();
    let coded = |(input, unread): (Tensor, Option<Encoding>)| {
        let (ty, encoding) = (&plan.graph[input].ty, chosen.get(&input).cloned().or(unread));
        (ty.dtype.is_float() && ty.numel() > 0 && !in_floats.contains(&input))
            .then_some((input, encoding?))
    };
    let count = if plan.lowering.formats.has_quantized_io {
        plan.lowering.model.arguments().len()
    } else {
        0
    };
    // An input that nothing reads has no range, and any encoding serves.
    let arguments = plan.graph.inputs[..count]
        .iter()
        .map(|&it| (it, bits.map(|it| Encoding::unsigned(it, 1.0, 0))));
    let state = plan.state().map(|(input, output)| (input, chosen.get(&output).cloned()));
    arguments.chain(state).filter_map(coded).collect()
}
