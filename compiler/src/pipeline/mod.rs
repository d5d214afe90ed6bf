//! The way from a model to a file. Each stage is a type, so that none can be skipped.

mod binary;
mod building;
mod bundle;
mod methods;
mod ranges;
mod scoring;
mod searching;
mod tuning;

use std::path::Path;

use qnnspec_graph::vocab::{Override, Soc};
use qnnspec_graph::{Array, ErrorKind, Registry, aten};
use qnnspec_htp::{Worker, WorkerCommand};

pub use self::binary::Binary;
pub use self::bundle::{Bundle, Packing};
pub use self::ranges::{Effort, Ranges};
use crate::program::{Formats, Pass, run_passes};
use crate::quantize::{Precedents, blocks};
use crate::verify::{Built, DEFAULT_BUDGET, Plan};
use crate::{
    Calls, Encodings, Error, OnDevice, Problem, Product, Program, Progress, Repair, Sample,
    Verified, app, evaluate, size, target_check,
};

/// The last of so many calibration samples verifies a model with state, which has filled a little by then.
const CALLS_BEFORE_VERIFYING: usize = 4;

/// What to build for, and how. See the [crate's example](crate).
#[derive(Clone)]
pub struct Compiler<'a> {
    registry: &'a Registry,
    product: Product,
    overrides: Vec<Override>,
    ranges: Ranges,
    borrows_estimate: bool,
    effort: Effort,
    formats: Formats,
    progress: &'a dyn Fn(Progress),
}

/// A model that passed every check, and has yet to get its encodings.
pub struct Lowered<'a, B> {
    compiler: Compiler<'a>,
    backend: B,
    program: Program,
    warnings: Vec<Problem>,
}

/// A model with its encodings, if it needs any.
pub struct Quantized<'a, B> {
    compiler: Compiler<'a>,
    backend: B,
    program: Program,
    encodings: Option<Encodings>,
    warnings: Vec<Problem>,
}

/// What [`Quantized::run`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// In the model's order, with PyTorch's dtypes and shapes.
    pub outputs: Vec<Array>,
    /// Those of the calls before the last.
    pub earlier: Vec<Vec<Array>>,
    pub verified: Option<Verified>,
    pub on_device: Option<OnDevice>,
    pub repairs: Vec<Repair>,
    pub warnings: Vec<Problem>,
}

/// The backend of a model that only runs on the CPU reference.
pub struct Cpu(());

/// The vendor's library, of the version that the model was lowered for.
pub struct Htp {
    worker: Worker,
    soc: Soc,
}

/// How a binary is verified.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Verify {
    /// With `false`, the binary is not compared with the simulation.
    pub is_enabled: bool,
    /// With none, the first calibration sample serves, or else a seeded one.
    pub samples: Vec<Sample>,
    /// The most that the emulator may do, in billions of multiply-adds.
    pub budget: u64,
}

impl Default for Verify {
    fn default() -> Self {
        Self { is_enabled: true, samples: Vec::new(), budget: DEFAULT_BUDGET }
    }
}

impl<'a> Compiler<'a> {
    pub fn new(registry: &'a Registry, product: Product) -> Self {
        Self {
            registry,
            product,
            overrides: Vec::new(),
            ranges: Ranges::Own,
            borrows_estimate: false,
            effort: Effort::default(),
            formats: Formats::default(),
            progress: &|_| {},
        }
    }

    /// Precisions of their own for some nodes. Of several that match a node, the last counts.
    #[must_use]
    pub fn with_overrides(self, overrides: Vec<Override>) -> Self {
        Self { overrides, ..self }
    }

    #[must_use]
    pub fn with_ranges(self, ranges: Ranges) -> Self {
        Self { ranges, ..self }
    }

    /// For a SoC with no estimate of cycles, also compiles for the nearest that has one.
    #[must_use]
    pub fn with_borrowed_estimate(self, borrows_estimate: bool) -> Self {
        Self { borrows_estimate, ..self }
    }

