//! The tensor files that a flag names, one for each sample.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_compiler::Sample;

use crate::failure::{Failure, Result};

const TENSOR_FILES: [&str; 3] = ["safetensors", "npz", "npy"];

pub fn of(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    Ok(files(paths)?.into_iter().map(Sample::File).collect())
}

/// A folder stands for its tensor files, in the order of their names.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    paths.iter().map(|path| files_at(path)).flatten_ok().collect()
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map_ok(|entry| entry.path()).collect());
    let entries: Vec<PathBuf> = entries.map_err(|cause| Failure::unreadable(path, &cause))?;
    let is_sample = |file: &PathBuf| {
        let is_hidden =
            file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && file
                .extension()
                .is_some_and(|own| TENSOR_FILES.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let files = entries.into_iter().filter(is_sample).sorted().collect_vec();
    if files.is_empty() {
        return Err(Failure::bad_input(format!(
            "{} holds no .safetensors, .npz or .npy file",
            path.display()
        )));
    }
    Ok(files)
}
