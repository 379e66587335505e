//! The force and the torque that a joint bore in the last step.
//!
//! Rapier keeps an impulse for each row of a joint, but only after it has made the rows orthogonal
//! in the metric of the bodies' masses. This makes the same rows again, to add them up.

use rapier3d::prelude::*;

use super::engine::Engine;

/// A force, and a torque about the joint's anchor.
#[derive(Clone, Copy, Default)]
pub struct Wrench {
    pub force: Vector,
    pub torque: Vector,
}

impl Wrench {
    fn plus(self, other: Self, factor: f32) -> Self {
        Self {
            force: self.force + other.force * factor,
            torque: self.torque + other.torque * factor,
        }
    }

    /// The work that it does on the motion that `other` gives the body.
    fn work(&self, other: &Self, body: &RigidBody, anchor: Vector) -> f32 {
        let (mass, arm) = (body.mass_properties(), anchor - body.center_of_mass());
        let [own, others] = [self, other].map(|wrench| arm.cross(wrench.force) + wrench.torque);
        self.force.dot(mass.effective_inv_mass * other.force)
            + own.dot(mass.effective_world_inv_inertia * others)
    }
}

pub fn strain(joint: &ImpulseJoint, engine: &Engine) -> Wrench {
    let (data, bodies) =
        (&joint.data, [joint.body1(), joint.body2()].map(|one| &engine.bodies[one]));
    let first = *bodies[0].position() * data.local_frame1;
    let second = *bodies[1].position() * data.local_frame2;
    let is_in = |mask: JointAxesMask, axis: usize| mask.bits() >> axis & 1 == 1;
    let row = |axis: usize| {
        let along = match (is_in(data.coupled_axes, axis), axis) {
            (false, _) => first.rotation * Vector::AXES[axis % 3],
            (true, 0..3) => (second.translation - first.translation).normalize_or_zero(),
            (true, _) => {
                (first.rotation * Vector::X).cross(second.rotation * Vector::X).normalize_or_zero()
            }
        };
        let (force, torque) = if axis < 3 { (along, Vector::ZERO) } else { (Vector::ZERO, along) };
        Wrench { force, torque }
    };
    let dot = |one: &Wrench, other: &Wrench| -> f32 {
        bodies.iter().map(|body| one.work(other, body, second.translation)).sum()
    };

    let mut locks: Vec<Wrench> = Vec::new();
    let orthogonal = |row: Wrench, locks: &[Wrench]| {
        let effective = locks.iter().filter(|lock| dot(lock, lock) > 1e-20);
        effective.fold(row, |row, lock| row.plus(*lock, -dot(&row, lock) / dot(lock, lock)))
    };
    let mut total = Wrench::default();
    for axis in [3, 4, 5, 0, 1, 2].into_iter().filter(|&axis| is_in(data.locked_axes, axis)) {
        let lock = orthogonal(row(axis), &locks);
        // An angle is locked through a quaternion, which turns at half the rate.
        total = total.plus(lock, joint.impulses[axis] * if axis < 3 { 1.0 } else { 0.5 });
        locks.push(lock);
    }
    for axis in 0..6 {
        total = total.plus(orthogonal(row(axis), &locks), data.limits[axis].impulse);
        total = total.plus(row(axis), data.motors[axis].impulse);
    }
    let substeps_in_a_second =
        engine.parameters.num_solver_iterations as f32 / engine.parameters.dt;
    Wrench::default().plus(total, substeps_in_a_second)
}
