use insta::assert_snapshot;
use itertools::Itertools;

use super::check;
use crate::folder::{HELPERS, MINE, OP};

/// Each is the keys of `aten::f` after its schema and cases.
fn bodies(all: &[&str]) -> String {
    let head = "- op: aten::f(Tensor self, int n) -> Tensor\n  cases: ['randn(3), 1']\n  ";
    check(MINE, &all.iter().map(|body| head.to_owned() + &body.replace('\n', "\n  ")).collect_vec())
}

#[test]
fn schemas() {
    let spec = |schema| format!("- op: {schema}\n  rules: [reject: no]\n  cases: [randn(3)]");
    assert_snapshot!(check(
        MINE,
        &[
            spec("aten::f(Tensr self) -> Tensor"),
            spec("aten::f(Tensor self)"),
            spec("aten::f(Tensor self) -> int"),
            spec("aten::f(Tensor self, int self=1) -> Tensor"),
            spec("aten::f(Tensor self, int n=None) -> Tensor"),
            spec("aten::f(Tensor self, int n=0.5) -> Tensor"),
            spec("aten::softmax_int(Tensor self) -> Tensor"),
            OP.to_owned(),
            "- op: aten::f(Tensor self) -> Tensor".to_owned(),
        ]
    ));
}

#[test]
fn arguments_and_lets() {
    assert_snapshot!(bodies(&[
        "rules: [decompose: self]",
        "rules: [decompose: self]\nignore: { m: unused }",
        "rules: [decompose: self]\nignore: { n: '' }",
        "rules: [decompose: self + n]\nignore: { n: unused }",
        "rules: [decompose: self + n]\nlet: { spare: 1 }",
        "rules: [decompose: self + n]\nlet: { n: 1, 2nd: 2 }",
        "rules: [decompose: self + n]\nwrite_back: self",
        "rules: [decompose: self + position]\nlet: { position: n }\nwrite_back: updated",
    ]));
}

#[test]
fn rules() {
    assert_snapshot!(bodies(&[
        "rules:\n- { when: n > 0, decompose: self }",
        "rules:\n- decompose: self\n- { when: n > 0, reject: no }",
        "rules:\n- { when: n > 0, reject: a }\n- { when: n > 0 && n < 9, reject: b }\n- decompose: self",
        "rules:\n- { sdk: '>=2.9', reject: a }\n- { sdk: '>=2.30', reject: b }\n- decompose: self + n",
        "rules:\n- { arch: '>V79', reject: a }\n- decompose: self + n",
        "rules:\n- { sdk: newer, arch: '>=V74', reject: a }\n- decompose: self + n",
        "rules:\n- { decompose: self + n, reject: no }",
        "rules:\n- when: n > 0\n- decompose: self",
        "rules:\n- reject: not {m}, {n + 1} or {n",
        "rules:\n- decompose: shape(self) + [n]",
        "rules:\n- qnn: { op: Softmax, inputs: { input: self }, params: { axes: n } }",
        "rules:\n- decompose: |\n    let größe = 1; // “naïve”\n    self",
        "rules:\n- decompose: |\n    // n, “n”\n    let m = n;\n    qnn.Softmax(self,\n      [m])",
        "rules:\n- decompose: \"qnn.Softmax(self, n, \\\"n\\\")\"",
    ]));
}

#[test]
fn results() {
    let spec = "- op: aten::f(int n) -> ()
  rules:
    - qnn: { op: Add, inputs: { lhs: n, rhs: n } }
  write_back: updated
  cases: ['1']";
    let opaque = "- { op: 'aten::f(Device d) -> ()', rules: [reject: 'not {d}'], cases: [1] }";
    assert_snapshot!(check(MINE, &[spec, opaque]));
}

#[test]
fn cycles() {
    let op = |name: &str, body: &str| {
        format!(
            "- op: aten::{name}(Tensor x) -> Tensor\n  rules: [decompose: '{body}']\n  cases: [randn(3)]\n"
        )
    };
    let ring = [op("caller", "aten.f(x)"), op("f", "aten.g(x + 1)"), op("g", "aten.f(x)")];
    assert_snapshot!(check(MINE, &[op("f", "aten.f(x)"), op("f", "aten.f(x + 1)"), ring.concat()]));
}

#[test]
fn quant() {
    let each = [
        "outptu: symmetric",
        "output: symetric",
        "output: same_as(n)",
        "output: same_as(output)",
        "output: fixed(8)",
        "output: fixed(bits = 4, scale = 1, zero_point = 0)",
        "output:\n  - integer\n  - symmetric",
        "output: fixed(bits = 8, scale = 0.5, zero_point = 0)",
    ];
    let all =
        each.map(|own| format!("rules: [decompose: 'qnn.Softmax(self, n)']\nquant:\n  {own}"));
    assert_snapshot!(bodies(&all.each_ref().map(String::as_str)));
}

#[test]
fn cases() {
    let spec = "- op: aten::f(Tensor self, int n=1) -> Tensor
  rules: [decompose: self + n]
  cases:
    - randn(3)
    - randn(3)
    - randm(3)
    - randint(3)
    - randn(3), 0.5
    - randn(3), 1 + 1
    - randn(3).to(f23)
    - randn(3)[0]
    - tensor([1, [2]])
    - qnn.Softmax(randn(3), 0)
    - let (a, b) = randn(3); randn(3)
    - n = 2";
    assert_snapshot!(check(MINE, &[spec]));
}

#[test]
fn helpers() {
    let each = [
        "fn: 'f(x: Tensr) -> int', body: 1",
        "fn: 'f(x: (int)) -> int', body: 1",
        "fn: 'f(x: int)', body: x",
        "fn: 'f(x: int, x: int) -> int', body: x",
        "fn: 'f(x: int, y: int) -> bool', body: x",
        "fn: 'f(x: int) -> int', body: f(x - 1)",
        "fn: 'f(x: Tensor) -> Tensor', operator: '**', body: x",
        "fn: 'f(x: Tensor) -> Tensor', operator: '*', body: x",
    ];
    let all = each.iter().map(|helper| format!("- {{ {helper} }}")).chain([HELPERS.to_owned()]);
    assert_snapshot!(check("ops/mine/helpers.yaml", &all.collect_vec()));
}

#[test]
fn rewrites() {
    let rewrite = |pattern: &str| {
        format!(
            "- rewrite: r\n  match: {pattern}\n  replace: x\n  cases: ['aten.softmax.int(randn(3), 0)']\n"
        )
    };
    assert_snapshot!(check(
        "rewrites/r.yaml",
        &[
            rewrite("x"),
            rewrite("aten.softmax.int(x, _)"),
            rewrite("qnn.Add(x, y)"),
            rewrite("qnn.Add(x, 1)"),
            rewrite("qnn.Softmax(x, qnn.Add(x, x))"),
            rewrite("let sum = qnn.Add(x, x); qnn.Add(x, x)"),
            rewrite("qnn.Add(x, _)").repeat(2),
            rewrite("qnn.Add(x, _)").replace("aten.softmax.int(randn(3), 0)", "randn(3)"),
            rewrite("qnn.Add(x, _)").replace("'aten.softmax.int(randn(3), 0)'", ""),
        ]
    ));
}
