use std::slice;

use crate::system::access::AccessTree;
use crate::system::function::for_tuples;
use crate::v1::{Access, Filter};
use crate::{Component, Entity};

/// What a [`Query`](crate::Query) gives for each entity: `&T`, `&mut T`, an `Option` of either, the
/// [`Entity`], or a tuple of these.
///
/// # Safety
///
/// This crate implements it. `ACCESS` must declare each column that it uses, in order.
#[diagnostic::on_unimplemented(
    message = "a query cannot give `{Self}`",
    note = "it gives &T or &mut T for a holm::Component, an Option of either, Entity, or a tuple of \
            these. Filters go second: Query<&A, With<B>>"
)]
pub unsafe trait QueryData {
    /// What one row gives.
    type Item<'a>;
    /// What a range of rows gives: a slice for each component, and one of entities.
    type Slices<'a>;
    /// The same, without the right to write.
    type ReadOnly: QueryData;

    /// The addresses of a chunk's columns.
    #[doc(hidden)]
    type Columns: Copy;

    #[doc(hidden)]
    const ACCESS: AccessTree;

    /// Takes its columns from the front of `columns`.
    #[doc(hidden)]
    fn columns(entities: *const Entity, columns: &mut &[*mut u8]) -> Self::Columns;

    /// The row must exist for `'a`, and have no other borrow that conflicts.
    #[doc(hidden)]
    unsafe fn item<'a>(columns: Self::Columns, row: usize) -> Self::Item<'a>;

    /// As `item`, for each of the rows.
    #[doc(hidden)]
    unsafe fn slices<'a>(columns: Self::Columns, first: usize, rows: usize) -> Self::Slices<'a>;
}

// SAFETY: every query is given its entities, which nothing writes during a run.
unsafe impl QueryData for Entity {
    type Item<'a> = Entity;
    type Slices<'a> = &'a [Entity];
    type ReadOnly = Self;
    type Columns = *const Entity;

    const ACCESS: AccessTree = AccessTree::NONE;

    #[inline]
    fn columns(entities: *const Entity, _: &mut &[*mut u8]) -> *const Entity {
        entities
    }

    #[inline]
    unsafe fn item<'a>(entities: *const Entity, row: usize) -> Self::Item<'a> {
        // SAFETY: the caller guarantees the row.
        unsafe { *entities.add(row) }
    }

    #[inline]
    unsafe fn slices<'a>(entities: *const Entity, first: usize, rows: usize) -> &'a [Entity] {
        // SAFETY: the caller guarantees the rows.
        unsafe { slice::from_raw_parts(entities.add(first), rows) }
    }
}

#[inline]
fn next_column<T>(columns: &mut &[*mut u8]) -> *mut T {
    let column = columns[0].cast();
    *columns = &columns[1..];
    column
}

macro_rules! references {
    ($access:ident, $from_raw_parts:ident, $($mut:tt)?) => {
        // SAFETY: it uses one column, as declared.
        unsafe impl<'t, T: Component> QueryData for &'t $($mut)? T {
            type Item<'a> = &'a $($mut)? T;
            type Slices<'a> = &'a $($mut)? [T];
            type ReadOnly = &'t T;
            type Columns = *mut T;

            const ACCESS: AccessTree = AccessTree::one::<T>(Access::$access, false, Filter::None);

            #[inline]
            fn columns(_: *const Entity, columns: &mut &[*mut u8]) -> *mut T {
                next_column(columns)
            }

            #[inline]
            unsafe fn item<'a>(column: *mut T, row: usize) -> Self::Item<'a> {
                // SAFETY: the caller guarantees the row, and any bits are a valid `T`.
                unsafe {
                    // Or each turn of a loop would test it, to tell an item from the end.
                    std::hint::assert_unchecked(!column.is_null());
                    &$($mut)? *column.add(row)
                }
            }

            #[inline]
            unsafe fn slices<'a>(column: *mut T, first: usize, rows: usize) -> Self::Slices<'a> {
                // SAFETY: the caller guarantees the rows, and any bits are a valid `T`.
                unsafe { slice::$from_raw_parts(column.add(first), rows) }
            }
        }

        // SAFETY: it uses one column, as declared, unless that is absent.
        unsafe impl<'t, T: Component> QueryData for Option<&'t $($mut)? T> {
            type Item<'a> = Option<&'a $($mut)? T>;
            type Slices<'a> = Option<&'a $($mut)? [T]>;
            type ReadOnly = Option<&'t T>;
            type Columns = *mut T;

            const ACCESS: AccessTree = AccessTree::one::<T>(Access::$access, true, Filter::None);

            #[inline]
            fn columns(_: *const Entity, columns: &mut &[*mut u8]) -> *mut T {
                next_column(columns)
            }

            #[inline]
            unsafe fn item<'a>(column: *mut T, row: usize) -> Self::Item<'a> {
                // SAFETY: the column is there, and the caller guarantees the row.
                (!column.is_null()).then(|| unsafe { <&$($mut)? T>::item(column, row) })
            }

            #[inline]
            unsafe fn slices<'a>(column: *mut T, first: usize, rows: usize) -> Self::Slices<'a> {
                // SAFETY: the column is there, and the caller guarantees the rows.
                (!column.is_null()).then(|| unsafe { <&$($mut)? T>::slices(column, first, rows) })
            }
        }
    };
}
references!(Read, from_raw_parts,);
references!(Write, from_raw_parts_mut, mut);

macro_rules! tuples {
    ($($part:ident $value:ident $index:tt),*) => {
        #[allow(clippy::unused_unit)]
        // SAFETY: its parts take their columns in the order in which they declare them.
        unsafe impl<$($part: QueryData),*> QueryData for ($($part,)*) {
            type Item<'a> = ($($part::Item<'a>,)*);
            type Slices<'a> = ($($part::Slices<'a>,)*);
            type ReadOnly = ($($part::ReadOnly,)*);
            type Columns = ($($part::Columns,)*);

            const ACCESS: AccessTree = AccessTree::All(&[$($part::ACCESS),*]);

            #[inline]
            fn columns(_entities: *const Entity, _columns: &mut &[*mut u8]) -> Self::Columns {
                ($($part::columns(_entities, _columns),)*)
            }

            #[inline]
            unsafe fn item<'a>(_columns: Self::Columns, _row: usize) -> Self::Item<'a> {
                // SAFETY: the caller guarantees the row, and a query's terms never alias.
                ($(unsafe { $part::item(_columns.$index, _row) },)*)
            }

            #[inline]
            unsafe fn slices<'a>(_columns: Self::Columns, _first: usize, _rows: usize) -> Self::Slices<'a> {
                // SAFETY: the caller guarantees the rows, and a query's terms never alias.
                ($(unsafe { $part::slices(_columns.$index, _first, _rows) },)*)
            }
        }
    };
}
for_tuples!(tuples);
