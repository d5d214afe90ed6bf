//! The library never finishes compiling some graphs. So the system ends a worker that spends far
//! more on one than its size explains. Processor time, unlike the clock, is the same under load.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use rustix::time::{ClockId, clock_gettime};

use super::command::TIMEOUT_VARIABLE;
use crate::{DeviceGraph, Tensor};

// Together, over ten times what the slowest model of the benchmarks takes.
const LEAST_SECONDS: u64 = 15;
const NODES_PER_SECOND: u64 = 5;
const BYTES_PER_SECOND: u64 = 500_000;

/// In the worker. A user who sets a timeout has only that limit.
pub fn watching<T>(graph: &DeviceGraph, compile: impl FnOnce() -> T) -> T {
    let usual = getrlimit(Resource::Cpu);
    if usual.current.is_some() || crate::variable(TIMEOUT_VARIABLE).is_some() {
        return compile();
    }
    let bytes: u64 = graph.tensors.iter().filter_map(Tensor::bytes).map(u64::from).sum();
    let allowed =
        LEAST_SECONDS + graph.nodes.len() as u64 / NODES_PER_SECOND + bytes / BYTES_PER_SECOND;
    let spent = clock_gettime(ClockId::ProcessCPUTime).tv_sec.unsigned_abs();
    // Where the system forbids limits, the client's timeout remains.
    let _ = setrlimit(Resource::Cpu, Rlimit { current: Some(spent + allowed), ..usual });
    let result = compile();
    let _ = setrlimit(Resource::Cpu, usual);
    result
}

/// In the client: how a worker ended.
pub fn describe(status: ExitStatus) -> String {
    if status.signal() == Some(Signal::XCPU.as_raw()) {
        format!("it did not finish, and was stopped; set {TIMEOUT_VARIABLE} to wait longer")
    } else {
        status.to_string()
    }
}
