//! Renames a problem's folders and its package, or leaves all as it was.

use super::{MANIFEST, manifest_edit, names};
use crate::toml_editor;
use anyhow::Result;
use gavel_build::rust_text::{declared, imports_as, path_roots, tokens};
use gavel_os::files;
use gavel_workspace::journal::{Change, Step};
use gavel_workspace::manifest::{Manifest, name_in_code};
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Workspace, case_dir, crate_dir, unstarted};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub fn rename(workspace: &Workspace, problem: &Problem, new: &str) -> Result<()> {
    let mut store = Store::open(workspace)?;
    names::check(new)?;
    let was_unstarted = problem.is_unstarted();
    store.apply_and_lock(steps(problem, new)?)?;
    if was_unstarted {
        let manifest = Manifest::load(&crate_dir(new))?;
        let digest = unstarted::digest_now(&manifest);
        let mark =
            |text: &str| toml_editor::edit(text, |it| manifest_edit::mark_unstarted(it, digest));
        store.apply(&[vec![Step::edit(&manifest.dir.join(MANIFEST), mark)?]])?;
    }
    let state = &workspace.state;
    for (from, to) in state.records(&problem.name).into_iter().zip(state.records(new)) {
        if from.exists() && !to.exists() {
            store.apply(&[vec![Step::Move { from, to }]])?;
        }
    }
    Ok(())
}

fn steps(problem: &Problem, new: &str) -> Result<Change> {
    let old = &problem.name;
    let manifest = problem.buildable()?;
    let mut steps = vec![Step::Move { from: crate_dir(old), to: crate_dir(new) }];
    if case_dir(old).exists() {
        steps.push(Step::Move { from: case_dir(old), to: case_dir(new) });
    }
    for file in library_users(manifest)?.into_iter().chain([MANIFEST.to_owned()]) {
        let Ok(before) = String::from_utf8(files::read(&manifest.dir.join(&file))?) else {
            continue;
        };
        let after = match file.as_str() {
            MANIFEST => in_manifest(&before, old, new)?,
            _ => in_source(&before, &name_in_code(old), &name_in_code(new)),
        };
        if after != before {
            steps.push(Step::Edit { path: crate_dir(new).join(file), before, after });
        }
    }
    Ok(steps)
}

/// The Rust files that can name the problem's library: all but the library's own.
fn library_users(manifest: &Manifest) -> Result<Vec<String>> {
    let Some(library) = manifest.library().filter(|it| it.name == name_in_code(&manifest.name))
    else {
        return Ok(Vec::new());
    };
    let root_tokens = tokens(&files::read_text(&library.root_file).unwrap_or_default());
    let modules = declared(&root_tokens, "mod").map(|name| library.root_file.with_file_name(name));
    let own: Vec<PathBuf> = modules.chain([library.root_file.with_extension("")]).collect();
    let is_own = |path: &Path| own.iter().any(|module| path.with_extension("").starts_with(module));
    let mut paths = files::walk(&manifest.dir)?;
    paths.retain(|path| files::has_extension(path, &["rs"]) && !is_own(path));
    Ok(paths.iter().map(|path| files::relative(path, &manifest.dir)).collect())
}

fn in_source(source: &str, old: &str, new: &str) -> String {
    let tokens = tokens(source);
    // In this file the name means something else.
    if declared(&tokens, "mod").any(|module| module == old) || imports_as(&tokens, old) {
        return source.to_owned();
    }
    let uses = path_roots(&tokens).filter(|root| root.text == old);
    replaced(source, uses.map(|root| (root.bytes.clone(), new.to_owned())).collect())
}

fn in_manifest(text: &str, old: &str, new: &str) -> Result<String> {
    toml_editor::edit(text, |manifest| {
        manifest_edit::rename(manifest, old, new);
        Ok(())
    })
}

fn replaced(text: &str, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = text.to_owned();
    changes.into_iter().for_each(|(range, new)| text.replace_range(range, &new));
    text
}
