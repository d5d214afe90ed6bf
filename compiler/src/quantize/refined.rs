//! What full effort finds for a model's constants: as a file holds it, and tied to a graph.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use qnnspec_graph::qnn::{Blocks, Encoding, Graph, Source};
use qnnspec_graph::vocab::{Precision, Technique};
use qnnspec_graph::{Array, Constant, Stored, Tensor, TensorType, aten};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::feedback::Fit;
use super::layer::{Layer, channel_axis, floats};
use super::{Plan, Step};
use crate::Error;
use crate::trace::Gains;

/// The keys that version 2 of the file of encodings adds. A name is that of a node's output.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Constants {
    pub block_size: Option<usize>,
    /// A checksum of the weights that `layers` were fitted from.
    pub fitted_from: u32,
    /// The nodes that read a table in 8 bits.
    pub narrow_tables: Vec<String>,
    /// The results whose ops take another form, so that a scale passes.
    pub restated: Vec<String>,
    pub gains: BTreeMap<String, Gains>,
    pub layers: Vec<FittedLayer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FittedLayer {
    pub name: String,
    bits: u8,
    scales: Vec<f32>,
    /// Empty without blocks.
    factors: Bytes,
    pub bias: Vec<f32>,
    codes: Bytes,
}

/// Base64 in a file.
#[derive(Debug, Clone, PartialEq)]
struct Bytes(Arc<[u8]>);

/// [`Constants`], by the tensor that each node writes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Refined {
    pub(super) layers: HashMap<Tensor, BoundLayer>,
    pub(super) narrow_tables: HashSet<Tensor>,
}

#[derive(Debug, Clone)]
pub(super) struct BoundLayer {
    pub layer: Layer,
    pub encoding: Encoding,
    pub fitted: FittedLayer,
    pub ty: TensorType,
    pub precision: Option<Precision>,
}

impl Constants {
    /// Also gives the names that the graph lacks, whose constants are then rounded to nearest.
    pub fn bind(&self, plan: &Plan<'_>) -> Result<(Refined, Vec<String>), Error> {
        if !self.layers.is_empty() && self.fitted_from != checksum(&plan.lowering.source)? {
            let message = "its rounded weights are those of another model, or of another training";
            return Err(Error::Input(format!("{message}; calibrate again")));
        }
        let name = |output: &Tensor| plan.activations[output].name.as_str();
        let layers: HashMap<_, _> =
            plan.layers()?.into_iter().map(|it| (name(&it.output), it)).collect();
        let tables =
            plan.allowing(Technique::RowScales)?.into_iter().map(|(it, _)| it.node.outputs[0]);
        let narrow_tables =
            tables.filter(|it| self.narrow_tables.iter().any(|own| own == name(it)));
        let (mut refined, mut lost) =
            (Refined { narrow_tables: narrow_tables.collect(), ..Refined::default() }, Vec::new());
        for fitted in &self.layers {
            let Some(layer) = layers.get(fitted.name.as_str()).cloned() else {
                lost.push(fitted.name.clone());
                continue;
            };
            let step = plan.steps.iter().find(|step| step.node.outputs[0] == layer.output);
            let step = step.expect("a layer is a step of its plan");
            let axis = channel_axis(step, layer.ports.weight);
            let encoding = fitted
                .encoding(&layer, axis, plan.lowering.formats.block_size)
                .ok_or_else(|| {
                    Error::Input(format!(
                        "the rounded weights of `{}` do not suit that layer",
                        fitted.name
                    ))
                })?;
            let (ty, fitted) = (plan.graph[layer.weight].ty.clone(), fitted.clone());
            let precision = step.node.origin.precision;
            refined
                .layers
                .insert(layer.output, BoundLayer { layer, encoding, fitted, ty, precision });
        }
        Ok((refined, lost))
    }
}

impl Refined {
    /// For a graph in which some tensors have `successors`.
    pub fn following(&self, successors: &HashMap<Tensor, Tensor>) -> Self {
        let next = |tensor: &Tensor| *successors.get(tensor).unwrap_or(tensor);
        let mut layers = self.layers.iter().collect::<Vec<_>>();
        layers.sort_by_key(|(tensor, _)| **tensor);
        Self {
            layers: layers.into_iter().map(|(tensor, own)| (next(tensor), own.clone())).collect(),
            narrow_tables: self.narrow_tables.iter().map(next).collect(),
        }
    }
}

