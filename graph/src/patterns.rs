//! The specs that match QNN nodes and change them.

use qnnspec_vocab::{Change, Precision, Target, Targets};

use crate::{Builder, Result, Tensor};

/// A pattern of QNN ops, and its replacement.
#[derive(Debug)]
pub struct Rewrite {
    pub name: &'static str,
    pub spec: &'static str,
    /// Gives the replacement, if the pattern ends in this tensor.
    pub apply: fn(&Builder, Tensor) -> Result<Option<Tensor>>,
    /// It is applied once, as the node is legalized.
    pub is_late: bool,
}

/// Another way to compute a node.
#[derive(Debug)]
pub struct EquivalentForm {
    /// Gives the matched tensor itself, unless the change is a replacement.
    pub pattern: Rewrite,
    pub change: Change,
    /// Forms are tried cheapest first.
    pub cost: u32,
}

/// Something that the vendor's library accepts and then gets wrong.
#[derive(Debug)]
pub struct Fault {
    /// Gives the workaround, or the matched tensor itself if there is a `form`.
    pub pattern: Rewrite,
    /// The name of the equivalent form that serves as the workaround.
    pub form: Option<&'static str>,
    pub occurs: &'static [Targets<&'static [Precision]>],
}

impl Fault {
    pub fn occurs_on(&self, target: Target) -> bool {
        self.occurs.iter().any(|targets| targets.contains(target))
    }
}
