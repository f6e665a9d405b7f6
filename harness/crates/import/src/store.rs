//! Puts a package into the workspace: as a new problem, or as more cases for the one it already is.

use super::fingerprints::{digest, fingerprint, fingerprints};
use super::package::Package;
use super::recognise::{Recognition, is_task_list_of, recognise};
use crate::scaffold::names::{self, Taken};
use crate::scaffold::{self, InputShape, Template, config_text};
use crate::{config_edit, privacy};
use anyhow::{Result, bail};
use gavel_os::invocation::{program, shell_word};
use gavel_os::{Cancel, files};
use gavel_text as text;
use gavel_workspace::cases::{Case, Data, Suite};
use gavel_workspace::config::Config;
use gavel_workspace::store::{CaseNames, Store};
use gavel_workspace::{Address, Role, Workspace, case_dir, crate_dir, folders, same_page};
use std::path::Path;

pub struct Stored {
    pub name: String,
    pub created: bool,
    pub added_cases: usize,
    pub notes: Vec<String>,
}

pub fn store(
    workspace: &Workspace,
    mut package: Package,
    name: Option<&str>,
    template: Option<&str>,
) -> Result<Stored> {
    let store = &mut Store::open(workspace)?;
    let template = Template::choose(template, package.settings.url.as_deref())?;
    let existing = match name {
        Some(name) => folders("crates")?.contains(name).then(|| name.to_owned()),
        None => match recognise(&package)? {
            Recognition::Clear(name) => Some(name),
            Recognition::ByPath { name, path } => {
                package
                    .note(format!("{name} was taken for this problem, since it came from {path}"));
                Some(name)
            }
            Recognition::Likely(names) => {
                package.notes.extend(advice_on_likely(&names, &package));
                None
            }
        },
    };
    if let Some(name) = existing {
        workspace.problem(Some(&name))?.buildable()?;
        let moved = follow_to_contest(store, &name, &package)?;
        package.notes.extend(moved);
        take_page(store, &name, &package)?;
        return add_to(store, name, package);
    }
    let name = match name {
        Some(name) => name.to_owned(),
        None => Taken::load()?.suggestion(&package.identity.name),
    };
    package.settings.import_id = Some(package.identity.id.clone());
    names::check(&name)?;
    let shape = InputShape::of_samples(&package.cases);
    let mut blueprint = template.fill(&name, &package.settings, shape, None)?;
    for (path, data) in &package.solutions {
        blueprint.files.insert(path.clone(), data.read()?.into_owned());
    }
    blueprint.keep_out_of_git(&private_solutions(&name, &package));
    scaffold::create_problem(store, &name, &blueprint, |store: &mut Store, dir: &Path| {
        write(store, dir, &[], package.cases.iter(), &package)
    })?;
    let mut notes = [package.fallbacks, package.notes].concat();
    notes.extend((!package.private.is_empty()).then(|| privacy::note(&name)));
    Ok(Stored { name, created: true, added_cases: package.cases.len(), notes })
}

/// Their paths in the crate, if it does not have them yet.
fn private_solutions(name: &str, package: &Package) -> Vec<String> {
    let new = package.solutions.iter().filter(|(path, _)| !crate_dir(name).join(path).exists());
    new.filter(|(_, data)| package.is_private(data)).map(|(path, _)| path.clone()).collect()
}

/// The extension's button takes no `--name`, so there the address joins the two.
fn advice_on_likely(names: &[String], package: &Package) -> Option<String> {
    let first = names.first()?;
    let again = match &package.settings.url {
        Some(url) if package.is_from_page() => {
            format!(
                "run `{} set {first} {}`, and receive the page again",
                program(),
                shell_word(&format!("url={url}"))
            )
        }
        _ => format!("and import it again with `--name {first}`"),
    };
    Some(format!(
        "you may have this problem already, as {}; if so, delete the new one's folders in crates/ and cases/, {again}",
        text::list(names)
    ))
}

/// A solution that came without its page gets the settings that it has none of.
fn take_page(store: &mut Store, name: &str, package: &Package) -> Result<()> {
    let Ok(present) = Suite::without_cases(name).map(|it| it.config) else { return Ok(()) };
    let has_page = present.url.is_some() && present.title.is_some();
    if has_page || present.imported_from.is_none() || !package.is_from_page() {
        return Ok(());
    }
    if other_page(&present, package).is_some() {
        return Ok(());
    }
    let mut additions =
        config_text::additions(&package.settings, &present.without_default_limits())?;
    additions.extend(url_and_title(&package.settings));
    config_edit::set(store, name, &additions).map(drop)
}

