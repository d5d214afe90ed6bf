use std::path::PathBuf;

use qnnspec_codegen::Specs;
use qnnspec_compiler::Problem;

use crate::failure::{Result, Status};
use crate::{console, problem};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of specs
    #[arg(long, value_name = "DIR", default_value = "specs")]
    specs: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    let specs = Specs::load(&args.specs)?;
    problem::note(&Vec::from_iter(specs.warnings().iter().map(Problem::warning)));
    console::print(specs.summary())?;
    Ok(Status::Done)
}
