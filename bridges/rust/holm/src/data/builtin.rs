//! The kernel's own types.

use crate::{Bool, Component, Entity, Event, Field, List, Text, enumeration};

/// Links a child to its parent. Change it with [`Commands::set_parent`](crate::Commands).
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[holm(name = "holm.Parent")]
#[repr(C)]
pub struct Parent {
    /// The parent.
    pub entity: Entity,
}

/// On each parent, while any system asks for it. Systems only read it.
#[derive(Component, Clone, Copy, Debug)]
#[holm(name = "holm.Children")]
#[repr(C)]
pub struct Children {
    /// In the order in which they were linked.
    pub entities: List<Entity>,
}

/// How a transaction ended.
#[enumeration]
#[holm(name = "holm.TransactionResult")]
#[repr(u32)]
pub enum TransactionResult {
    /// Every call succeeded.
    #[holm(name = "committed")]
    Committed,
    /// A call refused, and nothing was kept.
    #[holm(name = "refused")]
    Refused,
    /// A call kept failing or does not exist, and nothing was kept.
    #[holm(name = "failed")]
    Failed,
}

/// The event in which every transaction of the game ends.
#[derive(Event, Clone, Copy, Debug)]
#[holm(name = "holm.TransactionOutcome")]
#[repr(C)]
pub struct TransactionOutcome {
    /// What `transact` returned.
    pub id: u64,
    /// How it ended.
    pub result: TransactionResult,
    /// The system that queued it; empty if it was posted.
    pub caller: Text,
    /// The system that refused or failed.
    pub system: Text,
    /// Why it did.
    pub reason: Text,
}

impl TransactionOutcome {
    /// Whether every call succeeded.
    pub fn committed(&self) -> bool {
        self.result == TransactionResult::Committed
    }
}

/// The event that follows each save of the game, whoever asked for it. A game that is loaded from
/// that save gets it too.
#[derive(Event, Clone, Copy, Debug)]
#[holm(name = "holm.SaveOutcome")]
#[repr(C)]
pub struct SaveOutcome {
    /// As it was asked for.
    pub path: Text,
    /// Why it failed. The file is then as it was before.
    pub reason: Text,
    /// Whether the file is whole and on disk.
    pub saved: Bool,
}

/// The event that follows each `ctx.load`, in the world that goes on.
#[derive(Event, Clone, Copy, Debug)]
#[holm(name = "holm.LoadOutcome")]
#[repr(C)]
pub struct LoadOutcome {
    /// As it was asked for.
    pub path: Text,
    /// Why it was refused. The game is then as it was before.
    pub reason: Text,
    /// Whether this is the saved world.
    pub loaded: Bool,
}

/// One file in a [`SaveList`].
#[derive(Field, Clone, Copy, Debug)]
#[holm(name = "holm.SaveInfo")]
#[repr(C)]
pub struct SaveInfo {
    /// For `ctx.load`.
    pub path: Text,
    /// What `ctx.save_as` was given.
    pub label: Text,
    /// Where a picture of it belongs. There may be none.
    pub picture: Text,
    /// Why the file cannot be read, if it cannot.
    pub reason: Text,
    /// When it was written, in seconds since 1970.
    pub time: i64,
    /// The ticks that its world had completed.
    pub tick: u64,
}

/// The event that follows each `ctx.list_saves`.
#[derive(Event, Clone, Copy, Debug)]
#[holm(name = "holm.SaveList")]
#[repr(C)]
pub struct SaveList {
    /// As it was asked for.
    pub folder: Text,
    /// The newest first.
    pub saves: List<SaveInfo>,
}

/// The event with which each `ctx.fade_to_scene` begins.
#[derive(Event, Clone, Copy, Debug)]
#[holm(name = "holm.SceneChanging")]
#[repr(C)]
pub struct SceneChanging {
    /// As it was asked for.
    pub scene: Text,
    /// Until the scene changes.
    pub seconds: f32,
}

/// The event in which each change of scene ends.
#[derive(Event, Clone, Copy, Debug)]
#[holm(name = "holm.SceneOutcome")]
#[repr(C)]
pub struct SceneOutcome {
    /// As it was asked for.
    pub scene: Text,
    /// Why it was refused.
    pub reason: Text,
    /// Whether the scene is in the world.
    pub changed: Bool,
}
