//! Code generated from proto/holm/layout/constants.toml. DO NOT EDIT.

/// A handle counts its offset in units of this many bytes.
pub const HANDLE_UNIT: usize = 8;

/// Set in a handle that points into the outbox, or into the heap of a message.
pub const LOCAL_BIT: u32 = 0x80000000;

/// 64 MiB. A run that makes a larger string or list fails.
pub const MAX_HANDLE_SIZE: u32 = 0x4000000;

/// The offset of a column, a view, arguments or answers is a multiple of this.
pub const ARRAY_ALIGNMENT: usize = 64;

/// Each part of a command's record is padded to a multiple of this.
pub const RECORD_ALIGNMENT: usize = 8;

/// 1 GiB: the size of the outbox, and so the most that one run can pass. Pages that are never
/// touched cost no memory. What a run leaves there is gone by the next.
pub const OUTBOX_SIZE: usize = 0x40000000;

/// Where a plugin stores the id of each run of a batch: a u64 just past the outbox, in its segment.
pub const PROGRESS_OFFSET: usize = 0x40000000;

/// 256 MiB: where the SDKs begin commands and events in the outbox, after strings, lists and
/// arrays. The kernel accepts any division.
pub const COMMANDS_OFFSET: usize = 0x10000000;

/// A run that spawns more entities than this, or sends more events, fails.
pub const MAX_ROWS_PER_RUN: usize = 0x1000000;

/// The lanes of a wave take turns at blocks of this many entity ids.
pub const SPAWN_BLOCK: usize = 64;

/// What SplitMix64 adds to its state for each number.
pub const RANDOM_STEP: u64 = 0x9e3779b97f4a7c15;

/// The first multiplier of SplitMix64's output function.
pub const SCRAMBLE_FIRST: u64 = 0xbf58476d1ce4e5b9;

/// The second multiplier of SplitMix64's output function.
pub const SCRAMBLE_SECOND: u64 = 0x94d049bb133111eb;

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
    /// Any number of components. The rows take the run's next ids.
    Spawn = 1,

    /// No types. Descendants go too.
    Despawn = 2,

    /// Components. One that exists is replaced only if the system writes its type.
    Add = 3,

    /// Components.
    Remove = 4,

    /// One event, which the system declared that it sends.
    Send = 5,

    /// Copies of a scene, one for each row. Each takes as many of the run's next ids as the scene
    /// has entities. Any components are added to each copy's first entity, or replace its own.
    SpawnScene = 6,
}
