//! The pipeline of passes, and the lowered model that it gives.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use qnnspec_graph::qnn::{self, Encoding, Listing};
use qnnspec_graph::vocab::{Override, Target};
use qnnspec_graph::{Builder, FiredRule, Registry, Tensor, aten};

use crate::draft::Draft;
use crate::passes::legalize::Workaround;
use crate::passes::lowering::Specs;
use crate::passes::{
    complex, judge, legalize, lowering, mutation, rewrites, simplify, transposes, unknown_bounds,
};
use crate::problem::Finding;
use crate::quantize::Refined;
use crate::{Problem, Trace};

/// Lowers `model` for `target`. Whatever stands in the way is in [`Program::problems`].
///
/// It checks nothing about a SoC or an SDK, which [`Compiler`](crate::Compiler) does.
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
    run_passes(model, registry, target, overrides, Formats::default(), Pass::Legalize)
}

/// As [`lower`], but stops after `last`. The HTP's limits are judged only after the last pass.
pub fn lower_until(
    model: &aten::Graph,
    registry: &Registry,
    target: Target,
    last: Pass,
) -> Program {
    run_passes(model, registry, target, &[], Formats::default(), last)
}

pub(crate) fn run_passes(
    model: &aten::Graph,
    registry: &Registry,
    target: Target,
    overrides: &[Override],
    formats: Formats,
    last: Pass,
) -> Program {
    let (mut specs, source) = (Specs::new(registry), model.clone());
    let (mut model, effects) = mutation::run(&complex::run(model, registry), &mut specs, target);
    let mut draft = lowering::run(&mut model, &mut specs, target, overrides);
    if last >= Pass::Optimize {
        simplify::merge(&mut draft);
        transposes::run(&mut draft);
        simplify::run(&mut draft);
        rewrites::run(&mut draft, registry.rewrites());
    }
    let (inputs, outputs) = draft.builder.edit(|it| (it.inputs.clone(), it.outputs.clone()));
    let findings = [effects, judge::refusals(&draft.builder.graph())].concat();
    if last >= Pass::Legalize {
        legalize::run(&mut draft, registry, &Workaround::all(registry));
    }
    let reference = Reference { inputs, outputs, findings };
    let (registry, overrides) = (registry.clone(), overrides.to_vec());
    let lowering =
        Lowering { source, model, registry, target, overrides, formats, last, reference };
    Program::of(Arc::new(lowering), draft).in_forms_for_blocks()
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
    pub(crate) lowering: Arc<Lowering>,
    pub(crate) graph: qnn::Graph,
    pub(crate) traces: Vec<Option<Trace>>,
    /// The errors, and then the warnings.
    pub(crate) problems: Vec<Problem>,
    pub(crate) fired_rules: BTreeSet<FiredRule>,
    /// The graph before its channels were scaled, if they were.
    pub(crate) unscaled: Option<Arc<qnn::Graph>>,
    pub(crate) quantized_from: Option<Arc<Unquantized>>,
}

/// What all the graphs of one model and one target share.
#[derive(Debug)]
pub(crate) struct Lowering {
    /// The model as it was given.
    pub source: aten::Graph,
    pub model: aten::Graph,
    pub registry: Registry,
    pub target: Target,
    pub overrides: Vec<Override>,
    pub formats: Formats,
    pub last: Pass,
    pub reference: Reference,
}

/// How a compiled model holds its tensors, beyond their widths.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Formats {
    /// Of the weights that have a scale for each block.
    pub block_size: Option<usize>,
    /// Once it is quantized, its inputs and outputs are codes.
    pub has_quantized_io: bool,
    /// Weights that are too large for one context go into several.
    pub may_split: bool,
}

/// The graph before it was legalized. Passes only append, so its nodes are still there.
#[derive(Debug)]
pub(crate) struct Reference {
    pub inputs: Vec<Tensor>,
    pub outputs: Vec<Tensor>,
    /// What even the CPU cannot get past.
    pub findings: Vec<Finding>,
}

