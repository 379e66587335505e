//! Which pairs touch. Bodies, characters and triggers each say what begins and ends in a tick, and a
//! pair that does both goes on without an event.

use std::collections::{BTreeMap, BTreeSet};

use holm::Entity;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::Output;
use super::engine::{Engine, Label};
use crate::collections::{Id, Map};
use crate::geometry::casts::Impact;
use crate::types::{Contact, Parted, Touched};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pair {
    pub a: Id,
    pub b: Id,
    pub is_trigger: bool,
}

type Colliders = (ColliderHandle, ColliderHandle);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contacts {
    /// In order.
    touching: Vec<Pair>,
    /// What Rapier has contacts for, which it has some way before they touch.
    near: Map<Colliders, Pair>,
    /// Those of them that have not touched yet, with their bodies.
    waiting: Map<Colliders, (Pair, [Option<RigidBodyHandle>; 2])>,
    ended: BTreeSet<Pair>,
    #[serde(skip)]
    begun: BTreeMap<Pair, Touched>,
}

impl Pair {
    pub fn solid(one: Id, other: Id) -> Self {
        Self { a: one.min(other), b: one.max(other), is_trigger: false }
    }
}

impl From<Contact> for Pair {
    fn from(contact: Contact) -> Self {
        Self { a: contact.a.id(), b: contact.b.id(), is_trigger: *contact.trigger }
    }
}

impl From<Pair> for Contact {
    fn from(pair: Pair) -> Self {
        Self {
            a: Entity::from_id(pair.a),
            b: Entity::from_id(pair.b),
            trigger: pair.is_trigger.into(),
        }
    }
}

fn key_of(one: ColliderHandle, other: ColliderHandle) -> Colliders {
    if one.into_raw_parts() < other.into_raw_parts() { (one, other) } else { (other, one) }
}

/// On the pair's first collider, where they are nearest.
fn nearest_point(pair: &ContactPair, bodies: &RigidBodySet) -> Option<Impact> {
    let points = pair.solver_manifolds().iter().flat_map(|manifold| {
        manifold.data.solver_contacts.iter().map(|contact| {
            let (point, other) = manifold.data.solver_contact_world_points(contact, bodies);
            let normal = manifold.data.normal;
            Impact { point, normal, distance: (other - point).dot(normal) }
        })
    });
    points.min_by(|one, other| one.distance.total_cmp(&other.distance))
}

impl Contacts {
    /// With the pairs that a world says touch. Those that the first tick does not find end then.
    pub fn new(touching: BTreeSet<Pair>) -> Self {
        Self { touching: touching.iter().copied().collect(), ended: touching, ..Self::default() }
    }

    pub fn touching(&self) -> impl Iterator<Item = Pair> {
        self.touching.iter().copied()
    }

    pub fn are_near(&self, one: ColliderHandle, other: ColliderHandle) -> bool {
        self.near.contains_key(&key_of(one, other))
    }

    /// The impact's normal leads out of the entity `on`.
    pub fn begin(&mut self, pair: Pair, on: Id, impact: &Impact, impulse: f32) {
        let Contact { a, b, trigger } = pair.into();
        let normal = (if on == pair.b { impact.normal } else { -impact.normal } + 0.0).into();
        self.begun.entry(pair).or_insert(Touched {
            a,
            b,
            trigger,
            point: impact.point.into(),
            normal,
            impulse,
        });
    }

    pub fn end(&mut self, pair: Pair) {
        self.ended.insert(pair);
    }

    /// Takes back an `end`.
    pub fn keep(&mut self, pair: &Pair) {
        self.ended.remove(pair);
    }

    /// Takes in a step of Rapier's. Characters find their contacts themselves.
    pub fn note_near_pairs(&mut self, events: &[CollisionEvent], engine: &Engine) {
        for event in events {
            let key = key_of(event.collider1(), event.collider2());
            if event.stopped() {
                let had_touched = self.waiting.swap_remove(&key).is_none();
                self.ended.extend(self.near.swap_remove(&key).filter(|_| had_touched));
            } else if let (Some(one), Some(other)) =
                (engine.colliders.get(key.0), engine.colliders.get(key.1))
            {
                let labels = [one, other].map(Label::of);
                if !labels.iter().any(|label| label.is_character) {
                    let pair = Pair::solid(labels[0].entity, labels[1].entity);
                    self.near.insert(key, pair);
                    self.waiting.insert(key, (pair, [one.parent(), other.parent()]));
                }
            }
        }
    }

    pub fn find_touches(&mut self, engine: &Engine) {
        if engine.islands.num_active_bodies() == 0 {
            return;
        }
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain(|key, (pair, bodies)| {
            let mut bodies = bodies.iter().flatten().filter_map(|&body| engine.bodies.get(body));
            bodies.all(RigidBody::is_sleeping)
                || self.begin_if_touching(*key, *pair, engine).is_none()
        });
        self.waiting = waiting;
    }

    fn begin_if_touching(&mut self, key: Colliders, pair: Pair, engine: &Engine) -> Option<()> {
        let found = engine.narrow_phase.contact_pair(key.0, key.1)?;
        let impulse = found.total_impulse_magnitude();
        let mut contacts =
            found.solver_manifolds().iter().flat_map(|one| &one.data.solver_contacts);
        // A collider that was made anew keeps its pairs, as jitter does.
        if impulse == 0.0 && contacts.all(|one| one.dist > 1e-4) && !self.ended.contains(&pair) {
            return None;
        }
        let impact = nearest_point(found, &engine.bodies)?;
        self.begin(pair, Label::of(&engine.colliders[found.collider1]).entity, &impact, impulse);
        Some(())
    }

    /// Ends the tick.
    pub fn report(&mut self, output: &mut Output) {
        let (mut ended, mut begun) =
            (std::mem::take(&mut self.ended), std::mem::take(&mut self.begun));
        ended.retain(|pair| !begun.contains_key(pair) && self.touching.binary_search(pair).is_ok());
        begun.retain(|pair, _| self.touching.binary_search(pair).is_err());
        if ended.is_empty() && begun.is_empty() {
            return;
        }
        let mut gone = ended.iter().peekable();
        self.touching.retain(|pair| gone.next_if_eq(&pair).is_none());
        self.touching.extend(begun.keys());
        // The stable sort merges two runs that are in order.
        self.touching.sort();
        let parted = |Contact { a, b, trigger }| Parted { a, b, trigger };
        output.parted.extend(ended.into_iter().map(Contact::from).map(parted));
        output.touched.extend(begun.into_values());
    }
}
