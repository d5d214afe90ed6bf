//! Arrays to and from little-endian bytes.

use half::{bf16, f16};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Array, Elements, TensorType};

/// The array whose elements lie at `positions` of `bytes`, counted in elements.
///
/// # Panics
/// If a position is out of bounds, or their number is not that of `ty`'s elements.
pub fn decode(ty: TensorType, bytes: &[u8], positions: impl Iterator<Item = usize>) -> Array {
    fn gather<const N: usize, T>(
        bytes: &[u8],
        positions: impl Iterator<Item = usize>,
        element: impl Fn([u8; N]) -> T,
    ) -> Vec<T> {
        let (elements, _) = bytes.as_chunks();
        positions.map(|at| element(elements[at])).collect()
    }

    let elements: Elements = match ty.dtype {
        DType::Bool => gather(bytes, positions, |[byte]| i64::from(byte != 0)).into(),
        DType::U8 => gather(bytes, positions, |[byte]| i64::from(byte)).into(),
        DType::I8 => gather(bytes, positions, |le| i64::from(i8::from_le_bytes(le))).into(),
        DType::I16 => gather(bytes, positions, |le| i64::from(i16::from_le_bytes(le))).into(),
        DType::I32 => gather(bytes, positions, |le| i64::from(i32::from_le_bytes(le))).into(),
        DType::I64 => gather(bytes, positions, i64::from_le_bytes).into(),
        DType::F16 => gather(bytes, positions, |le| f16::from_le_bytes(le).to_f32()).into(),
        DType::BF16 => gather(bytes, positions, |le| bf16::from_le_bytes(le).to_f32()).into(),
        DType::F32 => gather(bytes, positions, f32::from_le_bytes).into(),
        DType::F64 => gather(bytes, positions, |le| f64::from_le_bytes(le) as f32).into(),
    };
    Array::new(ty, elements)
}

/// The elements in order, each in the width of the array's dtype.
pub fn encode(array: &Array) -> Vec<u8> {
    fn each<const N: usize>(floats: &[f32], bytes: impl Fn(f32) -> [u8; N]) -> Vec<u8> {
        floats.iter().copied().flat_map(bytes).collect()
    }

    match (array.elements(), array.dtype()) {
        (Elements::Floats(floats), DType::F16) => each(floats, |x| f16::from_f32(x).to_le_bytes()),
        (Elements::Floats(floats), DType::BF16) => {
            each(floats, |x| bf16::from_f32(x).to_le_bytes())
        }
        (Elements::Floats(floats), DType::F64) => each(floats, |x| f64::from(x).to_le_bytes()),
        (Elements::Floats(floats), _) => each(floats, f32::to_le_bytes),
        (Elements::Ints(ints), dtype) => {
            ints.iter().flat_map(|int| int.to_le_bytes().into_iter().take(dtype.bytes())).collect()
        }
    }
}

/// Where each element of a strided tensor lies, in row-major order.
pub fn positions(shape: &[usize], strides: &[usize]) -> impl Iterator<Item = usize> {
    (0..shape.iter().product()).map(move |mut rest: usize| {
        let mut position = 0;
        for (size, stride) in shape.iter().zip(strides).rev() {
            position += rest % size * stride;
            rest /= size;
        }
        position
    })
}
