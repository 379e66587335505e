//! Decides, for a body that is very slow or very fast, whether it may sleep and how it is swept.

use rapier3d::prelude::*;

use super::engine::{Engine, Label};

/// Below this speed, a body that nothing slows may sleep.
const STILL: f32 = 1e-3;
/// A body that travels less in a tick is not looked at more closely.
const SLOW: f32 = 0.01;

/// Whether it is about to fall asleep, though nothing is bringing it to a stop.
fn is_coasting(handle: RigidBodyHandle, engine: &Engine) -> bool {
    let body = &engine.bodies[handle];
    let activation = body.activation();
    activation.time_since_can_sleep + 2.0 * engine.parameters.dt >= activation.time_until_sleep
        && body.linvel().length().max(body.angvel().length()) > STILL
        && (body.linear_damping() == 0.0
            || !engine.neighbours(handle).any(|(pair, _)| pair.has_any_active_contact()))
}

pub fn tune(handle: RigidBodyHandle, engine: &mut Engine) {
    let body = &engine.bodies[handle];
    if !body.is_dynamic() || body.is_sleeping() {
        return;
    }
    let speed = body.linvel().length();
    let travel = speed * engine.parameters.dt;
    let thickness = |&part: &ColliderHandle| engine.colliders[part].shape().ccd_thickness();
    let thicknesses_crossed = match travel {
        ..SLOW => 0.0,
        _ => travel / body.colliders().iter().map(thickness).fold(f32::MAX, f32::min),
    };
    // Rapier sweeps it against where other bodies end up, which is wrong if it travels with them.
    let is_escort = |other: &RigidBody| other.linvel().distance(body.linvel()) < speed / 2.0;
    let sweeps_bodies = thicknesses_crossed > 1.0
        && !engine.neighbours(handle).any(|(_, other)| other.is_some_and(is_escort));
    // From a half on, it sweeps any body against what is fixed. The hook lets it skim a floor.
    let is_swept = thicknesses_crossed > 0.4;
    // Above the entity's id, a body's user data has one bit for that.
    let was_swept = body.user_data >> 64 == 1;

    if sweeps_bodies != body.is_ccd_enabled() {
        engine.bodies[handle].enable_ccd(sweeps_bodies);
    }
    if is_swept != was_swept {
        engine.bodies[handle].user_data ^= 1 << 64;
        for &part in engine.bodies[handle].colliders() {
            let part = &mut engine.colliders[part];
            let mut hooks = ActiveHooks::empty();
            hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, is_swept || Label::of(part).is_hooked);
            part.set_active_hooks(hooks);
        }
    }
    if is_coasting(handle, engine) {
        engine.bodies[handle].wake_up(true);
    }
}
