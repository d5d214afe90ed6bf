use insta::assert_snapshot;

use super::check;

#[test]
fn faults() {
    let fault = |keys: &str| format!("fault: sum\ndoc: It is wrong.\nmatch: qnn.Add(x, x)\n{keys}");
    let mended = |keys: &str| fault(&format!("workaround: qnn.Add(x, x + 0)\n{keys}"));
    let shown = "reproducers: ['let x = randn(2); qnn.Add(x, x)']";
    assert_snapshot!(check(
        "faults/sum.yaml",
        &[
            fault(shown),
            fault(&format!("when: rank(x) == 2\nform: at_rank_9\n{shown}")),
            mended(""),
            mended("reproducers: ['qnn.Ad(randn(2), randn(2))']"),
            mended(&format!("occurs: [{{ precision: w8a9, arch: '<V70', sdk: soon }}]\n{shown}")),
            mended(&format!("occurs: [{{ precision: [] }}]\n{shown}")),
        ]
    ));
}

#[test]
fn forms() {
    let form = |keys: &str| format!("- form: other\n  doc: Another way.\n  {keys}");
    let tested = |keys: &str| form(&format!("{keys}\n  cases: ['qnn.Softmax(randn(2), 0)']"));
    assert_snapshot!(check(
        "forms/other.yaml",
        &[
            tested("rank: 4\n  precision: fp16"),
            tested("rank: 6"),
            tested("precision: wide"),
            tested("replace: shape(matched)"),
            form("rank: 4"),
        ]
    ));
}
