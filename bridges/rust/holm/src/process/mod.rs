//! The plugin as a process: its stream to the kernel, its mappings, and how it fails.
//!
//! One thread does it all. It reads a message, serves it, and writes the reply.

pub mod backend;
pub mod catalogue;
pub mod client;
pub mod connection;
pub mod crash;
pub mod failure;
pub mod naming;
mod pipes;
pub mod posts;
pub mod run;
pub mod runner;
pub mod segments;
mod spare;
pub mod suggestion;
mod system_cache;
