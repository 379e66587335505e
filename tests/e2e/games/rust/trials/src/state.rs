//! Private state, and a backend that paces itself.

use std::cell::RefCell;

use holm::prelude::*;

#[derive(Default)]
struct Log(Vec<String>);

#[derive(Field, Clone, Copy)]
#[repr(C)]
struct Kept {
    lines: List<Text>,
}

#[system]
fn write_log(ctx: &Context, log: &RefCell<Log>) {
    log.borrow_mut().0.push(format!("é{}", ctx.tick()));
}

#[hook(save)]
fn save(log: Private<Log>) -> Kept {
    Kept { lines: log.0.iter().map(Text::from).collect() }
}

#[hook(load)]
fn load(kept: Saved<Kept>, mut log: Private<Log>) {
    log.0 = kept.lines.iter().map(String::from).collect();
}

#[hook(dispose)]
fn dispose(log: Private<Log>) {
    println!("log: {}", log.0.join(" "));
}

#[setup]
fn pace(plugin: &mut Plugin) {
    if std::env::var_os("PACED").is_none() {
        return;
    }
    let mut frames = 0;
    plugin.backend(move |frame| {
        frames += 1;
        frame.pace(0.05);
        if frames == 4 {
            frame.quit();
        }
    });
    plugin
        .system("time", SystemOptions::new().frame(), |ctx: &Context| println!("dt {}", ctx.dt()));
}
