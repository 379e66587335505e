//! Rays, sweeps and overlap tests. They have a scene and a tree of their own, which follow the
//! components. So an answer depends on the world alone, and asking cannot change the simulation.

use holm::Entity;
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::partitioning::Bvh;
use rapier3d::parry::shape::{Ball, SharedShape};

use crate::collections::{Id, Map};
use crate::geometry::casts::{self, Path, Placed, first_in_tree, point_reach};
use crate::geometry::models::Models;
use crate::geometry::shapes::Form;
use crate::scene::faults::check_numbers;
use crate::scene::frame::turn;
use crate::scene::node::ColliderSpec;
use crate::scene::{Change, Motion, Scene};
use crate::types::{Collider, Hit, Probe, Ray, Shape, Triple};

const LONGEST_CAST: f32 = 1e5;
/// How far a collider may move before the tree has to change.
const LEEWAY: f32 = 0.2;

struct Target {
    id: Id,
    owner: Id,
    shape: SharedShape,
    scale: Vector,
    pose: Pose,
    layers: u32,
    is_trigger: bool,
    is_closed: bool,
}

struct Filter {
    mask: u32,
    ignore: Entity,
    takes_triggers: bool,
}

#[derive(Default)]
pub struct QueryIndex {
    scene: Scene,
    /// This and the tree go by the index of the entity.
    targets: Map<u32, Target>,
    tree: Bvh,
}

impl Target {
    fn placed(&self) -> Placed<'_> {
        Placed { shape: &*self.shape, pose: self.pose }
    }
}

impl Filter {
    fn of(probe: &Probe) -> Self {
        Self { mask: probe.mask, ignore: probe.ignore, takes_triggers: *probe.triggers }
    }

    fn admits(&self, target: &Target) -> bool {
        let is_ignored =
            !self.ignore.is_null() && [target.id, target.owner].contains(&self.ignore.id());
        !is_ignored && target.layers & self.mask != 0 && (self.takes_triggers || !target.is_trigger)
    }
}

fn path_of(origin: Triple, direction: Triple, length: f32) -> Option<Path> {
    let (origin, heading) = (Vector::from(origin), Vector::from(direction).try_normalize()?);
    (origin.is_finite() && length > 0.0).then(|| Path {
        origin,
        heading,
        length: length.min(LONGEST_CAST),
    })
}

fn shape_of(probe: &Probe, models: &mut Models) -> Result<(SharedShape, Pose), String> {
    let &Probe { shape, size, model, node, origin, rotation, .. } = probe;
    if shape == Shape::Mesh || shape == Shape::HeightField {
        return Err(
            "a probe must be convex, so its shape cannot be a mesh or a height field".into()
        );
    }
    let unusable = |cause: &str| format!("the probe is unusable while {cause}");
    check_numbers(&[("size", &size), ("origin", &origin), ("rotation", &rotation)])
        .map_err(|cause| unusable(&cause))?;
    let collider = Collider { shape, size, model, node, ..Collider::default() };
    let spec = ColliderSpec::of(&collider, models);
    if let Form::Unusable(cause) = &spec.form {
        return Err(unusable(cause));
    }
    let shape = spec.shape(Vector::ONE, models).ok_or_else(|| unusable("its hull is flat"))?;
    Ok((shape, Pose::from_parts(origin.into(), turn(rotation))))
}

impl QueryIndex {
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn apply(&mut self, changes: &[Change], models: &mut Models) {
        for affected in self.scene.apply(changes) {
            let (id, index) = (affected.id, Entity::from_id(affected.id).index());
            let before = self.targets.swap_remove(&index).filter(|before| before.id == id);
            let target = self.scene.usable(id).and_then(|entry| {
                let spec = entry.node.collider.as_ref()?;
                let mut frame = entry.world;
                if entry.owner == id && entry.motion == Motion::Character {
                    (frame.pose, frame.scale) = (entry.body_pose(), Vector::ONE);
                }
                let kept = before
                    .filter(|before| before.scale == frame.scale && !affected.has_new_collider);
                Some(Target {
                    id,
                    owner: entry.owner,
                    shape: kept
                        .map(|kept| kept.shape)
                        .or_else(|| spec.shape(frame.scale, models))?,
                    scale: frame.scale,
                    pose: spec.pose(&frame),
                    layers: spec.layers,
                    is_trigger: spec.is_trigger,
                    is_closed: matches!(spec.form, Form::Model { is_closed: true, .. }),
                })
            });
            let Some(target) = target else {
                self.tree.remove(index);
                continue;
            };
            let bounds = target.shape.compute_aabb(&target.pose);
            self.tree.reinsert_or_update_with_change_detection(bounds, index, LEEWAY);
            self.targets.insert(index, target);
        }
    }

    fn first(&self, probe: Option<&Placed>, path: Option<Path>, filter: &Filter) -> Option<Hit> {
        let (path, reach) = (path?, probe.map_or(point_reach(), Placed::reach));
        let (id, impact) = first_in_tree(&self.tree, &reach, &path, |index| {
            let target = Some(&self.targets[&index]).filter(|target| filter.admits(target))?;
            Some((target.id, casts::cast(&target.placed(), target.is_closed, probe, &path)?))
        })?;
        Some(Hit {
            entity: Entity::from_id(id),
            point: impact.point.into(),
            normal: impact.normal.into(),
            distance: impact.distance,
        })
    }

    pub fn cast(&self, ray: &Ray) -> Hit {
        let ball = Ball::new(ray.radius);
        let probe = Placed { shape: &ball, pose: Pose::from_translation(ray.origin.into()) };
        let path =
            path_of(ray.origin, ray.direction, ray.length).filter(|_| ray.radius.is_finite());
        let filter = Filter { mask: ray.mask, ignore: ray.ignore, takes_triggers: *ray.triggers };
        self.first((ray.radius > 0.0).then_some(&probe), path, &filter).unwrap_or_default()
    }

    pub fn sweep(&self, probe: &Probe, models: &mut Models) -> Result<Hit, String> {
        let (shape, pose) = shape_of(probe, models)?;
        let path = path_of(probe.origin, probe.direction, probe.length);
        let hit = self.first(Some(&Placed { shape: &*shape, pose }), path, &Filter::of(probe));
        Ok(hit.unwrap_or_default())
    }

    pub fn overlap(&self, probe: &Probe, models: &mut Models) -> Result<Vec<Entity>, String> {
        let (shape, pose) = shape_of(probe, models)?;
        let (filter, bounds) = (Filter::of(probe), shape.compute_aabb(&pose));
        let placed = Placed { shape: &*shape, pose };
        let near = self.tree.intersect_aabb(&bounds).map(|index| &self.targets[&index]);
        let mut found: Vec<_> = near
            .filter(|one| {
                filter.admits(one) && casts::contact(&one.placed(), &placed, 0.0).is_some()
            })
            .map(|target| Entity::from_id(target.id))
            .collect();
        found.sort_unstable();
        Ok(found)
    }
}
