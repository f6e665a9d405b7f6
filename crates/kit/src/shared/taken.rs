//! Finds a value that has not been used, in about constant time however few are left.

use super::Interval;
use super::random::mix;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

const BLOCK_VALUES: i128 = 64;

/// Values are taken within a group, which any number stands for.
#[derive(Clone, Default)]
pub struct Taken {
    /// The search for a free value goes downwards. Values are then stored negated.
    pub goes_down: bool,
    blocks: HashMap<u64, Block, BuildHasherDefault<Mixer>>,
}

/// Neighbouring values.
#[derive(Clone, Copy, Default)]
struct Block {
    /// A bit for each that is taken.
    taken: u64,
    /// So many values after its last are taken too.
    beyond: u64,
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

/// The key of the value's block, its bit there, and the first value of the next block.
fn place(group: u64, value: i128) -> (u64, u32, i128) {
    let block = value >> BLOCK_VALUES.ilog2();
    (
        mix(group).wrapping_add(block as u64),
        (value - block * BLOCK_VALUES) as u32,
        (block + 1) * BLOCK_VALUES,
    )
}

impl Taken {
    pub fn going(goes_down: bool) -> Self {
        Self { goes_down, ..Self::default() }
    }

    fn stored(&self, value: i128) -> i128 {
        if self.goes_down { -value } else { value }
    }

    /// From `wanted` on, and then from the other end of the range.
    pub fn first_free(&mut self, group: u64, wanted: i128, range: Interval) -> Option<i128> {
        let ends = [self.stored(range.low), self.stored(range.high)];
        let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let mut found =
            [self.stored(wanted), first].into_iter().map(|it| self.past_taken(group, it));
        let free = found.find(|&free| free <= last)?;
        Some(self.stored(free))
    }

    pub fn is_free(&self, group: u64, value: i128) -> bool {
        let (key, bit, _) = place(group, self.stored(value));
        self.blocks.get(&key).is_none_or(|block| block.taken >> bit & 1 == 0)
    }

    pub fn take(&mut self, group: u64, value: i128) {
        let (key, bit, _) = place(group, self.stored(value));
        self.blocks.entry(key).or_default().taken |= 1 << bit;
    }

    /// A search that comes to `from` will go on at `to`.
    pub fn skip(&mut self, group: u64, from: i128, to: i128) {
        let (key, bit, next_block) = place(group, self.stored(from));
        let (count, beyond) = (from.abs_diff(to).min(64), self.stored(to) - next_block);
        let block = self.blocks.entry(key).or_default();
        block.taken |= (((1u128 << count) - 1) << bit) as u64;
        block.beyond = block.beyond.max(beyond.clamp(0, u64::MAX.into()) as u64);
    }

    /// It halves the path that it follows.
    fn past_taken(&mut self, group: u64, mut value: i128) -> i128 {
        let mut behind: Option<i128> = None;
        loop {
            let (key, bit, next_block) = place(group, value);
            let block = self.blocks.get(&key).copied().unwrap_or_default();
            if !block.taken >> bit != 0 {
                return value + i128::from((!block.taken >> bit).trailing_zeros());
            }
            let onward = next_block + i128::from(block.beyond);
            match behind.take() {
                Some(behind) => self.skip(group, self.stored(behind), self.stored(onward)),
                None => behind = Some(value),
            }
            value = onward;
        }
    }
}
