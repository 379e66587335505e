//! What the package shows to others. docs/space.md describes it.

use holm::prelude::*;
use serde::{Deserialize, Serialize};

pub type Triple = [f32; 3];

/// Serde adapters for the SDK's types, which it stores as their numbers.
macro_rules! stored_as {
    ($module:ident, $type:ty, $number:ty, $to:expr, $from:expr) => {
        mod $module {
            use super::*;

            pub fn serialize<S: serde::Serializer>(
                value: &$type,
                to: S,
            ) -> Result<S::Ok, S::Error> {
                $to(*value).serialize(to)
            }

            pub fn deserialize<'a, D: serde::Deserializer<'a>>(from: D) -> Result<$type, D::Error> {
                <$number>::deserialize(from).map($from)
            }
        }
    };
}
stored_as!(flag, Bool, bool, Bool::get, Bool::from);
stored_as!(entity, Entity, u64, Entity::id, Entity::from_id);
stored_as!(joint_kind, JointKind, u8, |kind: JointKind| kind.0, JointKind);

#[enumeration]
#[repr(u8)]
pub enum Plane {
    #[holm(name = "none")]
    None,
    #[holm(name = "xy")]
    Xy,
}

#[derive(Options, Clone, Copy)]
#[repr(C)]
pub struct Options {
    pub gravity: Triple,
    pub plane: Plane,
}

impl Default for Options {
    fn default() -> Self {
        Self { gravity: [0.0, -9.8, 0.0], plane: Plane::None }
    }
}

#[enumeration]
#[repr(u8)]
pub enum Shape {
    #[holm(name = "cube")]
    Cube,
    #[holm(name = "sphere")]
    Sphere,
    #[holm(name = "cylinder")]
    Cylinder,
    #[holm(name = "cone")]
    Cone,
    #[holm(name = "capsule")]
    Capsule,
    #[holm(name = "mesh")]
    Mesh,
    #[holm(name = "hull")]
    Hull,
    #[holm(name = "height_field")]
    HeightField,
}

/// By default, just as large as the renderer's shape of that name.
#[derive(Component, Clone, Copy)]
#[repr(C)]
pub struct Collider {
    pub shape: Shape,
    pub trigger: Bool,
    /// The Transform's scale applies to this and to the offset.
    pub size: Triple,
    pub offset: Triple,
    pub friction: f32,
    pub bounce: f32,
    pub layers: u32,
    pub mask: u32,
    /// It stops only what is above it.
    pub one_way: Bool,
    /// The glTF asset of a mesh or a hull.
    pub model: Text,
    /// Only this node's mesh, in the node's own space.
    pub node: Text,
    /// What a hull encloses, if it has no model.
    pub points: List<Triple>,
    /// Of a height field: rows of `columns` heights along X, from -Z to Z.
    pub heights: List<f32>,
    /// With 0, the field is square.
    pub columns: u32,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            shape: Shape::Cube,
            trigger: Bool::FALSE,
            size: [1.0; 3],
            offset: [0.0; 3],
            friction: 0.7,
            bounce: 0.0,
            layers: 1,
            mask: !0,
            one_way: Bool::FALSE,
            model: Text::default(),
            node: Text::default(),
            points: List::default(),
            heights: List::default(),
            columns: 0,
        }
    }
}

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Body {
    pub velocity: Triple,
    /// Degrees in a second, about the world's axes.
    pub spin: Triple,
    pub mass: f32,
    pub gravity_scale: f32,
    pub damping: f32,
    /// It keeps its velocity and spin, whatever it meets.
    #[serde(with = "flag")]
    pub kinematic: Bool,
    #[serde(with = "flag")]
    pub upright: Bool,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            velocity: [0.0; 3],
            spin: [0.0; 3],
            mass: 1.0,
            gravity_scale: 1.0,
            damping: 0.05,
            kinematic: Bool::FALSE,
            upright: Bool::FALSE,
        }
    }
}

/// An upright capsule with its feet at the Transform's position.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Character {
    /// Others set it. Gravity, floors and ceilings change its Y.
    pub velocity: Triple,
    pub radius: f32,
    pub height: f32,
    pub step_height: f32,
    /// The slope that it can stand on, in degrees.
    pub steepest: f32,
    pub gravity_scale: f32,
    pub layers: u32,
    pub mask: u32,
    /// What it stands on; null in the air.
    #[serde(with = "entity")]
    pub ground: Entity,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: [0.0; 3],
            radius: 0.4,
            height: 1.8,
            step_height: 0.35,
            steepest: 50.0,
            gravity_scale: 2.0,
            layers: 1,
            mask: !0,
            ground: Entity::NULL,
        }
    }
}

#[enumeration]
#[repr(u8)]
pub enum JointKind {
    #[holm(name = "fixed")]
    Fixed,
    #[holm(name = "hinge")]
    Hinge,
    #[holm(name = "slider")]
    Slider,
    #[holm(name = "ball")]
    Ball,
    #[holm(name = "spring")]
    Spring,
    #[holm(name = "rope")]
    Rope,
}

