//! Which weights get a scale for each block of input channels.

use std::collections::HashSet;

use itertools::Itertools;
use qnnspec_graph::qnn::{Allowance, Port};
use qnnspec_graph::vocab::{Target, Technique};
use qnnspec_graph::{ErrorKind, Registry, Result, Tensor};

use super::layer::channels_of;
use super::{Plan, Step, given};
use crate::passes::legalize::Workaround;
use crate::{Problem, Program};

const BITS: u8 = 4;

impl Program {
    /// Puts the layers that could have blocks only as another op in that form.
    pub(crate) fn in_forms_for_blocks(self) -> Self {
        if self.lowering.formats.block_size.is_none() || !self.problems().is_empty() {
            return self;
        }
        let (plan, registry) = (Plan::of(&self), &self.lowering.registry);
        // A test that fails here fails again when the program is quantized, and is reported then.
        let sites = candidates(&plan).unwrap_or_default().into_iter().filter_map(|(step, own)| {
            let form = registry.form(own.form?)?;
            Some(Workaround::At(step.node.outputs[0], form))
        });
        let reworked = self.reworked(registry, &sites.collect_vec());
        reworked.map_or(self, |(program, _)| program)
    }

    /// Gives blocks to a quantized model that has its own: the largest that lie within those.
    pub(crate) fn with_own_blocks(self) -> Self {
        let is_open = self.lowering.formats.block_size.is_none() && self.problems().is_empty();
        let size = (is_open && self.has_own_encodings()).then(|| own_size(&Plan::of(&self)));
        match size.flatten() {
            Some(size) => self.lowering.in_blocks(Some(size)),
            None => self,
        }
    }

    /// A warning if a block size was asked for, and no layer takes it.
    pub(crate) fn unused_block_size(&self) -> Option<Problem> {
        let size = self.lowering.formats.block_size?;
        outputs(&Plan::of(self)).ok()?.is_empty().then(|| {
            Problem::warning(format!(
                "no layer has blocks: they are for weights of {BITS} bits whose inputs are a multiple of {size}"
            ))
        })
    }
}

/// Refuses a size, or a target, for which no op has blocks.
pub(crate) fn check(size: usize, target: Target, registry: &Registry) -> Option<Problem> {
    let all = registry.qnn_ops().filter_map(|op| op.allowance(Technique::Blocks));
    let all = all.filter(|it| it.form.is_none()).collect_vec();
    let Some(sized) = all.iter().find(|it| it.sizes.contains(&size)) else {
        let sizes = all.iter().flat_map(|it| it.sizes).sorted().dedup().join(", ");
        let problem =
            Problem::error(ErrorKind::Malformed, format!("the HTP has no blocks of {size}"));
        return Some(problem.with_fix(format!("give one of {sizes}")));
    };
    (!all.iter().any(|it| it.sizes.contains(&size) && it.holds_on(target))).then(|| {
        let (Allowance { arch, sdk, .. }, Target { arch: own_arch, sdk: own_sdk, .. }) =
            (sized, target);
        let message = format!(
            "blocks need an arch {arch} and an SDK {sdk}, and this is {own_arch} with SDK {own_sdk}"
        );
        Problem::error(ErrorKind::Unsupported, message).with_fix("leave out --block-size")
    })
}

fn own_size(plan: &Plan<'_>) -> Option<usize> {
    let own = narrow_layers(plan).ok()?.into_iter().filter_map(|(step, allowance)| {
        let weight = *step.node.tensors_at(Port::Input(allowance.inputs[0])).first()?;
        let scales = given::scales_of(plan.graph, weight)?;
        let size = plan.graph[weight].ty.numel().checked_div(scales.len())?;
        (size < channels_of(plan.graph, step.node.operands().next()?)).then_some(size)
    });
    let own = own.collect_vec();
    let all = plan.lowering.registry.qnn_ops().filter_map(|op| op.allowance(Technique::Blocks));
    let sizes = all.filter(|it| it.holds_on(plan.lowering.target)).flat_map(|it| it.sizes).copied();
    sizes.filter(|&size| !own.is_empty() && own.iter().all(|it| it.is_multiple_of(size))).max()
}

/// The results of the nodes whose weights have blocks.
pub(super) fn outputs(plan: &Plan<'_>) -> Result<HashSet<Tensor>> {
    let has_size =
        |own: &Allowance| own.sizes.iter().any(|&it| Some(it) == plan.lowering.formats.block_size);
    let own = candidates(plan)?.into_iter().filter(|(_, own)| has_size(own));
    Ok(own.map(|(step, _)| step.node.outputs[0]).collect())
}

fn candidates<'a, 'p>(plan: &'a Plan<'p>) -> Result<Vec<(&'a Step<'p>, &'static Allowance)>> {
    let Some(size) = plan.lowering.formats.block_size else { return Ok(Vec::new()) };
    let mut layers = narrow_layers(plan)?;
    layers.retain(|(step, _)| {
        let input = step.node.operands().next();
        input.is_some_and(|it| channels_of(plan.graph, it).is_multiple_of(size))
    });
    Ok(layers)
}

fn narrow_layers<'a, 'p>(plan: &'a Plan<'p>) -> Result<Vec<(&'a Step<'p>, &'static Allowance)>> {
    let mut allowed = plan.allowing(Technique::Blocks)?;
    allowed.retain(|(step, own)| step.bits.get(&Port::Input(own.inputs[0])) == Some(&BITS));
    Ok(allowed)
}
