//! The packages beside this one do the same in other languages.

use std::{env, fs, thread, time::Duration};

use holm::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Position {
    x: f32,
    y: f32,
    z: f32,
}

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Velocity {
    x: f32,
    y: f32,
    z: f32,
}

#[hook(start)]
fn populate(mut commands: Commands) {
    let bodies: i32 = env::var("BODIES").map_or(0, |count| count.parse().unwrap());
    commands.spawn_batch((0..bodies).map(|i| {
        let (x, y) = ((i % 320 - 160) as f32, (i / 320 % 200 - 100) as f32);
        let position = Position { x, y, z: 0.0 };
        let [x, y, z] = [7, 5, 3].map(|modulus| (i % modulus) as f32 - 2.5);
        (position, Velocity { x, y, z })
    }));
}

#[system]
fn nothing() {}

#[system(stage = "movement")]
fn r#move(ctx: &Context, mut all: Query<(&mut Position, &Velocity)>) {
    for (position, velocity) in &mut all {
        position.x += velocity.x * ctx.dt();
        position.y += velocity.y * ctx.dt();
        position.z += velocity.z * ctx.dt();
    }
    // The benchmark sees the file go, and kills this process.
    if env::var_os("PAUSE").is_some_and(|file| fs::remove_file(file).is_ok()) {
        thread::sleep(Duration::from_secs(60));
    }
}

holm::main!();
