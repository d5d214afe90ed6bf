//! Builds a binary, and gets its estimate of cycles meanwhile.

use std::thread;

use super::{Binary, Compiler, Htp};
use crate::estimate::Estimator;
use crate::pte::Options;
use crate::verify::{self, Plan};
use crate::{Error, Estimate, Program, size};

impl Htp {
    /// With one build, for the SoC that has an estimate.
    pub(super) fn cycles(&mut self, program: &Program) -> Option<u64> {
        match Estimator::stand_in(program, &self.soc, &self.worker) {
            Some(stand_in) => Some(stand_in.estimate(program)?.cycles),
            None => program.compile(&mut self.worker, &self.soc).ok()?.stats.cycles,
        }
    }

    pub(super) fn build(
        &mut self,
        program: Program,
        plan: Plan,
        compiler: &Compiler<'_>,
    ) -> Result<Binary, Error> {
        let Self { worker, soc } = self;
        let stand_in =
            compiler.borrows_estimate.then(|| Estimator::stand_in(&program, soc, worker)).flatten();
        let ends = [program.inputs(), program.outputs()].concat();
        let (built, mut borrowed) = thread::scope(|scope| {
            let beside = stand_in.as_ref().map(|stand_in| {
                let program = program.clone();
                scope.spawn(move || stand_in.estimate(&program))
            });
            let built = verify::build(program, worker, soc, plan, compiler.progress);
            (built, beside.and_then(|it| it.join().ok().flatten()))
        });
        let mut built = built?;
        if let Some(stand_in) = stand_in.as_ref().filter(|_| !built.repairs.is_empty()) {
            borrowed = stand_in.estimate(&built.program);
        }
        built.warnings.extend(built.program.changed_ends_warnings(ends));
        built.warnings.extend(
            built.compiled.binaries().flat_map(|it| size::of_binary(it, compiler.registry)),
        );
        let estimate = Estimate::own(built.compiled.stats(), soc).or(borrowed);
        Ok(Binary { built, soc: soc.clone(), options: Options::of(&compiler.product), estimate })
    }
}
