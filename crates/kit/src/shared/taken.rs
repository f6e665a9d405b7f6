//! Finds a value that has not been used, in about constant time however few are left.

use super::Interval;
use super::random::mix;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Values are taken within a group, which any number stands for.
#[derive(Clone, Default)]
pub struct Taken {
    /// The search for a free value goes downwards.
    pub goes_down: bool,
    /// From each taken value, how far it is to one that may be free.
    onward: HashMap<u64, u64, BuildHasherDefault<Mixer>>,
}

#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = mix(self.0 ^ number);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn key(group: u64, value: i128) -> u64 {
    mix(group).wrapping_add(value as u64)
}

impl Taken {
    pub fn going(goes_down: bool) -> Self {
        Self { goes_down, ..Self::default() }
    }

    /// From `wanted` on, and then from the other end of the range.
    pub fn first_free(&mut self, group: u64, wanted: i128, range: Interval) -> Option<i128> {
        let other_end = if self.goes_down { range.high } else { range.low };
        let mut found = [wanted, other_end].into_iter().map(|it| self.past_taken(group, it, range));
        found.find(|free| (range.low..=range.high).contains(free))
    }

    pub fn is_free(&self, group: u64, value: i128) -> bool {
        !self.onward.contains_key(&key(group, value))
    }

    pub fn take(&mut self, group: u64, value: i128) {
        self.onward.entry(key(group, value)).or_insert(1);
    }

    /// No search will end at `from`, but go on at `to`.
    pub fn skip(&mut self, group: u64, from: i128, to: i128) {
        self.onward.insert(key(group, from), from.abs_diff(to).min(u64::MAX.into()) as u64);
    }

    /// It halves the path that it follows.
    fn past_taken(&mut self, group: u64, mut value: i128, range: Interval) -> i128 {
        let direction = if self.goes_down { -1 } else { 1 };
        while (range.low..=range.high).contains(&value) {
            let Some(&first) = self.onward.get(&key(group, value)) else { break };
            let next = value + direction * i128::from(first);
            let Some(&second) = self.onward.get(&key(group, next)) else { return next };
            let after_next = next + direction * i128::from(second);
            self.skip(group, value, after_next);
            value = after_next;
        }
        value
    }
}
