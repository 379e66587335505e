//! Builds the descriptions of layouts, and finds things in them.

use super::packing::pack;
use crate::{Attribute, Enumerator, Field, FieldShape, Kind, Shape, Type};

/// What a derive knows of a field.
#[allow(missing_docs)]
pub struct FieldInfo {
    pub name: &'static str,
    pub offset: usize,
    pub shape: Shape,
    pub attributes: &'static [(&'static str, &'static str)],
    pub former_names: &'static [&'static str],
}

pub fn scalar<T>(kind: Kind) -> Shape {
    let size = u32::try_from(size_of::<T>()).unwrap_or(u32::MAX);
    Shape { kind: kind.into(), size, ..Shape::default() }
}

pub fn attributes(pairs: &[(&str, &str)]) -> Vec<Attribute> {
    pairs
        .iter()
        .map(|&(name, value)| Attribute { name: name.into(), value: value.into() })
        .collect()
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

/// `origin` is the Cargo package that defines the type.
pub fn struct_shape(origin: &str, name: &str, size: usize, fields: Vec<FieldInfo>) -> Shape {
    let describe = |field: FieldInfo| FieldShape {
        name: field.name.into(),
        offset: field.offset as u32,
        shape: Some(field.shape),
        attributes: attributes(field.attributes),
        former_names: owned(field.former_names),
    };
    Shape {
        kind: Kind::Struct.into(),
        size: u32::try_from(size).unwrap_or(u32::MAX),
        fields: fields.into_iter().map(describe).collect(),
        name: crate::process::naming::type_name(origin, name),
        ..Shape::default()
    }
}

/// `fields` has the `add_defaults` of each field. A default of all zeros is left out.
pub fn add_struct_defaults<T: Field>(shape: &mut Shape, default: &T, fields: &[fn(&mut Shape)]) {
    for (field, add_defaults) in shape.fields.iter_mut().zip(fields) {
        field.shape.iter_mut().for_each(add_defaults);
    }
    let value = pack(shape, default);
    shape.default_value = value.data.iter().any(|&byte| byte != 0).then_some(value);
}

/// Each enumerator is its name, its value and its former names.
pub fn enum_shape(
    origin: &str,
    name: &str,
    element: Shape,
    enumerators: &[(&str, i64, &[&str])],
) -> Shape {
    let describe = |&(name, value, former): &(&str, i64, &[&str])| Enumerator {
        name: name.into(),
        value,
        former_names: owned(former),
    };
    Shape {
        kind: Kind::Enum.into(),
        size: element.size,
        element: Some(Box::new(element)),
        enumerators: enumerators.iter().map(describe).collect(),
        name: crate::process::naming::type_name(origin, name),
        ..Shape::default()
    }
}

fn value_of<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a str> {
    attributes.iter().find(|one| one.name == name).map(|one| one.value.as_str())
}

impl Type {
    /// Its layout.
    pub fn layout(&self) -> &Shape {
        self.shape.as_ref().expect("a type has a shape")
    }

    /// The value of an attribute, if it has it.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        value_of(&self.attributes, name)
    }
}

impl FieldShape {
    /// Its layout.
    pub fn layout(&self) -> &Shape {
        self.shape.as_ref().expect("a field has a shape")
    }

    /// The value of an attribute, if it has it.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        value_of(&self.attributes, name)
    }
}

impl Shape {
    pub(crate) fn inner(&self) -> &Shape {
        self.element.as_deref().expect("an enum, an array or a list has an element")
    }

    /// Whether a value of this shape can hold one of the given kinds.
    pub(crate) fn holds(&self, kinds: &[Kind]) -> bool {
        kinds.contains(&self.kind())
            || self.element.as_ref().is_some_and(|element| element.holds(kinds))
            || self.fields.iter().any(|field| field.layout().holds(kinds))
    }

    /// Without the names and labels that do not decide how its bytes are read.
    pub(crate) fn without_labels(mut self) -> Shape {
        self.name.clear();
        self.default_value = None;
        self.enumerators.clear();
        self.element = self.element.map(|element| Box::new(element.without_labels()));
        for field in &mut self.fields {
            field.attributes.clear();
            field.former_names.clear();
            field.shape = field.shape.take().map(Shape::without_labels);
        }
        self
    }
}
