//! The mixed game. ../../workloads/mixed.hpp describes it, and says the same in C++.

pub mod bevy;
pub mod flecs;

use crate::rules::*;

const SPAWN_PERIOD: u32 = 20;
const RELOAD_TICKS: u32 = 30;
const SHOT_POWER: i32 = 8;

fn tower(n: usize) -> (Position, Timer, Score, Sprite) {
    let timer = Timer {
        ticks: n as u32,
        seconds: 0.0,
        luck: n as u32 + 1,
    };
    (
        Body(n * 61).position(),
        timer,
        Score::default(),
        Sprite { glyph: 200 },
    )
}

/// The creep that a tower attracts in this tick, if any.
#[inline]
fn attract(tower: &Position, timer: &mut Timer) -> Option<(Position, Health, Weapon)> {
    count_time(timer);
    if !timer.ticks.is_multiple_of(SPAWN_PERIOD) {
        return None;
    }
    timer.luck = shuffle(timer.luck);
    let luck = timer.luck;
    let position = Position {
        x: tower.x + ((luck % 41) as f32 - 20.0),
        y: tower.y + ((luck % 43) as f32 - 21.0),
        z: 1.0,
    };
    let most = 20 + (luck % 50) as i32;
    let weapon = Weapon {
        cooldown: 1 + luck % RELOAD_TICKS,
        range: 2 + luck % 37,
    };
    Some((
        position,
        Health {
            now: most,
            most,
            state: 0,
        },
        weapon,
    ))
}

#[inline]
fn pursue(velocity: &mut Velocity, position: &Position, target: &Position) {
    *velocity = Velocity {
        x: target.x - position.x,
        y: target.y - position.y,
        z: target.z - position.z,
    };
}

#[inline]
fn fires(weapon: &mut Weapon) -> bool {
    weapon.cooldown -= 1;
    let is_ready = weapon.cooldown == 0;
    if is_ready {
        weapon.cooldown = RELOAD_TICKS;
    }
    is_ready
}

#[inline]
fn lands(shot: &mut Shot) -> bool {
    shot.fuse -= 1;
    shot.fuse == 0
}

#[inline]
fn show_health(sprite: &mut Sprite, health: &Health) {
    sprite.glyph = health.now as u32;
}
