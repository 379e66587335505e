use deps::partner::{Note, Words};
use holm::prelude::*;

use crate::types::*;
use crate::{note, number, trip};

#[system(stage = "movement")]
fn r#move(
    ctx: &Context,
    mut bodies: Query<(&mut Position, &Velocity, Option<&Boost>), Without<Frozen>>,
) {
    let dt = ctx.dt();
    bodies.par_each(|(position, velocity, boost)| {
        let factor = boost.map_or(1.0, |boost| boost.factor);
        position.x += velocity.x * dt * factor;
        position.y += velocity.y * dt * factor;
    });
    trip("move");
}

#[system(stage = "combat")]
fn mutate(mut added: Query<(Entity, &mut Everything), Added<Everything>>) {
    for (entity, all) in &mut added {
        *all.flag = !all.flag;
        all.tiny += 1;
        all.small += 1;
        all.medium += 1;
        all.large += 1;
        all.byte += 1;
        all.word += 1;
        all.dword += 1;
        all.qword += 1;
        all.wide += 1.0;
        all.grid[2] += 1;
        all.at.y += 1.0;
        all.corners[1].x += 1.0;
        all.single *= 2.0;
        all.mood = Mood::Asleep;
        if all.other.is_null() {
            all.other = entity;
        }
        all.numbers.push(all.numbers.len() as i32);
        all.words.push(all.text);
        all.labels.push(Label {
            weight: 7,
            name: all.text,
        });
        all.text = format!("{}ß", all.text).into();
    }
}

#[system(stage = "cleanup")]
fn watch(
    ctx: &Context,
    added: Query<Entity, Added<Velocity>>,
    changed: Query<(Entity, &Position), Changed<Position>>,
    frozen: Query<Entity, With<Frozen>>,
    removed: Removed<Boost>,
    mut notes: Writer<Note>,
) {
    let mut report = |what, values: Vec<f64>| {
        if !values.is_empty() {
            notes.send(note(ctx, what, "", &values));
        }
    };
    report("added", added.iter().map(number).collect());
    let pairs = changed
        .iter()
        .flat_map(|(entity, at)| [number(entity), at.x.into()]);
    report("changed", pairs.collect());
    report(
        "frozen",
        frozen.chunks().flatten().copied().map(number).collect(),
    );
    report("removed", removed.iter().copied().map(number).collect());
}

#[system(rate = 2)]
fn slow(ctx: &Context, pings: Reader<Ping>, mut notes: Writer<Note>) {
    notes.send(note(
        ctx,
        "slow",
        "",
        &[ctx.dt().into(), pings.len() as f64],
    ));
}

#[system(every = 0.75, before = "slow")]
fn rare(ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "rare", "", &[ctx.dt().into()]));
}

#[system(after = ["slow"], when = is(|bank: &Bank| &bank.open, [true]))]
fn gated(ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "gated", "", &[]));
}

#[system(frame)]
fn paint(ctx: &Context, mut notes: Writer<Note>) {
    let values = [ctx.dt().into(), ctx.fraction().into(), ctx.paused().into()];
    notes.send(note(ctx, "paint", "", &values));
}

#[system]
fn dice(ctx: &Context, mut notes: Writer<Note>) {
    let rng = ctx.rng();
    let values = [
        (rng.next() >> 32) as f64,
        rng.unit(),
        rng.unit_float().into(),
        rng.below(100).into(),
        rng.fork(7u64).unit(),
        rng.between(2.0, 4.0).into(),
        rng.chance(0.5).into(),
    ];
    notes.send(note(ctx, "dice", "", &values));
}

#[system(per_player)]
fn greet(ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "greet", "", &[number(ctx.player())]));
}

#[system(replaces = "partner.idle")]
fn usurp(ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "usurp", "", &[]));
}

#[setup]
fn declare_census(plugin: &mut Plugin) {
    let mut options = SystemOptions::new().stage("ai");
    for component in plugin.components_with("tallied") {
        options = options.query(Terms::new().write(&component.name));
    }
    plugin.system("census", options, |all: Vec<UntypedQuery>| {
        for query in all {
            let name = &query.types()[0].name;
            for row in query.iter() {
                let (level, label) = (row.value(0).field("level"), row.value(0).field("label"));
                level.set_number(level.as_number() + 1.0);
                label.set_text(&(label.as_text() + name));
            }
        }
    });
}

#[system]
fn hear(ping: &Ping, ctx: &Context, mut notes: Writer<Note>) {
    notes.send(note(ctx, "heard", &ping.text.to_string(), &[]));
}

#[system(stage = "cleanup")]
fn outcome(outcome: &TransactionOutcome, ctx: &Context, mut notes: Writer<Note>) {
    let text = format!("{}/{}/{}", outcome.caller, outcome.system, outcome.reason);
    let id = if outcome.caller.is_empty() {
        0
    } else {
        outcome.id >> 32
    };
    notes.send(note(
        ctx,
        "outcome",
        &text,
        &[outcome.result.0.into(), id as f64],
    ));
}

#[system]
fn unsaved(outcome: &SaveOutcome, ctx: &Context, mut notes: Writer<Note>) {
    if outcome.saved == Bool::FALSE {
        let text = format!("{}: {}", outcome.path, outcome.reason);
        notes.send(note(ctx, "unsaved", &text, &[]));
    }
}

#[system(manual, reads = [Position])]
pub fn weigh(question: &Question, ctx: &Context) -> Weight {
    trip("weigh");
    let Some(position) = ctx.get::<Position>(question.entity) else {
        ctx.refuse("no such body")
    };
    Weight {
        x: position.x,
        text: "body".into(),
    }
}

#[system(manual)]
pub fn deposit(
    amount: &Amount,
    ctx: &Context,
    mut bank: ResMut<Bank>,
    mut notes: Writer<Note>,
) -> Amount {
    bank.coins += amount.coins;
    notes.send(note(ctx, "deposit", "", &[amount.coins.into()]));
    trip("deposit");
    if !bank.open {
        ctx.refuse("the bank is shut");
    }
    Amount { coins: bank.coins }
}

#[system(manual)]
fn steer(words: &Words, ctx: &Context) {
    match words.text.to_string().as_str() {
        "pause" => ctx.pause(),
        "resume" => ctx.resume(),
        "quit" => ctx.quit(),
        "reset" => ctx.reset(),
        "fast" => ctx.set_time_scale(4.0),
        "save" => ctx.save("steered.save"),
        _ => {}
    }
}
