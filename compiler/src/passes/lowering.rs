//! Calls each ATen node's spec, which builds QNN nodes with no regard for the HTP's limits.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use qnnspec_generated::qnn;
use qnnspec_graph::aten::{self, Action, ValueId};
use qnnspec_graph::qnn::{Graph, Origin};
use qnnspec_graph::vocab::schema::{Argument, Schema, Wrapper};
use qnnspec_graph::vocab::{Override, Target};
use qnnspec_graph::{Arg, Builder, Call, Error, Form, OpDef, Registry, Result, Tensor, TensorType};

use super::complex;
use crate::Trace;
use crate::draft::Draft;

/// A node that fails gives refused values of the recorded types, so that the rest is lowered too.
/// State that turns out to be needless is taken out of `model`.
pub(crate) fn run(
    model: &mut aten::Graph,
    specs: &mut Specs<'_>,
    target: Target,
    overrides: &[Override],
) -> Draft {
    let b = Builder::new(target, qnnspec_cpu::evaluate);
    let stored = |value: &aten::Value| Some(b.stored(value.ty.clone(), value.constant.clone()?));
    let mut tensors: Vec<Option<Tensor>> = model.values.iter().map(stored).collect();
    for &id in &model.inputs {
        let aten::Value { name, ty, .. } = &model[id];
        let input = b.input(name, ty.clone());
        b.edit(|graph| graph.inputs.push(input));
        tensors[id.0] = Some(if ty.numel() == 0 { b.empty(ty.clone()) } else { input });
    }
    for (at, node) in model.nodes.iter().enumerate() {
        b.set_origin(Origin {
            node: Some(aten::NodeId(at)),
            rule: None,
            precision: overrides
                .iter()
                .rfind(|own| node.is_selected_by(own))
                .map(|own| own.precision),
        });
        let memory = |id: ValueId| Some((tensors[id.0]?, model[id].memory.clone()));
        b.set_memory(node.operands().filter_map(memory).collect());
        let tensor = |id: ValueId| tensors[id.0].expect("a value is defined before its uses");
        let results = results(&b, model, node, specs.get(node).as_deref(), &tensor);
        results.into_iter().for_each(|(id, result)| tensors[id.0] = Some(result));
    }
    let output = |id: &ValueId| tensors[id.0].expect("every output is defined");
    b.edit(|graph| graph.outputs = model.outputs.iter().map(output).collect());
    b.edit(|graph| drop_needless_state(model, graph));
    let traces = tensors.iter().map(|tensor| tensor.map(|it| Trace::of(&b, it))).collect();
    let mut draft =
        Draft { builder: b, traces, state: model.state, fired_rewrites: BTreeSet::new() };
    draft.follow(|tensor| tensor);
    draft
}

/// A buffer that is always overwritten before it is read, or that is never read, need not last.
fn drop_needless_state(model: &mut aten::Graph, graph: &mut Graph) {
    let (arguments, results) = (model.arguments().len(), model.results().len());
    let mut is_needed =
        Vec::from_iter(model.state_inputs().iter().map(|it| model.shared.contains(it)));
    while is_needed.contains(&false) {
        let is_root = |at: usize| at < results || is_needed[at - results];
        let roots = graph.outputs.iter().enumerate().filter(|(at, _)| is_root(*at));
        let reached =
            graph.reachable(&Vec::from_iter(roots.map(|(_, &it)| it)), |it| !it.is_constant);
        let found =
            graph.inputs[arguments..].iter().zip(&is_needed).map(|(it, was)| *was || reached[it.0]);
        let found = Vec::from_iter(found);
        if std::mem::replace(&mut is_needed, found) == is_needed {
            break;
        }
    }
    for at in (0..model.state).rev().filter(|&at| !is_needed[at]) {
        model.inputs.remove(arguments + at);
        graph.inputs.remove(arguments + at);
        model.outputs.remove(results + at);
        graph.outputs.remove(results + at);
        model.state -= 1;
    }
}

/// The tensor of each result that the model names.
fn results(
    b: &Builder,
    model: &aten::Graph,
    node: &aten::Node,
    spec: Option<&Spec>,
    tensor: &impl Fn(ValueId) -> Tensor,
) -> Vec<(ValueId, Tensor)> {
    let lowered = spec.ok_or_else(|| no_spec(node)).and_then(|spec| spec.lower(b, node, tensor));
    let mut operands: Vec<Tensor> = node.operands().map(tensor).collect();
    if let Action::WriteBack { updated, .. } = node.action {
        operands.push(tensor(updated));
    }
    let result = |at: usize, recorded: &TensorType| {
        if recorded.numel() == 0 {
            return Ok(b.empty(recorded.clone()));
        }
        let found = lowered.as_ref().map_err(Error::clone)?.get(at).copied();
        let mut found = found.ok_or_else(|| Error::malformed(format!("it has no result {at}")))?;
        if spec.is_some_and(|spec| spec.stores_result(at)) {
            found = b.add(qnn::Cast { input: found, dtype: recorded.dtype })?;
        }
        match b.ty(found) {
            ty if ty == *recorded => Ok(found),
            ty => Err(Error::malformed(format!(
                "the spec gives {ty}, where the model records {recorded}"
            ))),
        }
    };
    let named = node.results.iter().enumerate().filter_map(|(at, id)| Some((at, (*id)?)));
    named
        .map(|(at, id)| {
            let refused = |error| b.refused(model[id].ty.clone(), error, operands.clone());
            (id, result(at, &model[id].ty).unwrap_or_else(refused))
        })
        .collect()
}

