//! The worker's side.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::sync::Barrier;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Resource, Rlimit, Signal, getpid, kill_process, setrlimit};
use serde::Serialize;

use super::channel::{Received, receive, receive_with_file, send};
use super::protocol::{self, Blobs, Failure, InPlace, Interface, Job, Request};
use crate::ffi::{self, Graph, Library};
use crate::{DeviceGraph, Error, Latency, Options, Stats};

/// Runs are timed until there are this many, or they have taken this long.
const TIMED: (usize, Duration) = (100, Duration::from_secs(1));

pub fn serve() -> Result<(), Error> {
    answer_requests().map_err(Error::io("serve as an HTP worker, which only qnnspec itself starts"))
}

struct Client {
    requests: File,
    answers: File,
    is_remote: bool,
}

impl Client {
    fn new() -> io::Result<Self> {
        let is_remote = crate::variable(protocol::REMOTE_VARIABLE).is_some();
        let requests = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        if !is_remote {
            return Ok(Self { answers: requests.try_clone()?, requests, is_remote });
        }
        let answers = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        // What the library prints must not end up among the answers.
        rustix::stdio::dup2_stdout(io::stderr())?;
        Ok(Self { requests, answers, is_remote })
    }

    fn request(&self) -> io::Result<Received<Request<'static>>> {
        if self.is_remote { receive(&self.requests) } else { receive_with_file(&self.requests) }
    }

    fn answer<T: Serialize>(
        &self,
        result: Result<T, Failure>,
        blobs: &[Vec<u8>],
    ) -> io::Result<()> {
        if self.is_remote && result.is_err() {
            eprintln!("{}", protocol::END_OF_LOG);
        }
        send(&self.answers, &result, &Vec::from_iter(blobs.iter().map(Vec::as_slice)), None)
    }
}

fn answer_requests() -> io::Result<()> {
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    let client = Client::new()?;
    let Request::Load { version, library } = client.request()?.message else {
        return Err(io::Error::other("the first request names no library"));
    };
    let own = protocol::version();
    if version != own {
        return Err(io::Error::other(format!("this is version {own}, not {version}")));
    }

    end_with_client(client.requests.try_clone()?);
    let library = match Library::load(library.as_ref()) {
        Ok(library) => library,
        Err(failure) => return client.answer::<String>(Err(failure), &[]),
    };
    client.answer(library.build_id(), &[])?;

    loop {
        let Received { message, mut blobs, file } = client.request()?;
        match (message, file) {
            (Request::SupportedOps, None) => client.answer(library.supported_ops(), &[])?,
            (Request::Graph { graph, options, job }, Some(weights)) => {
                let mut run = || work(&library, &graph, &weights, &options, job, &mut blobs);
                let done =
                    if matches!(job, Job::Validate) { library.verbosely(run) } else { run() };
                let vendor_seconds = library.take_time().as_secs_f64();
                let done = done.map(|(stats, own)| (Stats { vendor_seconds, ..stats }, own));
                client.answer(done, &blobs)?;
            }
            (Request::Trace { graph, options, folder }, Some(weights)) => {
                std::env::set_current_dir(folder)?;
                let done = Graph::build(&library, &graph, &weights, &options, false)
                    .and_then(|mut it| super::watchdog::watching(&graph, || it.finalize_traced()));
                let done = done.map(|(stats, trace)| {
                    blobs.extend(trace);
                    stats
                });
                client.answer(done, &blobs)?;
            }
            (Request::Graphs { graphs, shares_weights }, Some(weights)) => {
                let done = compile_all(&library, &graphs, &weights, shares_weights);
                let vendor_seconds = library.take_time().as_secs_f64();
                client.answer(done.map(|it| blobs.push(it)).map(|()| vendor_seconds), &blobs)?;
            }
            (Request::Saved { interface, options, sets, in_place }, None) if !blobs.is_empty() => {
                let binary = blobs.remove(0);
                let done = Graph::load(&library, &interface, &binary, &options).and_then(|graph| {
                    execute(&graph, &interface.graph, sets, &in_place, &mut blobs)
                });
                library.take_time();
                client.answer(done, &blobs)?;
            }
            (Request::Timed { interface, options }, None) if !blobs.is_empty() => {
                let binary = blobs.remove(0);
                let graph = Graph::load(&library, &interface, &binary, &options);
                client.answer(graph.and_then(|graph| time(&library, &graph, &mut blobs)), &[])?;
            }
            (Request::Contents { library }, None) if !blobs.is_empty() => {
                client.answer(ffi::contents(library.as_ref(), &blobs[0]), &[])?;
            }
            _ => return Err(io::Error::other("a request is out of place")),
        }
    }
}

