//! Shapes, where they come from, and where they meet. Nothing here knows an entity.

pub mod casts;
mod gltf;
pub mod models;
pub mod shapes;
