use std::marker::PhantomData;

use super::iter::columns_of;
use super::matches::{Matches, RowRange};
use super::parallel::run_in_parallel;
use crate::data::entity::Slot;
use crate::system::access::AccessTree;
use crate::system::declaration::Declaration;
use crate::{Context, Entity, Filter, Iter, Param, QueryData};

type Invariant<T> = PhantomData<fn(T) -> T>;

type Read<'a, D> = <<D as QueryData>::ReadOnly as QueryData>::Item<'a>;

/// The entities that have the components of `D` and pass the filter `F`, in shared memory.
///
/// Two queries of one system may share a written type only if one requires a component that the
/// other excludes.
// So the query alone reaches what it writes, and a borrow of it stands for a borrow of its rows.
pub struct Query<'run, D: QueryData, F: Filter = ()> {
    matches: &'run Matches,
    slots: &'run [Slot],
    terms: Invariant<(D, F)>,
}

/// As `#[system]` does for a system's own loops.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn visit_with_avx2<D: QueryData>(rows: Iter<'_, D>, visit: &impl Fn(D::Item<'_>)) {
    rows.fold((), |(), item| visit(item));
}

impl<D: QueryData, F: Filter> Query<'_, D, F> {
    /// Each match, for reading.
    #[inline]
    pub fn iter(&self) -> Iter<'_, D::ReadOnly> {
        // SAFETY: the query is borrowed, so nothing writes its rows.
        unsafe { Iter::new(self.matches, &self.matches.ranges) }
    }

    /// Each match.
    #[inline]
    pub fn iter_mut(&mut self) -> Iter<'_, D> {
        self.matches.written.stop();
        // SAFETY: the query is borrowed mutably.
        unsafe { Iter::new(self.matches, &self.matches.ranges) }
    }

    /// Calls `visit` for each match, on all cores.
    pub fn par_each(&mut self, visit: impl Fn(D::Item<'_>) + Sync) {
        let matches = self.matches;
        matches.written.stop();
        run_in_parallel(matches, &|ranges| {
            // SAFETY: the query is borrowed mutably, and each row is in just one task.
            let rows = unsafe { Iter::<D>::new(matches, ranges) };
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                // SAFETY: the processor has the feature.
                return unsafe { visit_with_avx2(rows, &visit) };
            }
            rows.fold((), |(), item| visit(item));
        });
    }

    /// Each contiguous range of matches, as one slice for each component.
    pub fn chunks(&self) -> impl Iterator<Item = <D::ReadOnly as QueryData>::Slices<'_>> {
        self.matches.ranges.iter().map(|&RowRange { chunk, first, rows }| {
            let columns = columns_of::<D::ReadOnly>(&self.matches.chunks[chunk]);
            // SAFETY: the query is borrowed, so nothing writes its rows.
            unsafe { D::ReadOnly::slices(columns, first, rows) }
        })
    }

    /// As [`chunks`](Self::chunks), for writing.
    pub fn chunks_mut(&mut self) -> impl Iterator<Item = D::Slices<'_>> {
        self.matches.written.stop();
        self.matches.ranges.iter().map(|&RowRange { chunk, first, rows }| {
            // SAFETY: the query is borrowed mutably, and no two ranges overlap.
            unsafe { D::slices(columns_of::<D>(&self.matches.chunks[chunk]), first, rows) }
        })
    }

    /// The entity's components, unless it is dead or does not match.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Read<'_, D>> {
        let (chunk, row) = self.matches.find(self.slots, entity)?;
        // SAFETY: the query is borrowed, so nothing writes its rows.
        Some(unsafe { D::ReadOnly::item(columns_of::<D::ReadOnly>(chunk), row) })
    }

    /// As [`get`](Self::get), for writing.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        self.get_disjoint_mut([entity]).map(|[item]| item)
    }

    /// Several entities at once; `None` if one does not match, or is named twice.
    #[inline]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Option<[D::Item<'_>; N]> {
        let locations = entities.map(|entity| self.matches.find(self.slots, entity));
        if (0..N).any(|n| locations[n].is_none() || entities[..n].contains(&entities[n])) {
            return None;
        }
        Some(locations.map(|location| {
            let (chunk, row) = location.expect("each was found");
            self.matches.written.add(chunk.id, row);
            // SAFETY: the query is borrowed mutably, and the entities differ.
            unsafe { D::item(columns_of::<D>(chunk), row) }
        }))
    }

    /// Whether the entity lives and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.matches.find(self.slots, entity).is_some()
    }

    /// The number of matches.
    pub fn len(&self) -> usize {
        self.matches.rows
    }

    /// Whether nothing matches.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a, D: QueryData, F: Filter> IntoIterator for &'a Query<'_, D, F> {
    type Item = Read<'a, D>;
    type IntoIter = Iter<'a, D::ReadOnly>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: Filter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = Iter<'a, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<'run, D: QueryData, F: Filter> IntoIterator for Query<'run, D, F> {
    type Item = D::Item<'run>;
    type IntoIter = Iter<'run, D>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.matches.written.stop();
        // SAFETY: the query is used up.
        unsafe { Iter::new(self.matches, &self.matches.ranges) }
    }
}

// SAFETY: it declares the terms of `D` first, so their columns come first.
unsafe impl<D: QueryData, F: Filter> Param for Query<'_, D, F> {
    type Item<'run> = Query<'run, D, F>;

    const ACCESS: AccessTree = AccessTree::All(&[D::ACCESS, F::ACCESS]);

    fn declare(system: &mut Declaration) -> usize {
        system.add_typed_query(&Self::ACCESS)
    }

    #[inline]
    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> Query<'run, D, F> {
        Query { matches: &context.run.queries[index], slots: context.slots, terms: PhantomData }
    }
}
