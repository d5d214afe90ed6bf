//! Removes mutation, so that each value means one thing wherever it is read.
//!
//! An op that writes to a tensor gives a new value, which later reads of that tensor get. If the
//! tensor is a view, the write is carried up to its base, and the base's other views are derived
//! again when they are next read. A constant that is written becomes state: an input, whose last
//! value is an output.

mod aliasing;

use std::collections::{HashMap, HashSet};

use qnnspec_graph::aten::{Action, Graph, Node, NodeId, Value, ValueId};
use qnnspec_graph::qnn::Origin;
use qnnspec_graph::vocab::Target;
use qnnspec_graph::{Arg, Builder, Error, Form};

use self::aliasing::Sharing;
use super::complex;
use super::lowering::{Spec, Specs, no_spec};
use crate::problem::Finding;

/// Values keep their ids. The findings are problems whether or not their nodes are live.
pub(crate) fn run(model: &Graph, specs: &mut Specs<'_>, target: Target) -> (Graph, Vec<Finding>) {
    let mut pass = Pass {
        model,
        graph: Graph { nodes: Vec::new(), updates: Vec::new(), ..model.clone() },
        scratch: Builder::new(target, qnnspec_cpu::evaluate),
        tensors: (0..model.values.len()).map(ValueId).map(State::fresh).collect(),
        same_as: HashMap::new(),
        unknown: HashMap::new(),
        complex: HashSet::new(),
        findings: Vec::new(),
    };
    let updates = model.updates.iter().map(|&(_, update)| update);
    let used: HashSet<ValueId> = model
        .nodes
        .iter()
        .flat_map(Node::operands)
        .chain(model.outputs.clone())
        .chain(updates)
        .collect();
    for node in &model.nodes {
        let read = |(name, arg): &(String, Arg<_>)| {
            (name.clone(), arg.map_tensors(&mut |&id| pass.read(id)))
        };
        let args = node.args.iter().map(read).collect();
        let id = pass.push(Node { args, ..node.clone() });
        match specs.get(node) {
            Some(spec) => pass.apply_effects(node, id, &spec),
            None if may_mutate(node, &used) => pass.refuse(id, no_spec(node)),
            None => pass.unknown.extend(node.results.iter().flatten().map(|&result| (result, id))),
        }
    }
    pass.graph.outputs = model.outputs.iter().map(|&output| pass.read(output)).collect();
    pass.add_state(&used);
    (pass.graph, pass.findings)
}

/// Without a schema, only PyTorch's conventions tell, or that the op has no other purpose.
fn may_mutate(node: &Node, used: &HashSet<ValueId>) -> bool {
    node.op.rsplit('.').nth(1).is_some_and(|name| name.ends_with('_'))
        || node.args.iter().any(|(name, _)| name == "out")
        || !node.results.iter().flatten().any(|result| used.contains(result))
}

struct Pass<'m> {
    model: &'m Graph,
    graph: Graph,
    scratch: Builder,
    /// For each value of the model, taken as a tensor that can change.
    tensors: Vec<State>,
    /// Results that are the very tensor that their op wrote to.
    same_as: HashMap<ValueId, ValueId>,
    /// Results of ops with no spec, which could be views of anything.
    unknown: HashMap<ValueId, NodeId>,
    /// Bases that share memory with a complex tensor, which a write would have to reach in both parts.
    complex: HashSet<ValueId>,
    findings: Vec<Finding>,
}

#[derive(Clone, Copy)]
struct State {
    /// The tensor that owns the memory.
    base: ValueId,
    view: Option<View>,
    /// What the tensor held after `writes` writes to its base.
    value: ValueId,
    writes: usize,
}

impl State {
    fn fresh(id: ValueId) -> Self {
        Self { base: id, view: None, value: id, writes: 0 }
    }
}

/// Result `position` of `node` shares the memory of `parent`, which is its `argument`, or the
/// item of that argument at the same position.
#[derive(Clone, Copy)]
struct View {
    parent: ValueId,
    node: NodeId,
    argument: usize,
    position: usize,
    sharing: Sharing,
}

