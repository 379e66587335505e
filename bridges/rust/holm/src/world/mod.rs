//! The parameters through which a run sees and changes the world.
//!
//! Reads and writes go straight to shared memory. All else is recorded in the outbox, and the kernel
//! applies it once the run has succeeded.

pub mod ask;
pub mod bundle;
pub mod call;
pub mod commands;
pub mod events;
pub mod filter;
pub mod iter;
pub mod matches;
pub mod parallel;
pub mod query;
pub mod query_data;
pub mod recorder;
pub mod resource;
pub mod spawned;
pub mod untyped;
pub mod value;
pub mod write_log;
