//! A worker for programs that do not host one themselves, such as tests.

use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = qnnspec_htp::serve() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
