//! Runs one build with different parameters, on this machine or on a cluster.

use anyhow::{Context, Result};
use gavel_build::plan::{Concurrency, Job, Plan, Setup};
use gavel_judge::cluster::Remote;
use gavel_judge::engine::Engine;
use gavel_judge::grade::Judged;
use gavel_judge::history::Params;
use gavel_judge::report::View;
use gavel_judge::results::CaseResult;
use gavel_workspace::cases::Case;
use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};

/// A second run of a case would start the solution more often than was allowed.
const CONCURRENCY: Concurrency = Concurrency::Alone;

pub struct Runner<'a, 'scope> {
    engine: &'scope Engine<'scope>,
    plan: &'scope Plan,
    setup: &'scope Setup,
    place: Place<'a, 'scope>,
    /// The cases whose results were not yet asked for, each with the number of its run.
    running: VecDeque<(usize, Case)>,
    started: usize,
    early: HashMap<usize, Judged>,
}

/// `None` if it was cancelled.
type Finished = Option<(usize, Judged)>;

enum Place<'a, 'scope> {
    Here {
        scope: &'a rayon::ScopeFifo<'scope>,
        slots: usize,
        sender: Sender<Finished>,
        receiver: Receiver<Finished>,
    },
    Cluster(Remote<'scope>),
}

impl<'scope> Runner<'_, 'scope> {
    /// Calls `work` with a runner, which uses `remote` if there is one.
    pub fn with<T>(
        engine: &'scope Engine<'scope>,
        plan: &'scope Plan,
        setup: &'scope Setup,
        pool: &rayon::ThreadPool,
        remote: Option<Remote<'scope>>,
        work: impl FnOnce(&mut Runner) -> Result<T>,
    ) -> Result<T> {
        pool.in_place_scope_fifo(|scope| {
            let (sender, receiver) = mpsc::channel();
            let here = Place::Here { scope, slots: pool.current_num_threads(), sender, receiver };
            let place = remote.map_or(here, Place::Cluster);
            let mut runner = Runner {
                engine,
                plan,
                setup,
                place,
                running: VecDeque::new(),
                started: 0,
                early: HashMap::new(),
            };
            // The scope waits for all runs that were started.
            work(&mut runner).inspect_err(|_| engine.cancel.set())
        })
    }

    /// How many runs should be under way, so that no core waits for a slow one or for the search.
    pub fn capacity(&self) -> usize {
        2 * match &self.place {
            Place::Here { slots, .. } => *slots,
            Place::Cluster(remote) => remote.slots(),
        }
    }

    pub fn start(&mut self, case: &Case, params: Params) -> Result<()> {
        let number = self.started;
        self.started += 1;
        self.running.push_back((number, case.clone()));
        let mut setup = self.setup.clone();
        setup.settings.params.extend(params);
        match &self.place {
            Place::Here { scope, sender, .. } => {
                let (engine, sender, case) = (self.engine, sender.clone(), case.clone());
                scope.spawn_fifo(move |_| {
                    let judged = engine.judge(Job { setup: &setup, case: &case }, CONCURRENCY);
                    _ = sender.send(judged.map(|judged| (number, judged)));
                });
                Ok(())
            }
            Place::Cluster(remote) => {
                remote.start([(number, Job { setup: &setup, case })], CONCURRENCY)
            }
        }
    }

    /// The result of the oldest run.
    pub fn next(&mut self) -> Result<CaseResult> {
        let (wanted, case) = self.running.pop_front().context("no run is under way")?;
        loop {
            if let Some(judged) = self.early.remove(&wanted) {
                let job = Job { setup: self.setup, case: &case };
                return Ok(self.engine.report_case(
                    self.plan,
                    &self.plan.entries[0],
                    job,
                    &judged,
                    View::new(false),
                ));
            }
            let (number, judged) = match &self.place {
                Place::Here { receiver, .. } => receiver.recv()?.context("interrupted")?,
                Place::Cluster(remote) => remote.next(&self.engine.cancel)?,
            };
            self.early.insert(number, judged);
        }
    }
}
