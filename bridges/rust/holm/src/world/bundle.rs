use crate::Component;
use crate::system::function::for_tuples;

/// One component, or a tuple of bundles.
#[diagnostic::on_unimplemented(message = "`{Self}` is no holm::Component, or tuple of them")]
pub trait Bundle {
    #[doc(hidden)]
    fn types(ids: &mut Vec<u32>);

    #[doc(hidden)]
    fn values(&self, sink: &mut impl Sink);
}

/// Visits each component of a bundle.
pub trait Sink {
    fn take<T: Component>(&mut self, component: &T);
}

impl<T: Component> Bundle for T {
    #[inline]
    fn types(ids: &mut Vec<u32>) {
        ids.push(T::info().id());
    }

    #[inline]
    fn values(&self, sink: &mut impl Sink) {
        sink.take(self);
    }
}

macro_rules! tuples {
    ($($part:ident $value:ident $index:tt),*) => {
        impl<$($part: Bundle),*> Bundle for ($($part,)*) {
            #[inline]
            fn types(_ids: &mut Vec<u32>) {
                $($part::types(_ids);)*
            }

            #[inline]
            fn values(&self, _sink: &mut impl Sink) {
                $(self.$index.values(_sink);)*
            }
        }
    };
}
for_tuples!(tuples);
