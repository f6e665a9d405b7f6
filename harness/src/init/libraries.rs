//! The copies of `contest` and `kit` in a user's workspace. A file is replaced only if it is known
//! to be as some Gavel wrote it.

use anyhow::Result;
use gavel_import::toml_editor;
use gavel_os::{Cancel, files, programs};
use gavel_workspace::{Workspace, crate_dir, root_has_lints};
use std::fs;
use std::path::PathBuf;
use xxhash_rust::xxh3::xxh3_64;

/// In the order in which they depend on each other.
pub const NAMES: [&str; 2] = ["contest", "kit"];

/// The library, path and text of each of their files, which `build.rs` puts into the program.
const LIBRARY_FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));
/// In each library's folder: a line for each file as it was written.
const STAMP: &str = ".gavel-digests";
/// The same for the first release, whose copies were made by hand.
const FIRST_RELEASE: &str = include_str!("../../templates/first-release-digests.txt");

#[derive(Default)]
pub struct Update {
    pub written: Vec<PathBuf>,
    /// The user changed these.
    pub left_alone: Vec<PathBuf>,
    /// The rest does not compile with those, so nothing was written.
    pub is_undone: bool,
}

fn stamp_line(path: &str, text: &str) -> String {
    format!("{:016x} {path}", xxh3_64(text.trim_end().as_bytes()))
}

fn current_files(library: &str) -> Result<Vec<(&'static str, String)>> {
    let has_lints = root_has_lints()?;
    let own = LIBRARY_FILES.iter().filter(|(owner, ..)| *owner == library);
    let adapted = own.map(|&(_, path, text)| {
        let text = text.replace("\r\n", "\n");
        if has_lints || path != gavel_import::scaffold::MANIFEST {
            return Ok((path, text));
        }
        let without_lints = |manifest: &mut toml_edit::DocumentMut| {
            manifest.remove("lints");
            Ok(())
        };
        Ok((path, toml_editor::edit(&text, without_lints)?))
    });
    adapted.collect()
}

fn write_stamp(library: &str, current: &[(&str, String)]) -> Result<()> {
    let lines: String = current.iter().map(|(path, text)| stamp_line(path, text) + "\n").collect();
    files::replace(&crate_dir(library).join(STAMP), lines.as_bytes())
}

/// Into a new workspace.
pub fn install() -> Result<()> {
    NAMES.iter().try_for_each(|library| {
        let dir = crate_dir(library);
        let current = current_files(library)?;
        for (path, text) in current.iter().filter(|(path, _)| !dir.join(path).exists()) {
            files::replace(&dir.join(path), text.as_bytes())?;
        }
        write_stamp(library, &current)
    })
}

/// How a library in the workspace differs from this Gavel's.
#[derive(Default)]
struct Differences {
    /// The files that are missing, or as an older Gavel wrote them, each with its new text.
    outdated: Vec<(PathBuf, String)>,
    changed_by_user: Vec<PathBuf>,
}

fn differences(library: &str) -> Result<Differences> {
    let dir = crate_dir(library);
    let stamp = files::read_text(&dir.join(STAMP)).unwrap_or_default();
    let is_known =
        |line: &str| stamp.lines().chain(FIRST_RELEASE.lines()).any(|known| known == line);
    let mut found = Differences::default();
    for (name, text) in current_files(library)? {
        let path = dir.join(name);
        match files::read_text(&path).ok().map(|present| stamp_line(name, &present)) {
            Some(line) if line == stamp_line(name, &text) => {}
            Some(line) if is_known(&line) => found.outdated.push((path, text)),
            None if path.symlink_metadata().is_err() => found.outdated.push((path, text)),
            _ => found.changed_by_user.push(path),
        }
    }
    Ok(found)
}

pub fn is_outdated(library: &str) -> Result<bool> {
    Ok(!differences(library)?.outdated.is_empty())
}

pub fn update(workspace: &Workspace, library: &str) -> Result<Update> {
    let Differences { outdated, changed_by_user } = differences(library)?;
    let mut update = Update { left_alone: changed_by_user, ..Update::default() };
    if outdated.is_empty() {
        return Ok(update);
    }
    let changes =
        Vec::from_iter(outdated.into_iter().map(|(path, text)| (fs::read(&path).ok(), path, text)));
    let must_compile = !update.left_alone.is_empty() && compiles(workspace, library)?;
    let written =
        changes.iter().try_for_each(|(_, path, text)| files::replace(path, text.as_bytes()));
    let is_sound = written.and_then(|()| Ok(!must_compile || compiles(workspace, library)?));
    if is_sound.as_ref().is_ok_and(|&sound| sound) {
        update.written = changes.into_iter().map(|(_, path, _)| path).collect();
        return write_stamp(library, &current_files(library)?).map(|()| update);
    }
    for (before, path, _) in changes {
        match before {
            Some(content) => files::replace(&path, &content)?,
            None => _ = fs::remove_file(path),
        }
    }
    is_sound.map(|_| Update { is_undone: true, ..update })
}

fn compiles(workspace: &Workspace, library: &str) -> Result<bool> {
    let mut cargo = programs::cargo();
    cargo.args(["check", "--quiet", "--package", library, "--target-dir"]);
    cargo
        .arg(workspace.state.shared_cargo().join("update"))
        .env("CARGO_ENCODED_RUSTFLAGS", "--cap-lints=allow");
    Ok(programs::run(&mut cargo, &Cancel::default())?.success)
}
