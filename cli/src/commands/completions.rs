use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::console;
use crate::failure::{Result, Status};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    // The generator panics if a write fails, which one to memory cannot.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "qnnspec", &mut script);
    console::print(String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
