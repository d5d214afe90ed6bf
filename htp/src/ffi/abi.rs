//! The few declarations of QNN's C interface that we use, as laid out on x86-64 and aarch64.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;

pub type Handle = *mut c_void;
/// Zero for success.
pub type Status = u64;
/// A null-terminated list, or null for no options.
pub type Configs = *const *const Config;
pub type GetProviders<P> = unsafe extern "C" fn(*mut *const *const P, *mut u32) -> Status;
/// Takes a format, a level, a timestamp and a `va_list`, which both ABIs pass by pointer.
pub type LogCallback = unsafe extern "C" fn(*const c_char, u32, u64, *mut c_void);

pub const HTP_BACKEND: u32 = 6;
pub const CORE_MAJOR_VERSION: u32 = 2;
pub const UNDEFINED: u32 = 0x7fff_ffff;
pub const LOG_WARNINGS: u32 = 2;
pub const LOG_EVERYTHING: u32 = 5;
pub const PROFILE_BASIC: u32 = 1;
pub const PROFILE_DETAILED: u32 = 2;
pub const EVENT_TRACE: u32 = 600;
pub const EVENT_CYCLES: u32 = 2006;
pub const EVENT_UNCOSTED_KERNELS: u32 = 2017;
pub const BACKEND_CANNOT_INITIALIZE: Status = 4000;
pub const INVALID_DEVICE_CONFIG: Status = 14001;

#[repr(C)]
pub struct Provider {
    pub backend_id: u32,
    name: *const c_char,
    pub core_version: [u32; 3],
    backend_version: [u32; 3],
    /// The start of a longer table.
    pub functions: [*const c_void; 44],
}

/// Declares `Functions`, from each function's slot in a provider's table and its arguments.
macro_rules! functions {
    ($($slot:literal $name:ident($($argument:ty),*);)*) => {
        pub struct Functions {
            $(pub $name: unsafe extern "C" fn($($argument),*) -> Status,)*
        }

        impl Functions {
            /// `None` if the provider lacks one of them.
            pub fn of(provider: &Provider) -> Option<Self> {
                Some(Self {$(
                    // SAFETY: a slot holds null or a function, which is unsafe to call.
                    $name: unsafe {
                        std::mem::transmute::<
                            *const c_void,
                            Option<unsafe extern "C" fn($($argument),*) -> Status>,
                        >(provider.functions[$slot])
                    }?,
                )*})
            }
        }
    };
}

