//! A hunt runs with checks that the judge lacks, and mostly inside a worker. Before it says "ok",
//! a sample of its cases runs on the build that a judge makes.

use super::examine::{Failure, HuntContext};
use super::maker::InputRequest;
use anyhow::Result;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::{Duration, Instant};

/// Small inputs repeat, so more are generated than are run.
const MOST_GENERATED: u64 = 10_000;
const MOST_DISTINCT: usize = 1000;
/// These run however long they take.
const LEAST_DISTINCT: usize = 8;
const TIME: Duration = Duration::from_secs(3);

struct Sample<'a> {
    context: &'a HuntContext<'a>,
    seed: u64,
    /// The hunt passed the cases below this number.
    end: u64,
    next: AtomicU64,
    seen: Mutex<HashSet<u128>>,
    deadline: Instant,
    has_finding: AtomicBool,
}

/// The first case of the sample that does not pass, with its number.
pub fn confirm(context: &HuntContext, seed: u64, passed: u64) -> Option<(u64, Result<Failure>)> {
    let sample = Sample {
        context,
        seed,
        end: passed,
        next: 0.into(),
        seen: Mutex::default(),
        deadline: Instant::now() + TIME,
        has_finding: false.into(),
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..rayon::current_num_threads()).map(|_| scope.spawn(|| sample.work())).collect();
        let findings = workers
            .into_iter()
            .filter_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        findings.min_by_key(|(index, _)| *index)
    })
}

impl Sample<'_> {
    fn work(&self) -> Option<(u64, Result<Failure>)> {
        let mut maker = self.context.maker();
        while let Some(index) = self.next_index() {
            let generated = maker.generate(InputRequest::Case { seed: self.seed, index });
            let examined = generated.and_then(|generated| match self.is_new(&generated.input) {
                true => self.context.examine_unless_too_large(&mut maker, &generated),
                false => Ok(None),
            });
            if let Some(finding) = examined.transpose() {
                self.has_finding.store(true, Relaxed);
                return Some((index, finding));
            }
        }
        None
    }

    /// The sample is spread evenly over the hunt.
    fn next_index(&self) -> Option<u64> {
        let distinct = self.seen.lock().len();
        let is_late = Instant::now() > self.deadline && distinct >= LEAST_DISTINCT;
        if is_late
            || distinct >= MOST_DISTINCT
            || self.has_finding.load(Relaxed)
            || self.context.engine.cancel.is_set()
        {
            return None;
        }
        let index = self.next.fetch_add(self.end.div_ceil(MOST_GENERATED), Relaxed);
        (index < self.end).then_some(index)
    }

    fn is_new(&self, input: &[u8]) -> bool {
        let digest = xxhash_rust::xxh3::xxh3_128(input);
        self.seen.lock().insert(digest)
    }
}
