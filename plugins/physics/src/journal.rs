//! Keeps the simulation in the world, so that a new process or an undone run changes nothing.
//!
//! The journal has a checkpoint, and the input of every tick since. It is a transient resource, so
//! it commits and rolls back with the run. Now and then a copy of the simulation is serialised on
//! another thread, and goes into the world over several ticks, as the draft of the next checkpoint.
//! That schedule counts work and not time, so that a repeated run writes the same.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::thread::JoinHandle;

use holm::prelude::*;
use serde::{Deserialize, Serialize};

use crate::geometry::models::Models;
use crate::simulation::{Input, Output, Simulation};
use crate::types::Plane;

/// Changes with the layout of anything that a Simulation or an Input holds.
const LAYOUT_VERSION: u32 = 2;

/// A checkpoint is due after this much work, and after that of so many ticks with all awake.
const LEAST_WORK: u64 = 12_000;
const TICKS_OF_WORK: u64 = 16;
/// The other thread has the time of so many such ticks, or else of so many idle ones.
const DRAFT_TICKS_OF_WORK: u64 = 3;
const DRAFT_TICKS: u32 = 60;
/// What a tick adds to the draft: for each unit of its own work, and at least.
const BYTES_FOR_WORK: usize = 1 << 10;
const LEAST_BYTES: usize = 128 << 10;

const LARGEST_BLOCK: usize = 16 << 20;
/// A list is replaced as a whole, so the part of the log that grows is kept short.
const LONGEST_TAIL: usize = 1 << 10;
/// It must fit in one run, beside the contacts.
const LARGEST_SAVE: usize = 200 << 20;

type Blocks = List<List<u8>>;

#[derive(Resource, Clone, Copy, Default)]
#[holm(name = "SimulationJournal", transient, attribute = "opaque")]
#[repr(C)]
pub struct Journal {
    format: u64,
    /// A digest of all that has happened to the simulation.
    stamp: u64,
    checkpoint: Blocks,
    log: Blocks,
    tail: List<u8>,
    /// Since the copy for the last draft was taken.
    work: u64,
    draft: Blocks,
    /// In ticks; 0 if there is no draft.
    draft_age: u32,
    /// The blocks of the log that the draft has taken in.
    draft_covers: u32,
}

/// A journal outside the world, as a save holds it.
#[derive(Serialize, Deserialize)]
pub struct SavedJournal {
    format: u64,
    pub tick: u64,
    stamp: u64,
    checkpoint: Vec<u8>,
    log: Vec<u8>,
}

enum Draft {
    Writing(JoinHandle<Vec<u8>>),
    Written(Vec<u8>),
}

/// A simulation, and how far it has come in a journal.
pub struct Journaled {
    simulation: Simulation,
    stamp: u64,
    draft: Option<Draft>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn format(plane: Plane) -> u64 {
    digest((LAYOUT_VERSION, rapier3d::VERSION, plane.0))
}

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("all of the simulation can be serialised")
}

fn append(blocks: &mut Blocks, bytes: &[u8]) {
    blocks.edit(|blocks| blocks.extend(bytes.chunks(LARGEST_BLOCK).map(List::from)));
}

fn join(blocks: &[List<u8>]) -> Vec<u8> {
    blocks.iter().map(List::to_vec).collect::<Vec<_>>().concat()
}

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.checkpoint.is_empty()
    }

    fn log_from(&self, block: usize) -> Vec<u8> {
        [join(&self.log.to_vec()[block..]), self.tail.to_vec()].concat()
    }

    fn record(&mut self, entry: &[u8], ends_block: bool) {
        let tail = [&self.tail.to_vec(), entry].concat();
        if ends_block || tail.len() > LONGEST_TAIL {
            append(&mut self.log, &tail);
            self.tail = List::default();
        } else {
            self.tail = tail.into();
        }
        self.stamp = digest((self.stamp, entry));
    }

    /// `None` if it is too large for a save.
    pub fn save(&self, tick: u64) -> Option<SavedJournal> {
        let size: usize = self.checkpoint.iter().chain(self.log).map(|block| block.len()).sum();
        (size <= LARGEST_SAVE).then(|| SavedJournal {
            format: self.format,
            tick,
            stamp: self.stamp,
            checkpoint: join(&self.checkpoint.to_vec()),
            log: self.log_from(0),
        })
    }
}

