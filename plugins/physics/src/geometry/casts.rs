//! Where a ray or a convex probe meets one shape.
//!
//! All shapes follow the same rules. What starts inside a shape does not hit it. What starts on its
//! surface, or overlaps it, hits it at once if it heads further in.

use std::cell::Cell;

use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::query::{self, Ray, RayCast};
use rapier3d::parry::shape::{Cuboid, HeightField, Shape, Triangle};

/// How near counts as on the surface.
const TOUCH: f32 = 5e-4;
/// A heading with less than this towards a surface goes along it.
const GRAZING: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct Impact {
    pub point: Vector,
    /// Out of the target.
    pub normal: Vector,
    /// How far the probe went; for a contact, the gap, which is below 0 if they overlap.
    pub distance: f32,
}

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub shape: &'a dyn Shape,
    pub pose: Pose,
}

/// A straight way.
#[derive(Clone, Copy)]
pub struct Path {
    pub origin: Vector,
    /// Of length 1.
    pub heading: Vector,
    pub length: f32,
}

impl Impact {
    fn out_of(self, frame: &Pose) -> Self {
        Self { point: *frame * self.point, normal: frame.rotation * self.normal, ..self }
    }
}

impl Path {
    fn at(&self, distance: f32) -> Vector {
        self.origin + self.heading * distance
    }

    fn within(&self, frame: &Pose) -> Self {
        let origin = frame.inverse_transform_point(self.origin);
        Self { origin, heading: frame.inverse_transform_vector(self.heading), ..*self }
    }

    /// The stretch in which a probe with this box around its origin may touch `bounds`. It has room
    /// for rounding, and so may begin just before the origin.
    fn stretch(&self, probe: &Aabb, bounds: &Aabb) -> Option<(f32, f32)> {
        let margin = 0.01 + 1e-6 * self.origin.abs().max_element();
        let reach = Aabb::new(bounds.mins - probe.maxs, bounds.maxs - probe.mins).loosened(margin);
        let (enter, leave) = reach.clip_line_parameters(self.origin, self.heading)?;
        let (enter, leave) = (enter.max(-2.0 * TOUCH), leave.min(self.length));
        (enter <= leave).then_some((enter, leave))
    }
}

impl Placed<'_> {
    /// Around its origin, along the axes of the frame that it is in.
    pub fn reach(&self) -> Aabb {
        self.shape.compute_aabb(&Pose::from_rotation(self.pose.rotation))
    }

    fn within(&self, frame: &Pose) -> Self {
        Self { shape: self.shape, pose: frame.inv_mul(&self.pose) }
    }
}

pub fn point_reach() -> Aabb {
    Aabb::new(Vector::ZERO, Vector::ZERO)
}

/// The nearest impact among a tree's leaves. Ties go to the lower key, so that the answer does not
/// depend on the shape of the tree.
pub fn first_in_tree<K: Copy + Ord>(
    tree: &Bvh,
    reach: &Aabb,
    path: &Path,
    test: impl Fn(u32) -> Option<(K, Impact)>,
) -> Option<(K, Impact)> {
    let best = Cell::new(None::<(K, Impact)>);
    tree.find_best(
        f32::MAX,
        |node, _| path.stretch(reach, &node.aabb()).map_or(f32::MAX, |(enter, _)| enter),
        |leaf, _| {
            let (key, impact) = test(leaf)?;
            if best.get().is_none_or(|(known, hit)| (impact.distance, key) < (hit.distance, known))
            {
                best.set(Some((key, impact)));
            }
            Some(impact.distance * 1.001 + 0.01)
        },
    );
    best.get()
}

fn ray_on_piece(shape: &dyn Shape, path: &Path) -> Option<Impact> {
    // From far away, the rounding is larger than the shape's features.
    let (enter, leave) = path.stretch(&point_reach(), &shape.compute_local_aabb())?;
    let ray = Ray::new(path.at(enter), path.heading);
    let has_volume = shape.is_convex() && shape.as_triangle().is_none();
    if has_volume && shape.contains_local_point(ray.origin) {
        return None;
    }
    let hit = RayCast::cast_local_ray_and_get_normal(shape, &ray, leave - enter, true)?;
    let normal = hit.normal.try_normalize()?;
    let distance = (enter + hit.time_of_impact).max(0.0);
    (normal.dot(path.heading) < 0.0).then(|| Impact {
        point: ray.point_at(hit.time_of_impact),
        normal,
        distance,
    })
}

/// With the target at the origin. A capsule counts as its axis with a radius, since the distance
/// between flat things is exact, and that from a round one only converges.
fn gap(target: &dyn Shape, probe: &Placed, within: f32) -> Option<Impact> {
    let between = |shape: &dyn Shape, radius: f32| {
        let contact =
            query::contact(&Pose::IDENTITY, target, &probe.pose, shape, within + radius).ok()??;
        Some(Impact {
            point: contact.point1,
            normal: contact.normal1,
            distance: contact.dist - radius,
        })
    };
    match probe.shape.as_capsule() {
        Some(capsule) => match between(&capsule.segment, capsule.radius) {
            Some(impact) if impact.distance > TOUCH - capsule.radius => Some(impact),
            _ => between(capsule, 0.0),
        },
        None => between(probe.shape, 0.0),
    }
}

