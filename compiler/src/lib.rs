//! From a `torch.export` model to a graph that the HTP runs.
//!
//! [`lower`] runs the passes and gives a [`Program`], which lists its problems, runs on the CPU
//! reference or the emulator, and compiles. The passes know no op: they ask the specs.
//!
//! ```no_run
//! use std::fs::File;
//! use std::path::Path;
//!
//! use qnnspec_compiler::{Calibrator, Pte, RangeMethod, lower, pt2, tensors};
//! use qnnspec_graph::vocab::{Precision, Target};
//! use qnnspec_htp::{WorkerCommand, sdk};
//!
//! let registry = qnnspec_generated::registry();
//! let soc = registry.soc("SAR2230P").ok_or("no such SoC")?;
//! let mut worker = sdk::find(&WorkerCommand::standalone()?, None, None)?;
//!
//! let model = pt2::read(Path::new("model.pt2"))?;
//! let program = lower(&model, &registry, Target::new(soc.htp_arch, worker.version(), Precision::W8A8));
//! let mut calibrator = Calibrator::new(&program)?;
//! calibrator.observe(&tensors::read_inputs(Path::new("sample.npz"), &model)?)?;
//! let program = program.quantize(&calibrator.encodings(RangeMethod::default())?)?;
//!
//! let compiled = program.compile(&mut worker, soc)?;
//! Pte::new(&program, soc, &compiled.binary)?.write_to(File::create("model.pte")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
#[doc(hidden)]
pub use program::{Pass, lower_until};
pub use program::{Program, lower, lower_mixed};
pub use pte::Pte;
pub use quantize::{Calibrator, Encodings, RangeMethod};
pub use target_check::{Severity, TargetProblem, Verification, check_target, verify_soc};
#[doc(hidden)]
pub use trace::Trace;
