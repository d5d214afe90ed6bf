//! Restates a node in dtypes that the HTP has.

use qnnspec_generated::qnn;
use qnnspec_graph::qnn::{Node, Port, SupportRow};
use qnnspec_graph::vocab::{Constraint, DType, WireType};
use qnnspec_graph::{Arg, Builder, Error, Result, Tensor};

use crate::draft::try_mapped;
use crate::passes::judge::{matching_rows, row_type, tensors, wire_type};
use crate::passes::simplify::is_widening;

/// The dtype that stands for `dtype` inside the device's graph.
pub(super) fn on_device(dtype: DType) -> DType {
    match dtype {
        DType::I64 => DType::I32,
        _ if dtype.is_float() => DType::F32,
        _ => dtype,
    }
}

/// Whether a cast changes no value that the device can hold.
pub(super) fn keeps_values(from: DType, to: DType) -> bool {
    is_widening(on_device(from), on_device(to))
}

/// A cast that is meant to keep every value. A constant is checked, if it has to be.
pub(super) fn cast(b: &Builder, input: Tensor, dtype: DType) -> Result<Tensor> {
    if b.is_constant(input)
        && (b.dtype(input), dtype) == (DType::I64, DType::I32)
        && let Some(large) =
            b.evaluate(input)?.scalars().find(|it| i32::try_from(it.int()).is_err())
    {
        let message = format!("the HTP's integers have 32 bits, and a constant holds {large}");
        return Err(Error::unsupported(message));
    }
    b.add(qnn::Cast { input, dtype })
}

/// Makes every float an `f32`, and every `i64` an `i32`.
pub(super) fn narrow(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    let inputs = try_mapped(node, |_, input| match on_device(b.dtype(input)) {
        dtype if dtype == b.dtype(input) => Ok(input),
        dtype => cast(b, input, dtype),
    })?;
    let param = |param: &Arg| match *param {
        Arg::DType(dtype) => Arg::DType(on_device(dtype)),
        _ => param.clone(),
    };
    let params: Vec<Arg> = node.params.iter().map(param).collect();
    let is_wide = |param: &Arg| matches!(*param, Arg::DType(dtype) if dtype != on_device(dtype));
    let is_changed = inputs != node.inputs || node.params.iter().any(is_wide);
    is_changed.then(|| b.emit(node.op, inputs, params)).transpose()
}

/// Carries bools and small integers as `i32` through an op that has a row for that alone.
pub(super) fn widen(b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
    let Some(row) = widened_row(b, node) else { return Ok(None) };
    let inputs = try_mapped(node, |at, input| match row_type(node, row, Port::Input(at)) {
        WireType::I32 => cast(b, input, DType::I32),
        _ => Ok(input),
    })?;
    if inputs == node.inputs {
        return Ok(None);
    }
    let outputs = b.emit(node.op, inputs, node.params.clone())?;
    // A computed value may have left the range of its dtype. The cast wraps it as PyTorch does.
    let exact = |(at, wide): (usize, Tensor)| {
        let dtype = b.dtype(if only_moves_values(node, at) { wide } else { node.outputs[at] });
        b.add(qnn::Cast { input: wide, dtype })
    };
    outputs.into_iter().enumerate().map(exact).collect::<Result<_>>().map(Some)
}

/// An output that shares an input's encoding holds nothing but that input's values.
fn only_moves_values(node: &Node, output: usize) -> bool {
    let mut constraints = node.op.quant.iter().filter(|(port, _)| *port == Port::Output(output));
    constraints.any(|(_, constraint)| matches!(constraint, Constraint::SameAs(_)))
}

fn widened_row(b: &Builder, node: &Node) -> Option<&'static SupportRow> {
    let (graph, target) = (b.graph(), b.target());
    if matching_rows(&graph, node, target.precision).any(|row| row.holds_on(target)) {
        return None;
    }
    let takes = |row: &SupportRow, (port, tensor): (Port, Tensor)| {
        let wanted = row_type(node, row, port);
        wire_type(&graph, node, (port, tensor), target.precision) == Some(wanted)
            || wanted == WireType::I32 && is_widening(b.dtype(tensor), DType::I32)
    };
    let mut rows = node.op.support.iter().filter(|row| row.holds_on(target));
    rows.find(|row| tensors(node).all(|at| takes(row, at)))
}
