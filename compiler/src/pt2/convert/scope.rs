//! What the names in one serialized graph stand for, and the arguments that use them.

use std::collections::HashMap;

use qnnspec_graph::aten::{self, Memory, ValueId};
use qnnspec_graph::vocab::DType;
use qnnspec_graph::{Arg, Error, Result, Scalar, TensorType};

use super::data_dependent;
use crate::pt2::format::{self, Argument, Float, Named, Symbolic};

pub struct Scope<'f> {
    pub graph: &'f format::Graph,
    /// It goes before each name in the model, since the branches of a `cond` use the same ones.
    pub prefix: String,
    bindings: HashMap<&'f str, Binding<'f>>,
}

/// A tensor of the file, as values of the model.
#[derive(Clone, Copy)]
pub struct Parts {
    pub real: ValueId,
    pub imaginary: Option<ValueId>,
}

impl Parts {
    pub fn all(self) -> impl Iterator<Item = ValueId> {
        [self.real].into_iter().chain(self.imaginary)
    }
}

#[derive(Clone, Copy)]
pub enum Binding<'f> {
    /// `foreign_kind` says what it is, such as `float8`, if no dtype here describes it.
    Tensor {
        parts: Parts,
        foreign_kind: Option<&'static str>,
    },
    Number(Scalar),
    /// A Python number that this node took from a tensor's data, or one computed from that.
    Dynamic(&'f format::Node),
}

impl<'f> Scope<'f> {
    pub fn new(graph: &'f format::Graph, prefix: String) -> Self {
        Self { graph, prefix, bindings: HashMap::new() }
    }

    /// Adds the tensor `name` to `model`, with the type that the file records for it.
    pub fn define(
        &mut self,
        model: &mut aten::Graph,
        name: &'f str,
        if_dynamic: impl FnOnce() -> Error,
    ) -> Result<Parts> {
        let meta = self.graph.tensor_values.get(name);
        let meta =
            meta.ok_or_else(|| Error::malformed(format!("`{name}` has no recorded type")))?;
        let ints = |list: &[Symbolic]| list.iter().map(Symbolic::int).collect::<Option<Vec<_>>>();
        let shape = ints(&meta.sizes).ok_or_else(if_dynamic)?;
        // The stand-in dtype is never computed with: each node that touches the tensor is refused.
        let ty = TensorType::new(
            meta.dtype().ok().or(meta.complex_part()).unwrap_or(DType::F32),
            &shape,
        );
        let ty = ty.map_err(|mut error| {
            error.message = format!("`{name}`: {error}");
            error
        })?;

        let mut value = aten::Value::new(format!("{}{name}", self.prefix), ty);
        let strides = ints(&meta.strides).filter(|strides| strides.len() == shape.len());
        value.memory = strides
            .zip(meta.storage_offset.int())
            .map(|(strides, offset)| Memory { strides, offset });
        let mut part = |suffix: &str| {
            model.add_value(aten::Value { name: value.name.clone() + suffix, ..value.clone() })
        };
        // Neither part has the name of the whole, so that neither is compared with that.
        let parts = match meta.complex_part() {
            Some(_) => Parts { real: part(".real"), imaginary: Some(part(".imag")) },
            None => Parts { real: part(""), imaginary: None },
        };
        self.bind(name, Binding::Tensor { parts, foreign_kind: self.foreign_kind(name) })?;
        Ok(parts)
    }

    pub fn bind(&mut self, name: &'f str, binding: Binding<'f>) -> Result<()> {
        match self.bindings.insert(name, binding) {
            None => Ok(()),
            Some(_) => Err(Error::malformed(format!("`{name}` is defined twice"))),
        }
    }

    /// Makes the name in `own` stand for what `theirs` is in `other`.
    pub fn import(
        &mut self,
        own: &'f Argument,
        other: &Self,
        theirs: &Argument,
        user: &str,
    ) -> Result<()> {
        let Some(name) = own.name() else { return Ok(()) };
        let binding = match theirs.name() {
            Some(theirs) => other.lookup(theirs, user)?,
            None => {
                let number = Operands::of(other, user).convert(theirs)?.as_number();
                let mismatch = || Error::malformed(format!("{user} has no value for `{name}`"));
                Binding::Number(number.ok_or_else(mismatch)?)
            }
        };
        self.bind(name, binding)
    }

    pub fn foreign_kind(&self, name: &str) -> Option<&'static str> {
        self.graph.tensor_values.get(name).filter(|it| it.complex_part().is_none())?.dtype().err()
    }

    /// The value of a Python number, if export knew it.
    pub fn recorded_number(&self, name: &str) -> Option<Scalar> {
        let format::Graph { sym_int_values, sym_bool_values, sym_float_values, .. } = self.graph;
        let tables = [sym_int_values, sym_bool_values, sym_float_values];
        tables.iter().find_map(|table| table.get(name))?.number()
    }

    pub fn lookup(&self, name: &str, user: &str) -> Result<Binding<'f>> {
        let undefined = || Error::malformed(format!("{user} uses `{name}`, which is not defined"));
        self.bindings.get(name).copied().ok_or_else(undefined)
    }
}

