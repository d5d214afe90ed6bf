//! Keeps tuning from buying cycles with accuracy.

use std::sync::OnceLock;

use itertools::izip;
use qnnspec_graph::Array;
use qnnspec_graph::vocab::Soc;
use qnnspec_htp::Worker;

use crate::contexts::Contexts;
use crate::measure::{Sums, errors_of};
use crate::verify::{Expected, given_up, simulated};
use crate::{Error, Program};

/// What all forms together may cost any output. The emulator sees one sample, and so gets more room.
const SIMULATED_LOSS_DB: f64 = 0.2;
const EMULATED_LOSS_DB: f64 = 0.3;

/// What the untuned program gives on some samples.
pub(crate) struct Guard {
    samples: Vec<(Vec<Array>, Expected)>,
    emulates: bool,
    /// For the first sample. `None` if the library fails on it, which repair will see to.
    emulated: OnceLock<Option<Vec<Sums>>>,
}

impl Guard {
    /// There is at least one of `samples`.
    pub fn new(samples: Vec<(Vec<Array>, Expected)>, emulates: bool) -> Self {
        Self { samples, emulates, emulated: OnceLock::new() }
    }

    pub(super) fn passes_in_simulation(&self, tuned: &Program) -> bool {
        let mut totals = vec![[Sums::default(); 2]; tuned.graph.outputs.len()];
        for (sample, Expected { exact, simulated: untuned, .. }) in &self.samples {
            let Ok(outputs) = simulated(tuned, sample, &tuned.graph.outputs) else { return false };
            for (total, old, new) in
                izip!(&mut totals, errors_of(untuned, exact), errors_of(&outputs, exact))
            {
                total[0] += old;
                total[1] += new;
            }
        }
        totals.iter().all(|[old, new]| is_kept(old, new, SIMULATED_LOSS_DB))
    }

    /// Some kernels are coarser than the simulation knows, and some are wrong.
    pub(super) fn passes_on_emulator(
        &self,
        untuned: &Program,
        tuned: &Program,
        worker: &Worker,
        soc: &Soc,
    ) -> Result<bool, Error> {
        if !self.emulates {
            return Ok(true);
        }
        let (sample, expected) = &self.samples[0];
        let errors = |program| {
            let worker = &mut worker.another()?;
            let run = Contexts::new(program, worker, soc)
                .and_then(|it| it.run(program, worker, std::slice::from_ref(sample)));
            Ok::<_, Error>(
                given_up(run)?.ok().map(|outputs| errors_of(&outputs[0], &expected.exact)),
            )
        };
        let (old, new) = rayon::join(
            || self.emulated.get_or_init(|| errors(untuned).ok().flatten()),
            || errors(tuned),
        );
        let old = old.clone().unwrap_or_else(|| errors_of(&expected.simulated, &expected.exact));
        Ok(new?.is_some_and(|new| {
            izip!(&old, &new).all(|(old, new)| is_kept(old, new, EMULATED_LOSS_DB))
        }))
    }
}

fn is_kept(old: &Sums, new: &Sums, loss_db: f64) -> bool {
    new.mismatches <= old.mismatches && new.sqnr_db() >= old.sqnr_db() - loss_db
}
