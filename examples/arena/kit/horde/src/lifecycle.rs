//! How enemies come, hurt and die.

use deps::bout::{Bout, Phase};
use deps::content::Enemies;
use deps::player::Health;
use deps::renderer::{Material, Mesh};
use deps::transform::Transform;
use holm::prelude::*;

use crate::motion::{PLAYER_RADIUS, Players, distance, ground};
use crate::{Bitten, Boss, Died, Enemy, Heading, Hit, Pen, Summon};

#[system]
fn summon(
    summon: &Summon,
    ctx: &Context,
    kinds: Res<Enemies>,
    pen: Res<Pen>,
    mut commands: Commands,
) {
    let id = summon.enemy.to_string();
    let Some(kind) = kinds.records.iter().find(|kind| kind.id == id.as_str()) else {
        return println!("there is no enemy \"{id}\" to summon");
    };
    let health = kind.health as f32 * summon.vigour;
    let enemy = Enemy {
        name: kind.name,
        health,
        most_health: health,
        radius: kind.size as f32 / 2.0,
        speed: kind.speed as f32 * ctx.rng().between(0.9, 1.1),
        damage: kind.damage as f32,
        sway: kind.sway as f32,
        lunge: kind.lunge as f32,
        color: [0, 1, 2].map(|part| kind.color.get(part).unwrap_or(1.0) as f32),
        worth: kind.worth as u32,
        boss: kind.boss,
        quirk: ctx.rng().between(0.0, 1.0),
        ..Enemy::default()
    };
    let [x, z] = summon.at.map(|part| part.min(pen.extent).max(-pen.extent));
    let place = Transform {
        position: [x, 0.0, z],
        rotation: [0.0; 3],
        scale: [0.01; 3],
    };
    let mesh = Mesh {
        model: kind.model,
        ..Mesh::default()
    };
    commands.spawn((enemy, Heading::default(), place, mesh, Material::default()));
}

#[system(rate = 5, stage = "combat", when = is(|bout: &Bout| &bout.phase, [Phase::playing]))]
fn bite(
    ctx: &Context,
    enemies: Query<(&Enemy, &Transform)>,
    mut players: Query<(Entity, &Transform, &mut Health), Players>,
    mut bitten: Writer<Bitten>,
) {
    for (player, place, health) in &mut players {
        let touching = enemies.iter().filter(|(enemy, its)| {
            distance(ground(place), ground(its)) < enemy.radius + PLAYER_RADIUS + 0.15
        });
        let damage = touching.map(|(enemy, _)| enemy.damage).sum::<f32>() * ctx.dt();
        if damage > 0.0 {
            health.current = (health.current - damage).max(0.0);
            bitten.send(Bitten { player, damage });
        }
    }
}

#[system]
fn suffer(
    hit: &Hit,
    mut enemies: Query<(&mut Enemy, &Transform, &mut Material)>,
    mut bout: ResMut<Bout>,
    mut died: Writer<Died>,
    mut commands: Commands,
) {
    let Some((enemy, place, material)) = enemies.get_mut(hit.enemy) else {
        return;
    };
    // An earlier hit of this tick may have been its last.
    if enemy.health <= 0.0 {
        return;
    }
    enemy.health -= hit.damage;
    let weight = (enemy.radius * 2.0).powi(2).max(1.0);
    enemy.recoil = hit.push.map(|part| part / weight);
    material.emission = 2.0 / weight.sqrt();
    if enemy.health > 0.0 {
        return;
    }
    bout.kills += 1;
    bout.score += 10 * enemy.worth;
    if *enemy.boss {
        bout.phase = Phase::won;
    }
    died.send(Died {
        at: ground(place),
        radius: enemy.radius,
        color: enemy.color,
        worth: enemy.worth,
    });
    commands.despawn(hit.enemy);
}

#[system(rate = 10, stage = "cleanup")]
fn watch_boss(enemies: Query<&Enemy>, mut boss: ResMut<Boss>) {
    *boss = enemies
        .iter()
        .find(|enemy| *enemy.boss)
        .map_or_else(Boss::default, |enemy| Boss {
            name: enemy.name,
            health: enemy.health,
            most_health: enemy.most_health,
        });
}
