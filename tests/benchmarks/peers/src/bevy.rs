//! A schedule of systems. Plain arithmetic goes over `contiguous_iter`, which vectorises.

use std::iter::zip;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::{ComputeTaskPool, TaskPool};

use crate::rules::*;
use crate::{Engine, Setting, Workload, with_counters};

#[derive(Component)]
struct Target(Entity);

#[derive(Component)]
struct Tag<const BIT: usize>;

pub struct Bevy(World, Schedule);

fn movement(mut all: Query<(&mut Position, &Velocity)>) {
    for (mut positions, velocities) in all.contiguous_iter_mut().expect("tables") {
        zip(positions.bypass_change_detection(), velocities).for_each(|(p, v)| advance(p, v));
    }
}

fn parallel_movement(mut all: Query<(&mut Position, &Velocity)>) {
    all.par_iter_mut()
        .for_each(|(mut p, v)| advance(p.bypass_change_detection(), v));
}

fn drawing(all: Query<(&Position, &Sprite)>, mut canvas: ResMut<Canvas>) {
    let canvas = &mut canvas.0[..];
    canvas.fill(0);
    all.iter().for_each(|(p, s)| draw(canvas, p, s));
}

// Holm tracks changes only for a type that some system asks about, so these do not either.
macro_rules! five_more {
    ($iter:ident) => {
        (
            |mut all: Query<&mut Timer>| {
                all.$iter()
                    .for_each(|mut t| count_time(t.bypass_change_detection()))
            },
            |mut all: Query<(&Position, &mut Velocity, &mut Timer)>| {
                all.$iter().for_each(|(p, mut v, mut t)| {
                    steer(p, v.bypass_change_detection(), t.bypass_change_detection())
                })
            },
            |mut all: Query<&mut Health>| {
                all.$iter()
                    .for_each(|mut h| live(h.bypass_change_detection()))
            },
            |mut all: Query<(&mut Health, &Damage)>| {
                all.$iter()
                    .for_each(|(mut h, d)| hurt(h.bypass_change_detection(), d))
            },
            |mut all: Query<(&mut Sprite, &Health)>| {
                all.$iter()
                    .for_each(|(mut s, h)| dress(s.bypass_change_detection(), h))
            },
        )
            .chain()
    };
}

fn restructure(count: usize) -> impl FnMut(Commands, Query<Entity, With<Position>>) {
    let mut phases = (0..4).cycle();
    move |mut commands, all| match phases.next() {
        Some(0) => {
            commands.spawn_batch((0..count).map(|n| (Body(n).position(), Body(n).velocity())))
        }
        Some(1) => commands.insert_batch(
            all.iter()
                .map(|e| (e, Body(0).health()))
                .collect::<Vec<_>>(),
        ),
        Some(2) => all
            .iter()
            .for_each(|e| _ = commands.entity(e).remove::<Health>()),
        _ => all.iter().for_each(|e| commands.entity(e).despawn()),
    }
}

fn populate(
    world: &mut World,
    &Setting {
        workload, count, ..
    }: &Setting,
) {
    let mut all = Vec::new();
    for body in (0..count).map(Body) {
        let mut entity = world.spawn_empty();
        all.push(entity.id());
        if workload == Workload::Crowd {
            macro_rules! add { ($($counter:ident)*) => { $(entity.insert($counter::default());)* }; }
            with_counters!(add);
            continue;
        }
        entity.insert(body.position());
        if workload != Workload::Seven || body.moves() {
            entity.insert(body.velocity());
        }
        if workload == Workload::Seven {
            entity.insert(Sprite::default());
            body.steers().then(|| entity.insert(body.timer()).id());
            body.fights()
                .then(|| entity.insert((body.health(), body.damage())).id());
        }
        macro_rules! tag { ($($bit:literal)*) => {$(
            if workload == Workload::Archetypes && (body.0 % ARCHETYPES) >> $bit & 1 == 1 {
                entity.insert(Tag::<$bit>);
            }
        )*}; }
        tag!(0 1 2 3 4 5 6 7 8 9);
    }
    for n in (0..count).filter(|_| workload == Workload::Lookup) {
        world
            .entity_mut(all[n])
            .insert(Target(all[Body(n).target(count)]));
    }
}

impl Bevy {
    pub fn new(setting: &Setting) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.init_resource::<Canvas>();
        if setting.workload != Workload::Structure {
            populate(&mut world, setting);
        }
        let is_parallel = setting.threads > 1;
        if is_parallel {
            ComputeTaskPool::get_or_init(TaskPool::new);
        } else {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        match (setting.workload, is_parallel) {
            (Workload::Move | Workload::Archetypes, false) => schedule.add_systems(movement),
            (Workload::Move | Workload::Archetypes, true) => {
                schedule.add_systems(parallel_movement)
            }
            (Workload::Seven, false) => {
                schedule.add_systems((movement, five_more!(iter_mut), drawing).chain())
            }
            (Workload::Seven, true) => {
                schedule.add_systems((parallel_movement, five_more!(par_iter_mut), drawing).chain())
            }
            (Workload::Structure, _) => schedule.add_systems(restructure(setting.count)),
            (Workload::Lookup, _) => schedule.add_systems(
                move |mut all: Query<(&mut Velocity, &Target)>, positions: Query<&Position>| {
                    let look = |(mut v, target): (Mut<Velocity>, &Target)| {
                        v.bypass_change_detection().x +=
                            positions.get(target.0).map_or(0.0, |p| p.x);
                    };
                    if is_parallel {
                        all.par_iter_mut().for_each(look)
                    } else {
                        all.iter_mut().for_each(look)
                    }
                },
            ),
            (Workload::Crowd, _) => {
                macro_rules! add { ($($counter:ident)*) => {$(
                    for wave in 1..=5 {
                        schedule.add_systems(move |mut all: Query<&mut $counter>| {
                            all.iter_mut().for_each(|mut c| c.bypass_change_detection().n += wave as f32)
                        });
                    }
                )*}; }
                with_counters!(add);
                &mut schedule
            }
        };
        Self(world, schedule)
    }
}

impl Engine for Bevy {
    fn tick(&mut self) {
        self.1.run(&mut self.0);
        self.0.clear_trackers();
    }

    fn sum(&mut self) -> u64 {
        let world = &mut self.0;
        macro_rules! total { ($($type:ident)*) => {
            0 $(+ world.query::<&$type>().iter(world).map(sum_of).sum::<u64>())*
        }; }
        total!(Position Velocity Timer Health Damage Sprite)
            + with_counters!(total)
            + world.resource::<Canvas>().sum()
    }
}
