//! The figures at the top of a snapshot, and the floor that they are held to.

use std::fmt::{self, Display};

use itertools::Itertools;
use qnnspec_graph::OpDef;
use qnnspec_graph::vocab::{Precision, Target};

use crate::golden::Model;
use crate::{Harness, Outcome, REFERENCE, compare};

/// Figures are rounded down to steps of this, so that only a real change shows in a review.
const STEP_DB: f64 = 5.0;
/// Above this, the last bits of one CPU's arithmetic decide a figure.
const CEILING_DB: f64 = 60.0;

/// About half of what rounding one tensor gives, at the narrower of the two widths.
fn floor_db(precision: Precision) -> f64 {
    match precision.activation_bits().min(precision.weight_bits()) {
        ..8 => 10.0,
        8 => 20.0,
        _ => 30.0,
    }
}

pub(crate) struct Summary<'a> {
    /// Of each case, in fp16.
    nodes: Vec<usize>,
    /// The worst case at each precision that has any, with its dB.
    worst: Vec<(Precision, f64, &'a str)>,
}

impl Harness {
    pub(crate) fn summary<'a>(
        &self,
        cases: impl Iterator<Item = (&'a str, &'a Model)> + Clone,
    ) -> Summary<'a> {
        let nodes = |(_, model)| {
            let program = self.lower(model, REFERENCE);
            let graph = program.graph();
            graph
                .live_nodes()
                .iter()
                .filter(|&&id| !graph[graph[id].outputs[0]].is_constant)
                .count()
        };
        let worst = |&precision: &Precision| {
            let each = cases.clone().filter_map(|(text, model)| {
                Some((precision, self.simulated_db(model, precision)?, text))
            });
            each.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        Summary {
            nodes: cases.clone().map(nodes).collect(),
            worst: Precision::ALL.iter().filter_map(worst).collect(),
        }
    }

    /// `None` if the case does not run at that precision. Other checks say whether it should.
    fn simulated_db(&self, model: &Model, precision: Precision) -> Option<f64> {
        let program = self.lower(model, Target::new(REFERENCE.arch, REFERENCE.sdk, precision));
        let runs =
            program.problems().is_empty() && !(program.needs_encodings() && model.has_nan_input());
        let outputs =
            model.quantize(runs.then_some(program)?).ok()?.simulate(&model.inputs).ok()?;
        Some(compare::closeness(&outputs, &model.outputs).db)
    }
}

impl Summary<'_> {
    /// A precision is below its floor exactly if the spec gives a reason for that.
    pub fn hold_to_floor(&self, op: &OpDef) -> Outcome {
        let (mut excused, mut failures) = (Vec::new(), Vec::new());
        // In fp16, the emulator holds each case to more.
        for &precision in Precision::ALL.iter().filter(|it| it.is_quantized()) {
            let floor = floor_db(precision);
            let below = self.worst.iter().find(|(own, db, _)| *own == precision && *db < floor);
            match (below, op.imprecise.iter().any(|(own, _)| *own == precision)) {
                (Some((_, db, _)), true) => excused.push(format!("{precision} has {db:.1} dB, as the spec says")),
                (Some((_, db, case)), false) => failures.push(format!(
                    "{precision} has {db:.1} dB, below its floor of {floor}, on `{}`: \
                     mend the rule, or give the reason under `imprecise`",
                    case.trim()
                )),
                (None, true) => failures.push(format!(
                    "no case is below the floor at {precision}: add one that is, or remove it from `imprecise`"
                )),
                (None, false) => {}
            }
        }
        if failures.is_empty() { Ok(excused.join("; ")) } else { Err(failures.join("\n")) }
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figure =
            |&(precision, db, _): &(Precision, f64, &str)| match (db / STEP_DB).floor() * STEP_DB {
                rounded if rounded >= CEILING_DB => format!("{precision} {CEILING_DB}+"),
                rounded => format!("{precision} {rounded}"),
            };
        let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        writeln!(f, "nodes: {}", or_none(self.nodes.iter().join(", ")))?;
        write!(f, "simulated dB: {}", or_none(self.worst.iter().map(figure).join(", ")))
    }
}
