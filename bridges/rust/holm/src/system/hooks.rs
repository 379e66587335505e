//! What the save, load and migrate hooks take and give.

use std::any::type_name;
use std::ops::Deref;

use prost::Message as _;

use super::declaration::Declaration;
use crate::data::packing::{pack, unpack};
use crate::process::failure::fail;
use crate::v1::Trigger;
use crate::{Context, Declared, Field, Kind, Message, Param, Role, Type};

/// What a save hook returns: a `Vec<u8>`, a `String`, or a struct that derives [`Field`].
#[diagnostic::on_unimplemented(
    message = "a save hook cannot return `{Self}`",
    note = "it returns a Vec<u8>, a String, or a struct with #[derive(holm::Field)]"
)]
pub trait State {
    #[doc(hidden)]
    fn into_bytes(self) -> Vec<u8>;
}

impl State for Vec<u8> {
    fn into_bytes(self) -> Vec<u8> {
        self
    }
}

impl State for String {
    fn into_bytes(self) -> Vec<u8> {
        self.into()
    }
}

/// The bytes are a holm.v1.Type whose default is the value, so they say what layout they have.
impl<T: Field> State for T {
    fn into_bytes(self) -> Vec<u8> {
        let shape = T::shape();
        let default_value = Some(pack(&shape, &self));
        Type { shape: Some(shape), default_value, ..Type::default() }.encode_to_vec()
    }
}

fn declare_state(system: &Declaration) -> usize {
    if system.message.trigger() != Trigger::Load {
        system.refuse("only the load hook takes the saved state");
    }
    0
}

fn state<'run>(context: &Context<'run>) -> &'run [u8] {
    // SAFETY: each row of the state is a byte, which nothing writes during the run.
    unsafe { context.run.slice(&context.run.request.state.unwrap_or_default()) }
}

/// For the load hook: the bytes that the save hook returned.
// SAFETY: every load hook is given the state.
unsafe impl Param for &[u8] {
    type Item<'run> = &'run [u8];

    fn declare(system: &mut Declaration) -> usize {
        declare_state(system)
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, _: usize) -> &'run [u8] {
        state(context)
    }
}

/// For the load hook: the `String` that the save hook returned.
// SAFETY: every load hook is given the state.
unsafe impl Param for &str {
    type Item<'run> = &'run str;

    fn declare(system: &mut Declaration) -> usize {
        declare_state(system)
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, _: usize) -> &'run str {
        std::str::from_utf8(state(context))
            .unwrap_or_else(|_| fail("the saved state is not UTF-8; take it as &[u8]".into()))
    }
}

/// For the load hook: the struct that the save hook returned. It is migrated like any other value;
/// derive [`Message`] for it in place of `Field` to give it a migrate hook.
pub struct Saved<T>(pub T);

impl<T> Deref for Saved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

// SAFETY: every load hook is given the state.
unsafe impl<T: Field> Param for Saved<T> {
    type Item<'run> = Self;

    fn declare(system: &mut Declaration) -> usize {
        let mut shape = T::shape();
        T::add_defaults(&mut shape);
        system.message.state = Some(Type {
            name: std::mem::take(&mut shape.name),
            role: Role::Message.into(),
            default_value: shape.default_value.take(),
            shape: Some(shape),
            ..Type::default()
        })
        .filter(|state| state.layout().kind() == Kind::Struct);
        declare_state(system)
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, _: usize) -> Self {
        let shape = T::shape().without_labels();
        match Type::decode(state(context)) {
            // The kernel has brought any struct into this layout.
            Ok(Type { shape: Some(saved), default_value: Some(value), .. })
                if saved.clone().without_labels() == shape =>
            {
                Self(unpack(&shape, &value))
            }
            _ => fail(format!(
                "the saved state is no {}; take it as the build that saved it did",
                type_name::<T>()
            )),
        }
    }
}

/// A migrate hook: `Fn(&Old, &mut New)` for stored values with just the fields of the message
/// `Old`, or `Fn(&mut New)` for any that cannot be carried over whole. `New` holds what could be
/// carried over by name, and defaults for the rest.
#[diagnostic::on_unimplemented(
    message = "this function cannot be a migrate hook",
    note = "it takes (&Old, &mut New), where Old derives holm::Message, or just (&mut New)"
)]
pub trait Migration<Marker>: 'static {
    /// The component, resource, event or saved state that it makes.
    type New: Declared;

    #[doc(hidden)]
    fn declare(system: &mut Declaration);

    /// The running system must have been declared by `declare`.
    #[doc(hidden)]
    unsafe fn call<'run>(&self, context: &'run Context<'run>, new: &mut Self::New);
}

impl<New: Declared, F: Fn(&mut New) + 'static> Migration<(New,)> for F {
    type New = New;

    fn declare(_: &mut Declaration) {}

    #[inline]
    unsafe fn call<'run>(&self, _: &'run Context<'run>, new: &mut New) {
        self(new);
    }
}

impl<Old: Message, New: Declared, F: Fn(&Old, &mut New) + 'static> Migration<(Old, New)> for F {
    type New = New;

    fn declare(system: &mut Declaration) {
        system.call_for_each(Old::info(), Role::Message);
    }

    #[inline]
    unsafe fn call<'run>(&self, context: &'run Context<'run>, new: &mut New) {
        // SAFETY: `declare` made `Old` the system's argument.
        self(unsafe { <&Old>::fetch(context, 0) }, new);
    }
}
