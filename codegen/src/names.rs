//! The names that specs' names have in generated code.

use heck::{ToSnakeCase, ToUpperCamelCase};
use qnnspec_vocab::schema::Schema;

/// The types that the code of a QNN op mentions.
const PRELUDE_TYPES: &str = "Arg Arguments Bound Builder Constraint DType Entry HtpArch InputDef Interval Layout \
    Option ParamDef ParamType Port Precision QnnOp QnnOpDef Result Role Scalar SdkVersion SupportRow Tensor TensorType ToArg Vec WireType";

const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// `var_correction` for `aten::var.correction`, and `myops_swish` for `myops::swish`.
pub(crate) fn builder(schema: &Schema) -> String {
    let name = &schema.name;
    let stem = match name.strip_suffix("__") {
        Some(special) => format!("dunder_{special}"),
        None if name.ends_with('_') => format!("{name}in_place"),
        None => name.clone(),
    };
    let namespace = Some(&schema.namespace).filter(|namespace| *namespace != "aten");
    let words: Vec<&str> =
        namespace.into_iter().chain([&stem]).chain(&schema.overload).map(String::as_str).collect();
    let is_internal = stem.starts_with('_');
    unreserved(format!("{}{}", if is_internal { "_" } else { "" }, words.join("_").to_snake_case()))
}

/// The name of a helper's or a rewrite's function, or of a module.
pub(crate) fn function(name: &str) -> String {
    unreserved(name.to_snake_case())
}

/// The name of the module for a file, whose path may hold any characters.
pub(crate) fn module(path: &str) -> String {
    function(&path.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// The name of a struct, of an enum or of one of its variants.
pub(crate) fn constructor(name: &str) -> String {
    let name = name.to_upper_camel_case();
    if PRELUDE_TYPES.split(' ').any(|taken| taken == name) { name + "Op" } else { unreserved(name) }
}

/// A different Rust variable for each name of a spec. `self` is `input`, and generated code has
/// its own `b`, `call` and `applies`.
pub(crate) fn variable(name: &str, beside_self: bool) -> String {
    let snake = name.to_snake_case();
    match name {
        "self" if beside_self => "input".to_owned(),
        "b" | "call" | "applies" => format!("{name}_"),
        "input" if beside_self => "input_".to_owned(),
        // No plain name ends in `_`, and the checksum keeps `N` and `_n` apart.
        _ if snake != name => {
            let checksum =
                name.bytes().fold(0u16, |sum, byte| sum.wrapping_mul(31) ^ u16::from(byte));
            unreserved(format!("{snake}_{checksum:x}_"))
        }
        _ => unreserved(snake),
    }
}

fn unreserved(name: String) -> String {
    match name.as_str() {
        "" | "_" => format!("{name}unnamed"),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("_{name}"),
        _ if KEYWORDS.contains(&name.as_str()) => name + "_",
        _ => name,
    }
}
