use itertools::Itertools;

use crate::Problem;

/// Why a [`Program`](crate::Program) could not be run or compiled. Each message is complete.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model has problems, each of which is listed.
    #[error("{}", .0.iter().format("\n"))]
    Refused(Vec<Problem>),
    /// The SoC or the precision cannot be used, whatever the model.
    #[error("{0}")]
    Target(String),
    /// The tensors that were given do not suit the model.
    #[error("{0}")]
    Input(String),
    /// A weight could not be read, or the CPU reference could not compute a value.
    #[error(transparent)]
    Evaluate(#[from] qnnspec_graph::Error),
    /// The vendor library failed.
    #[error(transparent)]
    Htp(#[from] qnnspec_htp::Error),
}
