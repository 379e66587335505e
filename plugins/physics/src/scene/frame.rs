//! Positions, rotations and scales, with the arithmetic of the package `transform`.

use rapier3d::math::{Pose, Rotation, Vector};
use serde::{Deserialize, Serialize};

use crate::types::Triple;

/// The fields of a Transform.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub position: Triple,
    pub rotation: Triple,
    pub scale: Triple,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub pose: Pose,
    pub scale: Vector,
}

/// From pitch, yaw and roll in degrees.
pub fn turn(degrees: Triple) -> Rotation {
    if degrees == [0.0; 3] {
        return Rotation::IDENTITY;
    }
    let [pitch, yaw, roll] = degrees.map(f32::to_radians);
    Rotation::from_rotation_y(yaw)
        * Rotation::from_rotation_x(pitch)
        * Rotation::from_rotation_z(roll)
}

/// The pitch is from -90 to 90.
pub fn degrees(rotation: Rotation) -> Triple {
    let [right, up, back] = Vector::AXES.map(|axis| rotation * axis);
    let level = (back.x * back.x + back.z * back.z).sqrt();
    // The roll is what the yaw leaves, so that it is right also where the yaw is only noise.
    let heading = if level > 1e-12 { back / level } else { Vector::Z };
    let unrolled = Vector::new(heading.z, 0.0, -heading.x);
    [(-back.y, level), (heading.x, heading.z), (-unrolled.dot(up), unrolled.dot(right))]
        .map(|(sine, cosine)| libm::atan2f(sine, cosine).to_degrees() + 0.0)
}

impl Frame {
    pub const IDENTITY: Self = Self { pose: Pose::IDENTITY, scale: Vector::ONE };

    pub fn of(place: &Place) -> Self {
        Self {
            pose: Pose::from_parts(place.position.into(), turn(place.rotation)),
            scale: place.scale.into(),
        }
    }

    /// The rotation as it looks in this frame's mirror, if it has one. It is its own inverse.
    fn reflect(&self, rotation: Rotation) -> Rotation {
        let signs = self.scale.signum();
        let axis = rotation.xyz() * signs * signs.element_product();
        Rotation::from_xyzw(axis.x, axis.y, axis.z, rotation.w)
    }

    /// Where a child with this frame of its own is.
    pub fn child(&self, own: &Self) -> Self {
        let position = self.pose.transform_point(self.scale * own.pose.translation);
        let rotation = (self.pose.rotation * self.reflect(own.pose.rotation)).normalize();
        Self { pose: Pose::from_parts(position, rotation), scale: self.scale * own.scale }
    }

    /// The pose of its own that puts a child at `world`.
    pub fn localise(&self, world: &Pose) -> Pose {
        let relative = self.pose.inv_mul(world);
        Pose::from_parts(relative.translation / self.scale, self.reflect(relative.rotation))
    }
}
