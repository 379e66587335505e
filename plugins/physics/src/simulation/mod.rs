//! All that physics remembers, as one value. A step depends on nothing but that value, its input and
//! the model files, so a copy that gets the same inputs takes the same course.

mod characters;
mod complaints;
pub mod contacts;
mod controller;
mod engine;
mod joints;
pub mod loads;
mod objects;
mod outlines;
mod strain;
mod surfaces;
mod triggers;
mod tuning;

use deps::transform::Line;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::collections::{Id, Set};
use crate::geometry::models::Models;
use crate::scene::frame::{Frame, degrees};
use crate::scene::{Affected, Change, Motion, Scene};
use crate::types::{Broke, Parted, Plane, Touched, Triple};
use characters::Characters;
use complaints::Complaints;
use contacts::{Contacts, Pair};
use engine::Engine;
use joints::{JointChange, Joints};
use loads::Load;
use objects::{Edits, Objects};
use surfaces::{Hooks, Surfaces};
use triggers::{Moves, Triggers};

/// A character's step takes about as long as that of so many bodies.
const WORK_OF_A_CHARACTER: usize = 6;

#[derive(Default, Serialize, Deserialize)]
pub struct Input {
    /// With 0, the step only takes in the changes.
    pub dt: f32,
    pub gravity: Triple,
    pub changes: Vec<Change>,
    pub joints: Vec<JointChange>,
    pub loads: Vec<Load>,
}

