//! The small inputs of a hunt. They are numbered, and come in stages that double in length. If
//! most had one answer, each stage is followed by variations of those that had another.

use super::screen::Screen;
use crate::maker::InputRequest;
use crate::search::{Order, Outcome, Round, Source, Tried, Wanted};
use crate::{Budget, Testbed};
use anyhow::Result;
use gavel_input::shared::random::Random;
use gavel_input::shrink;
use gavel_input::tally::{Example, Tally};
use gavel_workspace::cases::Data;
use std::time::Instant;

const FIRST_STAGE: u64 = 16;
const MOST_PER_ROUND: u64 = 128;
/// Each round of them builds on those before.
const VARIATIONS_PER_ROUND: u64 = 32;
/// A variation needs a process, and so takes as long as hundreds of a worker's cases.
const MOST_VARIATIONS_BESIDE_WORKERS: u64 = 128;
/// Other answers count as rare if one has this share.
const COMMON_SHARE: f64 = 0.7;

pub struct Cases<'a> {
    bed: &'a Testbed<'a>,
    seed: u64,
    started: Instant,
    deadline: Option<Instant>,
    /// How many more may be ordered, and how many have been.
    runs_left: u64,
    ordered: u64,
    /// The number of the next case, and of the first of the next stage.
    pub next_index: u64,
    stage_end: u64,
    variations_due: u64,
    random: Random,
    pub screen: Option<Screen<'a>>,
    pub tally: Tally,
    /// How many inputs got no answer, and so showed nothing.
    pub left_out: u64,
    pub possibly_failed: u64,
}

pub fn numbered_case(seed: u64, index: u64, position: u64) -> Order {
    let label = format!("case {} of seed {seed}", position + 1);
    Order {
        name: "stress".into(),
        label,
        request: InputRequest::Case { seed, index },
        is_optional: false,
    }
}

impl<'a> Cases<'a> {
    /// The first `opening` cases always run on the real binary.
    pub fn new(bed: &'a Testbed<'a>, budget: &Budget, opening: u64) -> Self {
        let started = Instant::now();
        Self {
            bed,
            seed: budget.seed,
            started,
            deadline: budget.time.map(|time| started + time),
            runs_left: budget.runs.unwrap_or(u64::MAX),
            ordered: 0,
            next_index: 0,
            stage_end: FIRST_STAGE,
            variations_due: 0,
            random: Random::of_seed(budget.seed),
            screen: Screen::new(bed, budget.seed, opening),
            tally: Tally::default(),
            left_out: 0,
            possibly_failed: 0,
        }
    }

    fn begin_stage(&mut self) {
        let is_lopsided = self.tally.commonest_answer().is_some_and(|it| it.share >= COMMON_SHARE);
        let has_workers = self.screen.as_ref().is_some_and(|it| it.is_trusted());
        let most = if has_workers { MOST_VARIATIONS_BESIDE_WORKERS } else { u64::MAX };
        if is_lopsided && self.bed.helpers.can_shrink() {
            self.variations_due = (self.stage_end / 2).min(most);
        }
        self.stage_end *= 2;
    }

    fn variations(&mut self) -> Vec<Order> {
        let count = self.variations_due.min(VARIATIONS_PER_ROUND).min(self.runs_left);
        self.variations_due -= count;
        let variation = |position: u64| {
            let original = match self.tally.rare_example(&mut self.random)?.clone() {
                Example::Numbered(index) => InputRequest::Case { seed: self.seed, index },
                Example::Choices(choices) => InputRequest::Replay(choices),
            };
            let request =
                InputRequest::Varied { original: Box::new(original), seed: self.random.bits() };
            Some(Order { request, is_optional: true, ..numbered_case(self.seed, 0, position) })
        };
        (self.ordered..self.ordered + count).map_while(variation).collect()
    }

    /// With workers, only a case that looks wrong to them is left for the real binary.
    fn numbered(&mut self) -> Result<Vec<Order>> {
        let mut cases =
            self.next_index..self.stage_end.min(self.next_index.saturating_add(self.runs_left));
        match self.screen.as_mut().filter(|screen| screen.takes(cases.start)) {
            Some(screen) => {
                let first = cases.start;
                cases = screen.pass_over(cases, &mut self.tally)?;
                self.note_ordered(cases.start - first);
            }
            None => cases.end = cases.end.min(cases.start + MOST_PER_ROUND),
        }
        self.next_index = cases.end;
        Ok(cases
            .zip(self.ordered..)
            .map(|(index, at)| numbered_case(self.seed, index, at))
            .collect())
    }

    fn note_ordered(&mut self, count: u64) {
        self.ordered += count;
        self.runs_left -= count;
    }
}

impl Source for Cases<'_> {
    fn next_round(&mut self) -> Result<Option<Round>> {
        if self.runs_left == 0 || self.deadline.is_some_and(|it| Instant::now() >= it) {
            return Ok(None);
        }
        if self.next_index == self.stage_end {
            self.begin_stage();
        }
        let is_varied = self.variations_due > 0;
        let orders = if is_varied { self.variations() } else { self.numbered()? };
        self.note_ordered(orders.len() as u64);
        // A case that a worker suspects is examined, however late it is.
        let deadline = self.deadline.filter(|_| orders.len() > 1);
        Ok(Some(Round { orders, wanted: Wanted::All, deadline }))
    }

    fn learn(&mut self, tried: Tried) {
        match tried.outcome {
            Outcome::Passed(candidate, pass) => {
                let example = match candidate.request {
                    InputRequest::Case { index, .. } => Example::Numbered(index),
                    _ => Example::Choices(shrink::choices(&candidate.generated.draws)),
                };
                let answer = if let Some(Data::Bytes(answer)) = &pass.answer {
                    answer
                } else {
                    pass.output()
                };
                self.tally.add(&candidate.generated.input, answer, example);
            }
            Outcome::PossiblyFailed(_) => self.possibly_failed += 1,
            Outcome::Undecided => self.left_out += 1,
            Outcome::Unwanted | Outcome::Unmade(_) => {
                self.runs_left = self.runs_left.saturating_add(1)
            }
        }
    }

    fn status(&self) -> String {
        let rate = self.tally.cases as f64 / self.started.elapsed().as_secs_f64();
        format!("{} cases, {rate:.0}/s, seed {}", self.tally.cases, self.seed)
    }
}
