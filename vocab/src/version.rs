//! SDK versions, HTP archs, and intervals of either.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::ops::Bound;
use std::str::FromStr;

use crate::ParseError;
use crate::named::serde_as_text;

/// A QNN or Hexagon SDK version of two to four numbers, such as `2.39` or `2.39.0.250926`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SdkVersion {
    parts: [u32; 4],
    written: usize,
}

impl SdkVersion {
    pub const fn new<const N: usize>(numbers: [u32; N]) -> Self {
        const { assert!(2 <= N && N <= 4, "a version has two to four numbers") };
        let mut parts = [0; 4];
        parts.split_at_mut(N).0.copy_from_slice(&numbers);
        Self { parts, written: N }
    }

    pub fn numbers(&self) -> &[u32] {
        &self.parts[..self.written]
    }

    /// The first two numbers alone.
    pub const fn release(self) -> Self {
        Self::new([self.parts[0], self.parts[1]])
    }

    /// The first version after all that this one names: 2.28 for 2.27.
    pub fn successor(mut self) -> Self {
        self.parts[self.written - 1] = self.parts[self.written - 1].saturating_add(1);
        self
    }

    /// Compares only as many numbers as `bound` has, so that `2.39.0.250926` equals `2.39`.
    pub fn compare_to(self, bound: Self) -> Ordering {
        self.parts[..bound.written].cmp(bound.numbers())
    }

    /// Whether this is one of the versions that `request` names.
    pub fn fits(self, request: Self) -> bool {
        self.compare_to(request).is_eq()
    }
}

impl FromStr for SdkVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let numbers: Option<Vec<u32>> = text.split('.').map(digits).collect();
        match numbers.as_deref() {
            Some(&[a, b]) => Ok(Self::new([a, b])),
            Some(&[a, b, c]) => Ok(Self::new([a, b, c])),
            Some(&[a, b, c, d]) => Ok(Self::new([a, b, c, d])),
            _ => Err(ParseError::new(text, "a version, such as 2.37 or 2.37.0.250724")),
        }
    }
}

impl Display for SdkVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<String> = self.numbers().iter().map(u32::to_string).collect();
        f.pad(&numbers.join("."))
    }
}

serde_as_text!(SdkVersion);

/// A generation of the HTP, such as `V73`. `specs/archs.yaml` says which exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HtpArch(pub u32);

impl FromStr for HtpArch {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let number = text.strip_prefix(['V', 'v']).and_then(digits);
        number.map(Self).ok_or_else(|| ParseError::new(text, "an HTP arch, such as V73"))
    }
}

impl Display for HtpArch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("V{}", self.0))
    }
}

serde_as_text!(HtpArch);

/// Unlike `u32::from_str`, refuses a sign.
fn digits(text: &str) -> Option<u32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// The versions or archs between two bounds, written `>=2.25` or `>=V69, <V75`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval<T> {
    pub from: Bound<T>,
    pub to: Bound<T>,
}

impl<T: Copy> Interval<T> {
    pub const ALL: Self = Self { from: Bound::Unbounded, to: Bound::Unbounded };

    pub const fn at_least(first: T) -> Self {
        Self { from: Bound::Included(first), to: Bound::Unbounded }
    }

    pub const fn is_all(&self) -> bool {
        matches!((&self.from, &self.to), (Bound::Unbounded, Bound::Unbounded))
    }

    /// Each bound as a comparison that the members of the interval pass.
    pub fn comparisons(&self) -> impl Iterator<Item = (&'static str, T)> + use<T> {
        [(self.from, ">=", ">"), (self.to, "<=", "<")].into_iter().filter_map(
            |(bound, inclusive, exclusive)| match bound {
                Bound::Included(limit) => Some((inclusive, limit)),
                Bound::Excluded(limit) => Some((exclusive, limit)),
                Bound::Unbounded => None,
            },
        )
    }

