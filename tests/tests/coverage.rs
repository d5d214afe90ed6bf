//! The registry covers as much of two lists of ops as docs/coverage.md says, and that page gives
//! a reason for exactly the ops that are missing.

use std::collections::BTreeSet;

use qnnspec_graph::vocab::{HtpArch, Precision, SdkVersion, Target};

const CORE_ATEN: &str = include_str!("../coverage/core_aten.txt");
const EXECUTORCH: &str = include_str!("../coverage/executorch.txt");
const PAGE: &str = include_str!("../../docs/coverage.md");

fn names(list: &'static str) -> BTreeSet<&'static str> {
    list.lines().filter(|line| !line.starts_with('#')).collect()
}

fn supported() -> BTreeSet<&'static str> {
    let target = Target::new(HtpArch(79), SdkVersion::new([2, 51, 0]), Precision::Fp16);
    let registry = qnnspec_generated::registry();
    registry.ops().filter(|(_, op, _)| op.is_supported(target)).map(|(name, ..)| name).collect()
}

/// The ops in the first cell of each table row that has a reason in its second.
fn explained() -> BTreeSet<&'static str> {
    let rows = PAGE.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    rows.filter(|(_, reason)| reason.contains(char::is_alphabetic))
        .flat_map(|(ops, _)| ops.split('`'))
        .filter(|word| word.starts_with("aten."))
        .collect()
}

#[track_caller]
fn assert_covers(list: &BTreeSet<&'static str>, percent: usize) {
    let missing = list - &supported();
    let covered = list.len() - missing.len();
    assert!(covered * 100 >= list.len() * percent, "{covered} of {}: no {missing:?}", list.len());
}

#[test]
fn most_of_core_aten_is_supported() {
    assert_covers(&names(CORE_ATEN), 85);
}

#[test]
fn nearly_all_of_executorchs_ops_are_supported() {
    let mut list = names(EXECUTORCH);
    list.retain(|name| !name.starts_with("aten.rand"));
    assert_covers(&list, 97);
}

#[test]
fn at_least_350_overloads_are_supported() {
    let count = supported().len();
    assert!(count >= 350, "only {count}");
}

#[test]
fn the_page_explains_exactly_the_missing_ops() {
    let missing = &(&names(CORE_ATEN) | &names(EXECUTORCH)) - &supported();
    let (unexplained, stale) = (&missing - &explained(), &explained() - &missing);
    assert!(unexplained.is_empty(), "docs/coverage.md gives no reason for {unexplained:?}");
    assert!(stale.is_empty(), "docs/coverage.md should no longer list {stale:?}");
}

#[test]
fn the_page_has_the_current_counts() {
    for list in [CORE_ATEN, EXECUTORCH].map(names) {
        let cells = format!("| {} | {} |", list.len(), (&list & &supported()).len());
        assert!(PAGE.contains(&cells), "docs/coverage.md should have the cells {cells}");
    }
}

#[test]
fn an_op_that_is_always_refused_is_supported_nowhere() {
    let registry = qnnspec_generated::registry();
    let (op, _) = registry.op("aten.randn.default").expect("it has a spec that gives the reason");
    for (&precision, arch) in itertools::iproduct!(Precision::ALL, registry.archs()) {
        assert!(!op.is_supported(Target::new(arch.name, SdkVersion::new([2, 51, 0]), precision)));
    }
}
