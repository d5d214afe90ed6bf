//! A node's params, in the types that its spec gives them. The judge has checked their ranges.

use qnnspec_graph::Arg;
use qnnspec_graph::qnn::{Graph, Node, ParamType};
use qnnspec_graph::vocab::DTypeKind;
use qnnspec_htp::{Param, Scalar};

pub(super) fn of(graph: &Graph, node: &Node) -> Vec<Param> {
    let element = match node.operands().next().map(|first| graph[first].ty.dtype.kind()) {
        Some(DTypeKind::Bool) => ParamType::Bool,
        Some(DTypeKind::Int) => ParamType::I32,
        Some(DTypeKind::Float) | None => ParamType::F32,
    };
    let own =
        node.op.params.iter().zip(&node.params).map(|(def, it)| (def.name, def.ty, it.clone()));
    let fixed =
        node.op.fixed_params.iter().map(|&(name, ty, value)| (name, ty, Arg::Number(value)));
    own.chain(fixed)
        .filter_map(|(name, ty, value)| {
            param(name, if ty == ParamType::Element { element } else { ty }, &value)
        })
        .collect()
}

/// `None` for a param that the vendor is not given.
fn param(name: &str, ty: ParamType, value: &Arg) -> Option<Param> {
    let (mut dims, mut level) = (Vec::new(), Some(value));
    while let Some(Arg::List(items)) = level {
        dims.push(items.len() as u32);
        level = items.first();
    }
    let ints = value.numbers().into_iter().map(|number| number.int());
    let scalar = |scalar| Param::scalar(name, scalar);
    Some(match ty {
        ParamType::Bool => scalar(Scalar::Bool(value.as_number()?.is_nonzero())),
        ParamType::U32 => scalar(Scalar::U32(value.as_number()?.int() as u32)),
        ParamType::I32 => scalar(Scalar::I32(value.as_number()?.int() as i32)),
        ParamType::F32 => scalar(Scalar::F32(value.as_number()?.float() as f32)),
        ParamType::U32List | ParamType::U32Table => {
            Param::u32s(name, &dims, &ints.map(|int| int as u32).collect::<Vec<_>>())
        }
        ParamType::I32List | ParamType::I32Table => {
            Param::i32s(name, &dims, &ints.map(|int| int as i32).collect::<Vec<_>>())
        }
        ParamType::Element | ParamType::Shape | ParamType::DType => return None,
    })
}