/// What [`Program::quantize`] was given. Tensors have the same ids before and after.
#[derive(Debug)]
pub(crate) struct Unquantized {
    pub program: Program,
    pub encodings: HashMap<Tensor, Encoding>,
    pub refined: Refined,
}

impl Lowering {
    pub fn explain(&self, findings: impl IntoIterator<Item = Finding>) -> Vec<Problem> {
        let findings = findings.into_iter().sorted_by_key(|it| it.origin.node);
        let problems = findings.map(|finding| finding.explain(&self.model, &self.registry));
        problems.unique_by(|problem| (problem.node.clone(), problem.message.clone())).collect()
    }

    /// The same model for the same target, with other specs or overrides.
    pub fn again(&self, registry: &Registry, overrides: &[Override]) -> Program {
        run_passes(&self.source, registry, self.target, overrides, self.formats, self.last)
    }

    pub fn in_blocks(&self, block_size: Option<usize>) -> Program {
        let formats = Formats { block_size, ..self.formats };
        run_passes(&self.source, &self.registry, self.target, &self.overrides, formats, self.last)
    }
}

/// A changed program, and the successor of each tensor that was replaced.
pub(crate) type Reworked = (Program, HashMap<Tensor, Tensor>);

impl Program {
    fn of(lowering: Arc<Lowering>, draft: Draft) -> Self {
        let fired_rules = &draft.builder.fired_rules() | &draft.fired_rewrites;
        let (graph, mut findings) = (draft.builder.finish(), lowering.reference.findings.clone());
        let mut warning = None;
        if lowering.last >= Pass::Legalize {
            findings.extend(judge::refusals(&graph));
            findings.extend(judge::run(&graph, lowering.target));
            warning = unknown_bounds::warning(&graph, &lowering.model, lowering.target);
        }
        let (mut problems, traces) = (lowering.explain(findings), draft.traces);
        problems.extend(warning);
        Self {
            lowering,
            graph,
            traces,
            problems,
            fired_rules,
            unscaled: None,
            quantized_from: None,
        }
    }

    /// Legalizes the graph again, with `workarounds` tried on its nodes. Also gives the tensor that
    /// stands for each old one. The result has no encodings, and is `None` if nothing applies.
    pub(crate) fn reworked(
        &self,
        registry: &Registry,
        workarounds: &[Workaround],
    ) -> Option<Reworked> {
        let Self { lowering, graph, traces, fired_rules, unscaled, .. } = self.unquantized();
        let builder = Builder::resume(graph.clone(), lowering.target, qnnspec_cpu::evaluate);
        let mut draft = Draft {
            builder,
            traces: traces.clone(),
            state: lowering.model.state,
            fired_rewrites: BTreeSet::new(),
        };
        let successors = legalize::run(&mut draft, registry, workarounds);
        (!draft.fired_rewrites.is_empty()).then(|| {
            draft.fired_rewrites.extend(fired_rules);
            (Self { unscaled: unscaled.clone(), ..Self::of(lowering.clone(), draft) }, successors)
        })
    }

    /// This program before it got its encodings, if it has any.
    pub(crate) fn unquantized(&self) -> &Self {
        self.quantized_from.as_ref().map_or(self, |before| &before.program)
    }

    /// The model without its mutation, which the origins of QNN nodes refer to. Values have the
    /// ids that they had.
    pub fn model(&self) -> &aten::Graph {
        &self.lowering.model
    }

    #[doc(hidden)]
    pub fn graph(&self) -> &qnn::Graph {
        &self.graph
    }

    pub fn target(&self) -> Target {
        self.lowering.target
    }

    /// Every reason why the model cannot be compiled, in the order of its nodes.
    pub fn problems(&self) -> &[Problem] {
        &self.problems[..self.problems.partition_point(Problem::is_error)]
    }

    /// What the target is not known to run.
    pub(crate) fn warnings(&self) -> &[Problem] {
        let program = self.unquantized();
        &program.problems[program.problems().len()..]
    }

    /// The rules of ATen ops, the fallbacks of QNN ops, the rewrites and the workarounds that were taken.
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
