//! `--extra-specs`, and the hints for the author of a spec.

use serde_json::json;

use crate::harness::Folder;

const MINE: &str = "mine/ops/myops/blend.yaml";
const BLEND: &str = "- op: myops::blend(Tensor self, Tensor other) -> Tensor
  rules:
    - decompose: halved(self + other)
  cases: ['randn(3), randn(3)']

- fn: 'halved(x: Tensor) -> Tensor'
  doc: Half of it.
  body: x / 2
";
const DOUBLED_MUL: &str = "- op: aten::mul.Tensor(Tensor self, Tensor other) -> Tensor
  override: true
  rules:
    - decompose: aten.mul.Tensor(self, other) + aten.mul.Tensor(self, other)
  cases: ['randn(3), randn(3)']
";

fn results(folder: &Folder, model: &str) -> (Vec<f64>, String) {
    let line = format!(
        "run {model} --extra-specs mine --backend cpu --input x.safetensors --output y.safetensors"
    );
    let said = folder.expect(0, &line).stderr;
    (folder.output("y.safetensors").scalars().map(|it| it.float()).collect(), said)
}

#[test]
fn a_users_op_is_known_to_every_command() {
    let folder = Folder::new();
    folder.model("blend.pt2", &[crate::harness::MUL, "myops.blend.default"], json!({"as_int": 3}));
    let refused = folder.expect(1, "check blend.pt2 --soc SM8750");
    refused.prints("myops::blend(Tensor self, Tensor other) -> Tensor");
    folder.expect(1, "check blend.pt2 --soc SM8750").prints("qnnspec try --extra-specs DIR");

    folder.write(MINE, format!("\u{feff}{}", BLEND.replace('\n', "\r\n")));
    folder.write("mine/socs/x1.yaml", "{ name: X1, soc_model: 999, htp_arch: V81, fp16: true }");
    assert_eq!(results(&folder, "blend.pt2"), (vec![1.0, 1.0, 0.375], String::new()));
    folder.expect(0, "check blend.pt2 --soc x1 --extra-specs mine");
    folder.expect(0, "--extra-specs mine ops").prints("myops.blend.default");
    folder.expect(0, "socs --extra-specs mine").prints("X1");
    folder.expect(0, "explain blend --extra-specs mine/").prints(MINE);
    folder.expect(0, "explain halved --extra-specs mine").prints("Half of it.");
    folder.expect(0, "lint --extra-specs mine").prints("1 ATen ops, 0 QNN ops");
}

#[test]
fn an_aten_op_with_no_spec_comes_with_pytorchs_schema() {
    let folder = Folder::new();
    folder.model("loss.pt2", &["aten.nextafter.default"], json!({"as_int": 3}));
    folder
        .expect(1, "check loss.pt2")
        .prints("aten::nextafter(Tensor self, Tensor other) -> Tensor");
}

#[test]
fn an_override_calls_the_original_and_needs_no_warning() {
    let folder = Folder::new();
    folder.write(MINE, DOUBLED_MUL);
    assert_eq!(results(&folder, "mul.pt2"), (vec![2.0, 8.0, 0.5], String::new()));

    folder.write(
        MINE,
        DOUBLED_MUL
            .replace("  override: true\n", "")
            .replace("aten.mul.Tensor(self, other)", "other - self"),
    );
    folder
        .expect(0, "lint --extra-specs mine")
        .complains("replaces the built-in op `aten.mul.Tensor`");
    folder.write(MINE, BLEND.replace("  rules", "  override: true\n  rules"));
    folder
        .expect(0, "lint --extra-specs mine")
        .complains("there is no built-in op `myops.blend.default`");
}

#[test]
fn a_mistake_is_status_2_with_its_place_and_a_hint() {
    let folder = Folder::new();
    for (rule, hint) in [
        ("aten.sum(self + other, [-1])", "the overload `aten.sum.dim_IntList`"),
        ("qnn.ElementWiseSqrt(self + other)", "`qnn.ElementWiseSquareRoot`"),
    ] {
        folder.write(MINE, BLEND.replace("halved(self + other)", rule));
        folder.expect(2, "lint --extra-specs mine").complains(hint);
        folder.expect(2, "check mul.pt2 --extra-specs mine").complains(&format!("{MINE}:3:"));
    }
    folder.expect(2, "ops --extra-specs absent").complains("absent");
    folder.expect(2, "try").complains("--extra-specs");
}

#[test]
fn explain_knows_helpers_and_built_ins() {
    let folder = Folder::new();
    folder.expect(0, "explain axes_or_all").prints("specs/helpers.yaml");
    folder.expect(0, "explain wrap_dim").prints("wrap_dim(x: Tensor, dim: int) -> int");
    folder.expect(2, "explain axes_or_al").complains("`axes_or_all`");
}
