//! However a spec is damaged, it is refused with a place or it generates, and nothing panics.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::folder::{BASE, Folder, MINE, op_of};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "", "\n", "\t", "  ", "- ", ": ", ", ", "#", "'", "\"", "{", "}", "[", "]", "(", ")", "|",
    "!", "&a", "*", "?", ".", "..", "_", "é", "\u{feff}", "\0", "0", "-1", "4294967296", "1e999",
    "self", "None", "[]", "null", "type", "sdk", "---",
];

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "self", "1", "-2.5", "true", "\"a\"", "f32", "None", "[]", "()", "[1]", "shape(self)",
    "item(self)", "arch", "x",
];

/// `$` stands for an expression.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "($ + $)", "($ / $)", "($ == $)", "($ < $)", "-$", "[$, $]", "($, $)", "($).0", "($)[$]",
    "($)[$..]", "Some($)", "($).unwrap_or($)", "($).map(|x| $)", "[$].fold($, |x, _| $)",
    "zip($, $)", "repeat($, 2)", "float($)", "{ let x = $; (x, $) }",
    "(if rank(self) > 0 { $ } else { $ })", "(if let Some(x) = $ { x } else { $ })",
];

fn expression() -> impl Strategy<Value = String> {
    select(VALUES).prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        (select(FORMS), [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| {
            parts.iter().fold(form.to_owned(), |text, part| text.replacen('$', part, 1))
        })
    })
}

fn check(folder: &Folder) {
    match folder.load() {
        Ok(specs) => drop(specs.generate().unwrap()),
        Err(mistakes) => assert!(mistakes.contains("--> specs/"), "{mistakes}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_files(
        (path, text) in select(&BASE[..]),
        edits in prop::collection::vec((any::<Index>(), 0..8usize, select(PIECES)), 1..4),
    ) {
        let mut text: Vec<char> = text.chars().collect();
        for (at, length, piece) in edits {
            let start = at.index(text.len());
            text.splice(start..text.len().min(start + length), piece.chars());
        }
        check(&Folder::new().with(path, String::from_iter(text)));
    }

    #[test]
    fn random_expressions(expression in expression()) {
        check(&Folder::new().with(MINE, op_of(&format!("let _ = {expression}; self"))));
    }
}
