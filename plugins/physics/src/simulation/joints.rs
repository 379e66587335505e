//! Keeps Rapier's joints as the Joint components say, and breaks them.

use holm::{Bool, Entity};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::Output;
use super::complaints::Complaints;
use super::engine::Engine;
use super::objects::Objects;
use super::strain::strain;
use crate::collections::{Id, Map, Set};
use crate::scene::faults::check_numbers;
use crate::scene::{Entry, Motion, Scene};
use crate::types::{Broke, Joint, JointEnd, JointKind};

/// What has become of a joint. With `None`, it is gone.
pub type JointChange = (Id, Option<Joint>);

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    joint: Joint,
    /// With the description that Rapier was given.
    link: Option<(ImpulseJointHandle, GenericJoint)>,
    /// A body, and the fixed collider that the joint keeps it from touching.
    passes: Option<(RigidBodyHandle, ColliderHandle)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Joints {
    records: Map<Id, Record>,
    /// Stands for the world, and for all fixed colliders.
    ground: RigidBodyHandle,
    passes: Set<(RigidBodyHandle, ColliderHandle)>,
    /// Those that have a motor or can break.
    watched: Set<Id>,
}

fn is_tether(joint: &Joint) -> bool {
    joint.kind == JointKind::Spring || joint.kind == JointKind::Rope
}

fn has_same_geometry(one: &Joint, other: &Joint) -> bool {
    let geometry = |joint: &Joint| {
        (joint.kind, joint.a, joint.b, [joint.anchor, joint.axis, joint.a_offset, joint.b_offset])
    };
    geometry(one) == geometry(other)
}

fn pose_of(end: &JointEnd) -> Pose {
    Pose::from_parts(end.position.into(), Rotation::from_array(end.quaternion).normalize())
}

fn check(joint: &Joint) -> Result<(), String> {
    check_numbers(&[
        ("Joint.anchor", &joint.anchor),
        ("Joint.axis", &joint.axis),
        ("Joint.limits", &joint.limits),
        ("Joint.motor_speed", &[joint.motor_speed]),
        ("Joint.motor_force", &[joint.motor_force]),
        ("Joint.length", &[joint.length]),
        ("Joint.stiffness", &[joint.stiffness]),
        ("Joint.damping", &[joint.damping]),
        ("Joint.a_offset", &joint.a_offset),
        ("Joint.b_offset", &joint.b_offset),
    ])?;
    let has_axis = joint.kind == JointKind::Hinge || joint.kind == JointKind::Slider;
    if has_axis && Vector::from(joint.axis).try_normalize().is_none() {
        return Err("its Joint.axis has no length".into());
    }
    if joint.limits[0] > joint.limits[1] {
        return Err("the first of its Joint.limits is above the second".into());
    }
    if *joint.made && !joint.ends.iter().all(|end| pose_of(end).is_finite()) {
        return Err("its Joint.ends are damaged; set Joint.made to false".into());
    }
    Ok(())
}

/// Its entities, of which the second is `None` for the world.
fn entries_of<'a>(joint: &Joint, scene: &'a Scene) -> Result<[Option<&'a Entry>; 2], String> {
    let find = |field: &str, entity: Entity| {
        scene.usable(entity.id()).map(Some).ok_or_else(|| {
            format!("its Joint.{field} is {entity}, which is dead, is left out, or has no Collider or Body")
        })
    };
    let entries = [find("a", joint.a)?, if joint.b.is_null() { None } else { find("b", joint.b)? }];
    let [a, b] = entries.map(|entry| entry.map_or(0, |entry| entry.owner));
    if a == b {
        return Err(if a == 0 {
            "neither of its ends has a Body"
        } else {
            "both of its ends are on one body"
        }
        .into());
    }
    Ok(entries)
}

