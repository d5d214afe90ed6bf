//! Reads the methods of any `.pte`, and finds the context binaries that they call.

use std::cell::Cell;

use itertools::Itertools;
use qnnspec_graph::vocab::{DType, HtpArch};

use super::table::{self, Broken, Table, Tables, number};
use crate::fit::BuiltFor;
use crate::pte::format::*;

/// Tables can share their contents, so a small file could list far more than it holds.
const MOST_ITEMS: usize = 1 << 22;
const MOST_NAME_BYTES: usize = 1024;

pub struct Method<'b> {
    pub name: String,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    /// The arguments of its calls that the file has a first value for, with that.
    pub state: Vec<(Value, &'b [u8])>,
    pub calls: Vec<Call<'b>>,
    /// The instructions that do not call the HTP, or merely move a value.
    pub other_steps: usize,
}

pub struct Value {
    pub index: usize,
    /// `None` for what is not a tensor, as is `dtype`.
    pub shape: Option<Vec<usize>>,
    pub dtype: Option<&'static str>,
}

/// One call of the QNN delegate.
pub struct Call<'b> {
    pub binary: &'b [u8],
    /// What its compile spec says.
    pub built_for: BuiltFor,
    /// The indices of its inputs, and then of its outputs.
    pub arguments: Vec<usize>,
}

pub enum Error {
    Broken,
    CutShort { needed: u64 },
    NoContextBinary,
}

impl From<Broken> for Error {
    fn from(_: Broken) -> Self {
        Self::Broken
    }
}

pub fn is_program(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(FILE_IDENTIFIER.as_bytes())
}

pub fn methods(bytes: &[u8]) -> Result<Vec<Method<'_>>, Error> {
    let has_segments = bytes.get(8..12) == Some(EXTENDED_HEADER);
    let segments_start = if has_segments { number::<8>(bytes, 24)? } else { 0 };
    if segments_start > bytes.len() as u64 {
        return Err(Error::CutShort { needed: segments_start });
    }
    let root = Table::root(bytes)?;
    let (inline, segments) = (root.tables(3)?, root.tables(4)?);
    let reader = Reader {
        bytes,
        inline,
        segments,
        mutable_data: root.tables(6)?,
        segments_start,
        items: Cell::new(0),
    };
    (0..segments.len).try_for_each(|index| reader.segment(index).map(drop))?;
    root.tables(1)?.iter().map(|plan| reader.method(plan?)).collect()
}

struct Reader<'b> {
    bytes: &'b [u8],
    inline: Tables<'b>,
    segments: Tables<'b>,
    mutable_data: Tables<'b>,
    segments_start: u64,
    items: Cell<usize>,
}

impl<'b> Reader<'b> {
    fn method(&self, plan: Table<'b>) -> Result<Method<'b>, Error> {
        let (name, values, delegates) = (plan.bytes(0)?, plan.tables(2)?, plan.tables(7)?);
        self.count(name.len() + 1)?;
        let name =
            str::from_utf8(name).ok().filter(|it| it.len() <= MOST_NAME_BYTES).ok_or(Broken)?;
        let ends = |field| -> table::Result<Vec<Value>> {
            self.indices(plan, field)?.into_iter().map(|index| value(values, index)).collect()
        };
        let (inputs, outputs) = (ends(3)?, ends(4)?);
        let mut method = Method {
            name: name.into(),
            inputs,
            outputs,
            state: vec![],
            calls: vec![],
            other_steps: 0,
        };
        for chain in plan.tables(5)?.iter() {
            let instructions = chain?.tables(2)?;
            self.count(instructions.len + 1)?;
            for instruction in instructions.iter() {
                let instruction = instruction?;
                match self.call(instruction, delegates)? {
                    Some(call) => method.calls.push(call),
                    None if member(instruction, INSTRUCTION_MOVE)?.is_some() => {}
                    None => method.other_steps += 1,
                }
            }
        }
        for &index in method.calls.iter().flat_map(|it| &it.arguments).unique() {
            if let Some(first) = self.first_value(values.get(index)?)? {
                method.state.push((value(values, index)?, first));
            }
        }
        Ok(method)
    }

    /// The data from the start of a planned tensor's first value on, if it has one.
    fn first_value(&self, value: Table<'b>) -> Result<Option<&'b [u8]>, Error> {
        let Some(tensor) = member(value, VALUE_TENSOR)? else { return Ok(None) };
        let position = tensor.number::<4>(5)? as usize;
        if position == 0 || tensor.table(6)?.is_none() || self.mutable_data.len == 0 {
            return Ok(None);
        }
        let list = self.mutable_data.get(0)?;
        let start = list.item::<8>(1, position)? as usize;
        Ok(Some(self.segment(list.number::<4>(0)? as usize)?.get(start..).ok_or(Broken)?))
    }

    fn call(
        &self,
        instruction: Table<'b>,
        delegates: Tables<'b>,
    ) -> Result<Option<Call<'b>>, Error> {
        let Some(call) = member(instruction, INSTRUCTION_DELEGATE_CALL)? else { return Ok(None) };
        let delegate = delegates.get(call.number::<4>(0)? as usize)?;
        if delegate.bytes(0)? != BACKEND_ID.as_bytes() {
            return Ok(None);
        }
        let place = delegate.table(1)?.ok_or(Broken)?;
        let index = place.number::<4>(1)? as usize;
        let blob = match place.number::<1>(0)? == u64::from(LOCATION_SEGMENT) {
            true => self.segment(index)?,
            false => self.inline.get(index)?.bytes(0)?,
        };
        let (mut built_for, specs) = (BuiltFor::default(), delegate.tables(2)?);
        self.count(specs.len)?;
        for spec in specs.iter() {
            let spec = spec?;
            if spec.bytes(0)? == COMPILE_SPEC_KEY.as_bytes() {
                built_for = stated_target(Table::root(spec.bytes(1)?)?)?;
            }
        }
        Ok(Some(Call {
            binary: context_binary(blob)?,
            built_for,
            arguments: self.indices(call, 1)?,
        }))
    }

    fn segment(&self, index: usize) -> Result<&'b [u8], Error> {
        let segment = self.segments.get(index)?;
        let start = self.segments_start.checked_add(segment.number::<8>(0)?).ok_or(Broken)?;
        let needed = start.checked_add(segment.number::<8>(1)?).ok_or(Broken)?;
        self.bytes.get(start as usize..needed as usize).ok_or(Error::CutShort { needed })
    }

