//! The `Program` of ExecuTorch's `program.fbs`.
//!
//! A method's values are the model's inputs and outputs, as PyTorch has them or as codes, then its
//! state, and then what passes between its parts. The delegate binds only their bytes, so it does not
//! matter that the HTP knows them by other shapes. A state is one value for both the input and the output.

use std::collections::HashMap;
use std::ops::Range;

use itertools::{Itertools, izip};
use qnnspec_graph::qnn::Value;
use qnnspec_graph::vocab::{DType, Soc};

use super::format::*;
use super::state::{Cell, Memory};
use super::table::{Builder, Field, Table};
use super::{Method, Options, compile_spec};
use crate::Error;
use crate::device::bytes_of;
use crate::parts::Slot;

/// The runtime reserves arena 0.
const ARENA: u32 = 1;
/// Where ExecuTorch puts the buffers that methods share.
const STATE_ARENA: u32 = 2;
/// Segment 0 holds the constants, of which there are none.
const FIRST_SEGMENT: usize = 1;

pub(super) struct File<'a> {
    pub methods: &'a [Method<'a, 'a>],
    pub constants: &'a [(String, Vec<i64>)],
    pub soc: &'a Soc,
    pub options: Options,
    pub binaries: &'a [&'a [u8]],
    pub memory: &'a Memory,
    /// One for each binary, and one more if there is state.
    pub segments: &'a [Range<usize>],
}

/// A method's tables.
#[derive(Default)]
struct Plan {
    values: Vec<Table>,
    inputs: Vec<i32>,
    outputs: Vec<i32>,
    instructions: Vec<Table>,
    delegates: Vec<Table>,
    arenas: Vec<u64>,
}

impl File<'_> {
    /// The runtime requires some lists even if they are empty, and ExecuTorch's Python tools the rest.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let (mut b, mut plans) = (Builder::default(), Vec::new());
        for (method, cells) in izip!(self.methods, &self.memory.cells) {
            plans.push(
                self.plan(&mut b, method, cells)?.table(&mut b, method.program.model().method()),
            );
        }
        for (name, numbers) in self.constants {
            plans.push(Plan::returning(&mut b, numbers).table(&mut b, name));
        }
        let segment = |own: &Range<usize>| {
            b.table(&[Field::U64(own.start as u64), Field::U64(own.len() as u64)])
        };
        let segments =
            [&Range::default()].into_iter().chain(self.segments).map(segment).collect_vec();
        // The first offset is a placeholder, and tells the runtime that constants are in a segment.
        let constant_offsets = b.vector(&[0_u64]);
        let mut fields = vec![
            Field::Default, // version
            b.vector(&plans),
            b.vector::<Table>(&[]), // constant_buffer
            b.vector::<Table>(&[]), // backend_delegate_data
            b.vector(&segments),
            b.table(&[Field::U32(0), constant_offsets]).into(),
        ];
        if !self.memory.data.is_empty() {
            let starts = b.vector(&self.memory.starts);
            let mutable_data = b.table(&[Field::U32(segments.len() as u32 - 1), starts]);
            fields.push(b.vector(&[mutable_data]));
        }
        let program = b.table(&fields);
        Ok(b.finish(program, Some(FILE_IDENTIFIER)))
    }

    fn plan(
        &self,
        b: &mut Builder,
        method: &Method<'_, '_>,
        cells: &[Cell],
    ) -> Result<Plan, Error> {
        let (model, graph) = (method.program.model(), method.program.graph());
        let (mut plan, mut indices, mut arena_size) = (Plan::default(), HashMap::new(), 0);
        let mut in_arena = |held: &Value| {
            let end = arena_size + bytes_of(held).next_multiple_of(TENSOR_ALIGNMENT);
            (ARENA, std::mem::replace(&mut arena_size, end))
        };
        let inputs = izip!((0..).map(Slot::Input), model.arguments());
        for (slot, &id) in inputs.chain(izip!((0..).map(Slot::Output), model.results())) {
            let (own, held) = (&model[id], &graph[slot.tensor(graph)]);
            // The runtime would copy a shared buffer into the arena, if its tensor had a place there.
            let place = (!self.options.shared_buffers).then(|| in_arena(held));
            let index = plan.add(tensor(b, &own.name, &own.ty.shape, held, place, None)?);
            indices.insert(slot, index);
            if let Slot::Input(_) = slot { &mut plan.inputs } else { &mut plan.outputs }
                .push(index);
        }
        let mut swaps = Vec::new();
        for ((id, input, output), cell) in izip!(method.program.state_ends(), cells) {
            let (own, held) = (&model[id], &graph[graph.inputs[input]]);
            let mut add = |offset, first_value| {
                let place = Some((STATE_ARENA, offset));
                tensor(b, &own.name, &held.ty.shape, held, place, first_value)
                    .map(|it| plan.add(it))
            };
            let old = add(cell.offset, Some(cell.first_value))?;
            let twin = cell.twin.map(|offset| add(offset, None)).transpose()?;
            indices
                .extend([(Slot::Input(input), old), (Slot::Output(output), twin.unwrap_or(old))]);
            swaps.extend(twin.map(|twin| (old, twin)));
        }
        for (part, binary) in &method.parts {
            for &slot in part.outputs.iter().filter(|it| matches!(it, Slot::Between(_))) {
                let held = &graph[slot.tensor(graph)];
                let place = Some(in_arena(held));
                indices
                    .insert(slot, plan.add(tensor(b, "a cut", &held.ty.shape, held, place, None)?));
            }
            let slots = Slot::filled(&[&part.inputs[..], &part.outputs].concat(), graph);
            let arguments = b.vector(&slots.iter().map(|it| indices[it]).collect_vec());
            let call = b.table(&[Field::U32(plan.delegates.len() as u32), arguments]);
            plan.instructions.push(b.union(INSTRUCTION_DELEGATE_CALL, call));
            plan.delegates.push(self.delegate(b, method, binary));
        }
        swaps.into_iter().for_each(|(old, twin)| plan.swap(b, old, twin));
        plan.arenas = match self.memory.size {
            0 if self.options.shared_buffers && arena_size == 0 => vec![0],
            0 => vec![0, arena_size],
            state_size => vec![0, arena_size.max(TENSOR_ALIGNMENT), state_size],
        };
        Ok(plan)
    }

    fn delegate(&self, b: &mut Builder, method: &Method<'_, '_>, binary: &[u8]) -> Table {
        let is_it = |other: &[u8]| other.as_ptr() == binary.as_ptr();
        let users = self.methods.iter().filter(|it| it.parts.iter().any(|(_, own)| is_it(own)));
        let graphs = users.map(|it| it.program.model().method()).collect_vec();
        let spec = compile_spec::encode(
            self.soc,
            method.program.target().precision,
            self.options,
            &graphs,
        );
        let segment = FIRST_SEGMENT + self.binaries.iter().take_while(|it| !is_it(it)).count();
        let entry = [b.string(COMPILE_SPEC_KEY), b.vector(&spec)];
        let entry = b.table(&entry);
        let fields = [
            b.string(BACKEND_ID),
            b.table(&[Field::U8(LOCATION_SEGMENT), Field::U32(segment as u32)]).into(),
            b.vector(&[entry]),
        ];
        b.table(&fields)
    }
}

