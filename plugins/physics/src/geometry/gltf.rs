//! The triangles of a glTF file's default scene, where the renderer draws them.
//!
//! It goes by the file's JSON, since the crate's own readers panic on an index out of range and take
//! no quantised positions.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root, buffer};
use rapier3d::glamx::{Mat4, Quat, Vec3};

const MOST_VERTICES: usize = 1 << 23;
const DAMAGED: &str = "an accessor is damaged";

#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

struct Reader<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

fn number(bytes: &[u8], kind: ComponentType, is_normalised: bool) -> f64 {
    let (value, unit) = match kind {
        ComponentType::I8 => (f64::from(bytes[0] as i8), 127.0),
        ComponentType::U8 => (f64::from(bytes[0]), 255.0),
        ComponentType::I16 => (f64::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32767.0),
        ComponentType::U16 => (f64::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65535.0),
        ComponentType::U32 | ComponentType::F32 => {
            let bits = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
            return if kind == ComponentType::U32 {
                bits.into()
            } else {
                f32::from_bits(bits).into()
            };
        }
    };
    if is_normalised { (value / unit).max(-1.0) } else { value }
}

fn matrix_of(node: &Node) -> Mat4 {
    node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)).unwrap_or_else(|| {
        Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |turn| Quat::from_array(turn.0).normalize()),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        )
    })
}

impl<'a> Reader<'a> {
    fn item<T>(&self, index: Index<T>) -> Result<&'a T, String>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("the index {} is out of range", index.value()))
    }

    /// `count` elements of `width` numbers each.
    fn numbers(
        &self,
        (view, offset): (Index<buffer::View>, u64),
        (count, width): (usize, usize),
        (kind, is_normalised): (ComponentType, bool),
    ) -> Result<Vec<f64>, String> {
        let view = self.item(view)?;
        let start = view.byte_offset.map_or(0, |start| start.0).saturating_add(offset);
        let buffer = self.buffers.get(view.buffer.value());
        let bytes = buffer.and_then(|buffer| buffer.get(start as usize..)).ok_or(DAMAGED)?;
        let stride = view.byte_stride.map_or(width * kind.size(), |stride| stride.0.min(1 << 16));
        (0..count * width)
            .map(|nth| {
                let at = nth / width * stride + nth % width * kind.size();
                Ok(number(bytes.get(at..at + kind.size()).ok_or(DAMAGED)?, kind, is_normalised))
            })
            .collect()
    }

    fn accessor(&self, index: Index<Accessor>, wanted: Type) -> Result<Vec<f64>, String> {
        let accessor = self.item(index)?;
        let (count, width) = (accessor.count.0 as usize, wanted.multiplicity());
        let Valid(kind) = accessor.component_type else { return Err(DAMAGED.into()) };
        if accessor.type_ != Valid(wanted) || count > 6 * MOST_VERTICES / width {
            return Err(DAMAGED.into());
        }
        let format = (kind.0, accessor.normalized);
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut values = match accessor.buffer_view {
            Some(view) => self.numbers((view, offset), (count, width), format)?,
            None => vec![0.0; count * width],
        };
        let Some(sparse) = &accessor.sparse else { return Ok(values) };
        let (rows, news, count) =
            (&sparse.indices, &sparse.values, count.min(sparse.count.0 as usize));
        let Valid(kind) = rows.component_type else { return Err(DAMAGED.into()) };
        let rows =
            self.numbers((rows.buffer_view, rows.byte_offset.0), (count, 1), (kind.0, false))?;
        let news = self.numbers((news.buffer_view, news.byte_offset.0), (count, width), format)?;
        for (row, new) in rows.iter().zip(news.chunks(width)) {
            values.chunks_mut(width).nth(*row as usize).ok_or(DAMAGED)?.copy_from_slice(new);
        }
        Ok(values)
    }

    fn add(&self, primitive: &Primitive, matrix: Mat4, all: &mut Triangles) -> Result<(), String> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(());
        };
        let positions = self.accessor(positions, Type::Vec3)?;
        let (first, count) = (all.vertices.len(), positions.len() / 3);
        let order: Vec<usize> = match primitive.indices {
            Some(indices) => {
                self.accessor(indices, Type::Scalar)?.iter().map(|&n| n as usize).collect()
            }
            None => (0..count).collect(),
        };
        if order.iter().any(|&index| index >= count) {
            return Err("a triangle has a vertex that is not there".into());
        }
        let corners = (2..order.len()).filter_map(|n| match primitive.mode {
            Valid(Mode::Triangles) => (n % 3 == 2).then_some([n - 2, n - 1, n]),
            Valid(Mode::TriangleStrip) => Some([n - 2 + n % 2, n - 1 - n % 2, n]),
            Valid(Mode::TriangleFan) => Some([0, n - 1, n]),
            _ => None,
        });
        let is_mirrored = matrix.determinant() < 0.0;
        all.indices.extend(corners.map(|[a, b, c]| {
            (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|n| (first + order[n]) as u32)
        }));
        all.vertices.extend(positions.chunks(3).map(|point| {
            matrix.transform_point3(Vec3::new(point[0] as f32, point[1] as f32, point[2] as f32))
        }));
        if all.vertices.len() > MOST_VERTICES || all.indices.len() > 2 * MOST_VERTICES {
            return Err(format!("it has over {MOST_VERTICES} vertices"));
        }
        Ok(())
    }

    fn triangles(&self) -> Result<Triangles, String> {
        let mut all = Triangles::default();
        let scene = self.item(self.root.scene.unwrap_or(Index::new(0)))?;
        let mut waiting: Vec<_> = scene.nodes.iter().map(|&node| (node, Mat4::IDENTITY)).collect();
        let mut is_seen = vec![false; self.root.nodes.len()];
        while let Some((index, above)) = waiting.pop() {
            let node = self.item(index)?;
            if std::mem::replace(&mut is_seen[index.value()], true) {
                return Err("its nodes are no tree".into());
            }
            let matrix = above * matrix_of(node);
            waiting.extend(node.children.iter().flatten().map(|&child| (child, matrix)));
            let Some(mesh) = node.mesh else { continue };
            for primitive in &self.item(mesh)?.primitives {
                self.add(
                    primitive,
                    if node.skin.is_some() { Mat4::IDENTITY } else { matrix },
                    &mut all,
                )?;
            }
        }
        Ok(all)
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("{} cannot be read: {error}", path.display()))
}

