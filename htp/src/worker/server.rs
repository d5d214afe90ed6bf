//! The worker's side.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Barrier;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Resource, Rlimit, Signal, getpid, kill_process, setrlimit};
use serde::Serialize;

use super::channel::{Received, receive, send};
use super::protocol::{Blobs, Failure, Interface, Job, Request, VERSION};
use crate::ffi::{Graph, Library};
use crate::{DeviceGraph, Error, Options, Stats};

pub fn serve() -> Result<(), Error> {
    answer_requests().map_err(Error::io("serve as an HTP worker, which only qnnspec itself starts"))
}

fn answer_requests() -> io::Result<()> {
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let Request::Load { version, library } = receive(&socket)?.message else {
        return Err(io::Error::other("the first request names no library"));
    };
    if version != VERSION {
        return Err(io::Error::other(format!("this is version {VERSION}, not {version}")));
    }

    end_with_client(socket.try_clone()?);
    let library = match Library::load(library.as_ref()) {
        Ok(library) => library,
        Err(failure) => return answer::<String>(&socket, Err(failure), &[]),
    };
    answer(&socket, library.build_id(), &[])?;

    loop {
        let Received { message, mut blobs, file } = receive(&socket)?;
        match (message, file) {
            (Request::SupportedOps, None) => answer(&socket, library.supported_ops(), &[])?,
            (Request::Graph { graph, options, job }, Some(weights)) => {
                let done = work(&library, &graph, &weights, &options, job, &mut blobs);
                let vendor_seconds = library.take_time().as_secs_f64();
                let done = done.map(|(cycles, own)| (Stats { cycles, vendor_seconds }, own));
                answer(&socket, done, &blobs)?;
            }
            (Request::Saved { interface, options, sets }, None) if !blobs.is_empty() => {
                let binary = blobs.remove(0);
                let done = Graph::load(&library, &interface, &binary, &options)
                    .and_then(|graph| execute(&graph, &interface.graph, sets, &mut blobs));
                library.take_time();
                answer(&socket, done, &blobs)?;
            }
            _ => return Err(io::Error::other("a request is out of place")),
        }
    }
}

/// Ends this process when the client hangs up, even while the library is busy. The kernel's
/// parent-death signal would not do: it follows the spawning thread.
fn end_with_client(socket: UnixStream) {
    static STARTED: Barrier = Barrier::new(2);
    std::thread::spawn(move || {
        STARTED.wait();
        let _ = retry_on_intr(|| poll(&mut [PollFd::new(&socket, PollFlags::RDHUP)], None));
        // Exiting would run the library's destructors under a call that is still in progress.
        let _ = kill_process(getpid(), Signal::KILL);
    });
    // A thread cannot start while a library is being loaded.
    STARTED.wait();
}

/// Replaces the request's `blobs` with the answer's, and gives the cycles.
fn work(
    library: &Library,
    source: &DeviceGraph,
    weights: &File,
    options: &Options,
    job: Job,
    blobs: &mut Blobs,
) -> Result<(Option<u64>, Interface), Failure> {
    let mut graph = Graph::build(library, source, weights, options)?;
    let cycles = match job {
        Job::Validate => None,
        _ => super::watchdog::watching(source, || graph.finalize())?,
    };
    match job {
        Job::Validate => {}
        Job::Compile => blobs.push(graph.context_binary()?),
        Job::Run { sets } => execute(&graph, source, sets, blobs)?,
    }
    Ok((cycles, graph.interface()))
}

/// Replaces the inputs of each set in `blobs` with its outputs.
fn execute(
    graph: &Graph<'_>,
    source: &DeviceGraph,
    sets: usize,
    blobs: &mut Blobs,
) -> Result<(), Failure> {
    let mut inputs = std::mem::take(blobs).into_iter();
    for _ in 0..sets {
        let mut set: Blobs = inputs.by_ref().take(source.inputs().count()).collect();
        blobs.extend(graph.execute(&mut set)?);
    }
    Ok(())
}

fn answer<T: Serialize>(
    socket: &UnixStream,
    result: Result<T, Failure>,
    blobs: &[Vec<u8>],
) -> io::Result<()> {
    send(socket, &result, &blobs.iter().collect::<Vec<_>>(), None)
}
