//! The ops and SoCs that a compiler knows: the built-in ones, and perhaps a team's own.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};

use qnnspec_vocab::schema::Schema;
use qnnspec_vocab::{
    Arch, ExecuTorch, Fact, HtpArch, Interval, Precision, SdkVersion, SizeLimit, Soc, Target,
};

use crate::qnn::QnnOpDef;
use crate::{EquivalentForm, Fault, Hook, Rewrite, Tensor};

/// An ATen op's spec, compiled.
pub struct OpDef {
    /// As in `aten.gather.default`.
    pub name: &'static str,
    pub schema: &'static str,
    /// The path of its spec.
    pub spec: &'static str,
    /// Needs every argument of the schema, defaults included. Gives the results, flattened.
    pub lower: Hook<Vec<Tensor>>,
    /// For a view that can be written through. Needs the view's arguments, the view's new value
    /// as `updated`, and which of the view's results that is as `position`.
    pub write_back: Option<Hook<Tensor>>,
    pub rules: &'static [Rule],
    /// The ops that are derived from this one.
    pub twins: &'static [(&'static str, Form)],
    /// Its own quant constraints, as written.
    pub quant: &'static [&'static str],
    /// The QNN ops that its rules can become.
    pub qnn_ops: &'static [&'static str],
    pub gaps: &'static [Gap],
    /// The precisions at which it is known to lose much, each with the reason.
    pub imprecise: &'static [(Precision, &'static str)],
    pub facts: &'static [Fact],
    /// A bool argument that makes a view a copy.
    pub copies_if: Option<&'static str>,
}

impl Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl OpDef {
    /// An op of which nothing else is known.
    pub const fn new(name: &'static str, schema: &'static str, lower: Hook<Vec<Tensor>>) -> Self {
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
            imprecise: &[],
            facts: &[],
            copies_if: None,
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

/// Everything that the compiler knows about ops and SoCs.
///
/// A spec that is added takes the place of an earlier one of its name, with a warning. So a team's
/// own specs go on working when a release ships the same names.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    ops: BTreeMap<&'static str, (&'static OpDef, Form)>,
    qnn_ops: BTreeMap<&'static str, &'static QnnOpDef>,
    rewrites: Vec<&'static Rewrite>,
    forms: Vec<&'static EquivalentForm>,
    faults: Vec<&'static Fault>,
    socs: Vec<Soc>,
    archs: Vec<Arch>,
    executorch_releases: Vec<ExecuTorch>,
    size_limits: Vec<SizeLimit>,
    warnings: Vec<String>,
}

impl Registry {
    /// Adds ops with their twins. An op's own spec wins over a twin of the same name.
    #[must_use]
    pub fn with_ops(mut self, ops: &'static [OpDef]) -> Self {
        for op in ops {
            let Some((hidden, form)) = self.ops.insert(op.name, (op, Form::Own)) else { continue };
            self.warnings.push(replaced("op", op.name));
            if form == Form::Own {
                let twins = self.ops.values_mut().filter(|(own, _)| std::ptr::eq(*own, hidden));
                twins.for_each(|(own, _)| *own = op);
            }
        }
        for op in ops {
            for &(twin, form) in op.twins {
                self.ops.entry(twin).or_insert((op, form));
            }
        }
        self
    }

