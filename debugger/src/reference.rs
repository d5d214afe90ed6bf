//! The model's values in f32, and where they differ from those that PyTorch recorded.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use qnnspec_compiler::Trace;
use qnnspec_compiler::inspect::Extents;
use qnnspec_cpu::Constants;
use qnnspec_graph::aten::ValueId;
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Result, Tensor, TensorType};

use crate::layers::Layers;
use crate::layout;
use qnnspec_compiler::inspect::{Pair, Sums, UNLIMITED};

/// A right spec gives about 120 dB, and one that approximates a function over 70.
const MIN_SPEC_DB: f64 = 60.0;
/// PyTorch rounds a narrow float at other steps than we do.
const MIN_NARROW_SPEC_DB: f64 = 35.0;

type Recorded = BTreeMap<String, Array>;

pub(crate) struct Reference {
    /// The inputs, the measured tensors, and the outputs.
    pub values: HashMap<Tensor, Array>,
    pub extents: Extents,
    /// How each layer's spec compares with PyTorch, on PyTorch's own inputs to it.
    pub specs: HashMap<usize, SpecError>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SpecError {
    pub sums: Sums,
    pub is_wrong: bool,
}

/// Refuses values that are not this model's.
pub(crate) fn check(layers: &Layers<'_>, recorded: &Recorded) -> std::result::Result<(), String> {
    let model = layers.program.model();
    let results = layers.list.iter().flat_map(|layer| layer.node.results.iter().flatten());
    let values = results.map(|&id| &model[id]).collect_vec();
    let mut found = values.iter().filter_map(|value| Some((value, recorded.get(&value.name)?)));
    if let (None, Some(last)) = (found.clone().next(), values.last()) {
        return Err(format!(
            "no tensor is named after a node of the model, such as `{}`",
            last.name
        ));
    }
    let is_foreign = |own: &TensorType, array: &Array| {
        own.shape != array.shape() || own.dtype.is_float() != array.dtype().is_float()
    };
    found.find(|(value, array)| is_foreign(&value.ty, array)).map_or(Ok(()), |(value, array)| {
        Err(format!("tensor `{}` is {}, but that node gives {}", value.name, array.ty(), value.ty))
    })
}

/// Each value that PyTorch recorded replaces ours once the two are compared, so that a wrong spec
/// shows in its own layer alone.
pub(crate) fn run(
    layers: &Layers<'_>,
    constants: &mut Constants<'_>,
    outputs: &[Tensor],
    inputs: &HashMap<Tensor, Array>,
    recorded: Option<&Recorded>,
) -> Result<Reference> {
    let model = layers.program.model();
    let results = layers.list.iter().enumerate().flat_map(|(at, layer)| {
        layer.results.iter().filter_map(move |&(value, trace)| {
            let array = recorded?.get(&model[value].name)?;
            Some((trace.tensor, Comparison { layer: at, value, trace, array }))
        })
    });
    let mut comparisons = results.into_group_map();
    let mut reference =
        Reference { values: inputs.clone(), extents: Extents::default(), specs: HashMap::new() };

    let graph = layers.program.graph();
    for (tensor, own) in comparisons.extract_if(|&tensor, _| graph[tensor].is_constant) {
        let constant = qnnspec_cpu::evaluate(graph, tensor)?;
        own.iter().for_each(|it| reference.compare(layers, it, &constant));
    }
    let observe = |tensor: Tensor, array: &mut Array| {
        if graph[tensor].is_constant {
            return;
        }
        for own in comparisons.get(&tensor).into_iter().flatten() {
            reference.compare(layers, own, array);
            if layers.value_of(tensor) == Some(own.value) {
                *array = layout::to_graph(own.array, own.trace, array.ty());
            }
        }
        reference.extents.add(tensor, array);
        if layers.owner(tensor).is_some() {
            reference.values.insert(tensor, array.clone());
        }
    };
    let results = qnnspec_cpu::run_part(constants, outputs, |it| inputs.get(&it), observe)?;
    reference.values.extend(outputs.iter().copied().zip(results));
    Ok(reference)
}

struct Comparison<'a> {
    layer: usize,
    value: ValueId,
    trace: &'a Trace,
    /// PyTorch's.
    array: &'a Array,
}

impl Reference {
    fn compare(&mut self, layers: &Layers<'_>, with: &Comparison<'_>, tensor: &Array) {
        let ty = &layers.program.model()[with.value].ty;
        let own = layout::to_model(tensor, with.trace, ty);
        let sums = Pair::new(&own, with.array, with.array, UNLIMITED).sums();
        let is_narrow = matches!(ty.dtype, DType::F16 | DType::BF16);
        let least = if is_narrow { MIN_NARROW_SPEC_DB } else { MIN_SPEC_DB };
        let error = self.specs.entry(with.layer).or_default();
        error.is_wrong |= sums.mismatches.map_or(sums.sqnr_db() < least, |count| count > 0);
        error.sums += sums;
    }
}
