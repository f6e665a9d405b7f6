//! File events, in bursts.

use anyhow::{Context, Result};
use gavel_os::{PATIENCE, files};
use gavel_workspace::Workspace;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// A save is often several events; they are over after this much quiet.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_millis(500);

pub struct Events {
    watcher: RecommendedWatcher,
    paths: Receiver<Vec<PathBuf>>,
    /// Watched with all below them.
    trees: [PathBuf; 2],
    single_dirs: BTreeSet<PathBuf>,
}

impl Events {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let (sender, paths) = mpsc::channel();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
                // Judging reads these files, and that must not prompt another look.
                Ok(event) if event.kind.is_access() => {}
                event => _ = sender.send(event.map(|event| event.paths).unwrap_or_default()),
            })?;
        let trees = ["crates", "cases"].map(|name| workspace.root.join(name));
        for dir in &trees {
            std::fs::create_dir_all(dir)?;
            watcher
                .watch(dir, RecursiveMode::Recursive)
                .with_context(|| format!("cannot watch {}", dir.display()))?;
        }
        Ok(Self { watcher, paths, trees, single_dirs: BTreeSet::new() })
    }

    pub fn also_watch(&mut self, paths: &BTreeSet<PathBuf>) {
        let absolute = paths.iter().filter_map(|path| std::path::absolute(path).ok());
        for dir in absolute.map(|path| files::normalize(files::parent(&path))) {
            if !self.trees.iter().any(|tree| dir.starts_with(tree))
                && self.single_dirs.insert(dir.clone())
            {
                _ = self.watcher.watch(&dir, RecursiveMode::NonRecursive);
            }
        }
    }

    /// The paths of the next burst, in order. `None` if none begins soon.
    pub fn next_burst(&mut self) -> Option<Vec<PathBuf>> {
        let mut burst = self.paths.recv_timeout(PATIENCE).ok()?;
        let began = Instant::now();
        while began.elapsed() < LONGEST_BURST
            && let Ok(more) = self.paths.recv_timeout(QUIET)
        {
            burst.extend(more);
        }
        Some(burst)
    }
}
