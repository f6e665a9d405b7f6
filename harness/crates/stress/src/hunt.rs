//! Shares numbered cases out among the cores. The failure with the lowest number wins, so the
//! result depends on the seed alone.

use super::examine::{Failure, HuntContext};
use super::maker::{InputRequest, Maker};
use super::worker_search::WorkerSearch;
use anyhow::Result;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// These always run on the real binary, which shows early if it differs from `solve` alone.
const OPENING_CASES: u64 = 16;
const BATCH_TIME: Duration = Duration::from_millis(20);
/// Workers are given up when they raise false alarms more often than this.
const CASES_PER_FALSE_ALARM: u64 = 200;
const TOLERATED_FALSE_ALARMS: u64 = 3;

pub struct Budget {
    pub seed: u64,
    pub runs: Option<u64>,
    pub time: Option<Duration>,
}

pub struct Hunted {
    /// How many cases did not fail, and how many of those the reference answered.
    pub tried: u64,
    pub passed: u64,
    /// The first case that did not, with the solution's failure or a helper's fault.
    pub finding: Option<(u64, Result<Failure>)>,
    /// The workers proved unreliable, so each case needed a process of its own.
    pub gave_up_workers: bool,
}

struct Hunt<'a> {
    context: &'a HuntContext<'a>,
    seed: u64,
    deadline: Option<Instant>,
    next: AtomicU64,
    /// Cases from here on do not matter.
    end: AtomicU64,
    passed: AtomicU64,
    false_alarms: AtomicU64,
    isolated: AtomicBool,
}

pub fn hunt(context: &HuntContext, budget: &Budget, mut progress: impl FnMut(u64)) -> Hunted {
    let hunt = Hunt {
        context,
        seed: budget.seed,
        deadline: budget.time.map(|time| Instant::now() + time),
        next: 0.into(),
        end: budget.runs.unwrap_or(u64::MAX).into(),
        passed: 0.into(),
        false_alarms: 0.into(),
        isolated: (!context.can_use_workers).into(),
    };
    let (sender, receiver) = mpsc::channel();
    let mut findings = Vec::new();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, rayon::current_num_threads()) {
            let hunt = &hunt;
            scope.spawn(move || hunt.work().map(|finding| sender.send(finding).is_ok()));
        }
        loop {
            match receiver.recv_timeout(Duration::from_millis(100)) {
                Ok(finding) => findings.push(finding),
                Err(RecvTimeoutError::Timeout) => progress(hunt.passed.load(Relaxed)),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    let finding = findings.into_iter().min_by_key(|finding| finding.0);
    let gave_up_workers = context.can_use_workers && hunt.isolated.into_inner();
    let (tried, left_out) = (hunt.passed.into_inner(), context.helpers.endurance.left_out());
    Hunted { tried, passed: tried.saturating_sub(left_out), finding, gave_up_workers }
}

impl Hunt<'_> {
    fn work(&self) -> Option<(u64, Result<Failure>)> {
        let mut worker_search = WorkerSearch::new(self.context);
        let mut maker = self.context.maker();
        let mut batch = 1;
        loop {
            let first = self.next.fetch_add(batch, Relaxed);
            let cases = first..(first + batch).min(self.end.load(Relaxed));
            if cases.is_empty() {
                return None;
            }
            let started = Instant::now();
            if let Some((index, finding)) = self.search(cases, &mut worker_search, &mut maker) {
                self.end.fetch_min(index, Relaxed);
                return Some((index, finding));
            } else if self.out_of_time() {
                return None;
            }
            batch = if started.elapsed() < BATCH_TIME { batch * 2 } else { batch.div_ceil(2) };
        }
    }

    fn out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.context.engine.cancel.is_set()
    }

    fn search(
        &self,
        mut cases: Range<u64>,
        worker_search: &mut WorkerSearch,
        maker: &mut Maker,
    ) -> Option<(u64, Result<Failure>)> {
        while cases.start < cases.end.min(self.end.load(Relaxed)) {
            let first = cases.start;
            let is_in_worker = first >= OPENING_CASES && !self.isolated.load(Relaxed);
            let moot = || first >= self.end.load(Relaxed);
            let suspect = match is_in_worker
                .then(|| worker_search.first_suspect(self.seed, cases.clone(), moot))
            {
                None => first,
                Some(Ok(suspect)) => suspect.unwrap_or(cases.end),
                Some(Err(error)) => return Some((first, Err(error))),
            };
            self.passed.fetch_add(suspect - first, Relaxed);
            if suspect == cases.end {
                break;
            }
            if let Some(finding) = self.examine(suspect, maker).transpose() {
                return Some((suspect, finding));
            }
            let passed = self.passed.fetch_add(1, Relaxed);
            if is_in_worker {
                let alarms = self.false_alarms.fetch_add(1, Relaxed) + 1;
                let too_many =
                    alarms > TOLERATED_FALSE_ALARMS && passed / alarms < CASES_PER_FALSE_ALARM;
                self.isolated.fetch_or(too_many || worker_search.bypassed, Relaxed);
            }
            // A batch that was sized for a worker can take very long one process at a time.
            if self.out_of_time() && self.end.load(Relaxed) >= self.next.load(Relaxed) {
                break;
            }
            cases.start = suspect + 1;
        }
        None
    }

    fn examine(&self, index: u64, maker: &mut Maker) -> Result<Option<Failure>> {
        let generated = maker.generate(InputRequest::Case { seed: self.seed, index })?;
        self.context.examine_unless_too_large(maker, &generated)
    }
}