/// Where a joint is on one of its entities. Its axis is the X axis of the rotation.
#[derive(Field, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct JointEnd {
    pub position: Triple,
    pub quaternion: [f32; 4],
}

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Joint {
    #[serde(with = "joint_kind")]
    pub kind: JointKind,
    #[serde(with = "entity")]
    pub a: Entity,
    /// Null is the world.
    #[serde(with = "entity")]
    pub b: Entity,
    /// This and the axis are in the world, as things stand when the joint is made.
    pub anchor: Triple,
    pub axis: Triple,
    /// Degrees or metres, from how it was made. Two zeros are no limits.
    pub limits: [f32; 2],
    pub motor_speed: f32,
    /// With 0, a motor that has a speed is as strong as it needs to be.
    pub motor_force: f32,
    /// Of a spring or a rope. With 0, it is the distance at which the joint is made.
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
    /// Where a spring or a rope is tied, from each entity's position and along its own axes.
    pub a_offset: Triple,
    pub b_offset: Triple,
    /// With 0, it never breaks.
    pub break_force: f32,
    pub break_torque: f32,
    #[serde(with = "flag")]
    pub collide: Bool,
    #[serde(with = "flag")]
    pub broken: Bool,
    /// Physics sets this and the ends, so that the joint outlasts a save or a dump.
    #[serde(with = "flag")]
    pub made: Bool,
    pub ends: [JointEnd; 2],
}

impl Default for Joint {
    fn default() -> Self {
        Self {
            kind: JointKind::Fixed,
            a: Entity::NULL,
            b: Entity::NULL,
            anchor: [0.0; 3],
            axis: [0.0, 1.0, 0.0],
            limits: [0.0; 2],
            motor_speed: 0.0,
            motor_force: 0.0,
            length: 0.0,
            stiffness: 100.0,
            damping: 1.0,
            a_offset: [0.0; 3],
            b_offset: [0.0; 3],
            break_force: 0.0,
            break_torque: 0.0,
            collide: Bool::FALSE,
            broken: Bool::FALSE,
            made: Bool::FALSE,
            ends: Default::default(),
        }
    }
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Broke {
    pub joint: Entity,
    pub a: Entity,
    pub b: Entity,
}

/// Through the centre of mass. A force and a torque last for one tick.
#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Push {
    pub entity: Entity,
    pub impulse: Triple,
    pub force: Triple,
    pub torque: Triple,
}

/// At a point in the world.
#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct PushAt {
    pub entity: Entity,
    pub point: Triple,
    pub impulse: Triple,
    pub force: Triple,
}

/// `a` is the trigger if one is, and else the lower entity.
#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Touched {
    pub a: Entity,
    pub b: Entity,
    pub trigger: Bool,
    pub point: Triple,
    /// From b to a.
    pub normal: Triple,
    /// Along the normal, in this tick.
    pub impulse: f32,
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Parted {
    pub a: Entity,
    pub b: Entity,
    pub trigger: Bool,
}

#[derive(Field, Clone, Copy, Default)]
#[repr(C)]
pub struct Contact {
    pub a: Entity,
    pub b: Entity,
    pub trigger: Bool,
}

/// Those that have had a Touched and no Parted, in order.
#[derive(Resource, Clone, Copy, Default)]
#[repr(C)]
pub struct Contacts {
    pub all: List<Contact>,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
pub struct Ray {
    pub origin: Triple,
    pub direction: Triple,
    pub length: f32,
    /// Above 0, a sphere is swept.
    pub radius: f32,
    pub mask: u32,
    pub ignore: Entity,
    pub triggers: Bool,
}

impl Default for Ray {
    fn default() -> Self {
        Self {
            origin: [0.0; 3],
            direction: [0.0, 0.0, -1.0],
            length: 1000.0,
            radius: 0.0,
            mask: !0,
            ignore: Entity::NULL,
            triggers: Bool::FALSE,
        }
    }
}

/// A shape in the world. Only a sweep uses the direction and the length.
#[derive(Message, Clone, Copy)]
#[repr(C)]
pub struct Probe {
    pub shape: Shape,
    pub size: Triple,
    pub origin: Triple,
    pub rotation: Triple,
    pub direction: Triple,
    pub length: f32,
    pub mask: u32,
    pub ignore: Entity,
    pub triggers: Bool,
    pub model: Text,
    pub node: Text,
}

impl Default for Probe {
    fn default() -> Self {
        let Ray { origin, direction, length, mask, ignore, triggers, .. } = Ray::default();
        Self {
            shape: Shape::Cube,
            size: [1.0; 3],
            origin,
            rotation: [0.0; 3],
            direction,
            length,
            mask,
            ignore,
            triggers,
            model: Text::default(),
            node: Text::default(),
        }
    }
}

#[derive(Message, Clone, Copy, Default)]
#[repr(C)]
pub struct Hit {
    /// Null for a miss.
    pub entity: Entity,
    pub point: Triple,
    pub normal: Triple,
    pub distance: f32,
}

#[derive(Message, Clone, Copy, Default)]
#[repr(C)]
pub struct Overlaps {
    /// In order.
    pub entities: List<Entity>,
}
