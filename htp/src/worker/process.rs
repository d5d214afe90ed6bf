//! The client's hold on one worker process.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::channel::{receive, send};
use super::protocol::{Blobs, Request};
use super::{WorkerCommand, transcript, watchdog};
use crate::Error;
use crate::ffi::use_fixed_addresses;

/// How long a worker that has hung up may take to exit by itself.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Process {
    child: Child,
    /// The worker's stdin. The library prints to the other two streams.
    socket: UnixStream,
    /// The worker's stdout and stderr. A file, unlike a pipe, never blocks its writer.
    output: File,
    timeout: Duration,
}

impl Process {
    pub fn spawn(command: &WorkerCommand) -> Result<Self, Error> {
        let timeout = command.effective_timeout()?;
        let output = tempfile::tempfile().map_err(Error::scratch)?;
        let spawn = || {
            let (socket, far_end) = UnixStream::pair()?;
            socket.set_read_timeout(Some(timeout))?;
            socket.set_write_timeout(Some(timeout))?;
            let child = use_fixed_addresses(&mut Command::new(&command.program))
                .args(&command.args)
                .stdin(OwnedFd::from(far_end))
                .stdout(output.try_clone()?)
                .stderr(output.try_clone()?)
                .spawn()?;
            Ok(Self { child, socket, output, timeout })
        };
        spawn().map_err(Error::io(format!("start the HTP worker {}", command.program.display())))
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// After an error, the process has ended.
    pub fn exchange<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        blobs: &[&Vec<u8>],
        file: Option<&File>,
    ) -> Result<(T, Blobs), Error> {
        match send(&self.socket, request, blobs, file).and_then(|()| receive(&self.socket)) {
            Ok(answer) => Ok((answer.message, answer.blobs)),
            Err(cause) => {
                let error = self.diagnose(cause);
                self.stop();
                Err(error)
            }
        }
    }

    /// What the worker has printed since this was last asked.
    pub fn take_output(&mut self) -> String {
        let mut bytes = Vec::new();
        let mut take = || {
            // The worker shares our position in the file.
            self.output.rewind()?;
            self.output.read_to_end(&mut bytes)?;
            self.output.set_len(0)?;
            self.output.rewind()
        };
        // The output only explains a result, and must not replace it with an error of its own.
        let _ = take();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn diagnose(&mut self, cause: io::Error) -> Error {
        if cause.kind() == ErrorKind::WouldBlock {
            let log = transcript::relevant(&self.take_output());
            return Error::Hung { seconds: self.timeout.as_secs_f64(), log };
        }
        let start = Instant::now();
        while cause.kind() != ErrorKind::InvalidData && start.elapsed() < GRACE {
            if let Ok(Some(status)) = self.child.try_wait() {
                let log = transcript::relevant(&self.take_output());
                return Error::Crashed { how: watchdog::describe(status), log };
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Error::io("understand the HTP worker")(cause)
    }

    fn stop(&mut self) {
        // Both fail only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
