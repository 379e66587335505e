//! A copy of the components of one entity that holds nothing of the world's memory.

use std::sync::Arc;

use deps::transform::Transform;
use holm::Parent;
use serde::{Deserialize, Serialize};

use super::frame::Place;
use crate::collections::Id;
use crate::geometry::models::Models;
use crate::geometry::shapes::Form;
use crate::types::{Body, Character, Collider, Shape, Triple};

/// A character's capsule is this much thinner than it says, and keeps that far from objects.
pub const SKIN: f32 = 0.02;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ColliderSpec {
    pub form: Form,
    pub size: Triple,
    pub offset: Triple,
    pub friction: f32,
    pub bounce: f32,
    pub layers: u32,
    pub mask: u32,
    pub is_trigger: bool,
    pub is_one_way: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub place: Place,
    pub parent: Id,
    /// Of a character, its capsule.
    pub collider: Option<ColliderSpec>,
    pub body: Option<Body>,
    pub character: Option<Character>,
}

/// One entity in the world's columns.
pub struct Components<'a> {
    pub transform: &'a Transform,
    pub parent: Option<&'a Parent>,
    pub collider: Option<&'a Collider>,
    pub body: Option<&'a Body>,
    pub character: Option<&'a Character>,
}

/// Unlike `==`, it takes a NaN for equal to itself.
pub fn is_same<T: PartialEq + Serialize>(one: &T, other: &T) -> bool {
    one == other || postcard::to_stdvec(one).ok() == postcard::to_stdvec(other).ok()
}

impl ColliderSpec {
    pub fn of(collider: &Collider, models: &mut Models) -> Self {
        let form = match collider.shape {
            Shape::Sphere => Form::Sphere,
            Shape::Cylinder => Form::Cylinder,
            Shape::Cone => Form::Cone,
            Shape::Capsule => Form::Capsule,
            Shape::Hull if collider.model.is_empty() && !collider.points.is_empty() => {
                Form::hull(&collider.points.to_vec())
            }
            Shape::Mesh | Shape::Hull => {
                let (model, node) = (collider.model.to_string(), collider.node.to_string());
                models.form(model, node, collider.shape == Shape::Hull)
            }
            Shape::HeightField => {
                Form::height_field(Arc::new(collider.heights.to_vec()), collider.columns as usize)
            }
            _ => Form::Cube,
        };
        Self {
            form,
            size: collider.size,
            offset: collider.offset,
            friction: collider.friction,
            bounce: collider.bounce,
            layers: collider.layers,
            mask: collider.mask,
            is_trigger: *collider.trigger,
            is_one_way: *collider.one_way,
        }
    }

    fn capsule(character: &Character) -> Self {
        let across = 2.0 * (character.radius - SKIN).max(SKIN);
        Self {
            form: Form::Capsule,
            size: [across, character.height / 2.0 - SKIN, across],
            offset: [0.0, character.height / 2.0, 0.0],
            friction: Collider::default().friction,
            bounce: 0.0,
            layers: character.layers,
            mask: character.mask,
            is_trigger: false,
            is_one_way: false,
        }
    }
}

impl Node {
    /// A character's Collider and Body do not count.
    pub fn of(components: &Components, models: &mut Models) -> Self {
        let &Transform { position, rotation, scale } = components.transform;
        let character = components.character;
        Self {
            place: Place { position, rotation, scale },
            parent: components.parent.map_or(0, |parent| parent.entity.id()),
            collider: character
                .map(ColliderSpec::capsule)
                .or_else(|| components.collider.map(|one| ColliderSpec::of(one, models))),
            body: components.body.copied().filter(|_| character.is_none()),
            character: character.copied(),
        }
    }

    /// Or else it only places its children.
    pub fn is_physical(&self) -> bool {
        self.collider.is_some() || self.body.is_some()
    }
}
