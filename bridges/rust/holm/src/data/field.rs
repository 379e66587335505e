use super::shape::scalar;
use crate::{Kind, Shape};

/// A type that may be part of the world: an integer, `f32`, `f64`, [`Bool`](crate::Bool),
/// [`Entity`](crate::Entity), [`Text`](crate::Text), [`List`](crate::List), an
/// [`enumeration`](crate::enumeration), an array, or a struct that derives this or a role.
///
/// # Safety
///
/// Use the derive. Every bit pattern must be a valid value, and `shape` must be the type's layout.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field in Holm's world",
    label = "not valid in memory that plugins share",
    note = "use integers of a fixed size, f32, f64, arrays, holm::Entity, holm::Bool for bool, \
            holm::Text for String, holm::List for Vec, a #[holm::enumeration], or a struct with \
            #[derive(holm::Field)]"
)]
pub unsafe trait Field: Copy + Send + Sync + 'static {
    /// Its layout, as the kernel knows it.
    fn shape() -> Shape;

    /// Writes it to the start of `bytes`, and skips its padding, which Rust may not read.
    #[doc(hidden)]
    fn store(&self, bytes: &mut [u8]);

    /// Gives each struct within `shape`, which is this type's, its default. It is apart from
    /// `shape`, which a default may need.
    #[doc(hidden)]
    fn add_defaults(_shape: &mut Shape) {}
}

/// A field that a run condition can test: a [`Bool`](crate::Bool), an integer or an enumeration.
pub trait Discrete: Field {
    /// The number that stands for it.
    fn number(self) -> i64;
}

/// The value at the start of `bytes`.
pub fn load<T: Field>(bytes: &[u8]) -> T {
    assert!(bytes.len() >= size_of::<T>(), "a value is cut short");
    // SAFETY: the bytes are there, and any bytes are a valid `T`.
    unsafe { bytes.as_ptr().cast::<T>().read_unaligned() }
}

/// With zeros for padding.
pub fn bytes_of<T: Field>(value: &T) -> Vec<u8> {
    let mut bytes = vec![0; size_of::<T>()];
    value.store(&mut bytes);
    bytes
}

pub fn zeroed<T: Field>() -> T {
    // SAFETY: any bytes are a valid `T`.
    unsafe { std::mem::zeroed() }
}

macro_rules! numbers {
    ($($number:ty: $kind:ident),*) => {$(
        // SAFETY: every bit pattern is a number.
        unsafe impl Field for $number {
            fn shape() -> Shape {
                scalar::<Self>(Kind::$kind)
            }

            #[inline]
            fn store(&self, bytes: &mut [u8]) {
                bytes[..size_of::<Self>()].copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}
numbers!(i8: I8, i16: I16, i32: I32, i64: I64, u8: U8, u16: U16, u32: U32, u64: U64);
numbers!(f32: F32, f64: F64);

macro_rules! discrete {
    ($($integer:ty),*) => {$(
        impl Discrete for $integer {
            fn number(self) -> i64 {
                self as i64
            }
        }
    )*};
}
discrete!(i8, i16, i32, i64, u8, u16, u32, u64);

// SAFETY: an array is its elements and nothing else.
unsafe impl<T: Field, const N: usize> Field for [T; N] {
    fn shape() -> Shape {
        Shape {
            element: Some(Box::new(T::shape())),
            count: N as u32,
            ..scalar::<Self>(Kind::Array)
        }
    }

    fn add_defaults(shape: &mut Shape) {
        shape.element.iter_mut().for_each(|element| T::add_defaults(element));
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        for (index, element) in self.iter().enumerate() {
            element.store(&mut bytes[index * size_of::<T>()..]);
        }
    }
}
