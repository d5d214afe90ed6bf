use std::path::PathBuf;

use qnnspec_codegen::Specs;

use crate::console;
use crate::failure::{Result, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of specs before a change
    old_specs: PathBuf,
    /// The folder of specs after it
    new_specs: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    let (old, new) = (Specs::load(&args.old_specs)?, Specs::load(&args.new_specs)?);
    console::print(qnnspec_codegen::diff(&old, &new))?;
    Ok(Status::Done)
}
