//! Start the game with `holm run --watch`, change this file, and save.

use deps::transform::Transform;
use holm::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Spinner {
    /// Degrees in a second.
    speed: f32,
}

/// Runs in every tick. Its parameters say what it may read and write.
#[system(stage = "movement")]
fn spin(ctx: &Context, mut spinners: Query<(&mut Transform, &Spinner)>) {
    for (place, spinner) in &mut spinners {
        place.rotation[1] += spinner.speed * ctx.dt();
    }
}

holm::main!();
