//! The specs that match QNN nodes and change them.

use std::fmt::{self, Debug};
use std::panic::RefUnwindSafe;

use qnnspec_vocab::{Change, Precision, Target, Targets};

use crate::{Builder, Result, Tensor};

/// Gives the replacement, if the pattern ends in this tensor.
pub type Apply =
    &'static (dyn Fn(&Builder, Tensor) -> Result<Option<Tensor>> + Sync + RefUnwindSafe);

/// A pattern of QNN ops, and its replacement.
pub struct Rewrite {
    pub name: &'static str,
    pub spec: &'static str,
    pub apply: Apply,
    /// How many patterns it is, once each `|` is multiplied out.
    pub alternatives: usize,
    /// It is applied once, as the node is legalized.
    pub is_late: bool,
}

impl Debug for Rewrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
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