impl Pass<'_> {
    /// Notes the views that `node` makes and the writes that it does. `id` is its new place.
    fn apply_effects(&mut self, node: &Node, id: NodeId, spec: &Spec) {
        if let Some(argument) = aliasing::viewed_argument(node, spec) {
            if complex::is_on_parts(node) {
                let bases =
                    Vec::from_iter(node.operands().map(|it| self.tensors[self.tensor(it).0].base));
                self.complex.extend(bases);
            }
            return self.add_views(node, id, spec, argument);
        }
        if spec.form == Form::InPlace
            && let Some((_, target)) = node.args.first()
        {
            return self.store(id, target, Some(0));
        }
        for argument in spec.schema.written() {
            let result = spec.schema.returns.iter().position(|it| it.ty == argument.ty);
            if let Some(at) = spec.position(node, &argument.name) {
                self.store(id, &node.args[at].1, result);
            }
        }
    }

    fn add_views(&mut self, node: &Node, id: NodeId, spec: &Spec, argument: usize) {
        for (position, viewed, result, sharing) in
            aliasing::views(&self.scratch, self.model, node, spec, argument)
        {
            let parent = self.tensor(viewed);
            let base = self.tensors[parent.0].base;
            let writes = self.tensors[base.0].writes;
            let view = Some(View { parent, node: id, argument, position, sharing });
            self.tensors[result.0] = State { base, view, value: result, writes };
        }
    }

    /// Node `id` writes to `target`, and its `result` is the new value.
    fn store(&mut self, id: NodeId, target: &Arg<ValueId>, result: Option<usize>) {
        let (target, result) = match (target, result) {
            (Arg::None, _) => return,
            (&Arg::Tensor(target), Some(result)) => (self.tensor(target), result),
            _ => {
                return self.refuse(
                    id,
                    Error::unsupported("it writes to a tensor that it does not return"),
                );
            }
        };
        let value = match self.graph[id].results.get(result).copied().flatten() {
            Some(named) => named,
            None => self.version_of(target),
        };
        let results = &mut self.graph.nodes[id.0].results;
        results.resize(results.len().max(result + 1), None);
        results[result] = Some(value);
        self.same_as.insert(value, target);
        self.check_writable(id, self.tensors[target.0].base);
        if self.complex.contains(&self.tensors[target.0].base) {
            self.refuse(id, Error::unsupported("it writes to memory that a complex tensor shares"));
        }
        // An earlier result of the same node may have changed the target's base.
        self.read(target);
        self.write(target, value);
    }

    fn check_writable(&mut self, writer: NodeId, base: ValueId) {
        if let Some(maker) = self.unknown.remove(&base) {
            self.refuse(maker, no_spec(&self.graph[maker]));
        }
        if self.model.inputs.contains(&base) {
            let name = &self.model[base].name;
            let error = Error::unsupported(format!("it writes to the model's input `{name}`"));
            let fix = Some("write to a clone of it, and return that if it is needed".to_owned());
            self.findings.push(Finding { fix, ..Finding::new(origin(writer), error) });
        }
    }

    fn add_state(&mut self, used: &HashSet<ValueId>) {
        let model = self.model;
        for (stored, value) in (0..).map(ValueId).zip(&model.values) {
            let update = model.updates.iter().find(|it| it.0 == stored).map(|it| it.1);
            let is_written = self.tensors[stored.0].writes > 0 || update.is_some();
            if value.constant.is_none()
                || value.ty.numel() == 0
                || !(is_written || model.shared.contains(&stored))
            {
                continue;
            }
            let overlaps = |other: &&ValueId| {
                let places = value.place.as_ref().zip(model[**other].place.as_ref());
                **other != stored && places.is_some_and(|(own, other)| own.overlaps(other))
            };
            if let Some(&other) = used.iter().filter(overlaps).min() {
                let (own, other) = (value.stored_name(), model[other].stored_name());
                let message =
                    format!("the model writes to `{own}`, which shares its memory with `{other}`");
                let fix = Some("give each a clone, or use one name for it".to_owned());
                self.findings.push(Finding {
                    fix,
                    ..Finding::new(Origin::default(), Error::unsupported(message))
                });
            }
            let last = self.read(update.unwrap_or(stored));
            self.graph.inputs.push(stored);
            self.graph.outputs.push(last);
            self.graph.state += 1;
        }
    }

    /// Gives `tensor` a new value, and each tensor on the way up to its base.
    fn write(&mut self, mut tensor: ValueId, mut value: ValueId) {
        let writes = self.tensors[self.tensors[tensor.0].base.0].writes + 1;
        loop {
            let state = &mut self.tensors[tensor.0];
            (state.value, state.writes) = (value, writes);
            let Some(view) = state.view else { return };
            if view.sharing != Sharing::Identical {
                let action = Action::WriteBack { position: view.position, updated: value };
                let node = self.view_again(view);
                value = self.version_of(view.parent);
                self.push(Node { action, results: vec![Some(value)], ..node });
            }
            tensor = view.parent;
        }
    }

    /// What a tensor holds now.
    fn read(&mut self, id: ValueId) -> ValueId {
        let tensor = self.tensor(id);
        let writes = self.tensors[self.tensors[tensor.0].base.0].writes;
        let (mut stale, mut next) = (Vec::new(), tensor);
        while let State { view: Some(view), writes: seen, .. } = self.tensors[next.0]
            && seen != writes
        {
            stale.push((next, view));
            next = view.parent;
        }
        for (tensor, view) in stale.into_iter().rev() {
            let (node, value) = (self.view_again(view), self.version_of(tensor));
            let mut results = vec![None; view.position];
            results.push(Some(value));
            self.push(Node { results, ..node });
            self.tensors[tensor.0] = State { value, writes, ..self.tensors[tensor.0] };
        }
        self.tensors[tensor.0].value
    }

    /// The view's node, on the present value of its parent.
    fn view_again(&mut self, view: View) -> Node {
        if view.sharing == Sharing::Uncertain {
            let message = "a later write depends on whether this is a view or a copy, \
                           and the model records no strides that would tell";
            self.refuse(view.node, Error::unsupported(message));
        }
        let mut node = self.graph[view.node].clone();
        let viewed = match &mut node.args[view.argument].1 {
            Arg::List(items) => &mut items[view.position],
            lone => lone,
        };
        *viewed = Arg::Tensor(self.tensors[view.parent.0].value);
        node
    }

    fn tensor(&self, id: ValueId) -> ValueId {
        self.same_as.get(&id).copied().unwrap_or(id)
    }

    fn version_of(&mut self, tensor: ValueId) -> ValueId {
        let Value { name, ty, memory, .. } = &self.model[tensor];
        let name = format!("{name}@{}", self.graph.values.len());
        self.graph.add_value(Value { memory: memory.clone(), ..Value::new(name, ty.clone()) })
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.graph.nodes.push(node);
        NodeId(self.graph.nodes.len() - 1)
    }

    fn refuse(&mut self, node: NodeId, error: Error) {
        self.findings.push(Finding::new(origin(node), error));
    }
}

fn origin(node: NodeId) -> Origin {
    Origin { node: Some(node), ..Origin::default() }
}
