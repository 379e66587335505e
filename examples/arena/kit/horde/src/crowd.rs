//! Finds how overlapping discs push each other apart, in time that grows with their number.

const CELL: f32 = 1.5;
const SIDE: usize = 64;
/// A crush would otherwise cost the square of its size.
const MOST_FROM_A_CELL: usize = 10;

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
pub fn escape(disc: Disc, other: Disc) -> [f32; 2] {
    let [x, z] = [disc.at[0] - other.at[0], disc.at[1] - other.at[1]];
    let (square, touch) = (x * x + z * z, disc.radius + other.radius);
    if square >= touch * touch || square == 0.0 {
        return [0.0; 2];
    }
    let part = touch / square.sqrt() - 1.0;
    [x * part, z * part]
}

/// For each disc, its share of the escapes from its neighbours. The smaller gives way more.
pub fn pushes(discs: &[Disc]) -> Vec<[f32; 2]> {
    let mut cells = vec![Vec::new(); SIDE * SIDE];
    let mut giants = Vec::new();
    for &disc in discs {
        let cell = &mut cells[cell_of(disc.at, [0, 0])];
        if disc.radius > CELL {
            giants.push(disc);
        } else if cell.len() < MOST_FROM_A_CELL {
            cell.push(disc);
        }
    }
    let push_on = |&disc: &Disc| {
        let near = (0..9).flat_map(|n| &cells[cell_of(disc.at, [n / 3 - 1, n % 3 - 1])]);
        near.chain(&giants).fold([0.0; 2], |sum, &other| {
            let share = other.radius.powi(2) / (disc.radius.powi(2) + other.radius.powi(2));
            let way = escape(disc, other);
            [sum[0] + way[0] * share, sum[1] + way[1] * share]
        })
    };
    discs.iter().map(push_on).collect()
}
