//! What users wrote or stored with release b37b203. Nothing in `b37b203/` may ever be edited.

mod program;
mod stored;

use std::path::{Path, PathBuf};
use std::process::Command;

fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("b37b203").join(path)
}

/// Runs the team's binary in `b37b203/`, checks its exit status, and gives stdout and stderr. `OUT`
/// stands for `out`.
fn run(status: i32, args: &str, out: &Path) -> [String; 2] {
    let args = args.split_whitespace().map(|arg| arg.replace("OUT", &out.to_string_lossy()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_qnnspec-released"));
    let output = command.args(args).current_dir(stored("")).output().unwrap();
    let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{}", printed.concat());
    printed
}
