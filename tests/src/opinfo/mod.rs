//! Conformance to PyTorch's OpInfo samples, which `tests/python/opinfo` records.

mod report;
mod samples;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use itertools::Itertools;
use qnnspec_graph::vocab::{Precision, Target};

pub use self::report::Report;
use self::report::Row;
use qnnspec_trial::Outcome;

use crate::HARNESS;

#[derive(clap::Parser)]
pub struct Options {
    /// The folder of the recorded samples
    folder: PathBuf,
    /// Names of ops, overloads or families. Default: every supported op
    ops: Vec<String>,
    /// Run at most this many of an op's samples of each dtype
    #[arg(long)]
    limit: Option<usize>,
    /// Chooses them
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// List the samples that are refused or set aside, too
    #[arg(long)]
    verbose: bool,
}

pub fn run(options: &Options) -> Outcome<Report> {
    let soc = HARNESS.soc();
    let sdk = HARNESS.emulator.with_worker(|worker| worker.version())?;
    let target = Target::new(soc.htp_arch, sdk, Precision::Fp16);
    let pending = Mutex::new(selected(&options.ops, target, &options.folder)?.into_iter());
    let next = || pending.lock().expect("no code panics while it holds the lock").next();

    let row = |op| -> Outcome<Row> {
        let mut samples = samples::read(&options.folder, op)?;
        if let Some(limit) = options.limit {
            samples = samples::part(samples, limit, options.seed);
        }
        let judged = HARNESS.emulator.with_worker(|worker| {
            samples.iter().map(|sample| verdict::judge(sample, worker, soc, target)).collect()
        })?;
        Ok(Row { op, judged })
    };
    let rows: Vec<Row> = thread::scope(|scope| {
        let work = || std::iter::from_fn(next).map(row).collect_vec();
        let count = thread::available_parallelism().map_or(1, usize::from);
        let threads = (0..count).map(|_| scope.spawn(work)).collect_vec();
        threads.into_iter().flat_map(|it| it.join().expect("panics are verdicts")).try_collect()
    })?;
    Ok(Report::new(rows, options.ops.is_empty(), options.verbose))
}

fn selected(names: &[String], target: Target, folder: &Path) -> Outcome<Vec<&'static str>> {
    // PyTorch has no OpInfo of ops on the parts of complex tensors, or of another package's.
    let is_pytorchs =
        |op: &str| op.starts_with("aten.") || folder.join(format!("{op}.safetensors")).exists();
    let supported =
        HARNESS.registry.ops().filter(|(op, def, _)| def.is_supported(target) && is_pytorchs(op));
    let supported = supported.map(|(op, def, _)| (op, def.spec)).collect_vec();
    let selects = |name: &String, &(op, spec): &(&str, &str)| {
        op == name
            || op.split('.').nth(1) == Some(name)
            || name.ends_with('/') && spec.contains(&format!("/{name}"))
    };
    if let Some(name) = names.iter().find(|name| !supported.iter().any(|op| selects(name, op))) {
        return Err(format!("`{name}` names no supported op"));
    }
    let is_wanted = |op: &_| names.is_empty() || names.iter().any(|name| selects(name, op));
    Ok(supported.into_iter().filter(is_wanted).map(|(op, _)| op).collect())
}
