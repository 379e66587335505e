//! Bodies, joints, triggers, characters and casts. docs/space.md describes the package.
//!
//! In each tick, `driver` finds how the components differ from the simulation's `scene`, and gives
//! that to the `simulation` as its input. The `journal` keeps both in the world. `queries` answers
//! from a scene of its own.

mod collections;
mod driver;
mod geometry;
mod journal;
mod queries;
mod scene;
mod simulation;
mod types;
mod views;

use deps::transform::{Line, Outlines};
use holm::prelude::*;

use driver::Driver;
use geometry::models::Models;
use journal::Journal;
use types::{
    Broke, Collider, Contacts, Hit, Options, Overlaps, Parted, Probe, Push, PushAt, Ray, Touched,
};
use views::{Bodies, Characters, Everything, Joints, LiveIndex, Others, WritableWorld};

#[derive(Default)]
struct Memory {
    models: Models,
    driver: Driver,
    index: LiveIndex,
}

#[setup]
fn check_options(_: &mut Plugin) {
    let is_usable = holm::options::<Options>().gravity.iter().all(|number| number.is_finite());
    assert!(is_usable, "gravity must be three numbers; change it in [options.physics]");
}

// Hooks have more time than a run, so they do what may take long.
#[hook(create)]
fn create(journal: Res<Journal>, everything: Everything, mut memory: Private<Memory>) {
    let Memory { models, driver, .. } = &mut *memory;
    driver.catch_up(&journal, models);
    views::prepare_models(&everything, models);
}

#[hook(start)]
#[allow(clippy::too_many_arguments)]
fn start(
    ctx: &Context,
    mut memory: Private<Memory>,
    others: Others,
    bodies: Bodies,
    characters: Characters,
    joints: Joints,
    mut journal: ResMut<Journal>,
    contacts: Res<Contacts>,
) {
    let Memory { models, driver, .. } = &mut *memory;
    let world = WritableWorld { others, bodies, characters, joints };
    let output = driver.start(ctx.tick(), &world, &mut journal, &contacts, models);
    output.complaints.iter().for_each(|complaint| println!("{complaint}"));
}

#[hook(save)]
fn save(ctx: &Context, journal: Res<Journal>, memory: Private<Memory>) -> Vec<u8> {
    memory.driver.save(&journal, ctx.tick())
}

#[hook(load)]
fn load(state: &[u8], ctx: &Context, journal: Res<Journal>, mut memory: Private<Memory>) {
    let Memory { models, driver, .. } = &mut *memory;
    if journal.is_empty() {
        driver.load(state, ctx.tick(), models);
    }
}

#[hook(reset)]
fn reset(mut memory: Private<Memory>) {
    (memory.driver, memory.index) = Default::default();
}

#[system(stage = "physics", writes = [Journal, Contacts])]
#[allow(clippy::too_many_arguments)]
fn step(
    ctx: &Context,
    mut memory: Private<Memory>,
    others: Others,
    bodies: Bodies,
    characters: Characters,
    joints: Joints,
    new_colliders: Query<Entity, Changed<Collider>>,
    pushes: Reader<Push>,
    pushes_at: Reader<PushAt>,
    mut touched: Writer<Touched>,
    mut parted: Writer<Parted>,
    mut broke: Writer<Broke>,
) {
    let Memory { models, driver, .. } = &mut *memory;
    let mut world = WritableWorld { others, bodies, characters, joints };
    let suspects = new_colliders.iter().map(Entity::id).collect();
    let loads = pushes.iter().map(Into::into).chain(pushes_at.iter().map(Into::into)).collect();
    let output = driver.step(ctx, &mut world, suspects, loads, models);
    output.complaints.iter().for_each(|complaint| println!("{complaint}"));
    output.parted.into_iter().for_each(|event| parted.send(event));
    output.touched.into_iter().for_each(|event| touched.send(event));
    output.broke.into_iter().for_each(|event| broke.send(event));
}

#[system(manual)]
fn cast(ray: &Ray, ctx: &Context, everything: Everything, mut memory: Private<Memory>) -> Hit {
    let Memory { models, index, .. } = &mut *memory;
    index.current(ctx, &everything, models).cast(ray)
}

#[system(manual)]
fn sweep(probe: &Probe, ctx: &Context, everything: Everything, mut memory: Private<Memory>) -> Hit {
    let Memory { models, index, .. } = &mut *memory;
    let hit = index.current(ctx, &everything, models).sweep(probe, models);
    hit.unwrap_or_else(|cause| ctx.refuse(cause))
}

#[system(manual)]
fn overlap(
    probe: &Probe,
    ctx: &Context,
    everything: Everything,
    mut memory: Private<Memory>,
) -> Overlaps {
    let Memory { models, index, .. } = &mut *memory;
    let found = index.current(ctx, &everything, models).overlap(probe, models);
    Overlaps { entities: found.unwrap_or_else(|cause| ctx.refuse(cause)).into() }
}

#[system(frame, stage = "effects", when = is(|outlines: &Outlines| &outlines.shown, [true]))]
fn outline(journal: Res<Journal>, mut memory: Private<Memory>, mut lines: Writer<Line>) {
    let Memory { models, driver, .. } = &mut *memory;
    if let Some(simulation) = driver.catch_up(&journal, models) {
        simulation.outline(&mut |line| lines.send(line));
    }
}

holm::main!();
