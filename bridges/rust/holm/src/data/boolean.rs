use std::fmt;
use std::ops::{Deref, DerefMut, Not};

use super::shape::scalar;
use crate::{Discrete, Field, Kind, Shape};

/// A `bool` in the world, where any byte but 0 is true. Rust's own allows only 0 and 1.
///
/// `*flag` reads and writes it as a `bool`.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bool(u8);

impl Bool {
    /// True.
    pub const TRUE: Self = Self(1);
    /// False.
    pub const FALSE: Self = Self(0);

    /// Its value.
    #[inline]
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

// SAFETY: it is one byte of any value.
unsafe impl Field for Bool {
    fn shape() -> Shape {
        scalar::<Self>(Kind::Bool)
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        bytes[0] = self.0;
    }
}

impl Discrete for Bool {
    fn number(self) -> i64 {
        self.get().into()
    }
}

impl Deref for Bool {
    type Target = bool;

    #[inline]
    fn deref(&self) -> &bool {
        if self.get() { &true } else { &false }
    }
}

impl DerefMut for Bool {
    #[inline]
    fn deref_mut(&mut self) -> &mut bool {
        self.0 = self.get().into();
        // SAFETY: the byte is now 0 or 1, and a `&mut bool` keeps it so.
        unsafe { &mut *(&raw mut self.0).cast() }
    }
}

impl From<bool> for Bool {
    #[inline]
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl From<Bool> for bool {
    #[inline]
    fn from(value: Bool) -> Self {
        value.get()
    }
}

impl Not for Bool {
    type Output = bool;

    #[inline]
    fn not(self) -> bool {
        !self.get()
    }
}

impl PartialEq for Bool {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for Bool {}

impl PartialEq<bool> for Bool {
    #[inline]
    fn eq(&self, other: &bool) -> bool {
        self.get() == *other
    }
}

impl fmt::Display for Bool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.get(), out)
    }
}

impl fmt::Debug for Bool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
