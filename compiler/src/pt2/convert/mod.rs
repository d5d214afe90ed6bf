//! From PyTorch's serialized graph to an [`aten::Graph`].

mod cond;
mod scope;

use std::sync::Arc;

use qnnspec_graph::aten::{self, ValueId};
use qnnspec_graph::{Arg, Array, Error, ModelEnd, Result, Scalar, TensorType};
use scope::{Binding, Operands, Scope};

use super::format::{self, Argument, GraphModule, InputSpec, OutputSpec, Symbolic};
use super::provenance;
use super::weights::{self, Weights};
use crate::passes::complex;

pub fn convert(module: &GraphModule, weights: Weights) -> Result<aten::Graph> {
    let mut converter = Converter { model: aten::Graph::default(), weights };
    let mut scope = Scope::new(&module.graph, String::new());
    for spec in &module.signature.input_specs {
        converter.input(&mut scope, spec)?;
    }
    converter.body(&mut scope)?;
    for spec in &module.signature.output_specs {
        converter.output(&scope, spec)?;
    }
    Ok(converter.model)
}

struct Converter {
    model: aten::Graph,
    weights: Weights,
}

impl Converter {
    fn input<'f>(&mut self, scope: &mut Scope<'f>, spec: &'f InputSpec) -> Result<()> {
        match spec {
            InputSpec::UserInput { arg: Argument::Tensor(tensor) } => {
                let name = &tensor.name;
                let parts = scope.define(&mut self.model, name, || dynamic_input(name))?;
                if parts.imaginary.is_some() {
                    return Err(complex_boundary("input", name).at(ModelEnd::Input(name.clone())));
                }
                if let Some(kind) = scope.foreign_kind(name) {
                    return Err(
                        foreign_boundary("input", name, kind).at(ModelEnd::Input(name.clone()))
                    );
                }
                self.model.inputs.push(parts.real);
            }
            InputSpec::UserInput { arg: Argument::Symbolic(Symbolic::Name(name)) } => {
                let number = scope.recorded_number(name).ok_or_else(|| dynamic_input(name))?;
                scope.bind(name, Binding::Number(number))?;
            }
            // Export has written the value of any other argument into the nodes that use it.
            InputSpec::UserInput { .. } | InputSpec::ConstantInput(_) => {}
            InputSpec::Parameter { arg, parameter_name: name }
            | InputSpec::Buffer { arg, buffer_name: name }
            | InputSpec::TensorConstant { arg, tensor_constant_name: name } => {
                let parts = scope.define(&mut self.model, &arg.name, || dynamic_input(name))?;
                for (part, id) in parts.all().enumerate() {
                    let value = &mut self.model.values[id.0];
                    let (constant, place) = self.weights.get(name, &value.ty, part)?;
                    (value.constant, value.place) = (Some(constant), place);
                }
            }
            InputSpec::CustomObj { custom_obj_name } => {
                return Err(weights::pickled(custom_obj_name));
            }
            InputSpec::Token(_) => return Err(side_effects()),
        }
        Ok(())
    }

    fn output(&mut self, scope: &Scope, spec: &OutputSpec) -> Result<()> {
        let arg = match spec {
            OutputSpec::UserOutput { arg } => arg,
            OutputSpec::BufferMutation { arg, buffer_name: name }
            | OutputSpec::ParameterMutation { arg, parameter_name: name } => {
                return self.update(scope, name, &arg.name);
            }
            OutputSpec::UserInputMutation { user_input_name } => {
                return Err(written_input(user_input_name));
            }
            OutputSpec::Training(_) => {
                return Err(Error::unsupported("it is a training graph; export the forward pass"));
            }
            OutputSpec::Token(_) => return Err(side_effects()),
        };

        let mut operands = Operands::of(scope, "an output");
        let (output, name) =
            (operands.convert(arg)?, format!("output_{}", self.model.outputs.len()));
        let end = ModelEnd::Output(self.model.outputs.len());
        operands.require_static()?;
        if operands.is_complex {
            return Err(complex_boundary("output", &name).at(end));
        }
        let id = match (output, operands.foreign_kind) {
            // A node that gives such a tensor is refused among the model's other problems.
            (Arg::Tensor(id), None) => id,
            (Arg::Tensor(id), Some(_)) if self.model[id].constant.is_none() => id,
            (_, Some(kind)) => return Err(foreign_boundary("output", &name, kind).at(end)),
            (Arg::Number(number), None) => {
                let ty = TensorType { dtype: number.dtype(), shape: Vec::new() };
                let mut value = aten::Value::new(name, ty.clone());
                value.constant = Some(Arc::new(Array::from_scalars(ty, [number].into_iter())));
                self.model.add_value(value)
            }
            (Arg::None | Arg::Str(_), None) => return Ok(()),
            (Arg::List(_) | Arg::DType(_) | Arg::Opaque, None) => {
                return Err(Error::unsupported(format!("`{name}` is not a tensor or a number")));
            }
        };
        self.model.outputs.push(id);
        Ok(())
    }

    /// The stored tensor `name` takes the value of `update` after each call.
    fn update(&mut self, scope: &Scope, name: &str, update: &str) -> Result<()> {
        let user = format!("the update of `{name}`");
        let stored =
            self.model.values.iter().position(|it| it.place.is_some() && it.stored_name() == name);
        match (stored.map(ValueId), scope.lookup(update, &user)?) {
            (_, Binding::Tensor { parts, .. }) if parts.imaginary.is_some() => {
                Err(complex_boundary("state", name))
            }
            (Some(stored), Binding::Tensor { parts, .. })
                if self.model[stored].ty == self.model[parts.real].ty =>
            {
                self.model.updates.push((stored, parts.real));
                Ok(())
            }
            _ => Err(Error::unsupported(format!(
                "{user} does not have that tensor's dtype and shape"
            ))),
        }
    }

    fn body<'f>(&mut self, scope: &mut Scope<'f>) -> Result<()> {
        scope.graph.nodes.iter().try_for_each(|node| match mode_wrapper(node) {
            Some((body, operands)) => self.inline(scope, node, body, operands),
            None => match cond::Cond::of(node) {
                Some(cond) => self.both_branches(scope, &cond),
                None => self.call(scope, node),
            },
        })
    }

    fn inline<'f>(
        &mut self,
        outer: &mut Scope<'f>,
        node: &'f format::Node,
        body: &'f format::Graph,
        operands: &[format::NamedArgument],
    ) -> Result<()> {
        let user = describe(node);
        if body.inputs.len() != operands.len() || body.outputs.len() != node.outputs.len() {
            return Err(Error::malformed(format!("{user} does not match the graph that it wraps")));
        }
        let mut inner = Scope::new(body, outer.prefix.clone());
        for (input, operand) in body.inputs.iter().zip(operands) {
            inner.import(input, outer, &operand.arg, &user)?;
        }
        self.body(&mut inner)?;
        let mut results = node.outputs.iter().zip(&body.outputs);
        results.try_for_each(|(result, output)| outer.import(result, &inner, output, &user))
    }

    fn call<'f>(&mut self, scope: &mut Scope<'f>, node: &'f format::Node) -> Result<()> {
        let user = describe(node);
        let mut operands = Operands::of(scope, &user);
        let mut args = Vec::with_capacity(node.inputs.len());
        for (at, input) in node.inputs.iter().enumerate() {
            let name = if input.name.is_empty() { at.to_string() } else { input.name.clone() };
            let real = operands.convert(&input.arg)?;
            let imaginary =
                if operands.is_complex { operands.imaginary(&input.arg)? } else { None };
            let imaginary = imaginary.map(|part| (complex::imaginary_name(&name), part));
            args.extend([(name, real)].into_iter().chain(imaginary));
        }

        let numbers: Vec<_> = node.outputs.iter().filter_map(Argument::symbol).collect();
        let takes_tensors = args.iter().any(|(_, arg)| !arg.tensors().is_empty());
        let is_arithmetic =
            numbers.len() == node.outputs.len() && !(numbers.is_empty() && takes_tensors);
        let origin = operands.dynamic.unwrap_or(node);
        if !is_arithmetic {
            operands.require_static()?;
        }
        let Operands { mut foreign_kind, mut is_complex, .. } = operands;
        for name in numbers {
            let number = scope.recorded_number(name);
            scope.bind(name, number.map_or(Binding::Dynamic(origin), Binding::Number))?;
        }
        // Arithmetic on Python numbers, and assertions about them, leave nothing to run.
        if is_arithmetic {
            let is_asserted = node.outputs.is_empty()
                && node.inputs.first().is_some_and(|it| it.arg.symbol().is_some());
            return match args.first() {
                Some((_, Arg::Number(Scalar::Bool(false)))) if is_asserted => {
                    Err(Error::unsupported(format!("{user} asserts what these shapes do not meet")))
                }
                _ => Ok(()),
            };
        }

        let mut results: Vec<Option<ValueId>> = Vec::new();
        for name in node.outputs.iter().flat_map(Argument::results) {
            let varies = || data_dependent(node, "gives a tensor whose shape depends on the data");
            let parts = name.map(|name| scope.define(&mut self.model, name, varies)).transpose()?;
            let imaginary = parts.and_then(|parts| parts.imaginary);
            is_complex |= imaginary.is_some();
            results.extend([parts.map(|parts| parts.real)].into_iter().chain(imaginary.map(Some)));
            foreign_kind = foreign_kind.or(name.and_then(|name| scope.foreign_kind(name)));
        }
        let refusal = refusal(node, foreign_kind);
        let op =
            if is_complex { complex::op_name(op_name(node)) } else { op_name(node).to_owned() };
        let call =
            aten::Node::call(&format!("{}{}", scope.prefix, node_name(node)), &op, args, results);
        self.push(node, aten::Node { refusal, ..call });
        Ok(())
    }

    /// Adds `call`, which stands for `node` or for a part of it.
    fn push(&mut self, node: &format::Node, call: aten::Node) {
        let module = node.metadata.nn_module_stack.as_deref().and_then(provenance::module_path);
        self.model.nodes.push(aten::Node { source: source_line(node), module, ..call });
    }
}

