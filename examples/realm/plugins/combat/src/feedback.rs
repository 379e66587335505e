//! What a fight looks like.

use deps::player::{JoinedAs, Player};
use deps::renderer::{self, Draw, Screen};
use deps::transform::Transform;
use holm::prelude::*;

use crate::{Foe, Gauge, Hurt};

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Rising {
    age: f32,
}

/// How red the screen is.
#[derive(Default)]
struct DamageFlash(f32);

pub fn spawn_damage_number(
    commands: &mut Commands,
    [x, y, z]: [f32; 3],
    number: f32,
    color: [f32; 4],
) {
    let text = renderer::Text {
        text: format!("{number:.0}").into(),
        color,
        size: 0.7,
        bold: true.into(),
        billboard: true.into(),
        ..Default::default()
    };
    let place = Transform {
        position: [x + 0.7, y + 1.6, z],
        ..Default::default()
    };
    commands.spawn((Rising::default(), place, text));
}

#[system(rate = 20)]
fn rise(
    ctx: &Context,
    mut all: Query<(Entity, &mut Rising, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, rising, place) in &mut all {
        rising.age += ctx.dt();
        place.position[1] += 2.0 * ctx.dt();
        if rising.age > 0.7 {
            commands.despawn(entity);
        }
    }
}

#[system(rate = 10, stage = "cleanup")]
fn label(foes: Query<&Foe>, mut gauges: Query<(&Parent, &mut renderer::Text), With<Gauge>>) {
    for (parent, gauge) in &mut gauges {
        let Some(foe) = foes.get(parent.entity) else {
            continue;
        };
        let text = format!("{} {:.0}/{:.0}", foe.name, foe.health, foe.most_health);
        if gauge.text != text.as_str() {
            gauge.text = text.into();
        }
    }
}

// Frame systems run on every machine, each for its own player.
#[system(frame)]
fn flash(
    ctx: &Context,
    wounds: Reader<Hurt>,
    players: Query<&Player>,
    joined_as: Res<JoinedAs>,
    screen: Res<Screen>,
    mut alpha: Private<DamageFlash>,
    mut draws: Writer<Draw>,
) {
    let is_mine = |hurt: &Hurt| {
        players
            .get(hurt.player)
            .is_some_and(|player| player.number == joined_as.number.max(1))
    };
    alpha.0 = if wounds.iter().any(is_mine) {
        0.18
    } else {
        alpha.0 - ctx.dt() / 2.0
    };
    if alpha.0 > 0.0 && screen.height > 0 {
        let width = 720.0 * screen.width as f32 / screen.height as f32;
        draws.send(Draw {
            width,
            height: 720.0,
            color: [0.8, 0.0, 0.0, alpha.0],
            ..Default::default()
        });
    }
}
