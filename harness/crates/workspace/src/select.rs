//! Which problems the user means by a name, a glob or a path.

use super::address::{Address, is_judges_name, same_page};
use super::cases::Suite;
use super::config::Config;
use super::{Problem, Workspace, case_dir, contest, crate_dir, problem_names};
use anyhow::{Context, Result, bail, ensure};
use gavel_os::invocation::{program, shell_word};
use gavel_os::{self as os, files};
use gavel_text as text;
use glob::Pattern;
use std::path::{Path, PathBuf};

impl Workspace {
    /// The one problem that `typed` selects. With nothing, it is the problem that the user is in,
    /// or else the one that was saved last.
    pub fn problem(&self, typed: Option<&str>) -> Result<Problem> {
        let Some(typed) = typed else {
            let name =
                self.current_name().map_or_else(|| self.last_saved(), |name| Ok(Some(name)))?;
            let name = name.with_context(|| {
                format!("this workspace has no problems; add one with `{} new NAME`", program())
            })?;
            return as_problem(&name);
        };
        let mut found = self.matches(typed)?;
        ensure!(
            found.len() == 1,
            "`{typed}` matches {} problems, and this command takes one: {}",
            found.len(),
            text::list(found.iter().map(|problem| &problem.name))
        );
        Ok(found.remove(0))
    }

    /// All problems that the words select. None comes twice. `otherwise` is asked about a word that
    /// means no problem.
    pub fn select(
        &self,
        words: &[String],
        otherwise: impl Fn(&str) -> Result<Option<Vec<Problem>>>,
    ) -> Result<Vec<Problem>> {
        if words.is_empty() {
            return Ok(vec![self.problem(None)?]);
        }
        let mut selected: Vec<Problem> = Vec::new();
        for word in words {
            selected.extend(self.matches(word).or_else(|error| otherwise(word)?.ok_or(error))?);
        }
        let mut seen = std::collections::HashSet::new();
        selected.retain(|problem| seen.insert(problem.name.clone()));
        Ok(selected)
    }

    /// By a name, a path, a URL, a glob, the path that it was imported from, the judge's name for
    /// it, or a letter of the current contest.
    fn matches(&self, typed: &str) -> Result<Vec<Problem>> {
        if let Some(name) = self.name_of(typed) {
            return Ok(vec![as_problem(&name)?]);
        }
        if typed.contains("://") {
            return by_url(typed);
        }
        if typed.contains(['*', '?', '[']) {
            return matching(typed);
        }
        let is_path = typed.contains(['/', '\\', '.']) || !contest::is_letter(typed);
        if is_path {
            let found = self.by_other_name(typed)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        if let Some(latest) =
            contest::is_letter(typed).then(|| self.last_saved()).transpose()?.flatten()
        {
            let members = contest::members(&latest)?;
            let has_letter =
                members.iter().filter(|member| member.letter.eq_ignore_ascii_case(typed));
            let found: Vec<Problem> =
                has_letter.filter_map(|member| Problem::inspect(&member.name)).collect();
            if !found.is_empty() {
                return Ok(found);
            }
            ensure!(
                members.is_empty(),
                "no problem is called `{typed}`, and the contest of {latest} has only {}",
                text::list(members.iter().map(|member| &member.letter))
            );
        }
        unknown(typed)
    }

    /// The problems that were imported from this file or folder, from a path that ends so, or
    /// under this name, and else those that their judge calls so.
    fn by_other_name(&self, typed: &str) -> Result<Vec<Problem>> {
        let configs = configs()?;
        let origin = |config: &Config| {
            Some(files::normalize(&self.root.join(config.imported_from.as_ref()?)))
        };
        let place = self.user_path(typed.as_ref());
        let place = os::real_path(&place).unwrap_or_else(|_| files::normalize(&place));
        let holds_workspace = self.root.starts_with(&place);
        let is_inside = |origin: PathBuf| origin.starts_with(&place) && !holds_workspace;
        let ends_so = |origin: PathBuf| {
            let mut own_folders = origin.ancestors().take_while(|dir| !self.root.starts_with(dir));
            !typed.is_empty()
                && (own_folders.any(|dir| dir.ends_with(typed))
                    || origin.with_extension("").ends_with(typed))
        };
        let has_judges_name = |name: &str, config: &Config| {
            let id = config.url.as_deref().and_then(|url| Address::parse(url).judge_id());
            id.as_deref().into_iter().chain([name]).any(|id| is_judges_name(typed, id))
        };
        let signs: [&Sign; 4] = [
            &|_, config| origin(config).is_some_and(is_inside),
            &|_, config| origin(config).is_some_and(ends_so),
            &|_, config| config.other_names.iter().any(|it| it == typed),
            &has_judges_name,
        ];
        let mut found = signs.into_iter().map(|sign| having(&configs, sign));
        Ok(found.find(|found| !found.is_empty()).unwrap_or_default())
    }

    /// The problem whose source has the latest date.
    pub fn last_saved(&self) -> Result<Option<String>> {
        let saved_at = |name: &String| {
            let dirs = ["src", "kit", "solutions"].map(|dir| crate_dir(name).join(dir));
            let sources = dirs
                .iter()
                .filter(|dir| dir.is_dir())
                .flat_map(|dir| files::walk(dir).unwrap_or_default());
            sources
                .filter(|path| super::status::is_input(path))
                .filter_map(|path| path.metadata().ok()?.modified().ok())
                .max()
        };
        let mut names: Vec<_> =
            problem_names()?.into_iter().map(|name| (saved_at(&name), name)).collect();
        names.sort();
        Ok(names
            .into_iter()
            .rev()
            .map(|(_, name)| name)
            .find(|name| Problem::inspect(name).is_some()))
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
        // A letter means a problem, also where a file has that name.
        let existing = paths
            .iter()
            .filter(|path| !typed.is_empty() && !contest::is_letter(typed) && path.exists());
        existing.into_iter().find_map(|path| self.owner_of(path))
    }
}

/// Tells from a problem's name and settings whether it is meant.
type Sign<'a> = dyn Fn(&str, &Config) -> bool + 'a;

fn configs() -> Result<Vec<(String, Config)>> {
    let with_config = |name: String| Some((name.clone(), Suite::without_cases(&name).ok()?.config));
    Ok(problem_names()?.into_iter().filter_map(with_config).collect())
}

fn having(configs: &[(String, Config)], sign: &Sign) -> Vec<Problem> {
    let found = configs.iter().filter(|(name, config)| sign(name, config));
    found.filter_map(|(name, _)| Problem::inspect(name)).collect()
}

/// A problem without a URL may still have the name that this one would give it.
fn by_url(url: &str) -> Result<Vec<Problem>> {
    let id = Address::parse(url).judge_id();
    let found = having(&configs()?, &|name, config| match &config.url {
        Some(own) => same_page(own, url),
        None => id.as_deref() == Some(name),
    });
    ensure!(!found.is_empty(), "no problem has the URL {url}; `{} list` shows them", program());
    Ok(found)
}

fn as_problem(name: &str) -> Result<Problem> {
    Problem::inspect(name)
        .with_context(|| format!("`{name}` is a library, not a problem: it has no binary"))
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

fn unknown(typed: &str) -> Result<Vec<Problem>> {
    let mut names = problem_names()?;
    names.retain(|name| case_dir(name).is_dir());
    let longer = names.iter().filter(|name| !typed.is_empty() && name.starts_with(typed)).count();
    if longer > 1 {
        let glob = shell_word(&format!("{typed}*"));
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
