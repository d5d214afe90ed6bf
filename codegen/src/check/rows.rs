//! The support rows of a QNN op.

use qnnspec_vocab::{Interval, WireType};

use super::rules::arch_range;
use crate::diagnostic::Span;
use crate::lang::Scope;
use crate::load::Text;
use crate::load::raw::{Map, TextOr};
use crate::model::Row;

const LIMITS: [&str; 3] = ["arch", "sdk", "source"];

/// One row for each position in the written row's lists.
pub(super) fn expand(
    written: &Map<TextOr<Vec<Text>>>,
    ports: &[&str],
    op: Span,
    scope: &mut Scope<'_>,
) -> Vec<Row> {
    let mistakes = scope.report.count();
    let (mut arch, mut sdk, mut source) = (None, None, None);
    let mut columns: Vec<(&Text, Vec<WireType>)> = Vec::new();
    for (key, value) in written.iter() {
        match (key.as_str(), value) {
            ("arch", TextOr::Text(text)) => arch = arch_range(text, scope),
            ("sdk", TextOr::Text(text)) => sdk = scope.report.parse(text),
            ("source", TextOr::Text(text)) => source = Some(text.value.clone()),
            (name, _) if LIMITS.contains(&name) => {
                scope
                    .report
                    .error(key.span, format!("`{name}` is not a list"))
                    .help("write one row for each range");
            }
            (name, _) if ports.contains(&name) => {
                columns.push((
                    key,
                    value.items().iter().filter_map(|text| scope.report.parse(text)).collect(),
                ));
            }
            (name, _) => {
                scope
                    .report
                    .error(key.span, format!("the op has no tensor `{name}`"))
                    .suggest(name, ports.iter().chain(&LIMITS));
            }
        }
    }
    if scope.report.count() > mistakes {
        return Vec::new();
    }
    let height = columns.iter().map(|(_, types)| types.len()).max().unwrap_or(0);
    if height == 0 {
        let place = written.iter().next().map_or(op, |(key, _)| key.span);
        scope
            .report
            .error(place, "a support row gives no types")
            .help(format!("add `{}: float`, or the like", ports[0]));
    }
    if let Some((key, types)) =
        columns.iter().find(|(_, types)| ![1, height].contains(&types.len()))
    {
        let error = scope.report.error(
            key.span,
            format!("`{key}` has {} types, and another list in its row has {height}", types.len()),
        );
        error.help("lists in a row vary together: make them equally long, or write more rows");
        return Vec::new();
    }
    let row = |at: usize| {
        let column =
            |port: &&str| columns.iter().find(|(key, _)| key.value == *port).unwrap_or(&columns[0]);
        let types =
            ports.iter().map(column).map(|(_, types)| types[at.min(types.len() - 1)]).collect();
        Row {
            types,
            arch: arch.unwrap_or(Interval::ALL),
            sdk: sdk.unwrap_or(Interval::ALL),
            source: source.clone(),
        }
    };
    (0..height).map(row).collect()
}
