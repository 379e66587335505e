//! Finds how overlapping discs push each other apart, in time that grows with their number.

const CELL: f32 = 1.5;
const SIDE: usize = 64;
/// A dense cell would otherwise cost the square of its size.
const MAX_PER_CELL: usize = 10;

#[derive(Clone, Copy)]
pub struct Disc {
    pub at: [f32; 2],
    pub radius: f32,
}

/// The grid wraps around, so it serves a ground of any size.
fn cell_of(at: [f32; 2], step: [i32; 2]) -> usize {
    let wrap = |axis: usize| ((at[axis] / CELL).floor() as i32 + step[axis]) as usize % SIDE;
    wrap(0) * SIDE + wrap(1)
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

/// For each disc, its share of the pushes out of its neighbours. The smaller gives way more.
pub fn pushes(discs: &[Disc]) -> Vec<[f32; 2]> {
    let mut cells = vec![Vec::new(); SIDE * SIDE];
    let mut large = Vec::new();
    for &disc in discs {
        let cell = &mut cells[cell_of(disc.at, [0, 0])];
        if disc.radius > CELL {
            large.push(disc);
        } else if cell.len() < MAX_PER_CELL {
            cell.push(disc);
        }
    }
    let push_on = |&disc: &Disc| {
        let near = (0..9).flat_map(|n| &cells[cell_of(disc.at, [n / 3 - 1, n % 3 - 1])]);
        near.chain(&large).fold([0.0; 2], |sum, &other| {
            let share = other.radius.powi(2) / (disc.radius.powi(2) + other.radius.powi(2));
            let push = push_out(disc, other);
            [sum[0] + push[0] * share, sum[1] + push[1] * share]
        })
    };
    discs.iter().map(push_on).collect()
}
