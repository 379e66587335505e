//! The conformance plugin in Rust. ../../README.md says what it must do.

#![forbid(unsafe_code)]

mod hooks;
mod orders;
mod systems;
mod types;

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

fn trip(name: &str) {
    let fuses = holm::options::<Options>().fuses;
    if !fuses.is_empty() && std::fs::remove_file(format!("{fuses}/{name}")).is_ok() {
        std::process::abort();
    }
}

holm::main!();
