//! What the protocol's optional extras could get wrong: batches, written rows and spares.

use std::io::Write;

use holm::prelude::*;

use crate::types::{Bank, Counter, Frozen, Options, Poke, Pulse, Tile};
use crate::{stall, trip};

#[setup]
fn log_start(_: &mut Plugin) {
    let Some(path) = std::env::var_os("CONFORM_STARTS") else {
        return;
    };
    let mark = std::env::var_os("HOLM_SPARE").map_or("", |_| " spare");
    let line = format!("{}{mark}\n", std::process::id());
    let log = std::fs::File::options().append(true).open(path);
    log.unwrap().write_all(line.as_bytes()).unwrap();
}

fn mix(counter: &mut Counter, factor: u32, addend: u32) {
    counter.value = (counter.value * factor + addend) % 1_000_003;
}

#[system(stage = "combat")]
fn first(ctx: &Context, counters: Query<&mut Counter>) {
    let drawn = ctx.rng().below(100);
    for counter in counters {
        mix(counter, 3, drawn);
    }
}

#[system(stage = "combat", after = "first")]
fn second(
    ctx: &Context,
    counters: Query<&mut Counter>,
    mut commands: Commands,
    mut pulses: Writer<Pulse>,
) {
    let tick = ctx.tick();
    for counter in counters {
        mix(counter, 5, tick as u32);
        match tick {
            6 => pulses.send(Pulse { amount: 60 }),
            9 => counter.made = format!("second-{tick}").into(),
            12 | 13 => (0..20).for_each(|_| counter.other = commands.spawn(Frozen)),
            15 => holm::post(Pulse { amount: 150 }).unwrap(),
            18 => counter.copied = holm::options::<Options>().greeting,
            21 => _ = commands.spawn(Counter::default()),
            _ => {}
        }
    }
    trip(&format!("second-{tick}"));
    stall(&format!("stall-{tick}"));
}

#[system(stage = "combat", after = "second")]
fn third(ctx: &Context, counters: Query<&mut Counter>, bank: Res<Bank>) {
    let tick = ctx.tick();
    for counter in counters {
        let is_alive = ctx.alive(counter.other);
        mix(counter, 7, tick as u32 + bank.coins + u32::from(is_alive));
        if tick == 9 || tick == 18 {
            counter.later = format!("{}third-{tick}", counter.later).into();
        }
    }
    trip(&format!("third-{tick}"));
}

#[system(stage = "combat", after = "third")]
fn fourth(counters: Query<&mut Counter>, pulses: Reader<Pulse>) {
    let sum = pulses.iter().map(|pulse| pulse.amount).sum();
    for counter in counters {
        mix(counter, 11, sum);
    }
}

#[system(stage = "input")]
fn poke(poke: &Poke, mut tiles: Query<(Entity, &mut Tile)>) {
    let Poke { way, entity, other } = *poke;
    let visit = |(id, tile): (Entity, &mut Tile)| tile.value += u32::from(id == other);
    if matches!(way, 0 | 2..=5) {
        tiles.get_mut(entity).unwrap().1.value += 1;
    }
    match way {
        0 => visit(tiles.get_mut(other).unwrap()),
        1 => {
            for (_, tile) in tiles.get_disjoint_mut([entity, other]).unwrap() {
                tile.value += 1;
            }
        }
        2 => tiles.iter_mut().for_each(visit),
        3 => tiles.par_each(visit),
        4 => tiles
            .chunks_mut()
            .flat_map(|(ids, rows)| ids.iter().copied().zip(rows))
            .for_each(visit),
        5 => tiles.into_iter().for_each(visit),
        _ => {}
    }
}

#[system(stage = "input", writes = [Tile])]
fn overwrite(poke: &Poke, ctx: &Context) {
    if poke.way != 6 {
        return;
    }
    for entity in [poke.entity, poke.other] {
        let mut tile = ctx.get::<Tile>(entity).unwrap();
        tile.value += 1;
        ctx.set(entity, tile);
    }
}

#[system(stage = "input", query = Terms::new().write("conform.Tile"))]
fn untyped(poke: &Poke, tiles: UntypedQuery) {
    let other = match poke.way {
        7 => tiles.get(poke.other),
        8 => tiles.iter().find(|row| row.entity() == poke.other),
        _ => return,
    };
    for row in [tiles.get(poke.entity), other] {
        let value = row.unwrap().value(0).field("value");
        value.set_integer(value.as_integer() + 1);
    }
}
