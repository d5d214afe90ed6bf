//! Compiled files, ours or ExecuTorch's: what they were built for, and what they take and give.

mod program;
mod run;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_htp::{self as htp, Contents, DeviceType, Encoding, SavedGraph, Worker};
use serde::Serialize;

pub use self::run::Callable;
pub use crate::End;
use crate::Error;
use crate::fit::BuiltFor;

/// A `.pte`, or a bare context binary.
pub struct Artifact {
    path: PathBuf,
    bytes: Vec<u8>,
}

pub struct Description<'a> {
    /// Where it holds several binaries, the most that one built_for.
    pub built_for: BuiltFor,
    pub methods: Vec<Method<'a>>,
}

#[derive(Serialize)]
pub struct Method<'a> {
    pub name: String,
    pub inputs: Vec<End>,
    pub outputs: Vec<End>,
    /// What the file keeps from call to call.
    pub state: Vec<End>,
    #[serde(skip)]
    first_state: Vec<&'a [u8]>,
    /// How many graphs it runs on the HTP.
    pub partitions: usize,
    /// How many of its steps run elsewhere.
    pub other_steps: usize,
    /// Its graph and that graph's binary, if calling those is all that it does.
    #[serde(skip)]
    whole: Option<(SavedGraph, &'a [u8])>,
}

impl Artifact {
    /// Whether a path is named as such a file is.
    pub fn is_at(path: &Path) -> bool {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("pte") || it.eq_ignore_ascii_case("bin"))
    }

    /// Refuses all the damage that shows without an SDK.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let unreadable =
            |cause| Error::Input(format!("{}: cannot be read: {cause}", path.display()));
        let artifact = Self { path: path.to_owned(), bytes: fs::read(path).map_err(unreadable)? };
        artifact.program()?;
        Ok(artifact)
    }

    pub fn describe(&self, worker: &mut Worker) -> Result<Description<'_>, Error> {
        let Some(methods) = self.program()? else {
            let contents = self.contents(worker, &self.bytes)?;
            let methods = contents.graphs.iter().map(|it| Method::of_graph(it, &self.bytes));
            let built_for = with_own_word(BuiltFor::default(), &contents);
            return Ok(Description { built_for, methods: methods.collect() });
        };
        let calls = || methods.iter().flat_map(|method| &method.calls);
        // Methods can share a binary.
        let binaries = calls().map(|call| call.binary).unique_by(|binary| binary.as_ptr());
        let contents: HashMap<_, _> = binaries
            .map(|binary| self.contents(worker, binary).map(|it| (binary.as_ptr(), it)))
            .try_collect()?;
        let of = |call: &program::Call| &contents[&call.binary.as_ptr()];
        let built_for =
            calls().map(|call| with_own_word(call.built_for, of(call))).reduce(|a, b| BuiltFor {
                vtcm_mb: a.vtcm_mb.max(b.vtcm_mb),
                fp16: a.fp16.max(b.fp16),
                sdk: a.sdk.max(b.sdk),
                ..a
            });
        let methods = methods.iter().map(|method| Method::of_plan(method, of)).collect();
        Ok(Description { built_for: built_for.unwrap_or_default(), methods })
    }

    /// `None` for a bare context binary.
    fn program(&self) -> Result<Option<Vec<program::Method<'_>>>, Error> {
        if !program::is_program(&self.bytes) {
            let is_bare = self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bin"));
            let problem = "it is not an ExecuTorch program (.pte) or a context binary (.bin)";
            return if is_bare && !self.bytes.is_empty() {
                Ok(None)
            } else {
                Err(self.bad(problem))
            };
        }
        program::methods(&self.bytes).map(Some).map_err(|error| {
            self.bad(match error {
                program::Error::Broken => "it is damaged: its tables contradict themselves".into(),
                program::Error::NoContextBinary => {
                    "it is damaged: a context binary is missing".into()
                }
                program::Error::CutShort { needed } => {
                    format!(
                        "it is cut short: it has {} bytes of at least {needed}",
                        self.bytes.len()
                    )
                }
            })
        })
    }

    fn contents(&self, worker: &mut Worker, binary: &[u8]) -> Result<Contents, Error> {
        worker.contents(binary).map_err(|error| match error {
            htp::Error::Damaged(_) => self.bad(error),
            other => other.into(),
        })
    }

    fn bad(&self, problem: impl Display) -> Error {
        Error::Input(format!("{}: {problem}", self.path.display()))
    }
}

