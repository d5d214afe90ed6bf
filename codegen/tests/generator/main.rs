//! The generator, from a folder of specs to its messages and files.

mod diagnostics;
mod files;
mod folder;
mod input;
mod limits;
mod mutations;
mod output;
mod support;
