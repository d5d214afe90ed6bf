//! Flatbuffer tables that may be damaged, read with no generated code. A field is known by its
//! position in the schema.

/// An offset or a length leads out of the file.
#[derive(Debug)]
pub struct Broken;

pub type Result<T> = std::result::Result<T, Broken>;

#[derive(Clone, Copy)]
pub struct Table<'b> {
    bytes: &'b [u8],
    at: usize,
}

impl<'b> Table<'b> {
    pub fn root(bytes: &'b [u8]) -> Result<Self> {
        Ok(Self { bytes, at: follow(bytes, 0)? })
    }

    /// Zero if it is absent.
    pub fn number<const BYTES: usize>(self, field: usize) -> Result<u64> {
        self.place(field)?.map_or(Ok(0), |at| number::<BYTES>(self.bytes, at))
    }

    pub fn table(self, field: usize) -> Result<Option<Self>> {
        Ok(self.target(field)?.map(|at| Self { at, ..self }))
    }

    pub fn tables(self, field: usize) -> Result<Tables<'b>> {
        let (start, len) = self.vector(field, 4)?;
        Ok(Tables { bytes: self.bytes, start, len })
    }

    pub fn bytes(self, field: usize) -> Result<&'b [u8]> {
        let (start, len) = self.vector(field, 1)?;
        Ok(&self.bytes[start..][..len])
    }

    /// A list of indices or sizes, of which there may be `most`.
    pub fn indices(self, field: usize, most: usize) -> Result<Vec<usize>> {
        let (start, len) = self.vector(field, 4)?;
        let items = self.bytes[start..].as_chunks().0[..len].iter();
        let index = |&item| usize::try_from(i32::from_le_bytes(item)).map_err(|_| Broken);
        if len > most { Err(Broken) } else { items.map(index).collect() }
    }

    /// One number of a list.
    pub fn item<const BYTES: usize>(self, field: usize, position: usize) -> Result<u64> {
        let (start, len) = self.vector(field, BYTES)?;
        if position < len {
            number::<BYTES>(self.bytes, start + BYTES * position)
        } else {
            Err(Broken)
        }
    }

    /// Where a list's items start, and their number. An absent list is empty.
    fn vector(self, field: usize, item_bytes: usize) -> Result<(usize, usize)> {
        let Some(at) = self.target(field)? else { return Ok((0, 0)) };
        let (start, len) = (at + 4, number::<4>(self.bytes, at)? as usize);
        if len <= (self.bytes.len() - start) / item_bytes { Ok((start, len)) } else { Err(Broken) }
    }

    fn target(self, field: usize) -> Result<Option<usize>> {
        self.place(field)?.map(|at| follow(self.bytes, at)).transpose()
    }

    fn place(self, field: usize) -> Result<Option<usize>> {
        let back = number::<4>(self.bytes, self.at)? as i32;
        let vtable = self.at.checked_add_signed(-(back as isize)).ok_or(Broken)?;
        let slot = 4 + 2 * field;
        if slot as u64 >= number::<2>(self.bytes, vtable)? {
            return Ok(None);
        }
        let offset = number::<2>(self.bytes, vtable + slot)? as usize;
        Ok((offset > 0).then_some(self.at + offset))
    }
}

#[derive(Clone, Copy)]
pub struct Tables<'b> {
    bytes: &'b [u8],
    start: usize,
    pub len: usize,
}

impl<'b> Tables<'b> {
    pub fn get(self, index: usize) -> Result<Table<'b>> {
        if index >= self.len {
            return Err(Broken);
        }
        Ok(Table { bytes: self.bytes, at: follow(self.bytes, self.start + 4 * index)? })
    }

    pub fn iter(self) -> impl Iterator<Item = Result<Table<'b>>> {
        (0..self.len).map(move |index| self.get(index))
    }
}

/// A little-endian number of so many bytes.
pub fn number<const BYTES: usize>(bytes: &[u8], at: usize) -> Result<u64> {
    let mut wide = [0; 8];
    wide[..BYTES].copy_from_slice(bytes.get(at..).and_then(|it| it.get(..BYTES)).ok_or(Broken)?);
    Ok(u64::from_le_bytes(wide))
}

fn follow(bytes: &[u8], at: usize) -> Result<usize> {
    Ok(at + number::<4>(bytes, at)? as usize)
}
