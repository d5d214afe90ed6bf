use qnnspec_compiler::tensors::to_safetensors;
use serde_json::json;

use crate::harness::{Folder, vector};

const RUN: &str = "run mul.pt2 --backend cpu";

#[test]
fn the_cpu_needs_no_sdk_and_no_soc() {
    let folder = Folder::new();
    for flags in ["", "--soc SAR2230P", "--soc SM8750 --precision fp16"] {
        folder.write("y.safetensors", "earlier");
        let args = format!("{RUN} {flags} --input x.safetensors --output y.safetensors");
        assert_eq!(folder.expect(0, &args).stdout, "");
        assert_eq!(folder.output("y.safetensors"), vector(&[1.0, 4.0, 0.25]));
    }
    assert_eq!(folder.names_in(""), ["mul.pt2", "x.safetensors", "y.safetensors"]);
    let permissions = |name| folder.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("y.safetensors"), permissions("x.safetensors"));
}

#[test]
fn a_npy_output_can_be_the_next_input() {
    let folder = Folder::new();
    folder.expect(0, &format!("{RUN} --input x.safetensors --output y.npy"));
    folder.expect(0, &format!("{RUN} --input y.npy --output z.safetensors"));
    assert_eq!(folder.output("z.safetensors"), vector(&[1.0, 16.0, 0.0625]));
}

#[test]
fn tensors_of_another_model_are_bad_input() {
    let folder = Folder::new();
    for (name, cause) in [("x", "tensor `x` has shape [1]"), ("y", "no tensor for the model's")] {
        folder.write("other.safetensors", to_safetensors([(name, &vector(&[1.0]))]).unwrap());
        let answer = folder.expect(2, &format!("{RUN} --input other.safetensors --output y.npz"));
        answer.complains(&format!("other.safetensors: {cause}"));
    }
}

#[test]
fn a_refusal_keeps_the_earlier_output() {
    let folder = Folder::new();
    folder.model("m.pt2", &["my.op.default"], json!({"as_int": 3}));
    folder.write("y.npz", "earlier");
    for (status, args, cause) in [
        (1, "m.pt2 --backend cpu", "node `n0` (my.op.default)"),
        (1, "m.pt2 --backend htp", "at net.py:10"),
        (1, "mul.pt2 --backend htp --soc SAR2230P", "no fp16"),
        (2, "mul.pt2 --backend cpu --precision w8a16", "needs calibration data"),
        (3, "mul.pt2 --backend htp", "no QNN SDK"),
    ] {
        let args = format!("run {args} --input x.safetensors --output y.npz");
        folder.expect(status, &args).complains(cause);
        assert_eq!(folder.read("y.npz"), b"earlier");
    }
}
