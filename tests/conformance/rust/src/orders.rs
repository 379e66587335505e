use deps::partner::{Bill, Note, Words, charge, echo};
use holm::prelude::*;

use crate::systems::{deposit, weigh};
use crate::types::*;
use crate::{note, number, trip};

#[system(stage = "input")]
fn obey(
    order: &Order,
    ctx: &Context,
    mut commands: Commands,
    positions: Query<&Position>,
    mut bank: ResMut<Bank>,
    mut pings: Writer<Ping>,
    mut notes: Writer<Note>,
    ask_weigh: Ask<weigh>,
    ask_echo: Ask<echo>,
) {
    let Order {
        verb,
        coins,
        entity,
        other,
    } = *order;
    match verb {
        Verb::spawn => {
            let a = commands.spawn((Position { x: 7.0, y: 7.0 }, Frozen, Scratch { value: 1 }));
            let b = commands.spawn(Everything {
                other: a,
                ..Default::default()
            });
            commands.set_parent(b, a);
            notes.send(note(ctx, "spawned", "", &[number(a), number(b)]));
        }
        Verb::despawn => commands.despawn(entity),
        Verb::add => commands.add(entity, Boost { factor: 4.0 }),
        Verb::remove => commands.remove::<Boost>(entity),
        Verb::adopt => commands.set_parent(entity, other),
        Verb::orphan => commands.clear_parent(entity),
        Verb::scene => {
            let cart = commands.spawn_scene("cart", Position { x: 9.0, y: 9.0 });
            notes.send(note(
                ctx,
                "scene",
                "",
                &[cart.root(), cart.named("wheel")].map(number),
            ));
        }
        Verb::look => {
            let mut values = vec![ctx.alive(entity).into()];
            if let Some(position) = positions.get(entity) {
                values.extend([position.x, position.y].map(f64::from));
            }
            notes.send(note(ctx, "look", "", &values));
        }
        Verb::ping => pings.send(Ping {
            text: "ping".into(),
        }),
        Verb::ask => {
            let weights = ask_weigh.batch([entity, other].map(|entity| Question { entity }));
            let echoed = ask_echo
                .one(Words {
                    text: "écho".into(),
                })
                .unwrap();
            notes.send(match weights {
                Ok(weights) => {
                    let text = format!("{}{}", weights[1].text, echoed.text);
                    note(
                        ctx,
                        "answered",
                        &text,
                        &[weights[0].x.into(), weights[1].x.into()],
                    )
                }
                Err(reason) => note(ctx, "unanswered", &reason.to_string(), &[]),
            });
        }
        Verb::pay => {
            let payment = Transaction::new()
                .call::<deposit>(Amount { coins })
                .call::<charge>(Bill { coins });
            let id = commands.transact(payment);
            notes.send(note(ctx, "queued", "", &[(id >> 32) as f64]));
        }
        Verb::shut => bank.open = Bool::FALSE,
        Verb::post => std::thread::spawn(move || post_all(entity, other))
            .join()
            .unwrap(),
        Verb::mail => holm::post(Ping {
            text: "mailed".into(),
        })
        .unwrap(),
        Verb::fail => {
            bank.coins += 1000;
            commands.spawn(Frozen);
            panic!("told to fail");
        }
        _ => {}
    }
    trip("obey");
}

fn post_all(entity: Entity, other: Entity) {
    let mut posts = Posts::new();
    posts
        .send(Ping {
            text: "posted".into(),
        })
        .spawn((Position { x: 5.0, y: 5.0 }, Frozen))
        .add(entity, Boost { factor: 8.0 })
        .remove::<Velocity>(entity)
        .despawn(other)
        .set(Bank {
            coins: 99,
            open: Bool::TRUE,
        })
        .transact(Transaction::new().call::<deposit>(Amount { coins: 1 }));
    holm::post(posts).unwrap();
}
