//! From what a Collider says to one of Parry's shapes.

use std::sync::Arc;

use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::parry::shape::{ConvexPolyhedron, HeightFieldFlags, SharedShape};
use rapier3d::parry::utils::Array2;
use serde::{Deserialize, Serialize};

use super::models::Models;
use crate::scene::faults::check_numbers;
use crate::scene::frame::Frame;
use crate::scene::node::ColliderSpec;

const THINNEST: f32 = 1e-3;

/// A shape before it has a size.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Capsule,
    /// The digest makes a file that has changed another form.
    Model {
        name: String,
        node: String,
        digest: u64,
        is_hull: bool,
        is_closed: bool,
    },
    /// The corners of a hull that has no model.
    Hull(Arc<Vec<Vector>>),
    HeightField {
        heights: Arc<Vec<f32>>,
        columns: usize,
    },
    /// With the cause.
    Unusable(String),
}

/// Points in one plane have none.
pub fn corners_of_hull(points: &[Vector]) -> Vec<Vector> {
    let hull = (points.len() > 3).then(|| ConvexPolyhedron::from_convex_hull(points)).flatten();
    hull.filter(|hull| hull.faces().len() > 3).map_or(Vec::new(), |hull| hull.points().to_vec())
}

impl Form {
    pub fn hull(points: &[[f32; 3]]) -> Self {
        if let Err(cause) = check_numbers(&[("Collider.points", points.as_flattened())]) {
            return Self::Unusable(cause);
        }
        let points: Vec<_> = points.iter().copied().map(Vector::from).collect();
        match corners_of_hull(&points) {
            corners if corners.is_empty() => {
                Self::Unusable("its Collider.points lie in one plane, and so have no hull".into())
            }
            corners => Self::Hull(Arc::new(corners)),
        }
    }

    pub fn height_field(heights: Arc<Vec<f32>>, columns: usize) -> Self {
        let count = heights.len();
        let columns = if columns == 0 { count.isqrt() } else { columns };
        if columns < 2 || count < 2 * columns || !count.is_multiple_of(columns) {
            return Self::Unusable(format!(
                "its {count} Collider.heights make no whole rows of {columns} columns; a height \
                 field takes at least 2 by 2"
            ));
        }
        match check_numbers(&[("Collider.heights", &heights)]) {
            Ok(()) => Self::HeightField { heights, columns },
            Err(cause) => Self::Unusable(cause),
        }
    }
}

fn height_field(heights: &[f32], columns: usize, scale: Vector) -> SharedShape {
    let rows = heights.len() / columns;
    let mirrored =
        |nth: usize, count: usize, sign: f32| if sign < 0.0 { count - 1 - nth } else { nth };
    let grid = Array2::from_fn(rows, columns, |row, column| {
        heights[mirrored(row, rows, scale.z) * columns + mirrored(column, columns, scale.x)]
            * scale.y
    });
    let extent = scale.abs().with_y(1.0);
    SharedShape::heightfield_with_flags(grid, extent, HeightFieldFlags::FIX_INTERNAL_EDGES)
}

impl ColliderSpec {
    /// On an entity with this scale.
    pub fn shape(&self, scale: Vector, models: &mut Models) -> Option<SharedShape> {
        let signed = Vector::from(self.size) * scale;
        let size = signed.abs().max(Vector::splat(THINNEST));
        let radius = size.x.max(size.z) / 2.0;
        Some(match &self.form {
            Form::Cube => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
            Form::Sphere => SharedShape::ball(size.max_element() / 2.0),
            Form::Cylinder => SharedShape::cylinder(size.y / 2.0, radius),
            Form::Cone => SharedShape::cone(size.y / 2.0, radius),
            Form::Capsule if size.y <= radius => SharedShape::ball(radius),
            Form::Capsule => SharedShape::capsule_y(size.y - radius, radius),
            Form::Model { name, node, is_hull, .. } => {
                models.shape(name, node, *is_hull, size.copysign(signed))?
            }
            Form::Hull(corners) => {
                let scaled = corners.iter().map(|&corner| corner * size.copysign(signed));
                SharedShape::convex_hull(&scaled.collect::<Vec<_>>())?
            }
            Form::HeightField { heights, columns } => {
                height_field(heights, *columns, size.copysign(signed))
            }
            Form::Unusable(_) => return None,
        })
    }

    /// Of its shape, on an entity with this frame.
    pub fn pose(&self, frame: &Frame) -> Pose {
        let is_upside_down = self.form == Form::Cone && frame.scale.y * self.size[1] < 0.0;
        let half_turn = Rotation::from_xyzw(1.0, 0.0, 0.0, 0.0);
        let rotation = if is_upside_down { half_turn } else { Rotation::IDENTITY };
        frame.pose * Pose::from_parts(Vector::from(self.offset) * frame.scale, rotation)
    }
}
