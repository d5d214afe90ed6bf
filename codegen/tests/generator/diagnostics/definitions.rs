use insta::assert_snapshot;

use super::check;
use crate::folder::{Folder, MINE, op_of};

const TYPES: &str = "- modes: Order(first, second)\n- record: 'Pair(x: Tensor, order: Order)'\n";

fn with_types(expressions: &[&str]) -> String {
    check(MINE, &Vec::from_iter(expressions.iter().map(|it| op_of(it) + TYPES)))
}

#[test]
fn declarations() {
    assert_snapshot!(check(
        MINE,
        &[
            "- modes: order(first)",
            "- modes: Order()",
            "- modes: Order(first, first)",
            "- modes: Order[first]",
            "- record: 'Tensor(x: int)'",
            "- record: 'Tree(left: Tree?)'",
            "- record: 'Pair(x: int, x: int)'",
            "- { fn: 'f(x: Tensor) -> Tensor', body: x }\n- { fn: 'f(x: Tensor) -> Tensor', body: x }",
            "- { fn: 'f(x: Tensor) -> Tensor', operator: '-', body: x }",
        ]
    ));
}

#[test]
fn records_and_modes() {
    assert_snapshot!(with_types(&[
        "Pair(self).x",
        "Pair(self, Order.frist).x",
        "Pair(self, Order(0.5)).x",
        "Pair(self, Order.first).y",
        "Pair(self, 0).x",
    ]));
}

#[test]
fn matches() {
    assert_snapshot!(with_types(&[
        "match Order(0) { first => self }",
        "match Order(0) { first | second => self, _ => self }",
        "match Order(0) { first => self, first | second => self }",
        "match Order(0) { first => self, secnod => self }",
        "match rank(self) { 0 => self }",
        "match rank(self) { _ => self, 1 => self }",
        "match rank(self) { other => self }",
        "match rank(self) { 0 if true => self, _ => self }",
        "match self { _ => self }",
    ]));
}

#[test]
fn op_names() {
    assert_snapshot!(with_types(&[
        r#"if computed_by(self, "Softmx") { self } else { self }"#,
        r#"sources(self, ["elementwise", "Ad"])[0]"#,
        "sources(self, [qnn.Softmx])[0]",
    ]));
}

#[test]
fn facts_and_reasons() {
    let with = |key: &str| op_of("self") + "  " + key;
    let keys = [
        "facts: [cpy]",
        "copies_if: self",
        "imprecise: { w8a9: why }",
        "imprecise: { quantized: a, w8a8: b }",
    ];
    assert_snapshot!(check(MINE, &keys.map(with)));
}

#[test]
fn a_meaning_cannot_lead_back() {
    assert_snapshot!(check(
        "qnn/twice.yaml",
        &["op: Twice\ninputs: { x: {} }\nmeaning: qnn.Twice(x) + x"]
    ));
}

#[test]
fn a_local_function_is_unknown_in_other_files() {
    let local = "- { fn: 'same(x: Tensor) -> Tensor', body: x }\n";
    let folder = Folder::new().with("ops/mine/other.yaml", local).with(MINE, op_of("same(self)"));
    assert!(folder.mistakes().contains("unknown function `same`"));
    folder.with(MINE, op_of("same(self)") + local).generate();
}

#[test]
fn a_mistake_in_a_pattern_with_alternatives_is_reported_once() {
    let rewrite = |pattern: &str| {
        format!(
            "- rewrite: r\n  match: {pattern}\n  replace: y\n  cases: ['aten.softmax.int(randn(3), 0)']"
        )
    };
    let wide = (0..6).fold("x".to_owned(), |inner, _| {
        format!("qnn.Add({inner}, qnn.Add(..) | qnn.Softmax(..))")
    });
    assert_snapshot!(check(
        "rewrites/r.yaml",
        &[rewrite("qnn.Softmax(x, ..) | qnn.Add(x, _)"), rewrite(&wide)]
    ));
}
