//! Forces and impulses from other packages.

use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::collections::Id;
use crate::scene::faults::check_numbers;
use crate::types::{Push, PushAt, Triple};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Load {
    pub entity: Id,
    /// With none, the centre of mass.
    point: Option<Triple>,
    impulse: Triple,
    force: Triple,
    torque: Triple,
}

impl From<&Push> for Load {
    fn from(&Push { entity, impulse, force, torque }: &Push) -> Self {
        Self { entity: entity.id(), point: None, impulse, force, torque }
    }
}

impl From<&PushAt> for Load {
    fn from(&PushAt { entity, point, impulse, force }: &PushAt) -> Self {
        Self { entity: entity.id(), point: Some(point), impulse, force, torque: [0.0; 3] }
    }
}

impl Load {
    pub fn apply(&self, body: &mut RigidBody) -> Result<(), String> {
        check_numbers(&[
            ("point", &self.point.unwrap_or_default()),
            ("impulse", &self.impulse),
            ("force", &self.force),
            ("torque", &self.torque),
        ])?;
        let point = self.point.map_or(body.center_of_mass(), Vector::from);
        body.apply_impulse_at_point(self.impulse.into(), point, true);
        body.add_force_at_point(self.force.into(), point, true);
        body.add_torque(self.torque.into(), true);
        Ok(())
    }

    /// After the step.
    pub fn release(body: &mut RigidBody) {
        body.reset_forces(false);
        body.reset_torques(false);
    }
}
