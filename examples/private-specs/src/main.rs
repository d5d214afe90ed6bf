//! The whole `qnnspec` command line, which also knows the op and the SoC in `specs/`.

use std::process::ExitCode;

fn main() -> ExitCode {
    qnnspec::run(qnnspec::include_specs!("specs"))
}
