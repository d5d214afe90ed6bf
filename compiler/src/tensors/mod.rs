//! Tensor files: a model's inputs and outputs as `.safetensors`, `.npz` or `.npy`.

mod numpy;
pub(crate) mod raw;
mod safetensors;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, TensorType, aten};

pub use self::safetensors::{from_safetensors, to_safetensors};

/// Reads a tensor for each of the model's inputs, in the model's order and with its dtypes.
/// Tensors with other names are ignored.
pub fn read_inputs(path: &Path, model: &aten::Graph) -> Result<Vec<Array>, FileError> {
    read_inputs_with(path, model, |_, array| array)
}

/// `prepare` gets each input's position, and its tensor in the dtype that the file has.
pub(crate) fn read_inputs_with(
    path: &Path,
    model: &aten::Graph,
    prepare: impl Fn(usize, Array) -> Array,
) -> Result<Vec<Array>, FileError> {
    let inputs: Vec<_> = model.arguments().iter().map(|&id| &model[id]).collect();
    let arrays = open(path).and_then(|(format, bytes)| {
        let stored = format.stored(&bytes, &inputs, require_shape)?.into_iter().enumerate();
        stored.map(|(at, array)| convert(&prepare(at, array), inputs[at])).collect()
    });
    arrays.map_err(|cause| cause.in_file(path))
}

/// As [`read_inputs`], where each axis may have another size than the model's.
pub(crate) fn read_in_any_size(path: &Path, model: &aten::Graph) -> Result<Vec<Array>, FileError> {
    let inputs: Vec<_> = model.arguments().iter().map(|&id| &model[id]).collect();
    let arrays = open(path).and_then(|(format, bytes)| format.read(&bytes, &inputs, require_rank));
    arrays.map_err(|cause| cause.in_file(path))
}

/// Reads the tensor of each of `values` that the file has one for. Other tensors are ignored.
pub fn read_named(
    path: &Path,
    values: &[aten::Value],
) -> Result<BTreeMap<String, Array>, FileError> {
    let read = || {
        let (format, bytes) = open(path)?;
        let names = match format {
            Format::Safetensors => safetensors::names(&bytes)?,
            Format::Npz => numpy::names(&bytes)?,
            Format::Npy => {
                return Err(Error("a .npy file has no names; use .safetensors or .npz".into()));
            }
        };
        let held = values.iter().filter(|value| names.contains(&value.name)).collect_vec();
        let arrays = format.read(&bytes, &held, require_shape)?;
        Ok(held.iter().map(|value| value.name.clone()).zip(arrays).collect())
    };
    read().map_err(|cause| cause.in_file(path))
}

fn open(path: &Path) -> Result<(Format, Vec<u8>), Error> {
    Ok((
        Format::of(path)?,
        fs::read(path).map_err(|cause| Error(format!("cannot be read: {cause}")))?,
    ))
}

/// Encodes the outputs of one model for one file.
#[derive(Debug)]
pub struct OutputEncoder {
    path: PathBuf,
    format: Format,
}

impl OutputEncoder {
    /// Fails, before anything has run, if the format of `path` cannot hold the model's outputs.
    pub fn new(path: &Path, model: &aten::Graph) -> Result<Self, FileError> {
        let types: Vec<_> = model.results().iter().map(|&id| &model[id].ty).collect();
        let format = Format::of(path).and_then(|format| format.holding(&types));
        Ok(Self { path: path.to_owned(), format: format.map_err(|cause| cause.in_file(path))? })
    }

    /// The file's contents, with the tensors named `output_0`, `output_1`, …
    pub fn encode(&self, outputs: &[Array]) -> Result<Vec<u8>, FileError> {
        let named = outputs.iter().enumerate().map(|(at, array)| (format!("output_{at}"), array));
        let bytes = match (self.format, outputs) {
            (Format::Safetensors, _) => to_safetensors(named),
            (Format::Npz, _) => numpy::to_npz(named),
            (Format::Npy, [only]) => numpy::to_npy(only),
            (Format::Npy, _) => Err(Error::not_single(outputs.len(), "outputs")),
        };
        bytes.map_err(|cause| cause.in_file(&self.path))
    }
}

/// What is wrong with the contents of a tensor file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// An [`Error`], with the file that it is about.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct FileError {
    pub path: PathBuf,
    pub cause: Error,
}

