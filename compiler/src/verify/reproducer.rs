//! The nodes that the library got wrong, as a draft of a file for `specs/faults/`.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use qnnspec_graph::qnn::{Graph, Listing};
use qnnspec_graph::vocab::{DType, Soc};
use qnnspec_graph::{Arg, Array, EquivalentForm, Scalar, Tensor};

use super::bench::{self, Trial};
use super::region::Region;
use super::repair::Failure;
use crate::quantize::real_range;
use crate::{Error, Program};

/// A tensor with more elements is drawn at random in the draft.
const MOST_SPELLED: usize = 16;

/// A few nodes that show a fault of the vendor's library.
#[derive(Debug, Clone)]
pub struct Reproducer {
    /// All of the draft but its pattern and its workaround.
    head: String,
    pattern: String,
    tail: String,
    tensors: BTreeMap<String, Array>,
}

impl Reproducer {
    /// A file for `specs/faults/`. It has a workaround if repair found one.
    pub fn fault(&self) -> String {
        [&self.head, &self.pattern, &self.tail].into_iter().join("")
    }

    /// The very inputs and constants of the nodes, which the draft only imitates.
    pub fn tensors(&self) -> &BTreeMap<String, Array> {
        &self.tensors
    }

    pub(super) fn of(program: &Program, failure: &Failure<'_>, soc: &Soc) -> Result<Self, Error> {
        let (graph, target) = (&program.unquantized().graph, program.target());
        let region = Region::of(graph, &failure.suspects);
        let inputs = match failure.trial {
            Trial::Runs(sample) | Trial::IsRight(sample) => {
                bench::simulated(program, sample, &region.inputs)?
            }
            Trial::Compiles => {
                let mut random = crate::seeded::Random::new(0);
                let limits = |it: Tensor| {
                    program.graph[it]
                        .encoding
                        .as_ref()
                        .map_or([0.0, 1.0], |own| own.limits().map(f64::from))
                };
                region
                    .inputs
                    .iter()
                    .map(|&it| random.spanning(graph[it].ty.clone(), limits(it)))
                    .collect()
            }
        };
        let mut case =
            Case { graph, names: HashMap::new(), lines: Vec::new(), tensors: BTreeMap::new() };
        region
            .inputs
            .iter()
            .zip(inputs)
            .for_each(|(&tensor, array)| case.add_tensor(tensor, array));
        region.steps(graph).into_iter().try_for_each(|step| case.add_node(step))?;
        let results = region.outputs.iter().filter_map(|output| case.names.get(output)).join(", ");

        let culprit = failure.suspects.first().copied();
        let op = culprit.and_then(|it| graph.producer(it)).map_or("graph", |node| node.op.name);
        let symptom = failure.symptom.split([':', '(', '\n']).next().unwrap_or_default().trim();
        let listing = Listing::new(&region.cut_from(program), qnnspec_cpu::evaluate).to_string();
        let head = format!(
            "# On {} with SDK {} at {}, the library was given:\n#   {}\nfault: {}_draft\ndoc: The library {symptom}.\n\
             occurs:\n  - {{ precision: {}, arch: {}, sdk: {} }}\n",
            soc.name,
            target.sdk,
            target.precision,
            listing.lines().format("\n#   "),
            op.to_lowercase(),
            target.precision,
            target.arch,
            target.sdk.release(),
        );
        let lines = case.lines.iter().format("\n    ");
        Ok(Self {
            head,
            pattern: format!(
                "{}# workaround: the same value in other ops\n",
                culprit.map_or(String::new(), |it| pattern(graph, it))
            ),
            tail: format!("reproducers:\n  - |\n    {lines}\n    [{results}]\n"),
            tensors: case.tensors,
        })
    }

    pub(super) fn mended_by(&self, graph: &Graph, site: Tensor, form: &EquivalentForm) -> Self {
        Self {
            pattern: format!("{}form: {}\n", pattern(graph, site), form.pattern.name),
            ..self.clone()
        }
    }
}

/// Matches nodes of this one's op and shape.
fn pattern(graph: &Graph, tensor: Tensor) -> String {
    let Some(node) = graph.producer(tensor) else { return String::new() };
    let blanks = std::iter::repeat_n("_", node.inputs.len() + node.params.len()).format(", ");
    format!(
        "match: qnn.{}({blanks})\nwhen: shape(matched) == {:?}\n",
        node.op.name, graph[tensor].ty.shape
    )
}

/// Nodes in the language of cases.
struct Case<'g> {
    graph: &'g Graph,
    names: HashMap<Tensor, String>,
    lines: Vec<String>,
    tensors: BTreeMap<String, Array>,
}

impl Case<'_> {
    fn add_tensor(&mut self, tensor: Tensor, array: Array) {
        let (stem, maker) = match maker(&array) {
            made if self.graph[tensor].is_constant => ("c", format!("constant({made})")),
            made => ("x", made),
        };
        let name = self.define(tensor, stem, &maker);
        self.tensors.insert(name, array);
    }

    fn add_node(&mut self, step: Tensor) -> Result<(), Error> {
        let Some(node) = self.graph.producer(step) else { return Ok(()) };
        for constant in node.operands().filter(|&it| self.graph[it].is_constant) {
            if !self.names.contains_key(&constant) {
                self.add_tensor(constant, qnnspec_cpu::evaluate(self.graph, constant)?);
            }
        }
        let named = |arg: &Arg| {
            arg.map_tensors(&mut |it| self.names.get(it).map_or("_", String::as_str)).to_string()
        };
        let arguments = node.inputs.iter().chain(&node.params).map(named).join(", ");
        self.define(step, "y", &format!("qnn.{}({arguments})", node.op.name));
        Ok(())
    }

    fn define(&mut self, tensor: Tensor, stem: &str, value: &str) -> String {
        let name = format!("{stem}{}", self.names.len() + 1);
        self.lines.push(format!("let {name} = {value};"));
        self.names.insert(tensor, name.clone());
        name
    }
}

/// An expression for an array like this one.
fn maker(array: &Array) -> String {
    let (shape, dtype) = (array.shape(), array.dtype());
    let spelled = |number: Scalar| match number {
        Scalar::Float(value) => format!("{:?}", value as f32).to_lowercase(),
        whole => whole.to_string(),
    };
    let made = if array.ty().numel() <= MOST_SPELLED {
        format!("tensor([{}]).reshape({shape:?})", array.scalars().map(spelled).format(", "))
    } else if dtype.is_float() {
        let [min, max] = real_range(array);
        format!("rand({shape:?}) * {:.3e} - {:.3e}", max - min, min.abs())
    } else if dtype == DType::Bool {
        format!("randbool({shape:?})")
    } else {
        let (min, max) =
            array.scalars().map(Scalar::int).minmax().into_option().unwrap_or_default();
        format!("randint({min}, {}, {shape:?})", max + 1)
    };
    if [DType::F32, DType::I64, DType::Bool].contains(&dtype) {
        made
    } else {
        format!("({made}).to({dtype})")
    }
}
