pub type Result<T> = std::result::Result<T, Error>;

/// Why an op could not be lowered. The compiler adds the node and its source line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The innermost ATen op that was being lowered: a step of a decomposition, or the node's own.
    pub op: Option<&'static str>,
    /// The input or the output of the model that it is about.
    pub end: Option<ModelEnd>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelEnd {
    /// By its name.
    Input(String),
    /// By its position.
    Output(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The arguments make no sense: the model is damaged, or a spec is wrong.
    Malformed,
    /// PyTorch accepts the call, and the specs have no lowering for it on this target.
    Unsupported,
    /// The vendor's SDK is missing or broken.
    Unavailable,
}

impl Error {
    #[must_use]
    pub fn at(self, end: ModelEnd) -> Self {
        Self { end: Some(end), ..self }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Malformed, message: message.into(), op: None, end: None }
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Unsupported, message: message.into(), op: None, end: None }
    }
}
