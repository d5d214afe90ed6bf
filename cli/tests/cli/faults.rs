//! Crashes, hangs, interrupts, a full disk and races. After each, earlier outputs are whole, no
//! process is left, and the next run works.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::harness::Folder;

const COMPILE: &str = "compile mul.pt2 --soc SM8750 -o out/m.pte";
const COMPILE_ON_FAKE: &str = "compile mul.pt2 --soc SM8750 -o out/m.pte --sdk-root sdk";
const REGEN: &str = "regen --specs specs --out out";
const HANG: &str =
    r#"std::fs::write("pid", format!("{}\n", std::process::id())); loop { std::thread::park() }"#;

/// Has an earlier output, and an SDK whose library runs `body` when it is first called.
fn with_library(body: &str) -> Folder {
    let folder = Folder::with_sdks();
    folder.write("out/m.pte", "earlier");
    let source = format!("#[no_mangle] extern fn QnnInterface_getProviders() {{ {body} }}");
    folder.write("sdk/lib/x86_64-linux-clang/QnnHtp.rs", source);
    let rustc = Command::new("rustc")
        .args(["--crate-type=cdylib", "--cap-lints=allow", "QnnHtp.rs"])
        .current_dir(folder.path("sdk/lib/x86_64-linux-clang"))
        .status();
    assert!(rustc.unwrap().success());
    folder
}

/// A program in `bin/` that notes its id and hangs.
fn add_hanging_program(folder: &Folder, name: &str) {
    let name = format!("bin/{name}");
    folder.write(&name, "#!/bin/sh\necho $$ > pid\nexec /bin/sleep 600\n");
    fs::set_permissions(folder.path(&name), Permissions::from_mode(0o755)).unwrap();
}

fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let mut tries = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    tries.find_map(|_| probe()).expect("it did not happen within a minute")
}

fn hanging_process(folder: &Folder) -> String {
    eventually(|| Some(fs::read_to_string(folder.path("pid")).ok()?.strip_suffix('\n')?.to_owned()))
}

/// A zombie counts as gone: reaping an orphan is the job of init.
fn wait_until_gone(pid: &str) {
    let status = || fs::read_to_string(format!("/proc/{pid}/status"));
    eventually(|| (!status().is_ok_and(|status| !status.contains("zombie"))).then_some(()));
}

fn kill(signal: &str, target: &str) {
    let script = format!("kill -s {signal} -- {target}");
    assert!(Command::new("bash").args(["-c", &script]).status().unwrap().success());
}

/// In a process group of its own, as a shell starts it.
fn start(command: &mut Command) -> Child {
    command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Ends the whole group, as Ctrl-C does. SIGINT itself is ignored in a shell's background jobs.
fn interrupt(mut child: Child, folder: &Folder) {
    let hanging = hanging_process(folder);
    kill("TERM", &format!("-{}", child.id()));
    assert!(!child.wait().unwrap().success());
    wait_until_gone(&hanging);
}

#[track_caller]
fn assert_ends(child: Child, status: i32, cause: &str) {
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && said.contains(cause),
        "{}: {said}",
        output.status
    );
}

#[track_caller]
fn assert_output_is_kept(folder: &Folder) {
    assert_eq!(folder.names_in("out"), ["m.pte"]);
    assert_eq!(folder.read("out/m.pte"), b"earlier");
}

/// No file can grow past 1 KiB, and a write beyond that fails as on a full disk.
fn on_a_full_disk(folder: &Folder, args: &str) -> Child {
    let command = folder.command(args);
    let mut shell = Command::new("bash");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$0" "$@""#]);
    start(shell.arg(command.get_program()).args(command.get_args()).current_dir(folder.path("")))
}

#[test]
fn the_library_crashes() {
    let folder = with_library("std::process::abort()");
    folder.expect(3, COMPILE_ON_FAKE).complains("the HTP library crashed").complains("SIGABRT");
    assert_output_is_kept(&folder);
}

#[test]
fn the_library_hangs() {
    let folder = with_library(HANG);
    let compile = start(folder.command(COMPILE_ON_FAKE).env("QNNSPEC_HTP_TIMEOUT", "5"));
    assert_ends(compile, 3, "QNNSPEC_HTP_TIMEOUT");
    wait_until_gone(&hanging_process(&folder));
    assert_output_is_kept(&folder);
}

#[test]
fn the_worker_is_killed() {
    let folder = with_library(HANG);
    let compile = start(&mut folder.command(COMPILE_ON_FAKE));
    kill("KILL", &hanging_process(&folder));
    assert_ends(compile, 3, "SIGKILL");
    assert_output_is_kept(&folder);
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn a_compile_is_killed_and_takes_its_worker_with_it() {
    let folder = with_library(HANG);
    let mut compile = start(&mut folder.command(COMPILE_ON_FAKE));
    let worker = hanging_process(&folder);
    compile.kill().and_then(|()| compile.wait()).unwrap();
    wait_until_gone(&worker);
    assert_output_is_kept(&folder);
    folder.expect(0, COMPILE);
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn the_disk_fills_during_a_compile() {
    let folder = Folder::with_sdks();
    folder.write("out/m.pte", "earlier");
    assert_ends(on_a_full_disk(&folder, COMPILE), 2, "cannot write out/m.pte");
    assert_output_is_kept(&folder);
    folder.expect(0, COMPILE);
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn two_compiles_write_one_file() {
    let folder = Folder::with_sdks();
    folder.write("out/m.pte", "earlier");
    let both = [(); 2].map(|()| start(&mut folder.command(COMPILE)));
    both.into_iter().for_each(|compile| assert_ends(compile, 0, ""));
    folder.expect(0, "compile mul.pt2 --soc SM8750 -o alone.pte");
    assert_eq!(folder.names_in("out"), ["m.pte"]);
    assert_eq!(folder.read("out/m.pte"), folder.read("alone.pte"));
}

#[test]
fn a_regen_is_raced_interrupted_and_runs_out_of_disk() {
    let folder = Folder::with_specs();
    let both = [(); 2].map(|()| start(&mut folder.command(REGEN)));
    both.into_iter().for_each(|regen| assert_ends(regen, 0, ""));

    folder.write("specs/socs/x1.yaml", "name: X1\nsoc_model: 999\nhtp_arch: V81\nfp16: true\n");
    add_hanging_program(&folder, "rustfmt");
    interrupt(start(folder.command(REGEN).env("RUSTFMT", folder.path("bin/rustfmt"))), &folder);
    assert_ends(on_a_full_disk(&folder, REGEN), 2, "too large");

    fs::remove_file(folder.path("specs/socs/x1.yaml")).unwrap();
    folder.expect(0, &format!("{REGEN} --check"));
}

#[test]
#[ignore = "needs the QNN SDK: run `cargo xtask test`"]
fn an_install_is_interrupted_and_then_raced() {
    let folder = Folder::new();
    add_hanging_program(&folder, "python3");
    interrupt(start(folder.command("sdk install 2.47").env("PATH", folder.path("bin"))), &folder);
    folder.expect(3, "compile mul.pt2 --soc SM8750 -o m.pte").complains("qnnspec sdk install");

    let both = [(); 2].map(|()| start(&mut folder.command("sdk install 2.47")));
    both.into_iter().for_each(|install| assert_ends(install, 0, ""));
    assert_eq!(folder.names_in("home/sdk"), [".lock", "2.47.0"]);
    folder.expect(0, "compile mul.pt2 --soc SM8750 -o m.pte");
}
