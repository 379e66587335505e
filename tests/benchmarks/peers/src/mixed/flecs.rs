//! flecs has no queued events, so they are vectors, which are quicker than its observers. A system
//! that spawns or despawns says what that writes, so that the pipeline merges before the next reader.

use std::cell::RefCell;
use std::rc::Rc;

use flecs_ecs::prelude::*;

use super::{SHOT_POWER, attract, fires, lands, pursue, show_health, tower};
use crate::flecs::{Lookup, Target, add_drawing};
use crate::rules::{Timer, *};

struct Attack {
    creep: Entity,
    tower: Entity,
    range: u32,
}

struct Death {
    tower: Entity,
    bounty: i32,
}

/// The sender's end and the reader's.
fn queue<T>() -> [Rc<RefCell<Vec<T>>>; 2] {
    let events = Rc::new(RefCell::new(Vec::new()));
    [events.clone(), events]
}

fn add_movement(world: &World) {
    let positions = Lookup::<Position>::new(world);
    world
        .system::<(&Position, &mut Timer)>()
        .write(Velocity::id())
        .each_entity(|tower, (position, timer)| {
            if let Some((position, health, weapon)) = attract(position, timer) {
                tower
                    .world()
                    .entity()
                    .set(position)
                    .set(health)
                    .set(weapon)
                    .set(Velocity::default())
                    .set(Sprite::default())
                    .set(Target(tower.id()));
            }
        });
    world.system::<(&mut Velocity, &Position, &Target)>().each(
        move |(velocity, position, target)| {
            if positions.is_alive(target.0)
                && let Some(target) = positions.get(target.0)
            {
                pursue(velocity, position, &target);
            }
        },
    );
    world
        .system::<(&mut Position, &Velocity)>()
        .each(|(p, v)| advance(p, v));
}

fn add_attacks(world: &World) {
    let positions = Lookup::<Position>::new(world);
    let [sent, attacks] = queue();
    world
        .system::<(&mut Weapon, &Target)>()
        .each_entity(move |creep, (weapon, target)| {
            if fires(weapon) {
                sent.borrow_mut().push(Attack {
                    creep: creep.id(),
                    tower: target.0,
                    range: weapon.range,
                });
            }
        });
    world.system::<()>().write(Shot::id()).run(move |it| {
        for attack in attacks.borrow_mut().drain(..) {
            it.world()
                .entity()
                .set(positions.get(attack.tower).expect("towers stay"))
                .set(Velocity::default())
                .set(Sprite { glyph: 100 })
                .set(Shot { fuse: attack.range })
                .set(Target(attack.creep));
        }
    });
}

fn add_hits(world: &World) {
    let healths = Lookup::<Health>::new(world);
    let [sent, hits] = queue();
    world
        .system::<(&mut Shot, &Target)>()
        .write(Position::id())
        .each_entity(move |entity, (shot, target)| {
            if lands(shot) {
                sent.borrow_mut().push(target.0);
                entity.destruct();
            }
        });
    world.system::<()>().run(move |_| {
        for creep in hits
            .borrow_mut()
            .drain(..)
            .filter(|&creep| healths.is_alive(creep))
        {
            healths.update(creep, |health| health.now -= SHOT_POWER);
        }
    });
}

fn add_deaths(world: &World) {
    let scores = Lookup::<Score>::new(world);
    let [sent, deaths] = queue();
    world
        .system::<(&Health, &Target)>()
        .write(Position::id())
        .each_entity(move |creep, (health, target)| {
            if health.now <= 0 {
                sent.borrow_mut().push(Death {
                    tower: target.0,
                    bounty: health.most,
                });
                creep.destruct();
            }
        });
    world.system::<()>().run(move |_| {
        for death in deaths.borrow_mut().drain(..) {
            scores.update(death.tower, |score| score.points += death.bounty);
        }
    });
}

pub fn set_up(world: &World, canvas: Rc<RefCell<Canvas>>, towers: usize) {
    for (position, timer, score, sprite) in (0..towers).map(tower) {
        world
            .entity()
            .set(position)
            .set(timer)
            .set(score)
            .set(sprite);
    }
    add_movement(world);
    add_attacks(world);
    add_hits(world);
    add_deaths(world);
    world
        .system::<(&mut Sprite, &Health)>()
        .each(|(s, h)| show_health(s, h));
    add_drawing(world, canvas);
}