/// Calls `test` with the target, or with the part of a large box that is near `bounds`, in which
/// floats are finer. It also gets the origin of that part.
fn near_part(
    target: &dyn Shape,
    bounds: &Aabb,
    test: impl FnOnce(&dyn Shape, Vector) -> Option<Impact>,
) -> Option<Impact> {
    let Some(whole) = target.as_cuboid() else { return test(target, Vector::ZERO) };
    let part = whole.local_aabb().intersection(&bounds.loosened(4.0))?;
    let impact = test(&Cuboid::new(part.half_extents()), part.center())?;
    Some(Impact { point: impact.point + part.center(), ..impact })
}

/// The gap between convex shapes is convex along a path, so Newton's method never overshoots.
fn probe_on_piece(target: &dyn Shape, probe: &Placed, path: &Path) -> Option<Impact> {
    let (enter, leave) = path.stretch(&probe.reach(), &target.compute_local_aabb())?;
    // It counts from there, since from far away the last steps would be lost in rounding.
    let start = enter.max(0.0);
    let path = Path { origin: path.at(start), length: leave - start, ..*path };
    let pose_at = |distance| Pose::from_parts(path.at(distance), probe.pose.rotation);
    let bounds = probe.shape.compute_swept_aabb(&pose_at(0.0), &pose_at(path.length));
    near_part(target, &bounds, |target, origin| {
        let mut distance = 0.0;
        let mut last_normal = None;
        for _ in 0..32 {
            let pose = pose_at(distance).append_translation(-origin);
            let mut impact = gap(target, &Placed { pose, ..*probe }, 1e9)?;
            if impact.distance < TOUCH {
                // Between two flat things that touch, the direction is only noise.
                let is_round =
                    probe.shape.as_ball().is_some() || probe.shape.as_capsule().is_some();
                impact.normal = last_normal.filter(|_| !is_round).unwrap_or(impact.normal);
                return (impact.normal.dot(path.heading) < -GRAZING)
                    .then_some(Impact { distance: start + distance, ..impact });
            }
            let closing = -impact.normal.dot(path.heading);
            distance += (impact.distance - TOUCH / 5.0) / closing;
            if closing <= 0.0 || distance > path.length {
                return None;
            }
            last_normal = Some(impact.normal);
        }
        None
    })
}

/// In stretches, so that a long way does not take in the whole field.
fn probe_on_field(field: &HeightField, probe: &Placed, path: &Path) -> Option<Impact> {
    let reach = probe.reach();
    let (enter, leave) = path.stretch(&reach, field.root_aabb())?;
    let stride = (4.0 * field.cell_width().max(field.cell_height())).max(reach.extents().length());
    let mut best: Option<Impact> = None;
    for nth in 0..((leave - enter) / stride).ceil().max(1.0) as u32 {
        let from = enter + stride * nth as f32;
        let to = (from + stride).min(leave);
        let bounds = reach.translated(path.at(from)).merged(&reach.translated(path.at(to)));
        field.map_elements_in_local_aabb(&bounds.loosened(TOUCH), &mut |_, triangle| {
            let impact = probe_on_piece(triangle, probe, path);
            best = best.into_iter().chain(impact).min_by(|a, b| a.distance.total_cmp(&b.distance));
        });
        if best.is_some_and(|impact| impact.distance <= to) {
            break;
        }
    }
    best
}

/// With no `probe`, it is a ray. Else the probe's origin is the path's. A mesh that `is_closed` has
/// an inside, and any other is hit from both sides.
pub fn cast(
    target: &Placed,
    is_closed: bool,
    probe: Option<&Placed>,
    path: &Path,
) -> Option<Impact> {
    let path = path.within(&target.pose);
    let probe = probe.map(|probe| probe.within(&target.pose));
    let on_piece = |piece: &dyn Shape| match &probe {
        Some(probe) => probe_on_piece(piece, probe, &path),
        None => ray_on_piece(piece, &path),
    };
    let impact = if let Some(mesh) = target.shape.as_trimesh() {
        let reach = probe.map_or(point_reach(), |probe| probe.reach());
        let is_behind =
            |face: &Triangle| face.scaled_normal().dot(path.at(-2.0 * TOUCH) - face.a) < 0.0;
        let test = |nth| {
            let triangle =
                Some(mesh.triangle(nth)).filter(|face| !is_closed || !is_behind(face))?;
            Some((nth, on_piece(&triangle)?))
        };
        first_in_tree(mesh.bvh(), &reach, &path, test)?.1
    } else if let (Some(field), Some(probe)) = (target.shape.as_heightfield(), &probe) {
        probe_on_field(field, probe, &path)?
    } else if probe.is_some() && target.shape.contains_local_point(path.at(-2.0 * TOUCH)) {
        return None;
    } else {
        on_piece(target.shape)?
    };
    Some(impact.out_of(&target.pose))
}

/// Where they are nearest or overlap deepest, if the gap is less than `within`.
pub fn contact(target: &Placed, probe: &Placed, within: f32) -> Option<Impact> {
    let probe = probe.within(&target.pose);
    let impact =
        near_part(target.shape, &probe.shape.compute_aabb(&probe.pose), |part, origin| {
            gap(part, &Placed { pose: probe.pose.append_translation(-origin), ..probe }, within)
        })?;
    (impact.distance < within).then(|| impact.out_of(&target.pose))
}
