//! How a command ends, and which exit status each error of the libraries stands for.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use qnnspec_codegen::Diagnostics;
use qnnspec_compiler::{Problem, pt2, tensors};
use qnnspec_graph::ErrorKind;
use serde::Serialize;
use serde_json::json;

use crate::{console, problem};

pub type Result<T> = std::result::Result<T, Failure>;

/// The exit status. Of several, the greatest stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// The question was sound, and the answer is no.
    No = 1,
    BadInput = 2,
    /// The SDK or the device is missing, or failed.
    Sdk = 3,
}

impl Status {
    pub fn answer(yes: bool) -> Self {
        if yes { Self::Done } else { Self::No }
    }
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Unsupported => Self::No,
            ErrorKind::Unavailable => Self::Sdk,
            _ => Self::BadInput,
        }
    }
}

/// Why a command stopped short of its result.
#[derive(Debug)]
pub enum Failure {
    Problems(Vec<Problem>),
    /// Mistakes in YAML files.
    Diagnostics(Diagnostics),
}

impl Failure {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Problem::error(kind, message).into()
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// Bad input, and what would mend it.
    pub fn with_fix(message: impl Display, fix: Option<String>) -> Self {
        let mut problem = Problem::error(ErrorKind::Malformed, message);
        problem.fix = fix;
        problem.into()
    }

    pub fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self::bad_input(format!("{}: cannot be read: {cause}", path.display()))
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Problems(problems) => problem::status(problems),
            Self::Diagnostics(_) => Status::BadInput,
        }
    }

    /// For `--json`: prints a command's `empty` document with these problems.
    pub fn print_as_json(self, empty: impl Serialize) -> Result<Status> {
        console::note(&self);
        let (status, mut document) = (self.status(), json!(empty));
        (document["ok"], document["problems"]) = (json!(false), json!(self.into_problems()));
        console::print_json(&document).map(|()| status)
    }

    pub fn into_problems(self) -> Vec<Problem> {
        match self {
            Self::Problems(problems) => problems,
            Self::Diagnostics(diagnostics) => {
                vec![Problem::error(ErrorKind::Malformed, diagnostics)]
            }
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Problems(problems) => problem::render(problems),
            Self::Diagnostics(diagnostics) => diagnostics.render(true),
        })
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Problems(vec![problem])
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Diagnostics(diagnostics)
    }
}

impl From<qnnspec_codegen::Error> for Failure {
    fn from(error: qnnspec_codegen::Error) -> Self {
        Self::bad_input(error)
    }
}

impl From<pt2::Error> for Failure {
    fn from(error: pt2::Error) -> Self {
        Problem::from(error).into()
    }
}

impl From<tensors::FileError> for Failure {
    fn from(error: tensors::FileError) -> Self {
        Self::bad_input(error)
    }
}

impl From<qnnspec_compiler::Error> for Failure {
    fn from(error: qnnspec_compiler::Error) -> Self {
        Self::Problems(error.into_problems())
    }
}

impl From<qnnspec_htp::Error> for Failure {
    fn from(error: qnnspec_htp::Error) -> Self {
        qnnspec_compiler::Error::from(error).into()
    }
}
