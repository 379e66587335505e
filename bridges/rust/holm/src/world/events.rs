use std::cell::RefMut;
use std::marker::PhantomData;
use std::ops::Deref;
use std::slice;

use super::recorder::Rows;
use crate::system::declaration::{Declaration, add_once};
use crate::{Component, Context, Entity, Event, Param};

/// A slice of the events that this system has not seen, oldest first.
pub struct Reader<'run, E>(&'run [E]);

/// A slice of the entities that lost `T` since this system's last run, despawns included.
pub struct Removed<'run, T>(&'run [Entity], PhantomData<T>);

macro_rules! slices {
    ($name:ident, $element:ty) => {
        impl<T> Deref for $name<'_, T> {
            type Target = [$element];

            fn deref(&self) -> &[$element] {
                self.0
            }
        }

        impl<'run, T> IntoIterator for $name<'run, T> {
            type Item = &'run $element;
            type IntoIter = slice::Iter<'run, $element>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }

        impl<'run, T> IntoIterator for &$name<'run, T> {
            type Item = &'run $element;
            type IntoIter = slice::Iter<'run, $element>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }
    };
}
slices!(Reader, T);
slices!(Removed, Entity);

// SAFETY: it declares that it receives `E`.
unsafe impl<E: Event> Param for Reader<'_, E> {
    type Item<'run> = Reader<'run, E>;

    fn declare(system: &mut Declaration) -> usize {
        add_once(&mut system.message.receives, E::info().name())
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> Reader<'run, E> {
        // SAFETY: the kernel gave an array of `E` that nothing writes during the run.
        Reader(unsafe { context.run.slice(&context.run.request.receives[index]) })
    }
}

// SAFETY: it declares the removals of `T`.
unsafe impl<T: Component> Param for Removed<'_, T> {
    type Item<'run> = Removed<'run, T>;

    fn declare(system: &mut Declaration) -> usize {
        add_once(&mut system.message.removals, T::info().name())
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> Removed<'run, T> {
        // SAFETY: the kernel gave an array of entities that nothing writes during the run.
        Removed(unsafe { context.run.slice(&context.run.request.removals[index]) }, PhantomData)
    }
}

/// Sends events, which readers see once the run has succeeded.
pub struct Writer<'run, E>(RefMut<'run, Rows>, PhantomData<E>);

impl<E: Event> Writer<'_, E> {
    /// Sends one.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.count_one();
        self.0.push(0, &event);
    }
}

// SAFETY: it declares that it sends `E`.
unsafe impl<E: Event> Param for Writer<'_, E> {
    type Item<'run> = Writer<'run, E>;

    fn declare(system: &mut Declaration) -> usize {
        let name = E::info().name();
        if system.message.sends.contains(&name) {
            system.refuse(&format!("it takes two writers of {name}; take one"));
        }
        system.sent_types.push(E::info().id());
        add_once(&mut system.message.sends, name)
    }

    #[inline]
    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> Writer<'run, E> {
        Writer(context.run.events[index].borrow_mut(), PhantomData)
    }
}
