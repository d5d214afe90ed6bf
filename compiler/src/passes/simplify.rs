//! Merges runs of reshapes, of transposes and of casts.

use qnnspec_generated::qnn;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Builder, Result, Tensor};

use crate::axes::{Perm, reshape, transpose};
use crate::draft::Draft;

/// Leaves transposes of unit axes as they are, since they still say which layout a tensor is in.
pub(crate) fn merge(draft: &mut Draft) {
    draft.rewrite_tensors(merged);
}

/// Also turns each transpose that moves no data into a reshape.
pub(crate) fn run(draft: &mut Draft) {
    draft.rewrite_tensors(|b, tensor| {
        let tensor = merged(b, tensor)?;
        match b.producer(tensor) {
            Some(qnn::Transpose { input, perm })
                if !Perm::from_param(perm).moves_data(&b.ty(input).shape) =>
            {
                reshape(b, input, &b.ty(tensor).shape)
            }
            _ => Ok(tensor),
        }
    });
}

/// `tensor`, with its producer merged into the one before where the two are of a kind.
fn merged(b: &Builder, tensor: Tensor) -> Result<Tensor> {
    if let Some(qnn::Reshape { input, .. }) = b.producer(tensor) {
        return reshape(b, input, &b.ty(tensor).shape);
    }
    if let Some(qnn::Transpose { input, perm }) = b.producer(tensor) {
        return past_reshape(b, transpose(b, input, &Perm::from_param(perm))?);
    }
    if let Some(qnn::Cast { input: middle, dtype }) = b.producer(tensor)
        && let Some(qnn::Cast { input, dtype: between }) = b.producer(middle)
        && is_widening(b.dtype(input), between)
    {
        return b.add(qnn::Cast { input, dtype });
    }
    Ok(tensor)
}

/// Whether a cast keeps every value, and keeps floats and integers apart.
pub(crate) fn is_widening(from: DType, to: DType) -> bool {
    from.is_float() == to.is_float() && from.promote(to) == to
}

/// Makes one transpose of two that have a reshape between them, if the reshape can come first.
fn past_reshape(b: &Builder, tensor: Tensor) -> Result<Tensor> {
    if let Some(qnn::Transpose { input: reshaped, perm: second }) = b.producer(tensor)
        && let Some(qnn::Reshape { input: transposed, .. }) = b.producer(reshaped)
        && let Some(qnn::Transpose { input, perm: first }) = b.producer(transposed)
        && let (shape, second) = (b.ty(reshaped).shape, Perm::from_param(second))
        && second.moves_data(&shape)
        && let Some(order) = source_order(&b.ty(input).shape, &Perm::from_param(first), &shape)
    {
        let source = reshape(b, input, &order.apply(&shape))?;
        return transpose(b, source, &order.inverse().then(&second));
    }
    Ok(tensor)
}

/// The order in which the axes of `shape` lie in `source`, where `shape` is a reshape of its
/// transpose. There is none if an axis spans parts that the transpose brought together.
fn source_order(source: &[usize], perm: &Perm, shape: &[usize]) -> Option<Perm> {
    let (sizes, perm) = perm.coalesced(source);
    let mut runs = perm.0.iter().map(|&run| (run, sizes[run]));
    let (mut run, mut rest) = (0, 1);
    let mut places = Vec::new();
    for &size in shape {
        if rest == 1 && size != 1 {
            (run, rest) = runs.next()?;
        }
        rest = (rest.checked_rem(size)? == 0).then_some(rest / size)?;
        places.push(run);
    }
    Some(Perm::sorting(&places))
}
