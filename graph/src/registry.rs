//! The ops and SoCs that a compiler knows: the built-in ones, and perhaps a team's own.

use std::collections::BTreeMap;

use qnnspec_vocab::schema::Schema;
use qnnspec_vocab::{Arch, HtpArch, Interval, Precision, SdkVersion, Soc, Target};

use crate::qnn::QnnOpDef;
use crate::{Builder, Call, Result, Tensor};

/// An ATen op's spec, compiled.
#[derive(Debug)]
pub struct OpDef {
    /// As in `aten.gather.default`.
    pub name: &'static str,
    pub schema: &'static str,
    /// The path of its spec.
    pub spec: &'static str,
    /// Needs every argument of the schema, defaults included. Gives the results, flattened.
    pub lower: fn(&Call<'_>) -> Result<Vec<Tensor>>,
    /// For a view that can be written through. Needs the view's arguments, the view's new value
    /// as `updated`, and which of the view's results that is as `position`.
    pub write_back: Option<fn(&Call<'_>) -> Result<Tensor>>,
    pub rules: &'static [Rule],
    /// The ops that are derived from this one.
    pub twins: &'static [(&'static str, Form)],
    /// Its own quant constraints, as written.
    pub quant: &'static [&'static str],
    /// The QNN ops that its rules can become.
    pub qnn_ops: &'static [&'static str],
    pub gaps: &'static [Gap],
}

impl OpDef {
    /// An op of which nothing else is known.
    pub const fn new(
        name: &'static str,
        schema: &'static str,
        lower: fn(&Call<'_>) -> Result<Vec<Tensor>>,
    ) -> Self {
        Self {
            name,
            schema,
            spec: "",
            lower,
            write_back: None,
            rules: &[],
            twins: &[],
            quant: &[],
            qnn_ops: &[],
            gaps: &[],
        }
    }

    pub fn parsed_schema(&self) -> Schema {
        self.schema.parse().expect("regen checked the schema")
    }

    /// Whether the specs claim the op on `target`. A rule may still reject some arguments.
    pub fn is_supported(&self, target: Target) -> bool {
        !self.gaps.iter().any(|gap| gap.contains(target))
    }
}

/// A rule as it was written.
#[derive(Debug)]
pub struct Rule {
    pub when: Option<&'static str>,
    pub then: &'static str,
}

/// How an op relates to the spec that serves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The spec is the op's own.
    Own,
    /// It stores the result in its first argument, converted to that argument's dtype.
    InPlace,
    /// It gives a copy of what the spec's op gives as a view.
    Copy,
}

/// Targets on which an op is not supported.
#[derive(Debug)]
pub struct Gap {
    pub precisions: &'static [Precision],
    pub arch: Interval<HtpArch>,
    pub sdk: Interval<SdkVersion>,
    pub reason: &'static str,
}

impl Gap {
    pub fn contains(&self, target: Target) -> bool {
        self.precisions.contains(&target.precision)
            && self.arch.contains(target.arch)
            && self.sdk.contains(target.sdk)
    }
}

/// A pattern of several QNN ops, and its replacement.
#[derive(Debug)]
pub struct Rewrite {
    pub name: &'static str,
    pub spec: &'static str,
    /// Gives the replacement, if the pattern ends in this tensor.
    pub apply: fn(&Builder, Tensor) -> Result<Option<Tensor>>,
}

/// Everything that the compiler knows about ops and SoCs.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    ops: BTreeMap<&'static str, (&'static OpDef, Form)>,
    qnn_ops: BTreeMap<&'static str, &'static QnnOpDef>,
    rewrites: Vec<&'static Rewrite>,
    socs: Vec<Soc>,
    archs: Vec<Arch>,
}

impl Registry {
    /// Adds ops with their twins. An op's own spec wins over a twin of the same name.
    #[must_use]
    pub fn with_ops(mut self, ops: &'static [OpDef]) -> Self {
        for op in ops {
            self.ops.insert(op.name, (op, Form::Own));
            for &(twin, form) in op.twins {
                self.ops.entry(twin).or_insert((op, form));
            }
        }
        self
    }

    #[must_use]
    pub fn with_qnn_ops(mut self, ops: &[&'static QnnOpDef]) -> Self {
        self.qnn_ops.extend(ops.iter().map(|&op| (op.name, op)));
        self
    }

    #[must_use]
    pub fn with_rewrites(mut self, rewrites: &'static [Rewrite]) -> Self {
        self.rewrites.extend(rewrites);
        self
    }

    #[must_use]
    pub fn with_socs(mut self, socs: impl IntoIterator<Item = Soc>) -> Self {
        self.socs.extend(socs);
        self.socs.sort_by(|a, b| a.name.cmp(&b.name));
        self
    }

    #[must_use]
    pub fn with_archs(mut self, archs: impl IntoIterator<Item = Arch>) -> Self {
        self.archs.extend(archs);
        self.archs.sort_by_key(|arch| arch.name);
        self
    }

    /// The spec that serves an op named as in `aten.relu_.default`.
    pub fn op(&self, name: &str) -> Option<(&'static OpDef, Form)> {
        self.ops.get(name).copied()
    }

    /// Every op by name, twins included.
    pub fn ops(&self) -> impl Iterator<Item = (&'static str, &'static OpDef, Form)> {
        self.ops.iter().map(|(&name, &(op, form))| (name, op, form))
    }

    pub fn qnn_op(&self, name: &str) -> Option<&'static QnnOpDef> {
        self.qnn_ops.get(name).copied()
    }

    pub fn qnn_ops(&self) -> impl Iterator<Item = &'static QnnOpDef> {
        self.qnn_ops.values().copied()
    }

    pub fn rewrites(&self) -> &[&'static Rewrite] {
        &self.rewrites
    }

    /// The SoC with this name or alias, in any letter case.
    pub fn soc(&self, name: &str) -> Option<&Soc> {
        self.socs.iter().find(|soc| soc.answers_to(name))
    }

    pub fn socs(&self) -> &[Soc] {
        &self.socs
    }

    /// Oldest first.
    pub fn archs(&self) -> &[Arch] {
        &self.archs
    }
}
