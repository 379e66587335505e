//! The strings and lists that are made outside a run. Each lasts until its thread has posted and
//! then makes another, or ends.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::heap::POST_BIT;

struct Blocks {
    by_key: BTreeMap<u32, Arc<[u8]>>,
    serial: u32,
}

static BLOCKS: Mutex<Blocks> = Mutex::new(Blocks { by_key: BTreeMap::new(), serial: 0 });

#[derive(Default)]
struct ThreadAllocations {
    keys: Vec<u32>,
    posted: bool,
}

impl Drop for ThreadAllocations {
    fn drop(&mut self) {
        let mut blocks = BLOCKS.lock().unwrap();
        for key in &self.keys {
            blocks.by_key.remove(key);
        }
    }
}

thread_local!(static THREAD_ALLOCATIONS: RefCell<ThreadAllocations> = RefCell::default());

/// Returns a key that has [`POST_BIT`].
pub fn store(bytes: &[u8]) -> u32 {
    THREAD_ALLOCATIONS.with_borrow_mut(|allocations| {
        if allocations.posted {
            *allocations = ThreadAllocations::default();
        }
        let mut blocks = BLOCKS.lock().unwrap();
        loop {
            blocks.serial = (blocks.serial + 1) % POST_BIT;
            let key = POST_BIT | blocks.serial;
            if let std::collections::btree_map::Entry::Vacant(entry) = blocks.by_key.entry(key) {
                entry.insert(bytes.into());
                allocations.keys.push(key);
                return key;
            }
        }
    })
}

pub fn find(key: u32) -> Arc<[u8]> {
    let block = BLOCKS.lock().unwrap().by_key.get(&key).cloned();
    block.expect(
        "a holm::Text or holm::List that was made outside a run is used after its thread has ended, \
         or has posted and made another; keep a String or a Vec instead",
    )
}

pub fn mark_posted() {
    THREAD_ALLOCATIONS.with_borrow_mut(|allocations| allocations.posted = true);
}
