//! Results go to stdout, and all else to stderr. Styles are dropped where they are not wanted.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use qnnspec_compiler::Progress;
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

/// A line that says what is being done, and shows only on a terminal.
pub struct Meter(ProgressBar);

impl Meter {
    pub fn new() -> Self {
        // Products are built side by side.
        static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

        let bar = BARS.add(ProgressBar::no_length()).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        Self(bar)
    }

    pub fn show(&self, progress: Progress) {
        match progress {
            Progress::Calibrating { done, total } => self.count("calibrating", done, total),
            Progress::Emulating { done, total } => self.count("verifying", done, total),
            Progress::Scoring { done, total } => self.count("scoring", done, total),
            Progress::Probing { done, total } => {
                self.say(format!("measuring roundings: {done} of {total}"));
            }
            Progress::Tuning { done, total } => {
                self.say(format!("tuning: trial {} of {total}", done + 1))
            }
            Progress::Profiling => self.say("profiling".to_owned()),
            Progress::Equalizing => self.say("equalizing channels".to_owned()),
            Progress::Fitting { done, total } => {
                self.say(format!("fitting layer {} of {total}", done + 1))
            }
            Progress::Locating => self.say("looking for the nodes at fault".to_owned()),
            Progress::Repairing { form } => self.say(format!("trying the form `{form}`")),
            _ => self.say("compiling".to_owned()),
        }
    }

    pub fn count(&self, doing: &'static str, done: usize, total: usize) {
        if total == 1 {
            return self.say(doing.to_owned());
        }
        self.set_template("{msg} {wide_bar} {pos}/{len} samples, {eta} left");
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
        self.0.set_message(doing);
    }

    fn say(&self, doing: String) {
        self.set_template("{spinner} {msg} ({elapsed})");
        self.0.set_message(doing);
    }

    fn set_template(&self, template: &str) {
        self.0.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    }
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

/// As in `12 KiB` and `3.4 MiB`.
pub fn size(bytes: u64) -> String {
    match bytes.div_ceil(1024) {
        kib @ ..1024 => format!("{kib} KiB"),
        kib => format!("{:.1} MiB", kib as f64 / 1024.0),
    }
}
