//! Access that the parameters do not show, and values whose types are not known.

use holm::prelude::*;

use crate::{Number, Words, words};

#[derive(Resource, Clone, Copy)]
#[repr(C)]
struct Tally {
    sum: u32,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
struct Target {
    entity: Entity,
}

#[system(manual, reads = [Number], writes = [Number, Tally])]
fn double(target: &Target, ctx: &Context) {
    let Some(Number { value }) = ctx.get(target.entity) else { ctx.refuse("no number") };
    assert!(ctx.set(target.entity, Number { value: 2 * value }));
    ctx.set_resource(Tally { sum: ctx.resource::<Tally>().sum + value });
}

#[system(manual, writes = [Number])]
fn overwrite(all: Query<(Entity, &Number)>, mut commands: Commands) {
    for (entity, number) in &all {
        commands.add(entity, Number { value: number.value + 100 });
    }
}

/// The context must not be a second way to what a parameter writes.
#[system(manual, reads = [Number], writes = [Number])]
fn go_round(target: &Target, ctx: &Context, _all: Query<&mut Number>) {
    ctx.set(target.entity, Number { value: 0 });
}

#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Item {
    weight: u8,
    name: Text,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Sack {
    open: Bool,
    owner: Entity,
    limits: [i8; 2],
    wealth: u64,
    items: List<Item>,
}

#[system(manual, query = Terms::new().write("trials.Sack").read("trials.Number").optional())]
fn rummage(how: &Words, sacks: UntypedQuery) -> Words {
    let row = sacks.iter().next().unwrap();
    let sack = row.value(0);
    let items = sack.field("items");
    match how.text.to_string().as_str() {
        "too large" => sack.field("limits").at(0).set_integer(128),
        "wrong kind" => sack.field("wealth").set_text("much"),
        "in a list" => items.at(0).field("weight").set_integer(1),
        "misspelt" => drop(sack.field("welth")),
        _ => {}
    }
    let found = format!("{} {}", items.at(1).field("name").as_text(), row.get(1).is_some());
    sack.field("open").set_bool(!sack.field("open").as_bool());
    sack.field("owner").set_entity(row.entity());
    sack.field("limits").at(1).set_integer(-128);
    sack.field("wealth").set_integer(sack.field("wealth").as_integer() - 1);
    items.set(items.get::<List<Item>>().iter().rev().collect::<List<Item>>());
    words(found)
}
