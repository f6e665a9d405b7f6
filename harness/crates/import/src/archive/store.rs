//! Turns each solution of an archive into a problem. Cargo runs once, at the end.

use super::contents::Archive;
use super::contest::{Binary, Contest};
use super::heuristic::Repository;
use super::known::{Known, Marks, Match};
use super::krate::Crate;
use super::leftovers::Leftovers;
use super::tally::{Created, Tally};
use super::untouched::is_untouched;
use super::{beside, check_program, locking, sidecar, suite};
use crate::package::{GIGABYTE_OF_MEMORY, Package};
use crate::privacy::{self, Repositories};
use crate::scaffold::names::{self, Taken};
use crate::scaffold::{self, Blueprint, MANIFEST, manifest_edit};
use crate::store::{add_to, write};
use crate::{layout, pairing, toml_editor};
use anyhow::{Result, ensure};
use gavel_os::{self as os, Cancel, files};
use gavel_workspace::manifest::Manifest;
use gavel_workspace::store::Store;
use gavel_workspace::{Address, Goal, Workspace, crate_dir};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

struct Importer<'a> {
    archive: &'a Archive,
    wanted_name: Option<&'a str>,
    goal: Option<Goal>,
    store: Store,
    taken: Taken,
    /// For the solutions that would share a name, by their source.
    longer_names: HashMap<PathBuf, String>,
    known: Known,
    repositories: Repositories,
    /// The workspace's root, with all links followed.
    root: PathBuf,
    /// The files of the archive that some solution has, whether or not it came.
    claimed: BTreeSet<PathBuf>,
    tally: Tally,
}

/// `progress` is told how many packages are done, and how many there are.
pub fn store(
    workspace: &Workspace,
    archive: &Archive,
    name: Option<&str>,
    goal: Option<Goal>,
    progress: impl Fn(usize, usize),
) -> Result<Tally> {
    let mut importer = Importer {
        archive,
        wanted_name: name,
        goal,
        store: Store::open(workspace)?,
        taken: Taken::load()?,
        longer_names: HashMap::new(),
        known: Known::load()?,
        repositories: Repositories::around(&archive.root)?,
        root: os::real_path(&workspace.root)?,
        claimed: BTreeSet::new(),
        tally: Tally::default(),
    };
    // One Cargo.lock cannot hold a problem and a library of one name.
    for library in archive.libraries.iter().filter_map(|dir| Manifest::load(dir).ok()) {
        importer.taken.add_package(&library.name);
    }
    if name.is_some() && archive.only_suite.is_none() {
        let is_single = match (&archive.repositories[..], &archive.packages[..]) {
            ([repository], packages) => packages.iter().all(|dir| repository.holds(dir)),
            (_, [package]) => Contest::read(package)?.binaries.len() == 1,
            (_, []) => archive.programs.len() == 1,
            _ => false,
        };
        ensure!(
            is_single,
            "--name is for one problem, and this holds several; `rename` changes a name later"
        );
    }
    let read = |dir: &PathBuf| Cancel::default().check().map(|()| Contest::read(dir));
    let contests = archive.packages.iter().map(read).collect::<Result<Vec<_>>>()?;
    importer.tell_apart(contests.iter().flatten());
    for (done, (dir, contest)) in archive.packages.iter().zip(contests).enumerate() {
        Cancel::default().check()?;
        progress(done, archive.packages.len());
        match contest {
            Ok(contest) => importer.add_contest(&contest, &BTreeSet::new()),
            Err(error) => {
                importer.claimed.extend(beside::own_files(dir));
                importer.fail(dir, &error);
            }
        }
    }
    if name.is_none() || archive.packages.is_empty() {
        importer.add_single_files()?;
    }
    if archive.only_suite.is_none() && !archive.is_one_file {
        importer.tally.leftovers = Leftovers::of(archive, &importer.claimed);
    }
    for tools in &archive.lone_tools {
        let advice =
            "no one solver belongs to these tools; import their folder with --name PROBLEM";
        importer.fail(tools, &anyhow::anyhow!(advice));
    }
    let Importer { mut tally, mut store, repositories, .. } = importer;
    let private = gavel_text::list(&tally.with_private_files);
    tally.notes.extend((!private.is_empty()).then(|| privacy::note(&private)));
    tally.notes.extend(repositories.doubt());
    locking::lock(&mut tally, &mut store).map(|()| tally)
}

