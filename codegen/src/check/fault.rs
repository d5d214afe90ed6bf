//! The vendor's faults, and the equivalent forms that get around them.

use qnnspec_vocab::{Change, Interval, MAX_HTP_RANK, Precision, Targets};

use super::rewrite::{self, Written};
use super::{cases, rules};
use crate::Diagnostics;
use crate::lang::Scope;
use crate::lang::library::Library;
use crate::load::{Home, Text, raw};
use crate::model::{Fault, Form, Rewrite};

pub(super) fn form(
    home: &Home,
    spec: &raw::Form,
    library: &Library,
    report: &mut Diagnostics,
) -> Form {
    let written = Written {
        name: &spec.form,
        doc: Some(&spec.doc),
        pattern: spec.pattern.as_ref(),
        lets: &spec.lets,
        when: spec.when.as_ref(),
        replace: spec.replace.as_ref(),
        span: spec.span,
    };
    let is_damaged = report.any_within(spec.span);
    let change = match (&spec.replace, &spec.rank, &spec.precision) {
        (Some(_), None, None) => Some(Change::Replace),
        (None, Some(text), None) => rank(text, report).map(Change::Rank),
        (None, None, Some(text)) => report.parse(text).map(Change::Precision),
        // The catalog only names a form.
        _ if is_damaged || home.is_built_in => None,
        _ => {
            report
                .error(
                    spec.form.span,
                    "a form has exactly one of `replace`, `rank` and `precision`",
                )
                .help("write one form for each change");
            None
        }
    };
    let rewrite = rewrite::check(home, &written, library, report);
    if spec.cases.is_empty() && !is_damaged && !home.is_built_in {
        report
            .error(spec.form.span, format!("`{}` has no cases", spec.form))
            .help("add `cases:` with a little graph of QNN ops that it applies to");
    }
    Form {
        rewrite: Rewrite { cases: cases::of_qnn_ops(&spec.cases, library, report), ..rewrite },
        change: change.unwrap_or(Change::Replace),
        cost: spec.cost,
    }
}

pub(super) fn fault(
    home: &Home,
    spec: &raw::Fault,
    forms: &[Form],
    library: &Library,
    report: &mut Diagnostics,
) -> Fault {
    let written = Written {
        name: &spec.fault,
        doc: Some(&spec.doc),
        pattern: spec.pattern.as_ref(),
        lets: &spec.lets,
        when: spec.when.as_ref(),
        replace: spec.workaround.as_ref(),
        span: spec.span,
    };
    let is_damaged = report.any_within(spec.span);
    if spec.workaround.is_some() == spec.form.is_some() && !is_damaged {
        report
            .error(spec.fault.span, "a fault has exactly one of `workaround` and `form`")
            .help("write the same value in other ops, or name one of `specs/forms/`");
    }
    let rewrite = rewrite::check(home, &written, library, report);
    let known = || forms.iter().map(|form| &form.rewrite.name);
    if let Some(name) = &spec.form
        && !known().any(|own| *own == name.value)
        && !report.may_be_unread(name.as_str())
    {
        report.error(name.span, format!("unknown form `{name}`")).suggest(name.as_str(), known());
    }
    if spec.reproducers.is_empty() && !is_damaged {
        report
            .error(spec.fault.span, format!("`{}` has no reproducers", spec.fault))
            .help("add `reproducers:` with a little graph of QNN ops that shows it");
    }
    let mut occurs: Vec<_> = spec.occurs.iter().map(|row| targets(row, library, report)).collect();
    if occurs.is_empty() {
        let precisions = Precision::ALL.to_vec();
        occurs.push(Targets { precisions, arch: Interval::ALL, sdk: Interval::ALL });
    }
    let cases = cases::of_qnn_ops(&spec.reproducers, library, report);
    Fault {
        rewrite: Rewrite { cases, ..rewrite },
        form: spec.form.as_ref().map(|name| name.value.clone()),
        occurs,
    }
}

fn rank(text: &Text, report: &mut Diagnostics) -> Option<usize> {
    let rank = text.value.parse().ok().filter(|rank| (1..=MAX_HTP_RANK).contains(rank));
    if rank.is_none() {
        report
            .error(text.span, format!("`{text}` is not a rank of the HTP"))
            .help(format!("write a number from 1 to {MAX_HTP_RANK}"));
    }
    rank
}

fn targets(
    row: &raw::Targets,
    library: &Library,
    report: &mut Diagnostics,
) -> Targets<Vec<Precision>> {
    let precisions = match &row.precision {
        Some(listed) => listed
            .items()
            .iter()
            .flat_map(|it| rules::precisions(it.as_str(), it, report))
            .collect(),
        None => Precision::ALL.to_vec(),
    };
    if row.precision.as_ref().is_some_and(|listed| listed.items().is_empty()) {
        report
            .error(row.span.first_byte(), "this lists no precision")
            .help("leave `precision` out to mean all of them");
    }
    let sdk = row.sdk.as_ref().and_then(|text| report.parse(text));
    let mut scope = Scope::new(library, report);
    let arch = row.arch.as_ref().and_then(|text| rules::arch_range(text, &mut scope));
    Targets { precisions, arch: arch.unwrap_or(Interval::ALL), sdk: sdk.unwrap_or(Interval::ALL) }
}
