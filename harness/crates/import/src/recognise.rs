//! Finds the problem of the workspace that a package belongs to.

use super::fingerprints::{fingerprint, fingerprints};
use super::naming::{Basis, FOLDER_PREFIX};
use super::package::Package;
use super::place::{self, Evidence};
use crate::scaffold::names::slug;
use anyhow::Result;
use gavel_os::files;
use gavel_workspace::cases::Suite;
use gavel_workspace::config::{self, Config};
use gavel_workspace::store::CaseNames;
use gavel_workspace::{Address, case_dir, contest, crate_dir, folders, same_page};

pub enum Recognition {
    Clear(String),
    /// An imported solution, known only by the path that it came from.
    ByPath {
        name: String,
        path: String,
    },
    /// The problems that it may belong to. Often there is none.
    Likely(Vec<String>),
}

pub fn recognise(package: &Package) -> Result<Recognition> {
    let mut by_path = Vec::new();
    let mut likely = Vec::new();
    for name in folders("cases")?.into_iter().filter(|name| crate_dir(name).is_dir()) {
        let namesake = name == package.identity.name;
        let config = match Config::load(&case_dir(&name).join(config::FILE_NAME)) {
            Ok((config, _)) => config,
            Err(error) if namesake => return Err(error),
            Err(_) => continue,
        };
        let candidate = Candidate { name: &name, config: &config, package };
        if candidate.is_the_package()? {
            return Ok(Recognition::Clear(name));
        }
        match candidate.evidence_of_path() {
            Evidence::Clear if shares_cases(&name, package)? => {
                by_path.push((name, config.imported_from.unwrap_or_default()));
            }
            Evidence::None if !candidate.has_a_similar_name() => {}
            _ => likely.push(name),
        }
    }
    Ok(match <[_; 1]>::try_from(by_path) {
        Ok([(name, path)]) => Recognition::ByPath { name, path },
        Err(all) => {
            Recognition::Likely(all.into_iter().map(|(name, _)| name).chain(likely).collect())
        }
    })
}

fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A problem of the workspace that a package may be.
struct Candidate<'a> {
    name: &'a str,
    config: &'a Config,
    package: &'a Package,
}

impl Candidate<'_> {
    /// The first question that applies decides.
    fn is_the_package(&self) -> Result<bool> {
        let basis = &self.package.identity.basis;
        if self.has_same_id() {
            // Unrelated folders can have one name.
            return Ok(*basis != Basis::Folder || shares_cases(self.name, self.package)?);
        }
        if let (Some(own), Some(imported)) = (&self.config.url, &self.package.settings.url) {
            return Ok(self.is_on_page(own, imported));
        }
        if self.has_same_name() {
            let is_judges_name = *basis == Basis::Judge || self.is_named_by_its_judge();
            return Ok(is_judges_name || shares_cases(self.name, self.package)?);
        }
        Ok(self.both_came_from_folders() && is_moved_package(self.name, self.config, self.package)?)
    }

    /// As `abc096-a` is. A folder `ABC096/A` can be nothing else.
    fn is_named_by_its_judge(&self) -> bool {
        let id = self.config.url.as_deref().and_then(|url| Address::parse(url).judge_id());
        id.is_some_and(|id| slug(&id) == self.name)
    }

    /// For an imported solution without a page: whether its path has the page's title, its number,
    /// or its contest and letter.
    fn evidence_of_path(&self) -> Evidence {
        let Config { url, title, .. } = &self.package.settings;
        let (Some(from), Some(url)) = (&self.config.imported_from, url) else {
            return Evidence::None;
        };
        if self.config.url.as_ref().is_some_and(|own| !is_task_list_of(own, url)) {
            return Evidence::None;
        }
        let file = from.trim_end_matches("/src/main.rs").trim_end_matches("/mod.rs");
        let stem = letters_and_digits(&files::stem(file.as_ref()));
        let site = self.package.identity.id.strip_suffix(&stem).filter(|it| !it.is_empty());
        let has_its_number = site.is_some_and(|site| from.to_lowercase().contains(site));
        match has_its_number || self.names_of_package().contains(&stem) {
            true => Evidence::Clear,
            false => place::evidence(from, url, title.as_deref().unwrap_or_default()),
        }
    }

    /// One name ends with the other, and no URL tells the two apart.
    fn has_a_similar_name(&self) -> bool {
        let own = letters_and_digits(self.name.trim_start_matches("p-"));
        let is_similar = |name: &String| {
            own.len().min(name.len()) > 3 && (own.ends_with(name) || name.ends_with(&own))
        };
        (self.config.url.is_none() || self.package.settings.url.is_none())
            && self.names_of_package().iter().any(is_similar)
    }

    /// Its name, and its title with and without a letter in front.
    fn names_of_package(&self) -> Vec<String> {
        let title = self.package.settings.title.as_deref().unwrap_or_default();
        let bare = title.trim_start_matches(contest::letter_in_title(title).unwrap_or_default());
        let names = [&self.package.identity.name, title, bare].map(letters_and_digits);
        names.into_iter().filter(|it| !it.is_empty()).collect()
    }

    fn has_same_id(&self) -> bool {
        self.config.import_id.as_ref() == Some(&self.package.identity.id)
    }

    fn has_same_name(&self) -> bool {
        self.name == self.package.identity.name
    }

    /// Some sites have several problems on one page, which the ids tell apart.
    fn is_on_page(&self, own: &str, imported: &str) -> bool {
        let has_no_other_title =
            self.config.title.is_none() || self.config.title == self.package.settings.title;
        let page_decides = self.config.import_id.is_none()
            || self.package.identity.basis == Basis::Judge
            || (self.config.imported_from.is_some() && has_no_other_title);
        (page_decides && same_page(own, imported))
            || (self.has_same_name() && is_task_list_of(own, imported))
    }

    fn both_came_from_folders(&self) -> bool {
        self.package.identity.basis == Basis::Folder
            && self.config.import_id.as_ref().is_some_and(|id| id.starts_with(FOLDER_PREFIX))
    }
}

/// An archive may know no more than the contest of a solution.
pub fn is_task_list_of(list: &str, url: &str) -> bool {
    list.ends_with("/tasks") && url.starts_with(list)
}

/// Whether the package was imported before from a folder of another name. Without a title, only
/// several cases that all agree can tell.
fn is_moved_package(problem: &str, config: &Config, package: &Package) -> Result<bool> {
    if config.title != package.settings.title {
        return Ok(false);
    }
    let known = Suite::without_shared_cases(problem)?.cases;
    if config.title.is_some() {
        return Ok(!known.is_empty() && shares_cases(problem, package)?);
    }
    Ok(known.len() > 1
        && known.len() == package.cases.len()
        && fingerprints(&known)? == fingerprints(&package.cases)?)
}

/// Unrelated problems often share a tiny case, so agreement must outweigh disagreement.
pub fn shares_cases(problem: &str, package: &Package) -> Result<bool> {
    let known = Suite::without_shared_cases(problem)?.cases;
    let prints = fingerprints(&known)?;
    let names = CaseNames::new(&known);
    let mut agreeing = 0;
    let mut clashing = 0;
    for case in &package.cases {
        let (input, answer) = fingerprint(case)?;
        let agrees = |known: &Option<u128>| known.is_none() || *known == answer;
        match prints.get(&input) {
            Some(answers) if answers.iter().any(agrees) => agreeing += 1,
            _ => clashing += usize::from(!names.is_free(&case.name)),
        }
    }
    Ok(known.is_empty() || agreeing >= clashing.max(1))
}
