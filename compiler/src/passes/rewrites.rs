//! Applies the patterns of `specs/rewrites/` until none matches.

use std::collections::BTreeSet;

use qnnspec_graph::{FiredRule, Rewrite};

use super::simplify;
use crate::draft::Draft;

/// Every sweep leaves a correct graph, so rewrites that undo each other are simply cut short.
const MAX_SWEEPS: usize = 16;

pub(crate) fn run(draft: &mut Draft, rewrites: &[&'static Rewrite]) {
    for _ in 0..MAX_SWEEPS {
        let mut fired = BTreeSet::new();
        draft.rewrite_tensors(|b, tensor| {
            for rewrite in rewrites {
                if let Some(replacement) = (rewrite.apply)(b, tensor)?.filter(|&new| new != tensor)
                {
                    fired.insert(FiredRule { op: rewrite.name, rule: 1 });
                    return Ok(replacement);
                }
            }
            Ok(tensor)
        });
        if fired.is_empty() {
            return;
        }
        draft.fired_rewrites.append(&mut fired);
        simplify::run(draft);
    }
}
