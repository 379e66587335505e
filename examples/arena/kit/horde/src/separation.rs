//! Finds how overlapping discs push each other apart, in time that grows with their number.

const CELL: f32 = 1.5;
const SIDE: usize = 64;
/// A dense cell would otherwise cost the square of its size.
const MAX_PER_CELL: usize = 10;
const LANES: usize = 4;

#[derive(Clone, Copy)]
pub struct Disc {
    pub at: [f32; 2],
    pub radius: f32,
}

fn cell_of(at: [f32; 2]) -> [i32; 2] {
    at.map(|part| (part / CELL).floor() as i32)
}

/// The grid wraps around, so it serves a ground of any size.
fn index_of(cell: [i32; 2]) -> usize {
    let [x, z] = cell.map(|part| part as usize % SIDE);
    x * SIDE + z
}

/// How far `disc` must move to be clear of `other`.
pub fn push_out(disc: Disc, other: Disc) -> [f32; 2] {
    let [x, z] = [disc.at[0] - other.at[0], disc.at[1] - other.at[1]];
    let (square, touch) = (x * x + z * z, disc.radius + other.radius);
    if square >= touch * touch || square == 0.0 {
        return [0.0; 2];
    }
    let part = touch / square.sqrt() - 1.0;
    [x * part, z * part]
}

/// Discs side by side, so that the processor works on all of them at once.
#[derive(Clone, Copy)]
struct Pack {
    x: [f32; LANES],
    z: [f32; LANES],
    radius: [f32; LANES],
}

#[derive(Clone, Default)]
struct Cell {
    packs: Vec<Pack>,
    count: usize,
}

impl Cell {
    fn push(&mut self, disc: Disc) {
        let lane = self.count % LANES;
        if lane == 0 {
            // An unused lane is too far away to touch anything.
            self.packs.push(Pack {
                x: [1e9; LANES],
                z: [1e9; LANES],
                radius: [0.0; LANES],
            });
        }
        let pack = &mut self.packs[self.count / LANES];
        ([pack.x[lane], pack.z[lane]], pack.radius[lane]) = (disc.at, disc.radius);
        self.count += 1;
    }

    /// Adds the disc's share of each push out of these. It has no branch, which would be a guess.
    fn add_pushes(&self, disc: Disc, sums: &mut [[f32; LANES]; 2]) {
        for pack in &self.packs {
            for lane in 0..LANES {
                let [x, z] = [disc.at[0] - pack.x[lane], disc.at[1] - pack.z[lane]];
                let (distance, other) = ((x * x + z * z).sqrt(), pack.radius[lane]);
                let overlap = disc.radius + other - distance;
                let part =
                    overlap * other.powi(2) / (distance * (disc.radius.powi(2) + other.powi(2)));
                let part = if overlap * distance > 0.0 { part } else { 0.0 };
                sums[0][lane] += x * part;
                sums[1][lane] += z * part;
            }
        }
    }
}

/// For each disc, its share of the pushes out of its neighbours. The smaller gives way more.
pub fn pushes(discs: &[Disc]) -> Vec<[f32; 2]> {
    let mut cells = vec![Cell::default(); SIDE * SIDE];
    let mut large = Cell::default();
    for &disc in discs {
        let cell = &mut cells[index_of(cell_of(disc.at))];
        if disc.radius > CELL {
            large.push(disc);
        } else if cell.count < MAX_PER_CELL {
            cell.push(disc);
        }
    }
    let push_on = |&disc: &Disc| {
        let [x, z] = cell_of(disc.at);
        let mut sums = [[0.0; LANES]; 2];
        for n in 0..9 {
            cells[index_of([x + n / 3 - 1, z + n % 3 - 1])].add_pushes(disc, &mut sums);
        }
        large.add_pushes(disc, &mut sums);
        sums.map(|lanes| lanes.iter().sum())
    };
    discs.iter().map(push_on).collect()
}
