//! A mirror of the entities that have to do with physics, and of their ancestors. It works out from
//! the hierarchy where each is, and which body it is a part of.

pub mod faults;
pub mod frame;
pub mod node;
pub mod watch;

use std::collections::BTreeMap;

use rapier3d::math::{Pose, Rotation, Vector};
use serde::{Deserialize, Serialize};

use crate::collections::{Id, Map, Set};
use frame::{Frame, degrees};
use node::{Node, is_same};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Motion {
    Fixed,
    Kinematic,
    Dynamic,
    Character,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub node: Node,
    pub world: Frame,
    /// The body or character that it is, or is a part of; else null.
    pub owner: Id,
    /// Its owner's.
    pub motion: Motion,
    /// Where it is on its owner. That of a character has no rotation, since its capsule has none.
    pub relative: Frame,
    /// It, or its owner, has a fault.
    pub is_left_out: bool,
}

impl Entry {
    /// The frame of its collider, from its owner's body or else in the world.
    pub fn collider_frame(&self) -> Frame {
        if self.node.character.is_some() { Frame::IDENTITY } else { self.relative }
    }

    /// Of an owner: the pose of its body.
    pub fn body_pose(&self) -> Pose {
        match self.motion {
            Motion::Character => Pose::from_translation(self.world.pose.translation),
            _ => self.world.pose,
        }
    }
}

/// What an entity has become. With `None`, it has left the scene.
pub type Change = (Id, Option<Node>);

/// An entity that may have another place, owner or components than before.
#[derive(Default)]
pub struct Affected {
    pub id: Id,
    pub has_moved: bool,
    pub has_new_collider: bool,
    pub has_new_body: bool,
    pub fault: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    entries: Map<Id, Entry>,
    /// A parent is here also if it has no Transform, and so no entry.
    children: Map<Id, Set<Id>>,
}

impl Scene {
    pub fn get(&self, id: Id) -> Option<&Entry> {
        self.entries.get(&id)
    }

    /// Only what is simulated.
    pub fn usable(&self, id: Id) -> Option<&Entry> {
        self.get(id).filter(|entry| !entry.is_left_out && entry.node.is_physical())
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.entries.keys().copied()
    }

    pub fn parents(&self) -> impl ExactSizeIterator<Item = Id> {
        self.children.keys().copied()
    }

    /// How the world, as `read` gives it, differs from the scene. `suspects` must have every entity
    /// that does; further ones make no difference to the result.
    pub fn changes(
        &self,
        suspects: &[Id],
        mut read: impl FnMut(Id) -> Option<Node>,
    ) -> Vec<Change> {
        let mut changes = BTreeMap::new();
        for &id in suspects {
            let now = read(id);
            let is_change = match (self.get(id), &now) {
                (Some(known), Some(now)) => !is_same(&known.node, now),
                (None, Some(now)) => now.is_physical() || self.children.contains_key(&id),
                (known, None) => known.is_some(),
            };
            if !is_change {
                continue;
            }
            let mut ancestor = now.as_ref().map_or(0, |node| node.parent);
            changes.insert(id, now);
            while !self.entries.contains_key(&ancestor) && !changes.contains_key(&ancestor) {
                let Some(node) = read(ancestor) else { break };
                let parent = node.parent;
                changes.insert(std::mem::replace(&mut ancestor, parent), Some(node));
            }
        }
        changes.into_iter().collect()
    }

    /// Takes in what others have done. A parent that has moved takes all its descendants along.
    /// In the result, those that have left come first, and then parents before their children.
    pub fn apply(&mut self, changes: &[Change]) -> Vec<Affected> {
        let mut affected = Vec::new();
        let mut edits = Map::default();
        let mut former_parents = Vec::new();
        for (id, node) in changes {
            let before = self.get(*id).map(|entry| &entry.node);
            let parents = [before, node.as_ref()].map(|node| node.map_or(0, |node| node.parent));
            let edit = match (before, node) {
                (Some(before), Some(now)) => Affected {
                    has_moved: before.place != now.place || before.parent != now.parent,
                    has_new_collider: before.collider != now.collider,
                    has_new_body: before.body != now.body,
                    ..Affected::default()
                },
                _ => Affected { has_moved: true, has_new_body: true, ..Affected::default() },
            };
            edits.insert(*id, edit);
            if parents[0] != parents[1] {
                self.relink(*id, parents[0], parents[1]);
                former_parents.push(parents[0]);
            }
            match (node.clone(), self.entries.get_mut(id)) {
                (Some(node), Some(entry)) => entry.node = node,
                (Some(node), None) => _ = self.entries.insert(*id, Self::unplaced(node)),
                (None, _) => {
                    self.entries.swap_remove(id);
                    affected.push(Affected { id: *id, ..Affected::default() });
                }
            }
        }

        let mut moved = Set::default();
        for id in self.subtrees(edits.keys().copied()) {
            let mut edit = Affected { id, ..edits.swap_remove(&id).unwrap_or_default() };
            let parent = self.get(id).map_or(0, |entry| entry.node.parent);
            edit.has_moved |= moved.contains(&parent);
            if edit.has_moved {
                moved.insert(id);
            }
            let Some(entry) = self.get(id) else { continue };
            let world = if edit.has_moved { self.frame_from_parent(entry) } else { entry.world };
            edit.fault = faults::check_node(&entry.node, &world).err();
            self.settle(id, world, edit.fault.is_some());
            affected.push(edit);
        }
        for id in former_parents.into_iter().chain(changes.iter().map(|change| change.0)) {
            self.prune(id);
        }
        affected
    }

    /// Lets the simulation change an entity. After it has moved any, it calls `follow`.
    pub fn edit(&mut self, id: Id) -> &mut Entry {
        &mut self.entries[&id]
    }

