//! The conformance plugin in Rust. ../../README.md says what it must do.

#![forbid(unsafe_code)]

mod extras;
mod hooks;
mod orders;
mod systems;
mod types;
mod worlds;

use deps::partner::Note;
use holm::prelude::*;

use types::Options;

fn note(ctx: &Context, what: &str, text: &str, values: &[f64]) -> Note {
    Note {
        tick: ctx.tick(),
        what: what.into(),
        text: text.into(),
        values: values.into(),
    }
}

fn number(entity: Entity) -> f64 {
    entity.id() as f64
}

fn take_fuse(name: &str) -> bool {
    let fuses = holm::options::<Options>().fuses;
    !fuses.is_empty() && std::fs::remove_file(format!("{fuses}/{name}")).is_ok()
}

fn trip(name: &str) {
    if take_fuse(name) {
        std::process::abort();
    }
}

fn stall(name: &str) {
    if take_fuse(name) {
        std::thread::sleep(std::time::Duration::from_secs(3600));
    }
}

holm::main!();