    /// Leaves the float inputs and outputs of a quantized model as codes in its binary.
    /// [`Program::inputs`] and [`Program::outputs`] give their encodings.
    #[must_use]
    pub fn with_quantized_io(self, has_quantized_io: bool) -> Self {
        Self { formats: Formats { has_quantized_io, ..self.formats }, ..self }
    }

    /// A model that is too large for a device's graph or context becomes several, which only a
    /// `.pte` can hold.
    #[must_use]
    pub fn with_splitting(self, may_split: bool) -> Self {
        Self { formats: Formats { may_split, ..self.formats }, ..self }
    }

    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Weights of 4 bits get a scale for each block of so many input channels.
    #[must_use]
    pub fn with_block_size(self, block_size: Option<usize>) -> Self {
        Self { formats: Formats { block_size, ..self.formats }, ..self }
    }

    #[must_use]
    pub fn with_progress(self, progress: &'a dyn Fn(Progress)) -> Self {
        Self { progress, ..self }
    }

    /// Every problem of the product, and of the model if one is given. It needs no SDK.
    pub fn check(&self, model: Option<&aten::Graph>) -> Vec<Problem> {
        let mut problems = self.product_problems();
        if let Some(program) = model.map(|model| self.program(model)) {
            problems.extend(size::of_weights(&program, self.registry));
            problems.extend(program.problems);
        }
        problems
    }

    /// Finds the product's SDK, as [`qnnspec_htp::sdk::find`] does, and lowers the model for the
    /// version that its library reports. The checks come before a missing SDK, since installing one
    /// would not help a model that they refuse.
    pub fn lower(
        mut self,
        model: &aten::Graph,
        command: &WorkerCommand,
        sdk_root: Option<&Path>,
    ) -> Result<Lowered<'a, Htp>, Error> {
        let soc =
            self.product.soc.clone().ok_or_else(|| Error::Input("the HTP needs a SoC".into()))?;
        let worker = app::find_sdk(&self.product, command, sdk_root);
        self.product.sdk = worker.as_ref().map(Worker::version).ok().or(self.product.sdk);
        let Lowered { compiler, program, warnings, .. } = self.lower_for_cpu(model)?;
        Ok(Lowered { compiler, backend: Htp { worker: worker?, soc }, program, warnings })
    }

    /// As [`Compiler::lower`], for the SDK that the product names, which need not be installed.
    pub fn lower_for_cpu(self, model: &aten::Graph) -> Result<Lowered<'a, Cpu>, Error> {
        let (program, mut problems) = (self.program(model), self.product_problems());
        problems.extend_from_slice(program.problems());
        if problems.iter().any(Problem::is_error) {
            return Err(Error::Refused(problems));
        }
        problems.extend_from_slice(program.warnings());
        problems.extend(program.unused_block_size());
        problems.extend(self.ranges.check(&program)?);
        Ok(Lowered { compiler: self, backend: Cpu(()), program, warnings: problems })
    }

    fn program(&self, model: &aten::Graph) -> Program {
        let target = self.product.target(self.registry);
        run_passes(model, self.registry, target, &self.overrides, self.formats, Pass::Legalize)
            .with_own_blocks()
    }

    fn product_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::from_iter(self.registry.warnings().iter().map(Problem::warning));
        problems.extend(target_check::problems(&self.product, self.registry));
        let target = self.product.target(self.registry);
        problems.extend(
            self.formats.block_size.and_then(|size| blocks::check(size, target, self.registry)),
        );
        if let Some(float) = self.overrides.iter().find(|own| !own.precision.is_quantized())
            && let Some(Soc { name, fp16: false, .. }) = &self.product.soc
        {
            let message = format!(
                "{name} has no fp16, which the {} `{}` is given",
                float.selector, float.pattern
            );
            problems
                .push(Problem::error(ErrorKind::Unsupported, message).with_fix("give it w8a16"));
        }
        problems
    }
}

