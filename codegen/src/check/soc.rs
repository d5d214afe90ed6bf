//! SoCs and archs.

use std::collections::HashMap;

use qnnspec_vocab::{Arch, Basis, HtpArch, MinSdk, Soc};

use super::one_line;
use crate::Diagnostics;
use crate::diagnostic::Span;
use crate::lang::library::Library;
use crate::load::raw::{self, TextOr};
use crate::load::{Home, Text};

const MAX_NAME_LENGTH: usize = 64;

pub(super) fn archs(written: &[(Home, raw::Arch)], report: &mut Diagnostics) -> Vec<(Home, Arch)> {
    let mut places: HashMap<HtpArch, Span> = HashMap::new();
    let mut archs: Vec<(Home, Arch)> = Vec::new();
    for (home, spec) in written {
        let min_sdk = spec.min_sdk.as_ref().and_then(|written| min_sdk(written, report));
        let hexagon_sdk = spec.hexagon_sdk.as_ref().and_then(|text| report.parse(text));
        let Some(name) = report.parse(&spec.name) else { continue };
        if archs.extract_if(.., |(home, arch)| home.is_built_in && arch.name == name).count() > 0 {
            places.remove(&name);
        }
        match places.insert(name, spec.name.span) {
            Some(first) => {
                report
                    .error(spec.name.span, format!("there are two archs named `{name}`"))
                    .also(first, "the other is here")
                    .help("keep one of the two");
            }
            None => archs.push((
                home.clone(),
                Arch::new(name, min_sdk, hexagon_sdk).with_sharing_graphs(spec.sharing_graphs),
            )),
        }
    }
    archs.sort_by_key(|(_, arch)| arch.name);
    archs
}

pub(super) fn socs(
    written: &[(Home, raw::Soc)],
    archs: &[Arch],
    report: &mut Diagnostics,
) -> Vec<(Home, Soc)> {
    let mut places: HashMap<(&str, String), Span> = HashMap::new();
    let mut socs = Vec::new();
    for (home, spec) in written {
        let names =
            [&spec.name].into_iter().chain(&spec.aliases).map(|name| ("name or alias", name));
        for (what, text) in names.chain([("id", &spec.soc_model)]) {
            let key = text.value.trim_start_matches(['0', '+']).to_ascii_uppercase();
            if let Some(first) = places.insert((what, key), text.span) {
                let error = report.error(text.span, format!("the {what} `{text}` is used twice"));
                error
                    .also(first, "the other is here")
                    .help("a chip has one spec, and its other names are its `aliases`");
            }
        }
        socs.extend(soc(spec, archs, report).map(|soc| (home.clone(), soc)));
    }
    socs.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
    socs
}

pub(crate) fn soc(spec: &raw::Soc, archs: &[Arch], report: &mut Diagnostics) -> Option<Soc> {
    let own_name = name(&spec.name, report);
    let aliases = spec.aliases.iter().map(|alias| name(alias, report)).collect();
    let soc_model = spec.soc_model.value.parse::<u32>().ok().filter(|&id| id > 0);
    if soc_model.is_none() {
        let error =
            report.error(spec.soc_model.span, format!("`{}` is not a SoC id", spec.soc_model));
        error.help("write the chip's number in QNN's `Qnn_SocModel_t`, which is above 0");
    }
    if spec.vtcm_mb == Some(0) {
        report
            .error(spec.span.first_byte(), "`vtcm_mb` cannot be 0")
            .help("leave it out if it is not known");
    }
    let min_sdk = spec.min_sdk.as_ref().and_then(|written| min_sdk(written, report));
    let htp_arch = report.parse(&spec.htp_arch)?;
    let known =
        Library { archs: archs.iter().map(|arch| arch.name).collect(), ..Library::default() };
    known.check_arch(htp_arch, spec.htp_arch.span, report);
    let floor =
        archs.iter().find(|arch| arch.name == htp_arch).and_then(|arch| arch.min_sdk.as_ref());
    if let (Some(own), Some(floor), Some(written)) = (&min_sdk, floor, &spec.min_sdk)
        && own.version.compare_to(floor.version).is_lt()
    {
        let error = report.error(
            version(written).span,
            format!("SDK {} is below {}, the minimum of {htp_arch}", own.version, floor.version),
        );
        error.help(format!(
            "write {} or later; the numbers are not decimals, so 2.4 is older than 2.39",
            floor.version
        ));
    }
    let mut soc = Soc::new(&own_name, soc_model?, htp_arch, spec.fp16);
    (soc.aliases, soc.vtcm_mb, soc.min_sdk) = (aliases, spec.vtcm_mb, min_sdk);
    soc.estimates_cycles = spec.estimates_cycles;
    (soc.source, soc.note) = (spec.source.as_ref().map(one_line), spec.note.as_ref().map(one_line));
    Some(soc)
}

/// In capitals, since letter case does not tell two names apart.
fn name(text: &Text, report: &mut Diagnostics) -> String {
    let name = text.as_str();
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_valid || name.len() > MAX_NAME_LENGTH {
        let error = report.error(text.span, format!("`{name}` is not an identifier"));
        error.help(format!(
            "use up to {MAX_NAME_LENGTH} ASCII letters, digits and `_`, and start with a letter"
        ));
    }
    name.to_ascii_uppercase()
}

fn version(written: &TextOr<raw::MinSdk>) -> &Text {
    match written {
        TextOr::Text(version) | TextOr::Full(raw::MinSdk { version, .. }) => version,
    }
}

fn min_sdk(written: &TextOr<raw::MinSdk>, report: &mut Diagnostics) -> Option<MinSdk> {
    let (basis, source) = match written {
        TextOr::Text(_) => (None, None),
        TextOr::Full(full) => (
            full.basis.as_ref().and_then(|text| report.parse(text)),
            full.source.as_ref().map(one_line),
        ),
    };
    Some(MinSdk::new(
        report.parse(version(written))?,
        basis.unwrap_or(Basis::Documented),
        source.as_deref(),
    ))
}
