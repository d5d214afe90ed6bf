//! The pipeline of passes, and the lowered model that it gives.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use qnnspec_graph::qnn::{self, Listing};
use qnnspec_graph::vocab::{Override, Target};
use qnnspec_graph::{FiredRule, Registry, aten};

use crate::passes::lowering::Specs;
use crate::passes::{judge, legalize, lowering, mutation, rewrites, simplify, transposes};
use crate::problem::Finding;
use crate::{Problem, Trace};

/// Lowers `model` for `target`. Whatever stands in the way is in [`Program::problems`].
///
/// No float weight is read, unless a rule asks for its values.
pub fn lower(model: &aten::Graph, registry: &Registry, target: Target) -> Program {
    lower_mixed(model, registry, target, &[])
}

/// As [`lower`], with precisions of their own for some nodes. Of several overrides, the last counts.
pub fn lower_mixed(
    model: &aten::Graph,
    registry: &Registry,
    target: Target,
    overrides: &[Override],
) -> Program {
    run_passes(model, registry, target, overrides, Pass::Legalize)
}

/// As [`lower`], but stops after `last`. The HTP's limits are judged only after the last pass.
pub fn lower_until(
    model: &aten::Graph,
    registry: &Registry,
    target: Target,
    last: Pass,
) -> Program {
    run_passes(model, registry, target, &[], last)
}

fn run_passes(
    model: &aten::Graph,
    registry: &Registry,
    target: Target,
    overrides: &[Override],
    last: Pass,
) -> Program {
    let (mut specs, source) = (Specs::new(registry), Arc::new(model.clone()));
    let (model, effects) = mutation::run(model, &mut specs, target);
    let mut draft = lowering::run(&model, &mut specs, target, overrides);
    if last >= Pass::Optimize {
        simplify::merge(&mut draft);
        transposes::run(&mut draft);
        simplify::run(&mut draft);
        rewrites::run(&mut draft, registry.rewrites());
    }
    let reference = draft.builder.graph().clone();
    let mut limits = Vec::new();
    if last >= Pass::Legalize {
        legalize::run(&mut draft);
        limits = judge::refusals(&draft.builder.graph());
        limits.extend(judge::run(&draft.builder.graph(), target));
    }

    let explain = |findings: &[&[Finding]]| {
        let findings = findings.concat().into_iter().sorted_by_key(|it| it.origin.node);
        let problems = findings.map(|finding| finding.explain(&model, registry));
        problems.unique_by(|problem| (problem.node.clone(), problem.message.clone())).collect()
    };
    let refusals = judge::refusals(&reference);
    let reference_problems = explain(&[&effects, &refusals]);
    let problems = explain(&[&effects, &refusals, &limits]);
    let fired_rules = &draft.builder.fired_rules() | &draft.fired_rewrites;
    Program {
        graph: draft.builder.finish(),
        traces: draft.traces,
        registry: registry.clone(),
        model,
        target,
        last,
        source,
        overrides: overrides.to_vec(),
        unquantized: None,
        reference,
        reference_problems,
        problems,
        fired_rules,
    }
}

/// A point at which [`lower_until`] can stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Pass {
    /// Mutation is gone, and each op is what its spec makes of it.
    Lower,
    /// Transposes are cancelled and rewrites applied.
    Optimize,
    /// Dtypes and ranks are those that the HTP takes.
    Legalize,
}

/// A model, lowered for one target.
#[derive(Debug, Clone)]
pub struct Program {
    pub(crate) model: aten::Graph,
    pub(crate) registry: Registry,
    pub(crate) target: Target,
    pub(crate) last: Pass,
    /// The model as it was given.
    pub(crate) source: Arc<aten::Graph>,
    pub(crate) overrides: Vec<Override>,
    /// What this was before [`Program::quantize`].
    pub(crate) unquantized: Option<Arc<Program>>,
    pub(crate) graph: qnn::Graph,
    /// The graph before it was legalized, and the problems that even the CPU cannot get past.
    pub(crate) reference: qnn::Graph,
    pub(crate) reference_problems: Vec<Problem>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) fired_rules: BTreeSet<FiredRule>,
    pub(crate) traces: Vec<Option<Trace>>,
}

impl Program {
    /// The model without its mutation, which the origins of QNN nodes refer to. Values have the
    /// ids that they had.
    pub fn model(&self) -> &aten::Graph {
        &self.model
    }

    #[doc(hidden)]
    pub fn graph(&self) -> &qnn::Graph {
        &self.graph
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Every reason why the model cannot be compiled, in the order of its nodes.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The rules of ATen ops, the fallbacks of QNN ops and the rewrites that were taken.
    #[doc(hidden)]
    pub fn fired_rules(&self) -> &BTreeSet<FiredRule> {
        &self.fired_rules
    }

    /// Where a value of the model is found in [`Program::graph`]. `None` if it is not needed, or
    /// was fused away.
    #[doc(hidden)]
    pub fn trace(&self, value: aten::ValueId) -> Option<&Trace> {
        self.traces.get(value.0)?.as_ref()
    }

    /// The nodes that run, one to a line.
    pub fn listing(&self) -> Listing<'_> {
        Listing::new(&self.graph, qnnspec_cpu::evaluate)
    }
}
