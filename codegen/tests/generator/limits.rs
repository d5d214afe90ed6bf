//! Input past a limit is refused, and input up to it is not.

use itertools::Itertools;

use crate::folder::{Folder, MINE, SOC, op_of};

#[track_caller]
fn refuses(text: &str, message: &str) {
    let mistakes = Folder::new().with(MINE, text).mistakes();
    assert!(mistakes.contains(message), "{mistakes}");
}

#[test]
fn size() {
    let padded = |size: usize| SOC.to_owned() + &"#".repeat(size - SOC.len());
    Folder::new().with("socs/sm1.yaml", padded(1 << 20)).specs();
    refuses(&padded((1 << 20) + 1), "larger than 1 MiB");
}

#[test]
fn depth() {
    refuses(&"- ".repeat(100_000), "nests more than 32 deep");
    refuses(&"[".repeat(100_000), "error:");
    let nested = |depth| op_of(&format!("{}self{}", "(".repeat(depth), ")".repeat(depth)));
    Folder::new().with(MINE, nested(64)).specs();
    refuses(&nested(65), "nests at most 64 deep");
    refuses(&nested(100_000), "nests at most 64 deep");
}

#[test]
fn aliases_do_not_expand() {
    let level = |at: usize| format!("- &a{} [{}]\n", at + 1, format!("*a{at}, ").repeat(9));
    refuses(&format!("- &a0 x\n{}", (0..20).map(level).join("")), "aliases are not allowed");
}

#[test]
fn tokens() {
    let sum = |terms: usize| op_of(&vec!["self"; terms].join(" + "));
    Folder::new().with(MINE, sum(2000)).specs();
    refuses(&sum(2001), "at most 4000 tokens");
    refuses(&op_of(&format!("{}self", "!".repeat(3999))), "`!` is not defined on tensors");
}

#[test]
fn types_do_not_double_forever() {
    refuses(
        &op_of(&format!("let a = 1; {} a", "let a = (a, a);".repeat(200))),
        "more than 32 parts",
    );
}

#[test]
fn entries() {
    let keys =
        |count: usize| op_of("self") + &(0..count).map(|at| format!("  key{at}: 1\n")).join("");
    refuses(&keys(1997), "found 1997 mistakes, and 200 are shown");
    refuses(&keys(50_000), "at most 2000 entries");
}

#[test]
fn mistakes() {
    let message = "{missing}\n        ".repeat(5000);
    refuses(&op_of(&message).replace("decompose", "reject"), "found 5000 mistakes");
}
