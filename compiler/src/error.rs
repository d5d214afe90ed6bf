use itertools::Itertools;

use qnnspec_graph::ErrorKind;

use crate::{Problem, Unrepaired};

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
    /// The vendor library gets some nodes wrong, in every form that was tried.
    #[error("{}", .0.problems.iter().format("\n"))]
    Unrepaired(Box<Unrepaired>),
}

impl Error {
    pub fn into_problems(self) -> Vec<Problem> {
        use qnnspec_htp::Error::{Environment, InvalidNode, NotInstallable};

        let kind = match self {
            Self::Refused(problems) => return problems,
            Self::Unrepaired(unrepaired) => return unrepaired.problems,
            Self::Evaluate(ref error) => error.kind,
            Self::Target(_) | Self::Htp(InvalidNode { .. }) => ErrorKind::Unsupported,
            Self::Input(_) | Self::Htp(NotInstallable { .. } | Environment { .. }) => {
                ErrorKind::Malformed
            }
            Self::Htp(_) => ErrorKind::Unavailable,
        };
        vec![Problem::error(kind, self)]
    }

    /// Says which of several methods it is about.
    pub(crate) fn in_method(self, name: &str) -> Self {
        let named = |message: &mut String| *message = format!("in `{name}`: {message}");
        let mut error = self;
        match &mut error {
            Self::Refused(problems) => problems.iter_mut().for_each(|it| named(&mut it.message)),
            Self::Unrepaired(own) => own.problems.iter_mut().for_each(|it| named(&mut it.message)),
            Self::Target(message) | Self::Input(message) => named(message),
            Self::Evaluate(_) | Self::Htp(_) => {}
        }
        error
    }

    /// Says which file an error in some input is about.
    pub(crate) fn in_file(self, file: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(_) | Self::Evaluate(_) => Self::Input(format!("{file}: {self}")),
            other => other,
        }
    }
}
