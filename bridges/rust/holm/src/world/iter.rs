use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ptr::null;

use super::matches::{Chunk, Matches, Stretch};
use crate::QueryData;

#[inline]
pub fn columns_of<D: QueryData>(chunk: &Chunk) -> D::Columns {
    D::columns(chunk.entities, &mut chunk.columns.as_slice())
}

/// Yields each match of a [`Query`](crate::Query).
pub struct Iter<'a, D: QueryData> {
    chunks: &'a [Chunk],
    stretches: std::slice::Iter<'a, Stretch>,
    columns: D::Columns,
    /// What is left of the current stretch.
    row: usize,
    end: usize,
    items: PhantomData<fn() -> D>,
}

impl<'a, D: QueryData> Iter<'a, D> {
    /// # Safety
    ///
    /// `D` must be that of the matches' query or its read-only form. For `'a`, nothing else may
    /// borrow those rows in a way that conflicts.
    #[inline]
    pub(crate) unsafe fn new(matches: &'a Matches, stretches: &'a [Stretch]) -> Self {
        let nowhere = [std::ptr::null_mut(); 256];
        Self {
            chunks: &matches.chunks,
            stretches: stretches.iter(),
            columns: D::columns(null(), &mut nowhere.as_slice()),
            row: 0,
            end: 0,
            items: PhantomData,
        }
    }

    #[inline]
    fn next_stretch(&mut self) -> Option<()> {
        let stretch = self.stretches.next()?;
        self.columns = columns_of::<D>(&self.chunks[stretch.chunk]);
        (self.row, self.end) = (stretch.first, stretch.first + stretch.rows);
        Some(())
    }
}

impl<'a, D: QueryData> Iterator for Iter<'a, D> {
    type Item = D::Item<'a>;

    // The optimiser can turn a `for` over this into two nested loops, and vectorise the inner one.
    #[inline]
    fn next(&mut self) -> Option<D::Item<'a>> {
        loop {
            if self.row < self.end {
                self.row += 1;
                // SAFETY: the row matches, and is yielded only this once.
                return Some(unsafe { D::item(self.columns, self.row - 1) });
            }
            self.next_stretch()?;
        }
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut step: F) -> B {
        loop {
            for row in self.row..self.end {
                // SAFETY: the row matches, and is yielded only this once.
                total = step(total, unsafe { D::item(self.columns, row) });
            }
            if self.next_stretch().is_none() {
                return total;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let later: usize = self.stretches.clone().map(|stretch| stretch.rows).sum();
        let rows = later + self.end - self.row;
        (rows, Some(rows))
    }
}

impl<D: QueryData> ExactSizeIterator for Iter<'_, D> {}
impl<D: QueryData> FusedIterator for Iter<'_, D> {}
