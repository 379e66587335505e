//! One tick: from the components to the simulation's input, and from its result back.

use holm::prelude::*;

use crate::collections::Id;
use crate::geometry::models::Models;
use crate::journal::{Journal, Journaled, SavedJournal, to_bytes};
use crate::scene::node::is_same;
use crate::scene::watch::Watch;
use crate::simulation::contacts::Pair;
use crate::simulation::loads::Load;
use crate::simulation::{Input, Output, Simulation};
use crate::types::{Collider, Contacts, Options};
use crate::views::WritableWorld;

/// In plain colliders.
const LARGE_LEVEL: usize = 1024;

/// Finds what others have done to the components since one simulation's last tick.
#[derive(Default)]
struct ChangeFinder {
    nodes: Watch,
    joints: Watch,
    /// Their watch has the values from before the last tick wrote them.
    written_joints: Vec<Id>,
    /// `None` before the first look.
    models_version: Option<u64>,
}

#[derive(Default)]
pub struct Driver {
    running: Option<Journaled>,
    finder: ChangeFinder,
    /// From a save, until a run has put it in the world.
    loaded: Option<SavedJournal>,
}

impl ChangeFinder {
    /// The changes of Collider components must be among the `suspects`.
    fn find_nodes(
        &mut self,
        simulation: &Simulation,
        world: &WritableWorld,
        mut suspects: Vec<Id>,
        models: &mut Models,
        input: &mut Input,
    ) {
        let (scene, version) = (simulation.scene(), models.refresh());
        if self.models_version.replace(version) != Some(version) {
            suspects.extend(scene.ids());
            self.written_joints.extend(simulation.joints().ids());
        }
        self.nodes.compare_scene(scene, world.chunks(), &mut suspects);
        input.changes = scene.changes(&suspects, |id| world.read(id, models));
    }

    /// After `find_nodes`.
    fn find_joints(&mut self, simulation: &Simulation, world: &WritableWorld, input: &mut Input) {
        let (joints, mut joint_suspects) =
            (simulation.joints(), std::mem::take(&mut self.written_joints));
        self.joints.compare(world.joint_chunks(), &mut joint_suspects);
        let now = |id| (id, world.joints.get(Entity::from_id(id)).map(|(_, joint)| *joint));
        let differs = |(id, now): &(Id, Option<_>)| !is_same(&joints.get(*id), &now.as_ref());
        input.joints = joint_suspects.into_iter().map(now).filter(differs).collect();
    }
}

impl Driver {
    /// The simulation that the journal stands for, if any. It is restored unless it is in memory.
    pub fn catch_up(&mut self, journal: &Journal, models: &mut Models) -> Option<&Simulation> {
        if journal.is_empty() {
            return None;
        }
        if !self.running.as_ref().is_some_and(|running| running.is_at(journal)) {
            self.running = Journaled::restore(journal, holm::options::<Options>().plane, models);
            self.finder = ChangeFinder::default();
        }
        self.running.as_ref().map(Journaled::simulation)
    }

    pub fn save(&self, journal: &Journal, tick: u64) -> Vec<u8> {
        if journal.is_empty() {
            return self.loaded.as_ref().map(to_bytes).unwrap_or_default();
        }
        journal.save(tick).as_ref().map(to_bytes).unwrap_or_else(|| {
            println!("the state of physics is too large for a save, so a load will rebuild it");
            Vec::new()
        })
    }

    /// A new process gets the last saved state also after a crash, when it is of no use.
    pub fn load(&mut self, state: &[u8], tick: u64, models: &mut Models) {
        let saved = postcard::from_bytes::<SavedJournal>(state).ok();
        self.loaded = saved.filter(|saved| saved.tick == tick);
        if let Some(journal) = self.loaded.as_ref().map(SavedJournal::journal) {
            self.catch_up(&journal, models);
        }
    }

    /// Takes in a large level before its first tick, for which a run may not have the time.
    pub fn start(
        &mut self,
        tick: u64,
        world: &WritableWorld,
        journal: &mut Journal,
        contacts: &Contacts,
        models: &mut Models,
    ) -> Output {
        let fixed = world.others.chunks().filter_map(|chunk| chunk.3);
        let colliders = fixed.chain(world.bodies.chunks().filter_map(|chunk| chunk.3)).flatten();
        let weight = |one: &Collider| {
            if one.model.is_empty() { 1 + one.heights.len() / 64 } else { LARGE_LEVEL }
        };
        if !journal.is_empty() || colliders.map(weight).sum::<usize>() < LARGE_LEVEL {
            return Output::default();
        }
        let (running, finder) = self.resume(tick, journal, contacts, models);
        let mut input = Input::default();
        finder.find_nodes(running.simulation(), world, Vec::new(), models, &mut input);
        running.step(&input, journal, models)
    }

    pub fn step(
        &mut self,
        ctx: &Context,
        world: &mut WritableWorld,
        suspects: Vec<Id>,
        loads: Vec<Load>,
        models: &mut Models,
    ) -> Output {
        let mut journal = ctx.resource::<Journal>();
        let (running, finder) = self.resume(ctx.tick(), &mut journal, &ctx.resource(), models);
        let gravity = holm::options::<Options>().gravity;
        let mut input = Input { dt: ctx.dt(), gravity, loads, ..Input::default() };
        finder.find_nodes(running.simulation(), world, suspects, models, &mut input);
        finder.find_joints(running.simulation(), world, &mut input);
        let mut output = running.step(&input, &mut journal, models);
        ctx.set_resource(journal);

        let simulation = running.simulation();
        for &id in &output.written {
            world.write(id, &simulation.scene().get(id).expect("it was just moved").node);
        }
        for &id in &output.written_joints {
            let found = world.joints.get_mut(Entity::from_id(id));
            if let (Some((_, joint)), Some(now)) = (found, simulation.joints().get(id)) {
                *joint = *now;
            }
        }
        if !output.touched.is_empty() || !output.parted.is_empty() {
            ctx.set_resource(Contacts { all: simulation.touching().map(Into::into).collect() });
        }
        if !output.written.is_empty() {
            finder.nodes.absorb(&world.chunks());
        }
        finder.written_joints = std::mem::take(&mut output.written_joints);
        output
    }

    /// From the journal, or else from a save, or else from nothing.
    fn resume(
        &mut self,
        tick: u64,
        journal: &mut Journal,
        contacts: &Contacts,
        models: &mut Models,
    ) -> (&mut Journaled, &mut ChangeFinder) {
        // It is kept through the run that uses it, since that may be undone.
        self.loaded.take_if(|saved| saved.tick != tick);
        if let Some(saved) = self.loaded.as_ref().filter(|_| journal.is_empty()) {
            *journal = saved.journal();
        }
        if self.catch_up(journal, models).is_none() {
            let plane = holm::options::<Options>().plane;
            let touching = contacts.all.iter().map(Pair::from);
            self.running = Some(Journaled::begin(Simulation::new(plane, touching), plane, journal));
            self.finder = ChangeFinder::default();
        }
        (self.running.as_mut().expect("it was restored or begun"), &mut self.finder)
    }
}
