//! Fails in the first tick, in the way that FAULT names.

use std::hint::black_box;
use std::sync::Mutex;

use holm::prelude::*;

use crate::Number;

#[inline(never)]
fn give_up(reason: &str) {
    panic!("no more {reason}"); // The panic.
}

#[inline(never)]
fn follow(address: usize) -> u8 {
    // SAFETY: it is not, and must crash.
    unsafe { *black_box(address as *const u8) } // The segfault.
}

fn descend(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(descend(depth + 1)) + 1 }
}

#[system]
fn fail(ctx: &Context, mut all: Query<&mut Number>) -> Result<(), std::num::ParseIntError> {
    static HOARD: Mutex<Option<Text>> = Mutex::new(None);
    if ctx.tick() > 0 {
        return Ok(());
    }
    for number in &mut all {
        number.value += 1;
    }
    match std::env::var("FAULT").unwrap_or_default().as_str() {
        "panic" => give_up(black_box("tea")),
        "parallel" => all.par_each(|_| give_up(black_box("tea"))),
        "segfault" => println!("{}", follow(black_box(8))),
        "overflow" => println!("{}", descend(0)),
        "error" => println!("{}", "ten".parse::<u32>()?),
        "caught" => assert!(std::panic::catch_unwind(|| give_up("tea")).is_err()),
        "smuggled" => {
            *HOARD.lock().unwrap() = Some("made in a run".into());
            let read = std::thread::spawn(|| HOARD.lock().unwrap().map(String::from));
            read.join().unwrap();
        }
        _ => {}
    }
    Ok(())
}