/// Adds the further files that it needs to `files`.
pub fn read(path: &Path, files: &mut Vec<PathBuf>) -> Result<Triangles, String> {
    let bytes = read_file(path)?;
    let no_gltf = |error: &dyn std::error::Error| format!("it is no glTF: {error}");
    let (json, binary) = if bytes.starts_with(b"glTF") {
        let glb = gltf::Glb::from_slice(&bytes).map_err(|error| no_gltf(&error))?;
        (glb.json, glb.bin.unwrap_or_default())
    } else {
        (Cow::from(&bytes[..]), Cow::default())
    };
    let root = Root::from_slice(&json).map_err(|error| no_gltf(&error))?;
    if let Some(name) = root.extensions_required.iter().find(|name| name.ends_with("_compression"))
    {
        return Err(format!("it needs the extension {name}, so export it without"));
    }
    let mut buffers = Vec::new();
    for buffer in &root.buffers {
        buffers.push(match buffer.uri.as_deref() {
            None => Cow::from(&binary[..]),
            Some(uri) if uri.starts_with("data:") => {
                let (_, digits) = uri.split_once(',').unwrap_or_default();
                let decoded = base64::engine::general_purpose::STANDARD.decode(digits);
                decoded.map_err(|error| no_gltf(&error))?.into()
            }
            Some(uri) => {
                let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                files.push(path.parent().unwrap_or(path).join(&*name));
                read_file(&files[files.len() - 1])?.into()
            }
        });
    }
    Reader { root: &root, buffers }.triangles()
}
