use std::iter::{FusedIterator, Once, once};
use std::marker::PhantomData;
use std::ops::Range;

use super::matches::{Chunk, Matches, RowRange};
use crate::QueryData;

#[inline]
pub fn columns_of<D: QueryData>(chunk: &Chunk) -> D::Columns {
    D::columns(chunk.entities, &mut chunk.columns.as_slice())
}

/// Yields the rows of one range. A loop over it is a plain loop over arrays.
pub struct Rows<'a, D: QueryData> {
    columns: D::Columns,
    rows: Range<usize>,
    borrow: PhantomData<&'a ()>,
}

impl<'a, D: QueryData> Iterator for Rows<'a, D> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'a>> {
        let row = self.rows.next()?;
        // SAFETY: the row matches, and is yielded only this once.
        Some(unsafe { D::item(self.columns, row) })
    }
}

/// Yields each match of a [`Query`](crate::Query).
pub struct Iter<'a, D: QueryData> {
    chunks: &'a [Chunk],
    ranges: std::slice::Iter<'a, RowRange>,
    /// What is left of a range that has been begun.
    current: Option<Rows<'a, D>>,
}

impl<'a, D: QueryData> Iter<'a, D> {
    /// # Safety
    ///
    /// `D` must be that of the matches' query or its read-only form. For `'a`, nothing else may
    /// borrow those rows in a way that conflicts.
    #[inline]
    pub(crate) unsafe fn new(matches: &'a Matches, ranges: &'a [RowRange]) -> Self {
        Self { chunks: &matches.chunks, ranges: ranges.iter(), current: None }
    }

    #[inline(always)]
    fn next_range(&mut self) -> Option<Rows<'a, D>> {
        if let Some(partial) = self.current.take() {
            return Some(partial);
        }
        let &RowRange { chunk, first, rows } = self.ranges.next()?;
        let columns = columns_of::<D>(&self.chunks[chunk]);
        Some(Rows { columns, rows: first..first + rows, borrow: PhantomData })
    }
}

impl<'a, D: QueryData> Iterator for Iter<'a, D> {
    type Item = D::Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<D::Item<'a>> {
        loop {
            if let Some(item) = self.current.as_mut().and_then(Rows::next) {
                return Some(item);
            }
            self.current = None;
            self.current = Some(self.next_range()?);
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut step: F) -> B {
        while let Some(rows) = self.next_range() {
            for item in rows {
                total = step(total, item);
            }
        }
        total
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let later: usize = self.ranges.clone().map(|range| range.rows).sum();
        let rows = later + self.current.as_ref().map_or(0, |partial| partial.rows.len());
        (rows, Some(rows))
    }
}

impl<D: QueryData> ExactSizeIterator for Iter<'_, D> {}
impl<D: QueryData> FusedIterator for Iter<'_, D> {}

/// `Split(iterator).ranges()` is the inherent method for a query's, and else the trait's.
pub struct Split<I>(pub I);

impl<'a, D: QueryData> Split<Iter<'a, D>> {
    /// For the outer of the two loops that `#[system]` makes of one.
    #[inline(always)]
    pub fn ranges(self) -> Ranges<'a, D> {
        Ranges(self.0)
    }
}

/// See [`Split`].
pub trait SingleRange<I> {
    /// The whole iterator.
    fn ranges(self) -> Once<I>;
}

impl<I> SingleRange<I> for Split<I> {
    fn ranges(self) -> Once<I> {
        once(self.0)
    }
}

pub struct Ranges<'a, D: QueryData>(Iter<'a, D>);

impl<'a, D: QueryData> Iterator for Ranges<'a, D> {
    type Item = Rows<'a, D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Rows<'a, D>> {
        self.0.next_range()
    }
}
