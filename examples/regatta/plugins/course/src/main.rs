use deps::hull::{Position, Velocity};
use holm::prelude::*;

const LAP: f32 = 20.0;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Racer {
    name: Text,
    laps: u32,
}

/// The turn at the buoy costs half the speed.
#[system(stage = "movement", after = ["hull.glide"])]
fn turn(ctx: &Context, mut racers: Query<(&mut Racer, &mut Position, &mut Velocity)>) {
    for (racer, position, velocity) in &mut racers {
        if position.x >= LAP {
            position.x -= LAP;
            velocity.x *= 0.5;
            racer.laps += 1;
            println!(
                "{} ends lap {} at tick {}",
                racer.name,
                racer.laps,
                ctx.tick()
            );
        }
    }
}

holm::main!();
