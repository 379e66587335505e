//! For a package's unit tests, which `holm test` builds and runs.

mod kernel;

use prost::Message as _;

use crate::data::field::load;
use crate::data::packing::{pack, unpack_all};
use crate::process::catalogue::{Catalogue, catalogue};
use crate::process::naming::type_name;
use crate::process::suggestion::suggestion;
use crate::v1::{self, post_reply::result::Kind};
use crate::{
    Bundle, Call, Component, Entity, Event, Field, NoAnswer, Options, Payload, Posts, Resource,
    Role, Transaction,
};
use kernel::Kernel;

/// A real kernel with an empty world, which runs the package and its dependencies as processes.
///
/// Time passes only in [`step`](Self::step). Every other method has taken effect when it returns.
/// Each panics if the kernel refuses, and so does one in which a system fails, with what the kernel
/// reported. Strings and lists that they give last as long as the test's thread.
pub struct TestGame(Kernel);

#[track_caller]
fn variable(name: &str) -> String {
    let Ok(value) = std::env::var(name) else {
        panic!("{name} is not set; run the tests with `holm test`")
    };
    value
}

#[track_caller]
fn spec_with(systems: &[&str]) -> v1::GameSpec {
    let bytes = std::fs::read(variable("HOLM_TEST_GAME")).ok();
    let mut spec = (bytes.and_then(|bytes| v1::GameSpec::decode(bytes.as_slice()).ok()))
        .expect("HOLM_TEST_GAME names no game; run the tests with `holm test`");
    // It comes with every system disabled.
    let wanted: Vec<_> = systems.iter().map(|system| type_name("", system)).collect();
    for name in &wanted {
        let known = || spec.overrides.iter().map(|change| change.system.as_str());
        let is_known = known().any(|system| system == name);
        assert!(
            is_known,
            "no system {name:?} runs by the tick or the frame{}",
            suggestion(name, known())
        );
    }
    spec.overrides.retain(|change| !wanted.is_empty() && !wanted.contains(&change.system));
    spec
}

fn entities_of(table: &v1::snapshot::Table) -> impl Iterator<Item = Entity> {
    table.entities.chunks_exact(size_of::<Entity>()).map(load)
}

fn value_at<T: Field>(values: &[u8], row: usize, heap: &[u8]) -> T {
    let bytes = values[row * size_of::<T>()..][..size_of::<T>()].to_vec();
    load(&unpack_all(&T::shape(), bytes, heap))
}

impl TestGame {
    /// Of the systems that run by the tick or the frame, only `systems` do, or all if none is named.
    /// They are "package.system", or "system" within this package. Hooks and manual systems stay.
    #[track_caller]
    pub fn new(systems: &[&str]) -> Self {
        Self::start(&spec_with(systems))
    }

    /// The same, with a package's options in place of those that the game gives it.
    #[track_caller]
    pub fn with_options<T: Options>(systems: &[&str], options: T) -> Self {
        let (mut spec, name) = (spec_with(systems), T::info().name());
        for plugin in &mut spec.plugins {
            if name.split_once('.').is_some_and(|(package, _)| package == plugin.name) {
                plugin.options = Some(pack(&T::shape(), &options));
            }
        }
        Self::start(&spec)
    }

    #[track_caller]
    fn start(spec: &v1::GameSpec) -> Self {
        let mut kernel = Kernel::start(&variable("HOLM_KERNEL"), spec);
        let game: v1::Description =
            kernel.call("/holm.v1.Control/Describe", v1::DescribeRequest {});
        // The first query for an event makes the kernel keep those that follow.
        let events = game.types.iter().filter(|one| one.role() == Role::Event);
        kernel.query(events.map(|one| one.name.clone()).collect());
        Catalogue::open(v1::Welcome { catalogue: game.types, ..v1::Welcome::default() });
        Self(kernel)
    }

    #[track_caller]
    fn apply(&mut self, fill: impl FnOnce(&mut Posts) -> &mut Posts) {
        let posts = std::mem::take(fill(&mut Posts::new()));
        if posts.is_empty() {
            return;
        }
        for result in self.0.post(posts.0) {
            assert!(result.kind() == Kind::Applied, "{}", result.reason);
        }
    }

