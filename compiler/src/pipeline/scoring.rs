//! The last stage for a model that is scored or profiled, and not shipped.

use super::{Binary, Cpu, Htp, Quantized, Verify};
use crate::estimate::Estimator;
use crate::evaluate::{self, Subject};
use crate::verify::Plan;
use crate::{Calls, Error, Evaluation, Observer, Problem, Profile, Progress, Sample};

impl<B> Quantized<'_, B> {
    fn simulated(&self, samples: &[Sample], observe: Observer<'_>) -> Result<Evaluation, Error> {
        let (program, progress) = (&self.program, self.compiler.progress);
        let mut found = evaluate::run(program, Subject::Simulation, samples, progress, observe)?;
        found.warnings.splice(..0, self.warnings.iter().cloned());
        Ok(found)
    }
}

impl Quantized<'_, Cpu> {
    /// Scores the simulation against f32. There is no binary, so no size and no cycles.
    pub fn evaluate_simulation(
        self,
        samples: &[Sample],
        observe: Observer<'_>,
    ) -> Result<Evaluation, Error> {
        self.simulated(samples, observe)
    }
}

impl Quantized<'_, Htp> {
    /// Scores the simulation against f32, and compiles the model for its size and cycles.
    pub fn evaluate_simulation(
        mut self,
        samples: &[Sample],
        observe: Observer<'_>,
    ) -> Result<Evaluation, Error> {
        let mut found = self.simulated(samples, observe)?;
        match self.backend.build(self.program, Plan::Skip, &self.compiler) {
            Ok(binary) => found.add_costs(binary),
            Err(error) => found.warnings.push(Problem::warning(format!(
                "size and cycles are unknown, since the model does not compile: {error}"
            ))),
        }
        Ok(found)
    }

    /// Scores the binary against f32, on the emulator or the worker's device. With `verifies`, it
    /// is first checked on the first sample and repaired, as [`Quantized::compile`] would.
    pub fn evaluate(
        self,
        samples: &[Sample],
        verifies: bool,
        observe: Observer<'_>,
    ) -> Result<Evaluation, Error> {
        let Self { compiler, mut backend, program, warnings, .. } = self;
        let plan = match samples.first() {
            Some(first) => Plan::Run {
                sample: Calls::new(&program)?.completed(&program.load(first)?),
                compares: verifies,
            },
            None => Plan::Skip,
        };
        let binary = backend.build(program, plan, &compiler)?;
        let subject = Subject::Binary(&mut backend.worker, &binary.built.compiled);
        let mut found =
            evaluate::run(binary.program(), subject, samples, compiler.progress, observe)?;
        found.warnings.splice(..0, warnings);
        found.add_costs(binary);
        Ok(found)
    }

    /// Where the cycles go in the binary that [`Quantized::compile`] would give. A SoC with no
    /// estimate borrows the nearest one's.
    pub fn profile(mut self, verify: &Verify) -> Result<Profile, Error> {
        let (worker, progress) = (self.backend.worker.another()?, self.compiler.progress);
        self.compiler.borrows_estimate = false;
        let Binary { built, soc, .. } = self.compile(verify)?;
        progress(Progress::Profiling);
        let estimator = Estimator::of(&built.program, &soc, &worker)?;
        let profile = Profile::of(&built.program, &soc, &estimator)?;
        let warnings = [built.warnings, profile.warnings].concat();
        Ok(Profile { device: built.on_device, warnings, ..profile })
    }
}

impl Evaluation {
    fn add_costs(&mut self, binary: Binary) {
        self.size_bytes = Some(binary.size_bytes());
        (self.estimate, self.on_device) = (binary.estimate, binary.built.on_device);
        self.warnings.extend(binary.built.warnings);
    }
}
