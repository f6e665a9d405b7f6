//! Where choices come from: from chance, or from a failure that is being shrunk.

use crate::description::interval::Interval;
use crate::shared::graph::Choices;
use crate::shared::random::Random;
use crate::shrink::{Draw, Kind};

/// So many steps pass between two looks at whether the input is still wanted.
const STEPS_PER_LOOK: u32 = 256;

pub type IsCancelled = dyn Fn() -> bool + Send + Sync;

pub struct Source<'a> {
    pub random: Random,
    /// The choices that are left to replay. After them come zeros.
    replay: Option<&'a [u64]>,
    /// A large input is not shrunk, so it has none.
    pub record: Option<Vec<Draw>>,
    is_cancelled: &'a IsCancelled,
    steps: u32,
}

impl Choices for Source<'_> {
    fn number(
        &mut self,
        kind: Kind,
        most: usize,
        sample: impl FnOnce(&mut Random) -> usize,
    ) -> usize {
        let range = Interval { low: 0, high: most as i128 };
        let value = match self.replayed(range) {
            Some(value) => value as usize,
            None => sample(&mut self.random),
        };
        self.note(kind, range, value as i128);
        value
    }

    fn is_abandoned(&mut self) -> bool {
        self.steps = (self.steps + 1) % STEPS_PER_LOOK;
        self.steps == 0 && self.is_cancelled()
    }
}

impl<'a> Source<'a> {
    pub fn new(random: Random, is_recorded: bool, is_cancelled: &'a IsCancelled) -> Self {
        Self { random, replay: None, record: is_recorded.then(Vec::new), is_cancelled, steps: 0 }
    }

    pub fn replaying(choices: &'a [u64]) -> Self {
        Self { replay: Some(choices), ..Self::new(Random::new(0, 0), true, &|| false) }
    }

    pub fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    pub fn is_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// Choices count from the value that is nearest to zero: 0, 1, -1, 2 and so on.
    pub fn replayed(&mut self, range: Interval) -> Option<i128> {
        let choice = i128::from(self.replay.as_mut()?.split_off_first().copied().unwrap_or(0));
        let value = match range {
            Interval { low: 0.., .. } => range.low + choice,
            Interval { high: ..=0, .. } => range.high - choice,
            _ if choice % 2 == 1 => (choice + 1) / 2,
            _ => -choice / 2,
        };
        Some(value.clamp(range.low, range.high))
    }

    /// Records the choice that gives this value.
    pub fn note(&mut self, kind: Kind, range: Interval, value: i128) {
        let Some(record) = &mut self.record else { return };
        let choice_of = |value: i128| match range {
            Interval { low: 0.., .. } => value - range.low,
            Interval { high: ..=0, .. } => range.high - value,
            _ => 2 * value.abs() - i128::from(value > 0),
        };
        let max = choice_of(range.low).max(choice_of(range.high)) as u64;
        record.push(Draw { choice: choice_of(value) as u64, max, kind });
    }
}
