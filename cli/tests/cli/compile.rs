//! `compile` where no working SDK is needed. The rest is in `vendor`.

use serde_json::json;

use crate::harness::{Folder, each};

#[test]
fn a_missing_sdk_is_status_3() {
    let folder = Folder::new();
    folder.expect(3, "compile mul.pt2 --soc SM8750 -o m.bin").complains("qnnspec sdk install");
    folder
        .expect(3, "compile mul.pt2 --soc SM8750 --sdk-root . -o m.bin")
        .complains("not a QNN SDK");
    assert_eq!(folder.names_in(""), ["mul.pt2", "x.safetensors"]);
}

#[test]
fn the_checks_come_before_the_sdk() {
    let folder = Folder::new();
    let answer = folder.expect(1, "compile mul.pt2 --soc SAR2230P --sdk 2.37 -o m.bin --json");
    let report = answer.complains("needs SDK 2.39").complains("no fp16").json();
    assert_eq!((&report["ok"], &report["output"]), (&json!(false), &json!(null)));
    assert_eq!(each(&report["problems"], "severity"), json!(["error", "error"]));
}

#[test]
fn an_output_that_cannot_be_written_is_found_first() {
    let folder = Folder::new();
    folder.write("taken.bin/file", "");
    for (output, cause) in [
        ("absent/m.bin", "cannot write absent/m.bin: its folder does not exist"),
        ("mul.pt2/m.bin", "cannot write mul.pt2/m.bin"),
        ("taken.bin", "it is a folder"),
        ("m.txt", "must end in .pte or .bin"),
        ("absent/m.pte", "cannot write absent/m.pte"),
    ] {
        folder.expect(2, &format!("compile mul.pt2 --soc SM8750 -o {output}")).complains(cause);
    }
}

#[test]
fn a_quantized_precision_needs_calibration() {
    let compile = "compile mul.pt2 --soc SM8750 --precision w8a8 -o m.bin";
    Folder::new().expect(2, compile).complains("w8a8 needs calibration data");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_crash_of_the_library_is_status_3_and_keeps_the_earlier_output() {
    let folder = Folder::new();
    let source = "#[no_mangle] extern fn QnnInterface_getProviders() { std::process::abort() }";
    folder.write("sdk/lib/x86_64-linux-clang/QnnHtp.rs", source);
    let rustc = std::process::Command::new("rustc")
        .args(["--crate-type=cdylib", "--cap-lints=allow", "QnnHtp.rs"])
        .current_dir(folder.path("sdk/lib/x86_64-linux-clang"))
        .status();
    assert!(rustc.unwrap().success());

    folder.write("m.bin", "earlier");
    let answer = folder.expect(3, "compile mul.pt2 --soc SM8750 --sdk-root sdk -o m.bin");
    answer.complains("the HTP library crashed").complains("SIGABRT");
    assert_eq!(folder.read("m.bin"), b"earlier");
}
