//! Gives a dynamic export the sizes of one shape, if its own constraints allow those.

use std::collections::HashMap;
use std::str::FromStr;

use itertools::Itertools;
use qnnspec_graph::vocab::{ParseError, closest};
use qnnspec_graph::{Error, Result, Scalar, aten};

use super::format::{Argument, Float, Graph, InputSpec, Program, Symbolic};
use super::formula::evaluate;

/// The sizes of some inputs, and the name of the method that takes them.
///
/// As text it is `NAME:INPUT=1x32,OTHER=1x32`. An input whose sizes follow from others' can be left out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    pub name: String,
    /// An input that is a Python number has one size, which is its value.
    pub inputs: Vec<(String, Vec<i64>)>,
}

impl FromStr for Shape {
    type Err = ParseError;

    fn from_str(text: &str) -> std::result::Result<Self, ParseError> {
        let input = |entry: &str| {
            let (name, sizes) = entry.split_once('=')?;
            let size = |size: &str| size.trim().parse::<u32>().ok().map(i64::from);
            Some((
                name.trim().to_owned(),
                sizes.split(['x', 'X']).map(size).collect::<Option<_>>()?,
            ))
        };
        let shape = text.split_once(':').and_then(|(name, inputs)| {
            let inputs: Vec<_> = inputs.split(',').map(input).collect::<Option<_>>()?;
            let is_unique = inputs.iter().map(|(name, _)| name).all_unique();
            is_unique.then(|| Self { name: name.trim().to_owned(), inputs })
        });
        shape.ok_or_else(|| ParseError::new(text, "a shape (NAME:INPUT=1x32,OTHER=1x32)"))
    }
}

type Symbols = HashMap<String, i64>;

/// An input of the model. A number has no strides, and its value is its one size.
struct Input<'f> {
    name: &'f str,
    sizes: &'f [Symbolic],
    strides: &'f [Symbolic],
}

/// Replaces each expression of the inputs' sizes with its value. Says whether there were any.
pub fn fix(program: &mut Program, shape: Option<&Shape>) -> Result<bool> {
    let inputs = inputs_of(program);
    let dynamic = inputs.iter().filter(|it| it.sizes.iter().any(|size| size.int().is_none()));
    let dynamic = dynamic.collect_vec();
    let Some(shape) = shape else {
        return if dynamic.is_empty() { Ok(false) } else { Err(needs_shape(&dynamic)) };
    };
    let within = |mut error: Error| {
        error.message = format!("shape `{}`: {error}", shape.name);
        error
    };
    let symbols = solve(&inputs, shape).map_err(within)?;
    check_bounds(program, &inputs, &symbols).map_err(within)?;
    check_guards(program, &inputs, &symbols).map_err(within)?;
    let is_dynamic = !dynamic.is_empty();
    substitute(&mut program.graph_module.graph, &symbols);
    Ok(is_dynamic)
}

fn inputs_of(program: &Program) -> Vec<Input<'_>> {
    let graph = &program.graph_module.graph;
    let specs = program.graph_module.signature.input_specs.iter();
    let names = specs.filter_map(|spec| match spec {
        InputSpec::UserInput { arg } => arg.name(),
        _ => None,
    });
    let input = |name| match graph.tensor_values.get(name) {
        Some(meta) => Some(Input { name, sizes: &meta.sizes, strides: &meta.strides }),
        None => {
            let sizes = std::slice::from_ref(graph.sym_int_values.get(name)?);
            Some(Input { name, sizes, strides: &[] })
        }
    };
    names.filter_map(input).collect()
}

fn needs_shape(dynamic: &[&Input<'_>]) -> Error {
    let example = |size: &Symbolic| match size {
        Symbolic::Expression(own) => own.hint.as_deref()?.int(),
        known => known.int(),
    };
    let sizes = |input: &Input<'_>| {
        input
            .sizes
            .iter()
            .map(|it| example(it).map_or("N".to_owned(), |it| it.to_string()))
            .join("x")
    };
    Error::unsupported(format!(
        "input `{}` is dynamic, and the HTP needs static shapes; add `--shape {}:{}`, \
         once for each shape that you need, or call torch.export.export without `dynamic_shapes`",
        dynamic[0].name,
        aten::Graph::DEFAULT_METHOD,
        dynamic.iter().map(|it| format!("{}={}", it.name, sizes(it))).join(","),
    ))
}

fn value_of(size: &Symbolic, symbol: &dyn Fn(&str) -> Option<i64>) -> Option<Scalar> {
    match size {
        Symbolic::Expression(own) => evaluate(&own.expr_str, &|path| symbol(path.first()?)),
        known => known.number(),
    }
}

fn size_of(size: &Symbolic, symbols: &Symbols) -> Option<i64> {
    value_of(size, &|name| symbols.get(name).copied()).map(Scalar::int)
}

