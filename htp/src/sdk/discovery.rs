//! Which SDK a request means.

use std::path::Path;

use qnnspec_vocab::SdkVersion;

use super::{Installed, Release, Sdk};
use crate::Error;

/// Gives what `load` made of the first SDK whose reported version fits `wanted`.
pub fn choose<T>(
    root: Option<&Path>,
    from_environment: Option<&Path>,
    installed: impl FnOnce() -> Result<Vec<Installed>, Error>,
    wanted: Option<SdkVersion>,
    load: impl Fn(Sdk) -> Result<(SdkVersion, T), Error>,
) -> Result<T, Error> {
    let fits = |version: SdkVersion| wanted.is_none_or(|wanted| version.fits(wanted));
    let load_named = |root: &Path, origin| match Sdk::at(root) {
        sdk if sdk.library().is_file() => load(sdk),
        _ => Err(Error::NotAnSdk { root: root.to_owned(), origin }),
    };

    if let Some(root) = root {
        let (found, loaded) = load_named(root, "--sdk-root")?;
        return match wanted {
            Some(wanted) if !fits(found) => {
                Err(Error::WrongSdk { root: root.into(), found, wanted })
            }
            _ => Ok(loaded),
        };
    }

    let mut found = Vec::new();
    if let Some(root) = from_environment {
        match load_named(root, "QNN_SDK_ROOT")? {
            (version, loaded) if fits(version) => return Ok(loaded),
            (version, _) => found.push(version),
        }
    }
    for Installed { version, sdk, .. } in installed()? {
        // Loading is slow, so the folder's name rules out what it can. It has no build date.
        if !fits(version) && !wanted.is_some_and(|wanted| wanted.fits(version)) {
            found.push(version);
            continue;
        }
        match load(sdk)? {
            (version, loaded) if fits(version) => return Ok(loaded),
            (version, _) => found.push(version),
        }
    }
    let release = wanted.map(Release::fitting);
    let installable = release.is_none_or(|release| {
        release.is_some_and(|release| !found.iter().any(|version| version.fits(release.sdk)))
    });
    Err(Error::NoSdk { wanted, found, installable })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::Store;
    use super::*;

    /// Chooses among fake SDKs, each of whose libraries is the text of its version.
    fn chosen(root: Option<&str>, environment: Option<&str>, wanted: Option<&str>) -> String {
        let home = tempfile::tempdir().unwrap();
        for (folder, version) in [
            ("own", "2.37.0.250724"),
            ("other", "2.50.1.260101"),
            ("2.9.0", "2.9.0.230101"),
            ("2.50.40", "2.50.40.260801"),
            ("2.47.0", "2.46.0.260501"),
        ] {
            let library = Sdk::at(home.path().join(folder)).library();
            fs::create_dir_all(library.parent().unwrap()).unwrap();
            fs::write(library, version).unwrap();
        }
        let [root, environment] = [root, environment].map(|name| name.map(|n| home.path().join(n)));
        let store = Store::at(home.path());
        let load = |sdk: Sdk| {
            let version = fs::read_to_string(sdk.library()).unwrap().parse().unwrap();
            Ok((version, sdk.root().display().to_string()))
        };
        let wanted = wanted.map(|text| text.parse().unwrap());
        let text = choose(root.as_deref(), environment.as_deref(), || store.list(), wanted, load)
            .unwrap_or_else(|error| error.to_string());
        text.replace(&format!("{}{}", home.path().display(), std::path::MAIN_SEPARATOR), "")
    }

    #[test]
    fn the_first_sdk_that_fits_is_chosen() {
        assert_eq!(chosen(Some("own"), Some("other"), None), "own");
        assert_eq!(chosen(None, Some("other"), None), "other");
        assert_eq!(chosen(None, Some("other"), Some("2.50")), "other");
        assert_eq!(chosen(None, Some("other"), Some("2.50.40")), "2.50.40");
        assert_eq!(chosen(None, None, None), "2.50.40");
        assert_eq!(chosen(None, None, Some("2.9")), "2.9.0");
        assert_eq!(chosen(None, None, Some("2.50.40.260801")), "2.50.40");
    }

    #[test]
    fn a_named_root_must_be_an_sdk_that_fits() {
        assert_eq!(
            chosen(Some("own"), None, Some("2.50")),
            "own holds SDK 2.37.0.250724, but 2.50 was asked for"
        );
        assert!(
            chosen(Some("gone"), None, None).starts_with("--sdk-root names gone, which is not")
        );
        assert!(
            chosen(None, Some("gone"), None).starts_with("QNN_SDK_ROOT names gone, which is not")
        );
    }

    #[test]
    fn the_library_has_the_last_word_on_its_version() {
        assert!(chosen(None, None, Some("2.47")).contains("only 2.50.40, 2.46.0.260501, 2.9.0;"));
    }

    #[test]
    fn install_is_suggested_only_where_it_would_help() {
        assert!(chosen(None, None, Some("2.51")).contains("run `qnnspec sdk install 2.51`"));
        for wanted in ["2.37", "2.50.40.1"] {
            let message = chosen(None, None, Some(wanted));
            assert!(message.contains("--sdk-root") && !message.contains("install"), "{message}");
        }
    }
}
