//! Where each state lies in the arena for state, and what it starts as.
//!
//! All methods have the same arena, with room for the state of each. So an app can give them one memory.

use std::collections::HashMap;

use itertools::izip;

use super::Method;
use super::format::TENSOR_ALIGNMENT;
use crate::device::encode;
use crate::execute::require_32_bits;
use crate::{Calls, Error};

#[derive(Default)]
pub(super) struct Memory {
    /// For each method, and each of its states.
    pub cells: Vec<Vec<Cell>>,
    pub size: u64,
    /// The distinct first values, one after another.
    pub data: Vec<u8>,
    /// Where each starts, after a placeholder.
    pub starts: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub offset: u64,
    /// That of the buffer which it takes turns with.
    pub twin: Option<u64>,
    /// A position in [`Memory::starts`].
    pub first_value: u32,
}

impl Memory {
    pub fn of(methods: &[Method<'_, '_>]) -> Result<Self, Error> {
        let mut memory = Self { starts: vec![0], ..Self::default() };
        let (mut shared, mut values) = (HashMap::new(), HashMap::new());
        for Method { program, swapped, .. } in methods {
            let (model, graph, mut cells) = (program.model(), program.graph(), Vec::new());
            let calls = Calls::new(program)?;
            for ((id, at, _), first, is_swapped) in
                izip!(program.state_ends(), calls.state(), swapped)
            {
                let (name, held) = (model[id].stored_name(), &graph[graph.inputs[at]]);
                require_32_bits(name, first)?;
                let bytes = encode(held, &first.cast(held.ty.dtype)).into_owned();
                let mut reserve = || memory.reserve(bytes.len());
                let offset = if model.shared.contains(&id) {
                    *shared.entry(name).or_insert_with(&mut reserve)
                } else {
                    reserve()
                };
                let twin = is_swapped.then(reserve);
                let first_value =
                    *values.entry(bytes).or_insert_with_key(|bytes| memory.store(bytes));
                cells.push(Cell { offset, twin, first_value });
            }
            memory.cells.push(cells);
        }
        Ok(memory)
    }

    fn reserve(&mut self, bytes: usize) -> u64 {
        let end = self.size + (bytes as u64).next_multiple_of(TENSOR_ALIGNMENT);
        std::mem::replace(&mut self.size, end)
    }

    fn store(&mut self, bytes: &[u8]) -> u32 {
        self.starts.push(self.data.len() as u64);
        self.data.extend(bytes);
        self.starts.len() as u32 - 1
    }
}
