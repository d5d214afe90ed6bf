//! Restates a node in ranks that the HTP takes.

use std::ops::RangeInclusive;

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Layout, Node, Port, QnnOp};
use qnnspec_graph::vocab::{DType, MAX_HTP_RANK};
use qnnspec_graph::{Builder, Result, Tensor, TensorType};

use crate::axes::{
    Perm, Treatment, free_rank, laid_out, padded, regrouped_params, reshape, transpose, treatment,
};
use crate::draft::try_mapped;
use crate::passes::judge::ranks;

/// The most axes that it takes to move one axis of a tensor to another place.
const SPLIT_RANK: usize = 4;

/// The shape that stands for that of `ty` where no op says otherwise. Only an `f32` is sure to need
/// no cast.
pub(super) fn on_device(ty: &TensorType) -> Vec<usize> {
    let cast_rank = *qnn::Cast::def().inputs[0].rank.end();
    let most = if ty.dtype == DType::F32 { MAX_HTP_RANK } else { cast_rank };
    let shape = padded(&ty.shape, 1);
    let (merged, kept) = shape.split_at(1 + shape.len().saturating_sub(most));
    [&[merged.iter().product()], kept].concat()
}

pub(super) fn fit(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    within(b, node, allowed(node))?.map_or_else(|| pad_inputs(b, node), |fitted| Ok(Some(fitted)))
}

/// The node with `rank` axes, if it has another number and can have that.
pub(super) fn exactly(b: &Builder, node: &Node, rank: usize) -> Result<Option<Vec<Tensor>>> {
    if allowed(node).contains(&rank) { within(b, node, rank..=rank) } else { Ok(None) }
}

/// The ranks that the HTP takes at all the ports that follow the op's layout.
fn allowed(node: &Node) -> RangeInclusive<usize> {
    let is_laid_out =
        |&port: &Port| !matches!(port, Port::Input(at) if node.op.inputs[at].own_layout);
    let limits = node.op.ports().filter(is_laid_out).map(|port| ranks(node, port));
    limits.fold(1..=MAX_HTP_RANK, |all, own| {
        *all.start().max(own.start())..=*all.end().min(own.end())
    })
}

fn within(b: &Builder, node: &Node, ranks: RangeInclusive<usize>) -> Result<Option<Vec<Tensor>>> {
    let (min, max) = ranks.into_inner();
    let free_rank = free_rank(&b.graph(), node);
    let groups = free_rank.and_then(|rank| match rank {
        _ if rank > max => merged_axes(b, node, rank, max),
        _ if rank < min => {
            Some((rank..min).map(|_| Vec::new()).chain((0..rank).map(|axis| vec![axis])).collect())
        }
        _ => None,
    });
    if let Some((rank, groups)) = free_rank.zip(groups) {
        return regroup(b, node, rank, &groups).map(Some);
    }
    match b.producer(node.outputs[0]) {
        Some(qnn::Transpose { input, perm }) if perm.len() > max && max >= SPLIT_RANK => {
            Ok(Some(vec![split_transpose(b, input, &Perm::from_param(perm), max)?]))
        }
        _ => Ok(None),
    }
}

/// Gives an axis to inputs that have none, and all that are missing to those that broadcast.
fn pad_inputs(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    let inputs = try_mapped(node, |at, input| {
        let (def, shape) = (&node.op.inputs[at], b.ty(input).shape);
        let broadcasts = node.op.layout == Layout::Elementwise && !def.own_layout;
        let rank = if broadcasts { *def.rank.start() } else { 1 };
        if shape.len() < rank { reshape(b, input, &padded(&shape, rank)) } else { Ok(input) }
    })?;
    if inputs == node.inputs {
        return Ok(None);
    }
    let keeps_sizes = |new: &Vec<Tensor>| {
        new.iter().zip(&node.outputs).all(|(&new, &old)| b.numel(new) == b.numel(old))
    };
    Ok(b.emit(node.op, inputs, node.params.clone()).ok().filter(keeps_sizes))
}

/// The node on new axes, each of which is a group of its `rank` old ones.
fn regroup(b: &Builder, node: &Node, rank: usize, groups: &[Vec<usize>]) -> Result<Vec<Tensor>> {
    let shape = |tensor| {
        let old = padded(&b.ty(tensor).shape, rank);
        groups.iter().map(|group| size(&old, group)).collect_vec()
    };
    let inputs = try_mapped(node, |at, input| {
        if node.op.inputs[at].own_layout { Ok(input) } else { reshape(b, input, &shape(input)) }
    })?;
    let first = laid_out(node).next().unwrap_or(node.outputs[0]);
    b.emit(node.op, inputs, regrouped_params(node, groups, &shape(first)))
}

/// At most `max` groups of axes that the op can treat as one axis each. Leading axes merge first,
/// since the HTP vectorizes along the last.
fn merged_axes(b: &Builder, node: &Node, rank: usize, max: usize) -> Option<Vec<Vec<usize>>> {
    let tensors = laid_out(node).chain(node.outputs.iter().copied());
    let shapes = tensors.map(|tensor| padded(&b.ty(tensor).shape, rank)).collect_vec();
    let treatment = |group: &[usize]| treatment(node, group[0], shapes[0][group[0]]);
    let is_idle = |group: &Vec<usize>| {
        treatment(group) == Treatment::Untouched && shapes.iter().all(|it| size(it, group) == 1)
    };
    // Each tensor must span both axes in full, or be broadcast along both.
    let can_merge = |(outer, inner): (&Vec<usize>, &Vec<usize>)| {
        let sizes = shapes.iter().map(|shape| (size(shape, outer), size(shape, inner)));
        treatment(outer) == treatment(inner)
            && treatment(outer) != Treatment::Single
            && sizes.filter(|&sizes| sizes != (1, 1)).all_equal()
    };
    let mut groups = (0..rank).map(|axis| vec![axis]).collect_vec();
    while groups.len() > max {
        if let Some(at) = groups.iter().position(is_idle) {
            groups.remove(at);
        } else {
            let at = groups.iter().tuple_windows().position(can_merge)?;
            let inner = groups.remove(at + 1);
            groups[at].extend(inner);
        }
    }
    Some(groups)
}

fn size(shape: &[usize], group: &[usize]) -> usize {
    group.iter().map(|&axis| shape[axis]).product()
}

/// A transpose as several of low rank. While too many axes are left, the first one that is out of
/// place is moved there alone.
fn split_transpose(b: &Builder, mut tensor: Tensor, perm: &Perm, max: usize) -> Result<Tensor> {
    let (mut shape, mut rest) = perm.coalesced(&b.ty(tensor).shape);
    while let Some((place, &axis)) = rest.0.iter().enumerate().find(|&(at, &axis)| at != axis) {
        let mut step = rest.clone();
        if shape.len() > max {
            step = Perm::identity(shape.len());
            step.0[place..=axis].rotate_right(1);
        }
        let (sizes, moves) = step.coalesced(&shape);
        tensor = transpose(b, reshape(b, tensor, &sizes)?, &moves)?;
        (shape, rest) = step.inverse().then(&rest).coalesced(&step.apply(&shape));
    }
    Ok(tensor)
}
