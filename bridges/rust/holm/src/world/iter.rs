use std::iter::{FusedIterator, Once, once};
use std::marker::PhantomData;
use std::ops::Range;

use super::matches::{Chunk, Matches, Stretch};
use crate::QueryData;

#[inline]
pub fn columns_of<D: QueryData>(chunk: &Chunk) -> D::Columns {
    D::columns(chunk.entities, &mut chunk.columns.as_slice())
}

/// Yields the rows of one stretch. A loop over it is a plain loop over arrays.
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
    stretches: std::slice::Iter<'a, Stretch>,
    /// What is left of a stretch that has been begun.
    current: Option<Rows<'a, D>>,
}

impl<'a, D: QueryData> Iter<'a, D> {
    /// # Safety
    ///
    /// `D` must be that of the matches' query or its read-only form. For `'a`, nothing else may
    /// borrow those rows in a way that conflicts.
    #[inline]
    pub(crate) unsafe fn new(matches: &'a Matches, stretches: &'a [Stretch]) -> Self {
        Self { chunks: &matches.chunks, stretches: stretches.iter(), current: None }
    }

    #[inline(always)]
    fn next_stretch(&mut self) -> Option<Rows<'a, D>> {
        if let Some(begun) = self.current.take() {
            return Some(begun);
        }
        let &Stretch { chunk, first, rows } = self.stretches.next()?;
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
            self.current = Some(self.next_stretch()?);
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut step: F) -> B {
        while let Some(rows) = self.next_stretch() {
            for item in rows {
                total = step(total, item);
            }
        }
        total
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let later: usize = self.stretches.clone().map(|stretch| stretch.rows).sum();
        let rows = later + self.current.as_ref().map_or(0, |begun| begun.rows.len());
        (rows, Some(rows))
    }
}

impl<D: QueryData> ExactSizeIterator for Iter<'_, D> {}
impl<D: QueryData> FusedIterator for Iter<'_, D> {}

/// `Split(iterator).stretches()` is the inherent method for a query's, and else the trait's.
pub struct Split<I>(pub I);

impl<'a, D: QueryData> Split<Iter<'a, D>> {
    /// For the outer of the two loops that `#[system]` makes of one.
    #[inline(always)]
    pub fn stretches(self) -> Stretches<'a, D> {
        Stretches(self.0)
    }
}

/// See [`Split`].
pub trait OneStretch<I> {
    /// The whole iterator.
    fn stretches(self) -> Once<I>;
}

impl<I> OneStretch<I> for Split<I> {
    fn stretches(self) -> Once<I> {
        once(self.0)
    }
}

pub struct Stretches<'a, D: QueryData>(Iter<'a, D>);

impl<'a, D: QueryData> Iterator for Stretches<'a, D> {
    type Item = Rows<'a, D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Rows<'a, D>> {
        self.0.next_stretch()
    }
}
