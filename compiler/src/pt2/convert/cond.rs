//! `torch.cond`. The HTP has no control flow, so both branches run, and the predicate picks a result.

use itertools::izip;
use qnnspec_graph::aten::{self, ValueId};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Arg, Error, Result, TensorType};

use super::scope::{Binding, Parts, Scope};
use super::{Converter, data_dependent, describe, node_name, op_name};
use crate::pt2::format::{self, Argument, Named};

pub struct Cond<'f> {
    node: &'f format::Node,
    predicate: &'f Named,
    branches: [&'f format::Graph; 2],
    operands: Vec<Option<&'f str>>,
}

impl<'f> Cond<'f> {
    /// `None` also for one whose predicate is not a tensor.
    pub fn of(node: &'f format::Node) -> Option<Self> {
        let arguments = Vec::from_iter(node.inputs.iter().map(|input| &input.arg));
        match (op_name(node), &arguments[..]) {
            (
                "higher_order.cond",
                [
                    Argument::Tensor(predicate),
                    Argument::Graph { graph: yes },
                    Argument::Graph { graph: no },
                    operands,
                ],
            ) => Some(Self {
                node,
                predicate,
                branches: [yes, no],
                operands: tensor_names(std::slice::from_ref(operands)),
            }),
            _ => None,
        }
    }
}

impl Converter {
    pub(super) fn both_branches<'f>(
        &mut self,
        outer: &mut Scope<'f>,
        cond: &Cond<'f>,
    ) -> Result<()> {
        let (node, name) = (cond.node, format!("{}{}", outer.prefix, node_name(cond.node)));
        let yes = self.branch(outer, cond, cond.branches[0], format!("{name}_true_"))?;
        let no = self.branch(outer, cond, cond.branches[1], format!("{name}_false_"))?;

        // The predicate may have axes of size 1, which would be broadcast into the results.
        let predicate = tensor(outer, Some(&cond.predicate.name), node)?.real;
        let ty = TensorType { dtype: self.model[predicate].ty.dtype, shape: Vec::new() };
        let lone = self.model.add_value(aten::Value::new(format!("{name}_predicate"), ty.clone()));
        self.step(
            node,
            "aten.reshape.default",
            [("self", Arg::Tensor(predicate)), ("shape", Arg::List(Vec::new()))],
            lone,
        );
        let test = TensorType { dtype: DType::Bool, ..ty };
        let test = self.model.add_value(aten::Value::new(format!("{name}_test"), test));
        self.step(
            node,
            "aten.to.dtype",
            [("self", Arg::Tensor(lone)), ("dtype", Arg::DType(DType::Bool))],
            test,
        );

        let results = tensor_names(&node.outputs);
        if [yes.len(), no.len()] != [results.len(); 2] {
            return Err(mismatch(node));
        }
        for (result, yes, no) in izip!(results, yes, no) {
            let varies = || data_dependent(node, "has branches whose results differ in shape");
            let result =
                outer.define(&mut self.model, result.ok_or_else(|| mismatch(node))?, varies)?;
            if [yes, no].iter().any(|side| side.all().count() != result.all().count()) {
                return Err(mismatch(node));
            }
            for (result, yes, no) in izip!(result.all(), yes.all(), no.all()) {
                let args = [("condition", test), ("self", yes), ("other", no)];
                self.step(
                    node,
                    "aten.where.self",
                    args.map(|(name, id)| (name, Arg::Tensor(id))),
                    result,
                );
            }
        }
        Ok(())
    }

    /// Adds the nodes of one branch, and gives its results.
    fn branch<'f>(
        &mut self,
        outer: &Scope<'f>,
        cond: &Cond<'f>,
        body: &'f format::Graph,
        prefix: String,
    ) -> Result<Vec<Parts>> {
        let (mut inner, inputs) = (Scope::new(body, prefix), tensor_names(&body.inputs));
        if inputs.len() != cond.operands.len() {
            return Err(mismatch(cond.node));
        }
        for (input, operand) in inputs.into_iter().zip(&cond.operands) {
            let (input, operand) = input.zip(*operand).ok_or_else(|| not_tensors(cond.node))?;
            inner.bind(input, outer.lookup(operand, &describe(cond.node))?)?;
        }
        self.body(&mut inner)?;
        tensor_names(&body.outputs)
            .into_iter()
            .map(|name| tensor(&inner, name, cond.node))
            .collect()
    }

    fn step<const N: usize>(
        &mut self,
        node: &format::Node,
        op: &str,
        args: [(&str, Arg<ValueId>); N],
        result: ValueId,
    ) {
        let args = args.map(|(name, arg)| (name.to_owned(), arg)).into();
        self.push(node, aten::Node::call(&self.model[result].name, op, args, vec![Some(result)]));
    }
}

/// Flattened, with `None` for what is no tensor.
fn tensor_names(arguments: &[Argument]) -> Vec<Option<&str>> {
    // PyTorch cannot tell the type of an empty list.
    let is_empty = |it: &&Argument| matches!(it, Argument::Bools(none) if none.is_empty());
    arguments.iter().filter(|it| !is_empty(it)).flat_map(Argument::results).collect()
}

fn tensor(scope: &Scope<'_>, name: Option<&str>, node: &format::Node) -> Result<Parts> {
    match name.map(|name| scope.lookup(name, &describe(node))).transpose()? {
        Some(Binding::Tensor { parts, foreign_kind: None }) => Ok(parts),
        _ => Err(not_tensors(node)),
    }
}

fn not_tensors(node: &format::Node) -> Error {
    Error::unsupported(format!(
        "{} takes or gives something that is no tensor of the HTP",
        describe(node)
    ))
}

fn mismatch(node: &format::Node) -> Error {
    Error::malformed(format!("{} does not match its branches", describe(node)))
}
