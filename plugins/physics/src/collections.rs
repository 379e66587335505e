//! Containers whose order depends only on what was done to them, also after they are stored.

use rustc_hash::FxBuildHasher;

pub type Map<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;
pub type Set<K> = indexmap::IndexSet<K, FxBuildHasher>;

/// An entity's id, of which 0 is null.
pub type Id = u64;
