//! The files as they are written. The doc comments are what an editor shows on completion.

use std::borrow::Cow;
use std::fmt::{self, Display};

use indexmap::IndexMap;
use qnnspec_vocab::{
    Basis, DelegateLayout, Fact, Layout, Limited, ParamType, PerformanceMode, Precision, WireType,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use crate::diagnostic::Span;

/// A scalar exactly as it was written, and where.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Text {
    pub value: String,
    pub span: Span,
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.value
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.value)
    }
}

impl JsonSchema for Text {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number", "boolean"] })
    }
}

/// Keys that the author chooses, in the order written.
#[derive(Debug, Deserialize)]
pub(crate) struct Map<T>(IndexMap<Text, T>);

impl<T> Default for Map<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> Map<T> {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &T)> {
        self.0.iter()
    }
}

impl<T: JsonSchema> JsonSchema for Map<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Map_of_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
    }
}

/// A value in its short form, or in full.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum TextOr<T> {
    Text(Text),
    Full(T),
}

impl TextOr<Vec<Text>> {
    pub fn items(&self) -> &[Text] {
        match self {
            Self::Text(only) => std::slice::from_ref(only),
            Self::Full(items) => items,
        }
    }
}

/// Tells a key with no value, `Some(None)`, from a key that is absent.
fn written<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<Text>>, D::Error> {
    Option::deserialize(from).map(Some)
}

pub(crate) type Quant = Map<TextOr<Vec<Text>>>;

/// The schema of one of `names`, for an editor. The checker has better words for a wrong one.
fn one_of<T: Display>(names: &[T]) -> Schema {
    json_schema!({ "type": "string", "enum": Vec::from_iter(names.iter().map(T::to_string)) })
}

/// The schema of one of `names`, or of a list of them.
fn some_of<T: Display>(names: &[T]) -> Schema {
    json_schema!({ "anyOf": [one_of(names), { "type": "array", "items": one_of(names) }] })
}

fn or_null(schema: &Schema) -> Schema {
    json_schema!({ "anyOf": [schema, { "type": "null" }] })
}

/// Declares functions for `schema_with`.
macro_rules! schemas {
    ($($name:ident = $schema:expr;)*) => {$(
        fn $name(_: &mut SchemaGenerator) -> Schema {
            $schema
        }
    )*};
}

schemas! {
    basis = or_null(&one_of(Basis::ALL));
    facts = json_schema!({ "type": "array", "items": one_of(Fact::ALL) });
    layout = or_null(&one_of(Layout::ALL));
    delegate_layout = json_schema!({
        "type": ["string", "number"],
        "examples": Vec::from_iter(DelegateLayout::ALL.iter().map(|it| it.name())),
    });
    limited = one_of(Limited::ALL);
    param_type = one_of(ParamType::ALL);
    performance_mode = or_null(&one_of(PerformanceMode::ALL));
    precision = one_of(Precision::ALL);
    optional_precision = or_null(&one_of(Precision::ALL));
    precisions = {
        let names = Precision::ALL.iter().map(|it| it.name()).chain([QUANTIZED]);
        or_null(&some_of(&Vec::from_iter(names)))
    };
    role = or_null(&one_of(&ROLES));
    support = json_schema!({
        "type": "array",
        "items": {
            "type": "object",
            "patternProperties": { "^(arch|sdk|source)$": { "type": ["string", "number"] } },
            "additionalProperties": some_of(WireType::ALL),
        },
    });
}

/// The word for every precision but fp16.
pub(crate) const QUANTIZED: &str = "quantized";
pub(crate) const ROLES: [&str; 3] = ["axis", "axes", "per_axis"];

/// An entry of a file that lists specs of the kind `T`. The loader tells them apart by their keys.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub(crate) enum Entry<T> {
    Spec(T),
    Definition(Definition),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
pub(crate) enum Definition {
    Helper(Box<Helper>),
    Record(Record),
    Modes(Modes),
}

/// Declares structs that refuse unknown keys and know their own place.
macro_rules! specs {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Debug, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
            #[serde(rename = "$span")]
            #[schemars(skip)]
            #[allow(dead_code, reason = "only some structs are blamed as a whole")]
            pub span: Span,
        }
    )*};
}

