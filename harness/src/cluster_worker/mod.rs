//! `gavel cluster-worker`, which a Dask worker starts in a folder of its own. Each line on stdin is
//! a number and an order. Each line on stdout is that number and a reply, or a request for files.

mod content;
mod mirror;

use anyhow::{Context, Result};
use content::Content;
use gavel_build::plan::{Job, Plan, Setup, Solutions};
use gavel_judge::cluster::message::{Detail, Order, Reply, Snapshot};
use gavel_judge::engine::Engine;
use gavel_judge::grade::Judged;
use gavel_judge::history::Digest;
use gavel_os::{self as os, Cancel, files, ui};
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::{Problem, Verdict, Workspace};
use mirror::Mirror;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, OnceLock};
use std::{env, io, thread};

/// The first line of a worker, with a digest of the sources of all crates of the harness.
pub const GREETING: &str = concat!("gavel ", env!("GAVEL_SOURCE_DIGEST"));

/// The first order for a solution builds it, and the others wait for that.
type SharedSetup = Arc<OnceLock<Result<Setup, String>>>;

struct Worker<'a> {
    engine: Engine<'a>,
    content: Content,
    mirror: Mutex<Mirror>,
    /// By their snapshots.
    setups: Mutex<HashMap<Digest, SharedSetup>>,
}

/// Serves until stdin ends, which also ends the cases that are running.
pub fn serve(jobs: usize) -> Result<()> {
    ui::emit(format!("{GREETING}\n").as_bytes())?;
    os::allow_open_files();
    let cancel = Cancel::default().child();
    let lines = read_lines(cancel.clone());
    let Ok(first) = lines.recv() else { return Ok(()) };

    // All orders of a client are from one workspace, which the first one names.
    let home = env::current_dir()?;
    let content = Content::open(&home)?;
    let mirror = Mirror::lease(&home)?;
    let snapshot = fetch_snapshot(&content, parse(&first)?.1.snapshot, &cancel)?;
    mirror.update(&snapshot, &content)?;
    env::set_current_dir(mirror.path(&snapshot.workspace))?;
    let workspace = Workspace::enter()?;
    let engine = Engine::new(&workspace, &cancel, |_| {})?;
    let worker = Worker { engine, content, mirror: Mutex::new(mirror), setups: Mutex::default() };

    let lines = Mutex::new([first].into_iter().chain(lines));
    let next = || lines.lock().next();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| std::iter::from_fn(next).try_for_each(|line| worker.answer(&line)));
        }
    });
    Ok(())
}

fn read_lines(cancel: Cancel) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        cancel.set();
    });
    receiver
}

fn parse(line: &str) -> Result<(&str, Order)> {
    let (number, order) =
        line.split_once(' ').context("this command is for Dask's workers only")?;
    Ok((number, serde_json::from_str(order)?))
}

fn fetch_snapshot(content: &Content, digest: Digest, cancel: &Cancel) -> Result<Snapshot> {
    content.fetch([digest], cancel)?;
    let snapshot: Snapshot = serde_json::from_slice(&files::read(&content.path(digest))?)?;
    content.fetch(snapshot.files.values().copied(), cancel).map(|()| snapshot)
}

impl Worker<'_> {
    fn answer(&self, line: &str) -> Result<()> {
        let (number, order) = parse(line)?;
        let reply: Reply = self.judge(order).map_err(|error| format!("{error:#}"));
        // A case that was cut short has no result, and Dask runs it elsewhere.
        if self.engine.cancel.is_set() {
            return Ok(());
        }
        ui::emit(format!("{number} {}\n", serde_json::to_string(&reply)?).as_bytes())
    }

    fn judge(&self, order: Order) -> Result<Judged> {
        let shared = {
            let mut setups = self.setups.lock();
            Arc::clone(setups.entry(order.snapshot).or_default())
        };
        let answers = order.answer.iter().chain(&order.other_answers).copied();
        self.content.fetch(answers.chain([order.input]), &self.engine.cancel)?;
        let setup = shared
            .get_or_init(|| self.set_up(order.snapshot).map_err(|error| format!("{error:#}")));
        let mut setup = setup.clone().map_err(anyhow::Error::msg)?;
        setup.settings.params = order.params;
        let data = |digest| Data::File(self.content.path(digest));
        let case = Case {
            name: order.name,
            input: data(order.input),
            answer: order.answer.map(data),
            other_answers: order.other_answers.into_iter().map(data).collect(),
        };
        let job = Job { setup: &setup, case: &case };
        let mut judged = self.engine.judge(job, order.concurrency).context("interrupted")?;
        if order.detail == Detail::Everything || judged.grade.verdict.is_failure() {
            self.engine.add_transcript(job, &mut judged);
        }
        if order.detail == Detail::Failures && judged.grade.verdict == Verdict::Accepted {
            judged.drop_texts();
        }
        Ok(judged)
    }

    fn set_up(&self, snapshot: Digest) -> Result<Setup> {
        let snapshot = fetch_snapshot(&self.content, snapshot, &self.engine.cancel)?;
        self.mirror.lock().update(&snapshot, &self.content)?;
        let problem = Problem::inspect(&snapshot.problem).context("the problem has no binary")?;
        let solutions = Solutions::Named(snapshot.solution);
        let plan = Plan::without_cases(
            &problem,
            &Suite::without_shared_cases(&problem.name)?,
            &solutions,
        )?;
        let built = self.engine.build(&plan, &plan.entries[0].source, snapshot.profile);
        self.engine.set_up(&plan, built.map_err(|error| error.of_helper("the solution"))?.program)
    }
}
