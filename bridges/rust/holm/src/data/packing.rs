//! Moves values, with their strings and lists, between this process and messages.

use super::field::{bytes_of, load, zeroed};
use super::heap::{self, Handle};
use crate::{Field, Kind, Shape, v1};

/// Gives every handle in `values` new bytes: `find` has the old ones, and `store` stores a copy.
fn relocate(
    shape: &Shape,
    values: &mut [u8],
    find: &dyn Fn(Handle) -> Vec<u8>,
    store: &mut dyn FnMut(&[u8]) -> Handle,
) {
    if !shape.holds(&[Kind::String, Kind::List]) {
        return;
    }
    for value in values.chunks_exact_mut(shape.size as usize) {
        match shape.kind() {
            Kind::Struct => {
                for field in &shape.fields {
                    let part = &mut value[field.offset as usize..][..field.layout().size as usize];
                    relocate(field.layout(), part, find, store);
                }
            }
            Kind::Array => relocate(shape.inner(), value, find, store),
            kind => {
                let old = Handle::from_bytes(value);
                if old.size == 0 {
                    Handle::default().store(value);
                    continue;
                }
                let mut bytes = find(old);
                if kind == Kind::List {
                    relocate(shape.inner(), &mut bytes, find, store);
                }
                store(&bytes).store(value);
            }
        }
    }
}

/// Moves what `values` point to into the heap of a message.
pub fn pack_into(shape: &Shape, mut values: Vec<u8>, heap: &mut Vec<u8>) -> Vec<u8> {
    relocate(shape, &mut values, &heap::copy, &mut |bytes| heap::append(heap, bytes));
    values
}

pub fn pack<T: Field>(shape: &Shape, value: &T) -> v1::Values {
    let mut heap = Vec::new();
    let data = pack_into(shape, bytes_of(value), &mut heap);
    v1::Values { data, heap }
}

/// Moves what `values` point to out of the heap of a message.
pub fn unpack_all(shape: &Shape, mut values: Vec<u8>, heap: &[u8]) -> Vec<u8> {
    let find =
        |handle: Handle| heap.get(handle.range()).expect("a string or list is cut short").into();
    relocate(shape, &mut values, &find, &mut heap::store);
    values
}

pub fn unpack<T: Field>(shape: &Shape, value: &v1::Values) -> T {
    load(&unpack_all(shape, value.data.clone(), &value.heap))
}

/// A default in the generated crate `deps`. Zeros at the end of `data` are left out.
#[inline]
pub fn value_of<T: Field>(data: &[u8], heap: &[u8]) -> T {
    let mut value = zeroed::<T>();
    assert!(data.len() <= size_of::<T>());
    // SAFETY: the bytes fit, and any bytes are a valid `T`.
    unsafe { (&raw mut value).cast::<u8>().copy_from_nonoverlapping(data.as_ptr(), data.len()) };
    if heap.is_empty() { value } else { load(&unpack_all(&T::shape(), bytes_of(&value), heap)) }
}

/// Gives `values` copies of their own of what they point to.
pub fn clone_contents(shape: &Shape, values: &mut [u8]) {
    relocate(shape, values, &heap::copy, &mut heap::store);
}

/// Whether any entity in `values` is not null.
pub fn refers_to_entity(shape: &Shape, values: &[u8]) -> bool {
    shape.holds(&[Kind::Entity])
        && values.chunks_exact(shape.size as usize).any(|value| match shape.kind() {
            Kind::Struct => shape.fields.iter().any(|field| {
                let part = &value[field.offset as usize..][..field.layout().size as usize];
                refers_to_entity(field.layout(), part)
            }),
            Kind::Array => refers_to_entity(shape.inner(), value),
            Kind::List => refers_to_entity(shape.inner(), &heap::copy(Handle::from_bytes(value))),
            _ => load::<u64>(value) != 0,
        })
}
