//! What the conformance suite leaves out, since it is particular to Rust. ../tests drives it.

mod faults;
mod loops;
mod state;
mod values;

use holm::prelude::*;

#[derive(Component, Clone, Copy)]
#[repr(C)]
struct Number {
    value: u32,
}

#[derive(Component, Clone, Copy)]
struct Odd;

#[derive(Message, Clone, Copy)]
#[repr(C)]
struct Words {
    text: Text,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
struct Count {
    count: u32,
}

fn words(text: impl Into<Text>) -> Words {
    Words { text: text.into() }
}

/// Spawns the even numbers below `count` in bulk, and the odd ones singly.
#[system(manual)]
fn populate(order: &Count, mut commands: Commands) {
    commands.spawn_batch((0..order.count).step_by(2).map(|value| Number { value }));
    for value in (1..order.count).step_by(2) {
        commands.spawn((Odd, (Number { value },)));
    }
}

#[system(every = 0.1 + 0.2)]
fn sum_of_tenths() {}

#[system(every = 0.1f32, attribute("unit", "s"))]
fn single_tenth() {}

#[system(name = "broadcast-rate", rate = 29.97)]
fn broadcast() {}

holm::main!();
