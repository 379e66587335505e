//! Writes commands and events to the outbox, as in proto/holm/layout/command.hpp.
//!
//! Consecutive commands of one kind, with the same types, gather in private memory and become one
//! record.

use crate::Field;
use crate::data::layout::{COMMANDS_OFFSET, MAX_ROWS_PER_RUN, OUTBOX_SIZE, Op, RECORD_ALIGNMENT};

/// A record is written once a column has grown to this, so that it is copied while in cache.
const RECORD_SIZE: usize = 256 << 10;

/// The body of a record: its entities, if it has any, and then its values.
#[derive(Default)]
pub struct Rows {
    count: usize,
    columns: Vec<Vec<u8>>,
    largest: usize,
}

impl Rows {
    pub(crate) fn with_columns(columns: usize) -> Self {
        Self { columns: vec![Vec::new(); columns], ..Self::default() }
    }

    #[inline]
    pub(crate) fn count_one(&mut self) {
        assert!(
            self.count < MAX_ROWS_PER_RUN && self.largest < OUTBOX_SIZE,
            "too many events for one run: {}",
            self.count
        );
        self.count += 1;
    }

    #[inline]
    pub(crate) fn push<T: Field>(&mut self, column: usize, value: &T) {
        let column = &mut self.columns[column];
        let end = column.len();
        column.resize(end + size_of::<T>(), 0);
        value.store(&mut column[end..]);
        self.largest = self.largest.max(column.len());
    }
}

pub struct Recorder {
    /// The outbox, of which the part from `COMMANDS_OFFSET` on is the recorder's. Null in a nested run, which
    /// only reads.
    outbox: *mut u8,
    written: usize,
    op: Op,
    types: Vec<u32>,
    scene: u32,
    rows: Rows,
    /// The ids that spawns have taken.
    spawned: usize,
}

impl Recorder {
    /// # Safety
    ///
    /// `outbox` must be null, or the whole mapped outbox, for as long as the recorder is used.
    pub unsafe fn new(outbox: *mut u8) -> Self {
        let (types, rows) = Default::default();
        Self { outbox, written: 0, op: Op::Spawn, types, scene: 0, rows, spawned: 0 }
    }

    /// Takes ids, and returns how many had been taken before.
    #[inline]
    pub fn take_ids(&mut self, count: usize) -> usize {
        self.spawned += count;
        assert!(self.spawned <= MAX_ROWS_PER_RUN, "one run may spawn {MAX_ROWS_PER_RUN} entities");
        self.spawned - count
    }

    /// Adds a row, whose columns the caller fills.
    #[inline]
    pub fn row(&mut self, op: Op, scene: u32, types: &[u32]) -> &mut Rows {
        let same = self.op == op && self.scene == scene && self.types.iter().eq(types);
        if !same || self.rows.count == 0 || self.rows.largest >= RECORD_SIZE {
            self.open(op, scene, types);
        }
        self.rows.count += 1;
        &mut self.rows
    }

    fn open(&mut self, op: Op, scene: u32, types: &[u32]) {
        self.close();
        (self.op, self.scene) = (op, scene);
        types.clone_into(&mut self.types);
        if self.rows.columns.len() <= types.len() {
            self.rows.columns.resize(types.len() + 1, Vec::new());
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        let end = self.written + bytes.len().next_multiple_of(RECORD_ALIGNMENT);
        assert!(
            COMMANDS_OFFSET + end <= OUTBOX_SIZE && !self.outbox.is_null(),
            "the commands and events of one run may take 768 MiB"
        );
        // SAFETY: this is within the recorder's part of the outbox.
        unsafe {
            self.outbox.add(COMMANDS_OFFSET + self.written).copy_from(bytes.as_ptr(), bytes.len())
        };
        self.written = end;
    }

    fn close(&mut self) {
        if self.rows.count == 0 {
            return;
        }
        let header = [self.op as u32, self.rows.count as u32, self.types.len() as u32, self.scene];
        let header_bytes: Vec<u8> =
            header.iter().chain(&self.types).flat_map(|n| n.to_le_bytes()).collect();
        self.write(&header_bytes);
        let mut columns = std::mem::take(&mut self.rows.columns);
        for column in &mut columns {
            self.write(column);
            column.clear();
        }
        self.rows = Rows { columns, ..Rows::default() };
    }

    pub fn send(&mut self, event: u32, rows: Rows) {
        if rows.count == 0 {
            return;
        }
        self.open(Op::Send, 0, &[event]);
        self.rows = rows;
        self.close();
    }

    /// The offset and the size of all the records.
    pub fn finish(&mut self) -> (u64, u64) {
        self.close();
        if self.written == 0 { (0, 0) } else { (COMMANDS_OFFSET as u64, self.written as u64) }
    }
}
