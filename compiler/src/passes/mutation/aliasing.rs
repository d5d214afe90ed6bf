//! Decides which results share memory with an argument.
//!
//! A schema's `Tensor(a)` only says that they may. Ops that pick or reorder elements always do.
//! Those that keep the elements in order copy them when they must, which the strides then show.

use std::collections::HashMap;

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::aten::{Graph, Node, Value, ValueId};
use qnnspec_graph::{Arg, Builder, Form, Tensor};

use crate::passes::lowering::Spec;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// The same elements in the same shape.
    Identical,
    View,
    Uncertain,
}

/// The argument that the results may share memory with. An op that can return its first argument
/// without a mark in its schema says so by having a `write_back`.
pub(super) fn viewed_argument(node: &Node, spec: &Spec) -> Option<usize> {
    let unmarked = spec.def.write_back.and(spec.schema.arguments.first());
    let argument = spec.schema.viewed().or(unmarked).filter(|_| spec.form != Form::Copy)?;
    spec.position(node, &argument.name)
}

/// The results of `node` that share the memory of its `argument`, each after its position and the
/// tensor that it views. If the argument is a list, each result views the item at its position.
pub(super) fn views(
    scratch: &Builder,
    model: &Graph,
    node: &Node,
    spec: &Spec,
    argument: usize,
) -> Vec<(usize, ValueId, ValueId, Sharing)> {
    // Such a copy leaves no mark in the strides.
    let forces_copy = |(name, value): &(String, Arg<_>)| {
        spec.def.copies_if == Some(name) && value.as_number().is_some_and(|flag| flag.is_nonzero())
    };
    if node.args.iter().any(forces_copy) {
        return Vec::new();
    }
    let stand_in = |id: ValueId| scratch.input("", model[id].ty.clone());
    let inputs: HashMap<ValueId, Tensor> = node.operands().map(|id| (id, stand_in(id))).collect();
    let tensor = |id| inputs.get(&id).copied().unwrap_or_else(|| stand_in(id));
    let lowered = spec.lower(scratch, node, &tensor).unwrap_or_default();
    let view = |(position, &result): (usize, &Option<ValueId>)| {
        let viewed = match &node.args[argument].1 {
            Arg::List(items) => items.get(position)?,
            lone => lone,
        };
        let (&Arg::Tensor(viewed), Some(result)) = (viewed, result) else { return None };
        let in_order =
            lowered.get(position).is_some_and(|&it| unreshaped(scratch, it) == tensor(viewed));
        Some((position, viewed, result, sharing(&model[viewed], &model[result], in_order)?))
    };
    node.results.iter().enumerate().filter_map(view).collect()
}

fn unreshaped(b: &Builder, mut tensor: Tensor) -> Tensor {
    while let Some(qnn::Reshape { input, .. }) = b.producer(tensor) {
        tensor = input;
    }
    tensor
}

/// `None` for a copy.
fn sharing(parent: &Value, result: &Value, in_order: bool) -> Option<Sharing> {
    if parent.ty.dtype != result.ty.dtype {
        return None;
    }
    match (addresses(parent), addresses(result)) {
        _ if !in_order => Some(Sharing::View),
        (None, _) | (_, None) => Some(Sharing::Uncertain),
        (before, after) if before != after => None,
        _ if parent.ty == result.ty => Some(Sharing::Identical),
        _ => Some(Sharing::View),
    }
}

/// Where the elements lie, in a form that is the same for every shape: an offset, and the fewest
/// pairs of a size and a stride.
fn addresses(value: &Value) -> Option<(i64, Vec<(i64, i64)>)> {
    let memory = value.memory.as_ref()?;
    let axes = value.ty.shape.iter().map(|&size| size as i64).zip(memory.strides.iter().copied());
    let runs = axes.filter(|&(size, _)| size != 1).coalesce(|outer, inner| {
        let adjoins = inner.0.checked_mul(inner.1) == Some(outer.1);
        if adjoins { Ok((outer.0 * inner.0, inner.1)) } else { Err((outer, inner)) }
    });
    Some((memory.offset, runs.collect()))
}
