//! The bytes behind strings and lists; see proto/holm/layout/handle.hpp.
//!
//! A handle points into one of four places:
//!
//! | Place | Holds what was made | Valid |
//! |---|---|---|
//! | the kernel's heap | by earlier runs | in a run, on its threads |
//! | the constants | before the first run | always, on any thread |
//! | the outbox | by this run | in this run, on its threads |
//! | the [`post_heap`] | by other threads | until they have posted |
//!
//! Handles are `Copy`, so a plugin can keep one too long, and any bits are a handle. Every read is
//! therefore checked against the bounds, and no reference to the bytes leaves this crate.

use std::cell::Cell;
use std::ptr::null_mut;
use std::slice;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::layout::{ARRAY_ALIGNMENT, COMMANDS_OFFSET, HANDLE_UNIT, LOCAL_BIT, MAX_HANDLE_SIZE};
use super::post_heap;
use crate::Field;

/// No offset in the outbox reaches this far.
pub const POST_BIT: u32 = LOCAL_BIT >> 1;
const MAX_CONSTANTS: usize = 16 << 20;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Handle {
    pub at: u32,
    pub size: u32,
}

impl Handle {
    pub fn local(offset: usize, size: usize) -> Self {
        Self { at: (offset / HANDLE_UNIT) as u32 | LOCAL_BIT, size: size as u32 }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let [at, size] = super::field::load(bytes);
        Self { at, size }
    }

    #[inline]
    pub fn store(self, bytes: &mut [u8]) {
        [self.at, self.size].store(bytes);
    }

    pub fn range(self) -> std::ops::Range<usize> {
        let offset = (self.at & !LOCAL_BIT) as usize * HANDLE_UNIT;
        offset..offset + self.size as usize
    }
}

/// Where a thread's new strings and lists go.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Setup,
    Run,
    Outside,
}

thread_local!(static PHASE: Cell<Phase> = const { Cell::new(Phase::Outside) });

// The main thread sets these only while no other thread is in a run.
static KERNEL: AtomicPtr<u8> = AtomicPtr::new(null_mut());
static KERNEL_SIZE: AtomicUsize = AtomicUsize::new(0);
static OUTBOX: AtomicPtr<u8> = AtomicPtr::new(null_mut());

static USED: AtomicUsize = AtomicUsize::new(0);
static EARLY_CONSTANTS: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static CONSTANTS: OnceLock<Vec<u8>> = OnceLock::new();

/// Restores the thread's phase when it is dropped.
pub struct PhaseGuard(Phase);

impl PhaseGuard {
    /// `Phase::Run` is only for the threads of a run, from after [`begin_run`] until it ends.
    pub fn enter(phase: Phase) -> Self {
        Self(PHASE.replace(phase))
    }
}

impl Drop for PhaseGuard {
    fn drop(&mut self) {
        PHASE.set(self.0);
    }
}

/// # Safety
///
/// `size` bytes must be mapped at `base` whenever a run goes on, until the next call.
pub unsafe fn set_kernel_heap(base: *mut u8, size: usize) {
    KERNEL.store(base, Relaxed);
    KERNEL_SIZE.store(size, Relaxed);
}

/// Starts the outbox with the constants, so that their handles are valid for the kernel too.
///
/// # Safety
///
/// [`COMMANDS_OFFSET`] bytes at `outbox` must be writable, and the heap's alone, until the run ends.
pub unsafe fn begin_run(outbox: *mut u8) {
    let constants = CONSTANTS.get_or_init(|| EARLY_CONSTANTS.lock().unwrap().clone());
    // SAFETY: the constants are smaller than the heap's part of the outbox.
    unsafe { outbox.copy_from_nonoverlapping(constants.as_ptr(), constants.len()) };
    OUTBOX.store(outbox, Relaxed);
    USED.store(constants.len(), Relaxed);
}

/// Whether the outbox holds more than [`begin_run`] left there. If not, it is ready for another run.
pub fn has_allocated() -> bool {
    USED.load(Relaxed) > CONSTANTS.get().map_or(0, Vec::len)
}

