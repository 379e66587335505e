//! The events are messages, and the chain applies commands before the next system.

use std::iter::zip;

use bevy_ecs::prelude::*;

use super::{SHOT_POWER, attract, fires, lands, pursue, show_health, tower};
use crate::bevy::{Target, drawing, movement};
use crate::rules::*;

#[derive(Message)]
struct Attack {
    creep: Entity,
    tower: Entity,
    range: u32,
}

#[derive(Message)]
struct Hit(Entity);

#[derive(Message)]
struct Death {
    tower: Entity,
    bounty: i32,
}

fn spawn_creeps(mut towers: Query<(Entity, &Position, &mut Timer)>, mut commands: Commands) {
    let mut creeps = Vec::new();
    towers.iter_mut().for_each(|(tower, position, mut timer)| {
        if let Some(creep) = attract(position, timer.bypass_change_detection()) {
            creeps.push((creep, Velocity::default(), Sprite::default(), Target(tower)));
        }
    });
    commands.spawn_batch(creeps);
}

fn pursue_targets(
    mut all: Query<(&mut Velocity, &Position, &Target)>,
    positions: Query<&Position>,
) {
    all.iter_mut().for_each(|(mut velocity, position, target)| {
        if let Ok(target) = positions.get(target.0) {
            pursue(velocity.bypass_change_detection(), position, target);
        }
    });
}

fn attack(mut creeps: Query<(Entity, &mut Weapon, &Target)>, mut attacks: MessageWriter<Attack>) {
    creeps.iter_mut().for_each(|(creep, mut weapon, target)| {
        if fires(weapon.bypass_change_detection()) {
            attacks.write(Attack {
                creep,
                tower: target.0,
                range: weapon.range,
            });
        }
    });
}

fn return_fire(
    mut attacks: MessageReader<Attack>,
    positions: Query<&Position>,
    mut commands: Commands,
) {
    let shots = attacks.read().map(|attack| {
        let position = *positions.get(attack.tower).expect("towers stay");
        (
            position,
            Velocity::default(),
            Sprite { glyph: 100 },
            Shot { fuse: attack.range },
            Target(attack.creep),
        )
    });
    commands.spawn_batch(shots.collect::<Vec<_>>());
}

fn land(
    mut shots: Query<(Entity, &mut Shot, &Target)>,
    mut hits: MessageWriter<Hit>,
    mut commands: Commands,
) {
    shots.iter_mut().for_each(|(entity, mut shot, target)| {
        if lands(shot.bypass_change_detection()) {
            hits.write(Hit(target.0));
            commands.entity(entity).despawn();
        }
    });
}

fn wound(mut hits: MessageReader<Hit>, mut healths: Query<&mut Health>) {
    for hit in hits.read() {
        if let Ok(mut health) = healths.get_mut(hit.0) {
            health.bypass_change_detection().now -= SHOT_POWER;
        }
    }
}

fn die(
    creeps: Query<(Entity, &Health, &Target)>,
    mut deaths: MessageWriter<Death>,
    mut commands: Commands,
) {
    creeps.iter().for_each(|(creep, health, target)| {
        if health.now <= 0 {
            deaths.write(Death {
                tower: target.0,
                bounty: health.most,
            });
            commands.entity(creep).despawn();
        }
    });
}

fn reward(mut deaths: MessageReader<Death>, mut scores: Query<&mut Score>) {
    for death in deaths.read() {
        let mut score = scores.get_mut(death.tower).expect("towers stay");
        score.bypass_change_detection().points += death.bounty;
    }
}

fn show(mut all: Query<(&mut Sprite, &Health)>) {
    for (mut sprites, healths) in all.contiguous_iter_mut().expect("tables") {
        zip(sprites.bypass_change_detection(), healths).for_each(|(s, h)| show_health(s, h));
    }
}

fn drop_old_messages(world: &mut World) {
    world.resource_mut::<Messages<Attack>>().update();
    world.resource_mut::<Messages<Hit>>().update();
    world.resource_mut::<Messages<Death>>().update();
}

pub fn set_up(world: &mut World, schedule: &mut Schedule, towers: usize) {
    world.spawn_batch((0..towers).map(tower));
    world.init_resource::<Messages<Attack>>();
    world.init_resource::<Messages<Hit>>();
    world.init_resource::<Messages<Death>>();
    schedule.add_systems(
        (
            spawn_creeps,
            pursue_targets,
            movement(false),
            attack,
            return_fire,
            land,
            wound,
            die,
            reward,
            show,
            drawing,
            drop_old_messages,
        )
            .chain(),
    );
}
