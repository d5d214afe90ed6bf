//! The steps that `check`, `compile` and `run` share: check a product, lower for it, find its SDK.

use std::path::PathBuf;

use qnnspec_compiler::{Product, Program, check_target};
use qnnspec_graph::vocab::{Override, SdkVersion, Soc};
use qnnspec_graph::{Registry, aten};
use qnnspec_htp::{Worker, WorkerCommand, sdk};

use crate::failure::{Failure, Result, Status};
use crate::problem::{self, Problem};
use crate::quantization::QuantArgs;

/// The hidden subcommand that hosts the vendor library.
pub const WORKER: &str = "htp-worker";

#[derive(clap::Args)]
pub struct SdkArgs {
    /// A QNN SDK's folder, in place of QNN_SDK_ROOT and the installed SDKs
    #[arg(long, value_name = "DIR")]
    sdk_root: Option<PathBuf>,
}

impl SdkArgs {
    pub fn start_worker(&self, version: Option<SdkVersion>) -> Result<Worker> {
        let program = std::env::current_exe().map_err(|cause| {
            Failure::new(Status::Sdk, format!("cannot find the running program: {cause}"))
        })?;
        let command = WorkerCommand::new(program).arg(WORKER);
        Ok(sdk::find(&command, self.sdk_root.as_deref(), version)?)
    }
}

/// A model that passed every check, and the library that is to take it.
pub struct Session {
    pub program: Program,
    pub soc: Soc,
    pub worker: Worker,
    pub warnings: Vec<Problem>,
}

impl Session {
    /// The checks use the version that the library reports. They are made even if no library is
    /// found, because installing one would not help a model that they refuse.
    pub fn start(
        model: &aten::Graph,
        mut product: Product,
        sdk: &SdkArgs,
        quant: &QuantArgs,
        registry: &Registry,
    ) -> Result<Self> {
        let soc = product.soc.clone().ok_or_else(|| Failure::bad_input("--soc is needed"))?;
        let worker = sdk.start_worker(product.sdk);
        product.sdk = worker.as_ref().map(Worker::version).ok().or(product.sdk);
        let (program, warnings) = lower_to_run(model, &product, quant, registry)?;
        let worker = worker?;
        Ok(Self { program: quant.apply(program)?, soc, worker, warnings })
    }
}

/// A program that has no errors and lacks only its encodings, with its warnings.
pub fn lower_to_run(
    model: &aten::Graph,
    product: &Product,
    quant: &QuantArgs,
    registry: &Registry,
) -> Result<(Program, Vec<Problem>)> {
    let (program, mut problems) = lower(model, product, &quant.mixed.overrides(model)?, registry);
    if problem::status(&problems) != Status::Done {
        return Err(Failure::Problems(problems));
    }
    quant.check(&program)?;
    if quant.has_ranges() && !program.needs_encodings() {
        problems.push(Problem::new(
            Status::Done,
            "no tensor is quantized, so there is nothing to calibrate",
        ));
    }
    Ok((program, problems))
}

/// The program, with the problems of the product and then those of the model.
pub fn lower(
    model: &aten::Graph,
    product: &Product,
    overrides: &[Override],
    registry: &Registry,
) -> (Program, Vec<Problem>) {
    let program =
        qnnspec_compiler::lower_mixed(model, registry, product.target(registry), overrides);
    let mut problems = target_problems(product, registry);
    if let Some(float) = overrides.iter().find(|own| !own.precision.is_quantized())
        && let Some(soc) = product.soc.as_ref().filter(|soc| !soc.fp16)
    {
        let message = format!(
            "{} has no fp16, which the {} `{}` is given",
            soc.name, float.selector, float.pattern
        );
        problems.push(Problem::new(Status::No, message).with_fix("give it w8a16".to_owned()));
    }
    problems.extend(program.problems().iter().map(Problem::from));
    (program, problems)
}

pub fn target_problems(product: &Product, registry: &Registry) -> Vec<Problem> {
    check_target(product, registry).into_iter().map(Problem::from).collect()
}
