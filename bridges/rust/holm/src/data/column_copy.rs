use crate::Field;

/// A private copy of a column, which tells the rows that differ from the last look. It serves where
/// [`Changed`](crate::Changed) cannot, as in a manual system. It compares bytes, so a string or a
/// list counts by its handle.
pub struct ColumnCopy<T>(Vec<T>);

/// Rows that are compared at once.
const BLOCK: usize = 128;

fn has_same_bytes<T: Field>(one: &[T], other: &[T]) -> bool {
    // SAFETY: both are readable for that size. Padding makes at worst two equal values differ.
    one.len() == other.len()
        && unsafe { libc::memcmp(one.as_ptr().cast(), other.as_ptr().cast(), size_of_val(one)) }
            == 0
}

impl<T: Field> ColumnCopy<T> {
    /// The column as it was at the last [`update`](Self::update).
    pub fn values(&self) -> &[T] {
        &self.0
    }

    /// Takes the column as it is, as after the plugin's own writes.
    pub fn assign(&mut self, column: &[T]) {
        self.0.clear();
        self.0.extend_from_slice(column);
    }

    /// Calls `differs` with each row that has changed, come or gone, and with the value that it had.
    pub fn update(&mut self, column: &[T], mut differs: impl FnMut(usize, Option<T>)) {
        let shared = self.0.len().min(column.len());
        let blocks = self.0[..shared].chunks_mut(BLOCK).zip(column[..shared].chunks(BLOCK));
        for (block, (before, now)) in blocks.enumerate() {
            if has_same_bytes(before, now) {
                continue;
            }
            for row in 0..now.len() {
                if !has_same_bytes(&before[row..=row], &now[row..=row]) {
                    differs(block * BLOCK + row, Some(before[row]));
                }
            }
            before.copy_from_slice(now);
        }
        for row in shared..self.0.len().max(column.len()) {
            differs(row, self.0.get(row).copied());
        }
        self.0.truncate(shared);
        self.0.extend_from_slice(&column[shared..]);
    }
}

impl<T> Default for ColumnCopy<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
