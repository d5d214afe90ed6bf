use crate::WireType;
use crate::named::named_enum;

named_enum! {
    /// The widths of a model's weights and activations on the HTP. Parsing accepts ExecuTorch's
    /// spellings too.
    #[non_exhaustive]
    Precision is "a precision" {
        Fp16 = "fp16",
        W8A8 = "w8a8" | "8a8w",
        W8A16 = "w8a16" | "16a8w",
        W16A16 = "w16a16" | "16a16w",
        W4A16 = "w4a16" | "16a4w",
    }
}

impl Precision {
    pub const fn is_quantized(self) -> bool {
        !matches!(self, Self::Fp16)
    }

    pub const fn activations(self) -> WireType {
        match self {
            Self::Fp16 => WireType::Float,
            Self::W8A8 => WireType::Q8,
            Self::W8A16 | Self::W16A16 | Self::W4A16 => WireType::Q16,
        }
    }

    pub const fn weights(self) -> WireType {
        match self {
            Self::Fp16 => WireType::Float,
            Self::W4A16 => WireType::Q4,
            Self::W8A8 | Self::W8A16 => WireType::Q8,
            Self::W16A16 => WireType::Q16,
        }
    }

    /// 16 in fp16.
    pub fn activation_bits(self) -> u8 {
        self.activations().quantized_bits().unwrap_or(16)
    }

    /// 16 in fp16.
    pub fn weight_bits(self) -> u8 {
        self.weights().quantized_bits().unwrap_or(16)
    }

    pub const fn biases(self) -> WireType {
        if self.is_quantized() { WireType::Q32 } else { WireType::Float }
    }
}

/// A precision for the nodes that a pattern matches. `*` and `?` in a pattern are wildcards.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Override {
    pub selector: Selector,
    pub pattern: String,
    pub precision: Precision,
}

impl Override {
    pub fn new(selector: Selector, pattern: &str, precision: Precision) -> Self {
        Self { selector, pattern: pattern.to_owned(), precision }
    }
}

named_enum! {
    /// What of a node a pattern is matched against.
    Selector is "a selector" {
        /// Its name in the `.pt2`.
        Node = "node",
        /// The path of its module, or of one that contains that.
        Module = "module",
        /// `aten.softmax.int`, `aten.softmax` or `softmax`.
        Op = "op",
    }
}