    /// Puts a dynamic body where it has got to. Returns whether it needs `follow`.
    pub fn move_body(&mut self, id: Id, pose: Pose, velocity: Vector, spin: Vector) -> bool {
        let entry = &mut self.entries[&id];
        let body = entry.node.body.as_mut().expect("it is a body");
        (body.velocity, body.spin) = (velocity.into(), spin.to_array().map(f32::to_degrees));
        entry.world.pose = pose;
        if entry.node.parent != 0 || self.children.contains_key(&id) {
            return true;
        }
        entry.node.place.position = pose.translation.into();
        if !*body.upright {
            entry.node.place.rotation = degrees(pose.rotation);
        }
        false
    }

    /// Brings the subtrees of these up to date, and returns them. Bodies and characters stay where
    /// they are in the world, and get the Transform that says so. All else follows its Transform.
    pub fn follow(&mut self, moved: impl Iterator<Item = Id>) -> Vec<Id> {
        let all = self.subtrees(moved);
        for &id in &all {
            let entry = &self.entries[&id];
            let is_free = entry.owner == id && entry.motion != Motion::Kinematic;
            if !is_free || entry.is_left_out {
                let (world, is_left_out) = (self.frame_from_parent(entry), entry.is_left_out);
                self.settle(id, world, is_left_out);
                continue;
            }
            let parent = self.get(entry.node.parent).map(|parent| parent.world);
            let entry = &mut self.entries[&id];
            let own = parent.map_or(entry.world.pose, |parent| parent.localise(&entry.world.pose));
            entry.node.place.position = own.translation.into();
            match entry.node.body {
                Some(body) if !*body.upright || parent.is_some() => {
                    entry.node.place.rotation = degrees(own.rotation);
                }
                Some(_) => {}
                // A character turns with its parent, since nothing else turns it.
                None => {
                    let rotation = self.frame_from_parent(&self.entries[&id]).pose.rotation;
                    let entry = &mut self.entries[&id];
                    entry.world.pose.rotation = rotation;
                    entry.relative.pose.rotation = rotation;
                }
            }
        }
        all
    }

    fn unplaced(node: Node) -> Entry {
        let frame = Frame::IDENTITY;
        Entry {
            node,
            world: frame,
            owner: 0,
            motion: Motion::Fixed,
            relative: frame,
            is_left_out: false,
        }
    }

    fn frame_from_parent(&self, entry: &Entry) -> Frame {
        let own = Frame::of(&entry.node.place);
        self.get(entry.node.parent).map_or(own, |parent| parent.world.child(&own))
    }

    /// Its parent must be settled.
    fn settle(&mut self, id: Id, world: Frame, has_fault: bool) {
        let node = &self.entries[&id].node;
        let carrier = self.get(node.parent).filter(|parent| parent.owner != 0);
        let is_carried_freely = carrier.is_some_and(|parent| parent.motion != Motion::Kinematic);
        let own_motion = match node.body {
            _ if node.character.is_some() => Some(Motion::Character),
            Some(body) if !*body.kinematic && body.mass > 0.0 => Some(Motion::Dynamic),
            // A kinematic body of its own would push the one that it follows.
            Some(_) if !is_carried_freely => Some(Motion::Kinematic),
            _ => None,
        };
        let (owner, motion, relative, is_left_out) = match (own_motion, carrier) {
            (Some(motion), _) => {
                let is_character = motion == Motion::Character;
                let rotation = if is_character { world.pose.rotation } else { Rotation::IDENTITY };
                let pose = Pose::from_parts(Vector::ZERO, rotation);
                (id, motion, Frame { pose, scale: world.scale }, has_fault)
            }
            (None, Some(parent)) => {
                let relative = parent.relative.child(&Frame::of(&node.place));
                let is_left_out = has_fault || self.entries[&parent.owner].is_left_out;
                (parent.owner, parent.motion, relative, is_left_out)
            }
            (None, None) => (0, Motion::Fixed, world, has_fault),
        };
        let entry = &mut self.entries[&id];
        (entry.world, entry.owner, entry.motion) = (world, owner, motion);
        (entry.relative, entry.is_left_out) = (relative, is_left_out);
    }

    /// These and their descendants, each once and after its parent. It does not recurse, since a
    /// chain may be of any length.
    fn subtrees(&self, tops: impl Iterator<Item = Id>) -> Vec<Id> {
        let children = |id: Id| self.children.get(&id).into_iter().flatten().copied();
        let mut all: Set<Id> = tops.collect();
        if self.children.is_empty() {
            return all.into_iter().collect();
        }
        let mut next = 0;
        while let Some(&id) = all.get_index(next) {
            all.extend(children(id));
            next += 1;
        }
        let is_root = |id: &Id| self.get(*id).is_none_or(|entry| !all.contains(&entry.node.parent));
        let mut ordered: Vec<Id> = all.iter().copied().filter(is_root).collect();
        let mut next = 0;
        while let Some(&id) = ordered.get(next) {
            ordered.extend(children(id));
            next += 1;
        }
        ordered
    }

    fn relink(&mut self, id: Id, from: Id, to: Id) {
        if let Some(siblings) = self.children.get_mut(&from) {
            siblings.swap_remove(&id);
            if siblings.is_empty() {
                self.children.swap_remove(&from);
            }
        }
        if to != 0 {
            self.children.entry(to).or_default().insert(id);
        }
    }

    /// Drops a group that has nothing left in it, and so on upwards.
    fn prune(&mut self, mut id: Id) {
        while let Some(entry) = self.get(id) {
            if entry.node.is_physical() || self.children.contains_key(&id) {
                return;
            }
            let parent = entry.node.parent;
            self.entries.swap_remove(&id);
            self.relink(id, parent, 0);
            id = parent;
        }
    }
}
