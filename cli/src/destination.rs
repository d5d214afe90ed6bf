//! Output files, which are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| {
        Failure::bad_input(format!("cannot create the folder {}: {cause}", path.display()))
    })
}

/// A path that could be written when the work began.
pub struct Destination(PathBuf);

impl Destination {
    /// The trial file is removed at once, so that interrupting the work leaves nothing behind.
    pub fn probe(path: impl Into<PathBuf>) -> Result<Self> {
        let destination = Self(path.into());
        destination.stage().map_err(|cause| destination.failure(&cause))?;
        Ok(destination)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|file| file.write_all(bytes))
    }

    pub fn write_with(&self, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let written = self.stage().and_then(|mut staged| {
            fill(staged.as_file_mut())?;
            staged.as_file().sync_all()?;
            Ok(staged.persist(&self.0)?)
        });
        written.map(drop).map_err(|cause| self.failure(&cause))
    }

    fn stage(&self) -> io::Result<NamedTempFile> {
        if self.0.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        let folder = self.0.parent().unwrap_or(Path::new(""));
        // tempfile's own files are private; an output gets the permissions of any new file.
        tempfile::Builder::new().prefix(".qnnspec-").make_in(folder, |path| File::create_new(path))
    }

    fn failure(&self, cause: &io::Error) -> Failure {
        let cause = match cause.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
            _ => cause.to_string(),
        };
        Failure::bad_input(format!("cannot write {}: {cause}", self.0.display()))
    }
}
