//! The table of verdicts, and what is asked of it.

use std::fmt::{self, Display};

use itertools::Itertools;
use qnnspec_graph::vocab::DType;

use super::verdict::{Judged, Verdict};

/// Of the `f32` samples that have no empty tensor and are not set aside.
const MIN_ACCEPTED_PERCENT: f64 = 90.0;
const COLUMNS: [&str; 7] = ["samples", "right", "rounded", "aside", "refused", "wrong", "crashed"];

pub struct Row {
    pub op: &'static str,
    pub judged: Vec<Judged>,
}

pub struct Report {
    rows: Vec<Row>,
    has_every_op: bool,
    verbose: bool,
}

impl Report {
    pub(super) fn new(mut rows: Vec<Row>, has_every_op: bool, verbose: bool) -> Self {
        rows.sort_by_key(|row| row.op);
        Self { rows, has_every_op, verbose }
    }

    pub fn failures(&self) -> Vec<String> {
        let mut failures = Vec::new();
        let faults = self.judged().filter(|it| it.verdict >= Verdict::Wrong).count();
        if faults > 0 {
            failures.push(format!("wrong or crashed samples: {faults}"));
        }
        if self.has_every_op && self.acceptance().percent() < MIN_ACCEPTED_PERCENT {
            failures.push(format!("under {MIN_ACCEPTED_PERCENT}% are accepted"));
        }
        failures
    }

    fn judged(&self) -> impl Iterator<Item = &Judged> {
        self.rows.iter().flat_map(|row| &row.judged)
    }

    fn acceptance(&self) -> Acceptance {
        let counted = self.judged().filter(|it| it.dtype == DType::F32 && !it.has_empty_tensor);
        let verdicts = counted.map(|it| it.verdict);
        let verdicts = verdicts.filter(|it| !matches!(it, Verdict::SetAside(_))).collect_vec();
        let accepted = verdicts.iter().filter(|&&it| it != Verdict::Refused).count();
        Acceptance { accepted, of: verdicts.len() }
    }
}

struct Acceptance {
    accepted: usize,
    of: usize,
}

impl Acceptance {
    fn percent(&self) -> f64 {
        100.0 * self.accepted as f64 / self.of.max(1) as f64
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.rows.iter().map(|row| row.op.len()).fold(5, usize::max);
        let (sampled, unsampled): (Vec<_>, Vec<_>) =
            self.rows.iter().partition(|row| !row.judged.is_empty());
        writeln!(f, "{:width$}{}", "op", cells(COLUMNS))?;
        for row in &sampled {
            writeln!(f, "{:width$}{}", row.op, cells(tally(&row.judged)))?;
        }

        let least = if self.verbose { Verdict::Rounded } else { Verdict::Refused };
        for row in &sampled {
            for Judged { verdict, sample, why, .. } in &row.judged {
                if *verdict > least {
                    let why = why.replace('\n', "\n    ");
                    writeln!(f, "\n{verdict:?}: {} of {sample}\n  {why}", row.op)?;
                }
            }
        }

        writeln!(f, "\n{:5}{}", "dtype", cells(COLUMNS))?;
        for dtype in [DType::F32, DType::I64, DType::Bool] {
            let own = self.judged().filter(|it| it.dtype == dtype);
            writeln!(f, "{:5}{}", dtype.to_string(), cells(tally(own)))?;
        }
        writeln!(f, "{:5}{}\n", "all", cells(tally(self.judged())))?;
        for (count, verdict) in self.judged().map(|it| it.verdict).sorted().dedup_with_count() {
            if let Verdict::SetAside(rule) = verdict {
                writeln!(f, "Set aside because {}: {count}", rule.describe())?;
            }
        }
        writeln!(f, "Ops with samples: {} of {}", sampled.len(), self.rows.len())?;
        if !unsampled.is_empty() {
            writeln!(f, "Ops without: {}", unsampled.iter().map(|row| row.op).format(", "))?;
        }
        let acceptance @ Acceptance { accepted, of } = self.acceptance();
        let percent = acceptance.percent();
        writeln!(
            f,
            "Accepted: {accepted} of {of} f32 samples with no empty tensor, {percent:.1}%"
        )?;
        self.failures().iter().try_for_each(|failure| writeln!(f, "FAILED: {failure}"))
    }
}

/// The counts for [`COLUMNS`].
fn tally<'j>(judged: impl IntoIterator<Item = &'j Judged>) -> [usize; COLUMNS.len()] {
    let mut counts = [0; COLUMNS.len()];
    for it in judged {
        counts[0] += 1;
        counts[match it.verdict {
            Verdict::Right => 1,
            Verdict::Rounded => 2,
            Verdict::SetAside(_) => 3,
            Verdict::Refused => 4,
            Verdict::Wrong => 5,
            Verdict::Crashed => 6,
        }] += 1;
    }
    counts
}

fn cells(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!("{item:>9}")).join("")
}

#[cfg(test)]
mod tests {
    use super::super::verdict::Rule;
    use super::*;

    fn passes(verdicts: &[(Verdict, usize)]) -> bool {
        let judged = |verdict| Judged {
            verdict,
            why: String::new(),
            sample: String::new(),
            dtype: DType::F32,
            has_empty_tensor: false,
        };
        let judged = verdicts.iter().flat_map(|&(it, count)| vec![it; count]).map(judged).collect();
        Report::new(vec![Row { op: "op", judged }], true, false).failures().is_empty()
    }

    #[test]
    fn one_fault_fails_the_run() {
        assert!(passes(&[(Verdict::Right, 99), (Verdict::Rounded, 1)]));
        assert!(!passes(&[(Verdict::Right, 99), (Verdict::Wrong, 1)]));
        assert!(!passes(&[(Verdict::Right, 99), (Verdict::Crashed, 1)]));
    }

    #[test]
    fn nine_in_ten_must_be_accepted_and_setting_aside_does_not_help() {
        let aside = (Verdict::SetAside(Rule::BeyondFp16), 50);
        assert!(passes(&[(Verdict::Right, 90), (Verdict::Refused, 10)]));
        assert!(!passes(&[(Verdict::Right, 89), (Verdict::Refused, 11), aside]));
        assert!(!passes(&[]));
    }
}
