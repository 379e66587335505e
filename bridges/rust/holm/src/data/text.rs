use std::fmt;

use super::heap::{self, Handle};
use super::shape::scalar;
use crate::{Field, Kind, Shape};

/// A string in the world: a handle to text that never changes, so a copy is free and an edit
/// replaces the whole. Make one with `.into()`; read it with `==`, `{}` or `to_string()`.
///
/// One that a run reads or makes is valid until that run ends, and one made in
/// [`setup`](crate::setup) for the life of the process. One made on a thread of your own is for
/// [posts](crate::post) only.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text(pub(crate) Handle);

impl Text {
    /// In bytes.
    pub fn len(&self) -> usize {
        self.0.size as usize
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

// SAFETY: it is two `u32`s, and the heap checks them at each use.
unsafe impl Field for Text {
    fn shape() -> Shape {
        scalar::<Self>(Kind::String)
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(heap::store(text.as_bytes()))
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// Bytes that are not UTF-8, which another language may have stored, become U+FFFD.
impl From<Text> for String {
    fn from(text: Text) -> Self {
        String::from_utf8(heap::copy(text.0))
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && {
            let other_bytes = heap::copy(other.0);
            heap::read(self.0, |bytes| bytes == other_bytes)
        }
    }
}

impl Eq for Text {}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.len() == other.len() && heap::read(self.0, |bytes| bytes == other.as_bytes())
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl PartialEq<String> for Text {
    fn eq(&self, other: &String) -> bool {
        self == other.as_str()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&String::from(*self), out)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&String::from(*self), out)
    }
}
