//! The functions that are written in Rust. They know about shapes and lists, never about one op.

use std::sync::LazyLock;

use super::Type;
use super::syntax::parse_signature;

/// How a built-in is called in generated code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rust {
    /// `b.name(…)`
    Builder(&'static str),
    /// `b.name(…)?`
    Try(&'static str),
    /// `first.name(…)`
    Method(&'static str),
    /// `path(…)`
    Function(&'static str),
    /// `first as i64`
    Truncate,
    /// The conversion of the argument to the parameter's type is all there is to do.
    Identity,
}

#[derive(Debug)]
pub(crate) struct Builtin {
    pub name: String,
    pub params: Vec<Type>,
    pub result: Type,
    pub rust: Rust,
    pub signature: &'static str,
    pub doc: &'static str,
}

/// The overloads of a name are tried in this order.
pub(crate) static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let parse = |&(signature, rust, doc): &(&'static str, Rust, &'static str)| {
        let parsed = parse_signature(signature, &generic).expect("a test parses every signature");
        let params = parsed.params.into_iter().map(|(_, ty)| ty).collect();
        Builtin { name: parsed.name.text, params, result: parsed.result, rust, signature, doc }
    };
    TABLE.iter().map(parse).collect()
});

fn generic(name: &str) -> Option<Type> {
    ["T", "U"].iter().position(|own| *own == name).map(Type::Generic)
}

use Rust::{Builder, Function, Identity, Method, Truncate, Try};

#[rustfmt::skip]
const TABLE: &[(&str, Rust, &str)] = &[
    ("shape(x: Tensor) -> [int]", Builder("shape"), "Its sizes."),
    ("rank(x: Tensor) -> int", Builder("rank"), "Its number of axes."),
    ("numel(x: Tensor) -> int", Builder("numel"), "Its number of elements."),
    ("strides(x: Tensor) -> [int]", Try("strides"), "The strides that the model records for an argument of the node. Any other tensor is refused."),
    ("storage_offset(x: Tensor) -> int", Try("storage_offset"), "Where such an argument starts in its memory."),
    ("dtype(x: Scalar) -> dtype", Method("dtype"), "`bool`, `i64` or `f32`."),
    ("dtype(x: Tensor) -> dtype", Builder("dtype"), "Its dtype."),
    ("size(x: Tensor, dim: int) -> int", Try("size"), "The size of an axis. Rank 0 counts as one axis of size 1."),
    ("wrap_dim(x: Tensor, dim: int) -> int", Try("wrap_dim"), "An axis counted from the front. Rank 0 has the axis 0."),
    ("wrap(index: int, length: int) -> int", Try("wrap"), "An index counted from the front."),
    ("broadcast(a: [int], b: [int]) -> [int]", Try("broadcast"), "The shape that two shapes broadcast to."),
    ("result_type(a: Tensor, b: Tensor) -> dtype", Builder("result_type"), "PyTorch's `result_type`."),
    ("promote(a: dtype, b: dtype) -> dtype", Method("promote"), "PyTorch's `promote_types`."),
    ("is_float(of: dtype) -> bool", Method("is_float"), "Whether it is a float dtype."),
    ("is_constant(x: Tensor) -> bool", Builder("is_constant"), "Whether it depends on no input of the model."),
    ("is_shared(x: Tensor) -> bool", Builder("is_shared"), "In a rewrite: whether more than one node or output reads it."),
    ("computed_by(x: Tensor, by: op) -> bool", Builder("computed_by"), "Whether it is the output of that QNN op."),
    ("operands(x: Tensor) -> [Tensor]", Builder("operands"), "The inputs of the node that computes it."),
    ("with_operands(x: Tensor, operands: [Tensor]) -> Tensor", Try("with_operands"), "What that node gives for other inputs."),
    ("sources(x: Tensor, through: [op]) -> [Tensor]", Builder("sources"), "It, and each tensor that reaches it through only those QNN ops. Of those alike in type, op and constancy, it gives one."),
    ("item(x: Tensor) -> Scalar", Try("item"), "The one element of a constant."),
    ("ints(x: Tensor) -> [int]", Try("ints"), "The elements of a constant."),
    ("floats(x: Tensor) -> [float]", Try("floats"), "The elements of a constant."),
    ("full(shape: [int], value: Scalar, of: dtype) -> Tensor", Try("full"), "A constant with one value."),
    ("vector(values: [int]) -> Tensor", Builder("int_vector"), "An `i64` constant of rank 1."),
    ("vector(values: [float]) -> Tensor", Builder("float_vector"), "An `f32` constant of rank 1."),
    ("unavailable(shape: [int], of: dtype, reason: str) -> Tensor", Try("unavailable"), "A result that is refused only if the model uses it."),
    ("float(x: float) -> float", Identity, "It as a float."),
    ("float(x: Scalar) -> float", Method("float"), "It as a float."),
    ("int(x: int) -> int", Identity, "Itself."),
    ("int(x: bool) -> int", Function("i64::from"), "0 or 1."),
    ("int(x: float) -> int", Truncate, "It, rounded towards zero."),
    ("int(x: Scalar) -> int", Method("int"), "It, rounded towards zero."),
    ("bool(x: Scalar) -> bool", Method("is_nonzero"), "Whether it is not zero."),
    ("min(a: int, b: int) -> int", Function("i64::min"), "The smaller."),
    ("min(a: float, b: float) -> float", Function("f64::min"), "The smaller."),
    ("max(a: int, b: int) -> int", Function("i64::max"), "The larger."),
    ("max(a: float, b: float) -> float", Function("f64::max"), "The larger."),
    ("clamp(x: int, low: int, high: int) -> int", Builder("clamp"), "`min(max(x, low), high)`."),
    ("abs(x: int) -> int", Function("i64::abs"), "Its magnitude."),
    ("abs(x: float) -> float", Function("f64::abs"), "Its magnitude."),
    ("floor(x: float) -> float", Function("f64::floor"), "It, rounded down."),
    ("ceil(x: float) -> float", Function("f64::ceil"), "It, rounded up."),
    ("single(x: float) -> float", Builder("single"), "It, rounded to `f32`, in which PyTorch does some of its index arithmetic."),
    ("sqrt(x: float) -> float", Function("f64::sqrt"), "Its square root."),
    ("ln(x: float) -> float", Function("f64::ln"), "Its natural logarithm."),
    ("exp(x: float) -> float", Function("f64::exp"), "e to that power."),
    ("sin(x: float) -> float", Function("f64::sin"), "Its sine."),
    ("pow(base: float, exponent: float) -> float", Function("f64::powf"), "The power."),
    ("is_nan(x: float) -> bool", Function("f64::is_nan"), "Whether it is NaN."),
    ("len(list: [T]) -> int", Builder("len"), "Its number of items."),
    ("is_empty(list: [T]) -> bool", Method("is_empty"), "Whether it has no items."),
    ("repeat(item: T, count: int) -> [T]", Try("repeat"), "A list of one item, so many times."),
    ("flatten(lists: [[T]]) -> [T]", Builder("flatten"), "The lists, joined."),
    ("replace(list: [T], index: int, item: T) -> [T]", Try("replace"), "It with another item at that index."),
    ("insert(list: [T], index: int, item: T) -> [T]", Try("insert"), "It with one more item, which gets that index."),
    ("remove(list: [T], index: int) -> [T]", Try("remove"), "It without the item at that index."),
    ("reversed(list: [T]) -> [T]", Builder("reversed"), "It, last item first."),
    ("sorted(list: [int]) -> [int]", Builder("sorted"), "It, ascending."),
    ("unique(list: [int]) -> [int]", Builder("unique"), "It without repeats."),
    ("contains(list: [T], item: T) -> bool", Builder("contains"), "Whether it holds the item."),
    ("position(list: [int], item: int) -> int", Try("position"), "The first index of the item."),
    ("sum(list: [int]) -> int", Builder("sum"), "The sum of its items."),
    ("product(list: [int]) -> int", Builder("product"), "The product of its items."),
    ("zip(a: [T], b: [U]) -> [(T, U)]", Try("zip"), "The pairs of two lists of one length."),
    ("enumerate(list: [T]) -> [(int, T)]", Builder("enumerate"), "Each item after its index."),
    ("map(list: [T], each: (T) -> U) -> [U]", Try("map"), "What the function gives for each item."),
    ("map(value: T?, each: (T) -> U) -> U?", Try("map_some"), "What the function gives for the value, if there is one."),
    ("filter(list: [T], keep: (T) -> bool) -> [T]", Try("filter"), "The items that pass."),
    ("fold(list: [T], start: U, step: (U, T) -> U) -> U", Try("fold"), "`start`, stepped with each item in turn."),
    ("all(list: [T], test: (T) -> bool) -> bool", Try("all"), "Whether every item passes."),
    ("any(list: [T], test: (T) -> bool) -> bool", Try("any"), "Whether some item passes."),
    ("split(text: str, separator: str) -> [str]", Builder("split"), "The pieces between the separators."),
    ("code_points(text: str) -> [int]", Builder("code_points"), "The Unicode number of each character."),
    ("is_some(value: T?) -> bool", Method("is_some"), "Whether there is a value."),
    ("is_none(value: T?) -> bool", Method("is_none"), "Whether there is none."),
    ("unwrap(value: T?) -> T", Try("unwrap"), "The value, which must be there."),
    ("unwrap_or(value: T?, otherwise: T) -> T", Method("unwrap_or"), "The value, or else the other."),
];
