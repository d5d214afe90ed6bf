//! The builder of QNN graphs. The submodules hold the built-in functions of the spec language.
//!
//! Methods take `&self`, so that calls nest, and lists are slices in the builder's arena, so that
//! every value of the spec language is `Copy`. Generated code therefore never borrows or clones.

mod constants;
mod frames;
mod lists;
mod memory;
mod shapes;
mod sources;
mod strings;

use std::cell::{Cell, Ref, RefCell};
use std::collections::{HashMap, HashSet};

use bumpalo::Bump;
use qnnspec_vocab::{HtpArch, Precision, SdkVersion, Target};

use self::frames::Frames;
pub use self::frames::{FiredRule, Slot};
use crate::aten::Memory;
use crate::qnn::{Graph, Node, NodeId, Origin, Outputs, QnnOp, QnnOpDef, Refusal, Source, Value};
use crate::{Arg, Array, Call, Constant, Error, Result, Tensor, TensorType};

/// Computes a constant of a graph. The CPU reference supplies it.
pub type Evaluate = fn(&Graph, Tensor) -> Result<Array>;

/// Appends to a QNN graph, checking each node against its op's spec. A node that equals an
/// earlier one is not built again.
pub struct Builder {
    graph: RefCell<Graph>,
    target: Target,
    evaluate: Evaluate,
    arena: Bump,
    origin: Cell<Origin>,
    memory: RefCell<Vec<(Tensor, Option<Memory>)>>,
    frames: RefCell<Frames>,
    shared_tensors: RefCell<HashSet<Tensor>>,
    known_nodes: RefCell<HashMap<NodeKey, NodeId>>,
    known_constants: RefCell<HashMap<constants::Key, Tensor>>,
    known_sources: RefCell<sources::Known>,
}

