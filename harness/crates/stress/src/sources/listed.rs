//! Inputs that are known before the search starts.

use crate::search::{Outcome, Round, Source, Tried};
use anyhow::Result;

pub struct Listed<Rounds> {
    rounds: Rounds,
    status: &'static str,
    /// The search ends with the round in which this many have passed.
    passes_left: usize,
}

impl<Rounds: Iterator<Item = Round>> Listed<Rounds> {
    pub fn new(status: &'static str, rounds: Rounds) -> Self {
        Self { rounds, status, passes_left: usize::MAX }
    }

    pub fn until_passed(self, count: usize) -> Self {
        Self { passes_left: count, ..self }
    }
}

impl<Rounds: Iterator<Item = Round>> Source for Listed<Rounds> {
    fn next_round(&mut self) -> Result<Option<Round>> {
        Ok(self.rounds.next().filter(|_| self.passes_left > 0))
    }

    fn learn(&mut self, tried: Tried) {
        if matches!(tried.outcome, Outcome::Passed(..)) {
            self.passes_left = self.passes_left.saturating_sub(1);
        }
    }

    fn status(&self) -> String {
        self.status.into()
    }
}
