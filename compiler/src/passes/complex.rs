//! Complex tensors, each of which the reader has made two real ones.
//!
//! A node with any calls the op of its name in the namespace `complex`, which takes the imaginary
//! part of an argument `x` as `x_imag` and gives each complex result as two. Where there is no spec
//! for that, and the ATen op is `partwise`, the node becomes one for each part.

use std::iter;
use std::sync::Arc;

use qnnspec_graph::aten::{Graph, Node, Value};
use qnnspec_graph::vocab::Fact;
use qnnspec_graph::{Arg, Array, Form, Registry, Result, Scalar, Stored, TensorType};

const NAMESPACE: &str = "complex.";

/// A custom op keeps its namespace in its name: `myops.fold.default` is `complex.myops_fold.default`.
pub(crate) fn op_name(op: &str) -> String {
    format!(
        "{NAMESPACE}{}",
        op.strip_prefix("aten.").map_or_else(|| op.replacen('.', "_", 1), str::to_owned)
    )
}

pub(crate) fn imaginary_name(argument: &str) -> String {
    format!("{argument}_imag")
}

pub(crate) fn is_on_parts(node: &Node) -> bool {
    node.op.starts_with(NAMESPACE)
}

pub(crate) fn run(model: &Graph, registry: &Registry) -> Graph {
    let mut values = model.values.clone();
    let each = |node: &Node| match node.op.strip_prefix(NAMESPACE) {
        Some(name) if registry.op(&node.op).is_none() && node.refusal.is_none() => {
            let op = format!("aten.{name}");
            let is_partwise = registry.op(&op).is_some_and(|(def, form)| {
                def.facts.contains(&Fact::Partwise) && form != Form::InPlace
            });
            let split = || for_each_part(node, &op).or_else(|| from_real(node, &op, &mut values));
            is_partwise.then(split).flatten().unwrap_or_else(|| {
                let refusal =
                    "it works on complex tensors, and no spec under `ops/complex/` says how";
                vec![Node { refusal: Some(refusal.to_owned()), ..node.clone() }]
            })
        }
        _ => vec![node.clone()],
    };
    let nodes = model.nodes.iter().flat_map(each).collect();
    Graph { nodes, values, ..model.clone() }
}

/// `None` unless the first argument and the results are all that is complex, and are wholly so.
fn for_each_part(node: &Node, op: &str) -> Option<Vec<Node>> {
    let [(name, real), (twin, imaginary), rest @ ..] = &node.args[..] else { return None };
    let named = node.results.iter().flatten().count();
    let is_whole = *twin == imaginary_name(name)
        && real.tensors().len() == imaginary.tensors().len()
        && rest.iter().all(|(other, _)| !other.ends_with(&imaginary_name("")))
        && named.is_multiple_of(2)
        && (named == 0 || named == node.results.len());
    let part = |(at, (suffix, first)): (usize, (&str, &Arg<_>))| Node {
        name: format!("{}{suffix}", node.name),
        op: op.to_owned(),
        args: [(name.clone(), first.clone())].into_iter().chain(rest.iter().cloned()).collect(),
        results: node.results.iter().copied().skip(at).step_by(2).collect(),
        ..node.clone()
    };
    is_whole.then(|| {
        [(".real", real), (".imag", imaginary)].into_iter().enumerate().map(part).collect()
    })
}

/// A conversion, where only the result is complex: the op gives its real part, and the other is 0.
fn from_real(node: &Node, op: &str, values: &mut [Value]) -> Option<Vec<Node>> {
    let [real, Some(imaginary)] = node.results[..] else { return None };
    node.args.iter().all(|(name, _)| !name.ends_with(&imaginary_name(""))).then(|| {
        let imaginary = &mut values[imaginary.0];
        imaginary.constant = Some(Arc::new(Zeros(imaginary.ty.clone())));
        vec![Node { op: op.to_owned(), results: vec![real], ..node.clone() }]
    })
}

#[derive(Debug)]
struct Zeros(TensorType);

impl Stored for Zeros {
    fn load(&self) -> Result<Array> {
        Ok(Array::from_scalars(self.0.clone(), iter::repeat_n(Scalar::Int(0), self.0.numel())))
    }
}
