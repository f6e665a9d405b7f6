//! A stress test on small inputs.

use super::described::{DIFFERS, SPLIT};
use super::oracles::{Failure, Oracle, Reference, SingleTests};
use super::search::{Failures, Order, Round, Wanted, search};
use super::sources::{Cases, Listed, numbered_case};
use super::{Build, Found, Testbed, described, shrinking};
use anyhow::Result;
use gavel_build::plan::{Profile, Setup};
use gavel_input::tally::Tally;
use gavel_text::units::about_size;
use gavel_workspace::cases::Case;
use std::time::{Duration, Instant};

/// So many cases run on the real binary before workers take over, which cannot split an input.
const OPENING_CASES: u64 = 16;
const OPENING_CASES_TO_SPLIT: u64 = 128;
/// For the sample that runs on the judge's build. Small inputs repeat, so more are made than run.
const MOST_SAMPLED: u64 = 10_000;
const MOST_CONFIRMED: usize = 1000;
const CONFIRM_TIME: Duration = Duration::from_secs(3);
/// The first round runs however long it takes.
const SAMPLED_PER_ROUND: usize = 16;
const NEARLY_ALL: f64 = 0.95;

#[derive(Clone, Copy)]
pub struct Budget {
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
}

/// What tells a wrong output from a right one.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    AnswersOrJury,
    SingleTests,
    Nothing,
}

pub struct Hunt<'a> {
    reference: Reference<'a>,
    single_tests: Option<SingleTests<'a>>,
}

pub struct Hunted {
    pub found: Found,
    /// Of the cases that passed.
    pub tally: Tally,
    pub left_out: u64,
    pub possibly_failed: u64,
    pub time: Duration,
    /// The workers proved unreliable, so each case needed a process of its own.
    pub gave_up_workers: bool,
    /// The failure shows only on the build that a judge makes.
    pub fails_only_unchecked: bool,
}

impl Hunted {
    /// A note, if a wrong solution could have passed by printing one answer.
    pub fn same_answers(&self) -> Option<String> {
        let common = self.tally.commonest_answer().filter(|it| it.share >= NEARLY_ALL)?;
        let shown = common.first_line.map(|line| format!(", `{line}`")).unwrap_or_default();
        let percent = (common.share * 100.0).floor();
        (self.tally.different_inputs() > 1).then(|| {
            format!("{percent}% of the inputs had the same answer{shown}, so they prove little; a generator can aim at the other answers")
        })
    }
}

impl<'a> Hunt<'a> {
    pub fn new(bed: &'a Testbed<'a>) -> Result<Self> {
        let reference = Reference::new(bed)?;
        // A slow version may forget to clear the same state.
        let is_enough = reference.has_answers && bed.helpers.slow.is_none();
        let single_tests = if is_enough { None } else { SingleTests::new(&reference)? };
        Ok(Self { reference, single_tests })
    }

    pub fn has_answers(&self) -> bool {
        self.reference.has_answers
    }

    /// How many inputs so far have agreed with their tests run one by one.
    pub fn split_inputs(&self) -> usize {
        self.single_tests.as_ref().map_or(0, SingleTests::compared)
    }

    pub fn basis(&self) -> Basis {
        match &self.single_tests {
            _ if self.has_answers() || !self.reference.bed.setup.jury.is_empty() => {
                Basis::AnswersOrJury
            }
            Some(single_tests) if !single_tests.is_random() => Basis::SingleTests,
            _ => Basis::Nothing,
        }
    }

    /// `announce` is told of a failure before that is made smaller.
    pub fn run(&self, budget: Budget, announce: fn(String)) -> Result<Hunted> {
        let (bed, started) = (self.reference.bed, Instant::now());
        let opening =
            if self.single_tests.is_some() { OPENING_CASES_TO_SPLIT } else { OPENING_CASES };
        let mut cases = Cases::new(bed, &budget, opening);
        let mut failures = self.retry_saved_differences()?;
        if failures.sure.is_none() {
            failures.extend(search(bed, &mut cases, self.oracle())?);
        }
        let time = started.elapsed();
        let mut found = self.conclude(failures, budget, announce)?;
        let mut fails_only_unchecked = false;
        if found.sure.is_none() && bed.build == Build::Checked && !bed.engine.cancel.is_set() {
            found.sure = self.confirm(cases.next_index, budget, announce)?.sure;
            fails_only_unchecked = found.sure.is_some();
        }
        let Cases { tally, left_out, possibly_failed, screen, .. } = cases;
        let gave_up_workers = screen.is_some_and(|it| !it.is_trusted());
        Ok(Hunted {
            found,
            tally,
            left_out,
            possibly_failed,
            time,
            gave_up_workers,
            fails_only_unchecked,
        })
    }

