//! The vendor library behind a safe API, for use in a worker process only: we uphold our side of
//! each call, but the library can still bring the process down.

mod abi;
mod describe;
mod graph;
mod profile;
mod system;

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use abi::{Functions, Handle};
pub use graph::Graph;
pub use system::contents;

use crate::worker::protocol::Failure;

/// Calls a function of a `Library`, on its clock. The caller answers for the arguments.
macro_rules! call {
    ($library:expr, $function:ident($($argument:expr),*)) => {
        $library.timed(stringify!($function), || ($library.functions.$function)($($argument),*))
    };
}
use call;

/// The library for x86-64 emulates whichever SoC it is told. The others find their own.
const IS_EMULATOR: bool = cfg!(target_arch = "x86_64");

/// The loaded library and its one backend. Both last as long as the process.
pub struct Library {
    functions: Functions,
    log: Handle,
    backend: Handle,
    spent: Cell<Duration>,
}

/// A function of the library that did not succeed.
#[derive(Debug)]
struct Refusal {
    function: &'static str,
    code: abi::Status,
}

impl From<Refusal> for Failure {
    fn from(Refusal { function, code }: Refusal) -> Self {
        Self::Call { call: function.to_owned(), code }
    }
}

impl Library {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let start = Instant::now();
        let functions = htp_functions(path).map_err(Failure::Unloadable)?;
        let (mut log, mut backend) = (null_mut(), null_mut());
        let library = Self { functions, log, backend, spent: Cell::new(start.elapsed()) };
        // SAFETY: the callback is static, and each handle is written before it is read.
        let created = unsafe {
            call!(library, log_create(print_log, abi::LOG_WARNINGS, &mut log))
                .and_then(|()| call!(library, backend_create(log, null(), &mut backend)))
        };
        match created {
            Ok(()) => Ok(Self { log, backend, ..library }),
            Err(Refusal { code: abi::BACKEND_CANNOT_INITIALIZE, .. }) if !IS_EMULATOR => {
                Err(Failure::NoSnapdragon { build_id: library.build_id()? })
            }
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// The library logs everything that it does during `work`.
    pub fn verbosely<T>(&self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the log is live. A failure only leaves some lines in or out.
        let set = |level| _ = unsafe { call!(self, log_set_level(self.log, level)) };
        set(abi::LOG_EVERYTHING);
        let result = work();
        set(abi::LOG_WARNINGS);
        result
    }

    /// Asks for the HTP's highest clocks until the process ends, and says if they were granted.
    pub fn raise_clocks(&self) -> bool {
        let (mut controls, mut voter) = (null(), 0);
        // SAFETY: the library keeps its controls, and the list outlives the vote.
        unsafe {
            let _ = call!(self, device_get_infrastructure(&mut controls));
            let Some(&abi::Infrastructure {
                kind: 0,
                create_voter: Some(create),
                vote: Some(vote),
                ..
            }) = controls.as_ref()
            else {
                return false;
            };
            create(0, 0, &mut voter) == 0 && {
                let option = abi::CustomOption::highest_clocks(voter);
                vote(voter, [&raw const option, null()].as_ptr()) == 0
            }
        }
    }

    /// Such as `v2.51.0.260929181845`.
    pub fn build_id(&self) -> Result<String, Failure> {
        let mut id = null();
        // SAFETY: on success `id` is a string that the library keeps.
        unsafe {
            call!(self, backend_get_build_id(&mut id))?;
            Ok(text(id))
        }
    }

    pub fn supported_ops(&self) -> Result<Vec<String>, Failure> {
        let (mut count, mut ops) = (0, null());
        // SAFETY: on success `ops` is `count` entries, which the backend keeps with their strings.
        unsafe {
            call!(self, backend_get_supported_operations(self.backend, &mut count, &mut ops))?;
            Ok(items(ops, count).iter().map(|op| text(op.name)).collect())
        }
    }

    /// The time spent inside the library since this was last asked.
    pub fn take_time(&self) -> Duration {
        self.spent.take()
    }

    fn timed(
        &self,
        function: &'static str,
        call: impl FnOnce() -> abi::Status,
    ) -> Result<(), Refusal> {
        let start = Instant::now();
        let code = call();
        self.spent.set(self.spent.get() + start.elapsed());
        if code == 0 { Ok(()) } else { Err(Refusal { function, code }) }
    }
}

/// Turns off address randomization for the process that `command` starts, where the system allows.
///
/// The library fills the unused lanes of some constants with whatever follows them on its heap,
/// pointers included, so random addresses would give a different binary on each run.
pub fn use_fixed_addresses(command: &mut Command) -> &mut Command {
    const QUERY: c_ulong = 0xffff_ffff;
    const ADDR_NO_RANDOMIZE: c_ulong = 0x0004_0000;
    unsafe extern "C" {
        safe fn personality(persona: c_ulong) -> c_int;
    }
    let fix = || {
        if let Ok(current) = c_ulong::try_from(personality(QUERY)) {
            personality(current | ADDR_NO_RANDOMIZE);
        }
        Ok(())
    };
    // SAFETY: the closure makes only system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(fix) }
}

/// Loads a library for good, and calls its function `name`.
///
/// # Safety
/// That function lists providers that start as `P` does.
unsafe fn providers<P>(path: &Path, name: &str) -> Result<Vec<&'static P>, String> {
    // SAFETY: loading runs the library's initializers, and running it is what this process is for.
    let library = unsafe { libloading::Library::new(path) }.map_err(|error| error.to_string())?;
    let library = Box::leak(Box::new(library));
    // SAFETY: the caller's promise.
    let get_providers = unsafe { library.get::<abi::GetProviders<P>>(name.as_bytes()) }
        .map_err(|error| error.to_string())?;

