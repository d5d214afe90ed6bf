//! The terms in which a QNN op's spec describes the op.

use crate::Precision;
use crate::named::named_enum;

/// No op of the HTP takes a tensor with more axes.
pub const MAX_HTP_RANK: usize = 5;

/// An input or an output of an op, by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port {
    Input(usize),
    Output(usize),
}

named_enum! {
    /// How an op treats axes, which says whether they can be permuted or merged around it.
    Layout is "a layout" {
        /// Each axis has a meaning of its own.
        Fixed = "fixed",
        /// The inputs broadcast, and each element of the output depends on its place alone.
        Elementwise = "elementwise",
        /// Inputs and outputs have one rank, and only the axes that params name are special.
        Axiswise = "axiswise",
    }
}

named_enum! {
    /// The type of a QNN op's param. Lists reach the vendor as tensors.
    ParamType is "a param type" {
        Bool = "bool",
        U32 = "u32",
        I32 = "i32",
        F32 = "f32",
        U32List = "u32[]",
        I32List = "i32[]",
        U32Table = "u32[][]",
        I32Table = "i32[][]",
        /// A number that reaches the vendor in the type of the op's first input.
        Element = "element",
        /// The shape of the output.
        Shape = "shape",
        /// The dtype of the output.
        DType = "dtype",
    }
}

impl ParamType {
    /// The vendor reads it from the output tensor, and is given no such param.
    pub const fn is_implied(self) -> bool {
        matches!(self, Self::Shape | Self::DType)
    }
}

named_enum! {
    /// Something that the quantizer may do with the nodes of an op.
    #[doc(hidden)]
    Technique is "a technique" {
        /// The op sums a weight times its input's channels, or windows of them, and adds a bias.
        /// So the weight can be fitted to samples, and can undo a scale on each input channel.
        Fitting = "fitting",
        /// A positive factor on one channel of all the listed inputs is one on that of the output.
        /// Channels are the last axis, or a weight's `channel_axis`.
        Scaling = "scaling",
        /// A weight of 4 bits can have a scale for each block of input channels.
        Blocks = "blocks",
        /// A constant table can be held in 8 bits, with a scale for each row.
        RowScales = "row_scales",
        /// The result is the same for a row of the input at any size. So small rows need their steps
        /// as much as large ones, and clipping the largest a little does no harm.
        Normalizing = "normalizing",
    }
}

/// A demand on how a tensor is quantized. `P` refers to another tensor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Constraint<P> {
    /// It has the other's encoding.
    SameAs(P),
    /// At this width it has exactly this encoding.
    Fixed { bits: u8, scale: f64, zero_point: i64 },
    /// Its range includes these values.
    Covers { min: f64, max: f64 },
    /// Its range is centred on zero, at this width or at any.
    Symmetric { bits: Option<u8> },
    /// The op gives the same for any value beyond these, so its range need not reach further.
    Saturates { min: f64, max: f64 },
    /// Clamping it to the other's range changes nothing, so its range need not reach further.
    ClipsTo(P),
    /// If constant, it is symmetric at the width of weights, and has a scale for each index of
    /// `channel_axis`.
    Weight { channel_axis: Option<usize> },
    /// It has 32 bits, and the product of the two scales.
    Bias { input: P, weight: P },
    /// It holds integers, and is never quantized.
    Integer,
}

impl<P> Constraint<P> {
    /// One constraint for each choice among the tensors that its references stand for.
    pub fn expand<Q: Clone>(&self, resolve: impl Fn(&P) -> Vec<Q>) -> Vec<Constraint<Q>> {
        match *self {
            Self::SameAs(ref other) => resolve(other).into_iter().map(Constraint::SameAs).collect(),
            Self::Bias { ref input, ref weight } => {
                let pairs = resolve(input).into_iter().zip(resolve(weight));
                pairs.map(|(input, weight)| Constraint::Bias { input, weight }).collect()
            }
            Self::Fixed { bits, scale, zero_point } => {
                vec![Constraint::Fixed { bits, scale, zero_point }]
            }
            Self::Covers { min, max } => vec![Constraint::Covers { min, max }],
            Self::Symmetric { bits } => vec![Constraint::Symmetric { bits }],
            Self::Saturates { min, max } => vec![Constraint::Saturates { min, max }],
            Self::ClipsTo(ref other) => {
                resolve(other).into_iter().map(Constraint::ClipsTo).collect()
            }
            Self::Weight { channel_axis } => vec![Constraint::Weight { channel_axis }],
            Self::Integer => vec![Constraint::Integer],
        }
    }
}

/// What an equivalent form does to the node that it matches.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The form gives another tensor with the same values.
    Replace,
    /// The node's axes are merged, or more are added, until it has this many.
    Rank(usize),
    Precision(Precision),
}
