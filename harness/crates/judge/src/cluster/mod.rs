//! `--cluster`: has the workers of a Dask scheduler execute and grade cases. Plans, local builds and
//! reports stay here. A worker asks for each file that it lacks, by its digest.

mod link;
pub mod message;
mod snapshot;

pub use message::Detail;

use crate::grade::Judged;
use crate::history::Digest;
use anyhow::{Result, anyhow, ensure};
use gavel_build::plan::{Concurrency, Entry, Job, Plan, Profile};
use gavel_build::{Builder, Built, Request};
use gavel_os::{Cancel, PATIENCE, files, ui};
use gavel_workspace::Workspace;
use gavel_workspace::cases::Data;
use link::{Link, Mailbox};
use message::{Order, Reply};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const LONG_SILENCE: Duration = Duration::from_secs(8);

pub struct Cluster {
    link: Link,
    /// Holds the sources as they were at the start, since the user may go on editing.
    scratch: TempDir,
    /// A result has come, or the user has been told why none has.
    has_spoken: AtomicBool,
}

/// What is to be judged, with its build on this machine.
pub struct Solution<'a> {
    pub plan: &'a Plan,
    pub entry: &'a Entry,
    pub profile: Profile,
    pub built: &'a Built,
}

/// One solution on a cluster.
pub struct Remote<'a> {
    cluster: &'a Cluster,
    snapshot: Digest,
    detail: Detail,
    mailbox: Mailbox,
    replies: Receiver<(usize, String)>,
}

/// The files that workers may ask for.
struct Offer<'a> {
    cluster: &'a Cluster,
    files: HashMap<String, PathBuf>,
}

impl Cluster {
    /// `greeting` is the first line that each worker must print.
    pub fn connect(address: &str, greeting: &str, cancel: &Cancel) -> Result<Self> {
        let scratch = files::scratch_dir()?;
        warn_of_flags_at_home();
        Ok(Self {
            link: Link::open(address, greeting, scratch.path(), cancel)?,
            scratch,
            has_spoken: false.into(),
        })
    }

    /// How many cases the workers run at once.
    pub(crate) fn slots(&self) -> usize {
        self.link.slots().max(1)
    }

    pub fn offer(
        &self,
        workspace: &Workspace,
        builder: &Builder,
        solution: &Solution,
        detail: Detail,
    ) -> Result<Remote<'_>> {
        let mut offer = Offer { cluster: self, files: HashMap::new() };
        let snapshot = snapshot::of(workspace, solution, builder.files_read(), |it| offer.add(it))?;
        let Solution { plan, entry, profile, built } = *solution;
        let request = Request { problem: &plan.problem, settings: &plan.settings, profile };
        let is_unchanged =
            builder.build(&entry.source, request).is_ok_and(|now| now.sources == built.sources);
        ensure!(
            is_unchanged,
            "the solution changed while it was being sent to the cluster; run the command again"
        );
        let snapshot = offer.add(&Data::Bytes(serde_json::to_vec(&snapshot)?))?;
        let (mailbox, replies) = mpsc::channel();
        self.link.send(Vec::new(), offer.files, &mailbox);
        Ok(Remote { cluster: self, snapshot, detail, mailbox, replies })
    }
}

impl Offer<'_> {
    fn add(&mut self, data: &Data) -> Result<Digest> {
        let digest = Digest(data.digest()?);
        let name = String::from(digest);
        let copy = self.cluster.scratch.path().join(&name);
        let path = match data {
            Data::File(path) => std::path::absolute(path)?,
            Data::Bytes(_) if copy.exists() => copy,
            Data::Bytes(bytes) => files::replace(&copy, bytes).map(|()| copy)?,
        };
        self.files.insert(name, path);
        Ok(digest)
    }
}

impl Remote<'_> {
    pub fn slots(&self) -> usize {
        self.cluster.slots()
    }

    /// Each job has a number, by which [`next`](Self::next) names it.
    pub fn start<'j>(
        &self,
        jobs: impl IntoIterator<Item = (usize, Job<'j>)>,
        concurrency: Concurrency,
    ) -> Result<()> {
        let mut offer = Offer { cluster: self.cluster, files: HashMap::new() };
        let mut orders = Vec::new();
        for (number, Job { setup, case }) in jobs {
            let order = Order {
                snapshot: self.snapshot,
                name: case.name.clone(),
                input: offer.add(&case.input)?,
                answer: case.answer.as_ref().map(|answer| offer.add(answer)).transpose()?,
                other_answers: case
                    .other_answers
                    .iter()
                    .map(|it| offer.add(it))
                    .collect::<Result<_>>()?,
                params: setup.settings.params.clone(),
                concurrency,
                detail: self.detail,
            };
            orders.push((number, serde_json::to_string(&order)?));
        }
        self.cluster.link.send(orders, offer.files, &self.mailbox);
        Ok(())
    }

    /// Waits for any of the jobs that were started.
    pub fn next(&self, cancel: &Cancel) -> Result<(usize, Judged)> {
        let started = Instant::now();
        loop {
            let speaks_first = || !self.cluster.has_spoken.swap(true, Ordering::Relaxed);
            if started.elapsed() > LONG_SILENCE && speaks_first() {
                ui::note(
                    "waiting for the first result; a new worker first builds the solution and the contest's tools",
                );
            }
            let received = self.replies.recv_timeout(PATIENCE);
            if received.is_err() {
                self.cluster.link.check(cancel)?;
            }
            cancel.check()?;
            if let Ok((number, reply)) = received {
                self.cluster.has_spoken.store(true, Ordering::Relaxed);
                let judged = serde_json::from_str::<Reply>(&reply)?;
                return Ok((
                    number,
                    judged.map_err(|cause| anyhow!("on a worker of the cluster: {cause}"))?,
                ));
            }
        }
    }
}

/// The workspace's own configuration travels, and so do the variables for flags.
fn warn_of_flags_at_home() {
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let has_flags =
        |path: &PathBuf| files::read_text(path).is_ok_and(|text| text.contains("rustflags"));
    if let Some(path) = home.map(|it| it.join("config.toml")).filter(has_flags) {
        ui::warning(format!(
            "the workers do not get the `rustflags` in {}; set RUSTFLAGS instead",
            path.display()
        ));
    }
}
