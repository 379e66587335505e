//! The system panics on a fuse that has burnt for its `length`. Tests find lines by their comments.
use holm::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Fuse {
    burnt: u32,
    length: u32,
    name: Text,
}

#[inline(never)]
fn burn_one(fuse: &mut Fuse) {
    fuse.burnt += 1; // BURN
    if fuse.burnt == fuse.length {
        println!("{} has burnt {}", fuse.name, fuse.burnt);
        panic!("bang"); // CRASH
    }
}

#[system]
fn burn(mut fuses: Query<&mut Fuse>) {
    for fuse in &mut fuses {
        burn_one(fuse);
    }
}

holm::main!();
