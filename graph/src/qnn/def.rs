//! A QNN op's spec, compiled. Passes ask these tables, and keep no lists of ops.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::panic::RefUnwindSafe;

use qnnspec_vocab::{Constraint, HtpArch, Interval, SdkVersion, Target, Technique, WireType};
pub use qnnspec_vocab::{Layout, ParamType, Port};

use crate::{Arg, Arguments, Builder, Call, Hook, Result, Scalar, Tensor, TensorType};

/// The typed constructor of a QNN op: its inputs, then its params.
pub trait QnnOp<'b>: Arguments<'b> {
    type Outputs: Outputs;

    fn def() -> &'static QnnOpDef;
}

/// What a QNN op gives: a tensor, or a pair.
pub trait Outputs {
    fn from_tensors(tensors: &[Tensor]) -> Self;
}

impl Outputs for Tensor {
    fn from_tensors(tensors: &[Tensor]) -> Self {
        tensors[0]
    }
}

impl Outputs for (Tensor, Tensor) {
    fn from_tensors(tensors: &[Tensor]) -> Self {
        (tensors[0], tensors[1])
    }
}

/// Tries a QNN op's `fallback` rules on a live node. The flag says that the HTP cannot run the
/// node as it stands. Gives the outputs of the replacement, if a rule applied.
pub type Fallback =
    &'static (dyn Fn(&Call<'_>, bool) -> Result<Option<Vec<Tensor>>> + Sync + RefUnwindSafe);

pub struct QnnOpDef {
    /// Its name in specs and snapshots, and the key of its CPU kernel.
    pub name: &'static str,
    /// The op type that the vendor library is given.
    pub vendor_name: &'static str,
    /// The path of its spec.
    pub spec: &'static str,
    /// A team's own op has no CPU kernel, whatever its name.
    pub is_built_in: bool,
    pub layout: Layout,
    /// The first two inputs can be swapped.
    pub commutative: bool,
    pub inputs: &'static [InputDef],
    pub params: &'static [ParamDef],
    /// Params that the vendor is always given, with the same value.
    pub fixed_params: &'static [(&'static str, ParamType, Scalar)],
    pub outputs: &'static [&'static str],
    /// Checks the op's requirements and gives the types of its outputs.
    pub infer: Hook<Vec<TensorType>>,
    /// Whether a node would only give back its first input.
    pub is_identity: Option<Hook<bool>>,
    /// Builds the same outputs from other ops, for the CPU reference.
    pub meaning: Option<Hook<Vec<Tensor>>>,
    pub fallback: Option<Fallback>,
    /// How many rules `fallback` has.
    pub fallback_rules: usize,
    pub quant: &'static [(Port, Constraint<Port>)],
    /// Empty for an op that the HTP lacks, which can only be folded or fall back.
    pub support: &'static [SupportRow],
    pub known_from: &'static [KnownFrom],
    /// Older SDKs take one scale for all of a weight.
    pub per_channel_from: Option<SdkVersion>,
    pub allows: &'static [Allowance],
    /// The steps that each element of the output takes, where that is more than one.
    pub work: Option<Hook<i64>>,
    pub index_limits: Option<Hook<IndexLimits>>,
    /// The ops that the HTP runs as one kernel with this one, with no rounding in between.
    pub fuses_after: &'static [&'static str],
    /// Its kernel holds partial results in its output's encoding, which no reader may narrow.
    pub works_in_output: bool,
    /// Whether only its output's encoding clamps a node's result, so that no reader may widen that.
    pub clamps_by_encoding: Option<Hook<bool>>,
    /// The significant bits that its kernel keeps in fp16, if that is fewer than all 11.
    pub fp16_bits: Option<Hook<i64>>,
}

/// The position of each input that holds indices, with the sizes that they must be below, in turn.
pub type IndexLimits = Vec<(usize, Vec<i64>)>;

impl QnnOpDef {
    /// Inputs, then outputs: the order of [`SupportRow::types`].
    pub fn ports(&self) -> impl Iterator<Item = Port> + use<> {
        (0..self.inputs.len()).map(Port::Input).chain((0..self.outputs.len()).map(Port::Output))
    }

    /// Whether `name` is its own, or that of its layout if that is `elementwise`.
    pub fn answers_to(&self, name: &str) -> bool {
        name == self.name || (self.layout == Layout::Elementwise && name == self.layout.name())
    }

    /// Whether its first output holds nothing but values of its inputs.
    pub fn moves_data(&self) -> bool {
        self.quant.iter().any(|entry| matches!(entry, (Port::Output(0), Constraint::SameAs(_))))
    }

