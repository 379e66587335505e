//! Moves one character among the colliders: along walls, up steps and slopes. Positions are those
//! of its feet.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

use super::engine::{Engine, Label, can_meet, placed};
use super::surfaces::is_above;
use crate::geometry::casts::{self, Impact, Path, Placed, point_reach};
use crate::scene::node::SKIN;
use crate::types::Character;

const UP: Vector = Vector::Y;

#[derive(Clone, Copy)]
pub struct Obstacle {
    pub collider: ColliderHandle,
    pub impact: Impact,
}

pub struct Outcome {
    pub position: Vector,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gait {
    /// A slope that is too steep blocks it.
    Walking,
    /// It slides down such a slope, and stops on a floor.
    Falling,
    /// Only what is fixed is in its way, since all else has moved in the same tick.
    Carried,
}

pub struct Controller<'a> {
    pub engine: &'a Engine,
    pub character: &'a Character,
    pub body: &'a RigidBody,
    pub capsule: &'a Collider,
    /// 1 for each axis along which it may move.
    pub freedom: Vector,
}

pub fn horizontal(vector: Vector) -> Vector {
    vector.with_y(0.0)
}

fn part_at(part: &Collider, position: Vector) -> Placed<'_> {
    let pose = part.position_wrt_parent().expect("it is a part").append_translation(position);
    Placed { shape: part.shape(), pose }
}

impl Controller<'_> {
    fn is_solid(part: &Collider, at: &Placed, other: &Collider) -> bool {
        !other.is_sensor()
            && can_meet(part, other)
            && (!Label::of(other).is_one_way || is_above(at, other))
    }

    /// Ties go to the lower entity.
    fn keep_nearest(&self, best: &mut Option<Obstacle>, new: Obstacle) {
        let rank = |one: &Obstacle| {
            (one.impact.distance, Label::of(&self.engine.colliders[one.collider]).entity)
        };
        if best.is_none_or(|best| rank(&new) < rank(&best)) {
            *best = Some(new);
        }
    }

    /// With no `probe`, it is a ray.
    fn cast(
        &self,
        part: &Collider,
        probe: Option<&Placed>,
        path: &Path,
        gait: Gait,
        best: &mut Option<Obstacle>,
    ) {
        let start = probe.map_or(point_reach(), Placed::reach).translated(path.origin);
        let bounds = start.merged(&start.translated(path.heading * path.length));
        self.engine.each_near(bounds, |collider, other| {
            let is_open =
                Label::of(other).is_one_way && path.heading.dot(other.rotation() * UP) >= 0.0;
            if is_open || (gait == Gait::Carried && other.parent().is_some()) {
                return;
            }
            if Self::is_solid(part, probe.unwrap_or(&placed(part)), other)
                && let Some(impact) = casts::cast(&placed(other), false, probe, path)
            {
                self.keep_nearest(best, Obstacle { collider, impact });
            }
        });
    }

    /// Goes straight, and stops a skin before anything.
    pub fn advance(&self, from: Vector, displacement: Vector, gait: Gait) -> Outcome {
        let length = displacement.length();
        if length < 1e-6 {
            return Outcome { position: from + displacement, obstacle: None };
        }
        let heading = displacement / length;
        let mut obstacle = None;
        for part in self.body.colliders().iter().map(|&part| &self.engine.colliders[part]) {
            if !part.is_sensor() && part.shape().is_convex() {
                let probe = part_at(part, from);
                let path = Path { origin: probe.pose.translation, heading, length: length + SKIN };
                self.cast(part, Some(&probe), &path, gait, &mut obstacle);
            }
        }
        let Some(Obstacle { impact, .. }) = obstacle else {
            return Outcome { position: from + displacement, obstacle };
        };
        let free = impact.distance - SKIN / (-impact.normal.dot(heading)).max(0.2);
        Outcome { position: from + heading * free.clamp(0.0, length), obstacle }
    }

    /// The solid things whose gap to the capsule is less than `within`.
    pub fn contacts(&self, position: Vector, within: f32) -> Vec<Obstacle> {
        let capsule = part_at(self.capsule, position);
        let mut found = Vec::new();
        self.engine.each_near(
            capsule.shape.compute_aabb(&capsule.pose).loosened(within),
            |collider, other| {
                if Self::is_solid(self.capsule, &capsule, other) {
                    let impact = casts::contact(&placed(other), &capsule, within);
                    found.extend(impact.map(|impact| Obstacle { collider, impact }));
                }
            },
        );
        found
    }

    /// Leaves all that it cannot push. The obstacle is a floor that it came out of.
    pub fn depenetrate(&self, mut position: Vector) -> Outcome {
        let mut floor = None;
        for _ in 0..4 {
            let mut deepest = None;
            for found in self.contacts(position, 0.0) {
                let body = self.engine.body_of(&self.engine.colliders[found.collider]);
                if !body.is_some_and(RigidBody::is_dynamic) {
                    self.keep_nearest(&mut deepest, found);
                }
            }
            let Some(Obstacle { impact, .. }) = deepest else { break };
            position += impact.normal * self.freedom * (SKIN - impact.distance);
            floor = deepest.filter(|_| self.is_walkable(impact.normal)).or(floor);
        }
        Outcome { position, obstacle: floor }
    }

    pub fn slide(&self, mut position: Vector, desired: Vector, gait: Gait) -> Outcome {
        let (mut displacement, mut blocker) = (desired, None);
        for _ in 0..4 {
            if displacement.dot(desired) <= 1e-14 {
                break;
            }
            let outcome = self.advance(position, displacement, gait);
            displacement -= outcome.position - position;
            position = outcome.position;
            let Some(obstacle) = outcome.obstacle else { break };
            if gait == Gait::Falling && self.is_floor(&obstacle) {
                return outcome;
            }
            let mut normal = obstacle.impact.normal;
            if !self.is_walkable(normal) {
                blocker = Some(obstacle);
                normal = if gait == Gait::Walking { horizontal(normal) } else { normal };
            }
            displacement =
                displacement.reject_from_normalized((normal * self.freedom).normalize_or_zero());
        }
        Outcome { position, obstacle: blocker }
    }

    pub fn step_up(&self, position: Vector, displacement: Vector) -> Option<Vector> {
        let raised =
            self.advance(position, UP * self.character.step_height, Gait::Walking).position;
        let over = self.slide(raised, displacement, Gait::Walking).position;
        let landing = self.advance(over, position - raised - UP * SKIN, Gait::Walking);
        self.is_floor(&landing.obstacle?).then_some(landing.position)
    }

    /// The capsule meets a step's edge at a slant, so it looks at what is just behind that.
    pub fn is_floor(&self, Obstacle { impact, .. }: &Obstacle) -> bool {
        if self.is_walkable(impact.normal) {
            return true;
        }
        let highest = self.body.translation().y + self.character.step_height + SKIN;
        if impact.normal.y < 0.05 || impact.point.y > highest {
            return false;
        }
        let origin = impact.point - horizontal(impact.normal).normalize_or_zero() * 0.05 + UP * 0.1;
        let mut top = None;
        self.cast(
            self.capsule,
            None,
            &Path { origin, heading: -UP, length: 0.2 },
            Gait::Walking,
            &mut top,
        );
        top.is_some_and(|top| self.is_walkable(top.impact.normal))
    }

    fn is_walkable(&self, normal: Vector) -> bool {
        normal.y >= libm::cosf(self.character.steepest.to_radians())
    }
}
