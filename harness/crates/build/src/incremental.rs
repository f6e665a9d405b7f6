//! The compiler's incremental state, which is kept for the problems that were edited last.

use super::Builder;
use super::diagnostics::Diagnostic;
use anyhow::Result;
use gavel_os::{files, programs};
use gavel_workspace::Workspace;
use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The state of one problem takes several megabytes.
const KEPT_PROBLEMS: usize = 4;

pub fn outdated_dirs(workspace: &Workspace) -> Vec<PathBuf> {
    // Each build makes new folders in its slot.
    let modified = |slot: &PathBuf| slot.metadata().ok()?.modified().ok();
    let last_use = |dir: &PathBuf| files::entries(dir).iter().filter_map(modified).max();
    let mut dirs = files::entries(&workspace.state.incremental());
    dirs.sort_by_cached_key(|dir| Reverse(last_use(dir)));
    dirs.into_iter().skip(KEPT_PROBLEMS).collect()
}

impl Builder<'_> {
    /// Runs `call` so that it makes `file`. `slot` is `PROBLEM/PROGRAM`.
    pub(super) fn run_incrementally(
        &self,
        call: &Command,
        library_dirs: &[&Path],
        slot: &str,
        file: &Path,
    ) -> Result<programs::Output> {
        // The linker of Windows takes paths of up to 259 characters.
        let short_name = format!("{:08x}", files::fingerprint(&slot) as u32);
        let dir = self.workspace.state.incremental().join(slot).with_file_name(short_name);
        let _lock = files::lock(&dir.join("lock"), &self.cancel)?;

        // The compiler reuses little if the path of its output or of a library changes.
        let out_dir = dir.join("out");
        let links_dir = dir.join("libraries");
        let state_dir = dir.join("state");
        for dir in [&out_dir, &links_dir] {
            _ = fs::remove_dir_all(dir);
            fs::create_dir(dir)?;
        }
        for library in library_dirs.iter().flat_map(|dir| files::entries(dir)) {
            let link = links_dir.join(files::name(&library));
            // While another compiler has a macro's DLL loaded, Windows deletes no link to it.
            match files::has_extension(&library, &["dll"]) {
                true => _ = fs::copy(&library, link)?,
                false => files::link_or_copy(&library, &link)?,
            }
        }
        let rustc = &mut with_libraries_moved(call, library_dirs, &links_dir);
        rustc.arg(format!("-Cincremental={}", state_dir.display()));
        rustc.arg("-o").arg(out_dir.join(files::name(file)));

        let mut output = programs::run(rustc, &self.cancel)?;
        // Damaged state can crash the compiler or the linker.
        if !output.success && !blames_the_source(&output) {
            _ = fs::remove_dir_all(state_dir);
            output = programs::run(rustc, &self.cancel)?;
        }
        _ = fs::remove_dir_all(links_dir);
        for made in files::entries(&out_dir) {
            files::rename(&made, &file.with_file_name(files::name(&made)))?;
        }
        Ok(output)
    }
}

fn with_libraries_moved(call: &Command, from: &[&Path], to: &Path) -> Command {
    let mut moved = Command::new(call.get_program());
    moved.envs(call.get_envs().filter_map(|(name, value)| Some((name, value?))));
    for arg in call.get_args() {
        let text = arg.to_string_lossy();
        match from.iter().map(|dir| dir.to_string_lossy()).find(|dir| text.contains(&**dir)) {
            Some(dir) => moved.arg(text.replace(&*dir, &to.to_string_lossy())),
            None => moved.arg(arg),
        };
    }
    moved
}

fn blames_the_source(output: &programs::Output) -> bool {
    let has_place = |it: &Diagnostic| it.is_error() && it.primary_spans().next().is_some();
    Diagnostic::parse_all(&output.stderr).iter().any(has_place)
}