    /// Whether it only clamps its first input, as a ReLU does.
    pub fn only_clamps(&self) -> bool {
        let clips =
            self.quant.iter().any(|it| matches!(it, (Port::Input(0), Constraint::ClipsTo(_))));
        clips && !self.moves_data()
    }

    pub fn allowance(&self, technique: Technique) -> Option<&'static Allowance> {
        self.allows.iter().find(|allowance| allowance.technique == technique)
    }

    pub fn port_name(&self, port: Port) -> &'static str {
        match port {
            Port::Input(at) => self.inputs[at].name,
            Port::Output(at) => self.outputs[at],
        }
    }

    /// Names the arguments of a node of this op, for the functions above.
    pub fn call<'b>(&self, builder: &'b Builder, inputs: &[Arg], params: &[Arg]) -> Call<'b> {
        let names = self.inputs.iter().map(|input| input.name);
        let names = names.chain(self.params.iter().map(|param| param.name));
        Call::new(builder, names.zip(inputs.iter().chain(params).cloned()).collect())
    }
}

impl Debug for QnnOpDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl PartialEq for QnnOpDef {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.is_built_in) == (other.name, other.is_built_in)
    }
}

impl Eq for QnnOpDef {}

impl Hash for QnnOpDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

#[derive(Debug)]
pub struct InputDef {
    pub name: &'static str,
    /// The ranks that the HTP takes.
    pub rank: RangeInclusive<usize>,
    /// The HTP takes only a constant.
    pub constant: bool,
    /// The op's [`Layout`] does not apply: it stays as it is when axes are permuted or merged.
    pub own_layout: bool,
    /// The input whose dtype it must have.
    pub like: Option<usize>,
}

impl InputDef {
    /// An input with nothing special about it.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            rank: 1..=qnnspec_vocab::MAX_HTP_RANK,
            constant: false,
            own_layout: false,
            like: None,
        }
    }
}

#[derive(Debug)]
pub struct ParamDef {
    pub name: &'static str,
    pub ty: ParamType,
    pub role: Option<Role>,
}

/// What a param says about the axes of an op with [`Layout::Axiswise`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// One axis, never negative.
    Axis,
    /// A list of axes, ascending.
    Axes,
    /// A list with one item for each axis. `untouched` is the item, flattened, for an axis that
    /// the op leaves alone.
    PerAxis { untouched: &'static [Entry] },
}

/// A number in [`Role::PerAxis`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Number(i64),
    /// The size of the axis.
    Size,
}

/// The oldest SDK that is known to run some nodes of an op. Older ones may run them too.
pub struct KnownFrom {
    pub sdk: SdkVersion,
    /// Which nodes, as the spec writes it and as a test. `None` stands for all.
    pub when: Option<(&'static str, Hook<bool>)>,
}

impl KnownFrom {
    pub fn is_after(&self, sdk: SdkVersion) -> bool {
        sdk.compare_to(self.sdk).is_lt()
    }
}

/// A technique that the quantizer may use on some nodes of an op.
pub struct Allowance {
    pub technique: Technique,
    /// The positions of the inputs that it concerns.
    pub inputs: &'static [usize],
    /// Which nodes. `None` stands for all.
    pub when: Option<Hook<bool>>,
    pub arch: Interval<HtpArch>,
    pub sdk: Interval<SdkVersion>,
    /// Those that a block may have.
    pub sizes: &'static [usize],
    /// The equivalent form that a node must take first.
    pub form: Option<&'static str>,
}

impl Allowance {
    /// One that holds for every node, on every target.
    pub const fn of(technique: Technique, inputs: &'static [usize]) -> Self {
        let (arch, sdk) = (Interval::ALL, Interval::ALL);
        Self { technique, inputs, when: None, arch, sdk, sizes: &[], form: None }
    }

    pub fn holds_on(&self, target: Target) -> bool {
        self.arch.contains(target.arch) && self.sdk.contains(target.sdk)
    }
}

/// One combination of types that the HTP runs.
#[derive(Debug)]
pub struct SupportRow {
    /// One for each of [`QnnOpDef::ports`]. That of an absent optional input does not matter.
    pub types: &'static [WireType],
    pub arch: Interval<HtpArch>,
    pub sdk: Interval<SdkVersion>,
    /// The document that a limit comes from, where it could not be tested.
    pub source: Option<&'static str>,
}

impl SupportRow {
    /// A row that holds on every target.
    pub const fn of(types: &'static [WireType]) -> Self {
        Self { types, arch: Interval::ALL, sdk: Interval::ALL, source: None }
    }

    pub fn holds_on(&self, target: Target) -> bool {
        self.arch.contains(target.arch) && self.sdk.contains(target.sdk)
    }
}
