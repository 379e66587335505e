//! The shared memory that the kernel has given this process.

use std::fs::OpenOptions;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{io, ptr};

use super::failure::fail;
use crate::v1;

/// The least that a mapping reaches past its file. An overrun into that raises SIGBUS.
const GUARD_SIZE: usize = 16 << 20;
const MIN_GROWTH: usize = 64 << 20;
const PAGE: usize = 4096;

static NEXT_VERSION: AtomicU64 = AtomicU64::new(1);

struct Mapping {
    base: *mut u8,
    length: usize,
    segment: v1::Segment,
}

impl Mapping {
    fn new(segment: v1::Segment) -> io::Result<Self> {
        // Mappings lie next to each other, and a loop over two that are a large power of two apart
        // is slowed by aliasing in the processor. An odd number of pages that varies avoids that.
        let alias_padding = (2 * (segment.id as usize * 37 % 256) + 1) * PAGE;
        let size = segment.size as usize;
        let length = size + size.max(MIN_GROWTH) + GUARD_SIZE + alias_padding;
        let file = OpenOptions::new().read(true).write(segment.writable).open(&segment.path)?;
        let rights = libc::PROT_READ | if segment.writable { libc::PROT_WRITE } else { 0 };
        // SAFETY: a new mapping, at an address that the system picks, disturbs no other memory.
        let base = unsafe {
            libc::mmap(ptr::null_mut(), length, rights, libc::MAP_SHARED, file.as_raw_fd(), 0)
        };
        if base == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { base: base.cast(), length, segment })
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: mappings are dropped only between runs, when no view of them is left.
        unsafe { libc::munmap(self.base.cast(), self.length) };
    }
}

#[derive(Default)]
pub struct Segments {
    by_id: Vec<Option<Mapping>>,
    /// Those that larger ones have replaced. The current run may still have views of them.
    old: Vec<Mapping>,
    version: u64,
}

impl Segments {
    pub fn update(&mut self, segment: &v1::Segment) {
        let id = segment.id as usize;
        if id >= self.by_id.len() {
            self.by_id.resize_with(id + 1, || None);
        }
        match &mut self.by_id[id] {
            Some(known)
                if (&known.segment.path, known.segment.writable)
                    == (&segment.path, segment.writable)
                    && segment.size as usize + GUARD_SIZE <= known.length =>
            {
                known.segment.size = segment.size;
            }
            known => {
                let mapping = Mapping::new(segment.clone()).unwrap_or_else(|error| {
                    fail(format!("cannot map the shared memory at {}: {error}", segment.path))
                });
                self.old.extend(known.replace(mapping));
                self.version = NEXT_VERSION.fetch_add(1, Relaxed);
            }
        }
    }

    /// Maps, for reading and at other addresses, all that `other` has.
    pub fn mirror(&mut self, other: &Self) {
        for mapping in other.by_id.iter().flatten() {
            self.update(&v1::Segment { writable: false, ..mapping.segment.clone() });
        }
    }

    /// The same version, of this or any other `Segments`, has the same addresses.
    pub fn version(&self) -> u64 {
        self.version
    }

    fn get(&self, id: u32) -> Option<&Mapping> {
        self.by_id.get(id as usize)?.as_ref()
    }

    /// Without such a segment, as for a tag, an address that is valid for values of no size.
    pub fn base(&self, id: u32) -> *mut u8 {
        self.get(id).map_or(ptr::without_provenance_mut(64), |mapping| mapping.base)
    }

    pub fn size(&self, id: u32) -> usize {
        self.get(id).map_or(0, |mapping| mapping.segment.size as usize)
    }

    /// Only between runs.
    pub fn drop_old_mappings(&mut self) {
        self.old.clear();
    }
}
