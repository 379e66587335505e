use deps::partner::Note;
use holm::prelude::*;

use crate::types::{Health, OldHealth, Options, Ping, Position, Score, Velocity};
use crate::{note, number, trip};

#[setup]
fn declare_start(plugin: &mut Plugin) {
    let tick_rate = plugin.tick_rate();
    plugin.start(
        move |ctx: &Context, mut commands: Commands, mut notes: Writer<Note>| {
            println!("start");
            let options = holm::options::<Options>();
            let bodies = commands.spawn_batch((0..options.bodies).map(|i| {
                (
                    Position {
                        x: i as f32,
                        y: 0.0,
                    },
                    Velocity {
                        x: (i % 3) as f32,
                        y: 0.0,
                    },
                )
            }));
            let ends = [bodies.get(0), bodies.iter().next_back()];
            notes.send(note(
                ctx,
                "start",
                "",
                &ends.map(Option::unwrap_or_default).map(number),
            ));
            let values: Vec<f64> = options
                .steps
                .iter()
                .map(f64::from)
                .chain([tick_rate.into()])
                .collect();
            notes.send(note(ctx, "options", &options.greeting.to_string(), &values));
            trip("start");
        },
    );
}

#[hook(create)]
fn create(bodies: Query<&Position>) {
    println!("create {}", bodies.len());
}

#[hook(save)]
fn save(ctx: &Context) -> Vec<u8> {
    println!("save");
    vec![0x00, 0xff, ctx.tick() as u8]
}

#[hook(load)]
fn load(state: &[u8]) {
    let digits: Vec<_> = state.iter().map(|byte| format!("{byte:02x}")).collect();
    println!("load {}", digits.concat());
}

#[hook(reset)]
fn reset() {
    println!("reset");
}

#[hook(dispose)]
fn dispose() {
    println!("dispose");
}

#[hook(migrate)]
fn heal(old: &OldHealth, health: &mut Health) {
    health.percent = (old.fraction * 100.0) as u8;
    trip("migrate");
}

#[hook(migrate)]
fn reward(score: &mut Score) {
    score.points += 1000;
}

#[backend]
fn next_frame(frame: &mut NextFrame) {
    if frame.tick() == 3 {
        trip("backend");
    }
    let text = if frame.flat_out() {
        "flat out"
    } else {
        "frame"
    };
    frame.send(Ping { text: text.into() });
    frame.set_dt(0.1875);
    if frame.tick() >= 6 {
        frame.quit();
    }
}
