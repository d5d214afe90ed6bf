//! A model as `torch.export` records it: ATen calls with static shapes, in order.

use std::fmt::{self, Display};
use std::ops::Index;

use qnnspec_vocab::{Override, Selector};
use wildmatch::WildMatch;

use crate::{Arg, Constant, TensorType};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

/// Every value is an input, a constant, or a result of exactly one node that precedes its uses.
#[derive(Debug, Clone, Default)]
pub struct Graph {
    pub values: Vec<Value>,
    pub nodes: Vec<Node>,
    /// In the order of the model's arguments.
    pub inputs: Vec<ValueId>,
    /// A value may be returned more than once.
    pub outputs: Vec<ValueId>,
}

impl Graph {
    pub fn add_value(&mut self, value: Value) -> ValueId {
        self.values.push(value);
        ValueId(self.values.len() - 1)
    }
}

#[derive(Debug, Clone)]
pub struct Value {
    pub name: String,
    pub ty: TensorType,
    /// How PyTorch laid it out, where that was recorded. It decides whether `reshape` aliases.
    pub memory: Option<Memory>,
    /// The data of a parameter, a buffer or a lifted constant.
    pub constant: Option<Constant>,
}

impl Value {
    pub fn new(name: impl Into<String>, ty: TensorType) -> Self {
        Self { name: name.into(), ty, memory: None, constant: None }
    }
}

/// A tensor's place in its storage, in elements.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Memory {
    pub strides: Vec<i64>,
    pub offset: i64,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub name: String,
    /// As in `aten.gather.default`.
    pub op: String,
    /// By name. Those left at their defaults may be missing.
    pub args: Vec<(String, Arg<ValueId>)>,
    /// Tuples and lists are flattened. `None` is a result that the model does not name.
    pub results: Vec<Option<ValueId>>,
    pub action: Action,
    /// Why no spec could lower it, such as that its tensors are complex.
    pub refusal: Option<String>,
    pub source: Option<SourceLine>,
    /// The path of the innermost `nn.Module`, such as `layer1.0.conv1`.
    pub module: Option<String>,
}

impl Node {
    pub fn call(
        name: &str,
        op: &str,
        args: Vec<(String, Arg<ValueId>)>,
        results: Vec<Option<ValueId>>,
    ) -> Self {
        let (name, op) = (name.to_owned(), op.to_owned());
        let action = Action::Call;
        Self { name, op, args, results, action, refusal: None, source: None, module: None }
    }

    pub fn is_selected_by(&self, by: &Override) -> bool {
        let pattern = WildMatch::new(&by.pattern.replace("::", "."));
        self.names(by.selector).any(|name| pattern.matches(name))
    }

    /// Each name by which a pattern can select it.
    pub fn names(&self, selector: Selector) -> impl Iterator<Item = &str> {
        let paths = match selector {
            Selector::Node => [Some(self.name.as_str()), None],
            Selector::Module => [self.module.as_deref(), None],
            Selector::Op => [Some(self.op.as_str()), self.op.split_once('.').map(|(_, rest)| rest)],
        };
        paths
            .into_iter()
            .flatten()
            .flat_map(|path| path.match_indices('.').map(|(at, _)| &path[..at]).chain([path]))
    }

    pub fn operands(&self) -> impl Iterator<Item = ValueId> {
        self.args.iter().flat_map(|(_, arg)| arg.tensors())
    }
}

/// What a node does with its op.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Call,
    /// The op is a view, and its result number `position` now holds `updated`. The node's one
    /// result is what the viewed argument holds after that.
    WriteBack {
        position: usize,
        updated: ValueId,
    },
}

/// The innermost line of the user's Python that made a node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub code: String,
}

impl Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.code)
    }
}

impl Index<ValueId> for Graph {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id.0]
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}
