//! Snapshot files, in the format of insta, which the generated tests compare them with.

use std::fmt::{self, Display};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use anyhow::{Context, Result};
use serde::Serialize;
use similar::TextDiff;

use super::verdicts::{BAD, BOLD, GOOD};

const HEADER: &str = "---\nsource: tests/src/lib.rs\n---\n";

/// A snapshot that is new, or differs from the accepted one.
#[derive(Serialize)]
pub struct Change {
    path: PathBuf,
    pub accepted: bool,
    /// `None` for a new one.
    diff: Option<String>,
}

impl Change {
    /// Writes `text` to `path` if it is to be accepted, and otherwise beside that.
    pub fn review(path: PathBuf, text: &str, accept: bool) -> Result<Option<Self>> {
        let pending = path.with_extension("snap.new");
        if pending.exists() {
            fs::remove_file(&pending)
                .with_context(|| format!("cannot remove {}", pending.display()))?;
        }
        let old = fs::read_to_string(&path).ok().map(|old| body(&old));
        let new = format!("{}\n", text.trim_end());
        if old.as_ref() == Some(&new) {
            return Ok(None);
        }
        let written = if accept { &path } else { &pending };
        write(written, &new).with_context(|| format!("cannot write {}", written.display()))?;
        let diff = old.map(|old| TextDiff::from_lines(&old, &new).unified_diff().to_string());
        Ok(Some(Self { path, accepted: accept, diff }))
    }
}

/// What follows the header, with any line endings.
fn body(snapshot: &str) -> String {
    let lines = snapshot.trim_end().lines().skip(1).skip_while(|line| *line != "---").skip(1);
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    let staged = path.with_extension("snap.partial");
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    write!(fs::File::create(&staged)?, "{HEADER}{text}")?;
    fs::rename(staged, path)
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.diff.is_some() { "changed" } else { "new" };
        let outcome = if self.accepted { "accepted" } else { "pending" };
        writeln!(f, "{BOLD}{kind} snapshot, {outcome}:{BOLD:#} {}", self.path.display())?;
        for line in self.diff.iter().flat_map(|diff| diff.lines()) {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                _ => Style::new(),
            };
            writeln!(f, "  {style}{line}{style:#}")?;
        }
        Ok(())
    }
}
