use holm::prelude::*;

#[derive(Component, Clone, Copy)]
#[repr(C)]
struct Walker {
    distance: f32,
    speed: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            distance: 0.0,
            speed: 1.0,
        }
    }
}

/// Runs once in each new world.
#[hook(start)]
fn set_out(mut commands: Commands) {
    commands.spawn((Walker::default(),));
    println!("a walker sets out");
}

/// Runs in every tick. Its parameters say what it may read and write.
#[system(stage = "movement")]
fn walk(ctx: &Context, mut walkers: Query<&mut Walker>) {
    for walker in &mut walkers {
        walker.distance += walker.speed * ctx.dt();
    }
}

holm::main!();

/// `holm test` runs these.
#[cfg(test)]
mod tests {
    use super::Walker;
    use holm::testing::TestGame;

    #[test]
    fn a_walker_goes_further_at_a_higher_speed() {
        let mut game = TestGame::new(&["walk"]);
        let distance = 0.0;
        let [slow, fast] = [1.0, 2.0].map(|speed| game.spawn((Walker { distance, speed },)));
        game.step(10);
        let mut walked = |walker| game.get::<Walker>(walker).unwrap().distance;
        assert!(walked(fast) > walked(slow));
    }
}
