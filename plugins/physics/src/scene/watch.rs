//! Finds the entities that may have changed, by comparing columns with copies of them.
//!
//! `Changed<Transform>` would make the kernel track every Transform of the game, most of which have
//! nothing to do with physics, and a manual system cannot have that filter.

use deps::transform::Transform;
use holm::{ColumnCopy, Entity, Field, Parent};

use super::Scene;
use crate::collections::{Id, Map};
use crate::types::{Body, Character, Collider, Joint};

/// One chunk of a query. A column that it lacks, or that need not be compared, is empty.
#[derive(Default)]
pub struct Chunk<'a> {
    pub entities: &'a [Entity],
    pub transforms: &'a [Transform],
    pub parents: &'a [Parent],
    pub colliders: &'a [Collider],
    pub bodies: &'a [Body],
    pub characters: &'a [Character],
    pub joints: &'a [Joint],
    /// Whether it has colliders, though they are left out.
    pub hides_colliders: bool,
}

#[derive(Default)]
struct ChunkCopy {
    entities: ColumnCopy<Entity>,
    transforms: ColumnCopy<Transform>,
    parents: ColumnCopy<Parent>,
    colliders: ColumnCopy<Collider>,
    bodies: ColumnCopy<Body>,
    characters: ColumnCopy<Character>,
    joints: ColumnCopy<Joint>,
}

#[derive(Default)]
pub struct Watch {
    /// A chunk is known again by the address of its entities.
    copies: Map<(usize, bool), ChunkCopy>,
    has_looked_up: bool,
}

impl Chunk<'_> {
    fn key(&self) -> (usize, bool) {
        (self.entities.as_ptr().addr(), self.hides_colliders)
    }

    fn is_plain(&self) -> bool {
        let columns =
            [self.colliders.len(), self.bodies.len(), self.characters.len(), self.joints.len()];
        !self.hides_colliders && columns == [0; 4]
    }

    fn compare<T: Field>(&self, copy: &mut ColumnCopy<T>, column: &[T], suspects: &mut Vec<Id>) {
        copy.update(column, |row, _| suspects.extend(self.entities.get(row).map(|one| one.id())));
    }
}

impl Watch {
    /// Adds to `suspects` every entity of these chunks that has come, gone or changed since the last
    /// call. It leaves them in order, each once.
    pub fn compare<'a>(&mut self, chunks: impl Iterator<Item = Chunk<'a>>, suspects: &mut Vec<Id>) {
        let mut unseen = std::mem::take(&mut self.copies);
        for chunk in chunks {
            let key = chunk.key();
            let mut copy = unseen.swap_remove(&key).unwrap_or_default();
            copy.entities.update(chunk.entities, |row, before| {
                suspects.extend(before.iter().chain(chunk.entities.get(row)).map(|one| one.id()));
            });
            chunk.compare(&mut copy.transforms, chunk.transforms, suspects);
            chunk.compare(&mut copy.parents, chunk.parents, suspects);
            chunk.compare(&mut copy.colliders, chunk.colliders, suspects);
            chunk.compare(&mut copy.bodies, chunk.bodies, suspects);
            chunk.compare(&mut copy.characters, chunk.characters, suspects);
            chunk.compare(&mut copy.joints, chunk.joints, suspects);
            self.copies.insert(key, copy);
        }
        suspects
            .extend(unseen.values().flat_map(|copy| copy.entities.values()).map(|one| one.id()));
        suspects.sort_unstable();
        suspects.dedup();
    }

    /// Takes in what the simulation has written since `compare`, so that it makes no suspects.
    pub fn absorb(&mut self, chunks: &[Chunk]) {
        for chunk in chunks.iter().filter(|one| one.bodies.len() + one.characters.len() > 0) {
            let copy = &mut self.copies[&chunk.key()];
            copy.transforms.assign(chunk.transforms);
            copy.bodies.assign(chunk.bodies);
            copy.characters.assign(chunk.characters);
        }
    }

    /// As `compare`, for all chunks with a Transform. Of those with nothing physical, only the scene's
    /// groups matter; it looks those up one by one if they are few among them.
    pub fn compare_scene(&mut self, scene: &Scene, mut chunks: Vec<Chunk>, suspects: &mut Vec<Id>) {
        const ROWS_FOR_A_LOOK_UP: usize = 16;
        let plain: usize =
            chunks.iter().filter(|one| one.is_plain()).map(|one| one.entities.len()).sum();
        let looks_up = scene.parents().len() * ROWS_FOR_A_LOOK_UP < plain;
        if looks_up {
            chunks.retain(|chunk| !chunk.is_plain());
        }
        // A group that has died since it was last looked up is in no copy.
        if std::mem::replace(&mut self.has_looked_up, looks_up) || looks_up {
            suspects.extend(scene.parents());
        }
        self.compare(chunks.into_iter(), suspects);
    }
}
