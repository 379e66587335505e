//! The models that colliders name, read from the game's assets once and again when they change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rapier3d::math::Vector;
use rapier3d::parry::shape::{SharedShape, TriMeshFlags};
use rustc_hash::FxHashMap;

use super::gltf::{self, Triangles};
use super::shapes::{Form, corners_of_hull};
use crate::scene::faults::check_numbers;

const LOOK_EVERY: Duration = Duration::from_secs(1);

struct Model {
    /// Its vertices are all different and all used, and no triangle is without area.
    triangles: Triangles,
    digest: u64,
    is_closed: bool,
    /// The corners of its hull, once that is asked for. A flat model has none.
    hull: Option<Vec<Vector>>,
    /// By whether it is the hull, and the bits of the scale.
    shapes: FxHashMap<(bool, [u32; 3]), SharedShape>,
}

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct Asset {
    file: Option<gltf::File>,
    /// By the name of a node, which is empty for the whole model.
    digests: FxHashMap<String, Result<u64, String>>,
    /// By digest, so that the nodes of one mesh share their shapes.
    models: FxHashMap<u64, Model>,
    path: Option<PathBuf>,
    files: Vec<(PathBuf, Stamp)>,
}

#[derive(Default)]
pub struct Models {
    assets: FxHashMap<String, Asset>,
    last_look: Option<Instant>,
    version: u64,
}

fn stamp_of(path: &Path) -> Stamp {
    let facts = std::fs::metadata(path).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

fn find_asset(name: &str) -> Option<PathBuf> {
    let folders = std::fs::read_to_string("build/asset-folders").unwrap_or_default();
    let mut paths =
        ["assets"].into_iter().chain(folders.lines()).map(|one| Path::new(one).join(name));
    paths.find(|path| path.is_file())
}

/// Whether it encloses a volume, with its faces outwards.
fn is_closed(triangles: &Triangles) -> bool {
    let mut unmatched: FxHashMap<(u32, u32), i32> = FxHashMap::default();
    let mut volume = 0.0;
    for &[a, b, c] in &triangles.indices {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *unmatched.entry((from.min(to), from.max(to))).or_default() +=
                if from < to { 1 } else { -1 };
        }
        let [a, b, c] = [a, b, c].map(|n| triangles.vertices[n as usize] - triangles.vertices[0]);
        volume += f64::from(a.dot(b.cross(c)));
    }
    volume > 1e-9 && unmatched.values().all(|&count| count == 0)
}

impl Model {
    fn new(read: &Triangles) -> Result<Self, String> {
        let mut triangles = Triangles::default();
        let mut known = FxHashMap::default();
        let mut digest = DefaultHasher::new();
        for corners in &read.indices {
            let [a, b, c] = corners.map(|n| read.vertices[n as usize] + 0.0);
            check_numbers(&[("position", [a, b, c].map(<[f32; 3]>::from).as_flattened())])?;
            if (b - a).cross(c - a).length_squared() < 1e-24 {
                continue;
            }
            triangles.indices.push([a, b, c].map(|point| {
                let bits = point.to_array().map(f32::to_bits);
                bits.hash(&mut digest);
                *known.entry(bits).or_insert_with(|| {
                    triangles.vertices.push(point);
                    triangles.vertices.len() as u32 - 1
                })
            }));
        }
        if triangles.indices.is_empty() {
            return Err("it has no triangles".into());
        }
        let (digest, is_closed) = (digest.finish(), is_closed(&triangles));
        Ok(Self { triangles, digest, is_closed, hull: None, shapes: FxHashMap::default() })
    }

    fn hull(&mut self) -> &[Vector] {
        self.hull.get_or_insert_with(|| corners_of_hull(&self.triangles.vertices))
    }

    fn shape(&mut self, is_hull: bool, scale: Vector) -> Option<SharedShape> {
        let key = (is_hull, scale.to_array().map(f32::to_bits));
        if let Some(shape) = self.shapes.get(&key) {
            return Some(shape.clone());
        }
        let scaled =
            |points: &[Vector]| points.iter().map(|&point| point * scale).collect::<Vec<_>>();
        let shape = if is_hull {
            SharedShape::convex_hull(&scaled(self.hull()))?
        } else {
            let mut indices = self.triangles.indices.clone();
            if scale.element_product() < 0.0 {
                indices.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
            SharedShape::trimesh_with_flags(scaled(&self.triangles.vertices), indices, flags)
                .ok()?
        };
        // Or a scale that keeps changing would leave a shape behind in each tick.
        if self.shapes.len() >= 16 {
            self.shapes.clear();
        }
        self.shapes.insert(key, shape.clone());
        Some(shape)
    }
}

impl Asset {
    fn read(name: &str) -> Self {
        let Some(path) = find_asset(name) else { return Self::default() };
        let mut files = vec![(path.clone(), stamp_of(&path))];
        let file = gltf::File::open(&path);
        let further = file.dependencies().map(|name| path.with_file_name("").join(name));
        files.extend(further.map(|path| (path.clone(), stamp_of(&path))));
        Self { file: Some(file), path: Some(path), files, ..Self::default() }
    }

    fn model(&mut self, node: &str) -> Result<&mut Model, &str> {
        let Some(file) = &mut self.file else { return Err("there is no such file under assets/") };
        if !self.digests.contains_key(node) {
            let model = file.triangles(node).and_then(|read| Model::new(&read));
            let digest = model.map(|model| self.models.entry(model.digest).or_insert(model).digest);
            self.digests.insert(node.into(), digest);
        }
        let digest = self.digests[node].as_ref().map_err(String::as_str)?;
        Ok(self.models.get_mut(digest).expect("each digest has its model"))
    }

    fn is_current(&self, name: &str) -> bool {
        find_asset(name) == self.path
            && self.files.iter().all(|(path, stamp)| stamp_of(path) == *stamp)
    }
}

impl Models {
    fn model(&mut self, name: &str, node: &str) -> Result<&mut Model, &str> {
        if !self.assets.contains_key(name) {
            self.assets.insert(name.into(), Asset::read(name));
        }
        self.assets.get_mut(name).expect("it was just read").model(node)
    }

    pub fn form(&mut self, name: String, node: String, is_hull: bool) -> Form {
        if name.is_empty() {
            return Form::Unusable("its shape is a mesh or a hull, and it names no model".into());
        }
        let usable = self.model(&name, &node).and_then(|model| {
            if is_hull && model.hull().is_empty() {
                return Err("it is flat, and so has no hull");
            }
            Ok((model.digest, model.is_closed))
        });
        match usable {
            Ok((digest, is_closed)) => Form::Model { name, node, digest, is_hull, is_closed },
            Err(cause) if node.is_empty() => {
                Form::Unusable(format!("its model {name:?} is of no use: {cause}"))
            }
            Err(cause) => {
                Form::Unusable(format!("the node {node:?} of {name:?} is of no use: {cause}"))
            }
        }
    }

    pub fn shape(
        &mut self,
        name: &str,
        node: &str,
        is_hull: bool,
        scale: Vector,
    ) -> Option<SharedShape> {
        self.model(name, node).ok()?.shape(is_hull, scale)
    }

    /// Forgets the models whose files have changed. The result differs from the last if any had.
    pub fn refresh(&mut self) -> u64 {
        if !self.assets.is_empty() && self.last_look.is_none_or(|look| look.elapsed() > LOOK_EVERY)
        {
            self.last_look = Some(Instant::now());
            let count = self.assets.len();
            self.assets.retain(|name, asset| asset.is_current(name));
            self.version += u64::from(self.assets.len() < count);
        }
        self.version
    }
}
