//! The late rewrites, the workarounds of `specs/faults/`, and the equivalent forms that repair and tuning try.

use qnnspec_graph::qnn::{Node, Source};
use qnnspec_graph::vocab::Change;
use qnnspec_graph::{Builder, EquivalentForm, Fault, Registry, Result, Rewrite, Tensor};

use super::ranks;
use crate::draft::same_types;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Workaround {
    Late(&'static Rewrite),
    /// Wherever the fault's pattern matches, with the form that it names.
    Known(&'static Fault, Option<&'static EquivalentForm>),
    /// For the one node that gives this tensor.
    At(Tensor, &'static EquivalentForm),
}

impl Workaround {
    pub fn all(registry: &Registry) -> Vec<Self> {
        let late = registry.rewrites().iter().copied().filter(|rewrite| rewrite.is_late);
        late.map(Self::Late).chain(Self::of_faults(registry)).collect()
    }

    pub fn of_faults(registry: &Registry) -> Vec<Self> {
        let form = |name| registry.forms().iter().copied().find(|form| form.pattern.name == name);
        registry
            .faults()
            .iter()
            .map(|&fault| Self::Known(fault, fault.form.and_then(form)))
            .collect()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Late(rewrite) => rewrite.name,
            Self::Known(fault, _) => fault.pattern.name,
            Self::At(_, form) => form.pattern.name,
        }
    }

    /// Tensors with the values of the node's outputs, if it applies.
    pub fn apply(&self, b: &Builder, node: &Node) -> Result<Option<Vec<Tensor>>> {
        match *self {
            Self::Late(rewrite) => replace(b, node, rewrite),
            Self::Known(fault, _) if !fault.occurs_on(b.target()) => Ok(None),
            Self::Known(fault, None) => replace(b, node, &fault.pattern),
            Self::Known(fault, Some(form)) if matches(b, node, &fault.pattern)? => {
                change(b, node, form)
            }
            Self::At(site, form) if node.outputs[0] == site => change(b, node, form),
            _ => Ok(None),
        }
    }
}

fn matches(b: &Builder, node: &Node, pattern: &Rewrite) -> Result<bool> {
    Ok((pattern.apply)(b, node.outputs[0])?.is_some())
}

fn replace(b: &Builder, node: &Node, pattern: &Rewrite) -> Result<Option<Vec<Tensor>>> {
    let replacement = (pattern.apply)(b, node.outputs[0])?.filter(|&it| it != node.outputs[0]);
    replacement
        .map(|first| same_types(b, node, [&[first], &node.outputs[1..]].concat()))
        .transpose()
}

fn change(b: &Builder, node: &Node, form: &EquivalentForm) -> Result<Option<Vec<Tensor>>> {
    match form.change {
        Change::Replace => replace(b, node, &form.pattern),
        _ if !matches(b, node, &form.pattern)? => Ok(None),
        Change::Rank(rank) => ranks::exactly(b, node, rank),
        Change::Precision(precision) if precision == b.precision() => Ok(None),
        Change::Precision(precision) => {
            b.edit(|graph| {
                if let Source::Node(id) = graph[node.outputs[0]].source {
                    graph.nodes[id.0].origin.precision = Some(precision);
                }
            });
            Ok(Some(node.outputs.clone()))
        }
    }
}
