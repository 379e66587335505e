//! A pipeline of systems, with cached queries.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use flecs_ecs::prelude::*;
use flecs_ecs::sys;

use crate::rules::{Timer, *};
use crate::{Engine, Setting, Workload, mixed, with_counters};

#[derive(Component)]
pub struct Target(pub Entity);

pub struct Flecs(World, Rc<RefCell<Canvas>>);

/// Finds components by id through the C library, since the crate's own `get` crashes with these
/// features. It serves only systems of its world, and only for a type that no other running system
/// writes.
#[derive(Clone, Copy)]
pub struct Lookup<T> {
    world: usize,
    id: u64,
    component: PhantomData<T>,
}

impl<T: ComponentId + Copy> Lookup<T> {
    pub fn new(world: &World) -> Self {
        Self {
            world: world.world_ptr() as usize,
            id: *world.component_id::<T>(),
            component: PhantomData,
        }
    }

    pub fn is_alive(&self, entity: Entity) -> bool {
        // SAFETY: the world outlives its systems.
        unsafe { sys::ecs_is_alive(self.world as *const _, *entity) }
    }

    /// The entity must be alive.
    pub fn get(&self, entity: Entity) -> Option<T> {
        // SAFETY: the world outlives its systems, and `id` is that of `T`.
        unsafe {
            sys::ecs_get_id(self.world as *const _, *entity, self.id)
                .cast::<T>()
                .as_ref()
                .copied()
        }
    }

    /// The entity must be alive, and the system must run on one thread.
    pub fn update(&self, entity: Entity, change: impl FnOnce(&mut T)) {
        // SAFETY: as in `get`, and nothing else refers to the component meanwhile.
        let found = unsafe {
            sys::ecs_get_mut_id(self.world as *const _, *entity, self.id)
                .cast::<T>()
                .as_mut()
        };
        if let Some(component) = found {
            change(component);
        }
    }
}

pub fn add_drawing(world: &World, canvas: Rc<RefCell<Canvas>>) {
    let all = world.query::<(&Position, &Sprite)>().set_cached().build();
    world.system::<()>().read(Position::id()).run(move |it| {
        let canvas = &mut canvas.borrow_mut().0[..];
        canvas.fill(0);
        all.iter_stage(it.world()).each(|(p, s)| draw(canvas, p, s));
    });
}

fn populate(
    world: &World,
    &Setting {
        workload, count, ..
    }: &Setting,
) {
    let tags: Vec<Entity> = (0..10).map(|_| world.entity().id()).collect();
    let mut all = Vec::new();
    for body in (0..count).map(Body) {
        let entity = world.entity();
        all.push(entity);
        if workload == Workload::Counters {
            macro_rules! add { ($($counter:ident)*) => { $(entity.set($counter::default());)* }; }
            with_counters!(add);
            continue;
        }
        if workload == Workload::Move2d {
            entity.set(body.flat().0).set(body.flat().1);
            continue;
        }
        entity.set(body.position());
        if workload != Workload::Seven || body.moves() {
            entity.set(body.velocity());
        }
        if workload == Workload::Seven {
            entity.set(Sprite::default());
            body.steers().then(|| entity.set(body.timer()));
            body.fights()
                .then(|| entity.set(body.health()).set(body.damage()));
        }
        for (bit, &tag) in tags.iter().enumerate() {
            if workload == Workload::Archetypes && (body.0 % ARCHETYPES) >> bit & 1 == 1 {
                entity.add(tag);
            }
        }
    }
    for n in (0..count).filter(|_| workload == Workload::Lookup) {
        all[n].set(Target(all[Body(n).target(count)].id()));
    }
}

fn restructure(world: &World, count: usize) {
    let all = world
        .query::<()>()
        .with(Position::id())
        .set_cached()
        .build();
    let mut phases = (0..4).cycle();
    world
        .system::<()>()
        .immediate(true)
        .run(move |it| match phases.next() {
            Some(0) => {
                let positions: Vec<_> = (0..count).map(|n| Body(n).position()).collect();
                let velocities: Vec<_> = (0..count).map(|n| Body(n).velocity()).collect();
                let world = it.real_world();
                world.defer_suspend();
                world
                    .entity_bulk(count as u32)
                    .set(&positions)
                    .set(&velocities)
                    .build();
                world.defer_resume();
            }
            Some(1) => all
                .iter_stage(it.world())
                .each_entity(|e, ()| _ = e.set(Body(0).health())),
            Some(2) => all
                .iter_stage(it.world())
                .each_entity(|e, ()| _ = e.remove(Health::id())),
            _ => all.iter_stage(it.world()).each_entity(|e, ()| e.destruct()),
        });
}

impl Flecs {
    pub fn new(setting: &Setting) -> Self {
        let (world, canvas) = (World::new(), Rc::new(RefCell::new(Canvas::default())));
        macro_rules! register { ($($type:ident)*) => { $(world.component::<$type>();)* }; }
        register!(Position Velocity Position2d Velocity2d Timer Health Damage Sprite Weapon Shot Score Target);
        with_counters!(register);
        if !matches!(setting.workload, Workload::Structure | Workload::Mixed) {
            populate(&world, setting);
        }
        let is_parallel = setting.threads > 1;
        if is_parallel {
            world.set_threads(setting.threads as i32);
        }
        macro_rules! system {
            ($terms:ty, $each:expr) => {
                if is_parallel {
                    world.system::<$terms>().par_each($each);
                } else {
                    world.system::<$terms>().each($each);
                }
            };
        }
        if matches!(
            setting.workload,
            Workload::Move | Workload::Archetypes | Workload::Seven
        ) {
            system!((&mut Position, &Velocity), |(p, v)| advance(p, v));
        }
        match setting.workload {
            Workload::Move | Workload::Archetypes => {}
            Workload::Move2d => system!((&mut Position2d, &Velocity2d), |(p, v)| advance2d(p, v)),
            Workload::Mixed => mixed::flecs::set_up(&world, canvas.clone(), setting.count),
            Workload::Seven => {
                system!(&mut Timer, count_time);
                system!((&Position, &mut Velocity, &mut Timer), |(p, v, t)| steer(
                    p, v, t
                ));
                system!(&mut Health, live);
                system!((&mut Health, &Damage), |(h, d)| hurt(h, d));
                system!((&mut Sprite, &Health), |(s, h)| dress(s, h));
                add_drawing(&world, canvas.clone());
            }
            Workload::Structure => restructure(&world, setting.count),
            Workload::Lookup => {
                let positions = Lookup::<Position>::new(&world);
                let look = move |(v, target): (&mut Velocity, &Target)| {
                    v.x += positions.get(target.0).map_or(0.0, |p| p.x);
                };
                system!((&mut Velocity, &Target), look);
            }
            Workload::Counters => {
                for step in 1..=5 {
                    macro_rules! add { ($($counter:ident)*) => {
                        $(system!(&mut $counter, move |c| c.n += step as f32);)*
                    }; }
                    with_counters!(add);
                }
            }
        }
        Self(world, canvas)
    }
}

impl Engine for Flecs {
    fn tick(&mut self) {
        self.0.progress_time(DT);
    }

    fn sum(&mut self) -> u64 {
        let mut sum = self.1.borrow().sum();
        macro_rules! add { ($($type:ident)*) => {
            $(self.0.new_query::<&$type>().each(|value| sum += sum_of(value));)*
        }; }
        add!(Position Velocity Position2d Velocity2d Timer Health Damage Sprite Weapon Shot Score);
        with_counters!(add);
        sum
    }
}
