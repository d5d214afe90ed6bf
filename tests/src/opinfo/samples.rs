//! Reads the files that `tests/python/opinfo` writes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use itertools::Itertools;
use qnnspec_graph::Arg;
use qnnspec_graph::aten::ValueId;
use qnnspec_graph::vocab::DType;
use safetensors::SafeTensors;
use serde::Deserialize;

use qnnspec_trial::Outcome;
use qnnspec_trial::golden::{self, Model, StoredModel, damaged};

pub struct Sample {
    /// The OpInfo, and the number of the sample among those of this dtype.
    pub source: String,
    pub dtype: DType,
    /// The call's graph, or why it could not be recorded.
    pub call: Outcome<Model>,
    /// The call with its floats rounded to fp16.
    pub rounded: Option<Model>,
}

impl Sample {
    pub fn has_empty_tensor(&self) -> bool {
        let mut values = self.call.iter().flat_map(|call| &call.graph.values);
        values.any(|value| value.ty.numel() == 0)
    }

    pub fn describe(&self) -> String {
        let Ok(Model { graph, .. }) = &self.call else { return self.source.clone() };
        fn shown(arg: &Arg<ValueId>, ty: &impl Fn(ValueId) -> String) -> String {
            match arg {
                Arg::Tensor(id) => ty(*id),
                Arg::List(items) => {
                    format!("[{}]", items.iter().map(|it| shown(it, ty)).join(", "))
                }
                Arg::Number(number) => number.to_string(),
                Arg::Str(text) => format!("{text:?}"),
                Arg::DType(dtype) => dtype.to_string(),
                Arg::None => "None".into(),
                Arg::Opaque => "_".into(),
            }
        }
        let ty = |id: ValueId| graph[id].ty.to_string();
        let args = graph.nodes.last().into_iter().flat_map(|node| &node.args);
        let args = args.map(|(name, arg)| format!("{name} = {}", shown(arg, &ty))).join(", ");
        format!("{}: {args}", self.source)
    }
}

pub fn read(folder: &Path, op: &str) -> Outcome<Vec<Sample>> {
    let path = folder.join(format!("{op}.safetensors"));
    let bytes = std::fs::read(&path).map_err(|error| format!("cannot be read ({error})"));
    bytes.and_then(|bytes| decode(&bytes)).map_err(|why| format!("{} {why}", path.display()))
}

/// At most `count` samples of each dtype.
pub fn part(samples: Vec<Sample>, count: usize, seed: u64) -> Vec<Sample> {
    let order = |sample: &Sample| {
        let mut hasher = DefaultHasher::new();
        (seed, sample.describe()).hash(&mut hasher);
        (sample.dtype.to_string(), hasher.finish())
    };
    let by_dtype = samples.into_iter().sorted_by_cached_key(order).chunk_by(|sample| sample.dtype);
    by_dtype.into_iter().flat_map(|(_, samples)| samples.take(count)).collect()
}

fn decode(bytes: &[u8]) -> Outcome<Vec<Sample>> {
    let header: Header = golden::header(bytes)?;
    let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let model = |stored: Option<StoredModel>| stored.map(|it| it.decode(&tensors)).transpose();
    let sample = |stored: StoredSample| {
        Ok(Sample {
            source: stored.source,
            dtype: stored.dtype,
            call: model(stored.call)?.ok_or(stored.unrecorded),
            rounded: model(stored.rounded)?,
        })
    };
    header.samples.into_iter().map(sample).collect()
}

#[derive(Deserialize)]
struct Header {
    samples: Vec<StoredSample>,
}

#[derive(Deserialize)]
struct StoredSample {
    source: String,
    dtype: DType,
    call: Option<StoredModel>,
    rounded: Option<StoredModel>,
    #[serde(default)]
    unrecorded: String,
}
