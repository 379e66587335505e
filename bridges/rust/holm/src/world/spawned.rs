//! The ids of entities that a run spawns, which it knows at once.

use std::ops::Deref;

use crate::data::layout::SPAWN_BLOCK;
use crate::process::suggestion::suggestion;
use crate::{Entity, v1};

/// The ids that a run's spawns receive.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct SpawnIds<'run> {
    pub free: &'run [Entity],
    pub slots: u32,
    pub lane: u32,
    pub lanes: u32,
}

impl SpawnIds<'_> {
    /// Counting from 0 over all its spawns.
    #[inline]
    pub fn nth(&self, nth: usize) -> Entity {
        let position = (nth / SPAWN_BLOCK * self.lanes as usize + self.lane as usize) * SPAWN_BLOCK
            + nth % SPAWN_BLOCK;
        match position.checked_sub(self.free.len()) {
            None => self.free[self.free.len() - 1 - position],
            Some(fresh) => Entity::from_id((1 << 32) + u64::from(self.slots) + fresh as u64),
        }
    }
}

/// The entities of one `spawn_batch`.
#[derive(Clone, Copy)]
pub struct Batch<'run> {
    pub(crate) spawn_ids: SpawnIds<'run>,
    pub(crate) first: usize,
    pub(crate) len: usize,
}

impl Batch<'_> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One of them.
    pub fn get(&self, index: usize) -> Option<Entity> {
        (index < self.len).then(|| self.spawn_ids.nth(self.first + index))
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator {
        (self.first..self.first + self.len).map(|nth| self.spawn_ids.nth(nth))
    }
}

/// The entities of one copy of a scene or prefab, in the scene's order.
#[derive(Clone, Copy)]
pub struct SpawnedScene<'run> {
    pub(crate) entities: Batch<'run>,
    pub(crate) scene: &'static v1::SceneInfo,
}

impl SpawnedScene<'_> {
    /// The first entity; null if the scene is empty.
    pub fn root(&self) -> Entity {
        self.get(0).unwrap_or_default()
    }

    /// The entity with this `id` in the scene. Panics if there is none.
    #[track_caller]
    pub fn named(&self, id: &str) -> Entity {
        let v1::SceneInfo { name, entities, .. } = self.scene;
        let index = entities.iter().position(|other| !id.is_empty() && other == id);
        let Some(entity) = index.and_then(|index| self.get(index)) else {
            let hint = suggestion(id, entities.iter().map(String::as_str));
            panic!("the scene {name:?} has no entity with the id {id:?}{hint}")
        };
        entity
    }
}

impl<'run> Deref for SpawnedScene<'run> {
    type Target = Batch<'run>;

    fn deref(&self) -> &Batch<'run> {
        &self.entities
    }
}