/// An input's size is a symbol, or a multiple of one and then a constant.
fn solve(inputs: &[Input<'_>], shape: &Shape) -> Result<Symbols> {
    let mut symbols = Symbols::new();
    for (name, given) in &shape.inputs {
        let input = inputs.iter().find(|it| it.name == name).ok_or_else(|| {
            let near = closest(name, inputs.iter().map(|it| it.name));
            let hint = near.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
            Error::malformed(format!("the model has no input `{name}`{hint}"))
        })?;
        if input.sizes.len() != given.len() {
            let (wanted, given) = (input.sizes.len(), given.len());
            return Err(Error::malformed(format!("`{name}` has {wanted} sizes, not {given}")));
        }
        for (axis, (size, &given)) in input.sizes.iter().zip(given).enumerate() {
            let wrong = |why: String| {
                Error::malformed(format!("axis {axis} of `{name}` cannot be {given}: {why}"))
            };
            if size_of(size, &symbols).is_none() {
                let found = solved(size, given, &symbols);
                symbols.extend([found.ok_or_else(|| {
                    wrong("the export ties it to a multiple of another size".into())
                })?]);
            }
            match size_of(size, &symbols) {
                Some(own) if own != given && size.int().is_some() => {
                    return Err(wrong(format!("the export fixes it at {own}")));
                }
                Some(own) if own != given => {
                    return Err(wrong(format!("the sizes before it make it {own}")));
                }
                _ => {}
            }
        }
    }
    let open = inputs.iter().find(|it| it.sizes.iter().any(|it| size_of(it, &symbols).is_none()));
    open.map_or(Ok(symbols), |it| {
        Err(Error::malformed(format!("`{}` is dynamic too, and needs its sizes", it.name)))
    })
}

/// The one unknown symbol of `size`, and its value if that is to be `given`.
fn solved(size: &Symbolic, given: i64, symbols: &Symbols) -> Option<(String, i64)> {
    let unknown = std::cell::OnceCell::new();
    let at = |value: i64| {
        let guess = |name: &str| (unknown.get_or_init(|| name.to_owned()) == name).then_some(value);
        value_of(size, &|name| symbols.get(name).copied().or_else(|| guess(name))).map(Scalar::int)
    };
    let offset = at(0)?;
    let value = given.checked_sub(offset)?.checked_div(at(1)?.checked_sub(offset)?)?;
    (at(value)? == given).then_some((unknown.get()?.clone(), value))
}

fn check_bounds(program: &Program, inputs: &[Input<'_>], symbols: &Symbols) -> Result<()> {
    for (text, bounds) in &program.range_constraints {
        let symbol = |path: &[String]| symbols.get(path.first()?).copied();
        let Some(value) = evaluate(text, &symbol).map(Scalar::int) else { continue };
        let limit = match (bounds.min_val, bounds.max_val) {
            (Some(least), _) if value < least => format!("at least {least}"),
            (_, Some(most)) if value > most => format!("at most {most}"),
            _ => continue,
        };
        let axes =
            inputs.iter().flat_map(|it| it.sizes.iter().enumerate().map(move |own| (it.name, own)));
        let mut axes = axes
            .filter(|(_, (_, size))| size.int().is_none() && size_of(size, symbols) == Some(value));
        let what = axes
            .next()
            .map_or(format!("`{text}`"), |(name, (axis, _))| format!("axis {axis} of `{name}`"));
        return Err(Error::malformed(format!("{what} is {value}, and the export allows {limit}")));
    }
    Ok(())
}

fn check_guards(program: &Program, inputs: &[Input<'_>], symbols: &Symbols) -> Result<()> {
    for guard in &program.guards_code {
        match evaluate(guard, &|path| measure(path, inputs, symbols)) {
            Some(holds) if holds.is_nonzero() => {}
            Some(_) => return Err(Error::malformed(format!("the export holds only if {guard}"))),
            None => {
                return Err(Error::unsupported(format!(
                    "the export holds only if {guard}, which cannot be checked; export this shape by itself"
                )));
            }
        }
    }
    Ok(())
}

/// The value of a path such as `L['x'].size()[1]`.
fn measure(path: &[String], inputs: &[Input<'_>], symbols: &Symbols) -> Option<i64> {
    let path = path.iter().skip(1).map(String::as_str).collect_vec();
    let size = match &path[..] {
        [keys @ .., "size", axis] => named(keys, inputs)?.sizes.get(axis.parse::<usize>().ok()?),
        [keys @ .., "stride", axis] => {
            named(keys, inputs)?.strides.get(axis.parse::<usize>().ok()?)
        }
        [_, .., "storage_offset"] => return Some(0),
        keys => named(keys, inputs)?.sizes.first(),
    };
    size_of(size?, symbols)
}

/// Export names an input by the keys that lead to it. Those of `**kwargs`, and of its own wrappers, are left out.
fn named<'a, 'f>(keys: &[&str], inputs: &'a [Input<'f>]) -> Option<&'a Input<'f>> {
    let by_name = (0..keys.len()).find_map(|skipped| {
        let name = keys[skipped..]
            .join("_")
            .to_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        inputs.iter().find(|it| it.name == name)
    });
    by_name.or_else(|| match keys {
        ["flat_args", position] => inputs.get(position.parse::<usize>().ok()?),
        _ => None,
    })
}

/// An expression of a tensor's data stays, and is refused where it is needed.
fn substitute(graph: &mut Graph, symbols: &Symbols) {
    let metas = graph.tensor_values.values_mut();
    let sizes = metas
        .flat_map(|it| it.sizes.iter_mut().chain(&mut it.strides).chain([&mut it.storage_offset]));
    let numbers =
        [&mut graph.sym_int_values, &mut graph.sym_bool_values, &mut graph.sym_float_values];
    for symbolic in sizes.chain(numbers.into_iter().flat_map(HashMap::values_mut)) {
        match value_of(symbolic, &|name| symbols.get(name).copied()) {
            Some(Scalar::Bool(value)) => *symbolic = Symbolic::Bool(value),
            Some(Scalar::Int(value)) => *symbolic = Symbolic::Int(value),
            Some(Scalar::Float(value)) => *symbolic = Symbolic::Float(Float::Finite(value)),
            None => {}
        }
    }
    for input in graph.nodes.iter_mut().flat_map(|node| &mut node.inputs) {
        if let Argument::Graph { graph } = &mut input.arg {
            substitute(graph, symbols);
        }
    }
}
