//! The library never finishes compiling some graphs. So the system ends a worker that spends far
//! more on one than its size explains. Processor time, unlike the clock, is the same under load.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::command::TIMEOUT_VARIABLE;
use crate::ffi::end_after_processor_time;
use crate::{DeviceGraph, Tensor};

// Together, over ten times what the slowest model of the benchmarks takes.
const LEAST_SECONDS: u64 = 15;
const NODES_PER_SECOND: u64 = 5;
const BYTES_PER_SECOND: u64 = 500_000;
/// A trial can be done without, so it gets only one part in so many of the time for its size.
const TRIAL_SHARE: u64 = 10;
// On some shapes, the library's memory grows with the square of a tensor's size.
const TRIAL_LEAST_BYTES: u64 = 1 << 30;
const TRIAL_BYTES_PER_BYTE: u64 = 8;

/// In the worker.
pub fn watching<T>(graph: &DeviceGraph, compile: impl FnOnce() -> T) -> T {
    within(LEAST_SECONDS + seconds_for(graph), compile)
}

/// In a worker that serves nothing else, since the limit on its memory stays.
pub fn watching_trial<T>(graph: &DeviceGraph, compile: impl FnOnce() -> T) -> T {
    let (own, allowed) =
        (getrlimit(Resource::Data), TRIAL_LEAST_BYTES + TRIAL_BYTES_PER_BYTE * bytes_of(graph));
    let current = Some(own.current.map_or(allowed, |it| it.min(allowed)));
    // Where the system forbids this, the limit on time remains.
    let _ = setrlimit(Resource::Data, Rlimit { current, ..own });
    within(LEAST_SECONDS + seconds_for(graph) / TRIAL_SHARE, compile)
}

fn seconds_for(graph: &DeviceGraph) -> u64 {
    graph.nodes.len() as u64 / NODES_PER_SECOND + bytes_of(graph) / BYTES_PER_SECOND
}

fn bytes_of(graph: &DeviceGraph) -> u64 {
    graph.tensors.iter().filter_map(Tensor::bytes).map(u64::from).sum()
}

/// A user who sets a timeout has only that limit on time.
fn within<T>(seconds: u64, compile: impl FnOnce() -> T) -> T {
    if crate::variable(TIMEOUT_VARIABLE).is_some() {
        return compile();
    }
    end_after_processor_time(seconds);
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
