//! Enemies live on the ground, so a place is its X and Z.

mod lifecycle;
mod motion;
mod separation;

use holm::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
pub struct Enemy {
    pub name: Text,
    pub health: f32,
    pub most_health: f32,
    pub radius: f32,
    pub speed: f32,
    pub damage: f32,
    pub sway: f32,
    pub lunge: f32,
    pub color: [f32; 3],
    pub worth: u32,
    pub boss: Bool,
    /// Seconds since it was summoned.
    pub age: f32,
    /// From 0 to 1. It keeps neighbours out of step.
    pub quirk: f32,
    /// The velocity that hits have given it.
    pub recoil: [f32; 2],
}

/// The velocity that it wants. A system that replaces `chase` writes this.
#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
pub struct Heading {
    pub velocity: [f32; 2],
}

#[derive(Resource, Clone, Copy, Default)]
#[repr(C)]
pub struct Boss {
    pub name: Text,
    pub health: f32,
    pub most_health: f32,
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Summon {
    pub enemy: Text,
    pub at: [f32; 2],
    pub vigour: f32,
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Hit {
    pub enemy: Entity,
    pub at: [f32; 2],
    pub damage: f32,
    pub push: [f32; 2],
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Died {
    pub at: [f32; 2],
    pub radius: f32,
    pub color: [f32; 3],
    pub worth: u32,
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Bitten {
    pub player: Entity,
    pub damage: f32,
}

#[derive(Resource, Clone, Copy)]
#[repr(C)]
pub struct Pen {
    /// Enemies keep within this of the origin, along X and along Z.
    pub extent: f32,
}

impl Default for Pen {
    fn default() -> Self {
        Self { extent: 23.0 }
    }
}

holm::main!();
