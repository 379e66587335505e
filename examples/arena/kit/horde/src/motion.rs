//! `chase` says where each enemy wants to go, and `march` takes it there through the crowd.

use std::f32::consts::TAU;

use deps::bout::{Bout, Phase};
use deps::player::Player;
use deps::renderer::Material;
use deps::transform::Transform;
use holm::prelude::*;

use crate::separation::{self, Disc};
use crate::{Enemy, Heading, Pen};

pub const PLAYER_RADIUS: f32 = 0.4;

pub type Players = (With<Player>, Without<Enemy>);

pub fn ground(place: &Transform) -> [f32; 2] {
    [place.position[0], place.position[2]]
}

pub fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

#[system(stage = "movement", when = is(|bout: &Bout| &bout.phase, [Phase::playing]))]
fn chase(
    players: Query<&Transform, Players>,
    mut enemies: Query<(&Enemy, &Transform, &mut Heading)>,
) {
    let targets: Vec<_> = players.iter().map(ground).collect();
    for (enemy, place, heading) in &mut enemies {
        let at = ground(place);
        let nearest = targets
            .iter()
            .min_by(|a, b| distance(at, **a).total_cmp(&distance(at, **b)));
        let Some(goal) = nearest else { continue };
        // One that lunges stops to take aim, and then rushes in a straight line.
        let cycle = (enemy.age + enemy.quirk * enemy.lunge) % enemy.lunge;
        let pace = match enemy.lunge - cycle {
            0.0..0.7 => continue,
            0.7..0.75 => 4.0,
            0.75..1.3 => 0.05,
            _ => 1.0,
        };
        let weave = enemy.sway * (enemy.age * 2.5 + enemy.quirk * TAU).sin();
        let [x, z] = [goal[0] - at[0], goal[1] - at[1]];
        let (sin, cos) = weave.sin_cos();
        let scale = enemy.speed * pace / distance(at, *goal).max(1e-6);
        heading.velocity = [x * cos - z * sin, x * sin + z * cos].map(|part| part * scale);
    }
}

#[system(stage = "movement", after = ["chase"], when = is(|bout: &Bout| &bout.phase, [Phase::playing]))]
fn march(
    ctx: &Context,
    pen: Res<Pen>,
    players: Query<&Transform, Players>,
    mut enemies: Query<(&mut Enemy, &Heading, &mut Transform, &mut Material)>,
) {
    let (dt, extent) = (ctx.dt(), pen.extent);
    let disc = |place: &Transform, radius| Disc {
        at: ground(place),
        radius,
    };
    let targets: Vec<_> = players
        .iter()
        .map(|place| disc(place, PLAYER_RADIUS))
        .collect();
    let discs: Vec<_> = enemies
        .iter_mut()
        .map(|(enemy, _, place, _)| disc(place, enemy.radius))
        .collect();
    let pushes = separation::pushes(&discs);
    for (n, (enemy, heading, place, material)) in enemies.iter_mut().enumerate() {
        for (axis, push) in pushes[n].into_iter().enumerate() {
            let held: f32 = targets
                .iter()
                .map(|&player| separation::push_out(discs[n], player)[axis])
                .sum();
            let step = (heading.velocity[axis] + enemy.recoil[axis]) * dt;
            let moved = discs[n].at[axis] + step + (push + held) * 0.3;
            place.position[axis * 2] = moved.min(extent).max(-extent);
            enemy.recoil[axis] *= 1.0 - (9.0 * dt).min(1.0);
        }
        enemy.age += dt;
        material.emission = (material.emission - 12.0 * dt).max(0.0);
        pose(enemy, heading, place);
    }
}

/// It grows out of the ground, faces its way, and hops and waddles.
fn pose(enemy: &Enemy, heading: &Heading, place: &mut Transform) {
    let size = enemy.radius * 2.0 * (enemy.age * 3.0).min(1.0);
    let beat = (enemy.age * 5.0 / enemy.radius.sqrt() + enemy.quirk * TAU).sin();
    let (wide, tall) = (size * (1.0 - 0.07 * beat), size * (1.0 + 0.12 * beat));
    place.scale = [wide, tall, wide];
    place.position[1] = 0.15 * beat.max(0.0);
    place.rotation = [
        0.0,
        (-heading.velocity[0])
            .atan2(-heading.velocity[1])
            .to_degrees(),
        4.0 * beat,
    ];
}
