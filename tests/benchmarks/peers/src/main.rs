//! peers ENGINE WORKLOAD ENTITIES THREADS plays a workload of ../workloads. It answers the line
//! "tick" with the seconds that one took, and "sum" with the world's checksum.

mod bevy;
mod flecs;
mod mixed;
mod rules;

use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Workload {
    Move,
    Move2d,
    Seven,
    Structure,
    Archetypes,
    Lookup,
    Counters,
    Mixed,
}

struct Setting {
    workload: Workload,
    count: usize,
    threads: usize,
}

trait Engine {
    fn tick(&mut self);
    fn sum(&mut self) -> u64;
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, engine, workload, count, threads] = &arguments[..] else {
        panic!("usage: peers ENGINE WORKLOAD ENTITIES THREADS");
    };
    let workload = match workload.as_str() {
        "move" => Workload::Move,
        "move2d" => Workload::Move2d,
        "seven" => Workload::Seven,
        "structure" => Workload::Structure,
        "archetypes" => Workload::Archetypes,
        "lookup" => Workload::Lookup,
        "counters" => Workload::Counters,
        "mixed" => Workload::Mixed,
        other => panic!("no workload {other}"),
    };
    let [count, threads] = [count, threads].map(|text| text.parse().expect("a number"));
    let setting = Setting {
        workload,
        count,
        threads,
    };
    let mut engine: Box<dyn Engine> = match engine.as_str() {
        "bevy" => Box::new(bevy::Bevy::new(&setting)),
        "flecs" => Box::new(flecs::Flecs::new(&setting)),
        other => panic!("no engine {other}"),
    };
    for line in std::io::stdin().lines() {
        if line.expect("a line") == "sum" {
            println!("{}", engine.sum());
        } else {
            let began = Instant::now();
            engine.tick();
            println!("{}", began.elapsed().as_secs_f64());
        }
    }
}
