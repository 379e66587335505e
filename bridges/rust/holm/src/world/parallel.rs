//! The threads of `par_each`, which start at its first use.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::matches::{Matches, Stretch};
use crate::data::heap::{InPhase, Phase};
use crate::process::crash::give_thread_a_signal_stack;

/// Several shares for each thread even out rows that differ in cost.
const SHARES_PER_THREAD: usize = 8;

static THREADS: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The calling thread works too.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .num_threads((*THREADS - 1).max(1))
        .stack_size(8 << 20)
        .start_handler(|_| give_thread_a_signal_stack())
        .build()
        .expect("par_each cannot start its threads")
});

/// Calls `work` for shares of the matches. Each row is in exactly one.
pub fn share_out(matches: &Matches, work: &(dyn Fn(&[Stretch]) + Sync)) {
    let share = matches.rows.div_ceil(*THREADS * SHARES_PER_THREAD);
    let mut pieces = Vec::new();
    let mut ends = vec![0];
    let mut room = share;
    for &(mut stretch) in &matches.stretches {
        while stretch.rows > 0 {
            let rows = stretch.rows.min(room);
            pieces.push(Stretch { rows, ..stretch });
            (stretch.first, stretch.rows, room) =
                (stretch.first + rows, stretch.rows - rows, room - rows);
            if room == 0 {
                ends.push(pieces.len());
                room = share;
            }
        }
    }
    ends.push(pieces.len());

    let next = AtomicUsize::new(1);
    let take_shares = || {
        let _phase = InPhase::enter(Phase::Run);
        loop {
            let share = next.fetch_add(1, Relaxed);
            let Some(&end) = ends.get(share) else { return };
            work(&pieces[ends[share - 1]..end]);
        }
    };
    POOL.in_place_scope(|scope| {
        for _ in 1..matches.rows.min(*THREADS) {
            scope.spawn(|_| take_shares());
        }
        take_shares();
    });
}