impl SavedJournal {
    pub fn journal(&self) -> Journal {
        // How much work its log stands for is not known, so a checkpoint is due.
        let work = u64::from(u32::MAX);
        let mut journal =
            Journal { format: self.format, stamp: self.stamp, work, ..Journal::default() };
        append(&mut journal.checkpoint, &self.checkpoint);
        append(&mut journal.log, &self.log);
        journal
    }
}

impl Journaled {
    /// Begins the journal anew.
    pub fn begin(simulation: Simulation, plane: Plane, journal: &mut Journal) -> Self {
        let bytes = to_bytes(&simulation);
        *journal = Journal { format: format(plane), stamp: digest(&bytes), ..Journal::default() };
        append(&mut journal.checkpoint, &bytes);
        Self { simulation, stamp: journal.stamp, draft: None }
    }

    /// `None` if the journal is empty, or is from another version or another plane.
    pub fn restore(journal: &Journal, plane: Plane, models: &mut Models) -> Option<Self> {
        if journal.format != format(plane) {
            return None;
        }
        let simulation = postcard::from_bytes(&join(&journal.checkpoint.to_vec())).ok()?;
        let mut restored = Self { simulation, stamp: journal.stamp, draft: None };
        let covered = journal.draft_covers as usize;
        restored.replay(&join(journal.log.to_vec().get(..covered)?), models)?;
        if journal.draft_age > 0 {
            restored.begin_draft();
        }
        restored.replay(&journal.log_from(covered), models)?;
        Some(restored)
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// False if a run of it was undone, or the world has become another.
    pub fn is_at(&self, journal: &Journal) -> bool {
        !journal.is_empty() && self.stamp == journal.stamp
    }

    pub fn step(&mut self, input: &Input, journal: &mut Journal, models: &mut Models) -> Output {
        let output = self.simulation.step(input, models);
        journal.work += output.work;
        let size = self.simulation.size();
        let is_due = journal.draft_age == 0 && journal.work >= LEAST_WORK.max(TICKS_OF_WORK * size);
        journal.record(&to_bytes(input), is_due);
        self.stamp = journal.stamp;
        if is_due {
            self.begin_draft();
            (journal.work, journal.draft_age, journal.draft_covers) =
                (0, 1, journal.log.len() as u32);
        } else if journal.draft_age > 0 {
            journal.draft_age += 1;
            if journal.work >= DRAFT_TICKS_OF_WORK * size || journal.draft_age > DRAFT_TICKS {
                let bytes =
                    (output.work as usize * BYTES_FOR_WORK).clamp(LEAST_BYTES, 4 * LARGEST_BLOCK);
                self.extend_draft(journal, bytes);
            }
        }
        output
    }

    fn replay(&mut self, mut log: &[u8], models: &mut Models) -> Option<()> {
        while !log.is_empty() {
            let input: Input;
            (input, log) = postcard::take_from_bytes(log).ok()?;
            self.simulation.step(&input, models);
        }
        Some(())
    }

    fn begin_draft(&mut self) {
        let copy = self.simulation.clone();
        self.draft = Some(Draft::Writing(std::thread::spawn(move || to_bytes(&copy))));
    }

    fn extend_draft(&mut self, journal: &mut Journal, most: usize) {
        let bytes = match self.draft.take().expect("a journal with a draft has had it begun") {
            Draft::Writing(thread) => {
                let bytes = thread.join().expect("serialising does not fail");
                // Another build, or one with another model file, may have begun this draft.
                if !bytes.starts_with(&join(&journal.draft.to_vec())) {
                    journal.draft = List::default();
                }
                bytes
            }
            Draft::Written(bytes) => bytes,
        };
        let done: usize = journal.draft.iter().map(|block| block.len()).sum();
        let end = bytes.len().min(done + most);
        append(&mut journal.draft, &bytes[done..end]);
        if end < bytes.len() {
            self.draft = Some(Draft::Written(bytes));
            return;
        }
        journal.checkpoint = std::mem::take(&mut journal.draft);
        journal.log.edit(|log| drop(log.drain(..journal.draft_covers as usize)));
        (journal.draft_age, journal.draft_covers) = (0, 0);
    }
}
