//! The names and numbers of the format, which its writer and its reader share.

use qnnspec_graph::vocab::DType;

pub const FILE_IDENTIFIER: &str = "ET12";
pub const EXTENDED_HEADER: &[u8] = b"eh00";
pub const BACKEND_ID: &str = "QnnBackend";
pub const COMPILE_SPEC_KEY: &str = "qnn_compile_spec";
pub const DELEGATE_MAGIC: u32 = 0x5678_ABCD;
/// The magic, the signature and the binary's size. Later releases pad that.
pub const DELEGATE_HEADER_SIZES: [usize; 2] = [4 + 8 + 8, 256];
/// The runtime's `kTensorDimensionLimit`.
pub const MAX_RANK: usize = 16;

/// Of each tensor in an arena.
pub const TENSOR_ALIGNMENT: u64 = 16;

pub const LOCATION_SEGMENT: u8 = 1;
pub const VALUE_NULL: u8 = 1;
pub const VALUE_INT: u8 = 2;
pub const VALUE_TENSOR: u8 = 5;
pub const INSTRUCTION_DELEGATE_CALL: u8 = 2;
pub const INSTRUCTION_MOVE: u8 = 3;
pub const PRECISION_QUANTIZED: u32 = 0;
pub const PRECISION_FP16: u32 = 1;
pub const SCALAR_TYPE_U16: u8 = 27;

pub fn scalar_type(dtype: DType) -> u8 {
    match dtype {
        DType::U8 => 0,
        DType::I8 => 1,
        DType::I16 => 2,
        DType::I32 => 3,
        DType::I64 => 4,
        DType::F16 => 5,
        DType::F32 => 6,
        DType::F64 => 7,
        DType::Bool => 11,
        DType::BF16 => 15,
    }
}
