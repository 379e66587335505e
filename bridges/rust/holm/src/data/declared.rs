//! The types that have a name and a role in the game.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::field::zeroed;
use super::packing::pack;
use super::shape::attributes;
use crate::process::naming::type_name;
use crate::{Field, Role, Shape, Type, v1};

/// A struct that derives one of the roles.
///
/// # Safety
///
/// Use a derive. `info` must describe this very type.
pub unsafe trait Declared: Field {
    /// Tells types apart at compile time.
    #[doc(hidden)]
    const KEY: &'static str;

    #[doc(hidden)]
    const ROLE: Role;

    #[doc(hidden)]
    fn info() -> &'static TypeInfo;

    /// Its `Default` if it has one, and otherwise all zeros.
    #[doc(hidden)]
    fn initial() -> Self;
}

/// Data of which an entity has at most one; with no fields, a tag.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `holm::Component`")]
pub trait Component: Declared {}

/// Data of which the world has exactly one.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `holm::Resource`")]
pub trait Resource: Declared {}

/// A notification that each reader sees once.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `holm::Event`")]
pub trait Event: Declared {}

/// The argument or the answer of a manual system.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `holm::Message`")]
pub trait Message: Declared {}

/// What a game can set for the package.
#[diagnostic::on_unimplemented(message = "`{Self}` does not derive `holm::Options`")]
pub trait Options: Declared {}

/// What a derive's attributes say of a type.
#[allow(missing_docs)]
pub struct Described {
    /// The Cargo package that defines it.
    pub origin: &'static str,
    pub name: &'static str,
    pub transient: bool,
    pub attributes: &'static [(&'static str, &'static str)],
    pub former_names: &'static [&'static str],
}

/// One for each declared type in the program.
pub struct TypeInfo {
    described: Described,
    role: Role,
    shape: fn() -> Shape,
    add_defaults: fn(&mut Shape),
    initial: fn(&Shape) -> v1::Values,
    id: AtomicU32,
}

inventory::collect!(&'static TypeInfo);

const UNKNOWN: u32 = u32::MAX;

impl TypeInfo {
    #[allow(missing_docs)]
    pub const fn new<T: Declared>(described: Described) -> Self {
        Self {
            described,
            role: T::ROLE,
            shape: T::shape,
            add_defaults: T::add_defaults,
            initial: |shape| pack(shape, &T::initial()),
            id: AtomicU32::new(UNKNOWN),
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<&'static Self>.into_iter().copied()
    }

    pub(crate) fn name(&self) -> String {
        type_name(self.described.origin, self.described.name)
    }

    /// All that the kernel compares.
    pub(crate) fn as_import(&self) -> Type {
        let shape = Shape { name: String::new(), ..(self.shape)() };
        Type { name: self.name(), role: self.role.into(), shape: Some(shape), ..Type::default() }
    }

    pub(crate) fn as_own(&self) -> Type {
        let Described { origin, transient, former_names, .. } = self.described;
        let mut import = self.as_import();
        let layout = import.shape.get_or_insert_default();
        (self.add_defaults)(layout);
        layout.default_value = None;
        Type {
            default_value: (layout.size > 0).then(|| (self.initial)(layout)),
            transient,
            attributes: attributes(self.described.attributes),
            former_names: former_names.iter().map(|name| type_name(origin, name)).collect(),
            ..import
        }
    }

    /// Only once the kernel has accepted the type's layout.
    pub(crate) fn set_id(&self, id: u32) {
        self.id.store(id, Relaxed);
    }

    /// Its position in the game's catalogue.
    #[inline]
    pub(crate) fn id(&self) -> u32 {
        let id = self.id.load(Relaxed);
        assert!(id != UNKNOWN, "{} is no type of a running game", self.described.name);
        id
    }
}

/// `Probe::<T>::initial()` is the inherent function if `T` has a default, and else the trait's.
pub struct Probe<T>(PhantomData<T>);

impl<T: Default> Probe<T> {
    #[allow(missing_docs)]
    pub fn initial() -> T {
        T::default()
    }
}

/// See [`Probe`].
pub trait NoDefault<T: Field> {
    /// All zeros.
    fn initial() -> T {
        zeroed()
    }
}

impl<T: Field> NoDefault<T> for Probe<T> {}
