//! Checks each node that has to run against its op's spec.

use std::ops::RangeInclusive;

use itertools::Itertools;
use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Graph, Node, ParamType, Port, QnnOp, Source, SupportRow};
use qnnspec_graph::vocab::{
    Constraint, DType, MAX_HTP_RANK, Precision, Target, Technique, WireType,
};
use qnnspec_graph::{Arg, Error, Tensor};

use crate::draft::steps_to;
use crate::problem::Finding;

/// The nodes that the HTP cannot run.
pub(crate) fn run(graph: &Graph, target: Target) -> Vec<Finding> {
    let nodes = graph.live_nodes().into_iter().map(|id| &graph[id]);
    let (reshapes, others): (Vec<_>, Vec<_>) = nodes
        .filter_map(|node| Some((node, objection(graph, node, node.origin.target(target))?)))
        .partition(|(node, _)| node.op == qnn::Reshape::def());
    // The reshapes around a node whose rank is too high only repeat its problem.
    let refused = if others.is_empty() { reshapes } else { others };
    let finding = |(node, message): (&Node, String)| Finding {
        origin: node.origin,
        error: Error::unsupported(message),
        fix: fix(graph, node, node.origin.target(target)),
    };
    refused.into_iter().map(finding).collect()
}

/// As [`run`], for a graph whose tensors have their encodings and so their final types.
pub(crate) fn run_encoded(graph: &Graph, target: Target) -> Vec<Finding> {
    let finding = |node: &Node| {
        let has_types = |row: &SupportRow| {
            tensors(node).filter(|&(_, it)| graph[it].ty.dtype.is_float()).all(|(port, it)| {
                let held = if is_narrow_table(graph, node, it) { node.outputs[0] } else { it };
                let bits = graph[held].encoding.as_ref().map(|encoding| encoding.bits);
                let wanted = row_type(node, row, port);
                wanted.is_real() && wanted.quantized_bits() == bits
            })
        };
        let is_typed = node.op.support.iter().any(|row| row.holds_on(target) && has_types(row));
        let reason =
            (!is_typed).then(|| "does not take these encodings".to_owned()).or_else(|| {
                tensors(node).find_map(|(port, it)| tensor_objection(graph, node, port, it))
            })?;
        let message = format!("the HTP's {} {reason} ({})", node.op.name, node.op.spec);
        Some(Finding::new(node.origin, Error::unsupported(message)))
    };
    graph.live_nodes().into_iter().filter_map(|id| finding(&graph[id])).collect()
}

/// Whether an operand is a table with a scale for each row, which the node reads as if it had the
/// encoding of the output.
pub(crate) fn is_narrow_table(graph: &Graph, node: &Node, operand: Tensor) -> bool {
    node.op.allowance(Technique::RowScales).is_some()
        && graph[operand].encoding.as_ref().is_some_and(|encoding| encoding.axis.is_some())
}

/// The values that the outputs need and that could not be lowered.
pub(crate) fn refusals(graph: &Graph) -> Vec<Finding> {
    let finding = |tensor: Tensor| match &graph[tensor].source {
        Source::Refused(refusal) => Some(Finding::new(refusal.origin, refusal.error.clone())),
        _ => None,
    };
    steps_to(graph, &graph.outputs, |_| false).into_iter().filter_map(finding).collect()
}

/// Why the HTP cannot run `node`, if it cannot.
pub(crate) fn objection(graph: &Graph, node: &Node, target: Target) -> Option<String> {
    let (op, spec) = (node.op.name, node.op.spec);
    let reason = type_objection(graph, node, target)
        .or_else(|| tensors(node).find_map(|(port, it)| tensor_objection(graph, node, port, it)))
        .or_else(|| argument_objection(graph, node))?;
    Some(format!("the HTP's {op} {reason} ({spec})"))
}

/// Each tensor of a node, with its port.
pub(crate) fn tensors(node: &Node) -> impl Iterator<Item = (Port, Tensor)> {
    node.op.ports().flat_map(|port| node.tensors_at(port).into_iter().map(move |it| (port, it)))
}

pub(crate) fn ranks(node: &Node, port: Port) -> RangeInclusive<usize> {
    match port {
        Port::Input(at) => node.op.inputs[at].rank.clone(),
        Port::Output(_) => 1..=MAX_HTP_RANK,
    }
}

pub(crate) fn row_type(node: &Node, row: &SupportRow, port: Port) -> WireType {
    match port {
        Port::Input(at) => row.types[at],
        Port::Output(at) => row.types[node.op.inputs.len() + at],
    }
}

/// How the HTP would hold a tensor at this port. It has no form for some dtypes.
pub(crate) fn wire_type(
    graph: &Graph,
    node: &Node,
    (port, tensor): (Port, Tensor),
    precision: Precision,
) -> Option<WireType> {
    let mut constraints = node.op.quant.iter().filter(|(own, _)| *own == port);
    let special = constraints.find_map(|(_, constraint)| match constraint {
        Constraint::Weight { .. } if graph[tensor].is_constant => Some(precision.weights()),
        Constraint::Bias { .. } if graph[tensor].is_constant => Some(precision.biases()),
        Constraint::Integer => Some(WireType::Float),
        _ => None,
    });
    match graph[tensor].ty.dtype {
        DType::Bool => Some(WireType::Bool),
        DType::U8 => Some(WireType::U8),
        DType::I32 => Some(WireType::I32),
        DType::I64 => Some(WireType::I64),
        DType::I8 | DType::I16 => None,
        DType::F16 | DType::BF16 | DType::F32 | DType::F64 => {
            special.or(Some(precision.activations()))
        }
    }
}

