//! ATen and QNN graphs as plain data, and the builder API that generated code calls.
//!
//! This crate knows nothing of YAML, of the SDK, or of any particular op. What rustdoc hides serves
//! generated code and the compiler, and may change in any release.
//!
//! ```
//! use qnnspec_graph::vocab::DType;
//! use qnnspec_graph::{Array, TensorType};
//!
//! let x = Array::new(TensorType::new(DType::F32, &[2])?, vec![0.5_f32, 2.75]);
//! assert!(x.cast(DType::I32).scalars().map(|it| it.int()).eq([0, 2]));
//! # Ok::<(), qnnspec_graph::Error>(())
//! ```

mod arg;
mod array;
pub mod aten;
mod builder;
mod error;
mod patterns;
#[doc(hidden)]
pub mod qnn;
mod registry;
mod scalar;

pub use array::{Array, Buffer, Elements, TensorType};
pub use error::{Error, ErrorKind, ModelEnd, Result};
pub use qnnspec_vocab as vocab;
pub use registry::Registry;
pub use scalar::Scalar;

#[doc(hidden)]
pub use self::{
    arg::{Arg, Arguments, Call, FromArg, Hook, ToArg},
    array::{Constant, Stored},
    builder::{Builder, Evaluate, FiredRule, Slot},
    patterns::{Apply, EquivalentForm, Fault, Rewrite},
    qnn::Tensor,
    registry::{Form, Gap, OpDef, Rule},
};
