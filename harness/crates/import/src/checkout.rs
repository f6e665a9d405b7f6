//! A generated checkout of library-checker-problems, which gives its cases and checkers to the
//! problems that have their addresses.

use super::archive::check_program;
use super::package::Package;
use super::{layout, store};
use crate::config_edit;
use crate::scaffold::config_text;
use anyhow::Result;
use gavel_os::{Cancel, files};
use gavel_workspace::cases::Suite;
use gavel_workspace::config::{self, Config, FileName};
use gavel_workspace::store::Store;
use gavel_workspace::{Address, Problem, Role, Workspace, case_dir, shared_cases};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A problem's folder is in that of its category.
const MAX_DEPTH: usize = 4;

pub struct Checkout {
    /// By the name that ends a problem's address.
    folders: BTreeMap<String, PathBuf>,
    /// The workspace's problems, by that same name.
    users: BTreeMap<String, Vec<(Problem, Config)>>,
}

#[derive(Default)]
pub struct Outcome {
    /// The workspace's problems that have their cases now.
    pub served: Vec<String>,
    pub added_cases: usize,
    /// Library Checker's names.
    pub not_generated: Vec<String>,
    pub absent: Vec<String>,
    pub notes: Vec<String>,
}

pub fn name_on_judge(url: &str) -> Option<String> {
    let address = Address::parse(url);
    let is_problem = address.site() == "yosupo" && address.judge_id().is_some();
    address.path.last().filter(|_| is_problem).map(|name| name.to_string())
}

impl Checkout {
    /// `None` if `path` has no such problems, or only one that no imported program waits for.
    pub fn find(workspace: &Workspace, path: &Path) -> Result<Option<Self>> {
        // A library may keep a checkout among its own files.
        if path.join("Cargo.toml").exists() {
            return Ok(None);
        }
        let entries = walkdir::WalkDir::new(path)
            .max_depth(MAX_DEPTH)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let dirs = entries
            .filter(|it| it.file_name() == "info.toml")
            .filter_map(|it| gavel_os::real_path(files::parent(it.path())).ok());
        let folders: BTreeMap<String, PathBuf> = dirs.map(|dir| (files::name(&dir), dir)).collect();
        if folders.is_empty() {
            return Ok(None);
        }
        let mut users: BTreeMap<String, Vec<(Problem, Config)>> = BTreeMap::new();
        for problem in workspace.problems()? {
            let Ok(Suite { config, .. }) = Suite::without_cases(&problem.name) else { continue };
            if let Some(name) = config.url.as_deref().and_then(name_on_judge) {
                users.entry(name).or_default().push((problem, config));
            }
        }
        let is_awaited =
            |name| users.get(name).into_iter().flatten().any(|(_, it)| it.imported_from.is_some());
        let is_checkout = folders.len() > 1 || folders.keys().any(is_awaited);
        Ok(is_checkout.then_some(Self { folders, users }))
    }

    pub fn has_users(&self) -> bool {
        !self.users.is_empty()
    }

    pub fn store(&self, workspace: &Workspace, progress: impl Fn(usize, usize)) -> Result<Outcome> {
        let mut store = Store::open(workspace)?;
        let mut outcome = Outcome::default();
        for (done, (name, users)) in self.users.iter().enumerate() {
            Cancel::default().check()?;
            progress(done, self.users.len());
            match self.folders.get(name) {
                None => outcome.absent.push(name.clone()),
                Some(dir) if !is_generated(dir) => outcome.not_generated.push(name.clone()),
                Some(dir) => {
                    let mut package = layout::read(dir, dir)?;
                    package.solutions.clear();
                    let shared = format!("yosupo-{name}");
                    let added = super::sharing::add(&mut store, &shared, &package.cases)?;
                    outcome.added_cases += added.cases;
                    outcome.notes.extend((!added.differing.is_empty()).then(|| {
                        let dir = files::shown(&shared_cases::dir(&shared));
                        format!(
                            "the checkout has other cases than {dir}, where yours stay: {}",
                            gavel_text::list(&added.differing)
                        )
                    }));
                    package.settings.shared_cases = Some(FileName(shared));
                    for (problem, present) in users {
                        let notes = serve(&mut store, problem, present, &package)?;
                        outcome
                            .notes
                            .extend(notes.iter().map(|note| format!("{}: {note}", problem.name)));
                        outcome.served.push(problem.name.clone());
                    }
                }
            }
        }
        Ok(outcome)
    }
}

/// The generator writes all inputs first, and then their answers.
fn is_generated(dir: &Path) -> bool {
    let [inputs, answers] = ["in", "out"].map(|side| files::entries(&dir.join(side)).len());
    inputs > 0 && inputs == answers
}

/// Sets the keys that the problem leaves open, and returns notes on the others.
fn serve(
    store: &mut Store,
    problem: &Problem,
    present: &Config,
    package: &Package,
) -> Result<Vec<String>> {
    let name = &problem.name;
    let mut open = present.clone();
    // Every problem.toml has limits, so only the program's comments tell whether they were chosen.
    let root_file = problem.buildable().ok().and_then(|manifest| manifest.binary(name));
    let source = root_file.and_then(|file| files::read_text(&file).ok()).unwrap_or_default();
    let is_first_time = present.shared_cases.is_none();
    open.time_limit.take_if(|time| {
        is_first_time
            && *time == config::DEFAULT_TIME
            && check_program::attribute(&source, "TLE").is_none()
    });
    let mut settings = config_text::additions(&package.settings, &open)?;
    let has_own_checker = problem.has(Role::Checker)
        || present.checker.as_ref().is_some_and(|own| {
            Some(&own.sources) != package.settings.checker.as_ref().map(|it| &it.sources)
        });
    let mut notes = Vec::new();
    if has_own_checker {
        settings.retain(|(key, _)| key != "checker");
        notes.push("it keeps its own checker, though the checkout has another".into());
    } else {
        store::write(store, &case_dir(name), &[], [].iter(), package)?;
        notes.extend(store::differing_files(name, package)?);
    }
    notes.extend(store::mark_undecided(store, name, &package.settings, present)?);
    let title = package.settings.title.clone().filter(|_| present.title.is_none());
    settings.extend(title.map(|title| ("title".into(), toml::Value::from(title).to_string())));
    if !settings.is_empty() {
        config_edit::set(store, name, &settings)?;
    }
    Ok(notes)
}
