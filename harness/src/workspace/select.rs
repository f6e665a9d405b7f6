//! Which problems the user means by a name, a glob or a path.

use super::{Problem, Workspace, case_dir, crate_dir, problem_names};
use crate::invocation::program;
use crate::{files, os, text};
use anyhow::{Context, Result, bail, ensure};
use glob::Pattern;
use std::path::Path;

impl Workspace {
    /// The problem that `typed` names or lies in or, with nothing, the one that the user is in.
    pub fn problem(&self, typed: Option<&str>) -> Result<Problem> {
        let name = match typed {
            Some(typed) => self.name_of(typed).map_or_else(|| unknown(typed), Ok)?,
            None => self.current_name().with_context(|| {
                format!(
                    "name a problem, or run this inside its folder; `{} list` shows them",
                    program()
                )
            })?,
        };
        Problem::inspect(&name)
            .with_context(|| format!("`{name}` is a library, not a problem: it has no binary"))
    }

    /// Like [`problem`](Self::problem) for each word, and globs count too. None comes twice.
    pub fn select(&self, words: &[String]) -> Result<Vec<Problem>> {
        if words.is_empty() {
            return Ok(vec![self.problem(None)?]);
        }
        let mut selected: Vec<Problem> = Vec::new();
        for word in words {
            if word.contains(['*', '?', '[']) && self.name_of(word).is_none() {
                selected.extend(matching(word)?);
            } else {
                selected.push(self.problem(Some(word))?);
            }
        }
        let mut seen = std::collections::HashSet::new();
        selected.retain(|problem| seen.insert(problem.name.clone()));
        Ok(selected)
    }

    pub fn current_name(&self) -> Option<String> {
        self.owner_of(&self.start_dir)
    }

    /// The folder under `crates/` or `cases/` that holds an absolute path.
    pub fn owner_of(&self, path: &Path) -> Option<String> {
        let below_root = |path: &Path, root: &Path| {
            let below = files::relative(path.strip_prefix(root).ok()?, Path::new(""));
            match below.split('/').collect::<Vec<_>>()[..] {
                ["crates" | "cases", name, ..] if exists(name) => Some(name.to_owned()),
                _ => None,
            }
        };
        let through_links =
            || below_root(&os::real_path(path).ok()?, &os::real_path(&self.root).ok()?);
        below_root(&files::normalize(path), &self.root).or_else(through_links)
    }

    fn name_of(&self, typed: &str) -> Option<String> {
        // Shells complete names from folders.
        let name = typed.trim_end_matches(['/', '\\']);
        if !name.contains(['/', '\\', ':']) && exists(name) {
            return Some(name.to_owned());
        }
        let paths = [self.user_path(typed.as_ref()), self.root.join(typed)];
        let existing = paths.iter().filter(|path| !typed.is_empty() && path.exists());
        existing.into_iter().find_map(|path| self.owner_of(path))
    }
}

fn exists(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('.')
        && (crate_dir(name).is_dir() || case_dir(name).is_dir())
}

fn matching(glob: &str) -> Result<Vec<Problem>> {
    let pattern = Pattern::new(glob).with_context(|| format!("`{glob}` is not a glob"))?;
    let names = problem_names()?;
    let matches = names.iter().filter(|name| pattern.matches(name));
    let problems: Vec<Problem> = matches.filter_map(|name| Problem::inspect(name)).collect();
    ensure!(!problems.is_empty(), "no problem matches `{glob}`; `{} list` shows them", program());
    Ok(problems)
}

fn unknown(typed: &str) -> Result<String> {
    let mut names = problem_names()?;
    names.retain(|name| case_dir(name).is_dir());
    let longer = names.iter().filter(|name| !typed.is_empty() && name.starts_with(typed)).count();
    if longer > 1 {
        let glob = text::shell_word(&format!("{typed}*"));
        bail!(
            "no problem is called `{typed}`; `{} test {glob}` selects the {longer} that start so",
            program()
        );
    }
    match text::nearest(typed, names.iter().map(String::as_str)) {
        Some(nearest) => bail!("no problem is called `{typed}`; did you mean `{nearest}`?"),
        None => bail!("no problem is called `{typed}`; `{} list` shows them", program()),
    }
}
