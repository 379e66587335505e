//! The kernel's own types.

use crate::{Bool, Component, Entity, Event, Text, enumeration};

/// Links a child to its parent. Change it with [`Commands::set_parent`](crate::Commands).
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[holm(name = "holm.Parent")]
#[repr(C)]
pub struct Parent {
    /// The parent.
    pub entity: Entity,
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
