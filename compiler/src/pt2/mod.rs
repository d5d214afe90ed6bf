//! Reads what `torch.export.save` writes, with no Python and without ever loading a pickle.

mod archive;
mod bytes;
mod convert;
mod format;
mod provenance;
#[cfg(test)]
mod tests;
mod weights;

use std::path::{Path, PathBuf};

use archive::Archive;
use qnnspec_graph::{ErrorKind, aten};
use weights::Weights;

/// Reads a model's graph. Its weights stay in the file, which is mapped, until they are loaded.
pub fn read(path: &Path) -> Result<aten::Graph, Error> {
    let graph = Archive::open(path).and_then(|archive| read_archive(&archive));
    graph.map_err(|cause| Error { path: path.to_owned(), kind: cause.kind, message: cause.message })
}

/// Why a file gave no graph.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", path.display())]
#[non_exhaustive]
pub struct Error {
    pub path: PathBuf,
    /// Whether the file is at fault, or holds a sound model that cannot be compiled.
    pub kind: ErrorKind,
    pub message: String,
}

fn read_archive(archive: &Archive) -> qnnspec_graph::Result<aten::Graph> {
    let model = archive.model_name()?;
    let program = format::parse_program(&archive.metadata(&format!("models/{model}.json"))?)?;
    convert::convert(&program.graph_module, Weights::open(archive, &model)?)
}
