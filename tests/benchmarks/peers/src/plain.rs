//! Loops over vectors, on one thread.

use std::iter::zip;

use crate::rules::*;
use crate::{Engine, Setting, Workload};

/// A component that its entities lack is empty.
#[derive(Default)]
struct Table {
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    timers: Vec<Timer>,
    healths: Vec<Health>,
    damages: Vec<Damage>,
    sprites: Vec<Sprite>,
}

impl Table {
    fn add_movers(&mut self, bodies: impl Iterator<Item = usize> + Clone) {
        self.positions
            .extend(bodies.clone().map(|n| Body(n).position()));
        self.velocities.extend(bodies.map(|n| Body(n).velocity()));
    }

    fn add_actor(&mut self, body: &Body) {
        self.positions.push(body.position());
        self.sprites.push(Sprite::default());
        self.velocities
            .extend(body.moves().then(|| body.velocity()));
        self.timers.extend(body.steers().then(|| body.timer()));
        self.healths.extend(body.fights().then(|| body.health()));
        self.damages.extend(body.fights().then(|| body.damage()));
    }

    fn advance(&mut self) {
        zip(&mut self.positions, &self.velocities).for_each(|(p, v)| advance(p, v));
    }
}

pub struct Plain {
    workload: Workload,
    count: usize,
    ticks: usize,
    tables: Vec<Table>,
    targets: Vec<usize>,
    counters: Vec<Vec<f32>>,
    canvas: Canvas,
}

impl Plain {
    pub fn new(
        &Setting {
            workload, count, ..
        }: &Setting,
    ) -> Self {
        let kinds = match workload {
            Workload::Seven => 4,
            Workload::Archetypes => ARCHETYPES,
            _ => 1,
        };
        let mut tables: Vec<Table> = (0..kinds).map(|_| Table::default()).collect();
        for (kind, table) in tables.iter_mut().enumerate() {
            let bodies = (kind..count).step_by(kinds);
            match workload {
                Workload::Seven => bodies.for_each(|n| table.add_actor(&Body(n))),
                Workload::Structure | Workload::Crowd => {}
                _ => table.add_movers(bodies),
            }
        }
        let lookups = if workload == Workload::Lookup {
            count
        } else {
            0
        };
        let targets = (0..lookups).map(|n| Body(n).target(count)).collect();
        let counters = if workload == Workload::Crowd {
            vec![vec![0.0; count]; 20]
        } else {
            vec![]
        };
        Self {
            workload,
            count,
            ticks: 0,
            tables,
            targets,
            counters,
            canvas: Canvas::default(),
        }
    }

    fn seven(&mut self) {
        let systems: [fn(&mut Table, &mut Canvas); 7] = [
            |t, _| t.advance(),
            |t, _| t.timers.iter_mut().for_each(count_time),
            |t, _| {
                zip(&t.positions, zip(&mut t.velocities, &mut t.timers))
                    .for_each(|(p, (v, t))| steer(p, v, t))
            },
            |t, _| t.healths.iter_mut().for_each(live),
            |t, _| zip(&mut t.healths, &t.damages).for_each(|(h, d)| hurt(h, d)),
            |t, _| zip(&mut t.sprites, &t.healths).for_each(|(s, h)| dress(s, h)),
            |t, canvas| zip(&t.positions, &t.sprites).for_each(|(p, s)| draw(&mut canvas.0, p, s)),
        ];
        self.canvas.0.fill(0);
        for system in systems {
            self.tables
                .iter_mut()
                .for_each(|table| system(table, &mut self.canvas));
        }
    }
}

impl Engine for Plain {
    fn tick(&mut self) {
        let first = &mut self.tables[0];
        match self.workload {
            Workload::Move | Workload::Archetypes => {
                self.tables.iter_mut().for_each(Table::advance)
            }
            Workload::Seven => self.seven(),
            Workload::Structure => match self.ticks % 4 {
                0 => first.add_movers(0..self.count),
                1 => first.healths.resize(self.count, Body(0).health()),
                2 => first.healths.clear(),
                _ => {
                    first.positions.clear();
                    first.velocities.clear();
                }
            },
            Workload::Lookup => zip(&mut first.velocities, &self.targets)
                .for_each(|(v, &n)| v.x += first.positions[n].x),
            Workload::Crowd => {
                for wave in 1..=5 {
                    self.counters
                        .iter_mut()
                        .flatten()
                        .for_each(|n| *n += wave as f32);
                }
            }
        }
        self.ticks += 1;
    }

    fn sum(&mut self) -> u64 {
        fn all<T: Copy>(values: &[T]) -> u64 {
            values.iter().map(sum_of).sum()
        }
        let of_table = |t: &Table| {
            all(&t.positions)
                + all(&t.velocities)
                + all(&t.timers)
                + all(&t.healths)
                + all(&t.damages)
                + all(&t.sprites)
        };
        self.tables.iter().map(of_table).sum::<u64>()
            + self.counters.iter().map(|each| all(each)).sum::<u64>()
            + self.canvas.sum()
    }
}
