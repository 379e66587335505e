use std::any::{Any, type_name};
use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};

use super::declaration::Declaration;
use crate::{Context, Param};

thread_local!(static VALUES: RefCell<Vec<&'static dyn Any>> = RefCell::default());

/// The plugin's one `T`. Systems and hooks all run on one thread.
fn value<T: Default + 'static>() -> &'static RefCell<T> {
    let known = VALUES.with_borrow(|values| values.iter().find_map(|&value| value.downcast_ref()));
    known.unwrap_or_else(|| {
        let value: &RefCell<T> = Box::leak(Box::default());
        VALUES.with_borrow_mut(|values| values.push(value));
        value
    })
}

/// The plugin's own value of type `T`, which all its systems and hooks share. It begins as the
/// default in each process, so a crash loses it, and a run that is undone leaves it changed.
///
/// It is held for the whole call. While a system waits for an answer, a manual system of the same
/// plugin may run; if both need the value, they take `&RefCell<T>` instead.
pub struct Private<'run, T>(RefMut<'run, T>);

impl<T> Deref for Private<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Private<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

// SAFETY: it is no part of the world.
unsafe impl<T: Default + 'static> Param for Private<'_, T> {
    type Item<'run> = Private<'run, T>;

    fn declare(_: &mut Declaration) -> usize {
        0
    }

    unsafe fn fetch<'run>(_: &'run Context<'run>, _: usize) -> Private<'run, T> {
        Private(value().try_borrow_mut().unwrap_or_else(|_| {
            let name = type_name::<T>();
            panic!(
                "Private<{name}> is in use, as by a system that waits for an answer; let that one \
                 take &RefCell<{name}>, and hold no borrow while it asks"
            )
        }))
    }
}

/// The same value as [`Private`], to borrow at need.
// SAFETY: it is no part of the world.
unsafe impl<T: Default + 'static> Param for &RefCell<T> {
    type Item<'run> = &'run RefCell<T>;

    fn declare(_: &mut Declaration) -> usize {
        0
    }

    unsafe fn fetch<'run>(_: &'run Context<'run>, _: usize) -> &'run RefCell<T> {
        value()
    }
}
