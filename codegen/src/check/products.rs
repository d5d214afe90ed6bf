//! A team's products file.

use std::collections::HashMap;

use qnnspec_vocab::{Precision, SdkVersion};

use crate::Diagnostics;
use crate::load::raw;

const MAX_NAME_BYTES: usize = 200;

/// An entry of a products file, whose SoC is still to be looked up.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProductEntry {
    /// Unique in any letter case, and safe as the stem of a file name.
    pub name: String,
    /// A name, an alias, or the path of a spec.
    pub soc: String,
    /// `file:line:column` of `soc`, for the message if there is no such SoC.
    pub soc_place: String,
    pub sdk: Option<SdkVersion>,
    pub precision: Option<Precision>,
    pub hexagon_sdk: Option<SdkVersion>,
}

pub(crate) fn check(file: &raw::Products, report: &mut Diagnostics) -> Vec<ProductEntry> {
    if file.products.is_empty() && report.count() == 0 {
        report
            .error(file.span.first_byte(), "there are no products")
            .help("list them, as in `- { name: glasses, soc: … }`");
    }
    let mut places = HashMap::new();
    let each = |spec: &raw::Product| {
        let name = &spec.name;
        let is_safe = name.value.starts_with(char::is_alphanumeric)
            && !name.value.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c));
        if !is_safe || name.value.len() > MAX_NAME_BYTES {
            let error = report.error(name.span, "this cannot be the name of an output file");
            error.help(format!(r#"start with a letter or a digit, use none of `/\:*?"<>|`, and keep within {MAX_NAME_BYTES} bytes"#));
        }
        if let Some(first) = places.insert(name.value.to_lowercase(), name.span) {
            report
                .error(name.span, format!("there are two products named `{name}`"))
                .also(first, "the other is here")
                .help("rename one of the two");
        }
        ProductEntry {
            name: name.value.clone(),
            soc: spec.soc.value.clone(),
            soc_place: report.place(spec.soc.span),
            sdk: spec.sdk.as_ref().and_then(|text| report.parse(text)),
            precision: spec.precision.as_ref().and_then(|text| report.parse(text)),
            hexagon_sdk: spec.hexagon_sdk.as_ref().and_then(|text| report.parse(text)),
        }
    };
    file.products.iter().map(each).collect()
}