specs! {
    /// An ATen op.
    Op {
        /// Its schema, as PyTorch prints it.
        op: Text,
        /// It replaces the built-in op, which its name still means in its own rules.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// For a custom op: the Python module that defines it, which is imported to record its cases.
        defined_by: Option<Text>,
        /// What holds of it, however it is lowered.
        #[serde(default)]
        #[schemars(schema_with = "facts")]
        facts: Vec<Text>,
        /// For a view: the bool argument that makes it a copy.
        copies_if: Option<Text>,
        /// Arguments that no rule reads, each with the reason.
        #[serde(default)]
        ignore: Map<Text>,
        /// Named expressions for the rules.
        #[serde(default, rename = "let")]
        lets: Map<Text>,
        /// Tried in order. The last one has no condition.
        #[serde(default)]
        rules: Vec<Rule>,
        /// For a view: what the viewed argument holds once the view holds `updated`.
        write_back: Option<Text>,
        /// Quant constraints on arguments and results.
        #[serde(default)]
        quant: Quant,
        /// The precisions at which its cases fall below the floor, each with the reason.
        #[serde(default)]
        imprecise: Map<Text>,
        /// Arguments to test it with. Every rule must be reached by one.
        #[serde(default)]
        cases: Vec<TextOr<Case>>,
    }

    Rule {
        /// A condition on the arguments.
        when: Option<Text>,
        /// A range of SDKs, such as ">=2.25".
        sdk: Option<Text>,
        /// A range of archs, such as "<V73".
        arch: Option<Text>,
        /// An expression for the result.
        decompose: Option<Text>,
        /// One QNN op that gives the result.
        qnn: Option<QnnCall>,
        /// A message that refuses the node. `{name}` is a value.
        reject: Option<Text>,
    }

    QnnCall {
        /// The name of a QNN op.
        op: Text,
        #[serde(default)]
        inputs: Map<Text>,
        #[serde(default)]
        params: Map<Text>,
    }

    Case {
        /// The op's arguments.
        args: Text,
        /// Part of the message that the case is refused with.
        rejects: Option<Text>,
    }

    /// An op of Qualcomm's library.
    QnnOp {
        /// The name that specs call it by.
        op: Text,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// The op type that the vendor library gets, if that differs.
        vendor_name: Option<Text>,
        /// `elementwise`, `axiswise` or `fixed`.
        #[serde(default)]
        #[schemars(schema_with = "layout")]
        layout: Option<Text>,
        /// Whether the first two inputs can be swapped.
        #[serde(default)]
        commutative: bool,
        /// Its input tensors, in the vendor's order.
        inputs: Map<Input>,
        #[serde(default)]
        params: Map<Param>,
        /// By default one, named `output`.
        #[serde(default)]
        outputs: Map<Output>,
        /// Conditions that every node must pass.
        requires: Option<TextOr<Vec<Text>>>,
        /// Where this holds, the result is the first input.
        identity_when: Option<Text>,
        /// An expression for its result over other QNN ops, which the CPU reference then runs.
        meaning: Option<Text>,
        /// Rules for nodes that the HTP lacks. What it gets wrong goes in `specs/faults/`.
        #[serde(default)]
        fallback: Vec<Rule>,
        /// Quant constraints on inputs and outputs.
        #[serde(default)]
        quant: Quant,
        /// Rows of the types that the HTP runs, each perhaps with `arch`, `sdk` and `source`.
        #[serde(default)]
        #[schemars(schema_with = "support")]
        support: Vec<Map<TextOr<Vec<Text>>>>,
        /// Nodes that the rows admit, and that older SDKs are not known to run.
        #[serde(default)]
        known_from: Vec<KnownFrom>,
        /// The oldest SDK that takes a scale for each channel of a weight. Older ones get one scale.
        per_channel_from: Option<Text>,
        /// What the quantizer may do with its nodes: `fitting`, `scaling`, `blocks`, `row_scales` or `normalizing`.
        #[serde(default)]
        allows: Map<Allowance>,
        /// An expression for the steps that each element of the output takes. By default 1.
        work: Option<Text>,
        /// The ops that the HTP runs as one kernel with this one, with no rounding in between.
        #[serde(default)]
        fuses_after: Vec<Text>,
        /// Its kernel holds partial results in its output's encoding, which no reader may narrow.
        #[serde(default)]
        works_in_output: bool,
        /// For a clamp: a bool expression for the nodes that only their output's encoding clamps.
        clamps_by_encoding: Option<Text>,
        /// An expression for the significant bits that its kernel keeps in fp16. By default all 11.
        fp16_bits: Option<Text>,
        /// Arguments that no fallback replaces. Each runs on the HTP in the types of each support row.
        #[serde(default)]
        samples: Vec<Text>,
        /// Arguments that go through the compiler. Every fallback must be reached by one.
        #[serde(default)]
        cases: Vec<TextOr<QnnCase>>,
        /// Functions, records and modes for this file alone.
        #[serde(default, rename = "helpers")]
        _helpers: Vec<Definition>,
    }

    Allowance {
        /// The inputs that the technique concerns.
        #[serde(default)]
        inputs: Vec<Text>,
        /// A bool expression for the nodes that allow it. By default all.
        when: Option<Text>,
        /// The archs that allow it, such as `>=V69`. By default all.
        arch: Option<Text>,
        /// The SDKs that allow it. By default all.
        sdk: Option<Text>,
        /// For `blocks`: the sizes that the HTP gets right.
        #[serde(default)]
        sizes: Vec<u32>,
        /// For `blocks` and `scaling`: an equivalent form that allows more of it than the op does.
        form: Option<Text>,
    }

    KnownFrom {
        /// The oldest SDK that is known to run them. An older one gets a warning.
        sdk: Text,
        /// A bool expression for the nodes that it concerns. By default all.
        when: Option<Text>,
    }

    QnnCase {
        /// The op's arguments.
        args: Text,
        /// One precision, a list, or `quantized`. By default fp16.
        #[serde(default)]
        #[schemars(schema_with = "precisions")]
        precision: Option<TextOr<Vec<Text>>>,
    }

    Input {
        /// The ranks that the HTP takes: `4` or `2..=4`.
        rank: Option<Text>,
        /// An earlier input, whose dtype it must have.
        like: Option<Text>,
        #[serde(default)]
        optional: bool,
        /// It is a list of tensors.
        #[serde(default)]
        variadic: bool,
        /// The HTP takes only a constant.
        #[serde(default)]
        constant: bool,
        /// It stays as it is when the op's axes are permuted or merged.
        #[serde(default)]
        own_layout: bool,
        /// For indices: an expression for the list of sizes that they must be below, in turn.
        below: Option<Text>,
    }

    Param {
        /// bool, u32, i32, f32, "u32[]", "i32[]", "u32[][]", "i32[][]", element, shape or dtype.
        #[serde(rename = "type")]
        #[schemars(schema_with = "param_type")]
        ty: Text,
        /// `axis`, `axes` or `per_axis`.
        #[serde(default)]
        #[schemars(schema_with = "role")]
        role: Option<Text>,
        /// With `per_axis`: the item for an axis that the op leaves alone.
        untouched: Option<TextOr<Vec<Text>>>,
        /// For calls that leave it out.
        default: Option<Text>,
        /// What the vendor always gets.
        fixed: Option<Text>,
    }

    Output {
        shape: Option<Text>,
        dtype: Option<Text>,
    }

    /// A function. In a `helpers.yaml` any spec can call it, and elsewhere only those of its file.
    Helper {
        /// Its signature, such as "count(x: Tensor, axes: [int]) -> int".
        #[serde(rename = "fn")]
        signature: Text,
        doc: Option<Text>,
        /// The operator on tensors that it is the meaning of.
        operator: Option<Text>,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// In a `helpers.yaml`: it is for that file alone.
        #[serde(default)]
        local: bool,
        /// It is local, and a release gave it to every spec, so those can still call it.
        #[serde(default)]
        released: bool,
        /// An expression for the result.
        body: Text,
    }

    /// A type with named fields.
    Record {
        /// Its name and fields, such as "Window(stride: [int], groups: int)".
        record: Text,
        doc: Option<Text>,
        /// In a `helpers.yaml`: it is for that file alone.
        #[serde(default)]
        local: bool,
    }

    /// A type whose values are names, for `match`.
    Modes {
        /// Its name and modes, in the order in which PyTorch numbers them: "Padding(zeros, border)".
        modes: Text,
        doc: Option<Text>,
        /// In a `helpers.yaml`: it is for that file alone.
        #[serde(default)]
        local: bool,
    }

    /// A pattern of QNN ops, and what replaces it.
    Rewrite {
        /// Its name.
        rewrite: Text,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// Why it is worth making.
        doc: Option<Text>,
        /// Nested QNN ops, whose arguments are names to bind.
        #[serde(rename = "match")]
        pattern: Text,
        /// Named expressions for the condition and the replacement.
        #[serde(default, rename = "let")]
        lets: Map<Text>,
        /// A condition on what was bound.
        when: Option<Text>,
        /// An expression for the same value.
        replace: Text,
        /// Apply it once, after all others, and not for the CPU reference. It may then use `matched`.
        #[serde(default)]
        late: bool,
        /// Small models of ATen ops to test it with.
        #[serde(default)]
        cases: Vec<TextOr<Case>>,
    }

    /// Another way to compute a node, which the compiler tries where the HTP gets that wrong.
    Form {
        /// Its name.
        form: Text,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// What it does.
        doc: Text,
        /// Forms are tried cheapest first. By default 0.
        #[serde(default)]
        cost: u32,
        /// Nested QNN ops, whose arguments are names to bind. By default any node.
        #[serde(rename = "match")]
        pattern: Option<Text>,
        /// Named expressions for the condition and the replacement.
        #[serde(default, rename = "let")]
        lets: Map<Text>,
        /// A condition on what was bound.
        when: Option<Text>,
        /// An expression for the same value.
        replace: Option<Text>,
        /// The number of axes to run the node with.
        rank: Option<Text>,
        /// The precision to run the node at.
        #[serde(default)]
        #[schemars(schema_with = "optional_precision")]
        precision: Option<Text>,
        /// Small graphs of QNN ops to test it with.
        #[serde(default)]
        cases: Vec<Text>,
    }

    /// Something that Qualcomm's library accepts and then gets wrong.
    Fault {
        /// Its name.
        fault: Text,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// What goes wrong.
        doc: Text,
        /// The targets that have it. By default all.
        #[serde(default)]
        occurs: Vec<Targets>,
        /// Nested QNN ops, whose arguments are names to bind. By default any node.
        #[serde(rename = "match")]
        pattern: Option<Text>,
        /// Named expressions for the condition and the workaround.
        #[serde(default, rename = "let")]
        lets: Map<Text>,
        /// A condition on what was bound.
        when: Option<Text>,
        /// An expression for the same value, which the library gets right.
        workaround: Option<Text>,
        /// The name of an equivalent form that serves as the workaround.
        form: Option<Text>,
        /// Small graphs of QNN ops. On each target that has the fault, one of them shows it.
        #[serde(default)]
        reproducers: Vec<Text>,
        /// Functions, records and modes for this file alone.
        #[serde(default, rename = "helpers")]
        _helpers: Vec<Definition>,
    }

    Targets {
        /// One precision, a list, or `quantized`. By default all.
        #[serde(default)]
        #[schemars(schema_with = "precisions")]
        precision: Option<TextOr<Vec<Text>>>,
        /// A range of archs, such as "<V73".
        arch: Option<Text>,
        /// A range of SDKs, such as "<2.50".
        sdk: Option<Text>,
    }

    /// The ops that PyTorch derives from one op.
    Twins {
        #[serde(default)]
        in_place: Vec<Text>,
        #[serde(default)]
        copy: Vec<Text>,
    }

    /// A system on a chip.
    Soc {
        /// Its name, such as SM8750.
        name: Text,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        #[serde(default)]
        aliases: Vec<Text>,
        /// The id that QNN knows it by.
        soc_model: Text,
        /// One of the archs of `archs.yaml`.
        htp_arch: Text,
        vtcm_mb: Option<u32>,
        /// Whether its HTP computes in floats.
        fp16: bool,
        /// Whether the vendor's library estimates cycles for it.
        estimates_cycles: Option<bool>,
        /// The oldest QNN SDK that supports it.
        min_sdk: Option<TextOr<MinSdk>>,
        /// Where the facts come from.
        source: Option<Text>,
        /// Where sources disagree.
        note: Option<Text>,
    }

    MinSdk {
        /// A QNN SDK version.
        version: Text,
        /// `documented` (an older SDK is an error) or `oldest_tested` (a warning).
        #[serde(default)]
        #[schemars(schema_with = "basis")]
        basis: Option<Text>,
        source: Option<Text>,
    }

    /// A generation of the HTP.
    Arch {
        /// Its name, such as V73.
        name: Text,
        /// It is meant to replace the built-in one of its name.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// The oldest QNN SDK that supports it.
        min_sdk: Option<TextOr<MinSdk>>,
        /// The oldest Hexagon SDK that builds custom ops for it.
        hexagon_sdk: Option<Text>,
        /// How many graphs of one context can share their weights. Leave it out if none can.
        #[serde(default)]
        sharing_graphs: u32,
    }

    /// A release of ExecuTorch.
    ExecuTorch {
        /// Its version, such as 1.2.
        version: Text,
        /// It is meant to replace the built-in one of its version.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// The QNN version that its prebuilt packages come with.
        sdk: Text,
        /// How it reads the delegate's options and header: as 1.0, 1.1 or 1.2 does.
        #[schemars(schema_with = "delegate_layout")]
        layout: Text,
    }

    /// How large a compiled model may be.
    Limit {
        /// `graph` or `context`.
        #[schemars(schema_with = "limited")]
        of: Text,
        /// It is meant to replace the built-in one.
        #[serde(default, rename = "override")]
        overrides: bool,
        /// The limit, in MiB.
        mib: u32,
        /// The size above which there is a warning, if that is below the limit.
        warn_above_mib: Option<u32>,
        /// Where the facts come from.
        source: Option<Text>,
    }

    /// The parts of a model that have a precision of their own.
    Overrides {
        /// Where several match a node, the last counts.
        overrides: Vec<Override>,
    }

    Override {
        /// A node's name in the `.pt2`. `*` and `?` are wildcards.
        node: Option<Text>,
        /// A module's path, such as `layer1.0`, with all that is inside it.
        module: Option<Text>,
        /// An op, such as `softmax` or `aten.softmax.int`.
        op: Option<Text>,
        /// fp16, w8a8, w8a16, w16a16 or w4a16.
        #[schemars(schema_with = "precision")]
        precision: Text,
    }

    /// The products that a team ships.
    Products {
        /// A list of products, each with a `name` and a `soc`.
        products: Vec<Product>,
    }

    Product {
        /// Also the name of its output file.
        name: Text,
        /// A SoC's name or alias, or the path of its spec.
        soc: Text,
        /// The QNN SDK version that it is pinned to.
        #[serde(default, deserialize_with = "written")]
        sdk: Option<Option<Text>>,
        /// The release of ExecuTorch in its app, such as 1.2.
        #[serde(default, deserialize_with = "written")]
        executorch: Option<Option<Text>>,
        /// fp16, w8a8, w8a16, w16a16 or w4a16.
        #[serde(default)]
        #[schemars(schema_with = "optional_precision")]
        precision: Option<Text>,
        /// The Hexagon SDK version, if it has custom ops.
        hexagon_sdk: Option<Text>,
        /// How the device trades speed for power. The default is burst.
        #[serde(default)]
        #[schemars(schema_with = "performance_mode")]
        performance_mode: Option<Text>,
        /// The app gives inputs and outputs in memory that it shares with the HTP.
        #[serde(default)]
        shared_buffers: bool,
    }
}
