//! Rapier's world, in a form that can be copied and stored.

use std::sync::Mutex;

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::collections::Id;
use crate::geometry::casts::Placed;

/// Buffers and caches, which make no difference to the result.
#[derive(Default)]
struct Scratch {
    pipeline: PhysicsPipeline,
    ccd: CCDSolver,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Engine {
    pub gravity: Vector,
    pub parameters: IntegrationParameters,
    pub islands: IslandManager,
    pub broad_phase: BroadPhaseBvh,
    pub narrow_phase: NarrowPhase,
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    pub joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    #[serde(skip)]
    scratch: Scratch,
}

struct Events(Mutex<Vec<CollisionEvent>>);

impl EventHandler for Events {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().expect("one thread steps").push(event);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

/// What a collider's user data says of it.
#[derive(Clone, Copy)]
pub struct Label {
    pub entity: Id,
    pub is_character: bool,
    pub is_one_way: bool,
    /// Its pairs are filtered at any speed.
    pub is_hooked: bool,
}

impl Label {
    pub fn of(collider: &Collider) -> Self {
        let bits = collider.user_data;
        Self {
            entity: bits as Id,
            is_character: bits >> 64 & 1 == 1,
            is_one_way: bits >> 65 & 1 == 1,
            is_hooked: bits >> 66 & 1 == 1,
        }
    }

    pub fn bits(self) -> u128 {
        u128::from(self.entity)
            | u128::from(self.is_character) << 64
            | u128::from(self.is_one_way) << 65
            | u128::from(self.is_hooked) << 66
    }
}

pub fn placed(collider: &Collider) -> Placed<'_> {
    Placed { shape: collider.shape(), pose: *collider.position() }
}

/// By their layers and masks, and unless they are of one body. A trigger has those only as its
/// solver groups, since Rapier's own search for pairs is to pass it over.
pub fn can_meet(one: &Collider, other: &Collider) -> bool {
    one.parent() != other.parent() && one.solver_groups().test(other.solver_groups())
}

impl Engine {
    pub fn new() -> Self {
        let parameters = IntegrationParameters {
            warmstart_joints: true,
            normalized_max_linear_velocity: f32::MAX,
            ..IntegrationParameters::default()
        };
        Self { parameters, ..Self::default() }
    }

    /// Returns the pairs that have come near each other, or have ceased to be.
    pub fn step(&mut self, hooks: &dyn PhysicsHooks) -> Vec<CollisionEvent> {
        let events = Events(Mutex::default());
        self.scratch.pipeline.step(
            self.gravity,
            &self.parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut self.multibody_joints,
            &mut self.soft_bodies,
            &mut self.scratch.ccd,
            hooks,
            &events,
        );
        events.0.into_inner().expect("one thread steps")
    }

    pub fn set_gravity(&mut self, gravity: Vector) {
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.bodies.iter_mut().for_each(|(_, body)| body.wake_up(true));
        }
    }

    /// Its colliders stay, as fixed ones.
    pub fn remove_body(&mut self, body: RigidBodyHandle) {
        let Self { islands, colliders, joints, multibody_joints, soft_bodies, .. } = self;
        self.bodies.remove(body, islands, colliders, joints, multibody_joints, soft_bodies, false);
    }

    pub fn remove_collider(&mut self, collider: ColliderHandle) -> Option<Collider> {
        self.colliders.remove(
            collider,
            &mut self.islands,
            &mut self.bodies,
            &mut self.soft_bodies,
            true,
        )
    }

    /// After a step: moves a body so that searches find it at its new place at once.
    pub fn relocate(&mut self, handle: RigidBodyHandle, pose: Pose) {
        if *self.bodies[handle].position() == pose {
            return;
        }
        self.bodies[handle].set_position(pose, true);
        for &part in self.bodies[handle].colliders() {
            let collider = &mut self.colliders[part];
            collider.set_position(pose * *collider.position_wrt_parent().expect("it is a part"));
            let bounds = collider.compute_broad_phase_aabb(&self.parameters, &self.bodies);
            self.broad_phase.set_aabb(&self.parameters, part, bounds);
        }
    }

    /// After a step: visits the colliders that may be within `bounds`.
    pub fn each_near(&self, bounds: Aabb, mut visit: impl FnMut(ColliderHandle, &Collider)) {
        let dispatcher = self.narrow_phase.query_dispatcher();
        let all = QueryFilter::default();
        let search =
            self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, all);
        search
            .intersect_aabb_conservative(bounds)
            .for_each(|(handle, collider)| visit(handle, collider));
    }

    pub fn body_of(&self, collider: &Collider) -> Option<&RigidBody> {
        self.bodies.get(collider.parent()?)
    }

    /// The pairs that a body's colliders are in, each with the body on the other side.
    pub fn neighbours(
        &self,
        handle: RigidBodyHandle,
    ) -> impl Iterator<Item = (&ContactPair, Option<&RigidBody>)> {
        self.bodies[handle].colliders().iter().flat_map(move |&own| {
            self.narrow_phase.contact_pairs_with(own).map(move |pair| {
                let other = if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
                (pair, self.colliders.get(other).and_then(|other| self.body_of(other)))
            })
        })
    }
}
