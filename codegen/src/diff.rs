//! What support one set of specs gains and loses against another, as Markdown for a PR.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};
use qnnspec_vocab::{Arch, ExecuTorch, MinSdk, Precision, SdkVersion, Soc};

use crate::Specs;
use crate::emit::{markdown, support_cell};
use crate::model::{Gap, Model};

/// The named facts of each SoC or arch.
type Facts = BTreeMap<String, Vec<(&'static str, String)>>;

pub fn diff(old: &Specs, new: &Specs) -> String {
    let (old, new) = (&old.0, &new.0);
    let (gained, lost) = (op_rows(old, new, Side::New), op_rows(old, new, Side::Old));
    let op_columns = "| Op | Precisions | Before | After |\n|---|---|---|---|";
    let fact_columns = "| Name | Change |\n|---|---|";
    let sections = [
        ("Support lost", op_columns, lost),
        ("Support gained", op_columns, gained),
        ("SoCs", fact_columns, fact_rows(&soc_facts(old), &soc_facts(new))),
        ("Archs", fact_columns, fact_rows(&arch_facts(old), &arch_facts(new))),
        ("ExecuTorch", fact_columns, fact_rows(&release_facts(old), &release_facts(new))),
    ];
    let sections = sections.iter().filter(|(.., rows)| !rows.is_empty());
    let text = sections
        .map(|(title, columns, rows)| format!("### {title}\n\n{columns}\n{}\n", rows.join("\n")))
        .join("\n");
    if text.is_empty() { "No support was gained or lost.\n".to_owned() } else { text }
}

#[derive(PartialEq)]
enum Side {
    Old,
    New,
}

/// A row for each op that runs somewhere on `side` where it does not on the other.
fn op_rows(old: &Model, new: &Model, side: Side) -> Vec<String> {
    let (before, after) = (gaps_by_op(old), gaps_by_op(new));
    let archs =
        old.library.archs.iter().filter(|arch| new.library.archs.contains(arch)).collect_vec();
    let mut rows = Vec::new();
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let gaps = [before.get(name).copied(), after.get(name).copied()];
        let bounds =
            gaps.iter().flatten().flat_map(|own| own.iter()).flat_map(|gap| gap.sdk.comparisons());
        let sdks = bounds.map(|(_, bound)| bound).chain([SdkVersion::new([0, 0])]).collect_vec();
        let differs = |precision: &&Precision| {
            iproduct!(&archs, &sdks).any(|(&&arch, &sdk)| {
                let is_in = |gap: &Gap| {
                    gap.precisions.contains(precision)
                        && gap.arch.contains(arch)
                        && gap.sdk.contains(sdk)
                };
                gaps.map(|own| own.is_some_and(|own| !own.iter().any(is_in)))
                    == [side == Side::Old, side == Side::New]
            })
        };
        let cells = |precision: &&Precision| {
            gaps.map(|own| own.map_or("no spec".to_owned(), |own| support_cell(own, **precision)))
        };
        for ([was, is], precisions) in &Precision::ALL.iter().filter(differs).chunk_by(cells) {
            rows.push(format!("| `{name}` | {} | {was} | {is} |", precisions.format(", ")));
        }
    }
    rows
}

fn gaps_by_op(model: &Model) -> BTreeMap<String, &[Gap]> {
    let with_twins = model.ops.iter().flat_map(|op| {
        let names = op.in_place.iter().chain(&op.copies).cloned().chain([op.schema.op_name()]);
        names.map(|name| (name, op.support.gaps.as_slice()))
    });
    with_twins.collect()
}

fn soc_facts(model: &Model) -> Facts {
    let facts = |soc: &Soc| {
        vec![
            ("id", soc.soc_model.to_string()),
            ("arch", soc.htp_arch.to_string()),
            ("fp16", soc.fp16.to_string()),
            ("VTCM MB", known(soc.vtcm_mb)),
            ("minimum SDK", min_sdk(soc.min_sdk.as_ref())),
            (
                "aliases",
                if soc.aliases.is_empty() { "none".to_owned() } else { soc.aliases.join(" ") },
            ),
        ]
    };
    model.socs.iter().map(|(_, soc)| (soc.name.clone(), facts(soc))).collect()
}

fn arch_facts(model: &Model) -> Facts {
    let facts = |arch: &Arch| {
        vec![
            ("minimum SDK", min_sdk(arch.min_sdk.as_ref())),
            ("Hexagon SDK", known(arch.hexagon_sdk)),
            ("graphs that share weights", arch.sharing_graphs.to_string()),
        ]
    };
    model.archs.iter().map(|(_, arch)| (arch.name.to_string(), facts(arch))).collect()
}

fn release_facts(model: &Model) -> Facts {
    let facts =
        |own: &ExecuTorch| vec![("QNN", own.sdk.to_string()), ("layout", own.layout.to_string())];
    model.executorch.iter().map(|own| (own.version.to_string(), facts(own))).collect()
}

fn fact_rows(old: &Facts, new: &Facts) -> Vec<String> {
    let row = |name: &String| {
        let change = match (old.get(name), new.get(name)) {
            (Some(old), Some(new)) => {
                let changed = old.iter().zip(new).filter(|(was, is)| was != is);
                changed.map(|((fact, was), (_, is))| format!("{fact}: {was} → {is}")).join("; ")
            }
            (_, Some(new)) => format!(
                "added ({})",
                new.iter().map(|(fact, value)| format!("{fact}: {value}")).join("; ")
            ),
            _ => "removed".to_owned(),
        };
        (!change.is_empty()).then(|| format!("| {} | {} |", markdown(name), markdown(&change)))
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(row).collect()
}

fn min_sdk(min: Option<&MinSdk>) -> String {
    known(min.map(|min| format!("{} ({})", min.version, min.basis.name().replace('_', " "))))
}

fn known(value: Option<impl ToString>) -> String {
    value.map_or("unknown".to_owned(), |value| value.to_string())
}
