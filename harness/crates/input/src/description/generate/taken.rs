//! The values that a distinct sequence has used.

use crate::description::interval::Interval;
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Taken {
    /// Where the sequence begins among the cells of its variable.
    start: Option<usize>,
    step: i128,
    /// From each taken value to a later one, with only taken values in between.
    onward: HashMap<i64, i128>,
}

impl Taken {
    /// Changes nothing if that sequence is under way.
    pub fn begin_sequence(&mut self, start: usize, goes_down: bool) {
        if self.start != Some(start) {
            *self = Self {
                start: Some(start),
                step: if goes_down { -1 } else { 1 },
                ..Self::default()
            };
        }
    }

    /// From `wanted` on, and then from the other end of the range.
    pub fn first_free(&mut self, wanted: i128, range: Interval) -> Option<i128> {
        let other_end = if self.step > 0 { range.low } else { range.high };
        [wanted, other_end]
            .into_iter()
            .map(|from| self.skip_taken(from))
            .find(|free| (range.low..=range.high).contains(free))
    }

    /// Returns whether the value was free.
    pub fn take(&mut self, value: i128) -> bool {
        self.onward.insert(value as i64, value + self.step).is_none()
    }

    fn skip_taken(&mut self, mut value: i128) -> i128 {
        while let Some(&next) = self.onward.get(&(value as i64)) {
            let Some(&after_next) = self.onward.get(&(next as i64)) else { return next };
            self.onward.insert(value as i64, after_next);
            value = after_next;
        }
        value
    }
}