/// The HTP goes by the binary, whatever a compile spec has `stated`.
fn with_own_word(stated: BuiltFor, contents: &Contents) -> BuiltFor {
    BuiltFor {
        soc_model: contents.soc_model.or(stated.soc_model),
        arch: contents.arch().or(stated.arch),
        vtcm_mb: contents.vtcm_mb().or(stated.vtcm_mb),
        fp16: stated.fp16,
        sdk: contents.sdk(),
    }
}

impl<'a> Method<'a> {
    fn of_graph(graph: &SavedGraph, binary: &'a [u8]) -> Self {
        Self {
            name: graph.ends().name.clone(),
            inputs: graph.ends().inputs().map(End::of).collect(),
            outputs: graph.ends().outputs().map(End::of).collect(),
            state: Vec::new(),
            first_state: Vec::new(),
            partitions: 1,
            other_steps: 0,
            whole: Some((graph.clone(), binary)),
        }
    }

    /// A program has no names or encodings, so they come from the graphs that its values go to.
    fn of_plan<'c>(
        method: &program::Method<'a>,
        contents: impl Fn(&program::Call) -> &'c Contents,
    ) -> Self {
        let graph = |call| contents(call).graphs.iter().find(|it| it.ends().name == method.name);
        let bound: HashMap<usize, &htp::Tensor> = (method.calls.iter())
            .filter_map(|call| Some(call.arguments.iter().copied().zip(arguments(graph(call)?))))
            .flatten()
            .unique_by(|(index, _)| *index)
            .collect();
        let end = |value: &program::Value| End {
            dtype: value.dtype,
            shape: value.shape.clone(),
            ..bound.get(&value.index).map(|tensor| End::of(tensor)).unwrap_or_default()
        };
        let is_filled = |it: &&program::Value| it.shape.as_ref().is_none_or(|it| !it.contains(&0));
        let filled = |values: &[program::Value]| {
            values.iter().filter(is_filled).map(|it| it.index).collect_vec()
        };
        let state = method.state.iter().map(|(it, _)| it.index).collect();
        let known = [filled(&method.inputs), state, filled(&method.outputs)].concat();
        let whole = match &method.calls[..] {
            [call]
                if method.other_steps == 0
                    && call.arguments.strip_prefix(&known[..]).map(<[_]>::len)
                        == Some(method.state.len()) =>
            {
                graph(call).map(|graph| (graph.clone(), call.binary))
            }
            _ => None,
        };
        Self {
            name: method.name.clone(),
            inputs: method.inputs.iter().map(end).collect(),
            outputs: method.outputs.iter().map(end).collect(),
            state: method.state.iter().map(|(it, _)| end(it)).collect(),
            first_state: method.state.iter().map(|(_, first)| *first).collect(),
            partitions: method.calls.len(),
            other_steps: method.other_steps,
            whole,
        }
    }
}

/// The tensors that ExecuTorch binds to a call's arguments, in their order.
fn arguments(graph: &SavedGraph) -> impl Iterator<Item = &htp::Tensor> {
    let inputs = graph.ends().inputs().sorted_by_key(|it| numbered(&it.name).map(|(at, _)| at));
    inputs.chain(graph.ends().outputs()).filter(|tensor| !tensor.name.contains("mutbuf_"))
}

/// The parts of `input_<position>_<name>`.
fn numbered(name: &str) -> Option<(usize, &str)> {
    let (position, name) = name.strip_prefix("input_")?.split_once('_')?;
    Some((position.parse().ok()?, name))
}

impl End {
    fn of(tensor: &htp::Tensor) -> Self {
        let map = match tensor.encoding {
            Some(Encoding::PerTensor { map, .. }) => Some(map),
            _ => None,
        };
        Self {
            name: Some(numbered(&tensor.name).map_or(&*tensor.name, |(_, own)| own).to_owned()),
            dtype: stored_as(tensor.dtype),
            shape: Some(tensor.dims.iter().map(|&size| size as usize).collect()),
            scale: map.map(|map| map.scale),
            zero_point: map.map(|map| map.zero_point),
        }
    }
}

fn stored_as(dtype: DeviceType) -> Option<&'static str> {
    Some(match dtype {
        DeviceType::Bool => "bool",
        DeviceType::I8 | DeviceType::SFixed8 => "i8",
        DeviceType::I16 | DeviceType::SFixed16 => "i16",
        DeviceType::I32 | DeviceType::SFixed32 => "i32",
        DeviceType::I64 => "i64",
        DeviceType::U8 | DeviceType::UFixed8 => "u8",
        DeviceType::U16 | DeviceType::UFixed16 => "u16",
        DeviceType::U32 | DeviceType::UFixed32 => "u32",
        DeviceType::F16 => "f16",
        DeviceType::F32 => "f32",
        _ => return None,
    })
}