/// An op, its inputs and its params.
type NodeKey = (&'static QnnOpDef, Vec<Arg>, Vec<Arg>);

impl Builder {
    pub fn new(target: Target, evaluate: Evaluate) -> Self {
        Self {
            graph: RefCell::default(),
            target,
            evaluate,
            arena: Bump::new(),
            origin: Cell::default(),
            memory: RefCell::default(),
            frames: RefCell::default(),
            shared_tensors: RefCell::default(),
            known_nodes: RefCell::default(),
            known_constants: RefCell::default(),
            known_sources: RefCell::default(),
        }
    }

    /// Goes on with a graph that another builder has finished.
    pub fn resume(graph: Graph, target: Target, evaluate: Evaluate) -> Self {
        Self { graph: RefCell::new(graph), ..Self::new(target, evaluate) }
    }

    /// The graph so far. Drop the guard before building more.
    pub fn graph(&self) -> Ref<'_, Graph> {
        self.graph.borrow()
    }

    /// Changes the graph's inputs, outputs or constraints. Nodes must stay as they were built.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Graph) -> T) -> T {
        change(&mut self.graph.borrow_mut())
    }

    pub fn finish(self) -> Graph {
        self.graph.into_inner()
    }

    /// The target of the node that is being built.
    pub fn target(&self) -> Target {
        self.origin.get().target(self.target)
    }

    pub fn arch(&self) -> HtpArch {
        self.target.arch
    }

    pub fn sdk(&self) -> SdkVersion {
        self.target.sdk
    }

    pub fn precision(&self) -> Precision {
        self.target().precision
    }

    pub fn quantized(&self) -> bool {
        self.precision().is_quantized()
    }

    pub fn activation_bits(&self) -> i64 {
        self.precision().activation_bits().into()
    }

    pub fn weight_bits(&self) -> i64 {
        self.precision().weight_bits().into()
    }

    /// Says where the nodes that follow come from.
    pub fn set_origin(&self, origin: Origin) {
        self.origin.set(origin);
    }

    pub fn ty(&self, tensor: Tensor) -> TensorType {
        self.graph()[tensor].ty.clone()
    }

    /// A value that stands for an input. It is not yet one of the graph's `inputs`.
    pub fn input(&self, name: &str, ty: TensorType) -> Tensor {
        self.value(ty, Source::Input(name.to_owned()), false)
    }

    pub fn stored(&self, ty: TensorType, data: Constant) -> Tensor {
        self.value(ty, Source::Data(data), true)
    }

    /// A value that stands for the result of a failed lowering.
    pub fn refused(&self, ty: TensorType, error: Error, operands: Vec<Tensor>) -> Tensor {
        let refusal = Refusal { error, origin: self.origin.get(), operands };
        self.value(ty, Source::Refused(Box::new(refusal)), false)
    }

    pub fn add<'b, Op: QnnOp<'b>>(&self, op: Op) -> Result<Op::Outputs> {
        let mut inputs = op.to_args();
        let params = inputs.split_off(Op::def().inputs.len());
        Ok(Outputs::from_tensors(&self.emit(Op::def(), inputs, params)?))
    }

    /// As [`Builder::add`], for passes that do not know the op.
    pub fn emit(
        &self,
        op: &'static QnnOpDef,
        inputs: Vec<Arg>,
        params: Vec<Arg>,
    ) -> Result<Vec<Tensor>> {
        let key = (op, inputs, params);
        if let Some(&id) = self.known_nodes.borrow().get(&key) {
            return Ok(self.graph()[id].outputs.clone());
        }
        let (_, inputs, params) = key.clone();
        let operands: Vec<Tensor> = inputs.iter().flat_map(Arg::tensors).collect();
        let call = op.call(self, &inputs, &params);
        let types =
            self.check_dtypes(op, &inputs).and_then(|()| (op.infer)(&call)).map_err(|error| {
                let shown = self.show(&Arg::List([inputs.as_slice(), &params].concat()));
                Error { message: format!("{} of {shown}: {error}", op.name), ..error }
            })?;
        if let Some(is_identity) = op.is_identity
            && is_identity(&call)?
        {
            return Ok(vec![self.as_tensor(operands[0])]);
        }
        if types.iter().all(|ty| ty.numel() == 0) {
            return Ok(types.into_iter().map(|ty| self.empty(ty)).collect());
        }
        let is_constant = operands.iter().all(|&operand| self.is_constant(operand));
        let id = NodeId(self.graph().nodes.len());
        let outputs: Vec<Tensor> =
            types.into_iter().map(|ty| self.value(ty, Source::Node(id), is_constant)).collect();
        let node = Node { op, inputs, params, outputs: outputs.clone(), origin: self.origin.get() };
        self.edit(|graph| graph.nodes.push(node));
        self.known_nodes.borrow_mut().insert(key, id);
        Ok(outputs)
    }

    /// The outputs of such a node, if one was built before.
    pub fn existing<'b, Op: QnnOp<'b>>(&self, op: &Op) -> Option<Op::Outputs> {
        let mut inputs = op.to_args();
        let params = inputs.split_off(Op::def().inputs.len());
        let id = *self.known_nodes.borrow().get(&(Op::def(), inputs, params))?;
        Some(Outputs::from_tensors(&self.graph()[id].outputs))
    }

    /// The arguments of the node that computes `tensor`, if that is an `Op`.
    pub fn producer<'b, Op: QnnOp<'b>>(&'b self, tensor: Tensor) -> Option<Op> {
        let node = self.graph().producer(tensor).filter(|node| node.op == Op::def())?.clone();
        Op::bind(&node.op.call(self, &node.inputs, &node.params)).ok()
    }

    /// As [`Builder::producer`], and for a commutative op also with its operands swapped.
    pub fn producers<'b, Op: QnnOp<'b>>(&'b self, tensor: Tensor) -> Vec<Op> {
        self.calls_of(Op::def(), tensor).iter().flat_map(Op::bind).collect()
    }

    /// As [`Builder::producers`], for code that does not know the op.
    pub fn calls_of(&self, op: &QnnOpDef, tensor: Tensor) -> Vec<Call<'_>> {
        let node = self.graph().producer(tensor).filter(|node| node.op == op).cloned();
        let Some(Node { mut inputs, params, .. }) = node else { return Vec::new() };
        let mut found = vec![op.call(self, &inputs, &params)];
        if op.commutative && inputs[0] != inputs[1] {
            inputs.swap(0, 1);
            found.push(op.call(self, &inputs, &params));
        }
        found
    }

    pub fn computed_by(&self, tensor: Tensor, op: &str) -> bool {
        self.graph().producer(tensor).is_some_and(|node| node.op.answers_to(op))
    }

    pub fn operands(&self, tensor: Tensor) -> &[Tensor] {
        self.list(self.graph().producer(tensor).into_iter().flat_map(Node::operands))
    }

    pub fn with_operands(&self, tensor: Tensor, operands: &[Tensor]) -> Result<Tensor> {
        let node = self.graph().producer(tensor).cloned();
        let Some(node) = node.filter(|node| node.operands().count() == operands.len()) else {
            let (ty, count) = (self.ty(tensor), operands.len());
            return Err(Error::malformed(format!("{ty} is not computed from {count} tensors")));
        };
        let mut others = operands.iter().copied();
        let mut next = |&own: &Tensor| others.next().unwrap_or(own);
        let inputs = node.inputs.iter().map(|input| input.map_tensors(&mut next)).collect();
        let at = node.outputs.iter().take_while(|&&output| output != tensor).count();
        Ok(self.emit(node.op, inputs, node.params)?[at])
    }

    /// Whether the pass that applies rewrites has found several readers of `tensor`.
    pub fn is_shared(&self, tensor: Tensor) -> bool {
        self.shared_tensors.borrow().contains(&tensor)
    }

    pub fn set_shared(&self, tensor: Tensor, is_shared: bool) {
        let mut shared = self.shared_tensors.borrow_mut();
        if is_shared {
            shared.insert(tensor)
        } else {
            shared.remove(&tensor)
        };
    }

    /// An argument for a message, with each tensor as its type.
    pub fn show(&self, arg: &Arg) -> String {
        arg.map_tensors(&mut |&tensor| self.ty(tensor)).to_string()
    }

    pub(crate) fn arena(&self) -> &Bump {
        &self.arena
    }

    fn value(&self, ty: TensorType, source: Source, is_constant: bool) -> Tensor {
        self.edit(|graph| {
            graph.values.push(Value { ty, source, is_constant, is_number: false, encoding: None });
            Tensor(graph.values.len() - 1)
        })
    }

    fn check_dtypes(&self, op: &QnnOpDef, inputs: &[Arg]) -> Result<()> {
        for (def, input) in op.inputs.iter().zip(inputs) {
            let model = def.like.map(|at| inputs[at].tensors()).unwrap_or_default();
            let mut dtypes =
                model.into_iter().chain(input.tensors()).map(|tensor| self.dtype(tensor));
            if let Some(first) = dtypes.next()
                && let Some(other) = dtypes.find(|&dtype| dtype != first)
            {
                return Err(Error::malformed(format!("`{}` is {other}, not {first}", def.name)));
            }
        }
        Ok(())
    }
}
