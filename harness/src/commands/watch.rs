//! `test --watch`.
//!
//! File events only prompt a look. What counts is whether the content changed, which makes it
//! the same whether an editor saves in place or by rename, and whatever else it writes.

use super::test::{named_problems, test_in};
use crate::build::Profile;
use crate::build::freshness::{self, Ledger};
use crate::cancel::{Cancel, PATIENCE};
use crate::cli::Test;
use crate::workspace::{Problem, Workspace, case_dir, crate_dir};
use crate::{files, os, ui};
use anyhow::{Context, Result};
use notify::{RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// A save is often several events; they are over after this much quiet.
const QUIET: Duration = Duration::from_millis(40);
const MAX_SETTLING: Duration = Duration::from_millis(500);

type Snapshot = BTreeMap<PathBuf, Option<u128>>;

pub fn watch(args: &Test) -> Result<u8> {
    super::use_jobs(&args.judging.jobs)?;
    let workspace = Workspace::enter()?;
    let problems = named_problems(&workspace, args)?;
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Judging reads these files, and that must not prompt another look.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = sender.send(());
        }
    })?;
    for dir in
        ["crates", "cases"].map(|name| workspace.root.join(name)).iter().filter(|dir| dir.exists())
    {
        watcher
            .watch(dir, RecursiveMode::Recursive)
            .with_context(|| format!("cannot watch {}", dir.display()))?;
    }
    let mut watched = BTreeSet::new();
    while !os::interrupted() {
        let mut judged = snapshot(&workspace, &problems, args);
        let cancel = Cancel::default().child();
        thread::scope(|scope| {
            let mut running = Some(scope.spawn(|| judge(&workspace, args, &cancel)));
            while !os::interrupted() {
                let mut prompted = events.recv_timeout(PATIENCE).is_ok();
                if running.take_if(|run| run.is_finished()).is_some() {
                    // The build may have named files elsewhere, such as an included table.
                    let learned = others(&workspace, args);
                    for (path, digest) in snapshot(&workspace, &problems, args) {
                        let dir = workspace.root.join(files::parent(&path));
                        let covered = path.starts_with("crates") || path.starts_with("cases");
                        if !covered && watched.insert(dir.clone()) {
                            _ = watcher.watch(&dir, RecursiveMode::NonRecursive);
                        }
                        if learned.contains(&path) {
                            judged.entry(path).or_insert(digest);
                        }
                    }
                    prompted = true;
                }
                if prompted {
                    let first = Instant::now();
                    while events.recv_timeout(QUIET).is_ok() && first.elapsed() < MAX_SETTLING {}
                    let now = snapshot(&workspace, &problems, args);
                    let learned = others(&workspace, args);
                    let learning = |path: &PathBuf| running.is_some() && learned.contains(path);
                    let changed = judged.iter().any(|(path, digest)| now.get(path) != Some(digest))
                        || now.keys().any(|path| !judged.contains_key(path) && !learning(path));
                    if changed {
                        break;
                    }
                }
            }
            cancel.set();
        });
    }
    Ok(0)
}

fn judge(workspace: &Workspace, args: &Test, cancel: &Cancel) {
    ui::clear_screen();
    let result = test_in(workspace, args, cancel);
    if !cancel.is_set() {
        _ = result.inspect_err(|error| ui::error(error));
        ui::print_aside(ui::paint(ui::DIM, "watching for changes; Ctrl-C stops"));
    }
}

/// Files that builds have read outside the usual places.
fn others(workspace: &Workspace, args: &Test) -> BTreeSet<PathBuf> {
    let ledger = Ledger::read(&Profile::new(args.judging.checked).dir(workspace));
    ledger.into_iter().flat_map(|ledger| ledger.others).map(PathBuf::from).collect()
}

fn snapshot(workspace: &Workspace, problems: &[Problem], args: &Test) -> Snapshot {
    let mut paths = freshness::sources(workspace, &Vec::from_iter(problems)).unwrap_or_default();
    let mut crates = workspace.library_dirs().unwrap_or_default();
    for problem in problems {
        crates.push(crate_dir(&problem.name));
        // An unreadable folder differs from a readable one, and the run will say why.
        paths.extend(files::walk(&case_dir(&problem.name)).unwrap_or_default());
    }
    paths.extend(crates.iter().map(|dir| dir.join("Cargo.toml")).chain(["Cargo.toml".into()]));
    paths.retain(|path| {
        !files::name(path).starts_with(['.', '#']) && !files::name(path).ends_with('~')
    });
    paths.extend(others(workspace, args));
    paths.into_iter().map(|path| (path.clone(), files::digest(&path).ok())).collect()
}
