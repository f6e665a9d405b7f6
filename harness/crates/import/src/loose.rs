//! Case files that come without settings, paired by their names.

use super::folder::Folder;
use super::package::{NoPackage, Package};
use super::pairing;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    add_cases(folder, package)?;
    if package.cases.is_empty() {
        add_bare_inputs(folder, package);
    }
    ensure!(
        !package.cases.is_empty(),
        NoPackage(format!(
            "{} has no cases: no path in it has a word like `in` or `input`, as 1.in, input1.txt and in/1.txt do, and it has no .rs file with a `main`",
            folder.root.display()
        ))
    );
    note_folders(package);
    package.set_time_limit(None);
    package.set_memory_limit(None);
    Ok(())
}

/// Nothing tells the groups of one problem from the problems of a contest.
fn note_folders(package: &mut Package) {
    let folders = package.cases.iter().filter_map(|case| Some(case.name.split_once('/')?.0));
    let folders = BTreeSet::from_iter(folders);
    if folders.len() > 1 {
        let folders = gavel_text::list(folders);
        package.note(format!(
            "the cases of the folders {folders} became one problem; if these are several problems, delete it, and import each folder by itself"
        ));
    }
}

/// `0000.txt` and so on, or all files of a folder that is called `in`.
fn add_bare_inputs(folder: &Folder, package: &mut Package) {
    for file in folder.files.iter().filter(|file| !file.contains('/')) {
        let name = file.strip_suffix(".txt").unwrap_or(file);
        if folder.root.ends_with("in") || name.bytes().all(|byte| byte.is_ascii_digit()) {
            package.add_case(name, folder.root.join(file), None);
        }
    }
}

/// The cases in these folders alone.
pub fn add_cases_of(dirs: &[&str], folder: &Folder, package: &mut Package) -> Result<()> {
    let files = dirs.iter().flat_map(|dir| folder.below(dir)).map(String::from).collect();
    add_cases(&Folder { root: folder.root.clone(), files }, package)
}

pub fn add_cases(folder: &Folder, package: &mut Package) -> Result<()> {
    let files = Vec::from_iter(folder.files.iter().map(String::as_str));
    let mut pairs = pairing::pair(&files).with_context(|| folder.root.display().to_string())?;
    let orphans =
        gavel_text::list(pairs.values().filter(|it| it.input.is_none()).flat_map(|it| it.answer));
    if !orphans.is_empty() {
        package.note(format!("these answers have no input: {orphans}"));
    }
    let outputs = gavel_text::list(pairs.values().flat_map(|it| it.own_output));
    if !outputs.is_empty() {
        package.note(format!("these files stand beside an answer, so they count as the solution's own output and were left out: {outputs}"));
    }
    pairs.retain(|_, pair| pair.input.is_some());
    let shared = shared_folder(pairs.keys());
    let path = |file: &str| folder.root.join(file);
    for (name, pair) in &pairs {
        let name = Some(&name[shared..]).filter(|it| !it.is_empty()).unwrap_or("1");
        if let Some(input) = pair.input {
            package.add_case(name, path(input), pair.answer.map(path));
        }
    }
    Ok(())
}

/// The length of the folders that all names start with.
fn shared_folder<'a>(names: impl Iterator<Item = &'a String> + Clone) -> usize {
    let first = names.clone().next().map_or("", String::as_str);
    let mut ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
    ends.find(|&end| names.clone().all(|name| name.starts_with(&first[..end]))).unwrap_or(0)
}
