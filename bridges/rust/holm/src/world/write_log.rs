//! The rows that a run may have written through one query, for `v1::Written`.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// With more than one row in so many, the kernel is as quick to compare them all.
const ROWS_PER_ENTRY: usize = 16;
const STOPPED: usize = usize::MAX;

/// Whatever gives the right to write a row must first [`add`](Self::add) it, or
/// [`stop`](Self::stop) the log.
// One thread at a time has that right. The atomics only let a query move to another thread.
pub struct WriteLog {
    capacity: usize,
    /// A chunk's id in the low half, and a row in the high half.
    entries: OnceLock<Box<[AtomicU64]>>,
    length: AtomicUsize,
}

impl WriteLog {
    /// For a query with so many rows.
    pub fn new(rows: usize) -> Self {
        Self { capacity: rows / ROWS_PER_ENTRY, entries: OnceLock::new(), length: STOPPED.into() }
    }

    pub fn begin_run(&self, is_wanted: bool) {
        self.length.store(if is_wanted { 0 } else { STOPPED }, Relaxed);
    }

    /// The run may now write any row.
    #[inline]
    pub fn stop(&self) {
        self.length.store(STOPPED, Relaxed);
    }

    #[inline]
    pub fn add(&self, chunk: u32, row: usize) {
        if self.length.load(Relaxed) != STOPPED {
            self.append(u64::from(chunk) | (row as u64) << 32);
        }
    }

    #[inline(never)]
    fn append(&self, entry: u64) {
        let entries = self.entries.get_or_init(|| (0..self.capacity).map(|_| 0.into()).collect());
        let length = self.length.load(Relaxed);
        if length > 0 && entries[length - 1].load(Relaxed) == entry {
            return;
        }
        let Some(next) = entries.get(length) else { return self.stop() };
        next.store(entry, Relaxed);
        self.length.store(length + 1, Relaxed);
    }

    /// As the kernel takes them, unless the log has stopped.
    #[inline]
    pub fn rows(&self) -> Option<Vec<[u8; 8]>> {
        let length = Some(self.length.load(Relaxed)).filter(|&length| length != STOPPED)?;
        let entries = self.entries.get().map_or(&[][..], |entries| &entries[..length]);
        Some(entries.iter().map(|entry| entry.load(Relaxed).to_le_bytes()).collect())
    }
}
