//! The one loop that tries inputs. A source orders a round of them, the cores share it out, and the
//! source learns the results in their order. The earliest failure wins, so the number of cores
//! does not change what is found.

use super::Testbed;
use super::maker::{InputRequest, Maker};
use super::oracles::{Candidate, Failure, Finding, Oracle, Pass};
use anyhow::{Result, anyhow};
use gavel_workspace::Verdict;
use gavel_workspace::cases::Case;
use parking_lot::Mutex;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Where inputs come from.
pub trait Source {
    /// `None` ends the search.
    fn next_round(&mut self) -> Result<Option<Round>>;
    fn learn(&mut self, tried: Tried);
    /// What to show while the round runs.
    fn status(&self) -> String;
}

#[derive(Default)]
pub struct Round {
    pub orders: Vec<Order>,
    pub wanted: Wanted,
    /// No input is begun after it.
    pub deadline: Option<Instant>,
}

/// Which of the inputs are worth a run.
#[derive(Clone, Copy, Default)]
pub enum Wanted {
    #[default]
    All,
    New,
    ShorterThan(usize),
}

pub struct Order {
    /// The stem of its name as a case.
    pub name: String,
    /// How a report speaks of it.
    pub label: String,
    pub request: InputRequest,
    /// It is no fault if the input cannot be made.
    pub is_optional: bool,
}

pub struct Tried {
    /// The place of its order in the round.
    pub at: usize,
    pub outcome: Outcome,
    /// How long it kept a core busy.
    pub work: Duration,
}

pub enum Outcome {
    Passed(Box<Candidate>, Box<Pass>),
    PossiblyFailed(Verdict),
    /// The oracle could not tell.
    Undecided,
    Unwanted,
    Unmade(anyhow::Error),
}

#[derive(Default)]
pub struct Failures {
    pub sure: Option<Failure>,
    /// The first of each verdict.
    pub possible: Vec<Failure>,
}

/// One input's result, before the source hears of it.
enum Attempt {
    Failed(Box<Failure>),
    Other(Outcome),
}

struct Search<'a> {
    bed: &'a Testbed<'a>,
    oracle: &'a dyn Oracle,
    /// By the digest of each input, the number of the first order that gave it.
    seen: Mutex<HashMap<u128, usize>>,
    earlier_orders: usize,
}

/// An error is the fault of a helper. After an interruption, it returns what it has.
pub fn search(bed: &Testbed, source: &mut dyn Source, oracle: &dyn Oracle) -> Result<Failures> {
    let mut search = Search { bed, oracle, seen: Mutex::default(), earlier_orders: 0 };
    let mut failures = Failures::default();
    match search.run(source, &mut failures) {
        Err(fault) if !bed.engine.cancel.is_set() => Err(fault),
        _ => Ok(failures),
    }
}

impl Order {
    pub fn extreme(shape: &str, request: InputRequest) -> Self {
        let label = format!("the extreme input `{shape}`");
        Self { name: format!("max-{shape}"), label, request, is_optional: false }
    }

    pub fn stored(case: Case) -> Self {
        let (name, request) = (case.name.clone(), InputRequest::Stored(Arc::new(case)));
        match name.strip_prefix("max-") {
            Some(shape) => Self::extreme(shape, request),
            None => Self { label: format!("the case `{name}`"), name, request, is_optional: false },
        }
    }
}

impl Failures {
    fn add_possible(&mut self, failure: Failure) {
        if self.possible.iter().all(|known| known.verdict() != failure.verdict()) {
            self.possible.push(failure);
        }
    }

    /// The earlier ones stay.
    pub fn extend(&mut self, later: Self) {
        self.sure = self.sure.take().or(later.sure);
        later.possible.into_iter().for_each(|failure| self.add_possible(failure));
    }
}

