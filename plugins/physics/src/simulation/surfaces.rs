//! The colliders that nothing pushes, and what makes them good to move on: seams that are not felt,
//! and one-way platforms.
//!
//! A body that crosses from one collider to a flush one meets the second's edge, and would be thrown
//! up by it. Such a contact is dropped where a neighbour goes on with the face that the body is on.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::contacts::Contacts;
use super::engine::{Engine, Label, can_meet, placed};
use super::joints::Joints;
use crate::geometry::casts::{self, Path, Placed};

/// Faces that are this near count as flush.
const FLUSH: f32 = 0.002;
/// How deep a body may be in a surface, and still be on it.
const SINKING: f32 = 0.03;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Surfaces {
    /// By the index of the collider.
    tree: Bvh,
}

pub struct Hooks<'a> {
    pub surfaces: &'a Surfaces,
    pub contacts: &'a Contacts,
    pub joints: &'a Joints,
}

/// How far the shape reaches in a direction.
fn extent(shape: &Placed, direction: Vector) -> f32 {
    let local = shape.pose.inverse_transform_vector(direction);
    let furthest = match shape.shape.as_support_map() {
        Some(convex) => convex.local_support_point(local),
        None => {
            let bounds = shape.shape.compute_local_aabb();
            bounds.center() + bounds.half_extents().copysign(local)
        }
    };
    (shape.pose * furthest).dot(direction)
}

/// Whether all of the shape is over the top of a one-way platform.
pub fn is_above(shape: &Placed, platform: &Collider) -> bool {
    let up = platform.rotation() * Vector::Y;
    -extent(shape, -up) >= extent(&placed(platform), up) - SINKING
}

/// Those that it may have, and some more.
fn face_normals(shape: &Placed) -> impl Iterator<Item = Vector> {
    let of_hull = shape.shape.as_convex_polyhedron().into_iter().flat_map(|hull| hull.faces());
    let of_triangle = shape.shape.as_triangle().and_then(Triangle::normal);
    let own = Vector::AXES.into_iter().chain(of_triangle).flat_map(|axis| [axis, -axis]);
    own.chain(of_hull.map(|face| face.normal)).map(|face| shape.pose.rotation * face)
}

/// Whether a fast body's sweep at most skims the surface. Rapier would stop it at each edge.
fn skims(mover: &Collider, surface: &Collider, bodies: &RigidBodySet) -> bool {
    let Some(body) = mover.parent().map(|body| &bodies[body]) else { return false };
    // Only in the sweep, which follows the solver, is a dynamic body bound for somewhere else.
    if !body.is_dynamic() || body.next_position() == body.position() {
        return false;
    }
    let pose = *body.next_position() * *mover.position_wrt_parent().expect("it is a part");
    let ends = [placed(mover), Placed { pose, ..placed(mover) }];
    let depth = SINKING.min(mover.shape().ccd_thickness() / 2.0);
    let stays_clear = |piece: &dyn Shape| {
        let piece = Placed { shape: piece, ..placed(surface) };
        face_normals(&piece).any(|face| {
            let level = extent(&piece, face);
            ends.iter().all(|end| -extent(end, -face) >= level - depth)
        })
    };
    let [from, to] = ends.map(|end| surface.position().inv_mul(&end.pose));
    let swept = mover.shape().compute_swept_aabb(&from, &to);
    match surface.shape().as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(&swept).all(|nth| stays_clear(&mesh.triangle(nth)))
        }
        TypedShape::HeightField(field) => {
            let mut is_clear = true;
            field.map_elements_in_local_aabb(&swept, &mut |_, one| {
                is_clear = is_clear && stays_clear(one)
            });
            is_clear
        }
        _ => stays_clear(surface.shape()),
    }
}

/// A hook costs a collider's pairs the reuse of their contacts, so only these get one.
fn may_be_flush(one: &Collider, other: &Collider) -> bool {
    if one.shape().as_cuboid().is_none() || other.shape().as_cuboid().is_none() {
        return one.shape().as_ball().is_none() && other.shape().as_ball().is_none();
    }
    let own = one.shape().compute_local_aabb();
    let seen = other.shape().compute_aabb(&one.position().inv_mul(other.position()));
    (own.mins - seen.mins).abs().min((own.maxs - seen.maxs).abs()).min_element() <= FLUSH
}

impl Surfaces {
    pub fn remove(&mut self, handle: ColliderHandle) {
        self.tree.remove(handle.into_raw_parts().0);
    }