impl Plan {
    fn returning(b: &mut Builder, numbers: &[i64]) -> Self {
        let mut plan = Self { arenas: vec![0], ..Self::default() };
        for number in numbers {
            let int = b.table(&[Field::U64(number.cast_unsigned())]);
            let index = plan.add(b.union(VALUE_INT, int));
            plan.outputs.push(index);
        }
        plan
    }

    fn add(&mut self, value: Table) -> i32 {
        self.values.push(value);
        self.values.len() as i32 - 1
    }

    /// A move copies no data, and needs no kernel.
    fn swap(&mut self, b: &mut Builder, first: i32, second: i32) {
        let null = b.table(&[]);
        let spare = self.add(b.union(VALUE_NULL, null));
        for pair in [[first, spare], [second, first], [spare, second]] {
            let from_and_to = b.table(&pair.map(|it| Field::U32(it.cast_unsigned())));
            self.instructions.push(b.union(INSTRUCTION_MOVE, from_and_to));
        }
    }

    fn table(self, b: &mut Builder, name: &str) -> Table {
        let (inputs, outputs) = (b.vector(&self.inputs), b.vector(&self.outputs));
        let instructions = b.vector(&self.instructions);
        let chain = b.table(&[inputs, outputs, instructions]);
        let no_pytree = b.string("");
        let fields = [
            b.string(name),
            b.table(&[no_pytree, no_pytree]).into(),
            b.vector(&self.values),
            inputs,
            outputs,
            b.vector(&[chain]),
            b.vector::<Table>(&[]), // operators
            b.vector(&self.delegates),
            b.vector(&self.arenas),
        ];
        b.table(&fields)
    }
}

/// A contiguous tensor with the elements of `held`. `place` is an arena and an offset in it.
fn tensor(
    b: &mut Builder,
    name: &str,
    shape: &[usize],
    held: &Value,
    place: Option<(u32, u64)>,
    first_value: Option<u32>,
) -> Result<Table, Error> {
    let sizes: Result<Vec<i32>, _> = shape.iter().map(|&size| size.try_into()).collect();
    let sizes = sizes.ok().filter(|sizes| sizes.len() <= MAX_RANK).ok_or_else(|| {
        Error::Target(format!(
            "`{name}` is {}{shape:?}, but an input or output of a .pte has at most {MAX_RANK} axes, \
             each below 2^31",
            held.ty.dtype
        ))
    })?;
    let dim_order: Vec<u8> = (0..).take(sizes.len()).collect();
    let fields = [
        Field::U8(match &held.encoding {
            Some(encoding) if encoding.bits > 8 => SCALAR_TYPE_U16,
            Some(_) => scalar_type(DType::U8),
            None => scalar_type(held.ty.dtype),
        }),
        Field::Default, // storage_offset
        b.vector(&sizes),
        b.vector(&dim_order),
        Field::Default, // requires_grad
        first_value.map_or(Field::Default, Field::U32),
        place.map_or(Field::Default, |(arena, at)| {
            b.table(&[arena, at as u32, (at >> 32) as u32].map(Field::U32)).into()
        }),
    ];
    let tensor = b.table(&fields);
    Ok(b.union(VALUE_TENSOR, tensor))
}
