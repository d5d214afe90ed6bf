//! The schema of an op that has no spec, for its author to start from.

use itertools::Itertools;
use qnnspec_graph::aten::Node;
use qnnspec_graph::{Arg, Scalar};

/// PyTorch's own ops, one on each line.
const SCHEMAS: &str = include_str!("../schemas.txt");

/// What to do about `node`, whose op has no spec.
pub(crate) fn advice(node: &Node) -> String {
    let name = node.op.trim_end_matches(".default").replacen('.', "::", 1);
    let known = SCHEMAS
        .lines()
        .find(|line| line.strip_prefix(&name).is_some_and(|rest| rest.starts_with('(')));
    let schema = match known {
        Some(schema) => format!("its schema is\n          {schema}"),
        None => format!(
            "the model calls it as\n          {name}{}\n        and `print(torch.ops.{}._schema)` gives its whole schema",
            as_called(node),
            node.op
        ),
    };
    format!(
        "{schema}\n        write its spec in DIR/ops/<family>/<name>.yaml, test that with `qnnspec try --extra-specs DIR`,\n        \
         and pass `--extra-specs DIR` here too (see docs/add-an-op.md)"
    )
}

/// A `.pt2` has neither the defaults of a custom op, nor the arguments that were left at them.
fn as_called(node: &Node) -> String {
    let arguments = node.args.iter().map(|(name, arg)| format!("{} {name}", type_of(arg)));
    let results = match node.results.len() {
        1 => "Tensor".to_owned(),
        count => format!("({})", vec!["Tensor"; count].join(", ")),
    };
    format!("({}) -> {results}", arguments.format(", "))
}

fn type_of<T>(arg: &Arg<T>) -> String {
    let name = match arg {
        Arg::Tensor(_) => "Tensor",
        Arg::None => "Tensor?",
        Arg::Number(Scalar::Bool(_)) => "bool",
        Arg::Number(Scalar::Int(_)) => "SymInt",
        Arg::Number(Scalar::Float(_)) => "float",
        Arg::Str(_) => "str",
        Arg::DType(_) => "ScalarType",
        Arg::Opaque => "Device",
        Arg::List(items) => return items.first().map_or("SymInt".to_owned(), type_of) + "[]",
    };
    name.to_owned()
}
