use std::ops::{Deref, DerefMut};

use crate::system::access::AccessTree;
use crate::system::declaration::Declaration;
use crate::v1::{Access, Filter};
use crate::{Context, Param, Resource};

/// Reads a resource.
pub struct Res<'run, T>(&'run T);

/// Reads and writes a resource.
pub struct ResMut<'run, T>(&'run mut T);

macro_rules! resources {
    ($name:ident, $access:ident, $($mut:tt)?) => {
        impl<T> Deref for $name<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.0
            }
        }

        // SAFETY: it declares the access that it gives.
        unsafe impl<T: Resource> Param for $name<'_, T> {
            type Item<'run> = $name<'run, T>;

            const ACCESS: AccessTree = AccessTree::one::<T>(Access::$access, false, Filter::None);

            fn declare(system: &mut Declaration) -> usize {
                system.add_resource(T::info(), Access::$access)
            }

            #[inline]
            unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> $name<'run, T> {
                let value = context.run.address(&context.run.request.resources[index]);
                // SAFETY: a `T` is there, and a system that writes it cannot take it twice.
                $name(unsafe { &$($mut)? *value.cast() })
            }
        }
    };
}
resources!(Res, Read,);
resources!(ResMut, Write, mut);

impl<T> DerefMut for ResMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}
