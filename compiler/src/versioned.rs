//! Reads the JSON files that have a version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;

/// The version is read first, so that a later release's file is not blamed for its new keys.
pub(crate) fn from_json<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }

    let text = text.trim_start_matches('\u{feff}');
    let malformed = |error: serde_json::Error| Error::Input(error.to_string());
    let Head { version } = serde_json::from_str(text).map_err(malformed)?;
    if !(1..=newest).contains(&version) {
        let known =
            if newest == 1 { "version 1".to_owned() } else { format!("versions 1 to {newest}") };
        return Err(Error::Input(format!(
            "its version is {version}, and this qnnspec reads {known}"
        )));
    }
    serde_json::from_str(text).map_err(malformed)
}
