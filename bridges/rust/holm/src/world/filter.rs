use std::marker::PhantomData;

use crate::system::access::AccessTree;
use crate::system::function::for_tuples;
use crate::{Component, v1};

/// Narrows a [`Query`](crate::Query), and gives nothing. A tuple of filters must all hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no filter",
    note = "use With, Without, Added, Changed, Or, or a tuple of them. Several components go in one \
            tuple: Query<(&mut A, &B)>"
)]
pub trait Filter {
    #[doc(hidden)]
    const ACCESS: AccessTree;
}

macro_rules! filters {
    ($($(#[$doc:meta])* $name:ident: $access:ident, $filter:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name<T>(PhantomData<T>);

        impl<T: Component> Filter for $name<T> {
            const ACCESS: AccessTree = AccessTree::one::<T>(v1::Access::$access, false, v1::Filter::$filter);
        }
    )*};
}

filters! {
    /// The entity has the component.
    With: With, None;
    /// The entity lacks the component.
    Without: Without, None;
    /// The entity gained the component since the system's last run.
    Added: With, Added;
    /// The entity gained the component, or has another value of it, since the system's last run
    /// began.
    Changed: With, Changed;
}

/// The entity passes at least one of a tuple of [`With`], [`Without`], [`Added`] and [`Changed`].
pub struct Or<T>(PhantomData<T>);

macro_rules! tuples {
    ($($part:ident $value:ident $index:tt),*) => {
        impl<$($part: Filter),*> Filter for ($($part,)*) {
            const ACCESS: AccessTree = AccessTree::All(&[$($part::ACCESS),*]);
        }

        impl<$($part: Filter),*> Filter for Or<($($part,)*)> {
            const ACCESS: AccessTree = AccessTree::any(&[$($part::ACCESS),*]);
        }
    };
}
for_tuples!(tuples);
