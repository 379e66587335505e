//! Plugins for the Holm game engine. `docs/rust.md` is the manual.
//!
//! ```no_run
//! use holm::prelude::*;
//!
//! #[derive(Component, Clone, Copy, Default)]
//! #[repr(C)]
//! struct Spin { angle: f32, speed: f32 }
//!
//! #[system(stage = "movement")]
//! fn turn(ctx: &Context, mut spinners: Query<&mut Spin>) {
//!     for spin in &mut spinners {
//!         spin.angle += spin.speed * ctx.dt();
//!     }
//! }
//!
//! holm::main!();
//! ```
//!
//! A plugin works on memory that other processes wrote, and needs no `unsafe` for three reasons:
//!
//! - Every [`Field`] is valid for any bit pattern.
//! - A system must accept its parameters for any lifetime, so no view outlives its run.
//! - The compiler, and then the kernel, refuse a system that could reach one value twice and writes
//!   it.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
#![allow(clippy::needless_doctest_main)]

extern crate self as holm;

mod data;
mod process;
mod system;
pub mod testing;
mod world;

#[allow(clippy::all, dead_code, missing_docs)]
mod v1 {
    include!(concat!(env!("OUT_DIR"), "/holm.v1.rs"));
}

pub use data::boolean::Bool;
pub use data::builtin::{
    Children, LoadOutcome, Parent, SaveInfo, SaveList, SaveOutcome, SceneChanging, SceneOutcome,
    TransactionOutcome, TransactionResult,
};
pub use data::column_copy::ColumnCopy;
pub use data::declared::{Component, Declared, Event, Message, Options, Resource};
pub use data::entity::Entity;
pub use data::field::{Discrete, Field};
pub use data::list::List;
pub use data::random::{Forks, Random};
pub use data::text::Text;
pub use holm_macros::{
    Component, Event, Field, Message, Options, Resource, backend, enumeration, hook, setup, system,
};
pub use process::backend::NextFrame;
pub use process::catalogue::options;
pub use process::posts::{Posts, post};
pub use system::condition::{Condition, in_state, is, is_not, on_enter, on_exit};
pub use system::context::Context;
pub use system::function::{Function, Output};
pub use system::hooks::{Migration, Saved, State};
pub use system::options::SystemOptions;
pub use system::param::Param;
pub use system::period::Decimal;
pub use system::plugin::Plugin;
pub use system::private::Private;
pub use v1::{Attribute, Enumerator, Field as FieldShape, Kind, Role, Shape, Type};
pub use world::ask::{Ask, NoAnswer};
pub use world::bundle::Bundle;
pub use world::call::{Call, Payload, Transaction};
pub use world::commands::Commands;
pub use world::events::{Reader, Removed, Writer};
pub use world::filter::{Added, Changed, Filter, Or, With, Without};
pub use world::iter::Iter;
pub use world::query::Query;
pub use world::query_data::QueryData;
pub use world::resource::{Res, ResMut};
pub use world::spawned::{Batch, SpawnedScene};
pub use world::untyped::{Row, Terms, UntypedQuery};
pub use world::value::Value;

/// What most plugins use.
pub mod prelude {
    pub use crate::{
        Added, Ask, Bool, Changed, Children, Commands, Component, Context, Entity, Event, Field,
        List, LoadOutcome, Message, NextFrame, Options, Or, Parent, Plugin, Posts, Private, Query,
        Reader, Removed, Res, ResMut, Resource, SaveList, SaveOutcome, Saved, SceneChanging,
        SceneOutcome, SystemOptions, Terms, Text, Transaction, TransactionOutcome, UntypedQuery,
        With, Without, Writer, backend, enumeration, hook, in_state, is, is_not, on_enter, on_exit,
        setup, system,
    };
}

/// What the macros expand to. It may change.
#[doc(hidden)]
pub mod detail {
    pub use crate::data::declared::{Described, NoDefault, Probe, TypeInfo};
    pub use crate::data::list::{Identified, Named};
    pub use crate::data::packing::value_of;
    pub use crate::data::shape::{FieldInfo, add_struct_defaults, enum_shape, struct_shape};
    pub use crate::process::client::serve;
    pub use crate::system::access::check;
    pub use crate::system::plugin::Registration;
    pub use crate::world::iter::{SingleRange, Split};
    pub use crate::world::spawned::SpawnIds;
    pub use inventory::submit;
}

/// Supplies `main`, which serves the systems of the whole program until the game ends.
#[macro_export]
macro_rules! main {
    () => {
        fn main() -> ::std::process::ExitCode {
            $crate::detail::serve(::core::option_env!("HOLM_EXPORTERS"))
        }
    };
}