    #[must_use]
    pub fn with_qnn_ops(mut self, ops: &[&'static QnnOpDef]) -> Self {
        let hidden = ops.iter().filter_map(|&op| self.qnn_ops.insert(op.name, op));
        self.warnings.extend(hidden.map(|op| replaced("QNN op", op.name)));
        self
    }

    #[must_use]
    pub fn with_rewrites(mut self, rewrites: &'static [Rewrite]) -> Self {
        let hidden = merge(&mut self.rewrites, rewrites, |a, b| a.name == b.name);
        self.warnings.extend(hidden.iter().map(|own| replaced("rewrite", own.name)));
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_forms(mut self, forms: &'static [EquivalentForm]) -> Self {
        let hidden = merge(&mut self.forms, forms, |a, b| a.pattern.name == b.pattern.name);
        self.warnings.extend(hidden.iter().map(|own| replaced("form", own.pattern.name)));
        self.forms.sort_by_key(|form| form.cost);
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_faults(mut self, faults: &'static [Fault]) -> Self {
        let hidden = merge(&mut self.faults, faults, |a, b| a.pattern.name == b.pattern.name);
        self.warnings.extend(hidden.iter().map(|own| replaced("fault", own.pattern.name)));
        self
    }

    /// A SoC also takes its aliases from any earlier one that has them.
    #[must_use]
    pub fn with_socs(mut self, socs: impl IntoIterator<Item = Soc>) -> Self {
        let socs = Vec::from_iter(socs);
        for earlier in &mut self.socs {
            earlier.aliases.retain(|alias| !socs.iter().any(|soc| soc.answers_to(alias)));
        }
        let hidden = merge(&mut self.socs, socs, |earlier, soc| soc.answers_to(&earlier.name));
        self.warnings.extend(hidden.iter().map(|soc| replaced("SoC", &soc.name)));
        self.socs.sort_by(|a, b| a.name.cmp(&b.name));
        self
    }

    #[must_use]
    pub fn with_archs(mut self, archs: impl IntoIterator<Item = Arch>) -> Self {
        let hidden = merge(&mut self.archs, archs, |a, b| a.name == b.name);
        self.warnings.extend(hidden.iter().map(|arch| replaced("arch", arch.name)));
        self.archs.sort_by_key(|arch| arch.name);
        self
    }

    #[must_use]
    pub fn with_executorch_releases(mut self, added: impl IntoIterator<Item = ExecuTorch>) -> Self {
        let hidden = merge(&mut self.executorch_releases, added, |a, b| a.version == b.version);
        self.warnings.extend(hidden.iter().map(|own| replaced("ExecuTorch release", own.version)));
        self.executorch_releases.sort_by_key(|release| release.version);
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_size_limits(mut self, limits: impl IntoIterator<Item = SizeLimit>) -> Self {
        let hidden = merge(&mut self.size_limits, limits, |a, b| a.of == b.of);
        self.warnings.extend(hidden.iter().map(|limit| replaced("limit", limit.of)));
        self.size_limits.sort_by_key(|limit| limit.of);
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_warning(mut self, warning: &str) -> Self {
        self.warnings.push(warning.to_owned());
        self
    }

    /// Says that the spec of this `kind` and `name`, which was just added, is meant to replace one.
    #[doc(hidden)]
    #[must_use]
    pub fn with_override(mut self, kind: &str, name: &str) -> Self {
        let warning = replaced(kind, name);
        if self.warnings.extract_if(.., |own| *own == warning).count() == 0 {
            let idle = format!("`override` has no effect: there is no built-in {kind} `{name}`");
            self.warnings.push(idle);
        }
        self
    }

    /// Leaves out the workarounds for the vendor's known faults, to see what it does without them.
    #[must_use]
    pub fn without_workarounds(mut self) -> Self {
        self.faults.clear();
        self
    }

    /// Leaves out the rewrites and the faults of these names.
    #[doc(hidden)]
    #[must_use]
    pub fn without(mut self, names: &[&str]) -> Self {
        self.rewrites.retain(|rewrite| !names.contains(&rewrite.name));
        self.faults.retain(|fault| !names.contains(&fault.pattern.name));
        self
    }

    /// A message for each built-in spec that another has replaced.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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

    /// Cheapest first.
    #[doc(hidden)]
    pub fn forms(&self) -> &[&'static EquivalentForm] {
        &self.forms
    }

    #[doc(hidden)]
    pub fn form(&self, name: &str) -> Option<&'static EquivalentForm> {
        self.forms.iter().copied().find(|it| it.pattern.name == name)
    }

    #[doc(hidden)]
    pub fn faults(&self) -> &[&'static Fault] {
        &self.faults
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

    /// Oldest first.
    pub fn executorch_releases(&self) -> &[ExecuTorch] {
        &self.executorch_releases
    }

    #[doc(hidden)]
    pub fn size_limits(&self) -> &[SizeLimit] {
        &self.size_limits
    }
}

/// Appends `added` to `list`, and takes out the earlier items that they hide.
fn merge<T>(
    list: &mut Vec<T>,
    added: impl IntoIterator<Item = T>,
    is_hidden_by: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let added = Vec::from_iter(added);
    let is_hidden = |earlier: &mut T| added.iter().any(|own| is_hidden_by(earlier, own));
    let hidden = list.extract_if(.., is_hidden).collect();
    list.extend(added);
    hidden
}

fn replaced(kind: &str, name: impl Display) -> String {
    format!("your own spec replaces the built-in {kind} `{name}`")
}
