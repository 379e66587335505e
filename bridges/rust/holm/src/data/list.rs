use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use super::field::load;
use super::heap::{self, Handle};
use super::shape::scalar;
use crate::process::suggestion::suggestion;
use crate::{Field, Kind, Shape, Text};

/// A list in the world: a handle to elements that never change, so a copy is free and an edit
/// replaces the whole. Make one with `.into()` or `collect()`. It lasts as long as a
/// [`Text`](crate::Text) would.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct List<T>(Handle, PhantomData<T>);

impl<T: Field> List<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        (self.0.size as usize).checked_div(size_of::<T>()).unwrap_or(0)
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of one element.
    pub fn get(&self, index: usize) -> Option<T> {
        (index < self.len())
            .then(|| heap::read(self.0, |bytes| load(&bytes[index * size_of::<T>()..])))
    }

    /// A copy of the elements.
    pub fn to_vec(&self) -> Vec<T> {
        let element = |bytes: &[u8], index| load(&bytes[index * size_of::<T>()..]);
        heap::read(self.0, |bytes| (0..self.len()).map(|index| element(bytes, index)).collect())
    }

    /// Yields copies.
    pub fn iter(&self) -> std::vec::IntoIter<T> {
        self.to_vec().into_iter()
    }

    /// Replaces the list by what `change` makes of a copy.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let mut elements = self.to_vec();
        let result = change(&mut elements);
        *self = elements.into();
        result
    }

    /// Replaces the list by a longer copy. To add many elements, use [`edit`](Self::edit).
    pub fn push(&mut self, element: T) {
        self.edit(|elements| elements.push(element));
    }
}

/// Once for each name. An empty list says nothing about how a name is spelt.
fn report_unknown_name(name: String, known: impl Iterator<Item = String>) {
    const MAX_REPORTED: usize = 100;
    static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut reported = REPORTED.lock().unwrap_or_else(PoisonError::into_inner);
    if reported.len() == MAX_REPORTED || reported.contains(&name) {
        return;
    }
    let known: Vec<String> = known.collect();
    if known.is_empty() {
        return;
    }
    let hint = suggestion(&name, known.iter().map(String::as_str));
    let hint = if hint.is_empty() { "; use find() for one that may be absent" } else { &hint };
    println!("the list has no {name:?}, so it reads as the default{hint}");
    reported.insert(name);
}

/// A struct with a [`Text`] called `name`. The derives implement it.
#[diagnostic::on_unimplemented(message = "`{Self}` has no field `name: Text`")]
pub trait Named {
    /// That field.
    fn name_field(&self) -> &dyn Any;
}

/// The same for `id`.
#[diagnostic::on_unimplemented(message = "`{Self}` has no field `id: Text`")]
pub trait Identified {
    /// That field.
    fn id_field(&self) -> &dyn Any;
}

impl<T: Field> List<T> {
    /// The first element whose field `name` is this.
    pub fn find(&self, name: impl ToString) -> Option<T>
    where
        T: Named,
    {
        self.first_with(T::name_field, &name.to_string())
    }

    /// The same, and the default if there is none, which is reported once:
    /// `input.actions.named("jump")`.
    pub fn named(&self, name: impl ToString) -> T
    where
        T: Named + Default,
    {
        let name = name.to_string();
        self.first_with(T::name_field, &name).unwrap_or_else(|| {
            let name_of = |one: T| one.name_field().downcast_ref::<Text>().map(Text::to_string);
            report_unknown_name(name, self.iter().filter_map(name_of));
            T::default()
        })
    }

    /// The first element whose field `id`, which records have, is this.
    pub fn find_id(&self, id: impl ToString) -> Option<T>
    where
        T: Identified,
    {
        self.first_with(T::id_field, &id.to_string())
    }

    fn first_with(&self, key: fn(&T) -> &dyn Any, wanted: &str) -> Option<T> {
        self.iter().find(|one| key(one).downcast_ref::<Text>().is_some_and(|text| text == wanted))
    }
}

// SAFETY: it is two `u32`s, and the heap checks them at each use.
unsafe impl<T: Field> Field for List<T> {
    fn shape() -> Shape {
        Shape { element: Some(Box::new(T::shape())), ..scalar::<Self>(Kind::List) }
    }

    fn add_defaults(shape: &mut Shape) {
        <[T; 1]>::add_defaults(shape);
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Handle::default(), PhantomData)
    }
}

impl<T: Field> From<&[T]> for List<T> {
    fn from(elements: &[T]) -> Self {
        let mut bytes = vec![0; size_of_val(elements)];
        for (index, element) in elements.iter().enumerate() {
            element.store(&mut bytes[index * size_of::<T>()..]);
        }
        Self(heap::store(&bytes), PhantomData)
    }
}

impl<T: Field, const N: usize> From<[T; N]> for List<T> {
    fn from(elements: [T; N]) -> Self {
        elements.as_slice().into()
    }
}

impl<T: Field> From<Vec<T>> for List<T> {
    fn from(elements: Vec<T>) -> Self {
        elements.as_slice().into()
    }
}

impl<T: Field> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<T: Field> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Field> IntoIterator for &List<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Field + PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.to_vec() == other.to_vec()
    }
}

impl<T: Field + Eq> Eq for List<T> {}

impl<T: Field + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self).finish()
    }
}
