//! Built-ins on strings.

use super::Builder;

impl Builder {
    pub fn split<'a>(&'a self, text: &'a str, separator: &str) -> &'a [&'a str] {
        self.list(text.split(separator))
    }

    pub fn code_points(&self, text: &str) -> &[i64] {
        self.list(text.chars().map(|character| i64::from(u32::from(character))))
    }
}