    let (mut list, mut count) = (null(), 0);
    // SAFETY: on success `list` is `count` pointers to static providers, and the library is never
    // unloaded.
    unsafe {
        match get_providers(&mut list, &mut count) {
            0 => Ok(items(list, count).iter().filter_map(|provider| provider.as_ref()).collect()),
            code => Err(format!("{name} gave error {code}")),
        }
    }
}

fn htp_functions(path: &Path) -> Result<Functions, String> {
    // SAFETY: every QNN backend's providers have this layout.
    let providers = unsafe { providers::<abi::Provider>(path, "QnnInterface_getProviders") }?;
    providers
        .into_iter()
        .find(|provider| {
            (provider.backend_id, provider.core_version[0])
                == (abi::HTP_BACKEND, abi::CORE_MAJOR_VERSION)
        })
        .and_then(Functions::of)
        .ok_or_else(|| "it has no HTP backend with version 2 of the QNN interface".to_owned())
}

/// The library's own logger buffers, and so loses the last lines before a crash.
unsafe extern "C" fn print_log(format: *const c_char, _: u32, _: u64, arguments: *mut c_void) {
    unsafe extern "C" {
        fn vsnprintf(out: *mut c_char, size: usize, format: *const c_char, _: *mut c_void)
        -> c_int;
    }
    let mut line = [0; 1024];
    // SAFETY: the library passes a format with its arguments, and `vsnprintf` always terminates
    // what it writes, within `line`.
    let line = unsafe {
        vsnprintf(line.as_mut_ptr(), line.len(), format, arguments);
        text(line.as_ptr())
    };
    // A log that cannot be written must not fail the graph.
    let _ = std::io::stderr().write_all(format!("{}\n", line.trim()).as_bytes());
}

/// # Safety
/// `start` is null, or points to `count` items that last for `'a`.
unsafe fn items<'a, T>(start: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller's promise.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } }
}

/// # Safety
/// `start` is null, or points to a C string.
unsafe fn text(start: *const c_char) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned()
}

/// Has the system end this process by `SIGPROF`. Zero stops the timer. `RLIMIT_CPU` would need the
/// time spent so far, by a count of ticks that drifts from the process's own clock.
pub fn end_after_processor_time(seconds: u64) {
    // The `libc` crate lacks it for Android.
    const ITIMER_PROF: c_int = 2;
    let time = |tv_sec| libc::timeval { tv_sec, tv_usec: 0 };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(seconds.cast_signed()) };
    // SAFETY: `timer` outlives the call, and the old value may be null.
    // Where the system forbids timers, the client's timeout remains.
    unsafe { libc::setitimer(ITIMER_PROF, &timer, std::ptr::null_mut()) };
}
