//! Judges many problems. Each worker takes the next solution, builds it, and has the thread pool
//! judge its cases. The reports are then put back in order.
//!
//! The workers are plain threads. One of rayon's would take up further solutions while it waits for
//! the cases of its own, and so hold back that report.

use super::Engine;
use super::batch::Batch;
use super::trial::{self, SharedJury, Trial};
use crate::results::SolutionResult;
use gavel_build::plan::{Concurrency, Entry};
use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub enum Event {
    Progress {
        done: usize,
        total: usize,
    },
    /// A report for each entry of a plan. These arrive in the order of the plans.
    Finished(Vec<SolutionResult>),
}

/// What the workers share.
struct Queue<'a> {
    trials: Vec<Trial<'a>>,
    next: AtomicUsize,
}

/// A report, with the place of its trial in the queue.
type Numbered = (usize, SolutionResult);

impl Engine<'_> {
    pub fn judge_batch(&self, batch: &Batch, mut notify: impl FnMut(Event)) {
        let total = batch.plans.iter().map(|plan| plan.cases.len() * plan.entries.len()).sum();
        let context = trial::Context {
            engine: self,
            batch,
            concurrency: Concurrency::for_cases(total),
            cases_done: AtomicUsize::new(0),
        };
        let juries: Vec<SharedJury> = batch.plans.iter().map(|_| OnceLock::new()).collect();
        let mut trials = Vec::new();
        for (plan, jury) in batch.plans.iter().zip(&juries) {
            let trial = |entry| Trial { context: &context, plan, entry, jury };
            trials.extend(plan.entries.iter().map(trial));
        }
        let queue = Queue { trials, next: AtomicUsize::new(0) };
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, queue.worker_count(batch)) {
                scope.spawn(|| queue.work(sender));
            }
            let mut reports = InOrder { receiver, early: HashMap::new(), next: 0 };
            for plan in batch.plans {
                let mut show_progress = || {
                    let done = context.cases_done.load(Ordering::Relaxed);
                    notify(Event::Progress { done, total });
                };
                let wait = |_: &Entry| reports.wait_for_next(&mut show_progress);
                // A report is missing only after a worker's panic, which the scope passes on.
                let Some(finished) = plan.entries.iter().map(wait).collect() else { return };
                notify(Event::Finished(finished));
            }
        });
    }
}

impl Queue<'_> {
    /// Enough to build on every core, and to fill the pool even if each problem has one case.
    fn worker_count(&self, batch: &Batch) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let slots = batch.cluster.map_or(rayon::current_num_threads(), |cluster| {
            // Each worker also builds on this machine.
            cluster.slots().min(4 * cores)
        });
        cores.max(slots).min(self.trials.len())
    }

    fn work(&self, sender: Sender<Numbered>) {
        loop {
            let place = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(trial) = self.trials.get(place) else { return };
            _ = sender.send((place, trial.run()));
        }
    }
}

struct InOrder {
    receiver: Receiver<Numbered>,
    /// Those that finished before their turn.
    early: HashMap<usize, SolutionResult>,
    next: usize,
}

impl InOrder {
    fn wait_for_next(&mut self, show_progress: &mut impl FnMut()) -> Option<SolutionResult> {
        loop {
            if let Some(report) = self.early.remove(&self.next) {
                self.next += 1;
                return Some(report);
            }
            match self.receiver.recv_timeout(PROGRESS_INTERVAL) {
                Ok((place, report)) => _ = self.early.insert(place, report),
                Err(RecvTimeoutError::Timeout) => show_progress(),
                Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gavel_build::BuildError;
    use gavel_build::plan::Source;

    #[test]
    fn reports_come_in_the_order_of_the_queue_however_they_finish() {
        let (sender, receiver) = mpsc::channel();
        for (place, name) in [(2, "c"), (0, "a"), (1, "b")] {
            let entry = Entry::passing(name, Source::Main);
            let report = SolutionResult::unbuilt(&entry, BuildError::Trouble(String::new()));
            sender.send((place, report)).unwrap();
        }
        drop(sender);
        let mut reports = InOrder { receiver, early: HashMap::new(), next: 0 };
        let names = std::iter::from_fn(|| Some(reports.wait_for_next(&mut || {})?.name));
        assert_eq!(String::from_iter(names), "abc");
    }
}
