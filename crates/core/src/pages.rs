//! Large zeroed arrays that cost only what is touched.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed array. A large one comes straight from the system, in huge pages where it offers them,
/// because faulting in small pages takes longer than most searches.
#[derive(Debug)]
pub struct Pages<T>(Store<T>);

#[derive(Debug)]
enum Store<T> {
    Heap(Vec<T>),
    Mapped { map: MmapMut, bytes: usize },
}

impl<T: Pod> Pages<T> {
    /// `len` zeros, or [`Error::OutOfMemory`].
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < HUGE_PAGE / 8 {
            return Ok(Self(Store::Heap(vec![T::zeroed(); len])));
        }
        // Linux aligns a mapping to huge pages only if its length is a multiple of them.
        let map = bytes
            .checked_next_multiple_of(HUGE_PAGE)
            .and_then(|rounded| MmapMut::map_anon(rounded).ok())
            .ok_or(Error::OutOfMemory { bytes })?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(Store::Mapped { map, bytes }))
    }

    /// A copy of `items`, or [`Error::OutOfMemory`].
    pub fn copy_of(items: &[T]) -> Result<Self> {
        let mut copy = Self::zeroed(items.len())?;
        copy.copy_from_slice(items);
        Ok(copy)
    }
}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(Store::Heap(Vec::new()))
    }
}

impl<T> From<Vec<T>> for Pages<T> {
    fn from(items: Vec<T>) -> Self {
        Self(Store::Heap(items))
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Store::Heap(items) => items,
            Store::Mapped { map, bytes } => bytemuck::cast_slice(&map[..*bytes]),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Store::Heap(items) => items,
            Store::Mapped { map, bytes } => bytemuck::cast_slice_mut(&mut map[..*bytes]),
        }
    }
}
