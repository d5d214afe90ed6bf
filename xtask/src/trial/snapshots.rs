//! The snapshots that a run of the tests has changed.

use std::fs;
use std::path::PathBuf;

use anstream::println;
use anstyle::Style;
use anyhow::{Context, Result};
use similar::TextDiff;

use crate::checkout::Checkout;
use crate::console::{BAD, BOLD, GOOD};

pub struct Snapshot {
    path: PathBuf,
    /// Where insta writes it if it differs.
    pending: PathBuf,
}

impl Snapshot {
    /// Call it before the tests run. It discards what an earlier run left pending.
    pub fn watch(checkout: &Checkout, path: PathBuf) -> Result<Self> {
        let pending = checkout.path(path.with_extension("snap.new"));
        if pending.exists() {
            fs::remove_file(&pending)?;
        }
        Ok(Self { path, pending })
    }

    /// Shows the change, if there is one. Gives whether it is left pending.
    pub fn review(self, checkout: &Checkout, accept: bool) -> Result<bool> {
        let Ok(new) = fs::read_to_string(&self.pending) else { return Ok(false) };
        let (accepted, shown) = (checkout.path(&self.path), self.path.display());
        let outcome = if accept { "accepted" } else { "pending" };
        match fs::read_to_string(&accepted) {
            Ok(old) => {
                println!("{BOLD}changed snapshot, {outcome}:{BOLD:#} {shown}");
                show_diff(body(&old), body(&new));
            }
            Err(_) => println!("{BOLD}new snapshot, {outcome}:{BOLD:#} {shown}"),
        }
        if accept {
            // As `cargo insta accept` does, leave out the one line that says where the test was.
            let kept = new.split_inclusive('\n').filter(|l| !l.starts_with("assertion_line:"));
            fs::write(&self.pending, kept.collect::<String>())?;
            fs::rename(&self.pending, accepted).with_context(|| format!("cannot write {shown}"))?;
        }
        Ok(!accept)
    }
}

/// What follows insta's header.
fn body(snapshot: &str) -> &str {
    snapshot.split_once("\n---\n").map_or(snapshot, |(_, body)| body)
}

fn show_diff(old: &str, new: &str) {
    for line in TextDiff::from_lines(old, new).unified_diff().to_string().lines() {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            _ => Style::new(),
        };
        println!("  {style}{line}{style:#}");
    }
}