    fn admits(&self, compare: impl Fn(T) -> Ordering) -> bool {
        let within = |bound, inward| match bound {
            Bound::Included(limit) => [Ordering::Equal, inward].contains(&compare(limit)),
            Bound::Excluded(limit) => compare(limit) == inward,
            Bound::Unbounded => true,
        };
        within(self.from, Ordering::Greater) && within(self.to, Ordering::Less)
    }
}

impl Interval<SdkVersion> {
    pub fn contains(&self, version: SdkVersion) -> bool {
        self.admits(|bound| version.compare_to(bound))
    }
}

impl Interval<HtpArch> {
    pub fn contains(&self, arch: HtpArch) -> bool {
        self.admits(|bound| arch.cmp(&bound))
    }
}

impl<T: Copy + Ord + FromStr<Err = ParseError>> FromStr for Interval<T> {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let malformed = || ParseError::new(text, "a range, such as `>=A`, `<B` or `>=A, <=B`");
        let mut interval = Self::ALL;
        for clause in text.split(',').map(str::trim) {
            let limit = clause.trim_start_matches(['<', '>', '=']);
            let (side, bound): (_, fn(T) -> Bound<T>) = match &clause[..clause.len() - limit.len()]
            {
                ">=" => (&mut interval.from, Bound::Included),
                ">" => (&mut interval.from, Bound::Excluded),
                "<=" => (&mut interval.to, Bound::Included),
                "<" => (&mut interval.to, Bound::Excluded),
                _ => return Err(malformed()),
            };
            if std::mem::replace(side, bound(limit.trim().parse()?)) != Bound::Unbounded {
                return Err(malformed());
            }
        }
        match interval.comparisons().collect::<Vec<_>>()[..] {
            [(">=", first), ("<=", last)] if first == last => Ok(interval),
            [(_, first), (_, last)] if first >= last => {
                Err(ParseError::new(text, "a range that holds anything"))
            }
            _ => Ok(interval),
        }
    }
}

impl<T: Copy + Display> Display for Interval<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clauses: Vec<_> =
            self.comparisons().map(|(is, limit)| format!("{is}{limit}")).collect();
        f.pad(&clauses.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn version(text: &str) -> SdkVersion {
        text.parse().unwrap()
    }

    #[test]
    fn versions_are_numbers_not_decimals() {
        assert!(version("2.9") < version("2.39") && version("2.39") < version("2.40"));
        assert_eq!(version("2.40").to_string(), "2.40");
        assert!(version("2.39.0.250926").fits(version("2.39")));
        assert!(!version("2.39.1").fits(version("2.39.0")));
        assert!(!version("2.4").fits(version("2.40")));
    }

    #[test]
    fn malformed_versions_are_refused() {
        for text in ["", "2", "2.", "2.x", "+2.3", "1.2.3.4.5", "2.99999999999", "٢.٣"] {
            assert!(text.parse::<SdkVersion>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_interval_holds_every_patch_of_its_bounds() {
        let interval: Interval<SdkVersion> = ">=2.24, <= 2.27".parse().unwrap();
        let held = ["2.23.9", "2.24", "2.27.5.1", "2.28"].map(|v| interval.contains(version(v)));
        assert_eq!(held, [false, true, true, false]);
        assert_eq!(interval.to_string(), ">=2.24, <=2.27");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_refused_or_prints_back(text in "([<>=, .+vVé-]|[0-9]{1,2}|[0-9]{10}){0,8}") {
            if let Ok(version) = text.parse::<SdkVersion>() {
                prop_assert_eq!(version.to_string().parse(), Ok(version));
            }
            if let Ok(archs) = text.parse::<Interval<HtpArch>>() {
                prop_assert_eq!(archs.to_string().parse(), Ok(archs));
            }
            if let Ok(versions) = text.parse::<Interval<SdkVersion>>() {
                prop_assert_eq!(versions.to_string().parse(), Ok(versions));
            }
        }
    }

    #[test]
    fn malformed_intervals_are_refused() {
        for text in ["V73", ">=V73, >V68", ">V75, <V73", ">V73, <=V73", "=>V73", ">=73", ""] {
            assert!(text.parse::<Interval<HtpArch>>().is_err(), "{text}");
        }
    }
}
