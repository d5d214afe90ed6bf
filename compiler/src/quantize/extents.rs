//! Which values of a tensor matter, for those who judge its error.

use std::collections::HashMap;

use qnnspec_graph::{Array, Tensor};

use super::range::{Extent, Range};
use super::{Plan, classes};
use crate::Program;

/// The extremes of an array's values and zero, without the fills of masks.
pub fn real_range(array: &Array) -> [f32; 2] {
    let Range { min, max } = Extent::of(array).real().with_zero();
    [min, max]
}

/// The extremes of each tensor in one run of a graph.
#[derive(Default)]
pub struct Extents(HashMap<Tensor, Range>);

impl Extents {
    pub fn add(&mut self, tensor: Tensor, array: &Array) {
        let [min, max] = real_range(array);
        self.0.insert(tensor, Range { min, max });
    }

    /// As [`real_range`].
    pub fn real(&self, tensor: Tensor) -> Option<[f32; 2]> {
        self.0.get(&tensor).map(|range| [range.min, range.max])
    }

    /// The limits beyond which no reader tells a quantized tensor's values apart, so that its
    /// encoding clips there on purpose. A side with no such limit is infinite.
    pub fn limits(&self, unquantized: &Program) -> HashMap<Tensor, [f32; 2]> {
        let plan = Plan::of(unquantized);
        let seen =
            plan.activations.keys().filter_map(|tensor| Some((*tensor, *self.0.get(tensor)?)));
        let limits = |(tensor, needed): (Tensor, Range)| {
            let seen = self.0[&tensor];
            let min = if needed.min > seen.min { needed.min } else { f32::NEG_INFINITY };
            let max = if needed.max < seen.max { needed.max } else { f32::INFINITY };
            (tensor, [min, max])
        };
        classes::needed_ranges(&plan, &seen.collect()).into_iter().map(limits).collect()
    }
}
