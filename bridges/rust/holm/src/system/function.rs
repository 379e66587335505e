use std::fmt::Display;

use super::access::AccessTree;
use super::declaration::Declaration;
use crate::process::failure::fail;
use crate::{Context, Message, Param, Payload};

/// A function or closure whose parameters are all [`Param`]s. It must accept them for any lifetime,
/// so that it cannot keep one.
///
/// A system that waits for an answer may be asked again meanwhile, so it is `Fn`. Its own state
/// goes in a [`Private`](crate::Private).
#[diagnostic::on_unimplemented(
    message = "this function cannot be a system",
    note = "it takes up to 12 of &Context, Query, Commands, Res, ResMut, Reader, Writer, Removed, \
            Ask, Private, UntypedQuery, and a reference to an event or a message; and none as \
            'static, since views end with the run"
)]
pub trait Function<Marker>: 'static {
    /// What it returns.
    type Output;

    #[doc(hidden)]
    const ACCESS: &'static [AccessTree];

    /// Returns the index of each parameter.
    #[doc(hidden)]
    fn declare(system: &mut Declaration) -> Vec<usize>;

    /// `indices` must come from `declare` for the running system.
    #[doc(hidden)]
    unsafe fn call<'run>(&self, context: &'run Context<'run>, indices: &[usize]) -> Self::Output;
}

macro_rules! functions {
    ($($param:ident $value:ident $index:tt),*) => {
        impl<F, Out, $($param: Param),*> Function<fn($($param),*) -> Out> for F
        where
            F: 'static + Fn($($param),*) -> Out + for<'run> Fn($($param::Item<'run>),*) -> Out,
        {
            type Output = Out;

            const ACCESS: &'static [AccessTree] = &[$($param::ACCESS),*];

            fn declare(_system: &mut Declaration) -> Vec<usize> {
                vec![$($param::declare(_system)),*]
            }

            #[inline]
            unsafe fn call<'run>(&self, _context: &'run Context<'run>, _indices: &[usize]) -> Out {
                // Picks the second of the two bounds.
                #[allow(clippy::too_many_arguments)]
                fn call<Out, $($param),*>(f: impl Fn($($param),*) -> Out, $($value: $param),*) -> Out {
                    f($($value),*)
                }
                // SAFETY: each index is from this parameter's `declare`, and is used once.
                $(let $value = unsafe { $param::fetch(_context, _indices[$index]) };)*
                call(self, $($value),*)
            }
        }
    };
}

/// Calls a macro for each length of tuple, with a type, a variable and an index for each element.
macro_rules! for_tuples {
    ($apply:ident) => {
        for_tuples!($apply; ; A a 0, B b 1, C c 2, D d 3, E e 4, G g 5, H h 6, I i 7, J j 8, K k 9,
                    L l 10, M m 11);
    };
    ($apply:ident; $($t:ident $v:ident $n:tt),*;) => {
        $apply!($($t $v $n),*);
    };
    ($apply:ident; $($t:ident $v:ident $n:tt),*; $t1:ident $v1:ident $n1:tt $(, $($rest:tt)*)?) => {
        $apply!($($t $v $n),*);
        for_tuples!($apply; $($t $v $n,)* $t1 $v1 $n1; $($($rest)*)?);
    };
}
pub(crate) use for_tuples;

for_tuples!(functions);

/// What a system may return: nothing, a manual system's answer, or a `Result` of either, whose
/// error fails the run.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    note = "it returns nothing, a holm::Message, or a Result of one of those"
)]
pub trait Output {
    /// The message, or `()`.
    type Answer: Payload;

    #[doc(hidden)]
    fn answer(self) -> Self::Answer;
}

impl Output for () {
    type Answer = ();

    fn answer(self) {}
}

impl<T: Message> Output for T {
    type Answer = T;

    fn answer(self) -> T {
        self
    }
}

impl<T: Output, E: Display> Output for Result<T, E> {
    type Answer = T::Answer;

    fn answer(self) -> T::Answer {
        self.unwrap_or_else(|error| fail(format!("{error:#}"))).answer()
    }
}
