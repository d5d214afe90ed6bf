//! Built-ins on lists and optionals.

use itertools::Itertools;

use super::Builder;
use crate::{Error, Result};

/// Index tables are the longest lists that specs build.
const MAX_LENGTH: usize = 1 << 26;

impl Builder {
    pub fn list<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &[T] {
        self.arena.alloc_slice_copy(&items.into_iter().collect_vec())
    }

    pub fn len<T>(&self, list: &[T]) -> i64 {
        list.len() as i64
    }

    pub fn range(&self, start: i64, end: i64) -> Result<&[i64]> {
        bounded(end.saturating_sub(start))?;
        Ok(self.list(start..end))
    }

    pub fn repeat<T: Copy>(&self, item: T, count: i64) -> Result<&[T]> {
        Ok(self.list(std::iter::repeat_n(item, bounded(count)?)))
    }

    /// A negative index counts from the end.
    pub fn at<T: Copy>(&self, list: &[T], index: i64) -> Result<T> {
        Ok(list[self.place(list, index)?])
    }

    /// Python's `list[start:]`.
    pub fn skip<'a, T>(&self, list: &'a [T], start: i64) -> &'a [T] {
        &list[clamped(list, start)..]
    }

    /// Python's `list[:end]`.
    pub fn take<'a, T>(&self, list: &'a [T], end: i64) -> &'a [T] {
        &list[..clamped(list, end)]
    }

    /// Python's `list[start:end]`.
    pub fn between<'a, T>(&self, list: &'a [T], start: i64, end: i64) -> &'a [T] {
        list.get(clamped(list, start)..clamped(list, end)).unwrap_or_default()
    }

    pub fn concat<T: Copy>(&self, front: &[T], back: &[T]) -> &[T] {
        self.list(front.iter().chain(back).copied())
    }

    pub fn flatten<T: Copy>(&self, lists: &[&[T]]) -> &[T] {
        self.list(lists.concat())
    }

    pub fn replace<T: Copy>(&self, list: &[T], index: i64, item: T) -> Result<&[T]> {
        let mut items = list.to_vec();
        items[self.place(list, index)?] = item;
        Ok(self.list(items))
    }

    pub fn insert<T: Copy>(&self, list: &[T], index: i64, item: T) -> Result<&[T]> {
        let mut items = list.to_vec();
        items.insert(self.wrap(index, self.len(list) + 1)? as usize, item);
        Ok(self.list(items))
    }

    pub fn remove<T: Copy>(&self, list: &[T], index: i64) -> Result<&[T]> {
        let mut items = list.to_vec();
        items.remove(self.place(list, index)?);
        Ok(self.list(items))
    }

    pub fn reversed<T: Copy>(&self, list: &[T]) -> &[T] {
        self.list(list.iter().rev().copied())
    }

    pub fn sorted(&self, list: &[i64]) -> &[i64] {
        self.list(list.iter().copied().sorted())
    }

    pub fn unique(&self, list: &[i64]) -> &[i64] {
        self.list(list.iter().copied().unique())
    }

    pub fn contains<T: PartialEq>(&self, list: &[T], item: T) -> bool {
        list.contains(&item)
    }

    pub fn position(&self, list: &[i64], item: i64) -> Result<i64> {
        let found = list.iter().position(|&own| own == item).map(|at| at as i64);
        found.ok_or_else(|| Error::malformed(format!("{item} is not in {list:?}")))
    }

    pub fn sum(&self, list: &[i64]) -> i64 {
        list.iter().fold(0, |sum, &item| sum.saturating_add(item))
    }

    pub fn product(&self, list: &[i64]) -> i64 {
        list.iter().fold(1, |product, &item| product.saturating_mul(item))
    }

    pub fn zip<A: Copy, B: Copy>(&self, left: &[A], right: &[B]) -> Result<&[(A, B)]> {
        if left.len() != right.len() {
            let lengths = format!("{} and {}", left.len(), right.len());
            return Err(Error::malformed(format!("lists of {lengths} items do not pair up")));
        }
        Ok(self.list(left.iter().copied().zip(right.iter().copied())))
    }

    pub fn enumerate<T: Copy>(&self, list: &[T]) -> &[(i64, T)] {
        self.list((0..).zip(list.iter().copied()))
    }

    pub fn map<T: Copy, U: Copy>(
        &self,
        list: &[T],
        each: impl FnMut(T) -> Result<U>,
    ) -> Result<&[U]> {
        Ok(self.list(list.iter().copied().map(each).collect::<Result<Vec<U>>>()?))
    }

    pub fn filter<T: Copy>(&self, list: &[T], keep: impl FnMut(T) -> Result<bool>) -> Result<&[T]> {
        let kept = list.iter().zip(self.map(list, keep)?);
        Ok(self.list(kept.filter_map(|(&item, &is_kept)| is_kept.then_some(item))))
    }

    pub fn fold<T: Copy, U>(
        &self,
        list: &[T],
        start: U,
        step: impl FnMut(U, T) -> Result<U>,
    ) -> Result<U> {
        list.iter().copied().try_fold(start, step)
    }

    pub fn all<T: Copy>(
        &self,
        list: &[T],
        mut test: impl FnMut(T) -> Result<bool>,
    ) -> Result<bool> {
        self.fold(list, true, |so_far, item| Ok(so_far && test(item)?))
    }

    pub fn any<T: Copy>(
        &self,
        list: &[T],
        mut test: impl FnMut(T) -> Result<bool>,
    ) -> Result<bool> {
        self.fold(list, false, |so_far, item| Ok(so_far || test(item)?))
    }

    pub fn map_some<T, U>(
        &self,
        optional: Option<T>,
        each: impl FnOnce(T) -> Result<U>,
    ) -> Result<Option<U>> {
        optional.map(each).transpose()
    }

    pub fn unwrap<T>(&self, optional: Option<T>) -> Result<T> {
        optional.ok_or_else(|| Error::malformed("a value that is needed is None"))
    }

    fn place<T>(&self, list: &[T], index: i64) -> Result<usize> {
        Ok(self.wrap(index, self.len(list))? as usize)
    }
}

/// A negative length is an empty list, as in Python.
fn bounded(length: i64) -> Result<usize> {
    let length = usize::try_from(length).unwrap_or(0);
    if length > MAX_LENGTH {
        return Err(Error::unsupported(format!(
            "it needs a table of {length} entries; the limit is 2^26"
        )));
    }
    Ok(length)
}

fn clamped<T>(list: &[T], bound: i64) -> usize {
    let length = list.len() as i64;
    (if bound < 0 { bound.saturating_add(length) } else { bound }).clamp(0, length) as usize
}
