use std::cell::RefMut;

use super::bundle::Sink;
use super::recorder::{Recorder, Rows};
use super::spawned::SpawnIds;
use crate::data::layout::Op;
use crate::process::catalogue::catalogue;
use crate::process::run::Run;
use crate::system::declaration::Declaration;
use crate::{
    Batch, Bundle, Component, Context, Entity, Param, Parent, Random, SpawnedScene, Transaction, v1,
};

/// Spawns, despawns, adds, removes and queues transactions.
///
/// Commands apply in order once the run has succeeded, so queries do not change while it iterates.
/// One on a dead entity, or one that would make a cycle of parents, is dropped and counted.
pub struct Commands<'run> {
    run: &'run Run<'run>,
    recorder: RefMut<'run, Recorder>,
    spawn_ids: SpawnIds<'run>,
    /// Those of the current command.
    types: Vec<u32>,
}

struct Columns<'a> {
    rows: &'a mut Rows,
    next: usize,
}

impl Sink for Columns<'_> {
    #[inline]
    fn take<T: Component>(&mut self, component: &T) {
        self.rows.push(self.next, component);
        self.next += 1;
    }
}

impl<'run> Commands<'run> {
    #[inline]
    fn row<B: Bundle>(&mut self, op: Op, scene: u32) -> Columns<'_> {
        self.types.clear();
        B::types(&mut self.types);
        Columns { rows: self.recorder.row(op, scene, &self.types), next: 0 }
    }

    #[inline]
    fn entity_row<B: Bundle>(&mut self, op: Op, entity: Entity) -> Columns<'_> {
        let rows = self.row::<B>(op, 0).rows;
        rows.push(0, &entity);
        Columns { rows, next: 1 }
    }

    /// Returns the final id, which components, events and later commands may use at once.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        components.values(&mut self.row::<B>(Op::Spawn, 0));
        self.spawn_ids.nth(self.recorder.take_ids(1))
    }

    /// Spawns an entity for each bundle.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Batch<'run> {
        self.types.clear();
        B::types(&mut self.types);
        let first = self.recorder.take_ids(0);
        for components in bundles {
            self.recorder.take_ids(1);
            let rows = self.recorder.row(Op::Spawn, 0, &self.types);
            components.values(&mut Columns { rows, next: 0 });
        }
        Batch { spawn_ids: self.spawn_ids, first, len: self.recorder.take_ids(0) - first }
    }

    /// Spawns a scene or prefab: "cart" of the game, or "package.cart". The components are added to
    /// the copy's first entity, or replace its own.
    #[track_caller]
    pub fn spawn_scene<B: Bundle>(&mut self, name: &str, components: B) -> SpawnedScene<'run> {
        let (id, scene) = match catalogue().scene(name) {
            Ok(found) => found,
            Err(error) => panic!("{error}"),
        };
        components.values(&mut self.row::<B>(Op::SpawnScene, id));
        let len = scene.entities.len();
        let entities = Batch { spawn_ids: self.spawn_ids, first: self.recorder.take_ids(len), len };
        SpawnedScene { entities, scene }
    }

    /// Also despawns its descendants.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.entity_row::<()>(Op::Despawn, entity);
    }

    /// Replaces an existing component only if the system writes that type.
    #[inline]
    pub fn add<B: Bundle>(&mut self, entity: Entity, components: B) {
        components.values(&mut self.entity_row::<B>(Op::Add, entity));
    }

    /// Removes those of the components that it has.
    #[inline]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.entity_row::<B>(Op::Remove, entity);
    }

    /// Links a child to its [`Parent`].
    pub fn set_parent(&mut self, child: Entity, parent: Entity) {
        self.add(child, Parent { entity: parent });
    }

    /// Unlinks it.
    pub fn clear_parent(&mut self, child: Entity) {
        self.remove::<Parent>(child);
    }

    /// Queues a transaction, and returns the id of its [outcome](crate::TransactionOutcome). That
    /// depends only on the seed, the system and its number of committed runs.
    #[track_caller]
    pub fn transact(&mut self, transaction: Transaction) -> u64 {
        let mut calls = Vec::new();
        for step in transaction.0 {
            if let Err(error) = self.run.runner.check_call(&step.system, &step.argument_type, None)
            {
                panic!("{error}");
            }
            calls.push(v1::transaction::Call { system: step.system, argument: step.argument });
        }
        let queued = &mut self.run.done.borrow_mut().transactions;
        // A fork takes no step, and this key is not one that an entity has.
        let id =
            Random::new(self.run.request.random).fork(u32::MAX).fork(queued.len() as u64).next();
        queued.push(v1::Transaction { id, calls, heap: Vec::new() });
        id
    }
}

// SAFETY: it declares `commands`.
unsafe impl Param for Commands<'_> {
    type Item<'run> = Commands<'run>;

    fn declare(system: &mut Declaration) -> usize {
        if std::mem::replace(&mut system.message.commands, true) {
            system.refuse("it takes Commands twice; take it once");
        }
        0
    }

    unsafe fn fetch<'run>(context: &'run Context<'run>, _: usize) -> Commands<'run> {
        let run = context.run;
        Commands {
            run,
            recorder: run.recorder.borrow_mut(),
            spawn_ids: run.spawn_ids(),
            types: Vec::new(),
        }
    }
}
