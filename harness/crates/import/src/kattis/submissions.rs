//! Which of a package's `submissions/` can come along, and what is expected of each.

use super::rules::{self, Rules};
use crate::folder::Folder;
use crate::jury::HEADER_EXTENSIONS;
use crate::package::Package;
use crate::solutions::{self, Declared};
use crate::yaml;
use anyhow::Result;
use gavel_build::plan::Language;
use gavel_os::files;
use std::collections::BTreeMap;
use yaml_rust2::Yaml;

const DIR: &str = "submissions/";

pub fn declared(folder: &Folder, is_legacy: bool, package: &mut Package) -> Result<Vec<Declared>> {
    let listed = match folder.file("submissions/submissions.yaml") {
        Some(path) => yaml::parse(&path, &package.consult(&path)?)?,
        None => Yaml::Null,
    };
    let unreadable = yaml::entries(&listed).filter(|(glob, _)| rules::globs(glob).is_none());
    let lost =
        unreadable.map(|(glob, _)| format!("{glob}, which cannot be read as a glob")).collect();
    let cases: Vec<String> = package.cases.iter().map(|case| case.name.clone()).collect();
    let mut rules = Rules { listed: &listed, is_legacy, cases: &cases, lost };
    let mut declared = Vec::new();
    let mut left_out: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (submission, files) in submissions(folder) {
        match declare(folder, &mut rules, submission, &files) {
            Ok(one) => declared.push(one),
            Err(cause) => left_out.entry(cause).or_default().push(submission),
        }
    }
    for (cause, names) in left_out {
        solutions::note_left_out(package, &names, cause);
    }
    if !rules.lost.is_empty() {
        let lost = Vec::from_iter(rules.lost).join("\n  ");
        package.note(format!("these rules of submissions.yaml are not checked here:\n  {lost}"));
    }
    Ok(declared)
}

/// Each is a file or a folder directly in a folder of `submissions/`, and comes with its files.
fn submissions(folder: &Folder) -> BTreeMap<&str, Vec<&str>> {
    let mut found: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in folder.below("submissions") {
        let inner = &file[DIR.len()..];
        let end = inner.match_indices('/').nth(1).map_or(inner.len(), |(at, _)| at);
        if inner.contains('/') && !is_header(inner) {
            found.entry(&inner[..end]).or_default().push(file);
        }
    }
    found
}

fn is_header(file: &str) -> bool {
    files::has_extension(file.as_ref(), HEADER_EXTENSIONS)
}

/// A header or a module needs only to be found.
fn can_be_given(language: Option<Language>, included: &str) -> bool {
    match language {
        Some(Language::Python) => {
            !included.ends_with("/__main__.py") && !included.ends_with("/main.py")
        }
        Some(Language::C | Language::Cpp) => is_header(included),
        _ => false,
    }
}

/// Or why it cannot come.
fn declare(
    folder: &Folder,
    rules: &mut Rules,
    submission: &str,
    files: &[&str],
) -> Result<Declared, &'static str> {
    let [file] = *files else { return Err("they have several files") };
    let language = Language::of(file.as_ref());
    if rules.language(submission).is_some_and(|code| code == "python2") {
        return Err("they are in Python 2");
    }
    let include_dir = language.and_then(|language| include_dir(folder, language));
    if let Some(dir) = &include_dir
        && !folder.below(dir).all(|included| can_be_given(language, included))
    {
        return Err("include/ has a driver or further sources for them");
    }
    let source = files::read(&folder.root.join(file)).unwrap_or_default();
    let comment = rules::expected_results(&String::from_utf8_lossy(&source));
    let rules = rules.of(submission, comment)?;
    Ok(Declared { file: file.to_owned(), rules, include_dir })
}

fn include_dir(folder: &Folder, language: Language) -> Option<String> {
    let code = match language {
        Language::Rust => "rust",
        Language::C => "c",
        Language::Cpp => "cpp",
        Language::Python => "python3",
    };
    [code, "default"]
        .map(|name| format!("include/{name}"))
        .into_iter()
        .find(|dir| folder.below(dir).next().is_some())
}
