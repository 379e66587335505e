//! Rapier alone, for tests/benchmarks/physics. Its input is a line with the number of boxes and a
//! line with the position of each. For each further line it steps once, and prints the seconds.

use std::time::Instant;

use rapier3d::prelude::*;

fn main() {
    let mut lines = std::io::stdin().lines().map(|line| line.expect("the input is text"));
    let count: usize =
        lines.next().and_then(|line| line.parse().ok()).expect("a count comes first");
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -9.8, 0.0);
    let ground = ColliderBuilder::cuboid(500.0, 0.5, 500.0).translation(Vector::NEG_Y / 2.0);
    world.insert_collider(ground.friction(0.49), None);
    for line in lines.by_ref().take(count) {
        let numbers: Vec<f32> =
            line.split(' ').map(|word| word.parse().expect("a number")).collect();
        let body = RigidBodyBuilder::dynamic().translation(Vector::from_slice(&numbers));
        let shape = ColliderBuilder::cuboid(0.5, 0.5, 0.5).friction(0.49);
        world.insert(body.linear_damping(0.0513).angular_damping(0.0513), shape);
    }
    for _ in lines {
        let begun = Instant::now();
        world.step();
        println!("{} {}", begun.elapsed().as_secs_f64(), world.islands.num_active_bodies());
    }
}
