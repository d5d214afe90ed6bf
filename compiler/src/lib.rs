//! From a `torch.export` model to a graph that the HTP runs.
//!
//! [`lower`] runs the passes and gives a [`Program`], which lists its problems, runs on the CPU
//! reference or the emulator, and compiles. The passes know no op: they ask the specs.

mod axes;
mod device;
mod draft;
mod error;
mod execute;
#[doc(hidden)]
pub mod inspect;
mod passes;
mod problem;
mod products;
mod program;
pub mod pt2;
mod pte;
mod quantize;
mod target_check;
pub mod tensors;
mod trace;

pub use error::Error;
pub use problem::Problem;
pub use products::Product;
pub use program::{Pass, Program, lower, lower_mixed, lower_until};
pub use pte::Pte;
pub use quantize::{Calibrator, Encodings, RangeMethod};
pub use target_check::{Severity, TargetProblem, Verification, check_target, verify_soc};
pub use trace::Trace;
