//! Makes a generator's draws follow one of the extreme inputs.

use crate::shared::Interval;
use crate::shared::extreme::{Extreme, Sizes};
use crate::shared::fill::Filler;
use crate::shared::pattern::{Pattern, Spot};
use crate::shared::random::Random;

/// A generator that draws again until it likes a value may never get one from a pattern. After this
/// many draws, all are random.
const MAX_SHAPED_DRAWS: u64 = 20_000_000;
/// A range of at most this many values is taken for a choice among kinds of query.
const MAX_KINDS: i128 = 6;

pub(crate) struct Shaper {
    pub extreme: Extreme,
    filler: Filler,
    /// The values that follow a size are taken for sequences of that length.
    last_size: Option<usize>,
    draws: u64,
    draws_since_size: usize,
}

impl Shaper {
    pub fn new(extreme: Extreme) -> Self {
        let filler = Filler::new(extreme.fill);
        Self { extreme, filler, last_size: None, draws: 0, draws_since_size: 0 }
    }

    pub fn size(&mut self, low: usize, high: usize) -> usize {
        let size = match self.extreme.sizes {
            Sizes::Smallest => low,
            Sizes::OneTest if self.last_size.is_none() => low.max(1).min(high),
            _ => high,
        };
        (self.last_size, self.draws_since_size) = (Some(size), 0);
        size
    }

    pub fn only_kind(&mut self) -> Option<u8> {
        self.draws += 1;
        self.extreme.only_kind.filter(|_| self.draws <= MAX_SHAPED_DRAWS)
    }

    pub fn value(&mut self, range: Interval, random: &mut Random) -> i128 {
        let len = self.last_size.unwrap_or(1).max(1);
        let spot = Spot { index: self.draws_since_size % len, len, phase: 0, salt: len as u64 };
        self.draws_since_size += 1;
        match self.only_kind() {
            Some(kind) if range.high - range.low < MAX_KINDS => {
                Pattern::only(kind).choose(range, spot, random)
            }
            _ if self.draws > MAX_SHAPED_DRAWS => random.between(range.low, range.high),
            _ => {
                let window = self.filler.window(range, len);
                self.filler.value(window, spot, random)
            }
        }
    }
}