impl FittedLayer {
    pub fn new(name: &str, encoding: &Encoding, Fit { codes, bias }: Fit) -> Self {
        Self {
            name: name.to_owned(),
            bits: encoding.bits,
            scales: encoding.scales.clone(),
            factors: Bytes(
                encoding.blocks.as_ref().map(|it| it.factors.clone()).unwrap_or_default(),
            ),
            bias,
            codes: Bytes(bytemuck::cast_slice(&codes).into()),
        }
    }

    pub fn named(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.clone() }
    }

    pub fn weight(&self, ty: &TensorType, encoding: &Encoding) -> Array {
        let real = |code: u8, scale: f32| f32::from(code.cast_signed()) * scale;
        Array::new(ty.clone(), encoding.map_with_scales(&ty.shape, &self.codes.0, real))
    }

    /// `None` if anything in it is not what this layer can have.
    pub fn encoding(
        &self,
        layer: &Layer,
        axis: Option<usize>,
        block_size: Option<usize>,
    ) -> Option<Encoding> {
        let Self { bits, scales, factors: Bytes(factors), bias, codes: Bytes(codes), .. } = self;
        let mut encoding = Encoding::signed(*bits, scales.clone(), axis);
        if !factors.is_empty() {
            let size =
                block_size.filter(|size| factors.len() * size == codes.len() && axis > Some(0))?;
            encoding.blocks = Some(Blocks { size, factors: factors.clone() });
        }
        let suits = *bits == layer.weight_bits
            && *bits <= 8
            && codes.len() == layer.depth() * layer.outputs
            && scales.len() == layer.outputs
            && bias.len() == layer.bias.map_or(0, |_| layer.outputs)
            && scales.iter().all(|scale| scale.is_normal() && *scale > 0.0)
            && bias.iter().all(|bias| bias.is_finite())
            && factors.iter().all(|factor| (1..=Blocks::LARGEST_FACTOR).contains(factor))
            && codes.iter().all(|code| encoding.codes().contains(&code.cast_signed().into()));
        suits.then_some(encoding)
    }
}

/// What a node gets of a [`BoundLayer`].
pub(super) struct Fitted {
    pub layer: Layer,
    pub encoding: Encoding,
    pub weights: Constant,
    pub bias: Option<Constant>,
}

impl BoundLayer {
    /// For the node that now gives its result, which may be in another form. `None` if that form
    /// does more to the weight than move its elements, since it is then rounded anew.
    pub fn placed_in(
        &self,
        graph: &Graph,
        step: &Step<'_>,
    ) -> qnnspec_graph::Result<Option<Fitted>> {
        let (old, allowance) = (&self.layer, step.node.op.allowance(Technique::Fitting));
        let layer = allowance.and_then(|own| Layer::of(graph, step, own.inputs)).filter(|own| {
            (own.bias, own.outputs, step.node.origin.precision)
                == (old.bias, old.outputs, self.precision)
        });
        let Some(layer) = layer else { return Ok(None) };
        let moved_from = |tensor: &Tensor| {
            graph.producer(*tensor).filter(|it| it.op.moves_data())?.operands().exactly_one().ok()
        };
        let is_moved =
            || std::iter::successors(Some(layer.weight), moved_from).contains(&old.weight);
        let (weights, axis): (Constant, _) = if layer.weight == old.weight {
            (Arc::new(self.clone()), self.encoding.axis)
        } else if self.encoding.blocks.is_none() && is_moved() {
            let mut fitted = graph.clone();
            fitted.values[old.weight.0].source = Source::Data(Arc::new(self.clone()));
            let moved = qnnspec_cpu::evaluate(&fitted, layer.weight)?;
            (Arc::new(moved), self.encoding.axis.and(channel_axis(step, layer.ports.weight)))
        } else {
            return Ok(None);
        };
        let bias = old.bias.map(|it| {
            Arc::new(Array::new(graph[it].ty.clone(), self.fitted.bias.clone())) as Constant
        });
        Ok(Some(Fitted {
            layer,
            encoding: Encoding { axis, ..self.encoding.clone() },
            weights,
            bias,
        }))
    }
}

impl Stored for BoundLayer {
    fn load(&self) -> qnnspec_graph::Result<Array> {
        Ok(self.fitted.weight(&self.ty, &self.encoding))
    }
}

/// Of the model's own float constants, so that it does not change with how they are lowered.
pub(super) fn checksum(model: &aten::Graph) -> qnnspec_graph::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    for constant in model.values.iter().filter_map(|value| value.constant.as_ref()) {
        hasher.update(bytemuck::cast_slice(floats(&constant.load()?)));
    }
    Ok(hasher.finalize())
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        Ok(Self(bytes.map_err(de::Error::custom)?.into()))
    }
}
