//! `init`.

use crate::cli::Init;
use crate::init::{self, libraries};
use anyhow::{Context, Result};
use gavel_os::invocation::shell_word;
use gavel_os::{Cancel, files, ui};
use gavel_text::{count, escape, list};
use gavel_workspace::store::Store;
use gavel_workspace::{Workspace, lockfile};

pub fn init(args: &Init) -> Result<u8> {
    let typed = args.dir.as_deref().map(files::expand_home);
    let dir = std::path::absolute(typed.as_deref().unwrap_or(".".as_ref()))?;
    if args.update {
        std::env::set_current_dir(&dir)
            .with_context(|| format!("cannot enter {}", dir.display()))?;
        return update(&Workspace::enter()?);
    }
    let kept = init::create(&dir)?;
    let enter =
        typed.as_ref().map(|dir| format!("`cd {}`, then ", shell_word(&dir.to_string_lossy())));
    let enter = enter.unwrap_or_default();
    ui::print(format!(
        "created a workspace in {}\nnext: {enter}`gavel listen` or `gavel new NAME`; new problems start from templates/",
        escape(typed.unwrap_or(dir).display().to_string())
    ));
    if !kept.is_empty() {
        ui::note(format!("these were there already, and stay as they are: {}", list(kept)));
    }
    Ok(0)
}

fn update(workspace: &Workspace) -> Result<u8> {
    let _store = Store::open(workspace)?;
    for library in libraries::NAMES {
        let update = libraries::update(workspace, library)?;
        ui::print(match update.written.len() {
            0 if update.is_undone => format!(
                "crates/{library} was not updated, since the new files do not compile with those that you changed; move these away and update again"
            ),
            0 if update.left_alone.is_empty() => format!("crates/{library} is up to date"),
            0 => format!("crates/{library} is up to date, except for the files that you changed"),
            written => format!("updated {} in crates/{library}", count(written, "file")),
        });
        for path in &update.left_alone {
            ui::note(format!("you changed {}, so it is left alone", files::shown(path)));
        }
    }
    let editor_files = init::add_missing(&init::EDITOR_FILES)?;
    if !editor_files.written.is_empty() {
        ui::print(format!("added {}", list(editor_files.written)));
    }
    lockfile::update(&Cancel::default()).map(|()| 0)
}
