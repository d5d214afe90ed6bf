//! Tensors as the device holds them.

use std::borrow::Cow;

use bytemuck::{cast_slice, pod_collect_to_vec};
use half::f16;
use qnnspec_graph::qnn::{Graph, Value};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Elements, Tensor};
use qnnspec_htp::DeviceType;

/// `None` for a dtype that no op of the HTP reads or writes.
pub(crate) fn device_type(dtype: DType) -> Option<DeviceType> {
    match dtype {
        DType::Bool => Some(DeviceType::Bool),
        DType::U8 => Some(DeviceType::U8),
        DType::I32 => Some(DeviceType::I32),
        DType::I64 => Some(DeviceType::I64),
        DType::F16 => Some(DeviceType::F16),
        DType::F32 => Some(DeviceType::F32),
        DType::I8 | DType::I16 | DType::BF16 | DType::F64 => None,
    }
}

/// The data of each of the graph's inputs that has any.
pub(crate) fn encode_inputs(graph: &Graph, inputs: &[Array]) -> Vec<Vec<u8>> {
    let filled = graph.inputs.iter().zip(inputs).filter(|(_, array)| array.ty().numel() > 0);
    filled.map(|(&input, array)| encode(&graph[input], array).into_owned()).collect()
}

/// The graph's outputs, from the data of those that have any.
pub(crate) fn decode_outputs(graph: &Graph, data: Vec<Vec<u8>>) -> Vec<Array> {
    let mut data = data.into_iter();
    let output = |&output: &Tensor| {
        let bytes = (graph[output].ty.numel() > 0).then(|| data.next()).flatten();
        decode(&graph[output], &bytes.unwrap_or_default())
    };
    graph.outputs.iter().map(output).collect()
}

/// The size of an input's or an output's data.
pub(crate) fn bytes_of(value: &Value) -> u64 {
    let width =
        value.encoding.as_ref().map_or(value.ty.dtype.bytes(), |it| it.bits.div_ceil(8).into());
    value.ty.numel() as u64 * width as u64
}

/// For a dtype that has a [`device_type`].
pub(crate) fn encode<'a>(value: &Value, array: &'a Array) -> Cow<'a, [u8]> {
    if let Some(encoding) = &value.encoding {
        return super::fixed_point::codes(array, encoding).into();
    }
    match array.elements() {
        Elements::Floats(floats) if array.dtype() == DType::F16 => {
            floats.iter().flat_map(|&float| f16::from_f32(float).to_le_bytes()).collect()
        }
        Elements::Floats(floats) => cast_slice(floats).into(),
        Elements::Ints(ints) => {
            let width = array.dtype().bytes();
            ints.iter().flat_map(|int| int.to_le_bytes().into_iter().take(width)).collect()
        }
    }
}

/// For as many bytes as `value` needs. Unless that is none, its dtype has a [`device_type`].
fn decode(value: &Value, bytes: &[u8]) -> Array {
    fn widened<T: bytemuck::Pod, U: From<T>>(bytes: &[u8]) -> Vec<U> {
        pod_collect_to_vec::<u8, T>(bytes).into_iter().map(U::from).collect()
    }
    let ty = value.ty.clone();
    if let Some(encoding) = &value.encoding {
        return super::reals(ty, bytes, encoding);
    }
    let elements: Elements = match ty.dtype {
        DType::F16 => widened::<f16, f32>(bytes).into(),
        dtype if dtype.is_float() => widened::<f32, f32>(bytes).into(),
        DType::I32 => widened::<i32, i64>(bytes).into(),
        DType::I64 => widened::<i64, i64>(bytes).into(),
        DType::Bool => bytes.iter().map(|&byte| i64::from(byte != 0)).collect::<Vec<_>>().into(),
        _ => widened::<u8, i64>(bytes).into(),
    };
    Array::new(ty, elements)
}
