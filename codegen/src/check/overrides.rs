//! A mixed-precision file.

use itertools::Itertools;
use qnnspec_vocab::{Override, Selector};

use crate::Diagnostics;
use crate::load::raw;

/// Each override, with the `file:line:column` of its pattern.
pub(crate) fn check(file: &raw::Overrides, report: &mut Diagnostics) -> Vec<(Override, String)> {
    let each = |spec: &raw::Override| {
        let is_damaged = report.any_within(spec.span);
        let precision = report.parse(&spec.precision);
        let keys = [
            (Selector::Node, &spec.node),
            (Selector::Module, &spec.module),
            (Selector::Op, &spec.op),
        ];
        let given =
            keys.into_iter().filter_map(|(selector, pattern)| Some((selector, pattern.as_ref()?)));
        let Ok((selector, pattern)) = given.exactly_one() else {
            if !is_damaged {
                let error = report.error(
                    spec.span.first_byte(),
                    "an override has exactly one of `node`, `module` and `op`",
                );
                error.help("write one entry for each pattern");
            }
            return None;
        };
        Some((Override::new(selector, pattern.as_str(), precision?), report.place(pattern.span)))
    };
    file.overrides.iter().filter_map(each).collect()
}