impl Search<'_> {
    fn run(&mut self, source: &mut dyn Source, failures: &mut Failures) -> Result<()> {
        let mut makers = Vec::from_iter((0..self.bed.jobs).map(|_| self.oracle.maker()));
        while let Some(round) = source.next_round()? {
            self.bed.engine.cancel.check()?;
            (self.bed.show_status)(&source.status());
            for (at, (attempt, work)) in self.play(&round, &mut makers) {
                let label = &round.orders[at].label;
                let with_label =
                    |fault| anyhow!("{}\nfound at {label}", format!("{fault:#}").trim_end());
                let outcome = match attempt.map_err(with_label)? {
                    Attempt::Failed(failure) if failure.doubts.is_empty() => {
                        failures.sure = Some(*failure);
                        return Ok(());
                    }
                    Attempt::Failed(failure) => {
                        let verdict = failure.verdict();
                        if !self.bed.excused.contains(&verdict) {
                            failures.add_possible(*failure);
                        }
                        Outcome::PossiblyFailed(verdict)
                    }
                    Attempt::Other(outcome) => outcome,
                };
                source.learn(Tried { at, outcome, work });
            }
            self.earlier_orders += round.orders.len();
        }
        Ok(())
    }

    fn play(
        &self,
        round: &Round,
        makers: &mut [Maker],
    ) -> BTreeMap<usize, (Result<Attempt>, Duration)> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(round.orders.len()));
        let attempts = Mutex::new(BTreeMap::new());
        let work = |maker: &mut Maker| {
            while round.deadline.is_none_or(|it| Instant::now() < it) {
                let at = next.fetch_add(1, Relaxed);
                if at >= end.load(Relaxed) {
                    break;
                }
                let started = Instant::now();
                let attempt = self.attempt(round, at, maker);
                if attempt.as_ref().map_or(true, Attempt::ends_round) {
                    end.fetch_min(at, Relaxed);
                }
                attempts.lock().insert(at, (attempt, started.elapsed()));
            }
        };
        std::thread::scope(|scope| {
            for maker in makers.iter_mut().take(round.orders.len()) {
                scope.spawn(|| work(maker));
            }
        });
        attempts.into_inner()
    }

    fn attempt(&self, round: &Round, at: usize, maker: &mut Maker) -> Result<Attempt> {
        let order = &round.orders[at];
        let generated = match maker.generate(&order.request) {
            Ok(generated) => generated,
            Err(error) if order.is_optional && !self.bed.engine.cancel.is_set() => {
                return Ok(Attempt::Other(Outcome::Unmade(error)));
            }
            Err(error) => return Err(error),
        };
        let is_new = self.is_new(&generated.input, self.earlier_orders + at);
        let is_wanted = match round.wanted {
            Wanted::All => true,
            Wanted::New => is_new,
            Wanted::ShorterThan(bytes) => is_new && generated.input.len() < bytes,
        };
        if !is_wanted {
            return Ok(Attempt::Other(Outcome::Unwanted));
        }
        let (name, label) = (order.name.clone(), order.label.clone());
        let candidate = Candidate { name, label, request: order.request.clone(), generated };
        Ok(match self.oracle.examine(maker, &candidate)? {
            Finding::Passed(pass) => Attempt::Other(Outcome::Passed(Box::new(candidate), pass)),
            Finding::Undecided => Attempt::Other(Outcome::Undecided),
            Finding::Failed(failure) => Attempt::Failed(failure),
        })
    }

    /// Of two orders that give one input, the earlier is always tried.
    fn is_new(&self, input: &[u8], number: usize) -> bool {
        let digest = xxhash_rust::xxh3::xxh3_128(input);
        let mut seen = self.seen.lock();
        let first = seen.entry(digest).or_insert(number);
        *first = number.min(*first);
        *first == number
    }
}

impl Attempt {
    /// The rest of a round is much like an input that ran out of time, and would take as long.
    fn ends_round(&self) -> bool {
        matches!(self, Self::Failed(it) if it.doubts.is_empty() || it.verdict() == Verdict::TimeLimit)
    }
}
