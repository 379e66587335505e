use super::access::AccessTree;
use super::declaration::Declaration;
use crate::{Context, Declared, Role};

/// A type that a system can take as a parameter.
///
/// # Safety
///
/// This crate implements it. `declare` must declare all that `fetch` gives access to.
#[diagnostic::on_unimplemented(
    message = "a system cannot take `{Self}`",
    note = "it takes &Context, Query, Commands, Res, ResMut, Reader, Writer, Removed, Ask, Private, \
            UntypedQuery, and a reference to an event or a message"
)]
pub unsafe trait Param {
    /// The same type, with the lifetime of one call.
    type Item<'run>;

    #[doc(hidden)]
    const ACCESS: AccessTree = AccessTree::NONE;

    /// Returns a number by which to find its data in a run.
    #[doc(hidden)]
    fn declare(system: &mut Declaration) -> usize;

    /// `index` must come from `declare` for the running system, and be used once in each call.
    #[doc(hidden)]
    unsafe fn fetch<'run>(context: &'run Context<'run>, index: usize) -> Self::Item<'run>;
}

// SAFETY: the context reaches only what `reads` and `writes` declare.
unsafe impl Param for &Context<'_> {
    type Item<'run> = &'run Context<'run>;

    fn declare(_: &mut Declaration) -> usize {
        0
    }

    #[inline]
    unsafe fn fetch<'run>(context: &'run Context<'run>, _: usize) -> Self::Item<'run> {
        context
    }
}

/// An event makes the system its handler, and a message is the argument of a manual system.
// SAFETY: `declare` makes `T` the type of the rows that the system is called for.
unsafe impl<T: Declared> Param for &T {
    type Item<'run> = &'run T;

    fn declare(system: &mut Declaration) -> usize {
        const {
            assert!(
                matches!(T::ROLE, Role::Event | Role::Message),
                "a system takes only an event or a message by reference; take a component with \
                 Query, a resource with Res, and options with holm::options()"
            );
        }
        system.call_for_each(T::info(), T::ROLE);
        0
    }

    #[inline]
    unsafe fn fetch<'run>(context: &'run Context<'run>, _: usize) -> &'run T {
        // SAFETY: the kernel gave an array of `T` that nothing writes during the run.
        unsafe { &context.run.slice::<T>(context.run.subject())[context.row] }
    }
}