/// The problem's address, if the package's leads to another problem.
fn other_page<'a>(present: &'a Config, package: &Package) -> Option<&'a str> {
    let (own, imported) = present.url.as_deref().zip(package.settings.url.as_deref())?;
    (!same_page(own, imported) && !is_task_list_of(own, imported)).then_some(own)
}

/// Those that it has, with their values as TOML.
fn url_and_title(settings: &Config) -> Vec<(String, String)> {
    let as_toml = |(key, text): (&str, &Option<String>)| {
        Some((key.to_owned(), toml::Value::from(text.as_deref()?).to_string()))
    };
    [("url", &settings.url), ("title", &settings.title)].into_iter().filter_map(as_toml).collect()
}

/// A task can be part of several contests, and `submit` must open the one that the user is in.
fn follow_to_contest(store: &mut Store, name: &str, package: &Package) -> Result<Option<String>> {
    let present = Suite::without_cases(name).ok().and_then(|suite| suite.config.url);
    let Some((old, new)) = present.as_ref().zip(package.settings.url.as_ref()) else {
        return Ok(None);
    };
    let contest = |url| Address::parse(url).contest();
    if !same_page(old, new) || contest(new).is_none() || contest(new) == contest(old) {
        return Ok(None);
    }
    config_edit::set(store, name, &url_and_title(&package.settings))?;
    Ok(Some(format!("its URL is now {new}")))
}

pub(super) fn add_to(store: &mut Store, name: String, package: Package) -> Result<Stored> {
    let suite = if case_dir(&name).exists() {
        Suite::without_shared_cases(&name)?
    } else {
        Suite::default()
    };
    if let Some(theirs) = other_page(&suite.config, &package)
        && suite.config.import_id.as_ref() != Some(&package.identity.id)
    {
        bail!("`{name}` is another problem, from {theirs}; choose another --name");
    }
    let known = fingerprints(&suite.cases)?;
    let mut new = Vec::new();
    let mut disputed = Vec::new();
    for case in &package.cases {
        let (input, answer) = fingerprint(case)?;
        match known.get(&input) {
            Some(answers) if answer.is_none() || answers.contains(&answer) => {}
            Some(answers) if answers.iter().any(Option::is_some) => disputed.push(&case.name),
            _ => new.push(case),
        }
    }
    // This comes first, so that no new case is judged without it.
    let mut notes = Vec::from_iter(mark_undecided(store, &name, &package.settings, &suite.config)?);
    notes.extend(package.notes.clone());
    write(store, &case_dir(&name), &suite.cases, new.iter().copied(), &package)?;
    add_solutions(store, &name, &package, &suite.config)?;
    notes.extend((!new.is_empty() && !package.private.is_empty()).then(|| privacy::note(&name)));
    notes.extend(differing_files(&name, &package)?);
    if !disputed.is_empty() {
        let names = text::list(disputed);
        notes.push(format!("your answers stay, though the import has others for {names}"));
    }
    notes.extend(set_up_tools(store, &name, &package.settings, &suite.config)?);
    let unapplied =
        config_text::differences(&package.settings, &Suite::without_cases(&name)?.config)?;
    if !unapplied.is_empty() {
        let lines = unapplied.join("\n  ");
        notes.push(format!("problem.toml keeps your settings, though the import has\n  {lines}"));
    }
    Ok(Stored { name, created: false, added_cases: new.len(), notes })
}

/// Adds those whose input the problem does not have, and returns how many that were.
pub fn add_lacking_cases(
    store: &mut Store,
    name: &str,
    present: &[Case],
    cases: &[Case],
) -> Result<usize> {
    let known = fingerprints(present)?;
    let mut lacking = Vec::new();
    for case in cases {
        lacking.extend((!known.contains_key(&digest(&case.input)?)).then_some(case));
    }
    write(store, &case_dir(name), present, lacking.iter().copied(), &Package::default())?;
    Ok(lacking.len())
}

/// Adds to `undecided` what a fresh import would put there, and says so.
pub(super) fn mark_undecided(
    store: &mut Store,
    name: &str,
    imported: &Config,
    present: &Config,
) -> Result<Option<String>> {
    let has_interactor =
        present.interactor.is_some() || crate_dir(name).join(Role::Interactor.source()).exists();
    let mut matters = imported.undecided.clone();
    if imported.interactive && !present.interactive && !has_interactor {
        matters.push("the import is interactive, but this problem has no interactor".into());
    }
    matters.retain(|matter| !present.undecided.contains(matter));
    if matters.is_empty() {
        return Ok(None);
    }
    let all = toml::Value::from([&present.undecided[..], &matters].concat());
    config_edit::set(store, name, &[("undecided", &all.to_string())])?;
    Ok(Some("problem.toml has new entries under `undecided`".into()))
}

