//! The colliders, contacts and joints as lines.

use deps::transform::Line;
use rapier3d::pipeline::{
    DebugColor, DebugRenderBackend, DebugRenderMode, DebugRenderObject, DebugRenderPipeline,
    DebugRenderStyle,
};
use rapier3d::prelude::*;

use super::engine::Engine;

const MOST_LINES: usize = 100_000;

const AWAKE: [f32; 4] = [0.2, 1.0, 0.3, 1.0];
const ASLEEP: [f32; 4] = [0.3, 0.6, 1.0, 1.0];
const FIXED: [f32; 4] = [0.85, 0.85, 0.85, 1.0];
const TRIGGER: [f32; 4] = [1.0, 0.9, 0.1, 1.0];
const CONTACT: [f32; 4] = [1.0, 0.1, 0.1, 1.0];
const JOINT: [f32; 4] = [1.0, 0.3, 1.0, 1.0];

struct Pen<'a> {
    engine: &'a Engine,
    send: &'a mut dyn FnMut(Line),
    lines: usize,
    draws_fixed: bool,
}

impl Pen<'_> {
    fn line(&mut self, from: Vector, to: Vector, color: [f32; 4]) {
        if self.lines < MOST_LINES {
            self.lines += 1;
            (self.send)(Line { from: from.into(), to: to.into(), color });
        }
    }
}

impl DebugRenderBackend for Pen<'_> {
    fn filter_object(&self, object: DebugRenderObject) -> bool {
        let DebugRenderObject::Collider(_, collider) = object else { return true };
        self.lines < MOST_LINES && collider.parent().is_none() == self.draws_fixed
    }

    fn draw_line(&mut self, object: DebugRenderObject, from: Vector, to: Vector, _: DebugColor) {
        let color = match object {
            DebugRenderObject::Collider(_, collider) if collider.is_sensor() => TRIGGER,
            DebugRenderObject::Collider(_, collider) => match self.engine.body_of(collider) {
                Some(body) if body.is_sleeping() => ASLEEP,
                Some(_) => AWAKE,
                None => FIXED,
            },
            _ => CONTACT,
        };
        self.line(from, to, color);
    }
}

/// What moves comes first, in case there are too many lines.
pub fn draw(engine: &Engine, send: &mut dyn FnMut(Line)) {
    let mode = DebugRenderMode::COLLIDER_SHAPES | DebugRenderMode::SOLVER_CONTACTS;
    let style = DebugRenderStyle { contact_normal_length: 0.25, ..DebugRenderStyle::default() };
    let mut pipeline = DebugRenderPipeline::new(style, mode);
    let mut pen = Pen { engine, send, lines: 0, draws_fixed: false };
    for (_, joint) in engine.joints.iter() {
        let ends =
            [(joint.body1(), joint.data.local_frame1), (joint.body2(), joint.data.local_frame2)]
                .map(|(body, frame)| *engine.bodies[body].position() * frame);
        pen.line(ends[0].translation, ends[1].translation, JOINT);
        for (axis, length) in [(Vector::X, 0.4), (Vector::Y, 0.1), (Vector::Z, 0.1)] {
            pen.line(ends[0] * (axis * -length), ends[0] * (axis * length), JOINT);
        }
    }
    pipeline.render_colliders(&mut pen, &engine.bodies, &engine.colliders);
    pen.draws_fixed = true;
    pipeline.render_colliders(&mut pen, &engine.bodies, &engine.colliders);
    pipeline.render_contacts(&mut pen, &engine.colliders, &engine.narrow_phase);
}