/// Whether [`write_array`] can take so many bytes.
pub fn has_room_for(size: usize) -> bool {
    USED.load(Relaxed).next_multiple_of(ARRAY_ALIGNMENT) + size <= COMMANDS_OFFSET
}

/// Frees what the run allocates within `body`.
pub fn scoped<R>(body: impl FnOnce() -> R) -> R {
    let used = USED.load(Relaxed);
    let result = body();
    USED.store(used, Relaxed);
    result
}

/// Copies `bytes` to the outbox, and returns their offset there.
fn copy_to_outbox(bytes: &[u8], alignment: usize) -> usize {
    assert!(PHASE.get() == Phase::Run);
    let start = |used: usize| used.next_multiple_of(alignment);
    let end = |used| Some(start(used) + bytes.len()).filter(|&end| end <= COMMANDS_OFFSET);
    let Ok(offset) = USED.fetch_update(Relaxed, Relaxed, end).map(start) else {
        panic!("new strings, lists, arguments, answers and saved state may take 256 MiB in one run")
    };
    // SAFETY: a run is going on, and this part of the outbox was given to nobody else.
    unsafe { OUTBOX.load(Relaxed).add(offset).copy_from(bytes.as_ptr(), bytes.len()) };
    offset
}

/// Passes arguments, answers or state to the kernel: returns their offset in the outbox.
pub fn write_array(bytes: &[u8]) -> u64 {
    if bytes.is_empty() { 0 } else { copy_to_outbox(bytes, ARRAY_ALIGNMENT) as u64 }
}

/// Appends to the heap of a message.
pub fn append(heap: &mut Vec<u8>, bytes: &[u8]) -> Handle {
    let handle = Handle::local(heap.len(), bytes.len());
    heap.extend_from_slice(bytes);
    heap.resize(heap.len().next_multiple_of(HANDLE_UNIT), 0);
    handle
}

pub fn store(bytes: &[u8]) -> Handle {
    let size = bytes.len();
    assert!(
        size <= MAX_HANDLE_SIZE as usize,
        "a string or list of {size} bytes is over the limit of 64 MiB"
    );
    match PHASE.get() {
        _ if size == 0 => Handle::default(),
        Phase::Run => Handle::local(copy_to_outbox(bytes, HANDLE_UNIT), size),
        Phase::Outside => Handle { at: LOCAL_BIT | post_heap::store(bytes), size: size as u32 },
        Phase::Setup => {
            let mut constants = EARLY_CONSTANTS.lock().unwrap();
            assert!(
                constants.len() + size <= MAX_CONSTANTS,
                "new strings and lists may take 16 MiB before the first run"
            );
            append(&mut constants, bytes)
        }
    }
}

/// Passes the bytes to `visit`, which must run none of the plugin's code.
pub fn read<R>(handle: Handle, visit: impl FnOnce(&[u8]) -> R) -> R {
    const STALE: &str = "a holm::Text or holm::List is used after its run has ended, or on a thread \
                         that is not part of the run; keep a String or a Vec instead";
    let range = handle.range();
    let (base, size) = if handle.size == 0 {
        return visit(&[]);
    } else if handle.at & LOCAL_BIT == 0 {
        (&KERNEL, &KERNEL_SIZE)
    } else if handle.at & POST_BIT != 0 {
        return visit(post_heap::find(handle.at & !LOCAL_BIT).get(..range.len()).expect(STALE));
    } else {
        let Some(constants) = CONSTANTS.get() else {
            return visit(EARLY_CONSTANTS.lock().unwrap().get(range).expect(STALE));
        };
        if let Some(bytes) = constants.get(range.clone()) {
            return visit(bytes);
        }
        (&OUTBOX, &USED)
    };
    assert!(PHASE.get() == Phase::Run && range.end <= size.load(Relaxed), "{STALE}");
    // SAFETY: the range is mapped while a run goes on, and bytes that have a handle never change.
    visit(unsafe { slice::from_raw_parts(base.load(Relaxed).add(range.start), range.len()) })
}

pub fn copy(handle: Handle) -> Vec<u8> {
    read(handle, <[u8]>::to_vec)
}

pub fn phase() -> Phase {
    PHASE.get()
}
