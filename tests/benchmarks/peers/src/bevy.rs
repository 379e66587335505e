//! A schedule of systems. Loops go over contiguous slices, so that they vectorise. Holm tracks
//! changes only for a type that some system asks about, so these systems do not either.

use std::iter::zip;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::{ComputeTaskPool, TaskPool};

use crate::rules::*;
use crate::{Engine, Setting, Workload, mixed, with_counters};

#[derive(Component)]
pub struct Target(pub Entity);

#[derive(Component)]
struct Tag<const BIT: usize>;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Stage(u8);

pub struct Bevy(World, Schedule);

/// A system that calls `$visit` with the slices of each table, or of each thread's part of one.
macro_rules! over_slices {
    ($is_parallel:expr, $terms:ty, $visit:expr) => {
        move |mut all: Query<$terms>| {
            if $is_parallel {
                all.contiguous_par_iter_mut()
                    .expect("tables")
                    .for_each($visit);
            } else {
                all.contiguous_iter_mut().expect("tables").for_each($visit);
            }
        }
    };
}

pub fn movement(is_parallel: bool) -> impl FnMut(Query<(&mut Position, &Velocity)>) {
    over_slices!(is_parallel, (&mut Position, &Velocity), |(mut p, v)| {
        zip(p.bypass_change_detection(), v).for_each(|(p, v)| advance(p, v))
    })
}

pub fn drawing(all: Query<(&Position, &Sprite)>, mut canvas: ResMut<Canvas>) {
    let canvas = &mut canvas.0[..];
    canvas.fill(0);
    all.iter().for_each(|(p, s)| draw(canvas, p, s));
}

fn add_seven(schedule: &mut Schedule, is_parallel: bool) {
    let timers = over_slices!(is_parallel, &mut Timer, |mut t| {
        t.bypass_change_detection().iter_mut().for_each(count_time)
    });
    let steering = over_slices!(is_parallel, (&Position, &mut Velocity, &mut Timer), |(
        p,
        mut v,
        mut t,
    )| {
        zip(
            p,
            zip(v.bypass_change_detection(), t.bypass_change_detection()),
        )
        .for_each(|(p, (v, t))| steer(p, v, t))
    });
    let health = over_slices!(is_parallel, &mut Health, |mut h| {
        h.bypass_change_detection().iter_mut().for_each(live)
    });
    let damage = over_slices!(is_parallel, (&mut Health, &Damage), |(mut h, d)| {
        zip(h.bypass_change_detection(), d).for_each(|(h, d)| hurt(h, d))
    });
    let sprites = over_slices!(is_parallel, (&mut Sprite, &Health), |(mut s, h)| {
        zip(s.bypass_change_detection(), h).for_each(|(s, h)| dress(s, h))
    });
    schedule.add_systems(
        (
            movement(is_parallel),
            timers,
            steering,
            health,
            damage,
            sprites,
            drawing,
        )
            .chain(),
    );
}

/// With several threads it is the systems that run side by side, since each is too short to split.
fn add_counters(schedule: &mut Schedule) {
    schedule.configure_sets((Stage(1), Stage(2), Stage(3), Stage(4), Stage(5)).chain());
    for step in 1..=5 {
        macro_rules! add { ($($counter:ident)*) => {$(
            let count = over_slices!(false, &mut $counter, |mut all| {
                all.bypass_change_detection().iter_mut().for_each(|c| c.n += f32::from(step))
            });
            schedule.add_systems(count.in_set(Stage(step)));
        )*}; }
        with_counters!(add);
    }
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
        _ => commands.despawn_all::<With<Position>>(),
    }
}

fn look_up(is_parallel: bool) -> impl FnMut(Query<(&mut Velocity, &Target)>, Query<&Position>) {
    move |mut all, positions| {
        let look = |(mut v, target): (Mut<Velocity>, &Target)| {
            v.bypass_change_detection().x += positions.get(target.0).map_or(0.0, |p| p.x);
        };
        if is_parallel {
            all.par_iter_mut().for_each(look)
        } else {
            all.iter_mut().for_each(look)
        }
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
        if workload == Workload::Counters {
            macro_rules! add { ($($counter:ident)*) => { $(entity.insert($counter::default());)* }; }
            with_counters!(add);
            continue;
        }
        if workload == Workload::Move2d {
            entity.insert(body.flat());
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
        if !matches!(setting.workload, Workload::Structure | Workload::Mixed) {
            populate(&mut world, setting);
        }
        let is_parallel = setting.threads > 1;
        if is_parallel {
            ComputeTaskPool::get_or_init(TaskPool::new);
        } else {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        match setting.workload {
            Workload::Move | Workload::Archetypes => {
                _ = schedule.add_systems(movement(is_parallel))
            }
            Workload::Move2d => {
                schedule.add_systems(over_slices!(
                    is_parallel,
                    (&mut Position2d, &Velocity2d),
                    |(mut p, v)| {
                        zip(p.bypass_change_detection(), v).for_each(|(p, v)| advance2d(p, v))
                    }
                ));
            }
            Workload::Seven => add_seven(&mut schedule, is_parallel),
            Workload::Structure => _ = schedule.add_systems(restructure(setting.count)),
            Workload::Lookup => _ = schedule.add_systems(look_up(is_parallel)),
            Workload::Counters => add_counters(&mut schedule),
            Workload::Mixed => mixed::bevy::set_up(&mut world, &mut schedule, setting.count),
        }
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
        total!(Position Velocity Position2d Velocity2d Timer Health Damage Sprite Weapon Shot Score)
            + with_counters!(total)
            + world.resource::<Canvas>().sum()
    }
}
