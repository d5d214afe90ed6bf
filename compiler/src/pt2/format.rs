//! The parts of PyTorch's export schema (`torch/_export/serde/schema.yaml`) that the reader needs.
//! A minor version only adds to the schema, so unknown fields are skipped.

use std::collections::{BTreeMap, HashMap};

use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Error, Result, Scalar};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

const SCHEMA_MAJOR: u64 = 8;
/// The layout of a dense tensor.
const STRIDED: u32 = 7;

pub fn parse_program(json: &impl AsRef<[u8]>) -> Result<Program> {
    #[derive(Deserialize)]
    struct Versioned {
        schema_version: Version,
    }

    let program = parse::<Program>("the graph", json);
    let Version { major, minor } = match &program {
        Ok(program) => program.schema_version,
        // Another major version need not parse, and is then the better explanation.
        Err(error) => parse::<Versioned>("", json).map_err(|_| error.clone())?.schema_version,
    };
    if major != SCHEMA_MAJOR {
        return Err(Error::malformed(format!(
            "it has export schema {major}.{minor}, and only {SCHEMA_MAJOR}.x can be read"
        )));
    }
    program
}

/// serde_json refuses to nest more than 128 deep, which bounds every recursion over the result.
pub fn parse<T: DeserializeOwned>(what: &str, json: &impl AsRef<[u8]>) -> Result<T> {
    serde_json::from_slice(json.as_ref())
        .map_err(|cause| Error::malformed(format!("{what} cannot be parsed: {cause}")))
}

#[derive(Deserialize)]
pub struct Program {
    pub graph_module: GraphModule,
    /// By an expression of symbols, in Python.
    #[serde(default)]
    pub range_constraints: BTreeMap<String, Bounds>,
    /// What else export assumed of the inputs' sizes, in Python.
    #[serde(default)]
    pub guards_code: Vec<String>,
    schema_version: Version,
}

#[derive(Deserialize)]
pub struct Bounds {
    pub min_val: Option<i64>,
    pub max_val: Option<i64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Version {
    major: u64,
    minor: u64,
}

#[derive(Deserialize)]
pub struct GraphModule {
    pub graph: Graph,
    pub signature: Signature,
}

#[derive(Deserialize)]
pub struct Graph {
    pub inputs: Vec<Argument>,
    pub outputs: Vec<Argument>,
    pub nodes: Vec<Node>,
    pub tensor_values: HashMap<String, TensorMeta>,
    #[serde(default)]
    pub sym_int_values: HashMap<String, Symbolic>,
    #[serde(default)]
    pub sym_bool_values: HashMap<String, Symbolic>,
    #[serde(default)]
    pub sym_float_values: HashMap<String, Symbolic>,
}

#[derive(Deserialize)]
pub struct Node {
    /// Absent in early minor versions.
    pub name: Option<String>,
    pub target: String,
    pub inputs: Vec<NamedArgument>,
    pub outputs: Vec<Argument>,
    #[serde(default)]
    pub metadata: NodeMetadata,
}

#[derive(Default, Deserialize)]
pub struct NodeMetadata {
    pub stack_trace: Option<String>,
    pub nn_module_stack: Option<String>,
}

#[derive(Deserialize)]
pub struct NamedArgument {
    /// Empty for the positional arguments of a higher-order op.
    pub name: String,
    pub arg: Argument,
}

#[derive(Deserialize)]
pub enum Argument {
    #[serde(rename = "as_none")]
    None(IgnoredAny),
    #[serde(rename = "as_tensor")]
    Tensor(Named),
    #[serde(rename = "as_tensors")]
    Tensors(Vec<Named>),
    #[serde(rename = "as_nested_tensors")]
    TensorLists(Vec<Vec<Named>>),
    #[serde(rename = "as_optional_tensor")]
    OptionalTensor(Box<Argument>),
    #[serde(rename = "as_optional_tensors")]
    OptionalTensors(Vec<Argument>),
    #[serde(rename = "as_bool")]
    Bool(bool),
    #[serde(rename = "as_bools")]
    Bools(Vec<bool>),
    #[serde(rename = "as_int")]
    Int(i64),
    #[serde(rename = "as_ints")]
    Ints(Vec<i64>),
    #[serde(rename = "as_int_lists")]
    IntLists(Vec<Vec<i64>>),
    #[serde(rename = "as_float")]
    Float(Float),
    #[serde(rename = "as_floats")]
    Floats(Vec<Float>),
    #[serde(rename = "as_float_lists")]
    FloatLists(Vec<Vec<Float>>),
    #[serde(rename = "as_complex")]
    Complex { real: Float, imag: Float },
    #[serde(rename = "as_string")]
    Text(String),
    #[serde(rename = "as_strings")]
    Texts(Vec<String>),
    #[serde(rename = "as_sym_int", alias = "as_sym_bool", alias = "as_sym_float")]
    Symbolic(Symbolic),
    #[serde(rename = "as_sym_ints", alias = "as_sym_bools", alias = "as_sym_floats")]
    Symbolics(Vec<Symbolic>),
    #[serde(rename = "as_scalar_type")]
    ScalarType(ScalarType),
    #[serde(rename = "as_graph")]
    Graph { graph: Box<Graph> },
    #[serde(rename = "as_string_to_argument")]
    Dict(BTreeMap<String, Argument>),
    #[serde(rename = "as_device", alias = "as_layout", alias = "as_memory_format")]
    #[serde(alias = "as_operator", alias = "as_custom_obj")]
    Opaque(IgnoredAny),
}

impl Argument {
    /// The name of the one tensor or Python number that it refers to.
    pub fn name(&self) -> Option<&str> {
        if let Self::Tensor(tensor) = self { Some(&tensor.name) } else { self.symbol() }
    }

