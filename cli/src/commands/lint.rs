use std::path::{Path, PathBuf};

use qnnspec_codegen::Specs;
use qnnspec_compiler::Problem;
use qnnspec_graph::Registry;

use crate::failure::{Result, Status};
use crate::{console, extra_specs, problem};

#[derive(clap::Args)]
pub struct Args {
    /// A whole set of specs [default: specs, unless --extra-specs is given]
    #[arg(long, value_name = "DIR")]
    specs: Option<PathBuf>,
}

pub fn run(args: &Args, registry: &Registry, extra: Option<&Path>) -> Result<Status> {
    let warn =
        |warnings: &[String]| problem::note(&Vec::from_iter(warnings.iter().map(Problem::warning)));
    if let Some(dir) = args.specs.as_deref().or(extra.is_none().then_some(Path::new("specs"))) {
        let specs = Specs::load(dir)?;
        warn(specs.warnings());
        console::print(specs.summary())?;
    }
    if let Some(specs) = extra.map(extra_specs::load).transpose()? {
        let summary = specs.summary();
        warn(extra_specs::add(specs, registry.clone()).warnings());
        console::print(summary)?;
    }
    Ok(Status::Done)
}