impl Importer<'_> {
    fn tell_apart<'a>(&mut self, contests: impl Iterator<Item = &'a Contest>) {
        let wishes = contests.flat_map(|it| &it.binaries).filter_map(Binary::wish);
        let names = super::names::tell_apart(wishes).into_iter();
        self.longer_names.extend(names.map(|(source, name)| (source.to_owned(), name)));
    }

    /// The files in `other_folders` belong to other solutions.
    fn add_contest(&mut self, contest: &Contest, other_folders: &BTreeSet<&Path>) {
        let is_own = |file: &&PathBuf| {
            let mut between = file.ancestors().take_while(|it| *it != contest.dir);
            !self.claimed.contains(*file) && !between.any(|it| other_folders.contains(it))
        };
        let own_files = beside::own_files(&contest.dir);
        let relative = own_files.iter().filter(is_own).map(|it| files::relative(it, &contest.dir));
        let case_files = Vec::from_iter(relative.filter(|it| pairing::read_strictly(it).is_some()));
        let only = &self.archive.only_suite;
        for binary in contest.binaries.iter().filter(|it| only.is_none() || it.suite == *only) {
            if let Err(error) = self.add_solution(contest, binary, &case_files) {
                self.fail(&binary.source, &error);
            }
        }
    }

    fn add_single_files(&mut self) -> Result<()> {
        let archive = self.archive;
        let mut by_folder: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
        for file in archive.programs.iter().filter(|it| !self.claimed.contains(*it)) {
            by_folder.entry(files::parent(file)).or_default().push(file.clone());
        }
        let folders = by_folder.keys().copied().collect();
        let read = |sources: &Vec<PathBuf>| {
            Cancel::default().check().map(|()| Contest::of_files(sources, &archive.libraries))
        };
        let contests = by_folder.values().map(read).collect::<Result<Vec<_>>>()?;
        self.tell_apart(contests.iter().flatten());
        for (dir, contest) in by_folder.keys().zip(contests) {
            Cancel::default().check()?;
            match contest {
                Ok(contest) => self.add_contest(&contest, &folders),
                Err(error) => self.fail(dir, &error),
            }
        }
        Ok(())
    }

    fn fail(&mut self, path: &Path, error: &anyhow::Error) {
        let inside = format!("{}{}", self.archive.root.display(), std::path::MAIN_SEPARATOR);
        let cause = format!("{error:#}").replace(&inside, "");
        let base = if path == self.archive.root { files::parent(path) } else { &self.archive.root };
        self.tally.failures.push((files::relative(path, base), cause));
    }

    fn add_solution(
        &mut self,
        contest: &Contest,
        binary: &Binary,
        case_files: &[String],
    ) -> Result<()> {
        self.claimed.extend(binary.suite.iter().chain([&binary.source]).cloned());
        let shown = files::relative(&binary.source, &self.archive.root);
        let repository = self.archive.repository_of(&binary.source);
        if repository.is_some_and(|it| it.solver != binary.source)
            || sidecar::is_generated_copy(&binary.source)
        {
            self.tally.helpers.push(shown);
            return Ok(());
        }
        let source = files::read_text(&binary.source)?;
        if check_program::is_ignored(&source) {
            self.tally.ignored.push(shown);
            return Ok(());
        }
        if check_program::is_standalone(&source) {
            self.tally.standalone.push(shown);
            return Ok(());
        }
        let mut package = sidecar::page(&binary.source, &source).unwrap_or_default();
        if let Some(suite) = &binary.suite {
            suite::read(suite, &mut package)?;
        }
        if repository.is_none() {
            beside::add_cases(contest, binary, case_files, &mut package)?;
        }
        check_program::add_local_cases(&binary.source, &source, &mut package)?;
        self.claimed.extend(package.case_files().cloned());
        let marks = Marks::of(binary, &source, &package)?;
        let existing = self.wanted_name.filter(|name| crate_dir(name).is_dir());
        let known = match existing {
            Some(name) => Some(Match::Unchanged(name.to_owned())),
            None => self.known.find(&marks, binary, &package)?,
        };
        let is_only_one = self.archive.is_one_solution(contest) && !package.cases.is_empty();
        let was_asked_for =
            self.archive.only_suite.is_some() || repository.is_some() || is_only_one;
        if known.is_none() && !was_asked_for && is_untouched(&source, contest.template.as_deref()) {
            self.tally.untouched += 1;
            return Ok(());
        }
        if let Some(repository) = repository {
            package = self.with_tools(repository, &package)?;
        }
        check_program::read_settings(&source, &mut package)?;
        let krate = Crate::of(&contest.manifest, binary, &self.root.join(crate_dir("any")))?;
        self.claimed.extend(krate.origins.values().cloned());
        package.find_private(&mut self.repositories, &contest.dir)?;
        if let Some(Match::Unchanged(name)) = &known
            && self.tally.created.iter().any(|it| it.name == *name)
        {
            self.tally.copies.push(format!("{shown} (as {name})"));
        }
        if let Some(found) = known {
            return self.add_to_known(found, package);
        }
        let judge = binary.url.as_deref().map(|url| Address::parse(url).site().to_owned());
        if matches!(judge.as_deref(), Some("atcoder" | "yosupo")) {
            package.settings.memory_limit.get_or_insert(GIGABYTE_OF_MEMORY);
        }
        package.settings.url = binary.url.clone();
        package.settings.import_id = Some(marks.id());
        package.settings.imported_from = Some(files::route(&binary.source, &self.root));
        let name = self.create(binary, krate, package)?;
        self.known.add(&marks.id(), &name);
        Ok(())
    }

    /// The answers in the solver's suite are only examples, but it knows the time limit.
    fn with_tools(&mut self, repository: &Repository, of_suite: &Package) -> Result<Package> {
        let time_limit = of_suite.settings.time_limit;
        let mut package = layout::read(&repository.tools, &repository.tools)?;
        package.settings.time_limit = time_limit;
        package.settings.score = self.goal;
        self.tally.notes.extend(package.fallbacks.drain(..).filter(|_| time_limit.is_none()));
        self.tally.notes.append(&mut package.notes);
        Ok(package)
    }

    fn add_to_known(&mut self, found: Match, package: Package) -> Result<()> {
        let name = match found {
            Match::Unchanged(name) => name,
            Match::Edited(name) => {
                self.tally.edited.push(name.clone());
                name
            }
        };
        let stored = add_to(&mut self.store, name, package)?;
        self.tally.notes.extend(stored.notes.iter().map(|note| format!("{}: {note}", stored.name)));
        self.tally.added_cases += stored.added_cases;
        self.tally.known += 1;
        Ok(())
    }

    fn create(&mut self, binary: &Binary, krate: Crate, mut package: Package) -> Result<String> {
        krate.dependencies.keys().for_each(|name| self.taken.add_package(name));
        // A second program for one problem is better known by its own name than by a number.
        let own_name = binary.is_check_program.then(|| names::slug(&binary.alias));
        let wish = self.longer_names.get(&binary.source).unwrap_or(&binary.problem);
        // The extension's button finds a problem by its plain name, so the first solution keeps that.
        let plain = binary.names_its_problem().then(|| binary.problem.clone());
        let mut wishes = plain.into_iter().chain([wish.clone()]).chain(own_name);
        let name = match self.wanted_name {
            Some(name) => names::check(name).map(|()| name.to_owned())?,
            None => wishes
                .find(|name| self.taken.objection(name).is_none())
                .unwrap_or_else(|| self.taken.suggestion(wish)),
        };
        let manifest = toml_editor::edit(&krate.manifest(&name), manifest_edit::inherit_lints)?;
        // The name of its file selects it anyway, through `imported-from`.
        let old_names = BTreeSet::from([&binary.target, &binary.alias]).into_iter();
        let is_lost = |it: &&String| **it != name && **it != files::stem(&binary.source);
        package.settings.other_names = old_names.filter(is_lost).cloned().collect();
        let mut blueprint = Blueprint {
            files: krate.files,
            case_files: Default::default(),
            config: std::mem::take(&mut package.settings),
            origin: None,
        };
        blueprint.files.insert(MANIFEST.into(), manifest.into());
        let private =
            self.repositories.private(files::parent(&binary.source), krate.origins.values())?;
        let private_copies =
            krate.origins.into_iter().filter(|(_, origin)| private.contains(origin));
        blueprint.keep_out_of_git(&Vec::from_iter(private_copies.map(|(place, _)| place)));
        let written = scaffold::write_folders(
            &mut self.store,
            &name,
            &blueprint,
            |store: &mut Store, dir: &Path| write(store, dir, &[], package.cases.iter(), &package),
        )?;
        self.taken.add(&name);
        self.tally.with_build_steps.extend(krate.has_build_steps.then(|| name.clone()));
        if !private.is_empty() || !package.private.is_empty() {
            self.tally.with_private_files.push(name.clone());
        }
        self.tally.notes.extend(package.notes.iter().map(|note| format!("{name}: {note}")));
        let cases = package.cases.len();
        let settings = blueprint.config;
        let has_jury = settings.checker.is_some() || settings.interactor.is_some();
        let lacks_answers = !has_jury && package.cases.iter().any(|case| case.answer.is_none());
        let dependencies = krate.dependencies;
        self.tally.created.push(Created {
            name: name.clone(),
            cases,
            lacks_answers,
            settings,
            dependencies,
            written,
        });
        Ok(name)
    }
}