/// The body and the operands of a node that only scopes a mode with no effect on inference.
fn mode_wrapper(node: &format::Node) -> Option<(&format::Graph, &[format::NamedArgument])> {
    let rest = match (op_name(node), node.inputs.as_slice()) {
        ("higher_order.wrap_with_set_grad_enabled", [_enabled, rest @ ..]) => rest,
        ("higher_order.wrap_with_autocast", [_device, _dtype, enabled, _cache, rest @ ..])
            if matches!(enabled.arg, Argument::Bool(false)) =>
        {
            rest
        }
        _ => return None,
    };
    let (body, operands) = rest.split_first()?;
    if let Argument::Graph { graph } = &body.arg { Some((graph, operands)) } else { None }
}

/// The node stays in the graph, so that it is reported along with all other problems.
fn refusal(node: &format::Node, foreign_kind: Option<&str>) -> Option<String> {
    if op_name(node).starts_with("higher_order.") {
        let reason =
            "it is a higher-order op, and the HTP runs one flat graph with no control flow";
        return Some(reason.to_owned());
    }
    foreign_kind.map(|kind| format!("it works on {kind} tensors, which the HTP does not have"))
}

fn op_name(node: &format::Node) -> &str {
    node.target.strip_prefix("torch.ops.").unwrap_or(&node.target)
}

