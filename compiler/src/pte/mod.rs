//! ExecuTorch's `.pte` format: a program whose methods only call the QNN delegate.
//!
//! A file is the program's flatbuffer, and then its segments, each on a new page. A delegate's
//! segment is a header of its own and a context binary. The last one has the state's first values.

mod compile_spec;
pub(crate) mod format;
mod plan;
mod state;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;
use qnnspec_graph::vocab::{DelegateLayout, Soc};
use sha2::{Digest, Sha256};

pub(crate) use self::compile_spec::Options;
use self::format::{DELEGATE_HEADER_SIZES, DELEGATE_MAGIC, EXTENDED_HEADER};
use self::state::Memory;
use crate::parts::Part;
use crate::{Error, Program};

/// A page, so that a runtime which maps the file gets the segment as it lies.
const SEGMENT_ALIGNMENT: usize = 4096;

/// A compiled model as a file that ExecuTorch's stock runtime loads.
#[derive(Debug, Clone)]
pub struct Pte<'b> {
    pieces: Vec<Cow<'b, [u8]>>,
}

pub(crate) struct Method<'p, 'b> {
    pub program: &'p Program,
    /// Each with its context binary, which other methods may have too.
    pub parts: Vec<(Part, &'b [u8])>,
    /// For each state, whether it has two buffers that take turns.
    pub swapped: Vec<bool>,
}

impl<'b> Pte<'b> {
    /// Wraps the `context_binary` that [`Program::compile`] gave for `soc`, without copying it.
    /// The file has the default options of a [`Product`](crate::Product).
    pub fn new(program: &Program, soc: &Soc, context_binary: &'b [u8]) -> Result<Self, Error> {
        Self::with_options(program, soc, Options::default(), context_binary)
    }

    fn with_options(
        program: &Program,
        soc: &Soc,
        options: Options,
        context_binary: &'b [u8],
    ) -> Result<Self, Error> {
        // Nothing has shown that any state can be updated in place.
        let swapped = vec![true; program.model().state];
        let parts = vec![(Part::whole(program.graph()), context_binary)];
        Self::of_methods(&[Method { program, parts, swapped }], &[], soc, options)
    }

    /// `constants` are more methods, which only return numbers.
    pub(crate) fn of_methods(
        methods: &[Method<'_, 'b>],
        constants: &[(String, Vec<i64>)],
        soc: &Soc,
        options: Options,
    ) -> Result<Self, Error> {
        let binaries = methods.iter().flat_map(|it| &it.parts).map(|(_, binary)| *binary);
        let binaries = binaries.unique_by(|it| it.as_ptr()).collect_vec();
        let (header_size, memory) = (delegate_header_size(options.layout), Memory::of(methods)?);
        let sizes = binaries.iter().map(|it| header_size + it.len());
        let sizes = sizes.chain(Some(memory.data.len()).filter(|&size| size > 0));
        let mut end = 0_usize;
        let segments = Vec::from_iter(sizes.map(|size| {
            let start = end.next_multiple_of(SEGMENT_ALIGNMENT);
            end = start + size;
            start..end
        }));
        let file = plan::File {
            methods,
            constants,
            soc,
            options,
            binaries: &binaries,
            memory: &memory,
            segments: &segments,
        };
        let head = with_extended_header(&file.encode()?, end);

        // The runtime gives all delegates of one signature the same context, so it follows the whole file.
        let digest = binaries
            .iter()
            .fold(Sha256::new().chain_update(&head), Sha256::chain_update)
            .finalize();
        let signature = u64::from_le_bytes(*digest.first_chunk().expect("a digest is longer"));
        let mut pieces = vec![Cow::Owned(head)];
        for (at, binary) in binaries.into_iter().enumerate() {
            let header = delegate_header(signature.wrapping_add(at as u64), binary, header_size);
            let gap = segments.get(at + 1).map_or(0, |next| next.start - segments[at].end);
            pieces.extend([header.into(), binary.into(), vec![0; gap].into()]);
        }
        pieces.push(memory.data.into());
        Ok(Self { pieces })
    }

    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        self.pieces.iter().try_for_each(|piece| writer.write_all(piece))
    }
}

/// The file up to its segments. The header that says where they are goes inside the flatbuffer, after
/// its identifier. Only the root's offset counts from the start, so no other moves.
fn with_extended_header(flatbuffer: &[u8], segment_size: usize) -> Vec<u8> {
    const HEADER_SIZE: u32 = 32;

    let (root, rest) = flatbuffer.split_first_chunk().expect("a flatbuffer starts with its root");
    let (identifier, tables) = rest.split_at(flatbuffers::FILE_IDENTIFIER_LENGTH);
    let program_size = flatbuffer.len() + HEADER_SIZE as usize;
    let segment_offset = program_size.next_multiple_of(SEGMENT_ALIGNMENT);
    let mut bytes = [
        &(u32::from_le_bytes(*root) + HEADER_SIZE).to_le_bytes()[..],
        identifier,
        EXTENDED_HEADER,
        &HEADER_SIZE.to_le_bytes(),
        &(program_size as u64).to_le_bytes(),
        &(segment_offset as u64).to_le_bytes(),
        &(segment_size as u64).to_le_bytes(),
        tables,
    ]
    .concat();
    bytes.resize(segment_offset, 0);
    bytes
}

fn delegate_header_size(layout: DelegateLayout) -> usize {
    DELEGATE_HEADER_SIZES[usize::from(layout >= DelegateLayout::V1_2)]
}

fn delegate_header(signature: u64, context_binary: &[u8], header_size: usize) -> Vec<u8> {
    let size = context_binary.len() as u64;
    let mut header =
        [&DELEGATE_MAGIC.to_le_bytes()[..], &signature.to_le_bytes(), &size.to_le_bytes()].concat();
    header.resize(header_size, 0);
    header
}