    fn oracle(&self) -> &dyn Oracle {
        self.single_tests.as_ref().map_or(&self.reference, |it| it)
    }

    fn with(&self, reference: Reference<'a>) -> Self {
        let single_tests = self.single_tests.as_ref().map(|it| it.with(reference.clone()));
        Self { reference, single_tests }
    }

    /// They have no answer, so `test` cannot tell whether they still fail.
    fn retry_saved_differences(&self) -> Result<Failures> {
        let bed = self.reference.bed;
        let is_difference = |case: &&Case| {
            described::is_generated(case)
                && [SPLIT, DIFFERS].iter().any(|it| case.name.starts_with(it))
        };
        // If a brute force can answer one by now, it is saved again with that answer.
        let order = |case: &Case| Order { name: "stress".into(), ..Order::stored(case.clone()) };
        let orders = bed.suite.cases.iter().filter(is_difference).map(order).collect();
        let round = (self.basis() != Basis::Nothing).then(|| Round { orders, ..Round::default() });
        search(bed, &mut Listed::new("trying the saved cases", round.into_iter()), self.oracle())
    }

    /// The hunt ran with checks that the judge lacks, and perhaps inside a worker. So a sample of its
    /// cases, spread evenly, runs on the build that a judge makes.
    fn confirm(&self, end: u64, budget: Budget, announce: fn(String)) -> Result<Found> {
        let bed = self.reference.bed;
        let built = bed.engine.build(bed.plan, &bed.plan.entries[0].source, Profile::RELEASE);
        let solution = built.map_err(|error| error.of_helper("the judge's build"))?.program;
        let bed = Testbed {
            setup: Setup { solution, ..bed.setup.clone() },
            build: Build::Release,
            ..bed.clone()
        };
        let hunt = self.with(self.reference.on(&bed));
        let indices = Vec::from_iter((0..end).step_by(end.div_ceil(MOST_SAMPLED).max(1) as usize));
        let deadline = Instant::now() + CONFIRM_TIME;
        let round = |(number, indices): (usize, &[u64])| Round {
            orders: indices.iter().map(|&index| numbered_case(budget.seed, index, index)).collect(),
            wanted: Wanted::New,
            deadline: (number > 0).then_some(deadline),
        };
        let rounds = indices.chunks(SAMPLED_PER_ROUND).enumerate().map(round);
        let mut source = Listed::new("running some of the cases on the judge's build", rounds)
            .until_passed(MOST_CONFIRMED);
        let sure = search(&bed, &mut source, hunt.oracle())?.sure;
        hunt.conclude(Failures { sure, possible: Vec::new() }, budget, announce)
    }

    fn conclude(&self, failures: Failures, budget: Budget, announce: fn(String)) -> Result<Found> {
        let bed = self.reference.bed;
        if let Some(failure @ Failure { candidate, .. }) = &failures.sure {
            let (label, size) =
                (&candidate.label, about_size(candidate.generated.input.len() as u64));
            let what = failure.sign.verb();
            announce(match bed.helpers.can_shrink() {
                true => format!("{label} {what}; shrinking its input of {size}"),
                false => format!("{label} {what}; looking for a smaller input than its {size}"),
            });
        }
        let smaller = |failure: Failure| match bed.helpers.can_shrink() {
            true => {
                let hasty = self.with(self.reference.hasty(&failure));
                shrinking::shrink(bed, failure, budget.shrink_time, hasty.oracle(), self.oracle())
            }
            false => shrinking::smallest_seen(
                bed,
                failure,
                budget.runs.unwrap_or(u64::MAX),
                self.oracle(),
            ),
        };
        bed.record(match failures.sure {
            Some(sure) => Failures { sure: Some(smaller(sure)), possible: Vec::new() },
            None => Failures {
                sure: None,
                possible: failures.possible.into_iter().map(smaller).collect(),
            },
        })
    }
}
