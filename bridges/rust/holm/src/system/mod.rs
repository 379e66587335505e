//! Systems: from a Rust function to a declaration, and from a run back to a call of that function.
//!
//! Each [`Param`](param::Param) of a function adds its access to the system's
//! [`Declaration`](declaration::Declaration), and later takes its view from the
//! [`Context`](context::Context) of a call.

pub mod access;
pub mod condition;
pub mod context;
pub mod declaration;
pub mod function;
pub mod hooks;
pub mod options;
pub mod param;
pub mod period;
pub mod plugin;
pub mod private;
