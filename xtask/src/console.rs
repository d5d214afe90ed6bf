//! Progress and errors, on stderr.

use std::fmt::Display;

use anstream::eprintln;
use anstyle::{AnsiColor, Style};

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();

/// A line in the manner of Cargo's.
pub fn status(verb: &str, what: impl Display) {
    let style = GOOD.bold();
    eprintln!("{style}{verb:>12}{style:#} {what}");
}

pub fn error(message: impl Display) {
    let style = BAD.bold();
    eprintln!("{style}error{style:#}: {message}");
}

/// As in "1 case" and "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
