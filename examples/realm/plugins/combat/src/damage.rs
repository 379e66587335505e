//! Attacks, damage and healing.

use deps::avatar::SpawnPoint;
use deps::content::{HealEffect, ItemsCombat};
use deps::economy::Bag;
use deps::input::Input;
use deps::land::Tell;
use deps::player::{Health, Joined};
use deps::transform::Transform;
use holm::prelude::*;

use crate::feedback::spawn_damage_number;
use crate::{Fighter, Foe, Hurt, Slain};

const REACH: f32 = 1.8;
const UNARMED_DAMAGE: f64 = 4.0;
const SECONDS_BETWEEN_ATTACKS: f32 = 0.6;
const SECONDS_TO_REST: f32 = 5.0;

fn tick_after(ctx: &Context, seconds: f32) -> u64 {
    ctx.tick() + (seconds / ctx.dt()).round() as u64
}

#[system]
fn welcome(joined: &Joined, known: Query<&Fighter>, mut commands: Commands) {
    if !known.contains(joined.entity) {
        commands.add(joined.entity, Fighter::default());
    }
}

#[system(per_player, stage = "combat")]
fn strike(
    ctx: &Context,
    mut players: Query<(&Input, &Bag, &Transform, &mut Fighter)>,
    mut foes: Query<(Entity, &Transform, &mut Foe)>,
    weapons: Res<ItemsCombat>,
    mut slain: Writer<Slain>,
    mut commands: Commands,
) {
    let Some((input, bag, place, fighter)) = players.get_mut(ctx.player()) else {
        return;
    };
    let attack = input.actions.named("attack");
    if ctx.tick() < fighter.ready || !(*attack.held || attack.pressed > 0) {
        return;
    }
    let [x, _, z] = place.position;
    let Some((_, entity, at, foe)) = foes
        .iter_mut()
        .map(|(entity, its, foe)| {
            let gap = (its.position[0] - x).hypot(its.position[2] - z) - foe.radius;
            (gap, entity, its.position, foe)
        })
        // Another player may have slain it in this tick.
        .filter(|(gap, .., foe)| *gap < REACH && foe.health > 0.0)
        .min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return;
    };

    let carried = bag
        .stacks
        .iter()
        .filter_map(|stack| weapons.records.find_id(stack.id));
    let damage = carried
        .map(|weapon| weapon.damage)
        .fold(UNARMED_DAMAGE, f64::max) as f32;
    fighter.ready = tick_after(ctx, SECONDS_BETWEEN_ATTACKS);
    foe.health -= damage;
    spawn_damage_number(&mut commands, at, damage, [1.0, 0.9, 0.4, 1.0]);
    if foe.health <= 0.0 {
        slain.send(Slain {
            kind: foe.kind,
            by: ctx.player(),
            at,
        });
        commands.despawn(entity);
    }
}

#[system]
fn suffer(
    hurt: &Hurt,
    ctx: &Context,
    mut players: Query<(&mut Health, &mut Fighter, &mut Transform), Without<SpawnPoint>>,
    homes: Query<&Transform, With<SpawnPoint>>,
    mut tell: Writer<Tell>,
    mut commands: Commands,
) {
    let Some((health, fighter, place)) = players.get_mut(hurt.player) else {
        return;
    };
    health.current -= hurt.damage;
    fighter.rested = tick_after(ctx, SECONDS_TO_REST);
    spawn_damage_number(
        &mut commands,
        place.position,
        hurt.damage,
        [1.0, 0.3, 0.25, 1.0],
    );
    if health.current <= 0.0 {
        health.current = health.max / 2.0;
        place.position = homes.iter().next().map_or([0.0; 3], |home| home.position);
        tell.send(Tell {
            player: hurt.player,
            text: "You fall, and wake by the fire.".into(),
        });
    }
}

#[system(every = 0.5)]
fn recover(ctx: &Context, mut players: Query<(&mut Health, &Fighter)>) {
    for (health, fighter) in &mut players {
        if ctx.tick() >= fighter.rested {
            health.current = (health.current + 2.0).min(health.max);
        }
    }
}

#[system(manual)]
fn heal(effect: &HealEffect, ctx: &Context, mut players: Query<&mut Health>) {
    match players.get_mut(effect.player) {
        Some(health) if health.current < health.max => {
            health.current = (health.current + effect.health as f32).min(health.max);
        }
        _ => ctx.refuse("You are not wounded."),
    }
}
