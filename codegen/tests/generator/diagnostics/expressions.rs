use insta::assert_snapshot;
use itertools::Itertools;

use super::check;
use crate::folder::MINE;

/// Each is the `let` of an op that has a value of every type.
fn expressions(all: &[&str]) -> String {
    let spec = |expression: &&str| {
        format!(
            "- op: aten::f(Tensor self, int n, Scalar s, int[]? dims, Device device) -> Tensor
  let:
    value: |
      {expression}
  rules: [{{ reject: 'it is {{value}}' }}]
  cases: ['randn(3), 1, 2, None, None']"
        )
    };
    check(MINE, &all.iter().map(spec).collect_vec())
}

#[test]
fn syntax() {
    assert_snapshot!(expressions(&[
        "(n + 1",
        "n +",
        "n + 1;",
        "n; n",
        "0..=n",
        "n = 1",
        "n as float",
        "n << 1",
        "if n > 0 { 1 }",
        "if let None = dims { 0 } else { 1 }",
        "1u8",
        "99999999999999999999",
        "'floor'",
        "let [a] = [1]; a",
        "aten::softmax(self, n)",
        "größe",
        "n > 0 and n < 3",
    ]));
}

#[test]
fn names() {
    assert_snapshot!(expressions(&[
        "slef",
        "True",
        "device",
        "self.shape",
        "rnak(self)",
        "softmax(self, n)",
        "aten.softmax(self, n)",
        "aten.sofmax.int(self, n)",
        "aten.conv2d(self)",
        "qnn.SoftMax(self, n)",
        "let unused = 1; n",
        "let (a, a) = (1, 2); a",
        "let (a, b) = n; a + b",
    ]));
}

#[test]
fn types() {
    assert_snapshot!(expressions(&[
        "size(self, 0)[0]",
        "qnn.Softmax(self, s)",
        "qnn.Softmax(self, n, s)",
        "shape(self)[dims.map(|all| len(all))]",
        "if n { 1 } else { 2 }",
        "if n > 0 { [n] } else { n }",
        "[1, \"two\"]",
        "[]",
        "(1,)",
        "(1, 2).2",
        "1..",
        "if let Some(m) = n { m } else { 0 }",
        "|x| x",
        "shape(self).filter(|length| length)",
        "let a = (n, n, n); let b = (a, a, a); (b, b, b)",
    ]));
}

#[test]
fn operators() {
    assert_snapshot!(expressions(&[
        "self * self",
        "dims + 1",
        "!n",
        "true & false",
        "Some(self) == 0",
        "9223372036854775807 + 1",
        "sdk > n + 1",
        "sdk > latest",
        "arch >= V74",
        "precision < w8a8",
        "precision == fp32",
    ]));
}

#[test]
fn calls() {
    assert_snapshot!(expressions(&[
        "qnn.Softmax(self)",
        "qnn.Softmax(self, axes = n)",
        "qnn.Softmax(self, n, axis = n)",
        "qnn.Softmax(axis = n, self)",
        "qnn.Softmax(self, n, 1, 2)",
        "aten.softmax.int(self, n, f32)",
        "size(self, dim = n)",
        "min(n, s)",
        "n.is_some()",
        "shape(self).map(|a, b| a + b)",
        &format!("{}n{}", "[n].all(|_| ".repeat(9), ")".repeat(9)),
    ]));
}
