//! Shared parts of a mapped file, or of an entry that was inflated.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;
use qnnspec_graph::Buffer;

#[derive(Clone)]
pub struct Bytes {
    owner: Arc<dyn Owner>,
    range: Range<usize>,
}

impl Bytes {
    pub fn new(owner: impl Owner + 'static) -> Self {
        Self { range: 0..owner.as_ref().len(), owner: Arc::new(owner) }
    }

    pub fn part(&self, Range { start, end }: Range<usize>) -> Self {
        Self { owner: self.owner.clone(), range: self.range.start + start..self.range.start + end }
    }

    /// For one reading, after which the pages are given back.
    pub fn viewed(&self) -> impl AsRef<[u8]> + Send + Sync + use<> {
        Viewed(self.clone())
    }

    /// The same memory as little-endian numbers, if it is aligned for them.
    pub fn view<T: bytemuck::Pod>(&self) -> Option<Buffer<T>> {
        Buffer::view(Arc::new(self.viewed()), 0..self.range.len())
            .filter(|_| cfg!(target_endian = "little"))
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &(*self.owner).as_ref()[self.range.clone()]
    }
}

/// Gives its pages back when it is done with, so that a model's weights are never all in memory.
struct Viewed(Bytes);

impl AsRef<[u8]> for Viewed {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl Drop for Viewed {
    fn drop(&mut self) {
        self.0.owner.release(self.0.range.clone());
    }
}

pub trait Owner: AsRef<[u8]> + Send + Sync {
    /// A hint that this part will not be read soon.
    fn release(&self, _: Range<usize>) {}
}

impl Owner for Vec<u8> {}

impl Owner for Mmap {
    #[cfg(unix)]
    fn release(&self, range: Range<usize>) {
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the map is shared and read-only, so a later read finds the same bytes in the file.
        let _ = unsafe { self.unchecked_advise_range(advice, range.start, range.len()) };
    }
}

pub fn map(path: &Path) -> io::Result<Mmap> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let file = File::open(path)?;
    // SAFETY: the mapping is read-only, and stays valid unless another process changes the file in
    // place. No portable lock rules that out, so docs/cli.md asks it of the user.
    unsafe { Mmap::map(&file) }
}
