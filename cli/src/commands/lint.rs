use std::path::PathBuf;

use qnnspec_codegen::Specs;

use crate::console;
use crate::failure::{Result, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of specs
    #[arg(long, value_name = "DIR", default_value = "specs")]
    specs: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    console::print(Specs::load(&args.specs)?.summary())?;
    Ok(Status::Done)
}