fn node_name(node: &format::Node) -> &str {
    let first_result = || node.outputs.iter().flat_map(Argument::results).flatten().next();
    node.name.as_deref().or_else(first_result).unwrap_or(op_name(node))
}

fn source_line(node: &format::Node) -> Option<aten::SourceLine> {
    node.metadata.stack_trace.as_deref().and_then(provenance::source_line)
}

fn describe(node: &format::Node) -> String {
    format!("node `{}` ({})", node_name(node), op_name(node))
}

fn dynamic_input(name: &str) -> Error {
    Error::unsupported(format!(
        "input `{name}` is dynamic, and the HTP needs static shapes; \
         call torch.export.export without `dynamic_shapes`"
    ))
    .at(ModelEnd::Input(name.to_owned()))
}

fn data_dependent(node: &format::Node, problem: &str) -> Error {
    let place = source_line(node).map(|line| format!("\n  at {line}")).unwrap_or_default();
    Error::unsupported(format!(
        "{} {problem}, and the HTP needs static shapes and arguments{place}",
        describe(node)
    ))
}

fn foreign_boundary(role: &str, name: &str, kind: &str) -> Error {
    Error::unsupported(format!("{role} `{name}` is a {kind} tensor, which the HTP does not have"))
}

fn complex_boundary(role: &str, name: &str) -> Error {
    Error::unsupported(format!(
        "{role} `{name}` is a complex tensor, which only the inside of a graph can hold; \
         pass it through `torch.view_as_real`"
    ))
}

fn written_input(name: &str) -> Error {
    Error::unsupported(format!(
        "the model writes to its input `{name}`; return the new value, or keep it in a buffer"
    ))
}

fn side_effects() -> Error {
    Error::unsupported("the model has an op with side effects, such as printing")
}
