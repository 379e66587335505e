//! Loads, scenes, states, Or and children.

use deps::partner::{Note, Words};
use holm::prelude::*;

use crate::types::{Bank, Boost, Frozen, Ping, Position, Velocity};
use crate::{note, number};

#[system(manual)]
fn travel(words: &Words, ctx: &Context) {
    match words.text.to_string().as_str() {
        "save" => ctx.save_as("user:saves/one.save", "Zoë"),
        "load" => ctx.load("user:saves/one.save"),
        "list" => ctx.list_saves("user:saves"),
        "cut" => ctx.change_scene("prefabs/cart.json"),
        "fade" => ctx.fade_to_scene("cart", 0.5),
        _ => {}
    }
}

#[system(stage = "cleanup", after = ["watch", "outcome"])]
fn travelled(
    ctx: &Context,
    mut notes: Writer<Note>,
    loads: Reader<LoadOutcome>,
    lists: Reader<SaveList>,
    fades: Reader<SceneChanging>,
    scenes: Reader<SceneOutcome>,
) {
    for load in loads.iter() {
        let loaded = f64::from(u8::from(load.loaded == true));
        notes.send(note(ctx, "loaded", &load.path.to_string(), &[loaded]));
    }
    for list in lists.iter() {
        for save in list.saves.iter() {
            let text = format!("{} {} {}", save.path, save.label, save.picture);
            notes.send(note(
                ctx,
                "listed",
                &text,
                &[save.tick as f64, save.time as f64],
            ));
        }
    }
    for fade in fades.iter() {
        notes.send(note(
            ctx,
            "fading",
            &fade.scene.to_string(),
            &[fade.seconds.into()],
        ));
    }
    for end in scenes.iter() {
        let changed = f64::from(u8::from(end.changed == true));
        notes.send(note(ctx, "arrived", &end.scene.to_string(), &[changed]));
    }
}

type Either = (
    Or<(With<Frozen>, Added<Boost>)>,
    Or<(Without<Velocity>, Changed<Position>)>,
);

#[system(stage = "cleanup", after = "travelled")]
fn either(ctx: &Context, mut notes: Writer<Note>, bodies: Query<&Position, Either>) {
    let mut xs: Vec<f64> = bodies.iter().map(|at| at.x.into()).collect();
    xs.sort_by(f64::total_cmp);
    if ctx.tick() < 4 {
        notes.send(note(ctx, "either", "", &xs));
    }
}

#[system(stage = "cleanup", after = "either")]
fn family(
    ctx: &Context,
    mut notes: Writer<Note>,
    parents: Query<(Entity, &Children), Changed<Children>>,
) {
    for (parent, children) in &parents {
        let mut ids = vec![number(parent)];
        ids.extend(children.entities.iter().map(number));
        notes.send(note(ctx, "family", "", &ids));
    }
}

#[system(when = on_enter(|bank: &Bank| &bank.open, [true]))]
fn opened(ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "opened", "", &[]));
}

#[system(when = on_exit(|bank: &Bank| &bank.open, [true]))]
fn closed(ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "closed", "", &[]));
}

#[system(stage = "cleanup", after = "family", when = in_state(|bank: &Bank| &bank.open, [false]))]
fn idling(ctx: &Context, mut notes: Writer<Note>, pings: Reader<Ping>) {
    notes.send(note(ctx, "idling", "", &[pings.len() as f64]));
}

#[hook(unload)]
fn unload() {
    println!("unload");
}
