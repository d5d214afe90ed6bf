//! Built-ins on strings and modes.

use itertools::Itertools;

use super::Builder;
use crate::{Arg, Error, Result, ToArg};

impl Builder {
    pub fn split<'a>(&'a self, text: &'a str, separator: &str) -> &'a [&'a str] {
        self.list(text.split(separator))
    }

    /// The one of `modes` that an op's argument means, by its name or by its position.
    pub fn mode<T: Copy>(&self, argument: impl ToArg, modes: &[(&str, T)]) -> Result<T> {
        let argument = argument.to_arg();
        let is_meant = |at: i64, name: &str| match &argument {
            Arg::Str(text) => text == name,
            number => *number == Arg::int(at),
        };
        let found = (0..).zip(modes).find(|(at, (name, _))| is_meant(*at, name));
        found.map(|(_, &(_, mode))| mode).ok_or_else(|| {
            let names = modes.iter().map(|(name, _)| name).format(", ");
            Error::unsupported(format!("`{argument}` is none of the modes {names}"))
        })
    }

    pub fn code_points(&self, text: &str) -> &[i64] {
        self.list(text.chars().map(|character| i64::from(u32::from(character))))
    }
}
