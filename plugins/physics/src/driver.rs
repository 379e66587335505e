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
use crate::types::{Contacts, Options};
use crate::views::WritableWorld;

/// Finds what others have done to the components since one simulation's last tick.
#[derive(Default)]
struct ChangeFinder {
    nodes: Watch,
    joints: Watch,
    /// What the last tick wrote. The watches have the values from before that.
    written: Vec<Id>,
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
    /// `input` gains the changes. Those of Collider components must be among the `suspects`.
    fn find(
        &mut self,
        simulation: &Simulation,
        world: &WritableWorld,
        mut suspects: Vec<Id>,
        models: &mut Models,
        input: &mut Input,
    ) {
        let (scene, joints) = (simulation.scene(), simulation.joints());
        let mut joint_suspects = std::mem::take(&mut self.written_joints);
        suspects.append(&mut self.written);
        let version = models.refresh();
        if self.models_version.replace(version) != Some(version) {
            suspects.extend(scene.ids());
            joint_suspects.extend(joints.ids());
        }
        self.nodes.compare_scene(scene, world.chunks(), &mut suspects);
        input.changes = scene.changes(&suspects, |id| world.read(id, models));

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

    pub fn step(
        &mut self,
        ctx: &Context,
        world: &mut WritableWorld,
        suspects: Vec<Id>,
        loads: Vec<Load>,
        models: &mut Models,
    ) -> Output {
        let options = holm::options::<Options>();
        let mut journal = ctx.resource::<Journal>();
        // It is kept through the run that uses it, since that may be undone.
        self.loaded.take_if(|saved| saved.tick != ctx.tick());
        if let Some(saved) = self.loaded.as_ref().filter(|_| journal.is_empty()) {
            journal = saved.journal();
        }
        if self.catch_up(&journal, models).is_none() {
            let touching = ctx.resource::<Contacts>().all.iter().map(Pair::from);
            let simulation = Simulation::new(options.plane, touching);
            self.running = Some(Journaled::begin(simulation, options.plane, &mut journal));
            self.finder = ChangeFinder::default();
        }
        let running = self.running.as_mut().expect("it was restored or begun");

        let mut input = Input { dt: ctx.dt(), gravity: options.gravity, loads, ..Input::default() };
        self.finder.find(running.simulation(), world, suspects, models, &mut input);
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
        self.finder.written = std::mem::take(&mut output.written);
        self.finder.written_joints = std::mem::take(&mut output.written_joints);
        output
    }
}
