//! A node with the values of its inputs, as a kernel sees it.

use std::collections::HashMap;

use qnnspec_graph::qnn::{Graph, Node};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Arg, Array, Elements, Error, Result, Scalar, Tensor, TensorType};

use crate::kernels;
use crate::number::Number;

/// The node has passed its spec's `requires`, and its outputs are not empty. Its inputs may be.
///
/// # Panics
/// The accessors panic on a name that the op's spec lacks: the kernel does not match the spec.
pub struct Op<'a> {
    graph: &'a Graph,
    node: &'a Node,
    operands: HashMap<Tensor, Array>,
}

impl<'a> Op<'a> {
    pub fn new(graph: &'a Graph, node: &'a Node, operands: HashMap<Tensor, Array>) -> Self {
        Self { graph, node, operands }
    }

    pub fn run(&self) -> Result<Vec<Array>> {
        if let Some(meaning) = self.node.op.meaning {
            return crate::meaning::run(meaning, self.graph, self.node, &self.operands);
        }
        let name = self.node.op.name;
        let kernel = kernels::find(name).filter(|_| self.node.op.is_built_in).ok_or_else(|| {
            Error::unsupported(format!("the QNN op `{name}` has no `meaning` and no CPU kernel"))
        })?;
        let results = kernel(self).map_err(|error| Error::malformed(format!("{name}: {error}")))?;
        let types = self.node.outputs.iter().map(|&output| self.graph[output].ty.clone());
        Ok(types.zip(results).map(|(ty, elements)| converted(ty, elements)).collect())
    }

    /// The type of the first output.
    pub fn output(&self) -> &TensorType {
        &self.graph[self.node.outputs[0]].ty
    }

    /// The tensors of an input: none if it is absent, and several if it is variadic.
    pub fn inputs(&self, name: &str) -> Vec<&Array> {
        let tensors = self.named(name, self.node.input(name)).tensors();
        tensors.iter().map(|tensor| &self.operands[tensor]).collect()
    }

    pub fn input(&self, name: &str) -> &Array {
        self.inputs(name)[0]
    }

    pub fn shape(&self, input: &str) -> &[usize] {
        self.input(input).shape()
    }

    pub fn elements<T: Number>(&self, input: &str) -> &[T] {
        T::of(self.input(input))
    }

    pub fn optional<T: Number>(&self, input: &str) -> Option<&[T]> {
        self.inputs(input).pop().map(T::of)
    }

    pub fn has_param(&self, name: &str) -> bool {
        self.node.param(name).is_some()
    }

    pub fn number(&self, param: &str) -> Scalar {
        self.named(param, self.node.param(param)).numbers()[0]
    }

    pub fn flag(&self, param: &str) -> bool {
        self.number(param).is_nonzero()
    }

    pub fn float(&self, param: &str) -> f32 {
        self.number(param).float() as f32
    }

    pub fn size(&self, param: &str) -> usize {
        self.number(param).int() as usize
    }

    /// A list, or a table row by row.
    pub fn sizes(&self, param: &str) -> Vec<usize> {
        let numbers = self.named(param, self.node.param(param)).numbers();
        numbers.into_iter().map(|number| number.int() as usize).collect()
    }

    fn named(&self, name: &str, found: Option<&'a Arg>) -> &'a Arg {
        found.unwrap_or_else(|| panic!("{} has no `{name}` for its kernel", self.node.op.spec))
    }
}

/// Rounds or wraps a kernel's `f32` or `i64` results to a narrower dtype.
fn converted(ty: TensorType, elements: Elements) -> Array {
    match (&elements, ty.dtype) {
        (_, DType::F32 | DType::F64 | DType::I64) => Array::new(ty, elements),
        (Elements::Floats(floats), _) => {
            Array::from_scalars(ty, floats.iter().map(|&float| Scalar::Float(float.into())))
        }
        (Elements::Ints(ints), _) => Array::from_scalars(ty, ints.iter().copied().map(Scalar::Int)),
    }
}