impl<'a, B> Lowered<'a, B> {
    /// Calibrates, or takes the saved encodings. A model in fp16 stays as it is.
    pub fn quantize(self) -> Result<Quantized<'a, B>, Error> {
        self.quantize_after(None)
    }

    fn quantize_after(
        self,
        precedents: Option<&mut Precedents>,
    ) -> Result<Quantized<'a, B>, Error> {
        let Self { compiler, backend, program, mut warnings } = self;
        let Compiler { ranges, effort, progress, .. } = &compiler;
        let (program, encodings) =
            ranges.apply(program, *effort, precedents, progress, &mut warnings)?;
        crate::execute::refuse_if_any(program.problems())?;
        let has_fp16 = compiler.product.soc.as_ref().is_none_or(|soc| soc.fp16);
        let program = program.with_wide_joins(encodings.as_ref(), has_fp16, &mut warnings);
        warnings.extend(program.float_ends_warning());
        Ok(Quantized { compiler, backend, program, encodings, warnings })
    }
}

impl<B> Quantized<'_, B> {
    /// It runs on the CPU reference, and in simulation.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// `None` if no tensor is quantized.
    pub fn encodings(&self) -> Option<&Encodings> {
        self.encodings.as_ref()
    }

    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

impl Quantized<'_, Htp> {
    /// Compiles the model, verifies the binary, and repairs what the library gets wrong.
    pub fn compile(self, verify: &Verify) -> Result<Binary, Error> {
        if !verify.is_enabled {
            return self.build(Plan::Skip);
        }
        let given = &verify.samples;
        let samples = if given.is_empty() {
            let most = if self.program.model().state > 0 { CALLS_BEFORE_VERIFYING } else { 1 };
            let own = self.compiler.ranges.samples();
            self.program.unrolled(own, own.len().min(most).checked_sub(1))?
        } else {
            self.program.unrolled(given, 0..given.len())?
        };
        self.build(Plan::Compare { samples, budget: verify.budget })
    }

    /// Runs the binary on the emulator, or the worker's device. With `verifies`, the outputs are checked as
    /// [`Quantized::compile`] checks them.
    pub fn run(self, inputs: &[Array], verifies: bool) -> Result<Run, Error> {
        self.run_calls(inputs, &[], verifies)
    }

    /// As [`Quantized::run`], for a sequence of calls. Only the `first` is checked.
    pub fn run_calls(
        self,
        first: &[Array],
        later: &[Vec<Array>],
        verifies: bool,
    ) -> Result<Run, Error> {
        let Self { compiler, mut backend, program, mut warnings, .. } = self;
        let mut calls = Calls::new(&program)?;
        if program.obstacle_to_compiling().is_some() {
            let Htp { worker, soc } = &mut backend;
            let all = [first].into_iter().chain(later.iter().map(Vec::as_slice));
            let each = all.map(|own| calls.call(own, |all| program.run_htp(worker, soc, all)));
            let (outputs, earlier) = last_and_earlier(each.collect::<Result<_, _>>()?);
            return Ok(Run {
                outputs,
                earlier,
                verified: None,
                on_device: None,
                repairs: Vec::new(),
                warnings,
            });
        }
        let plan = Plan::Run { sample: calls.completed(first), compares: verifies };
        let built = backend.build(program, plan, &compiler)?.built;
        let Built { program, compiled, verified, on_device, repairs, .. } = built;
        let mut each = vec![calls.call(first, |_| Ok(program.in_model_shapes(&built.outputs[0])))?];
        if !later.is_empty() {
            each.extend(evaluate::on_htp(
                &program,
                &mut backend.worker,
                &compiled,
                later,
                &mut calls,
            )?);
        }
        warnings.extend(built.warnings);
        let (outputs, earlier) = last_and_earlier(each);
        Ok(Run { outputs, earlier, verified, on_device, repairs, warnings })
    }

    /// What a debugger needs.
    pub fn parts(&mut self) -> (&Program, &Soc, &mut Worker) {
        (&self.program, &self.backend.soc, &mut self.backend.worker)
    }

    fn build(mut self, plan: Plan) -> Result<Binary, Error> {
        let mut binary = self.backend.build(self.program, plan, &self.compiler)?;
        binary.built.warnings.splice(..0, self.warnings);
        Ok(binary)
    }
}

fn last_and_earlier(mut calls: Vec<Vec<Array>>) -> (Vec<Array>, Vec<Vec<Array>>) {
    (calls.pop().unwrap_or_default(), calls)
}
