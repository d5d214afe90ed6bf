//! A graph as plain data, in the form that the vendor library takes it.

use serde::{Deserialize, Serialize};

use crate::Blob;

/// A graph that is ready for the HTP. Its inputs and outputs are the tensors of those kinds, in
/// the order of `tensors`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceGraph {
    /// The name that a runtime retrieves it by.
    pub name: String,
    pub tensors: Vec<Tensor>,
    /// In the order of execution.
    pub nodes: Vec<Node>,
}

impl DeviceGraph {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), tensors: Vec::new(), nodes: Vec::new() }
    }

    pub fn add_tensor(&mut self, tensor: Tensor) -> TensorId {
        self.tensors.push(tensor);
        TensorId(self.tensors.len() - 1)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Tensor> {
        self.tensors.iter().filter(|tensor| tensor.kind == TensorKind::Input)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Tensor> {
        self.tensors.iter().filter(|tensor| tensor.kind == TensorKind::Output)
    }
}

/// A position in [`DeviceGraph::tensors`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TensorId(pub usize);

/// A dense, row-major tensor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tensor {
    /// Unique among the graph's tensors.
    pub name: String,
    pub kind: TensorKind,
    pub dtype: DeviceType,
    pub dims: Vec<u32>,
    /// What the values of a fixed-point dtype stand for.
    pub encoding: Option<Encoding>,
}

impl Tensor {
    /// A tensor with no encoding.
    pub fn new(name: impl Into<String>, kind: TensorKind, dtype: DeviceType, dims: &[u32]) -> Self {
        Self { name: name.into(), kind, dtype, dims: dims.to_vec(), encoding: None }
    }

    /// The size of its data, or `None` past the 4 GiB that QNN can address in one tensor.
    pub fn bytes(&self) -> Option<u32> {
        self.dtype.bytes_of(&self.dims)
    }
}

/// Where a tensor's data comes from or goes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TensorKind {
    Input,
    Output,
    /// A value between two nodes.
    Native,
    /// A constant, held in the [`Weights`](crate::Weights) that go with the graph.
    Static(Blob),
}

/// An element type of QNN. Data is little-endian, and a bool is one byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DeviceType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    F16,
    F32,
    SFixed8,
    SFixed16,
    SFixed32,
    UFixed8,
    UFixed16,
    UFixed32,
}

impl DeviceType {
    pub const fn bytes(self) -> u32 {
        match self {
            Self::Bool | Self::I8 | Self::U8 | Self::SFixed8 | Self::UFixed8 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::SFixed16 | Self::UFixed16 => 2,
            Self::I32 | Self::U32 | Self::F32 | Self::SFixed32 | Self::UFixed32 => 4,
            Self::I64 => 8,
        }
    }

    pub(crate) fn bytes_of(self, dims: &[u32]) -> Option<u32> {
        dims.iter().try_fold(self.bytes(), |bytes, &dim| bytes.checked_mul(dim))
    }
}

/// How a fixed-point tensor maps to real numbers.
///
/// `bits` is for values narrower than their dtype: 4-bit weights are [`DeviceType::SFixed8`] with
/// `bits: Some(4)`, one value in each byte.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    PerTensor {
        map: ScaleZero,
        bits: Option<u8>,
    },
    /// One map for each position along `axis`.
    PerAxis {
        axis: u32,
        maps: Vec<ScaleZero>,
        bits: Option<u8>,
    },
}

/// real = (stored − `zero_point`) × `scale`, as in PyTorch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ScaleZero {
    pub scale: f32,
    pub zero_point: i32,
}

/// One use of a QNN op.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Unique among the graph's nodes.
    pub name: String,
    /// The op's name in QNN's own package.
    pub op: String,
    /// Optional inputs at the end are left out.
    pub inputs: Vec<TensorId>,
    pub outputs: Vec<TensorId>,
    pub params: Vec<Param>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Param {
    pub name: String,
    pub value: ParamValue,
}

impl Param {
    pub fn scalar(name: impl Into<String>, value: Scalar) -> Self {
        Self { name: name.into(), value: ParamValue::Scalar(value) }
    }

    pub fn u32s(name: impl Into<String>, dims: &[u32], values: &[u32]) -> Self {
        Self::tensor(name, DeviceType::U32, dims, values.iter().flat_map(|v| v.to_le_bytes()))
    }

    pub fn i32s(name: impl Into<String>, dims: &[u32], values: &[i32]) -> Self {
        Self::tensor(name, DeviceType::I32, dims, values.iter().flat_map(|v| v.to_le_bytes()))
    }

    pub fn f32s(name: impl Into<String>, dims: &[u32], values: &[f32]) -> Self {
        Self::tensor(name, DeviceType::F32, dims, values.iter().flat_map(|v| v.to_le_bytes()))
    }

    fn tensor(
        name: impl Into<String>,
        dtype: DeviceType,
        dims: &[u32],
        data: impl Iterator<Item = u8>,
    ) -> Self {
        let value = ParamValue::Tensor { dtype, dims: dims.to_vec(), data: data.collect() };
        Self { name: name.into(), value }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ParamValue {
    Scalar(Scalar),
    Tensor { dtype: DeviceType, dims: Vec<u32>, data: Vec<u8> },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scalar {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(f32),
}
