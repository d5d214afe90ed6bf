//! Chooses an encoding for each tensor, so that few conversions are needed.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use qnnspec_graph::qnn::{Encoding, Port};
use qnnspec_graph::vocab::Constraint;
use qnnspec_graph::{Result, Tensor};

use super::range::{Extent, Range};
use super::{Plan, Step, fixed_encoding, given};

/// A tensor keeps its own encoding, and is converted, if sharing one would cost it over a bit.
const MAX_WIDENING: f32 = 2.0;

/// Tensors that share an encoding.
struct Class {
    members: Vec<Tensor>,
    bits: u8,
    range: Range,
    fixed: Option<Encoding>,
    is_symmetric: bool,
}

struct Classes {
    /// Those that were merged into another are empty.
    classes: Vec<Class>,
    class_of: HashMap<Tensor, usize>,
}

pub(super) fn run(
    plan: &Plan<'_>,
    calibrated: &HashMap<Tensor, Range>,
) -> Result<HashMap<Tensor, Encoding>> {
    let needed = needed_ranges(plan, calibrated);
    let class = |(&tensor, activation): (&Tensor, &super::Activation)| Class {
        members: vec![tensor],
        bits: activation.bits,
        range: needed[&tensor],
        fixed: None,
        is_symmetric: false,
    };
    let classes = plan.activations.iter().map(class).collect();
    let mut classes =
        Classes { classes, class_of: plan.activations.keys().copied().zip(0..).collect() };
    for step in &plan.steps {
        classes.constrain_ports(step);
        if given::is_requantize(step.node) {
            step.node
                .operands()
                .for_each(|input| classes.share(step.node.outputs[0], input, false));
        }
        for ports in step.shared_ports() {
            classes.share_ports(plan, step, &ports)?;
        }
    }
    for (tensor, constraint) in &plan.graph.constraints {
        match *constraint {
            Constraint::SameAs(other) => classes.share(other, *tensor, true),
            _ => classes.constrain(*tensor, constraint),
        }
    }
    plan.carriers().iter().for_each(|carriers| classes.join(carriers));
    let encodings = classes.classes.into_iter().flat_map(|class| {
        let encoding =
            class.fixed.unwrap_or_else(|| class.range.encoding(class.bits, class.is_symmetric));
        class.members.into_iter().map(move |member| (member, encoding.clone()))
    });
    Ok(encodings.collect())
}

/// The part of each tensor's range that some reader can tell apart: the negative values before a
/// ReLU, say, need no steps.
pub(super) fn needed_ranges(
    plan: &Plan<'_>,
    calibrated: &HashMap<Tensor, Range>,
) -> HashMap<Tensor, Range> {
    let returned =
        plan.graph.outputs.iter().filter_map(|output| Some((*output, *calibrated.get(output)?)));
    let mut needed: HashMap<Tensor, Range> = returned.collect();
    let writers = plan.steps.iter().filter(|step| !step.node.op.works_in_output);
    let written = writers.flat_map(Step::quantized);
    let written: HashSet<Tensor> =
        written.filter(|(port, ..)| matches!(port, Port::Output(_))).map(|(_, it, _)| it).collect();
    for step in plan.steps.iter().rev() {
        for (port, tensor) in crate::passes::judge::tensors(step.node)
            .filter(|(port, _)| matches!(port, Port::Input(_)))
        {
            let Some(&own) = calibrated.get(&tensor) else { continue };
            let limits = step.constraints(port).filter_map(|constraint| match constraint {
                Constraint::Saturates { min, max } => Some(Range::new(min, max)),
                // A finer step before a model's own rounding would round twice.
                Constraint::ClipsTo(other) if given::is_requantize(step.node) => {
                    step.fixed(other).as_ref().map(Range::of)
                }
                Constraint::ClipsTo(other) => {
                    needed.get(step.node.tensors_at(other).first()?).copied()
                }
                _ => None,
            });
            // Between a Quantize and a Dequantize, the HTP drops a clamp that the encoding already
            // does, and then both of those. So what arrives in floats keeps its range, if it has one.
            let may_narrow = written.contains(&tensor) || !own.width().is_finite();
            let read = if may_narrow { limits.fold(own, Range::clamped) } else { own };
            needed.entry(tensor).and_modify(|range| *range = range.hull(read)).or_insert(read);
        }
    }
    calibrated.iter().map(|(tensor, own)| (*tensor, *needed.get(tensor).unwrap_or(own))).collect()
}

impl Classes {
    fn get(&mut self, tensor: Tensor) -> Option<&mut Class> {
        Some(&mut self.classes[*self.class_of.get(&tensor)?])
    }

