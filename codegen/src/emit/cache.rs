//! Keeps formatted files between runs, since rustfmt takes most of a regen.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use crate::files::stage;

/// Each text by a hash of all that it was made from.
pub(super) type Cache = HashMap<u64, String>;

/// A file that is missing or damaged only costs time.
pub(super) fn read(path: &Path) -> Cache {
    fs::read(path).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
}

pub(super) fn write(path: &Path, cache: &Cache) -> io::Result<()> {
    stage(path, &serde_json::to_string(cache)?)?.persist(path)?;
    Ok(())
}
