use holm::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Mine;

macro_rules! visit {
    ($system:ident, $start:ident, $dep:ident) => {
        #[hook(start)]
        fn $start(mut commands: Commands) {
            use deps::$dep::{Everything, Frozen};
            commands.spawn((Everything::default(), Frozen::default(), Mine));
        }

        #[system]
        fn $system(
            mut mine: Query<(Entity, &mut deps::$dep::Everything), With<Mine>>,
            mut bank: ResMut<deps::$dep::Bank>,
            mut pings: Writer<deps::$dep::Ping>,
            twice: Ask<deps::$dep::twice>,
        ) {
            use deps::$dep::{Amount, Label, Mood, Ping};
            for (entity, all) in &mut mine {
                all.flag = (!*all.flag).into();
                all.tiny += 1;
                all.small += 1;
                all.medium += 1;
                all.large += 1;
                all.byte += 1;
                all.word += 1;
                all.dword += 1;
                all.qword += 1;
                all.single *= 2.0;
                all.wide += 1.0;
                all.mood = Mood::asleep;
                all.other = entity;
                all.grid[2] += 1;
                all.at.y += 1.0;
                all.corners[1].x += 1.0;
                all.numbers.push(all.numbers.len() as i32);
                all.words.push(all.text);
                all.labels.push(Label {
                    weight: 7,
                    name: all.text,
                });
                all.text = format!("{}ß", all.text).into();
            }
            bank.coins += twice.one(Amount { coins: 1000 }).unwrap().coins;
            pings.send(Ping {
                text: "rust".into(),
            });
        }
    };
}

visit!(cpp, start_cpp, from_cpp);
visit!(rust, start_rust, from_rust);
visit!(python, start_python, from_python);

holm::main!();
