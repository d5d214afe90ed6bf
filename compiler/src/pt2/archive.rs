//! The zip container of a `.pt2`.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use qnnspec_graph::{Error, Result};
use zip::{CompressionMethod, ZipArchive};

use super::bytes::{self, Bytes};

/// The most that one JSON entry may hold. A node takes about 2.5 kB.
const MAX_METADATA_BYTES: usize = 256 << 20;
/// The entry that marks a `.pt2`, and its top folder.
const MARKER: &str = "archive_format";

/// A `.pt2` file. Clones share it.
#[derive(Clone)]
pub struct Archive {
    path: PathBuf,
    file: Bytes,
    zip: ZipArchive<Cursor<Bytes>>,
    /// What the name of every entry starts with.
    root: String,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let mapped =
            bytes::map(path).map_err(|cause| Error::malformed(format!("cannot be read: {cause}")));
        Self::new(path, Bytes::new(mapped?))
    }

    pub fn new(path: &Path, file: Bytes) -> Result<Self> {
        // Other formats can hold a zip by chance, and looking for one reads the whole file.
        match file.as_ref() {
            [] => return Err(Error::malformed("the file is empty")),
            [b'P', b'K', ..] => {}
            other => return Err(foreign(describe_file(other))),
        }
        let zip = ZipArchive::new(Cursor::new(file.clone())).map_err(|cause| {
            Error::malformed(format!("the file is cut short or damaged: {cause}"))
        })?;
        let roots = zip.file_names().filter_map(|name| name.strip_suffix(MARKER));
        let root = roots.filter(|root| root.is_empty() || root.ends_with('/')).at_most_one();
        let root = root
            .map_err(|_| Error::malformed("the zip file holds several .pt2 archives"))?
            .ok_or_else(|| not_an_archive(&zip))?
            .to_owned();

        let archive = Self { path: path.to_owned(), file, zip, root };
        if archive.has("byteorder") && archive.metadata("byteorder")?.as_ref() != b"little" {
            return Err(Error::unsupported("it was saved on a big-endian machine"));
        }
        Ok(archive)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name under which the archive holds its one exported program.
    pub fn model_name(&self) -> Result<String> {
        let entries = self.zip.file_names().filter_map(|name| name.strip_prefix(&self.root));
        let models = entries.filter_map(|name| name.strip_prefix("models/")?.strip_suffix(".json"));
        match models.sorted().collect_vec()[..] {
            [] => Err(foreign("a package with no exported program, as AOTInductor writes")),
            [only] if self.has(&format!("data/weights/{only}.pt")) => Err(pickled_by_old_torch()),
            [only] => Ok(only.to_owned()),
            ref several => Err(Error::unsupported(format!(
                "it holds several programs ({}); save one with torch.export.save",
                several.join(", ")
            ))),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(&format!("{}{name}", self.root)).is_some()
    }

    /// The contents of an entry that is to be parsed.
    pub fn metadata(&self, name: &str) -> Result<Bytes> {
        let entry = self.entry(name)?;
        if entry.size > MAX_METADATA_BYTES {
            let limit = MAX_METADATA_BYTES >> 20;
            return Err(damaged(name, format!("its size is past the limit of {limit} MiB")));
        }
        self.contents(&entry)
    }

    /// Locates an entry without reading its contents.
    pub fn entry(&self, name: &str) -> Result<Entry> {
        let index = self.zip.index_for_name(&format!("{}{name}", self.root));
        let index = index.ok_or_else(|| Error::malformed(format!("entry `{name}` is missing")))?;
        let mut zip = self.zip.clone();
        let header = zip.by_index_raw(index).map_err(|cause| damaged(name, cause))?;

        let is_plain = header.compression() == CompressionMethod::Stored;
        let end = header.data_start().saturating_add(header.compressed_size());
        if end > self.file.as_ref().len() as u64
            || (is_plain && header.size() != header.compressed_size())
        {
            return Err(damaged(name, WRONG_SIZE));
        }
        Ok(Entry {
            name: name.to_owned(),
            index,
            size: header.size().try_into().unwrap_or(usize::MAX),
            checksum: header.crc32(),
            in_place: is_plain.then(|| header.data_start() as usize..end as usize),
        })
    }

    /// PyTorch compresses nothing, so only an archive that was zipped again needs a copy.
    pub fn contents(&self, entry: &Entry) -> Result<Bytes> {
        let bytes = match &entry.in_place {
            Some(range) => self.file.part(range.clone()),
            None => Bytes::new(self.inflate(entry).map_err(|cause| damaged(&entry.name, cause))?),
        };
        if bytes.as_ref().len() != entry.size {
            return Err(damaged(&entry.name, WRONG_SIZE));
        }
        if crc32fast::hash(bytes.as_ref()) != entry.checksum {
            return Err(damaged(&entry.name, "its checksum does not match"));
        }
        Ok(bytes)
    }

    /// Stops one byte past the stated size, which is enough to show that it was false.
    fn inflate(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        let (mut zip, mut bytes) = (self.zip.clone(), Vec::new());
        let limit = (entry.size as u64).saturating_add(1);
        zip.by_index(entry.index)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[derive(Debug)]
pub struct Entry {
    pub name: String,
    /// In bytes, as the archive states it.
    pub size: usize,
    index: usize,
    checksum: u32,
    /// Where it lies in the file, unless it is compressed.
    in_place: Option<Range<usize>>,
}

const WRONG_SIZE: &str = "it does not have the size that the archive states";

fn damaged(entry: &str, cause: impl Display) -> Error {
    Error::malformed(format!("entry `{entry}` cannot be read: {cause}"))
}

fn foreign(what: &str) -> Error {
    Error::malformed(format!(
        "not a .pt2 model, but {what}; \
         make one with torch.export.save(torch.export.export(model, inputs), \"model.pt2\")"
    ))
}

fn pickled_by_old_torch() -> Error {
    Error::malformed(
        "it was saved by an old PyTorch, which pickles the weights; save it again with 2.9 or later",
    )
}

fn describe_file(bytes: &[u8]) -> &'static str {
    match bytes {
        [0x80, 2..=5, ..] => "a pickle, such as a torch.save checkpoint",
        // ONNX has no magic number, but starts with its IR version and then a string.
        [0x08, _, 0x12 | 0x3a, ..] => "what looks like an ONNX model",
        _ if bytes.starts_with(b"version https://git-lfs") => "a Git LFS pointer to one",
        _ => "a file of another kind",
    }
}

fn not_an_archive(zip: &ZipArchive<Cursor<Bytes>>) -> Error {
    let has = |end: &str| zip.file_names().any(|name| name.ends_with(end));
    if has("serialized_exported_program.json") {
        pickled_by_old_torch()
    } else if has("/constants.pkl") {
        foreign("a TorchScript module")
    } else if has("/data.pkl") {
        foreign("a torch.save checkpoint")
    } else {
        foreign("a zip file of another kind")
    }
}
