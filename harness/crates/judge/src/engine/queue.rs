//! Judges many problems. Each worker takes the next solution, builds it, and has the thread pool
//! judge its cases. The reports are then put back in order.
//!
//! The workers are plain threads. One of rayon's would take up further solutions while it waits for
//! the cases of its own, and so hold back that report.

use super::Engine;
use super::batch::Batch;
use super::trial::{self, SharedJury, Trial};
use crate::results::SolutionResult;
use gavel_build::plan::Concurrency;
use parking_lot::Mutex;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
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

impl Engine<'_> {
    pub fn judge_batch(&self, batch: &Batch, mut notify: impl FnMut(Event)) {
        let total = batch.plans.iter().map(|plan| plan.cases.len() * plan.entries.len()).sum();
        let context = &trial::Context {
            engine: self,
            batch,
            concurrency: Concurrency::for_cases(total),
            cases_done: AtomicUsize::new(0),
        };
        let juries: Vec<SharedJury> = batch.plans.iter().map(|_| OnceLock::new()).collect();
        let trials = batch.plans.iter().zip(&juries).flat_map(|(plan, jury)| {
            plan.entries.iter().map(move |entry| Trial { context, plan, entry, jury })
        });
        // Each report has a channel of its own, so they can be awaited in order.
        let with_channel = |trial| {
            let (sender, receiver) = mpsc::channel();
            ((trial, sender), receiver)
        };
        let (queue, receivers): (Vec<_>, Vec<_>) = trials.map(with_channel).unzip();
        let queue = Mutex::new(queue.into_iter());
        let next = || queue.lock().next();
        thread::scope(|scope| {
            for _ in 0..worker_count(batch).min(receivers.len()) {
                scope.spawn(|| {
                    while let Some((trial, sender)) = next() {
                        _ = sender.send(trial.run());
                    }
                });
            }
            let mut receivers = receivers.iter();
            for plan in batch.plans {
                let mut show_progress = || {
                    let done = context.cases_done.load(Ordering::Relaxed);
                    notify(Event::Progress { done, total });
                };
                let reports = receivers.by_ref().take(plan.entries.len());
                let reports = reports.map(|receiver| wait_for(receiver, &mut show_progress));
                // A report is missing only after a worker's panic, which the scope passes on.
                let Some(finished) = reports.collect() else { return };
                notify(Event::Finished(finished));
            }
        });
    }
}

/// Enough to build on every core, and to fill the pool even if each problem has one case.
fn worker_count(batch: &Batch) -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let slots = batch.cluster.map_or(rayon::current_num_threads(), |cluster| {
        // Each worker also builds on this machine.
        cluster.slots().min(4 * cores)
    });
    cores.max(slots)
}

fn wait_for<T>(receiver: &Receiver<T>, show_progress: &mut impl FnMut()) -> Option<T> {
    loop {
        match receiver.recv_timeout(PROGRESS_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => show_progress(),
            received => return received.ok(),
        }
    }
}
