//! Zeroed arrays for the tables.
//!
//! A `Vec` will not do: large tables are probed at random and so need huge pages, must
//! grow without a copy, and must give their memory back to the system when they shrink.

use bytemuck::Zeroable;
#[cfg(target_os = "linux")]
use memmap2::Advice;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// Below this size a slab lives on the heap, so that 100,000 levels of small tables stay cheap.
const MAPPED_BYTES: usize = 64 << 10;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// What a table takes besides its slabs: its own fields, the allocator's headers, and its part in a collection. A far future
/// has 100,000 levels, so this adds up.
pub(super) const BYTES_PER_TABLE: usize = 256;

/// The system refused more memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refused;

#[expect(dead_code, reason = "it owns what `start` points to, and only Linux ever looks inside")]
enum Backing<T> {
    Heap(Vec<T>),
    Mapped(MmapMut),
}

/// `T` is plain data or atomics: it is moved as bytes and never dropped.
pub(crate) struct Slab<T> {
    /// The start of `backing`, which holds at least `len` initialised items.
    start: NonNull<T>,
    len: usize,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "it is there to be dropped"))]
    backing: Backing<T>,
}

// SAFETY: a slab owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Slab<T> {}
// SAFETY: a shared slab gives out only shared references to its items.
unsafe impl<T: Sync> Sync for Slab<T> {}

impl<T: Zeroable> Slab<T> {
    /// For sizes of a few items, whose allocation is not worth checking.
    pub fn small(len: usize) -> Self {
        let mut items: Vec<T> = bytemuck::zeroed_vec(len);
        let start = NonNull::new(items.as_mut_ptr()).expect("a Vec's pointer is never null");
        Self { start, len, backing: Backing::Heap(items) }
    }

    pub fn zeroed(len: usize) -> Result<Self, Refused> {
        let bytes = Self::bytes_for(len);
        if bytes < MAPPED_BYTES {
            return Ok(Self::small(len));
        }
        let mut map = MmapMut::map_anon(bytes).map_err(|_| Refused)?;
        // Only hints: without them everything still works. Small pages are cheaper together than one by one.
        #[cfg(target_os = "linux")]
        let _ = map.advise(if bytes >= HUGE_PAGE_BYTES { Advice::HugePage } else { Advice::PopulateWrite });
        Ok(Self {
            start: NonNull::new(map.as_mut_ptr().cast()).ok_or(Refused)?,
            len,
            backing: Backing::Mapped(map),
        })
    }

    /// The memory that a slab of this length takes.
    pub fn bytes_for(len: usize) -> usize {
        let bytes = len * size_of::<T>();
        if bytes >= HUGE_PAGE_BYTES { bytes.next_multiple_of(HUGE_PAGE_BYTES) } else { bytes }
    }

    #[cfg(target_os = "linux")]
    fn is_huge(&self) -> bool {
        self.bytes() >= HUGE_PAGE_BYTES
    }

    pub fn bytes(&self) -> usize {
        Self::bytes_for(self.len)
    }

    /// Keeps the first `len` items, or adds zeroed ones.
    pub fn resize(&mut self, len: usize) -> Result<(), Refused> {
        #[cfg(target_os = "linux")]
        if Self::bytes_for(len) >= MAPPED_BYTES && self.is_huge() == (Self::bytes_for(len) >= HUGE_PAGE_BYTES)
        {
            // What stays mapped past the new end must read as zero if the slab grows again.
            let mapped_bytes = Self::bytes_for(len).next_multiple_of(HUGE_PAGE_BYTES);
            let spare_end = self.len.min(mapped_bytes.div_ceil(size_of::<T>()));
            bytemuck::fill_zeroes(&mut self[len.min(spare_end)..spare_end]);
            let is_huge = self.is_huge();
            if let Backing::Mapped(map) = &mut self.backing {
                let options = memmap2::RemapOptions::new().may_move(true);
                // SAFETY: the map is anonymous, so it cannot reach past the end of a file, and
                // `&mut self` shows that nothing borrows the old address.
                unsafe { map.remap(Self::bytes_for(len), options) }.map_err(|_| Refused)?;
                if !is_huge {
                    let _ = map.advise(Advice::PopulateWrite);
                }
                (self.start, self.len) = (NonNull::new(map.as_mut_ptr().cast()).ok_or(Refused)?, len);
                return Ok(());
            }
        }
        let mut resized = Self::zeroed(len)?;
        let kept = len.min(self.len);
        resized[..kept].swap_with_slice(&mut self[..kept]);
        *self = resized;
        Ok(())
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `start` points to `len` items that `backing` keeps alive. A map is page-aligned and
        // starts as zeros, which every constructor requires to be a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resizing_keeps_the_front_and_zeroes_the_rest() {
        let mut slab = Slab::<u64>::small(1);
        slab[0] = 1;
        for len in [100, 50_000, 20_001, 20_100, 90_000, 900_000, 300_001, 300_100, 2_000_000, 7, 9] {
            let kept = slab.len().min(len);
            slab.resize(len).unwrap();
            assert!(slab.iter().enumerate().all(|(i, &item)| item == u64::from(i < kept)), "{len}");
            slab.fill(1);
        }
    }
}
