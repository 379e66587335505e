//! Characters move after the bodies. First each goes along with its ground, and then it walks.

use holm::Entity;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::contacts::{Contacts, Pair};
use super::controller::{Controller, Gait, Obstacle, Outcome, horizontal};
use super::engine::{Engine, Label};
use super::objects::{LONGEST_GLIDE, Objects};
use crate::collections::{Id, Map};
use crate::scene::node::SKIN;
use crate::scene::{Affected, Scene};
use crate::types::Character;

/// In newtons. Light objects get out of the way at a character's speed, and heavy ones hardly move.
const STRENGTH: f32 = 600.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Walker {
    /// Its ground, and where that was when the character was last placed on it.
    foothold: Option<(Id, Pose)>,
    /// It has been put where it is, and may be on ground that it does not know of.
    is_new_here: bool,
    /// The velocity of its ground, which it keeps while it is in the air.
    momentum: Vector,
    /// What it touched in the last tick.
    touching: Vec<Pair>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Characters(Map<Id, Walker>);

/// What one tick of walking comes to.
struct Stride {
    position: Vector,
    velocity: Vector,
    ground: Option<ColliderHandle>,
    wall: Option<Obstacle>,
}

fn controller_of<'a>(
    id: Id,
    character: &'a Character,
    objects: &Objects,
    engine: &'a Engine,
) -> Option<Controller<'a>> {
    let (body, capsule) =
        (&engine.bodies[objects.body(id)?], &engine.colliders[objects.collider(id)?]);
    Some(Controller { engine, character, body, capsule, freedom: objects.confine(Vector::ONE) })
}

fn surface_velocity(collider: ColliderHandle, point: Vector, engine: &Engine) -> Vector {
    engine
        .body_of(&engine.colliders[collider])
        .map_or(Vector::ZERO, |body| body.velocity_at_point(point))
}

/// The moving floor that it stood on before the step, and how far that has taken it.
fn first_foothold(controller: &Controller, feet: Vector) -> Option<(Id, Vector)> {
    let engine = controller.engine;
    controller.contacts(feet, LONGEST_GLIDE).into_iter().find_map(|near| {
        let travel = surface_velocity(near.collider, feet, engine) * engine.parameters.dt;
        let is_underfoot = |found: &Obstacle| {
            found.collider == near.collider
                && found.impact.distance > -SKIN
                && controller.is_floor(found)
        };
        let carries = travel != Vector::ZERO
            && controller.contacts(feet + travel, 2.0 * SKIN).iter().any(is_underfoot);
        carries.then(|| (Label::of(&engine.colliders[near.collider]).entity, travel))
    })
}

fn stride(controller: &Controller, start: Vector, walker: &Walker) -> Stride {
    let (character, engine) = (controller.character, controller.engine);
    let dt = engine.parameters.dt;
    let mut velocity = Vector::from(character.velocity);
    let Outcome { position: at, obstacle: risen_from } = controller.depenetrate(start);
    let drift = if walker.foothold.is_none() { walker.momentum } else { Vector::ZERO };
    // A lift has caught up with it.
    let is_caught = walker.foothold.is_none()
        && risen_from.is_some_and(|floor| {
            surface_velocity(floor.collider, at, engine).y > velocity.y.max(0.0)
        });
    let is_grounded = is_caught || (walker.foothold.is_some() && velocity.y <= 0.0);

    let displacement = horizontal(velocity + drift) * controller.freedom * dt;
    let Outcome { position: mut at_wall, obstacle: mut wall } =
        controller.slide(at, displacement, Gait::Walking);
    if wall.is_some() && is_grounded {
        let is_progress = |stepped: &Vector| {
            (*stepped - at_wall).dot(displacement) > 0.05 * displacement.length_squared()
        };
        if let Some(stepped) = controller.step_up(at, displacement).filter(is_progress) {
            (at_wall, wall) = (stepped, None);
        }
    }

    velocity.y += engine.gravity.y * character.gravity_scale * dt;
    let floor_of = |outcome: &Outcome| outcome.obstacle.filter(|one| controller.is_floor(one));
    // A grounded character snaps to ground that slopes away.
    let snapped = is_grounded
        .then(|| controller.advance(at_wall, Vector::NEG_Y * character.step_height, Gait::Falling));
    let outcome = snapped
        .filter(|snapped| floor_of(snapped).is_some())
        .unwrap_or_else(|| controller.slide(at_wall, Vector::Y * velocity.y * dt, Gait::Falling));
    let ground = floor_of(&outcome).map(|floor| floor.collider);
    let meets_ceiling =
        velocity.y > 0.0 && outcome.obstacle.is_some_and(|one| one.impact.normal.y < -0.5);
    if ground.is_some() || meets_ceiling {
        velocity.y = 0.0;
    } else if walker.foothold.is_some() {
        velocity.y += walker.momentum.y.max(0.0);
    }
    // Rounding must not make a character at rest drift.
    let has_moved = outcome.position.distance_squared(start) > 1e-8;
    Stride { position: if has_moved { outcome.position } else { start }, velocity, ground, wall }
}

fn push(wall: &Obstacle, velocity: Vector, engine: &mut Engine) {
    let Some(handle) =
        engine.colliders[wall.collider].parent().filter(|&one| engine.bodies[one].is_dynamic())
    else {
        return;
    };
    let (body, away) =
        (&mut engine.bodies[handle], -horizontal(wall.impact.normal).normalize_or_zero());
    let needed = away.dot(velocity - body.linvel()) * body.mass();
    body.apply_impulse(away * needed.clamp(0.0, STRENGTH * engine.parameters.dt), true);
}

