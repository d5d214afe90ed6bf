//! The SDKs that the HTP tier runs on.

use anyhow::Result;
use qnnspec_htp::{Sdk, sdk};
use qnnspec_vocab::SdkVersion;

use crate::console;

/// Tells the test harness which SoC to run on.
pub const SOC_VARIABLE: &str = "QNNSPEC_TEST_SOC";
/// Tells the test harness which SDK to run on.
pub const SDK_VARIABLE: &str = "QNNSPEC_TEST_SDK";
/// Tells the test harness which precisions to run at.
pub const PRECISIONS_VARIABLE: &str = "QNNSPEC_TEST_PRECISIONS";
/// Tells the test harness on which targets to try each known fault: `all`, or a seed.
pub const TARGETS_VARIABLE: &str = "QNNSPEC_TEST_TARGETS";

/// The newest SDK that can be installed.
pub fn newest() -> Result<Sdk> {
    provide(Some(sdk::newest_known()))?;
    Ok(sdk::install(None)?.sdk)
}

/// Installs each SDK that can be installed and is missing.
pub fn provide_all() -> Result<()> {
    sdk::installable().into_iter().try_for_each(|version| provide(Some(version)))
}

/// Installs `version`, or the newest, if it is missing. `QNN_SDK_ROOT` stands in for the newest
/// and for the versions that cannot be installed.
pub fn provide(version: Option<SdkVersion>) -> Result<()> {
    let has_own = std::env::var_os("QNN_SDK_ROOT").is_some_and(|root| !root.is_empty());
    let is_installable = |wanted| sdk::installable().iter().any(|known| known.fits(wanted));
    if has_own && !version.is_some_and(is_installable) {
        return Ok(());
    }
    let wanted = version.unwrap_or(sdk::newest_known());
    if !sdk::list()?.iter().any(|installed| installed.version.fits(wanted)) {
        console::status("Installing", format_args!("QNN SDK {wanted}"));
        let licence = sdk::install(Some(wanted))?.licence;
        let terms = format_args!("it is under Qualcomm's licence: {}", licence.display());
        console::status("Installed", terms);
    }
    Ok(())
}
