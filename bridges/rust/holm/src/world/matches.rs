//! What one query matches, as addresses in this process.

use std::ptr::null_mut;

use super::write_log::WriteLog;
use crate::Entity;
use crate::data::entity::{Slot, find_slot};
use crate::process::segments::Segments;
use crate::v1::{self, SegmentId};

pub struct Chunk {
    pub id: u32,
    pub entities: *const Entity,
    /// One for each term. It is null if the chunk lacks the component, and dangles for a tag.
    pub columns: Vec<*mut u8>,
    /// Null if every row matches.
    mask: *const u64,
}

/// Rows of one chunk that all match; at least one.
#[derive(Clone, Copy)]
pub struct RowRange {
    pub chunk: usize,
    pub first: usize,
    pub rows: usize,
}

pub struct Matches {
    pub chunks: Vec<Chunk>,
    pub ranges: Vec<RowRange>,
    pub rows: usize,
    pub written: WriteLog,
    /// The position in `chunks`, or `u32::MAX`.
    by_id: Vec<u32>,
}

// SAFETY: it is a table of addresses that never changes. Whoever dereferences one must do so safely.
unsafe impl Sync for Matches {}

/// The first row from `row` on whose bit is `wanted`, or `rows`.
fn find_bit(mask: &[u64], mut row: usize, rows: usize, wanted: bool) -> usize {
    while row < rows {
        let word = if wanted { mask[row / 64] } else { !mask[row / 64] } >> (row % 64);
        if word != 0 {
            return rows.min(row + word.trailing_zeros() as usize);
        }
        row += 64 - row % 64;
    }
    rows
}

impl Matches {
    /// `types` has the id of each term's type.
    pub fn bind(chunks: &[v1::Chunk], types: &[u32], segments: &Segments) -> Self {
        let base = |id: SegmentId| segments.base(id as u32);
        let column = |(&offset, &id): (&i64, &u32)| match usize::try_from(offset) {
            Ok(offset) => {
                segments.base(SegmentId::SegmentFirstType as u32 + id).wrapping_add(offset)
            }
            Err(_) => null_mut(),
        };
        let (ranges, by_id, written) = (Vec::new(), Vec::new(), WriteLog::new(0));
        let mut matches = Self { chunks: Vec::new(), ranges, rows: 0, written, by_id };
        for (index, chunk) in chunks.iter().enumerate() {
            let mask = chunk
                .mask
                .map(|offset| base(SegmentId::SegmentInbox).wrapping_add(offset as usize));
            matches.chunks.push(Chunk {
                id: chunk.id,
                entities: base(SegmentId::SegmentEntities)
                    .wrapping_add(chunk.entities as usize)
                    .cast(),
                columns: chunk.columns.iter().zip(types).map(column).collect(),
                mask: mask.unwrap_or(null_mut()).cast(),
            });
            let id = chunk.id as usize;
            matches.by_id.resize(matches.by_id.len().max(id + 1), u32::MAX);
            matches.by_id[id] = index as u32;
            matches.add_ranges(index, chunk.rows as usize);
        }
        matches.rows = matches.ranges.iter().map(|range| range.rows).sum();
        matches.written = WriteLog::new(matches.rows);
        matches
    }

    fn add_ranges(&mut self, chunk: usize, rows: usize) {
        let mask = self.chunks[chunk].mask;
        if mask.is_null() {
            self.ranges.extend((rows > 0).then_some(RowRange { chunk, first: 0, rows }));
            return;
        }
        // SAFETY: the kernel put a bit for each row there.
        let mask = unsafe { std::slice::from_raw_parts(mask, rows.div_ceil(64)) };
        let mut first = find_bit(mask, 0, rows, true);
        while first < rows {
            let past = find_bit(mask, first, rows, false);
            self.ranges.push(RowRange { chunk, first, rows: past - first });
            first = find_bit(mask, past, rows, true);
        }
    }

    /// The chunk and the row of an entity that matches.
    #[inline]
    pub fn find(&self, slots: &[Slot], entity: Entity) -> Option<(&Chunk, usize)> {
        let slot = find_slot(slots, entity)?;
        let chunk = self.chunks.get(*self.by_id.get(slot.chunk as usize)? as usize)?;
        let row = slot.row as usize;
        // SAFETY: a mask has a bit for each row of its chunk.
        let matches =
            chunk.mask.is_null() || unsafe { *chunk.mask.add(row / 64) } >> (row % 64) & 1 == 1;
        matches.then_some((chunk, row))
    }

    /// Every row that matches.
    pub fn each_row(&self) -> impl Iterator<Item = (&Chunk, usize)> {
        self.ranges.iter().flat_map(move |&RowRange { chunk, first, rows }| {
            (first..first + rows).map(move |row| (&self.chunks[chunk], row))
        })
    }
}