/// Ends this process when the client hangs up, even while the library is busy. The kernel's
/// parent-death signal would not do: it follows the spawning thread.
fn end_with_client(requests: File) {
    static STARTED: Barrier = Barrier::new(2);
    std::thread::spawn(move || {
        STARTED.wait();
        let _ = retry_on_intr(|| poll(&mut [PollFd::new(&requests, PollFlags::RDHUP)], None));
        // Exiting would run the library's destructors under a call that is still in progress.
        let _ = kill_process(getpid(), Signal::KILL);
    });
    // A thread cannot start while a library is being loaded.
    STARTED.wait();
}

/// Replaces the request's `blobs` with the answer's.
fn work(
    library: &Library,
    source: &DeviceGraph,
    weights: &File,
    options: &Options,
    job: Job,
    blobs: &mut Blobs,
) -> Result<(Stats, Interface), Failure> {
    let mut graph = Graph::build(library, source, weights, options, false)?;
    let stats = match job {
        Job::Validate => Stats::NONE,
        Job::Trial => super::watchdog::watching_trial(source, || graph.finalize())?,
        _ => super::watchdog::watching(source, || graph.finalize())?,
    };
    match job {
        Job::Validate | Job::Trial => {}
        Job::Compile => blobs.push(graph.context_binary()?),
        Job::Run { sets } => execute(&graph, source, sets, &[], blobs)?,
    }
    Ok((stats, graph.interface()))
}

fn compile_all(
    library: &Library,
    graphs: &[(DeviceGraph, Options)],
    weights: &File,
    shares_weights: bool,
) -> Result<Vec<u8>, Failure> {
    let ((first, options), rest) =
        graphs.split_first().ok_or_else(|| Failure::Malformed("there is no graph".into()))?;
    let mut graph = Graph::build(library, first, weights, options, shares_weights)?;
    super::watchdog::watching(first, || graph.finalize())?;
    for (source, options) in rest {
        graph.go_on_with(source, options)?;
        super::watchdog::watching(source, || graph.finalize())?;
    }
    graph.context_binary()
}

/// Replaces the inputs of each set in `blobs` with its outputs.
fn execute(
    graph: &Graph<'_>,
    source: &DeviceGraph,
    sets: usize,
    in_place: &InPlace,
    blobs: &mut Blobs,
) -> Result<(), Failure> {
    let mut inputs = std::mem::take(blobs).into_iter();
    for _ in 0..sets {
        let mut set: Blobs = inputs.by_ref().take(source.inputs().count()).collect();
        blobs.extend(graph.execute(&mut set, in_place)?);
    }
    Ok(())
}

fn time(library: &Library, graph: &Graph<'_>, inputs: &mut Blobs) -> Result<Latency, Failure> {
    let is_burst = library.raise_clocks();
    let mut run = || graph.execute(inputs, &[]).map(|_| library.take_time());
    // The first run also pays for waking the HTP, and for mapping the buffers.
    run()?;
    let mut times = Vec::new();
    while times.len() < TIMED.0 && times.iter().sum::<Duration>() < TIMED.1 {
        times.push(run()?);
    }
    times.sort();
    let [median_ms, fastest_ms] = [times.len() / 2, 0].map(|at| times[at].as_secs_f64() * 1e3);
    Ok(Latency { median_ms, fastest_ms, runs: times.len(), is_burst })
}
