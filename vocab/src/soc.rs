//! What is known about a chip, as plain data, so that private specs work as built-in ones do.

use serde::{Deserialize, Serialize};

use crate::named::named_enum;
use crate::{HtpArch, Interval, Precision, SdkVersion};

/// What a graph is lowered for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    pub arch: HtpArch,
    pub sdk: SdkVersion,
    pub precision: Precision,
}

impl Target {
    pub const fn new(arch: HtpArch, sdk: SdkVersion, precision: Precision) -> Self {
        Self { arch, sdk, precision }
    }
}

/// Each of these precisions, on each arch and SDK in these ranges.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Targets<P> {
    pub precisions: P,
    pub arch: Interval<HtpArch>,
    pub sdk: Interval<SdkVersion>,
}

impl<P: AsRef<[Precision]>> Targets<P> {
    pub fn contains(&self, target: Target) -> bool {
        self.precisions.as_ref().contains(&target.precision)
            && self.arch.contains(target.arch)
            && self.sdk.contains(target.sdk)
    }
}

/// A system on a chip with an HTP. `None` stands for a fact that is not known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Soc {
    pub name: String,
    pub aliases: Vec<String>,
    /// The id that QNN knows the chip by.
    pub soc_model: u32,
    pub htp_arch: HtpArch,
    pub vtcm_mb: Option<u32>,
    pub fp16: bool,
    /// Whether the vendor's library estimates the cycles of a graph that it compiles for this chip.
    #[serde(default)]
    pub estimates_cycles: Option<bool>,
    pub min_sdk: Option<MinSdk>,
    pub source: Option<String>,
    /// Where sources disagree, or anything else that a user should know.
    pub note: Option<String>,
}

impl Soc {
    pub fn new(name: &str, soc_model: u32, htp_arch: HtpArch, fp16: bool) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            soc_model,
            htp_arch,
            vtcm_mb: None,
            fp16,
            estimates_cycles: None,
            min_sdk: None,
            source: None,
            note: None,
        }
    }

    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// Whether `name` is the chip's name or an alias, in any letter case.
    pub fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// What all SoCs of one HTP arch share.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arch {
    pub name: HtpArch,
    pub min_sdk: Option<MinSdk>,
    /// The oldest Hexagon SDK that builds custom ops for it.
    pub hexagon_sdk: Option<SdkVersion>,
    /// How many graphs of one context can share their weights. 0 if it cannot share any.
    #[serde(default)]
    pub sharing_graphs: u32,
}

impl Arch {
    pub fn new(name: HtpArch, min_sdk: Option<MinSdk>, hexagon_sdk: Option<SdkVersion>) -> Self {
        Self { name, min_sdk, hexagon_sdk, sharing_graphs: 0 }
    }

    #[must_use]
    pub fn with_sharing_graphs(self, sharing_graphs: u32) -> Self {
        Self { sharing_graphs, ..self }
    }
}

/// The oldest QNN SDK for a SoC or an arch, and how that is known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MinSdk {
    pub version: SdkVersion,
    pub basis: Basis,
    pub source: Option<String>,
}

impl MinSdk {
    pub fn new(version: SdkVersion, basis: Basis, source: Option<&str>) -> Self {
        Self { version, basis, source: source.map(str::to_owned) }
    }
}

named_enum! {
    /// How a minimum SDK is known.
    #[non_exhaustive]
    Basis is "a basis" {
        /// A source says that older SDKs do not work, so asking for one is an error.
        Documented = "documented",
        /// Nothing older is known to have been tried, so asking for one is a warning.
        OldestTested = "oldest_tested",
    }
}
