//! The tensor files that a flag names, one for each sample.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_compiler::{Error, Sample};
use qnnspec_graph::aten;

use crate::failure::{Failure, Result};
use crate::models::split_name;

const TENSOR_FILES: [&str; 3] = ["safetensors", "npz", "npy"];

pub fn of(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    Ok(files(paths)?.into_iter().map(Sample::File).collect())
}

/// For each model, the samples that have its inputs. `NAME=PATH` is for that method alone.
///
/// One of a dynamic model's shapes also takes those of other sizes.
pub fn of_each(paths: &[PathBuf], models: &[&aten::Graph]) -> Result<Vec<Vec<Sample>>> {
    if let [only] = models
        && !only.is_dynamic
        && only.name.is_none()
    {
        return Ok(vec![of(paths)?]);
    }
    let mut each = vec![Vec::new(); models.len()];
    for (name, path) in paths.iter().map(|it| split_name(it)) {
        let meant =
            models.iter().positions(|it| name.is_none_or(|name| name == it.method())).collect_vec();
        if let (Some(name), []) = (name, &meant[..]) {
            return Err(Failure::bad_input(format!(
                "there is no method `{name}` for {}",
                path.display()
            )));
        }
        for file in files_at(path)? {
            let (fitting, errors): (Vec<_>, Vec<_>) = meant
                .iter()
                .map(|&at| suited(&file, models[at]).map(|it| (at, it)))
                .partition_result();
            if let Some(error) = errors.into_iter().next().filter(|_| fitting.is_empty()) {
                return Err(error.into());
            }
            fitting.into_iter().for_each(|(at, sample)| each[at].push(sample));
        }
    }
    Ok(each)
}

fn suited(file: &Path, model: &aten::Graph) -> std::result::Result<Sample, Error> {
    let tried = |sample: Sample| sample.load(model).map(|_| sample);
    match tried(Sample::File(file.to_owned())) {
        Err(_) if model.is_dynamic => tried(Sample::Resized(file.to_owned())),
        other => other,
    }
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
