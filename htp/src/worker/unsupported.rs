//! Stands in for `process` on hosts that have no vendor library.

use std::fs::File;

use super::WorkerCommand;
use super::protocol::{Blobs, Request};
use crate::Error;

#[derive(Debug)]
pub enum Process {}

impl Process {
    pub fn spawn(_: &WorkerCommand) -> Result<Self, Error> {
        Err(Error::UnsupportedHost)
    }

    pub fn is_running(&mut self) -> bool {
        match *self {}
    }

    pub fn exchange<T>(
        &mut self,
        _: &Request,
        _: &[&Vec<u8>],
        _: Option<&File>,
    ) -> Result<(T, Blobs), Error> {
        match *self {}
    }

    pub fn take_output(&mut self) -> String {
        match *self {}
    }
}
