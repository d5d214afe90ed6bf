//! Holds `specs/qnn/` against the vendor library and the CPU reference.

mod device;
mod fallbacks;
mod kernels;
mod rows;
mod sample;

use qnnspec_graph::Array;
use qnnspec_graph::vocab::{HtpArch, Precision, SdkVersion, Target};
use qnnspec_htp::{Worker, WorkerCommand, sdk};

fn worker() -> Worker {
    worker_of(None)
}

fn oldest_worker() -> Worker {
    worker_of(sdk::installable().pop())
}

fn worker_of(version: Option<SdkVersion>) -> Worker {
    let command = WorkerCommand::standalone().unwrap_or_else(|error| panic!("{error}"));
    sdk::find(&command, None, version).unwrap_or_else(|error| panic!("{error}"))
}

fn fp16_target(sdk: &str) -> Target {
    Target::new("V79".parse::<HtpArch>().unwrap(), sdk.parse().unwrap(), Precision::Fp16)
}

/// Integers must be equal, and floats must reach an SQNR of `least_db`. A float that is not finite
/// in `expected` need only be beyond fp16 in `found`, since the HTP saturates.
fn compare(found: &[Array], expected: &[Array], least_db: f64) -> Result<(), String> {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        let (mut signal, mut noise) = (0.0, 0.0);
        for (a, b) in found.scalars().zip(expected.scalars()).map(|(a, b)| (a.float(), b.float())) {
            if b.is_finite() || a.abs() < 65504.0 {
                (signal, noise) = (signal + b * b, noise + (a - b).powi(2));
            }
        }
        let db = 10.0 * (signal / noise).log10();
        let is_close = noise == 0.0 || (expected.dtype().is_float() && db >= least_db);
        if found.ty() != expected.ty() || !is_close {
            return Err(format!("{} has {db:.1} dB against {}", found.ty(), expected.ty()));
        }
    }
    Ok(())
}

fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}
