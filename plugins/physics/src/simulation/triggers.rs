//! What is in each trigger at the end of a tick, and what has passed through one within it. Rapier's
//! own sensors are a tick late, and miss what is fast unless it is a dynamic body and they are fixed.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::contacts::{Contacts, Pair};
use super::engine::{Engine, Label, can_meet, placed};
use crate::collections::{Id, Map, Set};
use crate::geometry::casts::{self, Impact, Path, Placed};
use crate::scene::Scene;

/// What moves less than this in a tick cannot skip anything.
const SHORTEST_SWEEP: f32 = 0.005;
const LEEWAY: f32 = 0.2;

/// The colliders that may have moved in a tick, each with how far it went.
pub type Moves = Map<ColliderHandle, Vector>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Triggers {
    /// By the index of the collider.
    tree: Bvh,
    /// By the trigger and the collider in it. A body's parts share one pair.
    inside: Map<(ColliderHandle, ColliderHandle), Pair>,
}

/// Where the two meet on the way, with the normal out of `target`.
fn crossing(target: &Collider, probe: &Collider, travel: Vector) -> Option<Impact> {
    let length = travel.length();
    if length < SHORTEST_SWEEP {
        return None;
    }
    if !probe.shape().is_convex() {
        let impact = target.shape().is_convex().then(|| crossing(probe, target, -travel))??;
        return Some(Impact { normal: -impact.normal, ..impact });
    }
    let start = Placed { pose: probe.position().append_translation(-travel), ..placed(probe) };
    let path = Path { origin: start.pose.translation, heading: travel / length, length };
    casts::cast(&placed(target), false, Some(&start), &path)
}

/// The entity that a trigger names for a collider: the nearest with a Body or a Character.
fn reported_as(collider: &Collider, scene: &Scene) -> Option<Id> {
    let id = Label::of(collider).entity;
    let entry = scene.get(id)?;
    Some(if entry.node.body.is_some() { id } else { entry.owner })
}

impl Triggers {
    pub fn is_idle(&self) -> bool {
        self.tree.is_empty() && self.inside.is_empty()
    }

    pub fn remove(&mut self, handle: ColliderHandle) {
        self.tree.remove(handle.into_raw_parts().0);
    }

    /// For a collider that is new or has moved.
    pub fn place(&mut self, handle: ColliderHandle, engine: &Engine) {
        if let Some(trigger) = engine.colliders.get(handle).filter(|one| one.is_sensor()) {
            let index = handle.into_raw_parts().0;
            self.tree.reinsert_or_update_with_change_detection(
                trigger.compute_aabb(),
                index,
                LEEWAY,
            );
        }
    }

    pub fn update(
        &mut self,
        moves: &Moves,
        has_removals: bool,
        scene: &Scene,
        engine: &Engine,
        contacts: &mut Contacts,
    ) {
        if moves.is_empty() && !has_removals {
            return;
        }
        moves.keys().for_each(|&handle| self.place(handle, engine));
        let mut suspects = self.near_pairs(moves, engine);
        let mut has_lost_any = false;
        let is_stale =
            |one| moves.contains_key(&one) || (has_removals && !engine.colliders.contains(one));
        suspects.extend(self.inside.keys().filter(|key| is_stale(key.0) || is_stale(key.1)));

        for key in suspects {
            let before = self.inside.get(&key).copied();
            let travel = |one| moves.get(&one).copied().unwrap_or_default();
            let found = engine.colliders.get(key.0).zip(engine.colliders.get(key.1)).and_then(
                |(trigger, other)| {
                    let passing = || crossing(trigger, other, travel(key.1) - travel(key.0));
                    let impact = casts::contact(&placed(trigger), &placed(other), 0.0)
                        .or_else(|| before.is_none().then(passing)?)?;
                    let pair = Pair {
                        a: Label::of(trigger).entity,
                        b: reported_as(other, scene)?,
                        is_trigger: true,
                    };
                    Some((pair, impact))
                },
            );
            if before == found.map(|(pair, _)| pair) {
                continue;
            }
            if let Some(pair) = self.inside.swap_remove(&key) {
                contacts.end(pair);
                has_lost_any = true;
            }
            if let Some((pair, impact)) = found {
                self.inside.insert(key, pair);
                contacts.begin(pair, pair.a, &impact, 0.0);
            }
        }
        if has_lost_any {
            self.inside.values().for_each(|pair| contacts.keep(pair));
        }
    }

    fn near_pairs(&self, moves: &Moves, engine: &Engine) -> Set<(ColliderHandle, ColliderHandle)> {
        let counts = |trigger: &Collider, other: &Collider| {
            !other.is_sensor() && other.parent().is_some() && can_meet(trigger, other)
        };
        let mut pairs = Set::default();
        for (&handle, &travel) in moves {
            let Some(collider) = engine.colliders.get(handle) else { continue };
            let end = collider.compute_aabb();
            let swept = end.merged(&end.translated(-travel));
            if collider.is_sensor() {
                engine.each_near(swept, |near, other| {
                    pairs.extend(counts(collider, other).then_some((handle, near)))
                });
            } else {
                let near = self
                    .tree
                    .intersect_aabb(&swept)
                    .filter_map(|index| engine.colliders.get_unknown_gen(index));
                pairs.extend(
                    near.filter(|(trigger, _)| counts(trigger, collider))
                        .map(|(_, near)| (near, handle)),
                );
            }
        }
        pairs
    }
}