    /// For a collider that is new or has moved.
    pub fn place(&mut self, handle: ColliderHandle, engine: &mut Engine) {
        let Some(collider) = engine.colliders.get(handle) else { return };
        let is_free = engine
            .body_of(collider)
            .is_some_and(|body| body.body_type() != RigidBodyType::KinematicPositionBased);
        if is_free || collider.is_sensor() {
            return;
        }
        let (index, bounds) = (handle.into_raw_parts().0, collider.compute_aabb());
        let near = bounds.loosened(FLUSH);
        let flush: Vec<_> = (self.tree.intersect_aabb(&near).filter(|&other| other != index))
            .filter_map(|other| engine.colliders.get_unknown_gen(other))
            .filter(|(other, _)| may_be_flush(collider, other))
            .flat_map(|(_, other)| [handle, other])
            .collect();
        for handle in flush {
            let hooks = engine.colliders[handle].active_hooks();
            if !hooks.contains(ActiveHooks::MODIFY_SOLVER_CONTACTS) {
                engine.colliders[handle]
                    .set_active_hooks(hooks | ActiveHooks::MODIFY_SOLVER_CONTACTS);
            }
        }
        self.tree.reinsert_or_update_with_change_detection(bounds, index, FLUSH);
    }

    /// Whether something that `mover` can stand on has a face through `point` with this normal.
    fn has_face_at(
        &self,
        point: Vector,
        normal: Vector,
        mover: &Collider,
        colliders: &ColliderSet,
    ) -> bool {
        let path =
            Path { origin: point + normal * 2.0 * FLUSH, heading: -normal, length: 3.5 * FLUSH };
        let near = Aabb::from_half_extents(point, Vector::splat(2.0 * FLUSH));
        self.tree.intersect_aabb(&near).filter_map(|index| colliders.get_unknown_gen(index)).any(
            |(other, _)| {
                can_meet(mover, other)
                    && casts::cast(&placed(other), false, None, &path)
                        .is_some_and(|hit| hit.normal.dot(normal) > 0.999)
            },
        )
    }

    /// `normal` leads out of `piece` at `point`.
    fn is_at_seam(
        &self,
        piece: &Placed,
        mover: &Collider,
        (point, normal): (Vector, Vector),
        colliders: &ColliderSet,
    ) -> bool {
        face_normals(piece).any(|face| {
            let aside = normal - face * normal.dot(face);
            let level = extent(piece, face);
            let is_at_edge = aside.length() > 1e-3 && point.dot(face) > level - SINKING;
            if !is_at_edge || -extent(&placed(mover), -face) < level - SINKING {
                return false;
            }
            // No further than the mover's middle, or one over a narrow gap would lose both its sides.
            let aside = aside.normalize();
            let reach = (mover.translation() - point).dot(aside).clamp(FLUSH / 10.0, FLUSH);
            let beyond = point + face * (level - point.dot(face)) + aside * reach;
            self.has_face_at(beyond, face, mover, colliders)
        })
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let (one, other) = (context.collider1, context.collider2);
        let passes = |surface: ColliderHandle, mover: ColliderHandle| {
            let (platform, collider) = (&context.colliders[surface], &context.colliders[mover]);
            let is_open = Label::of(platform).is_one_way
                && !is_above(&placed(collider), platform)
                && !self.contacts.are_near(surface, mover);
            is_open
                || skims(collider, platform, context.bodies)
                || collider.parent().is_some_and(|body| self.joints.joins(body, surface))
        };
        (!passes(one, other) && !passes(other, one)).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let colliders = context.colliders;
        let pair = [&colliders[context.collider1], &colliders[context.collider2]];
        let is_first = pair[0].active_hooks().contains(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        let [surface, mover] = if is_first { pair } else { [pair[1], pair[0]] };
        let Some(contacts) = context.rigid_mut() else { return };
        let Some(first) = contacts.solver_contacts.first() else { return };
        let (at, part) = match is_first {
            true => ((first.anchor1, *contacts.normal), contacts.manifold.subshape1),
            false => ((first.anchor2, -*contacts.normal), contacts.manifold.subshape2),
        };
        let triangle = match surface.shape().as_typed_shape() {
            TypedShape::TriMesh(mesh) => Some(mesh.triangle(part)),
            TypedShape::HeightField(field) => field.triangle_at_id(part),
            _ => None,
        };
        let shape = triangle.as_ref().map_or(surface.shape(), |triangle| triangle as &dyn Shape);
        if self.surfaces.is_at_seam(&Placed { shape, ..placed(surface) }, mover, at, colliders) {
            contacts.solver_contacts.clear();
        }
    }
}
