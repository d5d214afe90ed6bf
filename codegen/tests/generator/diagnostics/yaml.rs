use insta::assert_snapshot;

use super::check;
use crate::folder::{Folder, MINE, OP, SOC, SOFTMAX};

const BASE_OP: &str = "ops/base/softmax.yaml";

#[test]
fn syntax() {
    let edits = [
        ("rank(self) == 0", "!is_constant(self)"),
        ("rank(self) == 0", "!is_constant(self) && dim > 0"),
        ("rank(self) == 0", "*other"),
        ("  let:", "\tlet:"),
        ("it has no axis", "no axis: "),
        ("it has no axis {dim}", "\"unclosed"),
        ("    dtype:", "    [dtype]:"),
        ("dim = -1\n", "dim = -1\n---\n- op: more\n"),
    ];
    assert_snapshot!(check(BASE_OP, &edits.map(|(from, to)| OP.replace(from, to))));
}

#[test]
fn keys_and_values() {
    let edits = [
        ("  rules:", "  rule:"),
        ("  let:", "  colour: red\n  let:"),
        ("  let:\n", "  let:\n    axis: 0\n"),
        ("when: rank(self) == 0", "when:"),
        ("wrap_dim(self, dim)", "[dim]"),
        ("    dtype: the tests do not cast", "    - dtype"),
        ("    - randn", "    randn"),
        ("- op:", "  op:"),
    ];
    assert_snapshot!(check(BASE_OP, &edits.map(|(from, to)| OP.replace(from, to))));
}

#[test]
fn one_run_reports_every_independent_mistake() {
    let op = OP.replace("  ignore:", "  ignores:").replace("sizes[axis] == 0", "sizes[axis]");
    let folder = Folder::new()
        .with(BASE_OP, op.replace("dim = -1", "dims = -1"))
        .with("socs/sm1.yaml", SOC.replace("V79", "V97"));
    assert_snapshot!(folder.mistakes());
}

#[test]
fn the_users_of_an_unreadable_spec_are_not_blamed() {
    for (path, text) in [
        ("qnn/softmax.yaml", SOFTMAX.replace("inputs:", "inputs: [")),
        ("archs.yaml", "- name: V79\n  -".to_owned()),
        ("helpers.yaml", "- { fn: 'add(a: Tensr) -> Tensor', operator: +, body: a }".to_owned()),
    ] {
        let mistakes = Folder::new().with(path, text).mistakes();
        assert_eq!(mistakes.matches("error:").count(), 1, "{mistakes}");
    }
}

#[test]
fn mixed_precision() {
    let text =
        "overrides:\n  - { node: a, op: b, precision: fp16 }\n  - { op: b, precision: int8 }";
    let folder = Folder::new().with("mixed.yaml", text);
    let mistakes = qnnspec_codegen::load_overrides(&folder.spec("mixed.yaml")).unwrap_err();
    assert_snapshot!(folder.show(&mistakes));
}

#[test]
fn files() {
    let folder = Folder::new()
        .with("ops/softmax.yaml", OP)
        .with("ops/My-Ops/f.yaml", OP.replace("softmax.int", "f"))
        .with(MINE, b"\xff\xfe-\0")
        .with("socs/notes.txt", "not a spec")
        .with("socs/.hidden.yaml", "not a spec");
    let empty = tempfile::tempdir_in(folder.root()).unwrap();
    let nothing = qnnspec_codegen::Specs::load(empty.path()).err().unwrap().to_string();
    assert!(nothing.contains("is not a folder of specs"), "{nothing}");
    assert_snapshot!(folder.mistakes());
}