/// Converts the arguments of one node, and notes what stands in the way of compiling it.
pub struct Operands<'s, 'f> {
    scope: &'s Scope<'f>,
    user: &'s str,
    pub foreign_kind: Option<&'static str>,
    /// The origin of a number that is not known until the model runs.
    pub dynamic: Option<&'f format::Node>,
    /// Some tensor, number or dtype is complex.
    pub is_complex: bool,
    /// Each tensor and number stands for its imaginary part, and is `None` if it has none.
    takes_imaginary: bool,
}

impl<'s, 'f> Operands<'s, 'f> {
    pub fn of(scope: &'s Scope<'f>, user: &'s str) -> Self {
        Self {
            scope,
            user,
            foreign_kind: None,
            dynamic: None,
            is_complex: false,
            takes_imaginary: false,
        }
    }

    /// The imaginary parts in `argument`, if it has any. [`Operands::convert`] gives the real ones.
    pub fn imaginary(&self, argument: &Argument) -> Result<Option<Arg<ValueId>>> {
        let mut parts = Self { takes_imaginary: true, ..Self::of(self.scope, self.user) };
        let converted = parts.convert(argument)?;
        Ok((parts.is_complex && !matches!(converted, Arg::DType(_))).then_some(converted))
    }

    pub fn convert(&mut self, argument: &Argument) -> Result<Arg<ValueId>> {
        let int = |&int: &i64| Ok(Arg::int(int));
        let float = |&float: &Float| Ok(Arg::Number(Scalar::Float(float.into())));
        let boolean = |&boolean: &bool| Ok(Arg::Number(Scalar::Bool(boolean)));
        let text = |text: &String| Ok(Arg::Str(text.clone()));
        match argument {
            Argument::None(_) => Ok(Arg::None),
            Argument::Tensor(tensor) => self.named(&tensor.name),
            Argument::Tensors(tensors) => self.tensors(tensors),
            Argument::TensorLists(lists) => list(lists, |tensors| self.tensors(tensors)),
            Argument::OptionalTensor(inner) => self.convert(inner),
            Argument::OptionalTensors(items) => list(items, |item| self.convert(item)),
            Argument::Bool(value) => boolean(value),
            Argument::Bools(values) => list(values, boolean),
            Argument::Int(value) => int(value),
            Argument::Ints(values) => list(values, int),
            Argument::IntLists(lists) => list(lists, |values| list(values, int)),
            Argument::Float(value) => float(value),
            Argument::Floats(values) => list(values, float),
            Argument::FloatLists(lists) => list(lists, |values| list(values, float)),
            Argument::Complex { real, imag } => {
                self.is_complex = true;
                float(if self.takes_imaginary { imag } else { real })
            }
            Argument::Text(value) => text(value),
            Argument::Texts(values) => list(values, text),
            Argument::Symbolic(number) => self.symbolic(number),
            Argument::Symbolics(numbers) => list(numbers, |number| self.symbolic(number)),
            Argument::ScalarType(ty) => {
                self.is_complex |= ty.complex_part().is_some();
                Ok(ty
                    .complex_part()
                    .map_or(ty.dtype(), Ok)
                    .map_or_else(|kind| self.foreign(kind), Arg::DType))
            }
            // Only higher-order ops take one, and all that matters of it is the tensors in it.
            Argument::Dict(entries) => list(entries.values(), |item| self.convert(item)),
            Argument::Graph { .. } | Argument::Opaque(_) => Ok(Arg::Opaque),
        }
    }

    pub fn require_static(&self) -> Result<()> {
        self.dynamic.map_or(Ok(()), |origin| {
            let problem = format!("turns a tensor's data into a Python number for {}", self.user);
            Err(data_dependent(origin, &problem))
        })
    }

    fn tensors(&mut self, tensors: &[Named]) -> Result<Arg<ValueId>> {
        list(tensors, |tensor| self.named(&tensor.name))
    }

    fn symbolic(&mut self, number: &Symbolic) -> Result<Arg<ValueId>> {
        match number {
            Symbolic::Name(name) => self.named(name),
            known => known.number().map(Arg::Number).ok_or_else(|| {
                Error::malformed(format!("{} has an expression for an argument", self.user))
            }),
        }
    }

    fn named(&mut self, name: &str) -> Result<Arg<ValueId>> {
        Ok(match self.scope.lookup(name, self.user)? {
            Binding::Tensor { parts, foreign_kind } => {
                self.foreign_kind = self.foreign_kind.or(foreign_kind);
                self.is_complex |= parts.imaginary.is_some();
                let part = if self.takes_imaginary { parts.imaginary } else { Some(parts.real) };
                part.map_or(Arg::None, Arg::Tensor)
            }
            Binding::Number(number) => Arg::Number(number),
            Binding::Dynamic(origin) => {
                self.dynamic.get_or_insert(origin);
                Arg::Opaque
            }
        })
    }

    fn foreign(&mut self, kind: &'static str) -> Arg<ValueId> {
        self.foreign_kind.get_or_insert(kind);
        Arg::Opaque
    }
}

fn list<T>(
    items: impl IntoIterator<Item = T>,
    convert: impl FnMut(T) -> Result<Arg<ValueId>>,
) -> Result<Arg<ValueId>> {
    items.into_iter().map(convert).collect::<Result<_>>().map(Arg::List)
}
