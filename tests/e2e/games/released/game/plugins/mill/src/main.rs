use holm::prelude::*;

#[enumeration]
#[repr(u8)]
enum Wind {
    Calm,
    Gale,
}

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Wheel {
    turns: u32,
}

#[derive(Field, Clone, Copy)]
#[repr(C)]
struct Log {
    wind: Wind,
    miller: Text,
}

#[hook(start)]
fn build(mut commands: Commands) {
    commands.spawn(Wheel::default());
}

#[hook(start)]
fn build_another(mut commands: Commands) {
    commands.spawn(Wheel { turns: 5 });
}

#[system]
fn turn(mut wheels: Query<&mut Wheel>) {
    for wheel in &mut wheels {
        wheel.turns += 1;
    }
}

#[hook(save)]
fn save() -> Log {
    Log {
        wind: Wind::Gale,
        miller: "Bo".into(),
    }
}

#[hook(load)]
fn load(log: Saved<Log>) {
    println!(
        "{} in a {}",
        log.miller,
        if log.wind == Wind::Gale {
            "gale"
        } else {
            "calm"
        }
    );
}

holm::main!();
