//! Values: what a type in the world is made of, and how it describes itself to the kernel.
//!
//! A value is plain bytes. Its strings and lists are handles to bytes in a [`heap`].

pub mod boolean;
pub mod builtin;
pub mod column_copy;
pub mod declared;
pub mod entity;
pub mod field;
pub mod heap;
pub mod layout;
pub mod list;
pub mod packing;
pub mod post_heap;
pub mod random;
pub mod shape;
pub mod text;
