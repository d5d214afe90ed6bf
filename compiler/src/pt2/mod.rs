//! Reads what `torch.export.save` writes, with no Python and without ever loading a pickle.

mod archive;
mod bytes;
mod convert;
mod format;
mod formula;
mod provenance;
mod shapes;
#[cfg(test)]
mod tests;
mod weights;

use std::path::{Path, PathBuf};

use archive::Archive;
use qnnspec_graph::{ErrorKind, ModelEnd, aten};

use crate::Problem;
pub use shapes::Shape;
use weights::Weights;

/// Reads a model's graph. Its weights stay in the file, which is mapped, until they are loaded.
pub fn read(path: &Path) -> Result<aten::Graph, Error> {
    read_file(path, None)
}

/// As [`read`], for a model with dynamic axes. It is checked against the export's own constraints.
pub fn read_in_shape(path: &Path, shape: &Shape) -> Result<aten::Graph, Error> {
    read_file(path, Some(shape))
}

fn read_file(path: &Path, shape: Option<&Shape>) -> Result<aten::Graph, Error> {
    let graph = Archive::open(path).and_then(|archive| read_archive(&archive, shape));
    graph.map_err(|cause| Error {
        path: path.to_owned(),
        kind: cause.kind,
        message: cause.message,
        end: cause.end,
    })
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
    end: Option<ModelEnd>,
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::error(error.kind, &error).about(error.end)
    }
}

fn read_archive(archive: &Archive, shape: Option<&Shape>) -> qnnspec_graph::Result<aten::Graph> {
    let model = archive.model_name()?;
    let mut program = format::parse_program(&archive.metadata(&format!("models/{model}.json"))?)?;
    let is_dynamic = shapes::fix(&mut program, shape)?;
    let graph = convert::convert(&program.graph_module, Weights::open(archive, &model)?)?;
    Ok(aten::Graph { name: shape.map(|it| it.name.clone()), is_dynamic, ..graph })
}
