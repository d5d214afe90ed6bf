use std::path::PathBuf;

use qnnspec_codegen::Specs;

use crate::console;
use crate::failure::{Result, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of specs
    #[arg(long, value_name = "DIR")]
    specs: PathBuf,
    /// The folder that stands for the root of a checkout
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing, and fail on any difference
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let files = Specs::load(&args.specs)?.generate()?;
    let changes = if args.check { files.compare(&args.out)? } else { files.write(&args.out)? };
    changes.iter().try_for_each(console::print)?;

    let count = console::count(changes.len(), "file");
    console::note(match (changes.is_empty(), args.check) {
        (true, _) => "everything is up to date".to_owned(),
        (false, true) => format!("{count} out of date; run again without --check"),
        (false, false) => format!("{count} changed"),
    });
    Ok(Status::answer(changes.is_empty() || !args.check))
}
