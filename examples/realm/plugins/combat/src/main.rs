mod damage;
mod feedback;

use holm::prelude::*;

/// A player's.
#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
pub struct Fighter {
    /// The tick from which the next blow may fall.
    pub ready: u64,
    /// The tick from which wounds heal.
    pub rested: u64,
}

/// Whatever players can strike.
#[derive(Component, Clone, Copy, Default)]
#[holm(attribute = "replicated")]
#[repr(C)]
pub struct Foe {
    pub kind: Text,
    pub name: Text,
    pub health: f32,
    pub most_health: f32,
    pub radius: f32,
}

/// On a text that is a foe's child. It shows the foe's health.
#[derive(Component, Clone, Copy)]
pub struct Gauge;

/// Send it to wound a player.
#[derive(Event, Clone, Copy, Default)]
#[holm(attribute("replicated", "owner"))]
#[repr(C)]
pub struct Hurt {
    pub player: Entity,
    pub damage: f32,
}

#[derive(Event, Clone, Copy, Default)]
#[repr(C)]
pub struct Slain {
    pub kind: Text,
    pub by: Entity,
    pub at: [f32; 3],
}

holm::main!();