impl Error {
    fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), cause: self }
    }

    fn not_single(count: usize, what: &str) -> Self {
        Self(format!(
            "a .npy file holds one tensor, and the model has {count} {what}; \
             use .safetensors or .npz"
        ))
    }

    fn missing<'a>(input: &aten::Value, held: impl IntoIterator<Item = &'a str>) -> Self {
        const SHOWN: usize = 8;

        let mut names: Vec<_> = held.into_iter().sorted().map(|name| format!("`{name}`")).collect();
        if names.len() > SHOWN {
            names.splice(SHOWN.., ["…".to_owned()]);
        }
        let held = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Self(format!(
            "no tensor for the model's input `{}` ({}); the file has {held}",
            input.name, input.ty
        ))
    }

    fn foreign_dtype(name: &str, dtype: &str) -> Self {
        let known = DType::ALL.iter().format(", ");
        Self(format!("tensor `{name}` has dtype {dtype}, which is none of {known}"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Format {
    Safetensors,
    Npz,
    Npy,
}

impl Format {
    fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("safetensors") => Ok(Self::Safetensors),
            Some("npz") => Ok(Self::Npz),
            Some("npy") => Ok(Self::Npy),
            _ => Err(Error("a tensor file's name must end in .safetensors, .npz or .npy".into())),
        }
    }

    fn read(
        self,
        bytes: &[u8],
        values: &[&aten::Value],
        check: Check,
    ) -> Result<Vec<Array>, Error> {
        let arrays = self.stored(bytes, values, check)?;
        arrays.iter().zip(values).map(|(array, value)| convert(array, value)).collect()
    }

    fn stored(
        self,
        bytes: &[u8],
        values: &[&aten::Value],
        check: Check,
    ) -> Result<Vec<Array>, Error> {
        Ok(match (self, values) {
            (Self::Safetensors, _) => safetensors::read(bytes, values, check)?,
            (Self::Npz, _) => numpy::read_npz(bytes, values, check)?,
            (Self::Npy, [only]) => vec![numpy::read_npy(bytes, only, check)?],
            (Self::Npy, _) => return Err(Error::not_single(values.len(), "inputs")),
        })
    }

    fn holding(self, types: &[&TensorType]) -> Result<Self, Error> {
        if self == Self::Npy && types.len() != 1 {
            return Err(Error::not_single(types.len(), "outputs"));
        }
        if self != Self::Safetensors {
            types.iter().try_for_each(|ty| numpy::descriptor(ty.dtype).map(drop))?;
        }
        Ok(self)
    }
}

/// Refuses a stored tensor's shape, before its data is read.
type Check = fn(&[usize], &aten::Value) -> Result<(), Error>;

fn require_rank(shape: &[usize], input: &aten::Value) -> Result<(), Error> {
    const MOST_TIMES: usize = 1 << 10;

    let most = input.ty.numel().saturating_mul(MOST_TIMES);
    let count = shape.iter().try_fold(1_usize, |all, &size| all.checked_mul(size));
    if shape.len() == input.ty.rank() && count.is_some_and(|it| (1..=most).contains(&it)) {
        return Ok(());
    }
    require_shape(shape, input)
}

fn require_shape(shape: &[usize], input: &aten::Value) -> Result<(), Error> {
    if shape == input.ty.shape {
        return Ok(());
    }
    let aten::Value { name, ty, .. } = input;
    Err(Error(format!("tensor `{name}` has shape {shape:?}, but the model takes {ty}")))
}

/// Floats convert to floats, and whole numbers to any dtype of whole numbers that holds them.
/// Between the two kinds, a mismatch is more likely an image that was never normalized.
fn convert(array: &Array, input: &aten::Value) -> Result<Array, Error> {
    let (name, found, wanted) = (&input.name, array.dtype(), input.ty.dtype);
    if found.is_float() != wanted.is_float() {
        return Err(Error(format!("tensor `{name}` is {found}, but the model takes {}", input.ty)));
    }
    if let Some(range) = wanted.int_range()
        && let Some(outlier) = array.scalars().find(|number| !range.contains(&number.int()))
    {
        return Err(Error(format!(
            "tensor `{name}` is {found} and holds {outlier}, but the model takes {}",
            input.ty
        )));
    }
    Ok(array.cast(wanted))
}
