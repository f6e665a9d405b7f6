//! Keeps the folder of builds small. It removes only what can be made again, since a problem that
//! is absent now may be on another branch.

use super::incremental;
use gavel_os::files;
use gavel_workspace::{Workspace, folders};
use std::fs;
use std::path::Path;

/// No other command may be at work.
pub fn remove_unneeded(workspace: &Workspace) {
    remove_deleted_problems(workspace);
    incremental::outdated_dirs(workspace).iter().for_each(|dir| remove(dir));
}

fn remove_deleted_problems(workspace: &Workspace) {
    let Ok(crates) = folders("crates") else { return };
    // A problem's files are called NAME, or NAME.SOLUTION.
    let leftovers = |dir: &Path| {
        let mut paths = files::entries(dir);
        paths.retain(|path| {
            let name = files::name(path);
            let problem = name.split('.').next().unwrap_or_default();
            !problem.is_empty() && !crates.contains(problem) && !crates.contains(&name)
        });
        paths
    };
    let state = &workspace.state;
    let programs = leftovers(&state.programs());
    if programs.is_empty() {
        return;
    }
    programs.iter().for_each(|path| remove(&state.cargo_of(&files::name(path))));
    let dirs = state.disposable_dirs();
    dirs.iter().flat_map(|dir| leftovers(dir)).chain(programs).for_each(|path| remove(&path));
}

fn remove(path: &Path) {
    _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
}
