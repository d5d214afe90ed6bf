//! Whether rounding explains how far the emulator is from the exact result. Verification, repair
//! and the debugger all ask here.

use qnnspec_graph::vocab::Precision;

use crate::measure::Sums;

/// The emulator may have this many times the simulation's noise, which is 6 dB.
const NOISE_RATIO: f64 = 3.98;
/// A few wrong elements hide in the noise of a large tensor. They show as an error that is this many
/// times the simulation's largest, and this share of the largest value.
const PEAK_RATIO: f64 = 8.0;
const PEAK_SHARE: f64 = 0.1;
/// One node's integers may differ at ties of its floats, which are fewer than one in this many.
const TIES: usize = 100;
const GROSS_DB: f64 = 20.0;

/// The errors of one tensor, each against the same exact values.
#[derive(Debug, Clone, Copy, Default)]
pub struct Errors {
    pub emulated: Sums,
    pub simulated: Sums,
    /// Of the tensor's encoding. Zero if it has none.
    pub step: f32,
}

impl Errors {
    /// For a result of many nodes. It is also right if it is close to exact, whatever the simulation.
    pub fn are_explained(&self, precision: Precision) -> bool {
        match (self.emulated.mismatches, self.simulated.mismatches) {
            (Some(emulated), Some(simulated)) => emulated as f64 <= NOISE_RATIO * simulated as f64,
            // A model that is quantized already has no error in simulation, and ties may round apart.
            _ if precision.is_quantized() => self.are_within(30.0, 0.5),
            _ => self.are_within(35.0, 0.5),
        }
    }

    /// For a node or a layer on the emulator's own inputs. Later ones may magnify its error, so it
    /// has to be closer. But any kernel may be off by a step of its output's encoding.
    pub fn are_explained_locally(&self, reads_floats: bool) -> bool {
        match (self.emulated.mismatches, self.simulated.mismatches) {
            (Some(emulated), Some(simulated)) if reads_floats => {
                emulated <= simulated + self.emulated.count.div_ceil(TIES)
            }
            (Some(emulated), _) => emulated == 0,
            _ => self.are_within(45.0, 1.0),
        }
    }

    /// Whether it is so far wrong that no sum of small errors is an excuse.
    pub fn are_gross(&self) -> bool {
        self.emulated.mismatches.is_none() && self.emulated.sqnr_db() < GROSS_DB
    }

    fn are_within(&self, enough_db: f64, steps: f64) -> bool {
        let (Self { emulated, simulated, .. }, step) = (self, steps * f64::from(self.step));
        let allowed_noise =
            (NOISE_RATIO * simulated.noise).max(step * step * emulated.count as f64);
        let allowed_error = PEAK_RATIO * simulated.max_error.max(step);
        (emulated.sqnr_db() >= enough_db || emulated.noise <= allowed_noise)
            && emulated.max_error <= allowed_error.max(PEAK_SHARE * emulated.peak)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of ones, where the emulator and the simulation are off by these amounts at their first elements.
    fn errors(count: usize, emulated: &[f32], simulated: &[f32]) -> Errors {
        let sums = |off: &[f32]| {
            let actual = Vec::from_iter((0..count).map(|at| 1.0 + off.get(at).unwrap_or(&0.0)));
            Sums::of(&actual, &vec![1.0; count])
        };
        Errors { emulated: sums(emulated), simulated: sums(simulated), step: 0.0 }
    }

    #[test]
    fn a_result_is_right_if_it_is_close_or_near_the_simulation() {
        assert!(errors(1, &[0.017], &[]).are_explained(Precision::Fp16));
        assert!(!errors(1, &[0.018], &[]).are_explained(Precision::Fp16));
        assert!(errors(1, &[0.031], &[]).are_explained(Precision::W8A8));
        assert!(errors(1, &[0.39], &[0.2]).are_explained(Precision::W8A8));
        assert!(!errors(1, &[0.41], &[0.2]).are_explained(Precision::W8A8));
    }

    #[test]
    fn one_wrong_element_among_many_is_a_fault() {
        let errors = errors(100_000, &[0.5], &[0.001]);
        assert!(errors.emulated.sqnr_db() > 50.0 && !errors.are_explained(Precision::Fp16));
    }

    #[test]
    fn a_kernel_may_be_off_by_a_step() {
        let off_by = |errors_of_two| Errors { step: 0.125, ..errors(2, errors_of_two, &[]) };
        assert!(off_by(&[0.125, 0.125]).are_explained_locally(true));
        assert!(!off_by(&[0.25, 0.125]).are_explained_locally(true));
    }
}
