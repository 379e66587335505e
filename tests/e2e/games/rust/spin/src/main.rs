use holm::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Spin {
    angle: f32,
    speed: f32,
}

#[system(stage = "movement")]
fn turn(ctx: &Context, mut spinners: Query<&mut Spin>) {
    for spin in &mut spinners {
        spin.angle += spin.speed * ctx.dt();
    }
}

holm::main!();
