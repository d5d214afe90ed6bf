//! A QNN op: its support rows against the vendor's library, and its fallbacks against its meaning.

mod device;
mod fallbacks;
mod rows;
mod sample;

use qnnspec_graph::Array;
use qnnspec_graph::qnn::QnnOpDef;

use crate::{GraphSuite, Harness, Outcome};

impl Harness {
    pub(crate) fn qnn_op_on_cpu(&self, name: &str, suite: &GraphSuite) -> Outcome<()> {
        let op = self.qnn_op(name)?;
        if !qnnspec_cpu::can_run(op) {
            return Err(format!("the CPU reference cannot run it: give {} a `meaning`", op.spec));
        }
        all_passed([self.rows_on_cpu(op, suite)?, self.fallbacks_on_cpu(op, suite)?].concat())
    }

    pub(crate) fn qnn_op_on_htp(&self, name: &str, suite: &GraphSuite) -> Outcome {
        let (count, failures) = self.rows_on_htp(self.qnn_op(name)?, suite)?;
        all_passed([failures, self.fallbacks_on_htp(suite)?].concat())?;
        Ok(format!("{count} runs of its samples agree with the CPU reference"))
    }

    fn qnn_op(&self, name: &str) -> Outcome<&'static QnnOpDef> {
        self.registry
            .qnn_op(name)
            .ok_or(format!("there is no QNN op `{name}`: run `cargo xtask regen`"))
    }
}

fn all_passed(failures: Vec<String>) -> Outcome<()> {
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

/// Integers must be equal, and floats must reach an SQNR of `least_db`. A float that is not finite
/// in `expected` need only be beyond fp16 in `found`, since the HTP saturates.
fn compare(found: &[Array], expected: &[Array], least_db: f64) -> Outcome<()> {
    crate::compare::same_types(found, expected, "the CPU reference")?;
    for (found, expected) in found.iter().zip(expected) {
        let (mut signal, mut noise) = (0.0, 0.0);
        for (a, b) in found.scalars().zip(expected.scalars()).map(|(a, b)| (a.float(), b.float())) {
            if b.is_finite() || a.abs() < crate::compare::FP16_MAX {
                (signal, noise) = (signal + b * b, noise + (a - b).powi(2));
            }
        }
        let db = qnnspec_compiler::inspect::decibels(signal, noise);
        let is_close = noise == 0.0 || (expected.dtype().is_float() && db >= least_db);
        if !is_close {
            return Err(format!("{} has {db:.1} dB against the CPU reference", found.ty()));
        }
    }
    Ok(())
}
