//! The threads of `par_each`, which start at its first use.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::matches::{Matches, RowRange};
use crate::data::heap::{Phase, PhaseGuard};
use crate::process::crash::install_signal_stack;

/// Several tasks for each thread even out rows that differ in cost.
const TASKS_PER_THREAD: usize = 8;

static THREADS: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The calling thread works too.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .num_threads((*THREADS - 1).max(1))
        .stack_size(8 << 20)
        .start_handler(|_| install_signal_stack())
        .build()
        .expect("par_each cannot start its threads")
});

/// Calls `work` for each task, a part of the matches. Each row is in exactly one.
pub fn run_in_parallel(matches: &Matches, work: &(dyn Fn(&[RowRange]) + Sync)) {
    let task_rows = matches.rows.div_ceil(*THREADS * TASKS_PER_THREAD);
    let mut pieces = Vec::new();
    let mut ends = vec![0];
    let mut remaining = task_rows;
    for &(mut range) in &matches.ranges {
        while range.rows > 0 {
            let rows = range.rows.min(remaining);
            pieces.push(RowRange { rows, ..range });
            (range.first, range.rows, remaining) =
                (range.first + rows, range.rows - rows, remaining - rows);
            if remaining == 0 {
                ends.push(pieces.len());
                remaining = task_rows;
            }
        }
    }
    ends.push(pieces.len());

    let next = AtomicUsize::new(1);
    let run_tasks = || {
        let _phase = PhaseGuard::enter(Phase::Run);
        loop {
            let task = next.fetch_add(1, Relaxed);
            let Some(&end) = ends.get(task) else { return };
            work(&pieces[ends[task - 1]..end]);
        }
    };
    POOL.in_place_scope(|scope| {
        for _ in 1..matches.rows.min(*THREADS) {
            scope.spawn(|_| run_tasks());
        }
        run_tasks();
    });
}
