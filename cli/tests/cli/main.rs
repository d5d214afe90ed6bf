//! The binary, run as a user runs it.

mod check;
mod compile;
mod harness;
mod listings;
mod quantize;
mod run;
mod specs;
mod usage;
mod vendor;
