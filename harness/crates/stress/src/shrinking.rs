//! Makes a failing input easier to read.

use super::Testbed;
use super::maker::{InputRequest, Maker};
use super::oracles::{Candidate, Failure, Finding, Oracle};
use super::search::{Round, Wanted, search};
use super::sources::{Listed, numbered_case};
use gavel_input::shrink::{self, Generated, Subject};
use gavel_text::units::about_size;
use std::time::{Duration, Instant};

const CONFIRM_TIME: Duration = Duration::from_secs(20);
/// How far an outside generator's later seeds are searched for a smaller failure.
const LATER_CASES: u64 = 300;
const LATER_TIME: Duration = Duration::from_secs(5);

struct Probe<'a> {
    bed: &'a Testbed<'a>,
    oracle: &'a dyn Oracle,
    maker: Maker<'a>,
    found: &'a Failure,
    deadline: Instant,
}

/// The smallest failure of the same verdict that `hasty` can find in this time, and `strict` confirms.
pub fn shrink(
    bed: &Testbed,
    found: Failure,
    time: Duration,
    hasty: &dyn Oracle,
    strict: &dyn Oracle,
) -> Failure {
    let probe = |oracle, time| Probe {
        bed,
        oracle,
        maker: Oracle::maker(oracle),
        found: &found,
        deadline: Instant::now() + time,
    };
    let steps = shrink::shrink(found.candidate.generated.clone(), &mut probe(hasty, time));
    // A step may have been merely slow, or flaky: find the last one that really fails.
    let mut probe = probe(strict, CONFIRM_TIME);
    let (mut failing, mut passing, mut next) = (0, steps.len() + 1, steps.len());
    let mut best = None;
    while next > failing && !probe.out_of_time() {
        match probe.failure(&steps[next - 1]) {
            Some(failure) => (best, failing) = (Some(failure), next),
            None => passing = next,
        }
        next = (failing + passing) / 2;
    }
    drop(probe);
    best.unwrap_or(found)
}

/// For a generator that cannot shrink: the smallest failure among the next cases below `end`.
pub fn smallest_seen(bed: &Testbed, mut best: Failure, end: u64, oracle: &dyn Oracle) -> Failure {
    let InputRequest::Case { seed, index: first } = best.candidate.request else { return best };
    let (end, deadline) = (end.min(first + LATER_CASES), Some(Instant::now() + LATER_TIME));
    while let InputRequest::Case { index, .. } = best.candidate.request {
        let orders = (index + 1..end).map(|index| numbered_case(seed, index, index)).collect();
        let round = Round {
            orders,
            wanted: Wanted::ShorterThan(best.candidate.generated.input.len()),
            deadline,
        };
        let mut source = Listed::new("looking for a smaller input", std::iter::once(round));
        match search(bed, &mut source, oracle).ok().and_then(|failures| failures.sure) {
            Some(smaller) => best = smaller,
            None => break,
        }
    }
    best
}

impl Probe<'_> {
    fn failure(&mut self, generated: &Generated) -> Option<Failure> {
        let candidate = Candidate { generated: generated.clone(), ..self.found.candidate.clone() };
        match self.oracle.examine(&mut self.maker, &candidate) {
            Ok(Finding::Failed(failure)) if failure.doubts.len() <= self.found.doubts.len() => {
                Some(*failure)
            }
            _ => None,
        }
    }
}

impl Subject for Probe<'_> {
    fn replay(&mut self, choices: &[u64]) -> Option<Generated> {
        self.maker.generate(&InputRequest::Replay(choices.to_vec())).ok()
    }

    fn fails(&mut self, generated: &Generated) -> bool {
        let is_same =
            self.failure(generated).is_some_and(|it| it.verdict() == self.found.verdict());
        if is_same {
            (self.bed.show_status)(&format!(
                "down to {}",
                about_size(generated.input.len() as u64)
            ));
        }
        is_same
    }

    fn out_of_time(&self) -> bool {
        Instant::now() > self.deadline || self.bed.engine.cancel.is_set()
    }
}
