//! Results go to stdout, and all else to stderr. Styles are dropped where they are not wanted.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use serde::Serialize;

use crate::failure::{Failure, Result};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const HEADING: Style = Style::new().bold();

/// Prints a result, ending in one line break. A reader that has seen enough is not a failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(anstream::stdout().lock(), "{}", text.to_string().trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::bad_input(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(document: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(document).expect("every key is a string"))
}

/// Prints progress or a diagnostic. If that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(anstream::stderr().lock(), "{}", text.to_string().trim_end());
}

/// A bar that counts samples, and shows only on a terminal.
pub fn progress(doing: &'static str, samples: usize) -> ProgressBar {
    // Products calibrate side by side.
    static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} samples, {eta} left");
    let bar = ProgressBar::new(samples as u64).with_style(style.expect("the template is valid"));
    BARS.add(bar).with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// Rows in aligned columns.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = rows.into_iter().collect_vec();
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let mut cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).join("\n")
}

/// As in `1 node` and `2 nodes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