/// The rows that have the node's types, on whichever targets they hold.
pub(crate) fn matching_rows(
    graph: &Graph,
    node: &Node,
    precision: Precision,
) -> impl Iterator<Item = &'static SupportRow> {
    node.op
        .support
        .iter()
        .filter(move |row| tensors(node).all(|at| takes(graph, node, row, at, precision)))
}

/// The row that a node runs by: of those that hold, the nearest to the precision's own types.
pub(crate) fn row(graph: &Graph, node: &Node, target: Target) -> Option<&'static SupportRow> {
    let target = node.origin.target(target);
    let is_unusual = |row: &SupportRow, at: (Port, Tensor)| {
        wire_type(graph, node, at, target.precision) != Some(row_type(node, row, at.0))
    };
    let rows = matching_rows(graph, node, target.precision).filter(|row| row.holds_on(target));
    rows.min_by_key(|row| tensors(node).filter(|&at| is_unusual(row, at)).count())
}

/// Whether a row has a type for this tensor. Quantized, a constant or a computed weight can have any
/// width that is not below that of weights, and an output whose encoding is fixed has that width.
fn takes(
    graph: &Graph,
    node: &Node,
    row: &SupportRow,
    (port, tensor): (Port, Tensor),
    precision: Precision,
) -> bool {
    let (usual, offered) =
        (wire_type(graph, node, (port, tensor), precision), row_type(node, row, port));
    let Some((usual_bits, bits)) =
        usual.and_then(WireType::quantized_bits).zip(offered.quantized_bits())
    else {
        return usual == Some(offered);
    };
    let is_wide_enough = bits == 8 && precision.weights().quantized_bits() <= Some(8);
    let mut constraints = node.op.quant.iter().filter(|(own, _)| *own == port);
    let is_weight = constraints.any(|(_, it)| matches!(it, Constraint::Weight { .. }));
    let is_fixed = node.op.quant.iter().any(|&(own, it)| {
        own == port && matches!(it, Constraint::Fixed { bits: width, .. } if width == bits)
    });
    usual_bits == bits
        || (is_fixed && matches!(port, Port::Output(_)))
        || ((graph[tensor].is_constant || is_weight) && is_wide_enough)
}

fn type_objection(graph: &Graph, node: &Node, target: Target) -> Option<String> {
    if node.op.support.is_empty() {
        return Some("does not exist, so the op works only on constants".to_owned());
    }
    if matching_rows(graph, node, target.precision).any(|row| row.holds_on(target)) {
        return None;
    }
    let types = tensors(node).map(|(port, tensor)| {
        let wire = wire_type(graph, node, (port, tensor), target.precision);
        let name = wire.map_or(graph[tensor].ty.dtype.name(), WireType::name);
        format!("{}: {name}", node.op.port_name(port))
    });
    let (types, Target { arch, sdk, .. }) = (types.dedup().join(", "), target);
    Some(format!("does not take {{{types}}} on {arch} with SDK {sdk}"))
}

fn tensor_objection(graph: &Graph, node: &Node, port: Port, tensor: Tensor) -> Option<String> {
    let (name, ty, ranks) = (node.op.port_name(port), &graph[tensor].ty, ranks(node, port));
    if !ranks.contains(&ty.rank()) {
        let ranks = [ranks.start(), ranks.end()].into_iter().dedup().join(" to ");
        Some(format!("needs `{name}` to have rank {ranks}, but it is {ty}"))
    } else if ty.numel() == 0 {
        Some(format!("takes no empty tensor, but `{name}` is {ty}"))
    } else if matches!(port, Port::Input(at) if node.op.inputs[at].constant)
        && !graph[tensor].is_constant
    {
        Some(format!("needs `{name}` to be a constant, but it depends on the model's inputs"))
    } else {
        None
    }
}

fn argument_objection(graph: &Graph, node: &Node) -> Option<String> {
    let mut pairs = node.inputs.iter().tuple_windows();
    if let Some(at) = pairs.position(|(input, next)| *input == Arg::None && *next != Arg::None) {
        return Some(format!("needs `{}` when later inputs are given", node.op.inputs[at].name));
    }
    let first_dtype = node.operands().next().map(|first| graph[first].ty.dtype);
    node.op.params.iter().zip(&node.params).find_map(|(def, value)| {
        let range = match def.ty {
            ParamType::U32 | ParamType::U32List | ParamType::U32Table => 0..=u32::MAX.into(),
            ParamType::I32 | ParamType::I32List | ParamType::I32Table => DType::I32.int_range()?,
            ParamType::Element => first_dtype?.int_range()?,
            _ => return None,
        };
        let fits = value.numbers().iter().all(|number| range.contains(&number.int()));
        (!fits).then(|| format!("needs `{}` to lie in {range:?}, but it is {value}", def.name))
    })
}

/// The targets on which the rows do take the node's types.
fn fix(graph: &Graph, node: &Node, target: Target) -> Option<String> {
    type_objection(graph, node, target)?;
    let other_targets = matching_rows(graph, node, target.precision).map(|row| {
        let sdk = (!row.sdk.contains(target.sdk)).then(|| format!("an SDK {}", row.sdk));
        let arch = (!row.arch.contains(target.arch)).then(|| format!("an arch {}", row.arch));
        sdk.into_iter().chain(arch).join(" and ")
    });
    let works = |it: &&Precision| matching_rows(graph, node, **it).any(|row| row.holds_on(target));
    let precisions = Precision::ALL.iter().filter(works).join(" or ");
    let precisions = (!precisions.is_empty()).then(|| format!("the precision {precisions}"));
    let ways = other_targets.chain(precisions).unique().join(", or ");
    (!ways.is_empty()).then(|| format!("use {ways}"))
}
