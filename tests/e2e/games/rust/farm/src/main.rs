//! The code of docs/rust.md.

#![forbid(unsafe_code)]

use holm::prelude::*;

#[enumeration]
#[repr(u8)]
enum Crop {
    Wheat,
    Barley,
}

#[derive(Component, Clone, Copy, Default)]
#[holm(attribute = "inspected")]
#[repr(C)]
struct Plant {
    crop: Crop,
    #[holm(formerly = "height")]
    growth: f32,
}

#[derive(Component, Clone, Copy)]
struct Watered;

#[derive(Resource, Clone, Copy)]
#[repr(C)]
struct Barn {
    locked: Bool,
    sheaves: List<Crop>,
}

#[derive(Event, Clone, Copy)]
#[repr(C)]
struct Ripe {
    plant: Entity,
    crop: Crop,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
struct Sheaves {
    count: u32,
}

#[derive(Options, Clone, Copy)]
#[repr(C)]
struct Weather {
    frost: f64,
}

#[system(stage = "movement")]
fn grow(ctx: &Context, mut plants: Query<(Entity, &mut Plant, Option<&Watered>)>) {
    let (dt, seeds) = (ctx.dt(), ctx.rng().forks());
    plants.par_each(|(entity, plant, watered)| {
        let luck = seeds.fork(entity).between(0.8, 1.2);
        plant.growth += luck * dt * if watered.is_some() { 2.0 } else { 1.0 };
    });
}

#[system(every = 0.5, when = is(|barn: &Barn| &barn.locked, [false]))]
fn ripen(plants: Query<(Entity, &Plant)>, mut ripe: Writer<Ripe>) {
    for (entity, plant) in &plants {
        if plant.growth >= 1.0 {
            ripe.send(Ripe { plant: entity, crop: plant.crop });
        }
    }
}

#[system]
fn reap(ripe: &Ripe, mut barn: ResMut<Barn>, mut commands: Commands) {
    barn.sheaves.push(ripe.crop);
    commands.despawn(ripe.plant);
}

#[system(manual)]
fn stock(barn: Res<Barn>) -> Sheaves {
    Sheaves { count: barn.sheaves.len() as u32 }
}

#[system(manual)]
fn sell(order: &Sheaves, ctx: &Context, mut barn: ResMut<Barn>) {
    let Some(left) = barn.sheaves.len().checked_sub(order.count as usize) else {
        ctx.refuse("not enough sheaves")
    };
    barn.sheaves.edit(|sheaves| sheaves.truncate(left));
}

#[system(every = 10)]
fn market(stock: Ask<stock>, mut commands: Commands) -> Result<(), holm::NoAnswer> {
    commands.transact(Transaction::new().call::<sell>(stock.one(())?));
    Ok(())
}

#[derive(Default)]
struct Diary(String);

#[hook(save)]
fn save(diary: Private<Diary>) -> String {
    diary.0.clone()
}

#[hook(load)]
fn load(state: &str, mut diary: Private<Diary>) {
    diary.0 = state.into();
}

#[setup]
fn winter(plugin: &mut Plugin) {
    let frost = holm::options::<Weather>().frost;
    for component in plugin.components_with("inspected") {
        let options = SystemOptions::new().query(Terms::new().write(&component.name));
        let name = format!("frost-{}", component.name.replace('.', "-"));
        plugin.system(&name, options, move |all: UntypedQuery| {
            for row in all.iter() {
                let growth = row.value(0).field("growth");
                growth.set_number(growth.as_number() - frost);
            }
        });
    }
}

holm::main!();

#[cfg(test)]
mod tests {
    use holm::testing::TestGame;

    use super::*;

    #[test]
    fn a_ripe_plant_goes_to_the_barn() {
        let mut game = TestGame::new(&["ripen", "reap"]);
        let plant = game.spawn(Plant { crop: Crop::Barley, growth: 1.0 });
        game.step(30);
        assert!(!game.alive(plant));
        assert_eq!(game.resource::<Barn>().sheaves.to_vec(), [Crop::Barley]);
    }

    #[test]
    fn water_speeds_growth() {
        let mut game = TestGame::new(&["grow"]);
        let plants = [game.spawn(Plant::default()), game.spawn((Plant::default(), Watered))];
        game.step(60);
        let [dry, wet] = plants.map(|plant| game.get::<Plant>(plant).unwrap().growth);
        assert!((0.8..1.2).contains(&dry) && (1.6..2.4).contains(&wet), "{dry} {wet}");
    }

    #[test]
    fn a_locked_barn_takes_nothing() {
        let mut game = TestGame::new(&["ripen"]);
        let plant = game.spawn(Plant { crop: Crop::Wheat, growth: 1.0 });
        game.set(Barn { locked: Bool::TRUE, sheaves: List::default() });
        game.step(30);
        assert!(game.events::<Ripe>().is_empty());
        game.set(Barn { locked: Bool::FALSE, sheaves: List::default() });
        game.step(30);
        assert_eq!(game.events::<Ripe>().iter().map(|one| one.plant).collect::<Vec<_>>(), [plant]);
    }

    #[test]
    fn the_market_takes_what_there_is() {
        let mut game = TestGame::new(&["market"]);
        game.set(Barn { locked: Bool::FALSE, sheaves: [Crop::Wheat; 3].into() });
        let refusal = game.call::<sell>(Sheaves { count: 4 }).unwrap_err();
        assert_eq!(refusal.to_string(), "not enough sheaves");
        game.call::<sell>(Sheaves { count: 1 }).unwrap();
        assert_eq!(game.call::<stock>(()).unwrap().count, 2);
        game.step(600);
        assert_eq!(game.call::<stock>(()).unwrap().count, 0);
    }

    #[test]
    fn frost_follows_the_options() {
        let mut game = TestGame::with_options(&["frost-farm-Plant"], Weather { frost: 0.25 });
        let plant = game.spawn(Plant::default());
        game.step(2);
        assert_eq!(game.get::<Plant>(plant).unwrap().growth, -0.5);
    }

    #[test]
    #[should_panic(expected = "did you mean \"farm.grow\"?")]
    fn an_unknown_system_is_named() {
        TestGame::new(&["gorw"]);
    }
}
