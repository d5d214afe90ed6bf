//! The models that a command is given, each as one method.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_compiler::pt2::{self, Shape};
use qnnspec_graph::aten;

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct ShapeArgs {
    /// For a model with dynamic axes: a method's name, and its inputs' sizes. `compile` and `check`
    /// take it several times
    #[arg(long, value_name = "NAME:INPUT=1x32,…")]
    shape: Vec<Shape>,
}

impl ShapeArgs {
    pub fn is_given(&self) -> bool {
        !self.shape.is_empty()
    }

    /// The model in each shape, or else as it is.
    pub fn read_each(&self, path: &Path) -> std::result::Result<Vec<aten::Graph>, pt2::Error> {
        match &self.shape[..] {
            [] => Ok(vec![pt2::read(path)?]),
            shapes => shapes.iter().map(|shape| pt2::read_in_shape(path, shape)).collect(),
        }
    }

    pub fn read_one(&self, path: &Path) -> Result<aten::Graph> {
        if self.shape.len() > 1 {
            return Err(Failure::bad_input("this command takes one --shape"));
        }
        Ok(self.read_each(path)?.remove(0))
    }

    /// Each operand is `MODEL.pt2` or `NAME=MODEL.pt2`.
    pub fn read_methods(&self, operands: &[PathBuf]) -> Result<Vec<aten::Graph>> {
        let named = operands.iter().map(|it| split_name(it)).collect_vec();
        match named[..] {
            [(None, path)] => return Ok(self.read_each(path)?),
            _ if self.is_given() => {
                return Err(Failure::bad_input(
                    "--shape names the methods, so it takes one MODEL.pt2 with no name",
                ));
            }
            _ => {}
        }
        let read = |(name, path): (Option<&str>, _)| {
            Ok(aten::Graph { name: name.map(str::to_owned), ..pt2::read(path)? })
        };
        named.into_iter().map(read).collect()
    }
}

/// The parts of `NAME=PATH`. What names an existing file is a path, whatever it holds.
pub fn split_name(argument: &Path) -> (Option<&str>, &Path) {
    let parts = argument.to_str().and_then(|it| it.split_once('='));
    match parts.filter(|(name, _)| !argument.exists() && !name.contains('/')) {
        Some((name, path)) => (Some(name), Path::new(path)),
        None => (None, argument),
    }
}

/// Where each of several methods has a file of its own: `e.json` becomes `e.NAME.json`.
pub fn file_of(path: &Path, model: &aten::Graph, methods: usize) -> PathBuf {
    if methods == 1 {
        return path.to_owned();
    }
    let extension = path.extension().map(|it| format!(".{}", it.to_string_lossy()));
    path.with_extension(format!("{}{}", model.method(), extension.unwrap_or_default()))
}
