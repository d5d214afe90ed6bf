//! Parameters, buffers and constants, which are located at once and read only when needed.

use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use qnnspec_graph::aten::Place;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Constant, Elements, Error, Result, Stored, TensorType};

use super::archive::{Archive, Entry};
use super::bytes::Bytes;
use super::format::{self, Payload, Payloads, Symbolic, TensorMeta};
use crate::tensors::raw;

/// The tensors that an archive holds, by their names in the `nn.Module`.
pub struct Weights {
    archive: Arc<Archive>,
    /// Each with the folder of its data.
    payloads: HashMap<String, (&'static str, Payload)>,
    storages: HashMap<String, Arc<Storage>>,
}

impl Weights {
    pub fn open(archive: &Archive, model: &str) -> Result<Self> {
        let mut payloads = HashMap::new();
        for folder in ["constants", "weights"] {
            let json = archive.metadata(&format!("data/{folder}/{model}_{folder}_config.json"))?;
            let Payloads { config } = format::parse(&format!("the list of {folder}"), &json)?;
            payloads.extend(config.into_iter().map(|(name, payload)| (name, (folder, payload))));
        }
        Ok(Self { archive: Arc::new(archive.clone()), payloads, storages: HashMap::new() })
    }

    /// The tensor `name`, which the graph records as having type `ty`.
    /// If it is complex, this is its real `part`, which is 0, or its imaginary one.
    pub fn get(
        &mut self,
        name: &str,
        ty: &TensorType,
        part: usize,
    ) -> Result<(Constant, Option<Place>)> {
        let malformed = |problem: &str| Error::malformed(format!("weight `{name}` {problem}"));
        let (folder, payload) = self.payloads.get(name).ok_or_else(|| malformed("is missing"))?;
        if payload.use_pickle {
            return Err(pickled(name));
        }
        let meta = payload.tensor_meta.as_ref().ok_or_else(|| malformed("has no type"))?;
        let dtype = match meta.complex_part().map_or(meta.dtype(), Ok) {
            Ok(dtype) => dtype,
            Err(kind) => {
                return Ok((Arc::new(Unreadable(format!("weight `{name}` is {kind}"))), None));
            }
        };
        if dtype != ty.dtype || sizes(&meta.sizes).as_ref() != Some(&ty.shape) {
            return Err(malformed(&format!("is not stored as the {ty} that the graph takes")));
        }

        let entry = self.archive.entry(&format!("data/{folder}/{}", payload.path_name))?;
        if entry.size == 0 && ty.numel() > 0 {
            return Err(malformed("has no data, as when a model is exported with fake tensors"));
        }
        let layout = Layout::new(meta, ty, part).filter(|layout| layout.bytes.end <= entry.size);
        let layout = layout.ok_or_else(|| malformed("does not lie within its storage"))?;
        let place =
            Place { name: name.into(), entry: entry.name.clone(), bytes: layout.bytes.clone() };
        let storage = self.storages.entry(entry.name.clone()).or_insert_with(|| {
            Arc::new(Storage { archive: self.archive.clone(), entry, contents: OnceLock::new() })
        });
        Ok((Arc::new(Weight { ty: ty.clone(), layout, storage: storage.clone() }), Some(place)))
    }
}

pub fn pickled(name: &str) -> Error {
    Error::unsupported(format!(
        "`{name}` is saved as a pickle, which could run any code and is never loaded; \
         export the model with plain tensors in its place"
    ))
}

fn sizes(recorded: &[Symbolic]) -> Option<Vec<usize>> {
    recorded.iter().map(|size| size.int()?.try_into().ok()).collect()
}

/// A tensor's place in its storage.
#[derive(Debug)]
struct Layout {
    /// From its first element to its last.
    bytes: Range<usize>,
    strides: Vec<usize>,
}

impl Layout {
    fn new(meta: &TensorMeta, ty: &TensorType, part: usize) -> Option<Self> {
        let parts = 1 + usize::from(meta.complex_part().is_some());
        let strides = sizes(&meta.strides).filter(|strides| strides.len() == ty.rank())?;
        let strides: Vec<_> =
            strides.iter().map(|it| it.checked_mul(parts)).collect::<Option<_>>()?;
        if ty.numel() == 0 {
            return Some(Self { bytes: 0..0, strides });
        }
        let first = usize::try_from(meta.storage_offset.int()?).ok()?.checked_mul(parts)? + part;
        let last = ty.shape.iter().zip(&strides).try_fold(first, |at, (size, &stride)| {
            at.checked_add((size - 1).checked_mul(stride)?)
        })?;
        let end = last.checked_add(1)?.checked_mul(ty.dtype.bytes())?;
        Some(Self { bytes: first * ty.dtype.bytes()..end, strides })
    }

    fn is_contiguous(&self, shape: &[usize]) -> bool {
        let mut axes = shape.iter().zip(&self.strides).rev().filter(|&(&size, _)| size != 1);
        axes.try_fold(1, |dense, (size, &stride)| (stride == dense).then_some(dense * size))
            .is_some()
    }
}

#[derive(Debug)]
struct Weight {
    ty: TensorType,
    layout: Layout,
    storage: Arc<Storage>,
}

impl Stored for Weight {
    fn load(&self) -> Result<Array> {
        let Self { ty, layout, storage } = self;
        let bytes = storage.contents()?.part(layout.bytes.clone());
        if !layout.is_contiguous(&ty.shape) {
            let positions = raw::positions(&ty.shape, &layout.strides);
            return Ok(raw::decode(ty.clone(), bytes.as_ref(), positions));
        }
        let in_place = match ty.dtype {
            DType::F32 => bytes.view().map(Elements::Floats),
            DType::I64 => bytes.view().map(Elements::Ints),
            _ => None,
        };
        Ok(match in_place {
            Some(elements) => Array::new(ty.clone(), elements),
            None => raw::decode(ty.clone(), bytes.viewed().as_ref(), 0..ty.numel()),
        })
    }
}

/// An entry that tied weights and views share, so that it is checked and inflated once.
struct Storage {
    archive: Arc<Archive>,
    entry: Entry,
    contents: OnceLock<Result<Bytes>>,
}

impl Storage {
    fn contents(&self) -> Result<&Bytes> {
        let contents = self.contents.get_or_init(|| self.archive.contents(&self.entry));
        let path = self.archive.path().display();
        contents.as_ref().map_err(|cause| Error::malformed(format!("{path}: {cause}")))
    }
}

impl Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry.fmt(f)
    }
}

/// A weight of a kind that has no dtype here. Every node that uses it is refused.
#[derive(Debug)]
struct Unreadable(String);

impl Stored for Unreadable {
    fn load(&self) -> Result<Array> {
        Err(Error::unsupported(&self.0))
    }
}
