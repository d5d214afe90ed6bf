//! ATen and QNN graphs as plain data, and the builder API that generated code calls.
//!
//! This crate knows nothing of YAML, of the SDK, or of any particular op.

mod arg;
mod array;
pub mod aten;
mod builder;
mod error;
pub mod qnn;
mod registry;
mod scalar;

pub use arg::{Arg, Arguments, Call, FromArg, ToArg};
pub use array::{Array, Buffer, Constant, Elements, Stored, TensorType};
pub use builder::{Builder, Evaluate, FiredRule, Slot};
pub use error::{Error, ErrorKind, Result};
pub use qnn::Tensor;
pub use qnnspec_vocab as vocab;
pub use registry::{Form, Gap, OpDef, Registry, Rewrite, Rule};
pub use scalar::Scalar;
