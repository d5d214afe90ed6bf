//! The part of `cargo xtask opinfo` that runs the recorded samples.

use std::process::ExitCode;

use clap::Parser;
use qnnspec_tests::opinfo::{self, Options};

fn main() -> ExitCode {
    match opinfo::run(&Options::parse()) {
        Ok(report) => {
            print!("{report}");
            if report.failures().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
        }
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::from(2)
        }
    }
}