/// A solution that is new brings what is expected of it.
fn add_solutions(store: &mut Store, name: &str, package: &Package, present: &Config) -> Result<()> {
    store.keep_out_of_git(&crate_dir(name), &private_solutions(name, package))?;
    for (path, data) in &package.solutions {
        let path = crate_dir(name).join(path);
        let solution = files::stem(&path);
        let expectation = package.settings.expect.get(&solution);
        let is_new = !path.exists() && !present.expect.contains_key(&solution);
        add_if_absent(store, &path, data)?;
        if let Some(expectation) = expectation.filter(|_| is_new) {
            let value = toml::Value::from(expectation.clone()).to_string();
            // A name that is no plain key shows among the differences.
            _ = config_edit::set(store, name, &[(format!("expect.{solution}"), value)]);
        }
    }
    Ok(())
}

/// Notes on the files of checkers and solutions that the problem has with other content.
pub(super) fn differing_files(name: &str, package: &Package) -> Result<Vec<String>> {
    let support = package.support.iter().map(|(file, data)| (case_dir(name).join(file), data));
    let solutions = package.solutions.iter().map(|(file, data)| (crate_dir(name).join(file), data));
    let mut notes = Vec::new();
    for (what, all) in [
        ("the checker or interactor", Vec::from_iter(support)),
        ("some solutions", Vec::from_iter(solutions)),
    ] {
        let mut differing = Vec::new();
        for (path, data) in all {
            if digest(&Data::File(path.clone()))? != digest(data)? {
                differing.push(files::shown(&path));
            }
        }
        notes.extend((!differing.is_empty()).then(|| {
            format!("the import has another version of {what}, and yours stays; to take it, delete {} and import again", text::list(differing))
        }));
    }
    Ok(notes)
}

/// Gives AtCoder's tools to a problem that has no other checker or interactor, and says so.
fn set_up_tools(
    store: &mut Store,
    name: &str,
    imported: &Config,
    present: &Config,
) -> Result<Option<String>> {
    let has_own = |role: Role| crate_dir(name).join(role.source()).exists();
    let has_jury = present.checker.is_some()
        || present.interactor.is_some()
        || has_own(Role::Checker)
        || has_own(Role::Interactor);
    let mut additions = config_text::additions(imported, present)?;
    additions.retain(|(key, _)| !has_jury || !["checker", "interactor"].contains(&key.as_str()));
    if !imported.uses_ahc_tools() || additions.is_empty() {
        return Ok(None);
    }
    config_edit::set(store, name, &additions)?;
    Ok(Some(format!("set {} in problem.toml", text::list(additions.iter().map(|(key, _)| key)))))
}

pub(super) fn write<'a>(
    store: &mut Store,
    dir: &Path,
    existing: &[Case],
    cases: impl Iterator<Item = &'a Case>,
    package: &Package,
) -> Result<()> {
    let private_support = package
        .support
        .iter()
        .filter(|(name, data)| package.is_private(data) && !dir.join(name).exists());
    let mut private = Vec::from_iter(private_support.map(|(name, _)| name.clone()));
    let mut names = CaseNames::new(existing);
    let mut changes = Vec::new();
    for case in cases {
        Cancel::default().check()?;
        let is_next_sample = case.name.starts_with("sample-") && !names.is_free(&case.name);
        let name =
            if is_next_sample { names.numbered("sample") } else { names.nearest_free(&case.name) };
        if case.answer.iter().chain([&case.input]).any(|data| package.is_private(data)) {
            private.extend(Case::file_names(&name));
        }
        changes.push(store.draft_case(dir, &mut names, &Case { name, ..case.clone() })?);
    }
    // This comes first, so that git never sees them.
    store.keep_out_of_git(dir, &private)?;
    store.apply(&changes)?;
    package.support.iter().try_for_each(|(name, data)| add_if_absent(store, &dir.join(name), data))
}

fn add_if_absent(store: &mut Store, path: &Path, data: &Data) -> Result<()> {
    if path.exists() { Ok(()) } else { store.add_file(path, data.reader()?) }
}
