use std::process::ExitCode;

fn main() -> ExitCode {
    qnnspec::run(qnnspec::registry())
}
