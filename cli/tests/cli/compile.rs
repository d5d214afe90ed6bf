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
fn a_model_that_is_empty_cut_short_or_foreign_is_status_2() {
    let folder = Folder::new();
    let whole = folder.read("mul.pt2");
    folder.write("m.bin", "earlier");
    for (contents, cause) in [
        (&[][..], "empty"),
        (&whole[..whole.len() / 2], "cut short"),
        (&folder.read("x.safetensors"), "torch.export.save"),
    ] {
        folder.write("bad.pt2", contents);
        folder
            .expect(2, "compile bad.pt2 --soc SM8750 -o m.bin")
            .complains("bad.pt2")
            .complains(cause);
    }
    assert_eq!(folder.read("m.bin"), b"earlier");
}
