//! Keeps Rapier's bodies and colliders as the scene says.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::engine::{Engine, Label};
use crate::collections::{Id, Map, Set};
use crate::geometry::models::Models;
use crate::scene::node::ColliderSpec;
use crate::scene::{Affected, Entry, Motion, Scene};
use crate::types::Body;

/// What is moved further than this by hand in one tick has jumped, and takes nothing along.
pub const LONGEST_GLIDE: f32 = 1.0;
/// Half the speed below which a body that rests on something falls asleep.
const SLEEP_THRESHOLD: f32 = 0.02;
const WIDEST_WITH_REUSE: f32 = 2.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct BodyRecord {
    handle: RigidBodyHandle,
    motion: Motion,
    /// The step in which it was last moved by hand.
    moved_in: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct ColliderRecord {
    handle: ColliderHandle,
    scale: Vector,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Objects {
    bodies: Map<Id, BodyRecord>,
    colliders: Map<Id, ColliderRecord>,
    is_planar: bool,
    /// Of all meshes and height fields.
    triangles: u64,
}

/// What the edits of one tick have done.
#[derive(Default)]
pub struct Edits {
    step: u64,
    /// Colliders that are new, or were put somewhere else.
    pub placed: Vec<ColliderHandle>,
    pub removed: Vec<ColliderHandle>,
    /// Owners whose mass is spread differently now.
    reshaped: Set<Id>,
}

impl Edits {
    pub fn new(step: u64) -> Self {
        Self { step, ..Self::default() }
    }
}

fn triangles_of(shape: &dyn Shape) -> u64 {
    let of_field = shape.as_heightfield().map_or(0, |field| field.nrows() * field.ncols() / 16);
    shape.as_trimesh().map_or(of_field, TriMesh::num_triangles) as u64
}

fn describe(id: Id, entry: &Entry, spec: &ColliderSpec, shape: SharedShape) -> ColliderBuilder {
    let [layers, mask] = [spec.layers, spec.mask].map(Group::from_bits_retain);
    let groups = InteractionGroups::new(layers, mask, InteractionTestMode::And);
    // A pair with no hook reuses its contacts while both turn by up to 11 degrees together, and on
    // something wide that throws a load outwards.
    let is_wide = shape.compute_local_aabb().extents().max_element() > WIDEST_WITH_REUSE;
    let may_carry =
        entry.motion == Motion::Kinematic || (entry.motion == Motion::Dynamic && is_wide);
    let label = Label {
        entity: id,
        is_character: entry.node.character.is_some(),
        is_one_way: spec.is_one_way,
        is_hooked: spec.is_one_way || may_carry,
    };
    let mut hooks = ActiveHooks::empty();
    hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, label.is_hooked);
    ColliderBuilder::new(shape)
        .position(spec.pose(&entry.collider_frame()))
        .user_data(label.bits())
        .density(0.0)
        .friction(spec.friction.max(0.0))
        .friction_combine_rule(CoefficientCombineRule::Multiply)
        .restitution(spec.bounce.max(0.0))
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .sensor(spec.is_trigger)
        .collision_groups(if spec.is_trigger { InteractionGroups::none() } else { groups })
        .solver_groups(groups)
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .active_hooks(hooks)
}

/// Spread evenly over its solid parts. A mesh need not be closed, so it counts as its box.
fn mass_properties(body: &RigidBody, colliders: &ColliderSet, mass: f32) -> MassProperties {
    let solids =
        body.colliders().iter().map(|&part| &colliders[part]).filter(|part| !part.is_sensor());
    let mut all: MassProperties = solids
        .map(|part| {
            let pose = part.position_wrt_parent().expect("it is a part");
            if part.shape().is_convex() {
                return part.shape().mass_properties(1.0).transform_by(pose);
            }
            let bounds = part.shape().compute_local_aabb();
            MassProperties::from_cuboid(1.0, bounds.half_extents().max(Vector::splat(0.01)))
                .transform_by(&pose.prepend_translation(bounds.center()))
        })
        .sum();
    if !all.mass().is_normal() || !all.principal_inertia().is_finite() {
        all = MassProperties::from_ball(1.0, 0.5);
    }
    all.set_mass(mass, true);
    all
}

/// They would turn a body about a locked axis, and are nothing for one that is alike about all.
fn set_gyroscopic_forces(body: &mut RigidBody) {
    let inertia = body.mass_properties().local_mprops.principal_inertia();
    let is_uneven = inertia.max_element() > 1.001 * inertia.min_element();
    body.enable_gyroscopic_forces(is_uneven && body.locked_axes().is_empty());
}

impl Objects {
    pub fn new(is_planar: bool) -> Self {
        Self { is_planar, ..Self::default() }
    }

    pub fn body(&self, id: Id) -> Option<RigidBodyHandle> {
        self.bodies.get(&id).map(|record| record.handle)
    }

    pub fn collider(&self, id: Id) -> Option<ColliderHandle> {
        self.colliders.get(&id).map(|record| record.handle)
    }

    /// What a copy of it all costs, in units of one awake body's step.
    pub fn size(&self) -> u64 {
        (self.bodies.len() + self.colliders.len().saturating_sub(self.bodies.len()) / 8) as u64
            + self.triangles / 64
    }

    /// The part of a velocity that the game's plane allows.
    pub fn confine(&self, velocity: Vector) -> Vector {
        if self.is_planar { velocity.with_z(0.0) } else { velocity }
    }

    /// In metres and radians a second.
    pub fn velocities(&self, body: &Body) -> (Vector, Vector) {
        let spin = Vector::from(body.spin.map(f32::to_radians));
        (self.confine(body.velocity.into()), if self.is_planar { Vector::Z * spin.z } else { spin })
    }

    /// Its owner must have been updated.
    pub fn update(
        &mut self,
        affected: &Affected,
        scene: &Scene,
        engine: &mut Engine,
        models: &mut Models,
        edits: &mut Edits,
    ) {
        let entry = scene.usable(affected.id);
        self.update_body(affected, entry.filter(|entry| entry.owner == affected.id), engine, edits);
        self.update_collider(affected, entry, engine, models, edits);
    }

    /// After the last update of a tick.
    pub fn spread_masses(&self, scene: &Scene, engine: &mut Engine, edits: &mut Edits) {
        for id in std::mem::take(&mut edits.reshaped) {
            let Some(record) = self.bodies.get(&id).filter(|one| one.motion == Motion::Dynamic)
            else {
                continue;
            };
            let Some(spec) = scene.get(id).and_then(|entry| entry.node.body) else { continue };
            let properties =
                mass_properties(&engine.bodies[record.handle], &engine.colliders, spec.mass);
            let body = &mut engine.bodies[record.handle];
            body.set_additional_mass_properties(properties, true);
            body.recompute_mass_properties_from_colliders(&engine.colliders);
            set_gyroscopic_forces(body);
        }
    }

    fn update_body(
        &mut self,
        affected: &Affected,
        entry: Option<&Entry>,
        engine: &mut Engine,
        edits: &mut Edits,
    ) {
        let id = affected.id;
        let known = self.bodies.get(&id).copied();
        let kept = known.filter(|known| entry.is_some_and(|entry| entry.motion == known.motion));
        if let (Some(known), None) = (known, kept) {
            engine.remove_body(known.handle);
            self.bodies.swap_remove(&id);
        }
        let Some(entry) = entry else { return };
        let pose = entry.body_pose();
        let record = self.bodies.entry(id).or_insert_with(|| {
            let builder = match entry.motion {
                Motion::Dynamic => RigidBodyBuilder::dynamic(),
                Motion::Character => RigidBodyBuilder::kinematic_velocity_based(),
                _ => RigidBodyBuilder::kinematic_position_based(),
            };
            let handle = engine
                .bodies
                .insert(builder.pose(pose).user_data(id.into()).allow_fast_rotation(true));
            BodyRecord { handle, motion: entry.motion, moved_in: None }
        });
        let handle = record.handle;
        if kept.is_some() && affected.has_moved {
            let body = &mut engine.bodies[handle];
            // One that is moved in tick after tick is being animated, and carries its load.
            let is_animated = record.moved_in.replace(edits.step) == Some(edits.step - 1);
            let is_near = body.translation().distance(pose.translation) <= LONGEST_GLIDE;
            if entry.motion == Motion::Kinematic && is_animated && is_near {
                body.set_next_kinematic_position(pose);
            } else {
                body.set_position(pose, true);
            }
        }
        if let (Some(spec), Motion::Dynamic) = (&entry.node.body, entry.motion)
            && (kept.is_none() || affected.has_new_body)
        {
            let body = &mut engine.bodies[handle];
            if (body.mass() / spec.mass - 1.0).abs() > 1e-6 {
                edits.reshaped.insert(id);
            }
            self.configure(body, spec);
        }
    }

    fn configure(&self, body: &mut RigidBody, spec: &Body) {
        let mut locked = LockedAxes::empty();
        if self.is_planar {
            locked |= LockedAxes::TRANSLATION_LOCKED_Z
                | LockedAxes::ROTATION_LOCKED_X
                | LockedAxes::ROTATION_LOCKED_Y;
        }
        if *spec.upright {
            locked |= LockedAxes::ROTATION_LOCKED;
        }
        let (velocity, spin) = self.velocities(spec);
        // Body.damping is the share of its speed that it loses in a second.
        let damping = -libm::logf((1.0 - spec.damping).clamp(1e-30, 1.0));
        body.set_locked_axes(locked, true);
        set_gyroscopic_forces(body);
        body.set_linvel(velocity, true);
        body.set_angvel(if *spec.upright { Vector::ZERO } else { spin }, true);
        body.set_gravity_scale(spec.gravity_scale, true);
        body.set_linear_damping(damping);
        body.set_angular_damping(damping);
        body.activation_mut().normalized_linear_threshold = SLEEP_THRESHOLD;
        body.wake_up(true);
    }

    fn update_collider(
        &mut self,
        affected: &Affected,
        entry: Option<&Entry>,
        engine: &mut Engine,
        models: &mut Models,
        edits: &mut Edits,
    ) {
        let id = affected.id;
        let wanted = entry.and_then(|entry| Some((entry, entry.node.collider.as_ref()?)));
        let parent = entry.and_then(|entry| self.body(entry.owner));
        if let Some(&ColliderRecord { handle, scale }) = self.colliders.get(&id) {
            let collider = &engine.colliders[handle];
            let is_kept = |entry: &Entry| {
                let is_alike = Label::of(collider).is_character == entry.node.character.is_some();
                is_alike
                    && !affected.has_new_collider
                    && collider.parent() == parent
                    && entry.collider_frame().scale == scale
            };
            if let Some((entry, spec)) = wanted.filter(|(entry, _)| is_kept(entry)) {
                let pose = spec.pose(&entry.collider_frame());
                if *collider.position_wrt_parent().unwrap_or(collider.position()) == pose {
                    return;
                }
                match parent {
                    Some(_) => engine.colliders[handle].set_position_wrt_parent(pose),
                    None => engine.colliders[handle].set_position(pose),
                }
                edits.placed.push(handle);
                edits.reshaped.insert(entry.owner);
                return;
            }
            edits.reshaped.extend(engine.body_of(collider).map(|body| body.user_data as Id));
            self.triangles -= triangles_of(collider.shape());
            engine.remove_collider(handle);
            edits.removed.push(handle);
            self.colliders.swap_remove(&id);
        }
        let Some((entry, spec)) = wanted else { return };
        let scale = entry.collider_frame().scale;
        let Some(shape) = spec.shape(scale, models) else { return };
        self.triangles += triangles_of(&*shape);
        let collider = describe(id, entry, spec, shape);
        let handle = match parent {
            Some(parent) => {
                engine.colliders.insert_with_parent(collider, parent, &mut engine.bodies)
            }
            None => engine.colliders.insert(collider),
        };
        self.colliders.insert(id, ColliderRecord { handle, scale });
        edits.placed.push(handle);
        edits.reshaped.insert(entry.owner);
    }
}
