//! The library never finishes compiling some graphs. So the system ends a worker that spends far
//! more on one than its size explains. Processor time, unlike the clock, is the same under load.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::command::TIMEOUT_VARIABLE;
use crate::ffi::end_after_processor_time;
use crate::{DeviceGraph, Tensor};

// Together, over ten times what the slowest model of the benchmarks takes.
const LEAST_SECONDS: u64 = 15;
const NODES_PER_SECOND: u64 = 5;
const BYTES_PER_SECOND: u64 = 500_000;

/// In the worker. A user who sets a timeout has only that limit.
pub fn watching<T>(graph: &DeviceGraph, compile: impl FnOnce() -> T) -> T {
    if crate::variable(TIMEOUT_VARIABLE).is_some() {
        return compile();
    }
    let bytes: u64 = graph.tensors.iter().filter_map(Tensor::bytes).map(u64::from).sum();
    let allowed =
        LEAST_SECONDS + graph.nodes.len() as u64 / NODES_PER_SECOND + bytes / BYTES_PER_SECOND;
    end_after_processor_time(allowed);
    let result = compile();
    end_after_processor_time(0);
    result
}

/// In the client: how a worker ended.
pub fn describe(status: ExitStatus) -> String {
    if status.signal() == Some(libc::SIGPROF) {
        format!("it did not finish, and was stopped; set {TIMEOUT_VARIABLE} to wait longer")
    } else {
        status.to_string()
    }
}
