//! While the user reads a problem, builds what its first pass, failure and bundle will need.

use crate::submission;
use anyhow::{Context, Result};
use gavel_build::plan::{Effort, Plan, Profile, Solutions, Source};
use gavel_judge::engine::{self, Engine};
use gavel_os::{Cancel, PATIENCE};
use gavel_workspace::cases::Suite;
use gavel_workspace::{Problem, Workspace};
use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// How soon the work stops when a command starts.
const REACTION_TIME: Duration = Duration::from_millis(5);

pub struct WarmUp {
    requests: Sender<String>,
}

impl WarmUp {
    /// Runs `command`, and does the work that it requests until it returns.
    pub fn beside<T>(workspace: &Workspace, command: impl FnOnce(&Self) -> T) -> T {
        let (requests, received) = mpsc::channel();
        let stop = Cancel::default().child();
        thread::scope(|scope| {
            scope.spawn(|| serve(workspace, received, &stop));
            let result = command(&Self { requests });
            stop.set();
            result
        })
    }

    pub fn request(&self, problem: &str) {
        _ = self.requests.send(problem.to_owned());
    }
}

fn serve(workspace: &Workspace, requests: Receiver<String>, stop: &Cancel) {
    let mut done = HashSet::new();
    for problem in requests {
        // Only a few problems keep incremental state, and the user starts with the first.
        let is_first = done.is_empty();
        if !done.insert(problem.clone()) {
            continue;
        }
        while !stop.is_set() && !finishes_undisturbed(workspace, &problem, is_first, stop) {
            thread::sleep(PATIENCE);
        }
    }
}

fn finishes_undisturbed(
    workspace: &Workspace,
    problem: &str,
    is_first: bool,
    stop: &Cancel,
) -> bool {
    if engine::is_any_at_work(workspace) {
        return false;
    }
    let cancel = stop.child();
    thread::scope(|scope| {
        // The user's own command will report whatever goes wrong here.
        let work = scope.spawn(|| _ = build(workspace, problem, is_first, &cancel));
        while !work.is_finished() {
            if engine::is_any_at_work(workspace) {
                cancel.set();
            }
            thread::sleep(REACTION_TIME);
        }
    });
    !cancel.is_set()
}

fn build(workspace: &Workspace, name: &str, is_first: bool, cancel: &Cancel) -> Result<()> {
    let engine = Engine::in_background(workspace, cancel)?;
    let problem = Problem::inspect(name).context("it is a library")?;
    let suite = Suite::load_or_empty(name)?;
    let plan = Plan::without_jury(&problem, &suite.config, &Solutions::Main)?;
    let quick = Profile::RELEASE.with_effort(Effort::Incremental);
    for profile in [quick, Profile::OVERFLOW, Profile::RELEASE] {
        engine
            .builder
            .build_libraries(problem.buildable()?, profile)
            .map_err(|error| error.of_helper(name))?;
    }
    if is_first {
        _ = engine.build(&plan, &Source::Main, quick);
        engine.build_for_second_look(&plan, &Source::Main, Effort::Unoptimised);
    }
    submission::analyse_libraries(&engine, &plan, suite.config.url.as_deref())
}