    /// Returns the new entity.
    #[track_caller]
    pub fn spawn(&mut self, components: impl Bundle) -> Entity {
        // A posted spawn neither tells its id nor keeps references, so the components follow it.
        let empty_entities = |world: v1::Snapshot| -> Vec<Entity> {
            world
                .tables
                .iter()
                .filter(|table| table.types.is_empty())
                .flat_map(entities_of)
                .collect()
        };
        let before = empty_entities(self.0.query(Vec::new()));
        self.apply(|posts| posts.spawn(()));
        let new =
            empty_entities(self.0.query(Vec::new())).into_iter().find(|one| !before.contains(one));
        let entity = new.expect("a frame system took the new entity before it had its components");
        self.add(entity, components);
        entity
    }

    /// Also despawns its descendants.
    #[track_caller]
    pub fn despawn(&mut self, entity: Entity) {
        self.apply(|posts| posts.despawn(entity));
    }

    /// Adds or replaces components.
    #[track_caller]
    pub fn add(&mut self, entity: Entity, components: impl Bundle) {
        self.apply(|posts| posts.add(entity, components));
    }

    /// Removes components.
    #[track_caller]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.apply(|posts| posts.remove::<B>(entity));
    }

    /// Replaces the value of a resource.
    #[track_caller]
    pub fn set(&mut self, resource: impl Resource) {
        self.apply(|posts| posts.set(resource));
    }

    /// Its readers see it in the next tick.
    #[track_caller]
    pub fn send(&mut self, event: impl Event) {
        self.apply(|posts| posts.send(event));
    }

    /// Runs so many ticks.
    #[track_caller]
    pub fn step(&mut self, ticks: u64) {
        let _: v1::TimeReply = self.0.call("/holm.v1.Control/Step", v1::StepRequest { ticks });
        self.0.check_runs();
    }

    /// Runs a manual system as a transaction of its own. The error is its refusal.
    #[track_caller]
    pub fn call<S: Call>(&mut self, argument: S::Argument) -> Result<S::Answer, NoAnswer> {
        let mut posts = Posts::new();
        posts.transact(Transaction::new().call::<S>(argument));
        let mut result = self.0.post(posts.0).remove(0);
        if result.kind() == Kind::Refused {
            return Err(NoAnswer(result.reason));
        }
        assert!(result.kind() == Kind::Applied, "{}", result.reason);
        let v1::Values { data, heap } = result.answers.pop().unwrap_or_default();
        Ok(Payload::load(&match catalogue().id_of(&S::Answer::type_name()) {
            Ok(id) => unpack_all(catalogue().get(id).layout(), data, &heap),
            Err(_) => data,
        }))
    }

    /// The entities that have all the components, in order of index.
    #[track_caller]
    pub fn entities<B: Bundle>(&mut self) -> Vec<Entity> {
        let mut ids = Vec::new();
        B::types(&mut ids);
        let world =
            self.0.query(ids.into_iter().map(|id| catalogue().get(id).name.clone()).collect());
        let mut all: Vec<_> = world.tables.iter().flat_map(entities_of).collect();
        all.sort_by_key(|entity| entity.index());
        all
    }

    /// Whether the entity lives.
    #[track_caller]
    pub fn alive(&mut self, entity: Entity) -> bool {
        self.entities::<()>().contains(&entity)
    }

    /// The entity's component, unless it is dead or lacks it.
    #[track_caller]
    pub fn get<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let world = self.0.query(vec![T::info().name()]);
        world.tables.iter().find_map(|table| {
            let row = entities_of(table).position(|other| other == entity)?;
            Some(value_at(&table.columns[0], row, &world.heap))
        })
    }

    /// The value of a resource.
    #[track_caller]
    pub fn resource<T: Resource>(&mut self) -> T {
        let world = self.0.query(vec![T::info().name()]);
        value_at(&world.resources[0].value, 0, &world.heap)
    }

    /// Those sent since the last call for this type, or else since the start hooks, oldest first.
    #[track_caller]
    pub fn events<E: Event>(&mut self) -> Vec<E> {
        let world = self.0.query(vec![E::info().name()]);
        let heap = &world.heap;
        let backlogs = world.backlogs.iter();
        backlogs
            .flat_map(|one| (0..one.count as usize).map(|row| value_at(&one.values, row, heap)))
            .collect()
    }
}
