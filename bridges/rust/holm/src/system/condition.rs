use crate::data::declared::TypeInfo;
use crate::data::field::zeroed;
use crate::{Discrete, Kind, Resource, Shape, v1};

/// A test of a resource, which the kernel makes itself before it runs a system.
#[derive(Clone)]
pub struct Condition {
    resource: &'static TypeInfo,
    field: String,
    values: Vec<i64>,
    negated: bool,
    kind: v1::condition::Kind,
}

/// "a.b", for the innermost field that holds the byte at `offset`.
fn field_path(shape: &Shape, offset: usize) -> Option<String> {
    if shape.kind() == Kind::Array {
        let size = shape.inner().size as usize;
        return Some(format!(".{}{}", offset / size, field_path(shape.inner(), offset % size)?));
    }
    if shape.kind() != Kind::Struct {
        return Some(String::new());
    }
    shape.fields.iter().find_map(|field| {
        let within = offset.checked_sub(field.offset as usize)?;
        let rest =
            (within < field.layout().size as usize).then(|| field_path(field.layout(), within));
        Some(format!(".{}{}", field.name, rest??))
    })
}

/// Holds if a field of a resource has one of the values: `is(|bank: &Bank| &bank.open, [true])`.
pub fn is<R: Resource, T: Discrete>(
    field: impl FnOnce(&R) -> &T,
    values: impl IntoIterator<Item = impl Into<T>>,
) -> Condition {
    let resource = zeroed::<R>();
    let offset =
        std::ptr::from_ref(field(&resource)).addr().wrapping_sub((&raw const resource).addr());
    let path = field_path(&R::shape(), offset).expect("a condition names a field of its resource");
    Condition {
        resource: R::info(),
        field: path[1..].into(),
        values: values.into_iter().map(|value| value.into().number()).collect(),
        negated: false,
        kind: v1::condition::Kind::Value,
    }
}

/// Holds if a field of a resource has none of the values.
pub fn is_not<R: Resource, T: Discrete>(
    field: impl FnOnce(&R) -> &T,
    values: impl IntoIterator<Item = impl Into<T>>,
) -> Condition {
    Condition { negated: true, ..is(field, values) }
}

/// Holds while the game is in one of the states. The system misses the events of other times.
pub fn in_state<R: Resource, T: Discrete>(
    field: impl FnOnce(&R) -> &T,
    values: impl IntoIterator<Item = impl Into<T>>,
) -> Condition {
    Condition { kind: v1::condition::Kind::InState, ..is(field, values) }
}

/// The system runs once each time that the game enters one of the states from another.
pub fn on_enter<R: Resource, T: Discrete>(
    field: impl FnOnce(&R) -> &T,
    values: impl IntoIterator<Item = impl Into<T>>,
) -> Condition {
    Condition { kind: v1::condition::Kind::Enter, ..is(field, values) }
}

/// The system runs once each time that the game leaves the states.
pub fn on_exit<R: Resource, T: Discrete>(
    field: impl FnOnce(&R) -> &T,
    values: impl IntoIterator<Item = impl Into<T>>,
) -> Condition {
    Condition { kind: v1::condition::Kind::Exit, ..is(field, values) }
}

impl From<Condition> for v1::Condition {
    fn from(Condition { resource, field, values, negated, kind }: Condition) -> Self {
        Self { resource: resource.name(), field, values, negated, kind: kind.into() }
    }
}