fn put(id: Id, position: Vector, scene: &mut Scene, objects: &Objects, engine: &mut Engine) {
    scene.edit(id).world.pose.translation = position;
    engine.relocate(
        objects.body(id).expect("a character has a body"),
        Pose::from_translation(position),
    );
}

impl Characters {
    pub fn ids(&self) -> impl ExactSizeIterator<Item = Id> {
        self.0.keys().copied()
    }

    /// Takes in an edit. The character's body must still be where the last tick left it.
    pub fn update(
        &mut self,
        affected: &Affected,
        scene: &Scene,
        objects: &Objects,
        engine: &Engine,
        contacts: &mut Contacts,
    ) {
        let Some(entry) = scene.usable(affected.id).filter(|entry| entry.node.character.is_some())
        else {
            let gone = self.0.swap_remove(&affected.id);
            return gone
                .into_iter()
                .flat_map(|gone| gone.touching)
                .for_each(|pair| contacts.end(pair));
        };
        let walker = self.0.entry(affected.id).or_default();
        let was_at = objects.body(affected.id).map(|body| engine.bodies[body].translation());
        if was_at.is_none_or(|was_at| was_at.distance_squared(entry.world.pose.translation) > 1e-8)
        {
            (walker.foothold, walker.is_new_here) = (None, true);
            if was_at
                .is_none_or(|was_at| was_at.distance(entry.world.pose.translation) > LONGEST_GLIDE)
            {
                walker.momentum = Vector::ZERO;
            }
        }
    }

    /// After the edits, and before anything moves by itself.
    pub fn prepare(&mut self, scene: &Scene, objects: &Objects, engine: &mut Engine) {
        for (&id, walker) in &mut self.0 {
            let entry = scene.get(id).expect("a character is in the scene");
            let ground = entry.node.character.map_or(0, |character| character.ground.id());
            let feet = entry.world.pose.translation;
            walker.foothold = scene.usable(ground).map(|now| {
                let now = now.world.pose;
                let has_glided = |before: &Pose| {
                    (now * before.inverse_transform_point(feet)).distance(feet) <= LONGEST_GLIDE
                };
                walker
                    .foothold
                    .filter(|(known, before)| *known == ground && has_glided(before))
                    .unwrap_or((ground, now))
            });
            // To the bodies, it moves with its ground. On one of them, it would hold that to its speed.
            let is_on_body = objects
                .body(scene.get(ground).map_or(0, |ground| ground.owner))
                .is_some_and(|body| engine.bodies[body].is_dynamic());
            let velocity = if is_on_body { Vector::ZERO } else { walker.momentum };
            let body = objects.body(id).expect("a character has a body");
            if engine.bodies[body].linvel() != velocity {
                engine.bodies[body].set_linvel(velocity, true);
            }
        }
    }

    pub fn walk(
        &mut self,
        scene: &mut Scene,
        objects: &Objects,
        engine: &mut Engine,
        contacts: &mut Contacts,
    ) {
        let state_of = |id: Id, scene: &Scene| {
            let entry = scene.get(id).expect("a character is in the scene");
            (entry.node.character.expect("it is a character"), entry.world.pose.translation)
        };
        // All are carried first, so that two on one deck do not meet.
        for (&id, walker) in &mut self.0 {
            let (character, mut feet) = state_of(id, scene);
            let Some(controller) = controller_of(id, &character, objects, engine) else { continue };
            let pose_of = |ground| scene.get(ground).map(|entry| entry.world.pose);
            let mut travel = Vector::ZERO;
            let is_new_here = std::mem::take(&mut walker.is_new_here);
            if let Some((ground, before)) = walker.foothold {
                if let Some(now) = pose_of(ground).filter(|now| *now != before) {
                    travel = now * before.inverse_transform_point(feet) - feet;
                }
            } else if let Some(Some((ground, way))) =
                is_new_here.then(|| first_foothold(&controller, feet))
            {
                (walker.foothold, travel) = (pose_of(ground).map(|now| (ground, now)), way);
            }
            feet = controller.slide(feet, objects.confine(travel), Gait::Carried).position;
            put(id, feet, scene, objects, engine);
        }
        for (&id, walker) in &mut self.0 {
            let (mut character, feet) = state_of(id, scene);
            let Some(controller) = controller_of(id, &character, objects, engine) else { continue };
            let stride = stride(&controller, feet, walker);
            if let Some(wall) = &stride.wall {
                push(wall, stride.velocity + walker.momentum, engine);
                let normal = horizontal(wall.impact.normal).normalize_or_zero();
                let approach = walker.momentum - surface_velocity(wall.collider, feet, engine);
                walker.momentum -= normal
                    * approach.dot(normal).min(0.0)
                    * f32::from(walker.momentum != Vector::ZERO);
            }
            let ground =
                stride.ground.map_or(0, |ground| Label::of(&engine.colliders[ground]).entity);
            walker.foothold = scene.get(ground).map(|entry| (ground, entry.world.pose));
            walker.momentum = match stride.ground {
                Some(ground) => surface_velocity(ground, stride.position, engine),
                None => horizontal(walker.momentum),
            };
            (character.velocity, character.ground) =
                (stride.velocity.into(), Entity::from_id(ground));
            scene.edit(id).node.character = Some(character);
            put(id, stride.position, scene, objects, engine);
        }
        for (&id, walker) in &mut self.0 {
            walker.touching.drain(..).for_each(|pair| contacts.end(pair));
            let (character, feet) = state_of(id, scene);
            let Some(controller) = controller_of(id, &character, objects, engine) else { continue };
            for found in controller.contacts(feet, 2.0 * SKIN) {
                let other = Label::of(&engine.colliders[found.collider]).entity;
                walker.touching.push(Pair::solid(id, other));
                contacts.begin(Pair::solid(id, other), other, &found.impact, 0.0);
            }
        }
    }
}
