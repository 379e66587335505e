//! A pipeline of systems, with cached queries.

use std::cell::RefCell;
use std::rc::Rc;

use flecs_ecs::prelude::*;
use flecs_ecs::sys;

use crate::rules::{Timer, *};
use crate::{Engine, Setting, Workload, with_counters};

#[derive(Component)]
struct Target(Entity);

pub struct Flecs(World, Rc<RefCell<Canvas>>);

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
        if workload == Workload::Crowd {
            macro_rules! add { ($($counter:ident)*) => { $(entity.set($counter::default());)* }; }
            with_counters!(add);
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
    world.system::<()>().run(move |it| match phases.next() {
        Some(0) => (0..count).for_each(|n| {
            it.world()
                .entity()
                .set(Body(n).position())
                .set(Body(n).velocity());
        }),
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
        register!(Position Velocity Timer Health Damage Sprite Target);
        with_counters!(register);
        if setting.workload != Workload::Structure {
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
            Workload::Seven => {
                system!(&mut Timer, count_time);
                system!((&Position, &mut Velocity, &mut Timer), |(p, v, t)| steer(
                    p, v, t
                ));
                system!(&mut Health, live);
                system!((&mut Health, &Damage), |(h, d)| hurt(h, d));
                system!((&mut Sprite, &Health), |(s, h)| dress(s, h));
                let (all, canvas) = (
                    world.query::<(&Position, &Sprite)>().set_cached().build(),
                    canvas.clone(),
                );
                world.system::<()>().run(move |it| {
                    let canvas = &mut canvas.borrow_mut().0[..];
                    canvas.fill(0);
                    all.iter_stage(it.world()).each(|(p, s)| draw(canvas, p, s));
                });
            }
            Workload::Structure => restructure(&world, setting.count),
            Workload::Lookup => {
                let id = *world.component::<Position>().id();
                // The crate's own `get` crashes with these features, so this calls the C library.
                let look = move |e: EntityView, (v, target): (&mut Velocity, &Target)| {
                    // SAFETY: the target is alive, and no system writes its position meanwhile.
                    let found = unsafe {
                        sys::ecs_get_id(e.world_ptr(), *target.0, id)
                            .cast::<Position>()
                            .as_ref()
                    };
                    v.x += found.map_or(0.0, |p| p.x);
                };
                let mut system = world.system::<(&mut Velocity, &Target)>();
                if is_parallel {
                    system.par_each_entity(look)
                } else {
                    system.each_entity(look)
                };
            }
            Workload::Crowd => {
                for wave in 1..=5 {
                    macro_rules! add { ($($counter:ident)*) => {
                        $(system!(&mut $counter, move |c| c.n += wave as f32);)*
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
        add!(Position Velocity Timer Health Damage Sprite);
        with_counters!(add);
        sum
    }
}
