//! The triangles of a glTF file, where the renderer draws them, from libs/gltf/triangles.hpp.

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rapier3d::glamx::Vec3;

#[repr(C)]
struct RawTriangles {
    error: *const c_char,
    vertices: *const [f32; 3],
    vertex_count: usize,
    indices: *const [u32; 3],
    triangle_count: usize,
}

unsafe extern "C" {
    fn holm_gltf_open(path: *const c_char) -> *mut c_void;
    fn holm_gltf_close(file: *mut c_void);
    fn holm_gltf_dependency(file: *const c_void, index: usize) -> *const c_char;
    fn holm_gltf_triangles(file: *mut c_void, node: *const u8, node_size: usize) -> RawTriangles;
}

#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

pub struct File(*mut c_void);

// SAFETY: it is the only owner of memory that no thread is tied to.
unsafe impl Send for File {}

impl File {
    pub fn open(path: &Path) -> Self {
        let path = CString::new(path.as_os_str().as_bytes()).unwrap_or_default();
        // SAFETY: the path ends with a null.
        Self(unsafe { holm_gltf_open(path.as_ptr()) })
    }

    /// The further files that it names, from its folder.
    pub fn dependencies(&self) -> impl Iterator<Item = PathBuf> {
        (0..).map_while(|index| {
            // SAFETY: the file is open, and a name that is not null lasts as long as it does.
            let name = unsafe { CStr::from_ptr(holm_gltf_dependency(self.0, index).as_ref()?) };
            Some(OsStr::from_bytes(name.to_bytes()).into())
        })
    }

    /// Of the whole model if `node` is empty.
    pub fn triangles(&mut self, node: &str) -> Result<Triangles, String> {
        // SAFETY: the file is open, and all that the result points to is copied before the next
        // call. With a triangle, neither list is null.
        unsafe {
            let raw = holm_gltf_triangles(self.0, node.as_ptr(), node.len());
            if !raw.error.is_null() {
                return Err(CStr::from_ptr(raw.error).to_string_lossy().into());
            }
            if raw.triangle_count == 0 {
                return Ok(Triangles::default());
            }
            let vertices = std::slice::from_raw_parts(raw.vertices, raw.vertex_count);
            Ok(Triangles {
                vertices: vertices.iter().copied().map(Vec3::from).collect(),
                indices: std::slice::from_raw_parts(raw.indices, raw.triangle_count).to_vec(),
            })
        }
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: nothing uses it after this.
        unsafe { holm_gltf_close(self.0) }
    }
}
