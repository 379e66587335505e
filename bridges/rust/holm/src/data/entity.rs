//! Entity ids, as in proto/holm/layout/entity.hpp.

use std::fmt;

use super::shape::scalar;
use crate::{Field, Kind, Shape};

/// The id of an entity. An id is never used again, so one that outlives its entity is
/// harmless: look-ups miss, and commands are dropped.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Entity(u64);

impl Entity {
    /// The default, which is never alive.
    pub const NULL: Self = Self(0);

    /// The entity with this [`id`](Self::id).
    #[inline]
    pub const fn from_id(id: u64) -> Self {
        Self(id)
    }

    /// Its index in the low half, and its generation in the high half.
    #[inline]
    pub const fn id(self) -> u64 {
        self.0
    }

    /// Small, and unique among living entities.
    #[inline]
    pub const fn index(self) -> u32 {
        self.0 as u32
    }

    /// Tells apart the entities that have had one index.
    #[inline]
    pub const fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Whether it is [`NULL`](Self::NULL). `ctx.alive` says whether it lives.
    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }
}

// SAFETY: it is a `u64`.
unsafe impl Field for Entity {
    fn shape() -> Shape {
        scalar::<Self>(Kind::Entity)
    }

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }
}

impl From<Entity> for u64 {
    #[inline]
    fn from(entity: Entity) -> u64 {
        entity.0
    }
}

/// As `holm query` prints it: `12v1`.
impl fmt::Display for Entity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_null() {
            return out.write_str("null");
        }
        write!(out, "{}v{}", self.index(), self.generation())
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Where the entity with one index is.
#[repr(C)]
pub struct Slot {
    generation: u32,
    pub chunk: u32,
    pub row: u32,
}

/// The slot of a living entity.
#[inline]
pub fn find_slot(slots: &[Slot], entity: Entity) -> Option<&Slot> {
    let slot = slots.get(entity.index() as usize)?;
    (slot.generation != 0 && slot.generation == entity.generation()).then_some(slot)
}