/// Fixes it to its entities, as they stand now.
fn make(joint: &mut Joint, entries: [Option<&Entry>; 2]) {
    let [a, b] = entries.map(|entry| entry.map_or(Pose::IDENTITY, |entry| entry.world.pose));
    let axis = Vector::from(joint.axis).normalize_or(Vector::Y);
    let anchor =
        Pose::from_parts(joint.anchor.into(), Rotation::from_rotation_arc(Vector::X, axis));
    let ends = if is_tether(joint) {
        let far = if entries[1].is_some() { joint.b_offset } else { joint.anchor };
        let ends = [joint.a_offset, far].map(|offset| Pose::from_translation(offset.into()));
        if joint.length <= 0.0 {
            joint.length = (a * ends[0].translation).distance(b * ends[1].translation);
        }
        ends
    } else if joint.kind == JointKind::Fixed && joint.anchor == [0.0; 3] {
        // It holds the same anywhere, and holds best near the body.
        [Pose::IDENTITY, b.inv_mul(&a)]
    } else {
        [a.inv_mul(&anchor), b.inv_mul(&anchor)]
    };
    joint.ends = ends.map(|end| JointEnd {
        position: end.translation.into(),
        quaternion: end.rotation.to_array(),
    });
    joint.made = Bool::TRUE;
}

/// Rapier measures the second body from the first, so `b` is the first.
fn describe(joint: &Joint, [a, b]: [Pose; 2]) -> GenericJoint {
    let one_axis = |locked, axis, unit: f32| {
        let mut data = GenericJoint::new(locked);
        if joint.limits != [0.0; 2] {
            data.set_limits(axis, joint.limits.map(|limit| limit * unit));
        }
        if joint.motor_speed != 0.0 || joint.motor_force > 0.0 {
            data.set_motor_velocity(axis, joint.motor_speed * unit, 1e6);
            data.set_motor_max_force(
                axis,
                if joint.motor_force > 0.0 { joint.motor_force } else { f32::MAX },
            );
        }
        data
    };
    let length = joint.length.max(1e-3);
    let mut data = match joint.kind {
        JointKind::Hinge => {
            one_axis(JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX, 1_f32.to_radians())
        }
        JointKind::Slider => one_axis(JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX, 1.0),
        JointKind::Ball if joint.limits[1] > 0.0 => {
            GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
                .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
                .limits(JointAxis::AngY, [0.0, joint.limits[1].to_radians()])
                .build()
        }
        JointKind::Ball => GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
        JointKind::Spring => {
            SpringJoint::new(length, joint.stiffness.max(1e-6), joint.damping.max(0.0)).data
        }
        JointKind::Rope => RopeJoint::new(length).data,
        _ => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
    };
    data.set_local_frame1(b)
        .set_local_frame2(a)
        .set_contacts_enabled(*joint.collide || is_tether(joint));
    data
}

impl Record {
    fn unlink(&mut self, engine: &mut Engine) {
        if let Some((handle, _)) = self.link.take() {
            engine.joints.remove(handle, true);
        }
        self.passes = None;
    }

    fn link(
        &mut self,
        ground: RigidBodyHandle,
        scene: &Scene,
        objects: &Objects,
        engine: &mut Engine,
    ) -> Result<(), String> {
        let joint = &mut self.joint;
        check(joint)?;
        let entries = entries_of(joint, scene)?;
        if !*joint.made {
            make(joint, entries);
        }
        let [a, b] = entries
            .map(|entry| entry.and_then(|entry| objects.body(entry.owner)).unwrap_or(ground));
        let frames = [0, 1].map(|n| {
            entries[n].map_or(Pose::IDENTITY, |entry| entry.relative.pose) * pose_of(&joint.ends[n])
        });
        let data = describe(joint, frames);

        let fixed_end = entries
            .iter()
            .position(|entry| entry.is_some_and(|entry| entry.motion == Motion::Fixed));
        let passes = fixed_end
            .filter(|_| !data.contacts_enabled)
            .and_then(|end| Some(([b, a][end], objects.collider([joint.a, joint.b][end].id())?)));
        let is_between = |handle| {
            engine.joints.get(handle).is_some_and(|link| (link.body2(), link.body1()) == (a, b))
        };
        match &mut self.link {
            Some((handle, known)) if is_between(*handle) => {
                if std::mem::replace(known, data) != data {
                    engine.joints.get_mut(*handle, true).expect("it was just found").data = data;
                }
            }
            _ => {
                self.unlink(engine);
                self.link = Some((engine.joints.insert(b, a, data, true), data));
            }
        }
        if let Some((_, collider)) = passes.filter(|_| passes != self.passes) {
            let collider = &mut engine.colliders[collider];
            collider.set_active_hooks(collider.active_hooks() | ActiveHooks::FILTER_CONTACT_PAIRS);
        }
        self.passes = passes;
        Ok(())
    }
}