    /// The name of the Python number that it refers to.
    pub fn symbol(&self) -> Option<&str> {
        if let Self::Symbolic(Symbolic::Name(name)) = self { Some(name) } else { None }
    }

    /// As an output of a node: its results, flattened, with the name of each that is a tensor.
    pub fn results(&self) -> Vec<Option<&str>> {
        match self {
            Self::Tensor(tensor) => vec![Some(&tensor.name)],
            Self::Tensors(tensors) => tensors.iter().map(|tensor| Some(&*tensor.name)).collect(),
            Self::OptionalTensor(inner) => inner.results(),
            Self::OptionalTensors(items) => items.iter().flat_map(Self::results).collect(),
            _ => vec![None],
        }
    }
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

/// A number that may be known only when the model runs.
#[derive(Deserialize)]
pub enum Symbolic {
    #[serde(rename = "as_bool")]
    Bool(bool),
    #[serde(rename = "as_int")]
    Int(i64),
    #[serde(rename = "as_float")]
    Float(Float),
    #[serde(rename = "as_name")]
    Name(String),
    #[serde(rename = "as_expr")]
    Expression(Expression),
}

#[derive(Deserialize)]
pub struct Expression {
    /// As SymPy's `srepr` prints it.
    pub expr_str: String,
    /// Its value for the example that was exported.
    pub hint: Option<Box<Symbolic>>,
}

impl Symbolic {
    pub fn number(&self) -> Option<Scalar> {
        match *self {
            Self::Bool(value) => Some(Scalar::Bool(value)),
            Self::Int(value) => Some(Scalar::Int(value)),
            Self::Float(value) => Some(Scalar::Float(value.into())),
            Self::Name(_) | Self::Expression(_) => None,
        }
    }

    pub fn int(&self) -> Option<i64> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }
}

/// JSON has no infinity and no NaN, so those are strings.
#[derive(Clone, Copy, Deserialize)]
pub enum Float {
    Infinity,
    #[serde(rename = "-Infinity")]
    NegativeInfinity,
    NaN,
    #[serde(untagged)]
    Finite(f64),
}

impl From<Float> for f64 {
    fn from(float: Float) -> Self {
        match float {
            Float::Infinity => Self::INFINITY,
            Float::NegativeInfinity => Self::NEG_INFINITY,
            Float::NaN => Self::NAN,
            Float::Finite(value) => value,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct ScalarType(u32);

impl ScalarType {
    /// Of each part, if it is complex.
    pub fn complex_part(self) -> Option<DType> {
        [(9, DType::F16), (10, DType::F32), (11, DType::F64)]
            .into_iter()
            .find_map(|(id, part)| (id == self.0).then_some(part))
    }

    /// The dtype, or else PyTorch's name for what has none here.
    pub fn dtype(self) -> std::result::Result<DType, &'static str> {
        match self.0 {
            1 => Ok(DType::U8),
            2 => Ok(DType::I8),
            3 => Ok(DType::I16),
            4 => Ok(DType::I32),
            5 => Ok(DType::I64),
            6 => Ok(DType::F16),
            7 => Ok(DType::F32),
            8 => Ok(DType::F64),
            12 => Ok(DType::Bool),
            13 => Ok(DType::BF16),
            9..=11 => Err("complex"),
            28 => Err("uint16"),
            29..=33 => Err("float8"),
            34 => Err("uint32"),
            35 => Err("uint64"),
            _ => Err("unknown"),
        }
    }
}

#[derive(Deserialize)]
pub struct TensorMeta {
    dtype: ScalarType,
    layout: u32,
    pub sizes: Vec<Symbolic>,
    pub strides: Vec<Symbolic>,
    pub storage_offset: Symbolic,
}

impl TensorMeta {
    /// The dtype of each part of a dense complex tensor.
    pub fn complex_part(&self) -> Option<DType> {
        self.dtype.complex_part().filter(|_| self.layout == STRIDED)
    }

    /// The dtype of a dense tensor, or else a word for the kind of tensor that this is.
    pub fn dtype(&self) -> std::result::Result<DType, &'static str> {
        if self.layout == STRIDED { self.dtype.dtype() } else { Err("sparse") }
    }
}

#[derive(Deserialize)]
pub struct Signature {
    pub input_specs: Vec<InputSpec>,
    pub output_specs: Vec<OutputSpec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputSpec {
    UserInput { arg: Argument },
    ConstantInput(IgnoredAny),
    Parameter { arg: Named, parameter_name: String },
    Buffer { arg: Named, buffer_name: String },
    TensorConstant { arg: Named, tensor_constant_name: String },
    CustomObj { custom_obj_name: String },
    Token(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputSpec {
    UserOutput {
        arg: Argument,
    },
    BufferMutation {
        arg: Named,
        buffer_name: String,
    },
    ParameterMutation {
        arg: Named,
        parameter_name: String,
    },
    UserInputMutation {
        user_input_name: String,
    },
    #[serde(rename = "loss_output")]
    #[serde(alias = "gradient_to_parameter", alias = "gradient_to_user_input")]
    Training(IgnoredAny),
    Token(IgnoredAny),
}

/// The contents of `model_weights_config.json`, or of its twin for constants.
#[derive(Deserialize)]
pub struct Payloads {
    pub config: HashMap<String, Payload>,
}

#[derive(Deserialize)]
pub struct Payload {
    pub path_name: String,
    pub use_pickle: bool,
    pub tensor_meta: Option<TensorMeta>,
}
