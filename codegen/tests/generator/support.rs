//! The support that follows from the specs, as reviewers see it.

use insta::assert_snapshot;
use qnnspec_codegen::diff;

use crate::folder::{ARCHS, Folder, MINE, OTHER_SOC, SOC, SOFTMAX, op_of};

const ROW: &str = "  - { input: [float, q8, q16] }\n";
const LIMITED: &str = "  - { input: float, arch: '>=V73' }\n  - { input: q8, sdk: '>=2.25' }\n";

fn limited() -> Folder {
    Folder::new().with("qnn/softmax.yaml", SOFTMAX.replace(ROW, LIMITED))
}

/// The cells of `aten.f` for fp16 and w8a8.
fn cells(folder: Folder, expression: &str) -> Vec<String> {
    let files = folder.with(MINE, op_of(expression)).generate();
    let page = files.get("docs/op-support.md").unwrap();
    let row = page.lines().find(|line| line.contains("aten.f.default")).unwrap();
    row.split(" | ").skip(1).take(2).map(str::to_owned).collect()
}

#[test]
fn an_op_has_the_limits_of_all_that_it_can_become() {
    assert_eq!(cells(limited(), "self + 1"), ["yes", "yes"]);
    assert_eq!(cells(limited(), "aten.softmax.int(self, 0)"), ["V73+", "SDK 2.25+"]);
}

#[test]
fn a_test_of_the_target_lifts_just_the_limit_that_it_covers() {
    let guarded = |test| format!("if {test} {{ qnn.Softmax(self, 0) }} else {{ self + 1 }}");
    assert_eq!(cells(limited(), &guarded("arch >= V73 && sdk >= 2.25")), ["yes", "yes"]);
    assert_eq!(cells(limited(), &guarded("sdk > 2.24")), ["not &lt;V73 with SDK &gt;=2.25", "yes"]);
    assert_eq!(cells(limited(), &guarded("sdk >= 2.24"))[1], "not SDK &gt;=2.24, &lt;2.25");
}

#[test]
fn a_fallback_lifts_a_limit() {
    let fallback = "fallback:\n  - { when: unsupported, decompose: input + 1 }\n";
    let spec = SOFTMAX.replace(ROW, LIMITED) + fallback;
    let folder = Folder::new().with("qnn/softmax.yaml", spec);
    assert_eq!(cells(folder, "qnn.Softmax(self, 0)"), ["yes", "yes"]);
}

#[test]
fn differences() {
    let old = Folder::new().specs();
    assert_eq!(diff(&old, &old), "No support was gained or lost.\n");
    let new = limited()
        .with(MINE, op_of("self + 1"))
        .with("archs.yaml", ARCHS.replace("2.30", "2.31"))
        .with("socs/sm1.yaml", SOC.replace("2.40", "2.41"))
        .with("socs/sm2.yaml", OTHER_SOC)
        .specs();
    assert_snapshot!(format!("{}\n────────\n{}", diff(&old, &new), diff(&new, &old)));
}