    fn indices(&self, table: Table<'b>, field: usize) -> table::Result<Vec<usize>> {
        let indices = table.indices(field, MOST_ITEMS)?;
        self.count(indices.len()).map(|()| indices)
    }

    fn count(&self, items: usize) -> table::Result<()> {
        self.items.set(self.items.get() + items);
        if self.items.get() <= MOST_ITEMS { Ok(()) } else { Err(Broken) }
    }
}

/// The value of a table whose one field is a union, if it is of that member.
fn member(union: Table<'_>, member: u8) -> table::Result<Option<Table<'_>>> {
    if union.number::<1>(0)? == u64::from(member) { union.table(1) } else { Ok(None) }
}

fn value(values: Tables<'_>, index: usize) -> table::Result<Value> {
    let Some(tensor) = member(values.get(index)?, VALUE_TENSOR)? else {
        return Ok(Value { index, shape: None, dtype: None });
    };
    let code = tensor.number::<1>(0)? as u8;
    let known = DType::ALL.iter().find(|&&dtype| scalar_type(dtype) == code).map(|it| it.name());
    let dtype = known.or((code == SCALAR_TYPE_U16).then_some("u16"));
    Ok(Value { index, shape: Some(tensor.indices(2, MAX_RANK)?), dtype })
}

/// These fields have kept their places in every release.
fn stated_target(options: Table<'_>) -> table::Result<BuiltFor> {
    fn stated(table: Option<Table<'_>>, field: usize) -> table::Result<Option<u32>> {
        Ok(table.map(|it| it.number::<4>(field)).transpose()?.map(|number| number as u32))
    }
    let inner = |field| options.table(field)?.map_or(Ok(None), |outer| outer.table(1));
    let (soc, htp_info, htp_options) = (options.table(0)?, inner(0)?, inner(1)?);
    let known = |number: Option<u32>| number.filter(|&number| number > 0);
    Ok(BuiltFor {
        soc_model: known(stated(soc, 0)?),
        arch: known(stated(htp_info, 0)?).map(HtpArch),
        vtcm_mb: known(stated(htp_info, 1)?),
        fp16: stated(htp_options, 2)?.map(|precision| precision == PRECISION_FP16),
        sdk: None,
    })
}

/// A release before the header came in wrote the binary bare.
fn context_binary(blob: &[u8]) -> Result<&[u8], Error> {
    if number::<4>(blob, 0).map_err(|_| Error::NoContextBinary)? != u64::from(DELEGATE_MAGIC) {
        return Ok(blob);
    }
    let header = blob.len().checked_sub(number::<8>(blob, 12)? as usize);
    let header = header.filter(|size| DELEGATE_HEADER_SIZES.contains(size));
    Ok(&blob[header.ok_or(Error::NoContextBinary)?..])
}