    fn constrain_ports(&mut self, step: &Step<'_>) {
        for (port, tensor, bits) in step.quantized() {
            if let Some(class) = self.get(tensor).filter(|class| class.bits == bits) {
                class.is_symmetric |= step.is_symmetric(port);
                class.fixed = class
                    .fixed
                    .take()
                    .or(step.fixed(port).filter(|_| matches!(port, Port::Output(_))));
            }
            // What a reader fixes is met by a conversion, which leaves other readers as they are.
            let binds_tensor = |constraint: &Constraint<Port>| {
                matches!(port, Port::Output(_)) || matches!(constraint, Constraint::Covers { .. })
            };
            step.constraints(port).filter(binds_tensor).for_each(|it| self.constrain(tensor, &it));
        }
    }

    fn constrain<P>(&mut self, tensor: Tensor, constraint: &Constraint<P>) {
        let Some(class) = self.get(tensor) else { return };
        match *constraint {
            Constraint::Covers { min, max } => class.range = class.range.hull(Range::new(min, max)),
            Constraint::Symmetric { bits } => {
                class.is_symmetric |= bits.is_none_or(|bits| bits == class.bits)
            }
            _ => class.fixed = class.fixed.take().or(fixed_encoding(constraint, class.bits)),
        }
    }

    fn share_ports(&mut self, plan: &Plan<'_>, step: &Step<'_>, ports: &[Port]) -> Result<()> {
        let tensors = ports.iter().flat_map(|&port| step.node.tensors_at(port));
        let (constants, computed): (Vec<_>, Vec<_>) =
            tensors.partition(|&tensor| plan.graph[tensor].is_constant);
        let Some(&output) = computed.iter().find(|tensor| step.node.outputs.contains(tensor))
        else {
            computed
                .into_iter()
                .tuple_windows()
                .for_each(|(first, second)| self.share(first, second, true));
            return Ok(());
        };
        // An embedding can give any row of its table, whichever the samples happened to pick.
        for constant in constants {
            let extent = Extent::of(&qnnspec_cpu::evaluate(plan.graph, constant)?);
            self.get(output)
                .into_iter()
                .for_each(|class| class.range = class.range.hull(extent.range(class.bits)));
        }
        // An input that keeps its own encoding is converted to the output's, which must hold it.
        let is_clipped =
            |port| step.constraints(port).any(|it| matches!(it, Constraint::ClipsTo(_)));
        for input in ports
            .iter()
            .filter(|&&port| !is_clipped(port))
            .flat_map(|&port| step.node.tensors_at(port))
        {
            if let Some(range) = self.get(input).map(|class| class.range)
                && let Some(class) = self.get(output)
            {
                class.range = class.range.hull(range);
            }
        }
        let has_several_inputs = computed.len() > 2;
        computed.into_iter().for_each(|input| self.share(input, output, has_several_inputs));
        Ok(())
    }

    /// One class for all, whatever that costs, but for those whose encodings are fixed.
    fn join(&mut self, tensors: &[Tensor]) {
        let ranges = tensors.iter().filter_map(|&it| Some(self.get(it)?.range)).collect_vec();
        let all = ranges.into_iter().fold(Range::EMPTY, Range::hull);
        for &tensor in tensors {
            self.get(tensor)
                .into_iter()
                .filter(|it| it.fixed.is_none())
                .for_each(|it| it.range = all);
        }
        tensors.iter().for_each(|&it| self.share(tensors[0], it, false));
    }

    /// Merges the classes of two tensors, unless that harms the first, or with `spares_both` either.
    /// An output that is made of one input's values loses nothing by that input's encoding.
    fn share(&mut self, first: Tensor, second: Tensor, spares_both: bool) {
        let (Some(&kept), Some(&gone)) = (self.class_of.get(&first), self.class_of.get(&second))
        else {
            return;
        };
        let Ok([a, b]) = self.classes.get_disjoint_mut([kept, gone]) else { return };
        let (range, fixed) = (a.range.hull(b.range), a.fixed.clone().or(b.fixed.clone()));
        let width = |range: Range, fixed: &Option<Encoding>| {
            fixed.as_ref().map_or(range, Range::of).width()
        };
        let is_harmed =
            |class: &Class| width(range, &fixed) > MAX_WIDENING * width(class.range, &class.fixed);
        let breaks_fixed = fixed.as_ref().is_some_and(|fixed| {
            !range.fits(fixed) || b.fixed.as_ref().is_some_and(|own| own != fixed)
        });
        if a.bits != b.bits || breaks_fixed || is_harmed(a) || (spares_both && is_harmed(b)) {
            return;
        }
        (a.range, a.fixed, a.is_symmetric) = (range, fixed, a.is_symmetric || b.is_symmetric);
        self.class_of.extend(b.members.iter().map(|&member| (member, kept)));
        a.members.append(&mut b.members);
    }
}
