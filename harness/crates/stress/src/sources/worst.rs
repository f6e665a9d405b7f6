//! Looks for the slowest input that a description allows: it varies the candidates that have cost
//! the most so far, and tries new ones beside them.

use super::ladder::{Cost, Ladder, Rung};
use gavel_input::description::Description;
use gavel_input::description::generate::{Style, shapes};
use gavel_input::shared::random::Random;
use std::time::Duration;

const CANDIDATES_PER_ROUND: usize = 24;
/// A candidate climbs if it may take this share of the slowest run's time.
const WORTH_A_CLIMB: f64 = 0.9;
/// Once the time is up, it must promise this much more.
const WORTH_A_LATE_CLIMB: f64 = 2.0;

pub struct Worst<'a> {
    description: &'a Description,
    ladder: Ladder,
    /// By their numbers on the ladder.
    styles: Vec<Style>,
    /// Those that the description suggests, and that have not been tried.
    starts: Vec<Style>,
    random: Random,
    late_rounds: usize,
}

impl<'a> Worst<'a> {
    /// `known` have run at full size. Half of `work` is meant to suffice for the first candidates.
    pub fn new(
        description: &'a Description,
        seed: u64,
        work: Duration,
        rungs: &[Rung],
        known: Vec<(Style, Cost)>,
    ) -> Self {
        let starts = shapes::candidates(description, seed);
        let mut ladder = Ladder::new(rungs, work / 2 / starts.len() as u32);
        known.iter().for_each(|(_, cost)| ladder.add_at_full_size(*cost));
        let styles = known.into_iter().map(|(style, _)| style).collect();
        Self { description, ladder, styles, starts, random: Random::of_seed(seed), late_rounds: 0 }
    }

    /// Each with its number. With no work left, it only finishes the most promising climbs.
    pub fn next(&mut self, work_left: Duration, slowest: Duration) -> Vec<(usize, Style)> {
        let share = if work_left.is_zero() { WORTH_A_LATE_CLIMB } else { WORTH_A_CLIMB };
        if work_left.is_zero() {
            self.late_rounds += 1;
            if self.late_rounds >= self.ladder.height() {
                return Vec::new();
            }
        }
        let mut numbers = self.ladder.climbers(slowest.as_secs_f64() * share);
        let affordable = work_left.div_duration_f64(self.ladder.lowest().work).ceil() as usize;
        for style in self.new_styles(affordable) {
            numbers.push(self.ladder.add());
            self.styles.push(style);
        }
        numbers
            .into_iter()
            .map(|it| (it, self.styles[it].halved(self.ladder.halvings(it))))
            .collect()
    }

    fn new_styles(&mut self, most: usize) -> Vec<Style> {
        if !self.starts.is_empty() {
            return self.starts.drain(..most.min(self.starts.len())).collect();
        }
        let count = most.min(CANDIDATES_PER_ROUND);
        let Self { description, random, .. } = self;
        let parents = self.ladder.parents(count / 2, random);
        let mut styles =
            Vec::from_iter(parents.iter().map(|&it| self.styles[it].varied(description, random)));
        styles.resize_with(count, || Style::any_large(description, random));
        styles
    }

    /// `None` if it did not run to its end.
    pub fn learn(&mut self, number: usize, cost: Option<Cost>) {
        self.ladder.note(number, cost);
    }
}
