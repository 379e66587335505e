//! SplitMix64, as in proto/holm/layout/random.hpp.

use std::cell::Cell;

use super::layout::{RANDOM_STEP, SCRAMBLE_FIRST, SCRAMBLE_SECOND};

#[inline]
pub const fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(SCRAMBLE_FIRST);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(SCRAMBLE_SECOND);
    bits ^ (bits >> 31)
}

/// Random numbers that are the same on every machine and in every language. Each draw takes one
/// step. Threads cannot share it, since the order of their draws would vary: see [`Forks`].
#[derive(Clone, Debug)]
pub struct Random(Cell<u64>);

impl Random {
    /// A generator that starts from `state`.
    #[inline]
    pub const fn new(state: u64) -> Self {
        Self(Cell::new(state))
    }

    /// 64 random bits.
    #[inline]
    pub fn next(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(RANDOM_STEP));
        scramble(self.0.get())
    }

    /// In [0, 1), from the top 53 bits.
    #[inline]
    pub fn unit(&self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// In [0, 1), from the top 24 bits.
    #[inline]
    pub fn unit_float(&self) -> f32 {
        (self.next() >> 40) as f32 / (1u32 << 24) as f32
    }

    /// In [0, `bound`).
    #[inline]
    pub fn below(&self, bound: u32) -> u32 {
        (((self.next() >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// From `low` to `high`, evenly.
    #[inline]
    pub fn between(&self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit_float()
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A generator of its own for a `u64` or an entity. Takes no step.
    #[inline]
    pub fn fork(&self, key: impl Into<u64>) -> Self {
        self.forks().fork(key)
    }

    /// What `fork` gives now, in a form that `par_each` can share.
    #[inline]
    pub fn forks(&self) -> Forks {
        Forks(self.0.get())
    }
}

/// Makes generators, on any thread.
#[derive(Clone, Copy, Debug)]
pub struct Forks(u64);

impl Forks {
    /// As [`Random::fork`].
    #[inline]
    pub fn fork(self, key: impl Into<u64>) -> Random {
        Random::new(scramble(self.0 ^ scramble(key.into().wrapping_add(RANDOM_STEP))))
    }
}