impl Joints {
    pub fn new(engine: &mut Engine) -> Self {
        let ground = engine.bodies.insert(RigidBodyBuilder::fixed());
        Self { records: Map::default(), ground, passes: Set::default(), watched: Set::default() }
    }

    pub fn get(&self, id: Id) -> Option<&Joint> {
        self.records.get(&id).map(|record| &record.joint)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.records.keys().copied()
    }

    /// Whether a joint keeps the two from colliding.
    pub fn joins(&self, body: RigidBodyHandle, fixed: ColliderHandle) -> bool {
        self.passes.contains(&(body, fixed))
    }

    /// Takes in the changes, and adds their joints to `edited`.
    pub fn apply(&mut self, changes: &[JointChange], engine: &mut Engine, edited: &mut Set<Id>) {
        for &(id, joint) in changes {
            edited.insert(id);
            match (joint, self.records.get_mut(&id)) {
                (Some(mut joint), Some(record)) => {
                    let is_mended = *record.joint.broken && !*joint.broken;
                    *joint.made &= has_same_geometry(&record.joint, &joint) && !is_mended;
                    record.joint = joint;
                }
                (Some(joint), None) => {
                    _ = self.records.insert(id, Record { joint, link: None, passes: None })
                }
                (None, _) => {
                    self.records.swap_remove(&id).iter_mut().for_each(|gone| gone.unlink(engine))
                }
            }
        }
    }

    /// Looks again at the joints that are among `edited`, or have an end there. It returns those
    /// whose components it may have changed.
    pub fn relink(
        &mut self,
        edited: &Set<Id>,
        scene: &Scene,
        objects: &Objects,
        engine: &mut Engine,
        complaints: &mut Complaints,
    ) -> Vec<Id> {
        let mut written = Vec::new();
        if edited.is_empty() {
            return written;
        }
        for (&id, record) in &mut self.records {
            if ![id, record.joint.a.id(), record.joint.b.id()].iter().any(|id| edited.contains(id))
            {
                continue;
            }
            written.push(id);
            if *record.joint.broken {
                record.unlink(engine);
            } else if let Err(cause) = record.link(self.ground, scene, objects, engine) {
                record.unlink(engine);
                complaints.left_out("the joint", id, &cause);
            }
        }
        self.index();
        written
    }

    fn index(&mut self) {
        self.passes = self.records.values().filter_map(|record| record.passes).collect();
        let is_watched = |joint: &Joint| {
            joint.motor_speed != 0.0 || joint.break_force > 0.0 || joint.break_torque > 0.0
        };
        let linked = self.records.iter().filter(|(_, record)| record.link.is_some());
        self.watched =
            linked.filter(|(_, record)| is_watched(&record.joint)).map(|(&id, _)| id).collect();
    }

    /// After a step: breaks what bore too much, and keeps awake what a motor drives, however slowly.
    pub fn check_strain(&mut self, engine: &mut Engine, output: &mut Output) {
        for &id in &self.watched {
            let record = &mut self.records[&id];
            let Some(link) = record.link.and_then(|(handle, _)| engine.joints.get(handle)) else {
                continue;
            };
            let (joint, strain) = (record.joint, strain(link, engine));
            let (force, torque) = (strain.force.length(), strain.torque.length());
            if (joint.break_force > 0.0 && force > joint.break_force)
                || (joint.break_torque > 0.0 && torque > joint.break_torque)
            {
                record.unlink(engine);
                record.joint.broken = Bool::TRUE;
                output.written_joints.push(id);
                output.broke.push(Broke { joint: Entity::from_id(id), a: joint.a, b: joint.b });
            } else if joint.motor_speed != 0.0 {
                for body in [link.body1(), link.body2()] {
                    engine.islands.wake_up(&mut engine.bodies, body, true);
                }
            }
        }
        if !output.broke.is_empty() {
            self.index();
        }
    }
}
