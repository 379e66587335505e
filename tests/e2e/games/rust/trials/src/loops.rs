//! `#[system]` rewrites loops over queries, which must change nothing but their speed.

use holm::prelude::*;

use crate::{Count, Number, Odd, Words, words};

/// The same body with the attribute, and without it.
macro_rules! twice {
    ($system:ident, $plain:ident, |$all:ident, $limit:ident| $body:block) => {
        #[system(manual)]
        fn $system(order: &Count, $all: Query<&Number>) -> Words {
            let $limit = order.count;
            words($body)
        }

        fn $plain($all: Vec<&Number>, $limit: u32) -> String $body
    };
}

twice!(walk, walk_plainly, |all, limit| {
    let mut seen = Vec::new();
    for number in &all {
        if number.value == limit {
            break;
        }
        seen.push(number.value);
    }
    'outer: for first in all.iter() {
        for &Number { value } in all.iter().map(|number| -> &Number { number }) {
            seen.push(value);
        }
        for second in &all {
            match (first.value + second.value + limit) % 11 {
                0 => continue,
                1 => continue 'outer,
                2 => break,
                3 if first.value > limit => break 'outer,
                _ => seen.push(second.value),
            }
        }
        seen.push(first.value);
    }
    let once = String::from("moved");
    let mut taken = String::new();
    for row in &all {
        if row.value > limit {
            taken = once;
            break;
        }
    }
    let all = [7, 8];
    for rows in all {
        seen.push(rows);
    }
    format!("{seen:?} {taken}")
});

#[system(manual)]
fn walk_as_a_vector(order: &Count, all: Query<&Number>) -> Words {
    words(walk_plainly(all.iter().collect(), order.count))
}

/// Each way of writing adds another power of ten.
#[system(manual)]
fn add_in_every_way(
    mut even: Query<&mut Number, Without<Odd>>,
    odd: Query<&mut Number, With<Odd>>,
) {
    for number in &mut even {
        number.value += 1;
    }
    even.par_each(|number| number.value += 10);
    even.chunks_mut().flatten().for_each(|number| number.value += 100);
    let rows = even.len();
    let mut begun = even.iter_mut();
    begun.by_ref().take(3).for_each(|number| number.value += 1000);
    assert_eq!(begun.len(), rows.saturating_sub(3));
    begun.for_each(|number| number.value += 1000);
    for number in odd {
        number.value += 1111;
    }
}

#[system(manual)]
fn total(all: Query<&Number>) -> Words {
    words(all.iter().map(|number| u64::from(number.value)).sum::<u64>().to_string())
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
struct Pair {
    both: [Entity; 2],
}

#[system(manual)]
fn exchange(pair: &Pair, ctx: &Context, mut all: Query<&mut Number>) {
    let Some([first, second]) = all.get_disjoint_mut(pair.both) else { ctx.refuse("no pair") };
    std::mem::swap(first, second);
}

/// Its question is answered in this process, while it has the numbers borrowed.
#[system(manual)]
fn count_up(mut all: Query<&mut Number>, total: Ask<total>) -> Words {
    let mut totals = Vec::new();
    for number in &mut all {
        number.value += 1;
        totals.push(total.one(()).unwrap().text);
        number.value += 1;
    }
    words(format!("{totals:?}"))
}
