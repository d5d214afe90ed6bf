//! The SoC and the workers that the HTP tier runs on.

use std::sync::Mutex;
use std::time::Duration;

use qnnspec_graph::vocab::{Precision, SdkVersion, Soc};
use qnnspec_htp::{Worker, WorkerCommand, sdk};

use crate::{REGISTRY, variable};

const DEFAULT_SOC: &str = "SM8750";
/// A case takes a fraction of a second, so a longer wait than this is a hang.
const TIMEOUT: Duration = Duration::from_secs(300);

/// Loading the library costs ten times what a case does, so workers outlive their tests.
static IDLE: Mutex<Vec<(Option<SdkVersion>, Worker)>> = Mutex::new(Vec::new());

/// The SoC that `QNNSPEC_TEST_SOC` names, or the default.
pub fn soc() -> Result<&'static Soc, String> {
    let name = variable("QNNSPEC_TEST_SOC").unwrap_or(DEFAULT_SOC.into());
    REGISTRY.soc(&name).ok_or_else(|| format!("no SoC is called `{name}`"))
}

/// The precisions that `QNNSPEC_TEST_PRECISIONS` lists, or all.
pub fn precisions() -> Result<Vec<Precision>, String> {
    let Some(list) = variable("QNNSPEC_TEST_PRECISIONS") else { return Ok(Precision::ALL.into()) };
    let parsed: Result<_, _> = list.split(',').map(str::parse::<Precision>).collect();
    parsed.map_err(|error| format!("QNNSPEC_TEST_PRECISIONS: {error}"))
}

/// Lends a worker on the SDK that `QNNSPEC_TEST_SDK` names, or the one that qnnspec would choose.
pub fn with_worker<T>(job: impl FnOnce(&mut Worker) -> T) -> Result<T, String> {
    let version = variable("QNNSPEC_TEST_SDK").map(|text| text.parse()).transpose();
    with_worker_of(version.map_err(|error| format!("QNNSPEC_TEST_SDK: {error}"))?, job)
}

pub fn with_worker_of<T>(
    version: Option<SdkVersion>,
    job: impl FnOnce(&mut Worker) -> T,
) -> Result<T, String> {
    let idle = || IDLE.lock().expect("no code panics while it holds the lock");
    let found = idle().extract_if(.., |(own, _)| *own == version).next();
    let mut worker = found.map_or_else(|| start(version), |(_, worker)| Ok(worker))?;
    let result = job(&mut worker);
    idle().push((version, worker));
    Ok(result)
}

fn start(version: Option<SdkVersion>) -> Result<Worker, String> {
    WorkerCommand::standalone()
        .and_then(|command| sdk::find(&command.timeout(TIMEOUT), None, version))
        .map_err(|error| format!("{error}\n`cargo xtask test` sets up all that this test needs"))
}