#[derive(Default)]
pub struct Output {
    /// The entities whose nodes the step may have changed.
    pub written: Vec<Id>,
    pub written_joints: Vec<Id>,
    pub touched: Vec<Touched>,
    pub parted: Vec<Parted>,
    pub broke: Vec<Broke>,
    pub complaints: Vec<String>,
    /// About how long it took, in units of one awake body's step.
    pub work: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Simulation {
    steps: u64,
    scene: Scene,
    engine: Engine,
    objects: Objects,
    /// The kinematic bodies that have a velocity or a spin.
    driven: Set<Id>,
    surfaces: Surfaces,
    joints: Joints,
    characters: Characters,
    triggers: Triggers,
    contacts: Contacts,
    complaints: Complaints,
}

impl Simulation {
    /// It is empty, but for the pairs that the world says touch.
    pub fn new(plane: Plane, touching: impl Iterator<Item = Pair>) -> Self {
        let mut engine = Engine::new();
        Self {
            steps: 0,
            scene: Scene::default(),
            joints: Joints::new(&mut engine),
            engine,
            objects: Objects::new(plane == Plane::Xy),
            driven: Set::default(),
            surfaces: Surfaces::default(),
            characters: Characters::default(),
            triggers: Triggers::default(),
            contacts: Contacts::new(touching.collect()),
            complaints: Complaints::default(),
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn joints(&self) -> &Joints {
        &self.joints
    }

    pub fn touching(&self) -> impl Iterator<Item = Pair> {
        self.contacts.touching()
    }

    /// What a copy of it costs, in the units of [`Output::work`].
    pub fn size(&self) -> u64 {
        self.objects.size()
    }

    pub fn outline(&self, send: &mut dyn FnMut(Line)) {
        outlines::draw(&self.engine, send);
    }

    pub fn step(&mut self, input: &Input, models: &mut Models) -> Output {
        self.steps += 1;
        self.engine.parameters.dt = input.dt;
        self.engine.set_gravity(input.gravity.into());
        let mut output = Output::default();
        let mut edits = Edits::new(self.steps);
        let edited = self.edit(input, models, &mut edits, &mut output);
        if input.dt > 0.0 {
            self.characters.prepare(&self.scene, &self.objects, &mut self.engine);
            self.drive(models, &mut edits, &mut output);
        }
        self.objects.spread_masses(&self.scene, &mut self.engine, &mut edits);
        let loaded = self.apply_loads(&input.loads);
        for &handle in &edits.removed {
            self.surfaces.remove(handle);
            self.triggers.remove(handle);
        }
        for &handle in &edits.placed {
            self.surfaces.place(handle, &mut self.engine);
            self.triggers.place(handle, &self.engine);
        }

        let moved_by_hand = edited.iter().filter_map(|&id| self.objects.body(id));
        moved_by_hand
            .chain(loaded.iter().copied())
            .for_each(|body| tuning::tune(body, &mut self.engine));

        let were_awake: Vec<_> = self.engine.islands.active_bodies().collect();
        let starts = self.starts(&were_awake, edited.iter().chain(&output.written).copied());
        let hooks =
            Hooks { surfaces: &self.surfaces, contacts: &self.contacts, joints: &self.joints };
        let events = self.engine.step(&hooks);
        loaded.into_iter().for_each(|body| Load::release(&mut self.engine.bodies[body]));
        self.contacts.note_near_pairs(&events, &self.engine);
        output.complaints = self.complaints.take();
        output.work =
            (2 * edits.placed.len() + (input.changes.len() + input.loads.len()) / 4) as u64;
        if input.dt == 0.0 {
            return output;
        }
        self.contacts.find_touches(&self.engine);
        self.joints.check_strain(&mut self.engine, &mut output);
        let awake: Vec<_> = self.engine.islands.active_bodies().collect();
        self.read_bodies(&awake, &were_awake, &mut output);

        self.characters.walk(&mut self.scene, &self.objects, &mut self.engine, &mut self.contacts);
        output.written.extend(self.scene.follow(self.characters.ids()));
        if !self.triggers.is_idle() {
            let moves = self.moves(&starts, &awake, &edits.placed);
            self.triggers.update(
                &moves,
                !edits.removed.is_empty(),
                &self.scene,
                &self.engine,
                &mut self.contacts,
            );
        }
        self.contacts.report(&mut output);
        let walking = WORK_OF_A_CHARACTER * self.characters.ids().len();
        output.work += (2 + awake.len() + walking) as u64;
        output
    }

    /// Takes in what others have done, and returns the entities that it concerns.
    fn edit(
        &mut self,
        input: &Input,
        models: &mut Models,
        edits: &mut Edits,
        output: &mut Output,
    ) -> Set<Id> {
        let mut edited = Set::default();
        for affected in self.scene.apply(&input.changes) {
            let (id, entry) = (affected.id, self.scene.get(affected.id));
            if let Some(cause) =
                affected.fault.as_ref().filter(|_| entry.is_some_and(|one| one.node.is_physical()))
            {
                self.complaints.left_out("the entity", id, cause);
            }
            self.characters.update(
                &affected,
                &self.scene,
                &self.objects,
                &self.engine,
                &mut self.contacts,
            );
            self.objects.update(&affected, &self.scene, &mut self.engine, models, edits);
            let is_driven = self.scene.usable(id).is_some_and(|entry| {
                let is_free = entry.owner == id && entry.motion == Motion::Dynamic;
                !is_free
                    && entry
                        .node
                        .body
                        .is_some_and(|body| body.velocity != [0.0; 3] || body.spin != [0.0; 3])
            });
            if is_driven {
                self.driven.insert(id);
            } else {
                self.driven.swap_remove(&id);
            }
            edited.insert(id);
        }
        self.joints.apply(&input.joints, &mut self.engine, &mut edited);
        output.written_joints = self.joints.relink(
            &edited,
            &self.scene,
            &self.objects,
            &mut self.engine,
            &mut self.complaints,
        );
        edited
    }

    /// Moves the kinematic bodies in the scene, and tells Rapier where they and their parts are bound.
    fn drive(&mut self, models: &mut Models, edits: &mut Edits, output: &mut Output) {
        let dt = self.engine.parameters.dt;
        for &id in &self.driven {
            let node = &self.scene.get(id).expect("what is driven is in the scene").node;
            let parent = self.scene.get(node.parent).map_or(Frame::IDENTITY, |parent| parent.world);
            let (velocity, spin) = self.objects.velocities(&node.body.expect("it has a body"));
            let mut place = node.place;
            let travel = parent.pose.inverse_transform_vector(velocity * dt) / parent.scale;
            place.position = (Vector::from(place.position) + travel).into();
            if spin != Vector::ZERO {
                let turned = Rotation::from_scaled_axis(spin * dt)
                    * parent.child(&Frame::of(&place)).pose.rotation;
                place.rotation =
                    degrees(parent.localise(&Pose::from_rotation(turned)).rotation.normalize());
            }
            self.scene.edit(id).node.place = place;
        }
        let moved = self.scene.follow(self.driven.iter().copied());
        for &id in &moved {
            match self.scene.usable(id) {
                Some(entry) if entry.owner == id && entry.motion == Motion::Kinematic => {
                    let body = self.objects.body(id).expect("an owner has a body");
                    self.engine.bodies[body].set_next_kinematic_position(entry.world.pose);
                }
                _ => {
                    let affected = Affected { id, ..Affected::default() };
                    self.objects.update(&affected, &self.scene, &mut self.engine, models, edits);
                }
            }
        }
        output.written.extend(moved);
    }

    /// Returns the bodies that have a force on them.
    fn apply_loads(&mut self, loads: &[Load]) -> Vec<RigidBodyHandle> {
        let mut loaded = Vec::new();
        for load in loads {
            let entry =
                self.scene.usable(load.entity).filter(|entry| entry.motion == Motion::Dynamic);
            let Some(body) = entry.and_then(|entry| self.objects.body(entry.owner)) else {
                continue;
            };
            match load.apply(&mut self.engine.bodies[body]) {
                Ok(()) => loaded.push(body),
                Err(cause) => self.complaints.name(
                    "a push on the entity",
                    load.entity,
                    &format!("is dropped, since {cause}"),
                ),
            }
        }
        loaded
    }

    /// Brings the scene up to the step.
    fn read_bodies(
        &mut self,
        awake: &[RigidBodyHandle],
        were_awake: &[RigidBodyHandle],
        output: &mut Output,
    ) {
        let mut stepped = awake.to_vec();
        if awake != were_awake {
            stepped.extend(were_awake.iter().filter(|&&one| self.engine.bodies[one].is_sleeping()));
        }
        // In this order the bodies, the entries and the world's rows mostly follow each other in memory.
        stepped.sort_unstable_by_key(|handle| handle.into_raw_parts().0);
        let mut moved = Vec::new();
        for handle in stepped {
            let body = &self.engine.bodies[handle];
            if !body.is_dynamic() {
                for part in body.colliders().to_vec() {
                    self.surfaces.place(part, &mut self.engine);
                }
                continue;
            }
            let id = body.user_data as Id;
            if self.scene.move_body(id, *body.position(), body.linvel(), body.angvel()) {
                moved.push(id);
            } else {
                output.written.push(id);
            }
            tuning::tune(handle, &mut self.engine);
        }
        output.written.extend(self.scene.follow(moved.into_iter()));
    }

    /// For the triggers: where the bodies are that may move in this step.
    fn starts(
        &self,
        awake: &[RigidBodyHandle],
        edited: impl Iterator<Item = Id>,
    ) -> Vec<(RigidBodyHandle, Vector)> {
        if self.triggers.is_idle() {
            return Vec::new();
        }
        let others = edited.chain(self.characters.ids()).filter_map(|id| self.objects.body(id));
        awake
            .iter()
            .copied()
            .chain(others)
            .map(|body| (body, self.engine.bodies[body].translation()))
            .collect()
    }

    fn moves(
        &self,
        starts: &[(RigidBodyHandle, Vector)],
        awake: &[RigidBodyHandle],
        placed: &[ColliderHandle],
    ) -> Moves {
        let mut moves: Moves = placed.iter().map(|&collider| (collider, Vector::ZERO)).collect();
        let woken = awake.iter().map(|&body| (body, self.engine.bodies[body].translation()));
        for (handle, start) in woken.chain(starts.iter().copied()) {
            let body = &self.engine.bodies[handle];
            moves.extend(body.colliders().iter().map(|&part| (part, body.translation() - start)));
        }
        moves
    }
}