functions! {
    1 backend_create(Handle, Configs, *mut Handle);
    4 backend_get_build_id(*mut *const c_char);
    6 backend_get_supported_operations(Handle, *mut u32, *mut *const SupportedOp);
    7 backend_validate_op_config(Handle, OpConfig);
    9 context_create(Handle, Handle, Configs, *mut Handle);
    11 context_get_binary_size(Handle, *mut u64);
    12 context_get_binary(Handle, *mut u8, u64, *mut u64);
    13 context_create_from_binary(Handle, Handle, Configs, *const u8, u64, *mut Handle, Handle);
    14 context_free(Handle, Handle);
    15 graph_create(Handle, *const c_char, Configs, *mut Handle);
    18 graph_add_node(Handle, OpConfig);
    19 graph_finalize(Handle, Handle, Handle);
    20 graph_retrieve(Handle, *const c_char, *mut Handle);
    21 graph_execute(Handle, *const Tensor, u32, *mut Tensor, u32, Handle, Handle);
    24 tensor_create_graph_tensor(Handle, *mut Tensor);
    25 log_create(LogCallback, u32, *mut Handle);
    26 log_set_level(Handle, u32);
    28 profile_create(Handle, u32, *mut Handle);
    29 profile_set_config(Handle, *const *const CustomOption);
    30 profile_get_events(Handle, *mut *const u64, *mut u32);
    31 profile_get_sub_events(u64, *mut *const u64, *mut u32);
    32 profile_get_event_data(u64, *mut Event);
    33 profile_get_extended_event_data(u64, *mut ExtendedEvent);
    34 profile_free(Handle);
    39 device_get_infrastructure(*mut *const Infrastructure);
    40 device_create(Handle, Configs, *mut Handle);
    43 device_free(Handle);
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Tensor {
    pub version: u64,
    /// Assigned by the library.
    pub id: u32,
    pub name: *const c_char,
    pub kind: u32,
    pub format: u32,
    pub dtype: u32,
    pub quantization: Quantization,
    pub rank: u32,
    pub dims: *const u32,
    pub memory_type: u32,
    pub data: *const u8,
    pub size: u32,
    pub later_versions: [u64; 3],
}

pub const TENSOR_INPUT: u32 = 0;
pub const TENSOR_OUTPUT: u32 = 1;
pub const TENSOR_NATIVE: u32 = 3;
pub const TENSOR_STATIC: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Quantization {
    pub defined: u32,
    /// The position of the member of `Encoding` that is in use.
    pub kind: u32,
    pub encoding: Encoding,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union Encoding {
    pub per_tensor: ScaleOffset,
    pub per_axis: PerAxis,
    pub narrow_per_tensor: NarrowPerTensor,
    pub narrow_per_axis: NarrowPerAxis,
    pub in_blocks: *const InBlocks,
    pub none: [u64; 4],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScaleOffset {
    pub scale: f32,
    /// The zero point, negated.
    pub offset: i32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PerAxis {
    pub axis: u32,
    pub count: u32,
    pub maps: *const ScaleOffset,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct NarrowPerTensor {
    pub bits: u32,
    pub map: ScaleOffset,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct NarrowPerAxis {
    pub bits: u32,
    pub axis: u32,
    pub count: u32,
    pub scales: *const f32,
    pub offsets: *const i32,
}

#[repr(C)]
pub struct InBlocks {
    pub axis: u32,
    pub maps: *const ScaleOffset,
    pub blocks_per_channel: u32,
    pub factor_bits: u32,
    /// Zero for a byte.
    pub factor_storage: u32,
    pub factors: *const u8,
}

#[repr(C)]
pub struct Param {
    /// The position of the member of `ParamValue` that is in use.
    pub kind: u32,
    pub name: *const c_char,
    pub value: ParamValue,
}

#[repr(C)]
pub union ParamValue {
    pub scalar: Scalar,
    pub tensor: Tensor,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Scalar {
    pub dtype: u32,
    pub bits: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct OpConfig {
    pub version: u64,
    pub name: *const c_char,
    pub package: *const c_char,
    pub op: *const c_char,
    pub params: List<Param>,
    pub inputs: List<Tensor>,
    pub outputs: List<Tensor>,
}

#[repr(C)]
pub struct List<T> {
    pub count: u32,
    pub items: *const T,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

#[repr(C)]
pub struct Config {
    /// Zero: an option of the backend's own.
    pub kind: u32,
    pub custom: *const CustomOption,
}

/// A tag and a union, as words, with room for the union's largest member.
#[repr(C, align(8))]
pub struct CustomOption([u32; 32]);

impl CustomOption {
    /// SDK 2.49 reads the id from the second word, and the others from the third.
    pub fn soc_model(id: u32) -> Self {
        Self::new(&[0, id, id])
    }

    pub fn highest_optimization() -> Self {
        Self::new(&[1, 0, 3, 3f32.to_bits()])
    }

    /// Of a context: its graphs keep one copy of equal constants.
    pub fn shared_weights() -> Self {
        Self::new(&[1, 0, 1])
    }

    pub fn fp16() -> Self {
        Self::new(&[2, 0, 1])
    }

    /// Zero is the SoC's own size. With no option at all, the library builds for 4 MB.
    pub fn vtcm_mb(size: u32) -> Self {
        Self::new(&[3, 0, size])
    }

    /// Of a profile: it records each kernel.
    pub fn traced() -> Self {
        Self::new(&[2, 0, 1])
    }

    /// A vote for the highest voltage of bus and core, with no scaling and a short sleep latency.
    pub fn highest_clocks(voter: u32) -> Self {
        const PERFORMANCE: u32 = 0x10;
        const SLEEP_MICROSECONDS: u32 = 40;
        const HIGHEST: [u32; 4] = [1, 0xa0, 0xa0, 0xa0];
        let scaling = [1, voter, 1, 0, PERFORMANCE, 1, SLEEP_MICROSECONDS, 0, 0];
        Self::new(&[&scaling[..], &HIGHEST, &HIGHEST].concat())
    }

    fn new(words: &[u32]) -> Self {
        let mut option = [0; 32];
        option[..words.len()].copy_from_slice(words);
        Self(option)
    }
}

/// The HTP's controls of power.
#[repr(C)]
pub struct Infrastructure {
    /// Zero for these controls.
    pub kind: u32,
    /// Takes a device and a core.
    pub create_voter: Option<unsafe extern "C" fn(u32, u32, *mut u32) -> Status>,
    destroy_voter: *const c_void,
    /// Takes a null-terminated list.
    pub vote: Option<unsafe extern "C" fn(u32, *const *const CustomOption) -> Status>,
}

#[repr(C)]
pub struct SupportedOp {
    package: *const c_char,
    pub name: *const c_char,
    target: *const c_char,
}

#[repr(C)]
#[derive(Default)]
pub struct Event {
    pub kind: u32,
    unit: u32,
    pub value: u64,
    label: usize,
}

/// An event whose value is a block of memory.
#[repr(C)]
#[derive(Default)]
pub struct ExtendedEvent {
    version: u64,
    kind: u32,
    unit: u32,
    pub data: *const u8,
    pub size: u32,
    rest: [u64; 16],
}

const _: () = {
    assert!(offset_of!(ExtendedEvent, data) == 16 && offset_of!(ExtendedEvent, size) == 24);
    assert!(offset_of!(Provider, core_version) == 16 && offset_of!(Provider, functions) == 40);
    assert!(size_of::<Tensor>() == 144 && offset_of!(Tensor, name) == 16);
    assert!(offset_of!(Tensor, dtype) == 32 && offset_of!(Tensor, quantization) == 40);
    assert!(offset_of!(Tensor, rank) == 80 && offset_of!(Tensor, memory_type) == 96);
    assert!(offset_of!(Tensor, data) == 104 && offset_of!(Tensor, size) == 112);
    assert!(offset_of!(Quantization, encoding) == 8 && size_of::<NarrowPerAxis>() == 32);
    assert!(size_of::<Param>() == 160 && offset_of!(Param, value) == 16);
    assert!(offset_of!(Scalar, bits) == 8 && offset_of!(Config, custom) == 8);
    assert!(size_of::<OpConfig>() == 80 && offset_of!(OpConfig, params) == 32);
    assert!(size_of::<InBlocks>() == 40 && offset_of!(InBlocks, factors) == 32);
    assert!(offset_of!(Infrastructure, vote) == 24);
    assert!(size_of::<SupportedOp>() == 24 && size_of::<Event>() == 24);
};
