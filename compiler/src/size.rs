//! Warnings about a model that is too large for a device, by `specs/limits.yaml`.

use itertools::Itertools;
use qnnspec_graph::Registry;
use qnnspec_graph::qnn::Value;
use qnnspec_graph::vocab::SizeLimit;

use crate::{Problem, Program};

const MIB: u64 = 1 << 20;

/// Before there is a binary. It reads no weight, and takes each at the model's own precision.
pub(crate) fn of_weights(program: &Program, registry: &Registry) -> Vec<Problem> {
    let graph = program.graph();
    let operands = graph.live_nodes().into_iter().flat_map(|id| graph[id].operands());
    let weights = operands.unique().map(|tensor| &graph[tensor]).filter(|own| own.is_constant);
    let elements = weights.map(|own| own.ty.numel() as u64).fold(0, u64::saturating_add);
    let bits = elements.saturating_mul(program.target().precision.weight_bits().into());
    warnings("the weights take about", bits / 8, registry.size_limits())
}

/// The most bytes of weights for one graph. It leaves an eighth of the limit for all else.
pub(crate) fn most_weights(registry: &Registry) -> Option<u64> {
    registry
        .size_limits()
        .iter()
        .map(|it| (u64::from(it.warn_above_mib) * MIB / 8 * 7).max(1))
        .min()
}

/// About what a constant takes in a binary. Floats are held in fp16.
pub(crate) fn compiled_bytes(constant: &Value) -> u64 {
    let plain =
        if constant.ty.dtype.is_float() { 16 } else { 8 * constant.ty.dtype.bytes() as u64 };
    constant.ty.numel() as u64 * constant.encoding.as_ref().map_or(plain, |it| it.bits.into()) / 8
}

/// A binary holds one graph, so it is the measure for both kinds of limit.
pub(crate) fn of_binary(binary: &[u8], registry: &Registry) -> Vec<Problem> {
    warnings("the context binary takes", binary.len() as u64, registry.size_limits())
}

fn warnings(subject: &str, bytes: u64, limits: &[SizeLimit]) -> Vec<Problem> {
    let taken = bytes.div_ceil(MIB);
    let warn = |SizeLimit { of, mib, source, .. }: &SizeLimit| {
        let relation = if taken > u64::from(*mib) { "over" } else { "near" };
        let source = source.as_ref().map(|source| format!(" (see {source})")).unwrap_or_default();
        Problem::warning(format!(
            "{subject} {taken} MiB, which is {relation} the {mib} MiB that a device may allow \
             a {of}{source}"
        ))
        .with_fix("use a precision with narrower weights, or let `compile` split the model, as it does for a .pte")
    };
    limits.iter().filter(|limit| taken > limit.warn_above_mib.into()).map(warn).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graph_is_warned_of_over_its_limit_and_a_context_near_its_own() {
        let registry = qnnspec_generated::registry();
        let messages = |bytes| {
            let found = warnings("it takes", bytes, registry.size_limits());
            found.into_iter().map(|problem| problem.message).collect_vec()
        };
        assert!(messages(2048 * MIB).is_empty());
        let [graph] = &messages(2048 * MIB + 1)[..] else { panic!("only the graph is too large") };
        assert!(graph.contains("2049 MiB, which is over the 2048 MiB"), "{graph}");
        assert!(messages(3839 * MIB)[1].contains("near the 4096 MiB"));
        assert!(messages(4097 * MIB)[1].contains("over the 4096 MiB"));
    }
}
