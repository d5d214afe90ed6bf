//! From a `torch.export` model to a graph that the HTP runs.
//!
//! [`Compiler`] is the way in. It checks the target, finds the SDK, lowers the model for that SDK,
//! calibrates, compiles, and verifies the binary on the emulator. The passes know no op: they ask
//! the specs.
//!
//! ```no_run
//! use std::fs::File;
//! use std::path::Path;
//!
//! use qnnspec_compiler::{Compiler, Product, RangeMethod, Ranges, Sample, Verify, pt2};
//! use qnnspec_graph::vocab::Precision;
//! use qnnspec_htp::WorkerCommand;
//!
//! let registry = qnnspec_generated::registry();
//! let product = Product::new(registry.soc("SAR2230P").cloned(), None, Some(Precision::W8A8));
//! let samples = vec![Sample::File("sample.npz".into())];
//!
//! let binary = Compiler::new(&registry, product)
//!     .with_ranges(Ranges::Calibrate(samples, RangeMethod::default()))
//!     .lower(&pt2::read(Path::new("model.pt2"))?, &WorkerCommand::standalone()?, None)?
//!     .quantize()?
//!     .compile(&Verify::default())?;
//! binary.warnings().iter().for_each(|warning| eprintln!("{warning}"));
//! binary.pte()?.write_to(File::create("model.pte")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`lower`] and the methods of [`Program`] are its single steps, which check and verify nothing.

mod app;
#[doc(hidden)]
pub mod artifact;
mod axes;
mod calls;
mod contexts;
mod device;
mod draft;
mod ends;
mod error;
mod estimate;
mod evaluate;
mod execute;
#[doc(hidden)]
pub mod fit;
mod hooks;
#[doc(hidden)]
pub mod inspect;
mod measure;
mod parts;
mod passes;
mod pipeline;
mod problem;
mod products;
mod profile;
mod program;
mod progress;
pub mod pt2;
mod pte;
mod quantize;
mod sample;
mod schemas;
mod search;
mod seeded;
mod simulate;
mod size;
mod soc_facts;
mod target_check;
pub mod tensors;
mod trace;
mod tune;
mod verify;
mod versioned;

pub use app::Needs;
pub use calls::Calls;
#[doc(hidden)]
pub use calls::Unroller;
pub use ends::End;
pub use error::Error;
pub use estimate::Estimate;
pub use evaluate::{Compared, Evaluation, Observer, OutputScore, SampleScore};
pub use pipeline::{
    Binary, Bundle, Compiler, Cpu, Effort, Htp, Lowered, Packing, Quantized, Ranges, Run, Verify,
};
pub use problem::{Problem, Severity};
pub use products::Product;
pub use profile::{Cost, KernelCost, LayerCost, ModuleCost, Profile};
#[doc(hidden)]
pub use profile::{Span, Timeline};
#[doc(hidden)]
pub use program::{Pass, lower_until};
pub use program::{Program, lower, lower_mixed};
pub use progress::Progress;
pub use pte::Pte;
pub use quantize::{Calibrator, Encodings, RangeMethod};
pub use sample::Sample;
pub use search::{Candidate, Search};
pub use soc_facts::{Drafts, Verification, draft_socs, probe_and_verify, verify_soc};
pub use target_check::{TargetProblem, check_target};
#[doc(hidden)]
pub use trace::Trace;
pub use tune::{Tune, Tuned, TunedForm, Tuning};
pub use verify::{OnDevice, Repair, Reproducer, Unrepaired, Verified};