/// Why [`Specs::get`] has nothing for `node`.
pub(crate) fn no_spec(node: &aten::Node) -> Error {
    Error::unsupported(node.refusal.as_deref().unwrap_or("the op has no spec"))
}

/// A registry's ops, with the schemas of those in use parsed once.
pub(crate) struct Specs<'r> {
    registry: &'r Registry,
    parsed: HashMap<String, Option<Rc<Spec>>>,
}

impl<'r> Specs<'r> {
    pub fn new(registry: &'r Registry) -> Self {
        Self { registry, parsed: HashMap::new() }
    }

    pub fn get(&mut self, node: &aten::Node) -> Option<Rc<Spec>> {
        let op = node.refusal.is_none().then_some(&node.op)?;
        let parse =
            |(def, form): (&'static OpDef, _)| Spec { def, form, schema: def.parsed_schema() };
        let entry = self.parsed.entry(op.to_owned());
        entry.or_insert_with(|| self.registry.op(op).map(parse).map(Rc::new)).clone()
    }
}

/// The spec that serves an op.
pub(crate) struct Spec {
    pub def: &'static OpDef,
    pub form: Form,
    pub schema: Schema,
}

impl Spec {
    /// The results of `node`, flattened.
    pub fn lower(
        &self,
        b: &Builder,
        node: &aten::Node,
        tensor: &impl Fn(ValueId) -> Tensor,
    ) -> Result<Vec<Tensor>> {
        let mut arguments = self.bind(node, tensor)?;
        let Action::WriteBack { position, updated } = node.action else {
            return b.guarded(|| (self.def.lower)(&Call::new(b, arguments)));
        };
        let write_back = self.def.write_back.ok_or_else(|| {
            Error::unsupported("the model writes through this view, whose spec has no `write_back`")
        })?;
        arguments.push(("updated", Arg::Tensor(tensor(updated))));
        arguments.push(("position", Arg::int(position as i64)));
        b.guarded(|| Ok(vec![write_back(&Call::new(b, arguments))?]))
    }

    /// Which of the node's arguments is the schema's `name`.
    pub fn position(&self, node: &aten::Node, name: &str) -> Option<usize> {
        // A twin may have another name for its first argument.
        let is_first = self.schema.arguments.first().is_some_and(|first| first.name == name);
        let is_renamed = is_first && self.form != Form::Own && !node.args.is_empty();
        node.args.iter().position(|(own, _)| own == name).or(is_renamed.then_some(0))
    }

    /// Whether a result is stored in an argument, and so takes that argument's dtype.
    fn stores_result(&self, at: usize) -> bool {
        self.form == Form::InPlace
            || self.schema.returns.get(at).is_some_and(|it| it.ty.is_written())
    }

    fn bind(
        &self,
        node: &aten::Node,
        tensor: &impl Fn(ValueId) -> Tensor,
    ) -> Result<Vec<(&str, Arg)>> {
        let places: Vec<_> =
            self.schema.arguments.iter().map(|it| self.position(node, &it.name)).collect();
        if let Some(extra) = (0..node.args.len()).find(|&at| !places.contains(&Some(at))) {
            let (name, schema) = (&node.args[extra].0, &self.schema);
            let error =
                if complex::is_on_parts(node) { Error::unsupported } else { Error::malformed };
            return Err(error(format!("`{name}` is not an argument of `{schema}`")));
        }
        let value = |argument: &Argument, place: Option<usize>| {
            let given = place.map(|at| node.args[at].1.map_tensors(&mut |&id| tensor(id)));
            let value = given.or_else(|| Some(Arg::from(&argument.default.as_ref()?.value)));
            match (value, argument.ty.fixed_length()) {
                (Some(lone @ Arg::Number(_)), Some(length)) => Ok(Arg::List(vec![lone; length])),
                (Some(value), _) => Ok(value),
                (None, _)
                    if complex::is_on_parts(node)
                        && argument.ty.wrappers.last() == Some(&Wrapper::Optional) =>
                {
                    Ok(Arg::None)
                }
                (None, _) => Err(Error::malformed(format!("`{}` is missing", argument.name))),
            }
        };
        let arguments = self.schema.arguments.iter().zip(places);
        arguments.map(|(it, place)| Ok((it.name.as_str(), value(it, place)?))).collect()
    }
}
