//! The inputs of one call of a model.

use std::fmt::{self, Display};
use std::path::PathBuf;

use qnnspec_graph::{Array, TensorType, aten};

use crate::{Error, Program, tensors};

/// One tensor for each input of a model. A file is read only when it is needed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Sample {
    /// As [`tensors::read_inputs`] takes it.
    File(PathBuf),
    /// In the model's order.
    Tensors(Vec<Array>),
    /// A file for other sizes of a dynamic model. Along each axis, its tensors are cut short or repeated.
    Resized(PathBuf),
}

impl Sample {
    pub fn load(&self, model: &aten::Graph) -> Result<Vec<Array>, Error> {
        match self {
            Self::File(path) => {
                tensors::read_inputs(path, model).map_err(|it| Error::Input(it.to_string()))
            }
            Self::Tensors(arrays) => Ok(arrays.clone()),
            Self::Resized(path) => {
                let arrays = tensors::read_in_any_size(path, model)
                    .map_err(|it| Error::Input(it.to_string()))?;
                Ok(arrays
                    .iter()
                    .zip(&model.inputs)
                    .map(|(it, &id)| resized(it, &model[id].ty))
                    .collect())
            }
        }
    }
}

fn resized(array: &Array, ty: &TensorType) -> Array {
    let (scalars, mut places) = (Vec::from_iter(array.scalars()), vec![0]);
    for (&own, &wanted) in array.shape().iter().zip(&ty.shape) {
        places =
            places.iter().flat_map(|row| (0..wanted).map(move |at| row * own + at % own)).collect();
    }
    Array::from_scalars(ty.clone(), places.into_iter().map(|at| scalars[at]))
}

impl Program {
    /// The sample's tensors, if the HTP can take them.
    pub(crate) fn load(&self, sample: &Sample) -> Result<Vec<Array>, Error> {
        let inputs = sample.load(self.model())?;
        self.device_inputs(&inputs).map_err(|error| error.in_file(sample))?;
        Ok(inputs)
    }
}

impl Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::Resized(path) => path.display().fmt(f),
            Self::Tensors(_) => f.write_str("a sample"),
        }
    }
}
