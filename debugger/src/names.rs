//! Ties tensors of the QNN graph to what the model's owner knows.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use itertools::Itertools;
use qnnspec_compiler::inspect;
use qnnspec_graph::Tensor;
use qnnspec_graph::qnn::{Node, Source};
use qnnspec_graph::vocab::Constraint;

use crate::layers::Layers;
use crate::trial::Trial;

/// As it reads in a sentence.
pub(crate) fn of_tensor(layers: &Layers<'_>, tensor: Tensor) -> String {
    let (model, graph) = (layers.program.model(), layers.program.graph());
    let own = unmoved(layers, tensor);
    match (of_value(layers, own), graph.producer(own)) {
        (Some(name), None) => format!("the input `{name}`"),
        (Some(name), _) => format!("`{name}`"),
        (None, Some(node)) if !graph[own].is_constant => {
            let owner = node.origin.node.map_or("the model", |id| &model[id].name);
            format!("the {} inside `{owner}`", node.op.name)
        }
        _ if graph[tensor].encoding.as_ref().is_some_and(|it| it.is_signed) => "the weight".into(),
        _ => format!("a constant of shape {:?}", graph[own].ty.shape),
    }
}

/// The name in the model of the value that a tensor holds.
pub(crate) fn of_value(layers: &Layers<'_>, tensor: Tensor) -> Option<String> {
    let own = unmoved(layers, tensor);
    match &layers.program.graph()[own].source {
        Source::Input(name) => Some(name.clone()),
        _ => Some(layers.program.model()[layers.value_of(own)?].name.clone()),
    }
}

/// Looks past conversions and changes of layout, up to a value that has a name.
fn unmoved(layers: &Layers<'_>, tensor: Tensor) -> Tensor {
    let (graph, own) = (layers.program.graph(), source(layers, tensor));
    let node = graph.producer(own).filter(|node| shares(node) && layers.owner(own).is_none());
    match node.and_then(|node| node.operands().exactly_one().ok()) {
        Some(input) if graph[input].ty.numel() == graph[own].ty.numel() => unmoved(layers, input),
        _ => own,
    }
}

/// The tensor that this one is a conversion of, or else itself.
pub(crate) fn source(layers: &Layers<'_>, mut tensor: Tensor) -> Tensor {
    // Quantization appends its conversions to the graph's tensors.
    let first_added = inspect::unquantized(layers.program).graph().values.len();
    while tensor.0 >= first_added
        && let Some(input) =
            layers.program.graph().producer(tensor).and_then(|it| it.operands().next())
    {
        tensor = input;
    }
    tensor
}

/// The other value that stretches the encoding which `tensor` has to share, if there is one.
pub(crate) fn range_setter(trial: &Trial<'_>, tensor: Tensor) -> Option<Tensor> {
    let (layers, graph) = (trial.layers, trial.layers.program.graph());
    let sharing = graph.live_nodes().into_iter().map(|id| &graph[id]).filter(|it| shares(it));
    let members = |node: &'_ Node| node.operands().chain(node.outputs.clone()).collect_vec();
    let groups = sharing
        .map(members)
        .flat_map(|all| all.clone().into_iter().map(move |it| (it, all.clone())));
    let groups = groups.into_group_map();

    let (mut class, mut pending) = (BTreeSet::new(), vec![tensor]);
    while let Some(member) = pending.pop() {
        if graph[member].encoding == graph[tensor].encoding && class.insert(member) {
            pending.extend(groups.get(&member).into_iter().flatten().flatten());
        }
    }
    // A tensor whose values are only moved into it brings no range of its own.
    let entries = class.into_iter().filter(|&it| !graph.producer(it).is_some_and(shares));
    let width = |[min, max]: [f32; 2]| max - min;
    let size = |entry: Tensor| {
        let own = source(layers, entry);
        let calibrated = graph[own].encoding.as_ref().map(|encoding| encoding.limits());
        [calibrated, trial.reference.extents.real(own)].map(|range| range.map_or(0.0, width))
    };
    let widest = entries.max_by(|&a, &b| size(a).partial_cmp(&size(b)).unwrap_or(a.cmp(&b)))?;
    Some(widest).filter(|&it| unmoved(layers, it) != unmoved(layers, tensor))
}

/// Whether a node gives its output the encoding of its input.
pub(crate) fn shares(node: &Node) -> bool {
    node.op.quant.iter().any(|(_, constraint)| matches!(constraint, Constraint::SameAs(_)))
}

/// Displays with three significant digits.
pub(crate) struct Number<T>(pub T);

impl<T: Into<f64> + Copy> Display for Number<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.into() {
            0.0 => f.write_str("0"),
            value if (1e-3..1e6).contains(&value.abs()) => {
                write!(f, "{value:.*}", (2.0 - value.abs().log10().floor()).max(0.0) as usize)
            }
            value => write!(f, "{value:.2e}"),
        }
    }
}
