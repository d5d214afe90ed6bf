//! A model as `torch.export` records it: ATen calls with static shapes, in order.

use std::fmt::{self, Display};
use std::ops::{Index, Range};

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
    /// That of its method, unless it is `forward`.
    pub name: Option<String>,
    /// It was exported with axes that vary, and then given their sizes.
    pub is_dynamic: bool,
    /// Each constant that the model gives a new value by returning that, with the value.
    pub updates: Vec<(ValueId, ValueId)>,
    /// The constants that last from a call of another method to one of this, or the other way.
    pub shared: Vec<ValueId>,
    /// Once mutation is removed, so many of the last inputs and outputs are the state before and
    /// after a call. Such an input's `constant` is the value that it starts at.
    pub state: usize,
}

impl Graph {
    /// ExecuTorch also retrieves a compiled graph by this name.
    pub fn method(&self) -> &str {
        self.name.as_deref().unwrap_or(Self::DEFAULT_METHOD)
    }

    pub const DEFAULT_METHOD: &str = "forward";

    /// The inputs that a caller gives.
    pub fn arguments(&self) -> &[ValueId] {
        &self.inputs[..self.inputs.len() - self.state]
    }

    /// The outputs that a caller gets.
    pub fn results(&self) -> &[ValueId] {
        &self.outputs[..self.outputs.len() - self.state]
    }

    pub fn state_inputs(&self) -> &[ValueId] {
        &self.inputs[self.arguments().len()..]
    }

    pub fn output_name(&self, position: usize) -> String {
        match position.checked_sub(self.results().len()) {
            Some(at) => format!("state `{}`", self[self.state_inputs()[at]].stored_name()),
            None => format!("output_{position}"),
        }
    }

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
    pub place: Option<Place>,
}

/// Where a file stores a constant.
#[derive(Debug, Clone)]
pub struct Place {
    /// Its path in the `nn.Module`, such as `layer1.cache`.
    pub name: String,
    pub entry: String,
    pub bytes: Range<usize>,
}

impl Place {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.entry == other.entry
            && self.bytes.start.max(other.bytes.start) < self.bytes.end.min(other.bytes.end)
    }
}

impl Value {
    pub fn new(name: impl Into<String>, ty: TensorType) -> Self {
        Self { name: name.into(), ty, memory: None, constant: None, place: None }
    }

    pub fn stored_name(&self) -> &str {
        self.place.as_ref().map_or(&self.name, |place| &place.name)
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
