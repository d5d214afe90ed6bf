//! The ATen ops that are being lowered, one inside another, and the rules that they take.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use qnnspec_vocab::Constraint;

use super::Builder;
use crate::qnn::Origin;
use crate::{Error, Result, Tensor, ToArg};

/// A rule may call its own op for a simpler case. No real decomposition comes near this depth.
const MAX_DEPTH: usize = 64;

/// A rule that was taken, counted from 1. `op` is an ATen op's name, or a QNN op's for a fallback.
/// A rewrite is its own rule 1, and its alternatives follow if it has several.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FiredRule {
    pub op: &'static str,
    pub rule: usize,
}

/// What a quant constraint of an ATen op is about.
#[derive(Debug, Clone)]
pub enum Slot {
    Argument(Vec<Tensor>),
    /// One result, or every tensor of a list that is the only result.
    Result(usize),
}

impl Slot {
    pub fn of(argument: impl ToArg) -> Self {
        Self::Argument(argument.to_arg().tensors())
    }
}

#[derive(Default)]
pub(super) struct Frames {
    open: Vec<Frame>,
    fired: BTreeSet<FiredRule>,
}

struct Frame {
    op: &'static str,
    constraints: Vec<(Slot, Constraint<Slot>)>,
}

impl Builder {
    /// Runs the rules of `op`, which has `results` results in its schema.
    pub fn within<T: ToArg>(
        &self,
        op: &'static str,
        results: usize,
        rules: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if self.frames.borrow().open.len() == MAX_DEPTH {
            return Err(Error::malformed(format!("the decomposition of `{op}` does not end")));
        }
        self.frames.borrow_mut().open.push(Frame { op, constraints: Vec::new() });
        let outcome = rules();
        let frame = self.frames.borrow_mut().open.pop().expect("the frame was pushed above");
        let value = outcome.map_err(|error| Error { op: error.op.or(Some(op)), ..error })?;
        self.record(frame.constraints, &value.to_arg().tensors(), results);
        Ok(value)
    }

    /// Runs generated code. Its arithmetic panics on overflow, which becomes an error here.
    pub fn guarded<T>(&self, code: impl FnOnce() -> Result<T>) -> Result<T> {
        let depth = self.frames.borrow().open.len();
        catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|panic| {
            let op = self.frames.borrow_mut().open.drain(depth..).next_back().map(|frame| frame.op);
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            Err(Error {
                op,
                ..Error::malformed(format!("the spec failed on these arguments: {cause}"))
            })
        })
    }

    /// Runs the fallback rules of a QNN op, and gives the outputs of the one that applies.
    pub fn fall_back<T: ToArg>(
        &self,
        op: &'static str,
        rules: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<Vec<Tensor>>> {
        Ok(self.within(op, 1, rules)?.map(|outputs| outputs.to_arg().tensors()))
    }

    /// Notes that the current op takes its rule of this number.
    pub fn rule(&self, rule: usize) {
        let frames = &mut *self.frames.borrow_mut();
        if let Some(frame) = frames.open.last() {
            frames.fired.insert(FiredRule { op: frame.op, rule });
        }
        if let (1, origin @ Origin { rule: None, .. }) = (frames.open.len(), self.origin.get()) {
            self.origin.set(Origin { rule: Some(rule), ..origin });
        }
    }

    /// Notes that a pattern has matched in its alternative of this number, counted from 1.
    pub fn alternative(&self, pattern: &'static str, number: usize) {
        self.frames.borrow_mut().fired.insert(FiredRule { op: pattern, rule: 1 + number });
    }

    pub fn fired_rules(&self) -> BTreeSet<FiredRule> {
        self.frames.borrow().fired.clone()
    }

    /// States a quant constraint of the current op.
    pub fn constrain(&self, slot: Slot, constraint: Constraint<Slot>) {
        if let Some(frame) = self.frames.borrow_mut().open.last_mut() {
            frame.constraints.push((slot, constraint));
        }
    }

    /// The error of a `reject` rule. Each `{name}` in `message` becomes its value, and the values
    /// that the message leaves out follow the rule's `condition`.
    pub fn reject(&self, message: &str, condition: &str, values: &[(&str, &dyn ToArg)]) -> Error {
        let mut text = message.to_owned();
        let mut unsaid = Vec::new();
        for (name, value) in values {
            let (placeholder, shown) = (format!("{{{name}}}"), self.show(&value.to_arg()));
            if message.contains(&placeholder) {
                text = text.replace(&placeholder, &shown);
            } else {
                unsaid.push(format!("{name} = {shown}"));
            }
        }
        Error::unsupported(match (condition, unsaid.iter().join(", ").as_str()) {
            ("", _) => text,
            (_, "") => format!("{text} (`{condition}`)"),
            (_, unsaid) => format!("{text} (`{condition}`, with {unsaid})"),
        })
    }

    /// Checks one of a QNN op's `requires`.
    pub fn require(&self, holds: bool, condition: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::malformed(format!("it requires `{condition}`"))) }
    }

    fn record(
        &self,
        constraints: Vec<(Slot, Constraint<Slot>)>,
        outputs: &[Tensor],
        results: usize,
    ) {
        let tensors = |slot: &Slot| match slot {
            Slot::Argument(tensors) => tensors.clone(),
            Slot::Result(_) if results == 1 => outputs.to_vec(),
            Slot::Result(at) => outputs.get(*at).copied().into_iter().collect(),
        };
        for (slot, constraint) in constraints {
            let pairs = tensors(&slot).into_iter().cartesian_product(constraint.expand(tensors));
            self.edit(|graph| graph.constraints.extend(pairs));
        }
    }
}
