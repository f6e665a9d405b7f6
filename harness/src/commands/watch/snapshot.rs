//! The content of all that a round depends on.

use gavel_os::files;
use gavel_workspace::status::is_input;
use gavel_workspace::{case_dir, crate_dir, folders};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

type Digests = BTreeMap<PathBuf, Option<u128>>;

/// What a task may write itself.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnChanges {
    None,
    Cases,
    /// Cases, and the files of `kit/`.
    Helpers,
}

#[derive(PartialEq)]
pub struct Snapshot {
    sources: Digests,
    /// The files of `kit/`, and the manifests that list them.
    helpers: Digests,
    cases: Digests,
    /// The other files of the case directories. A change during a round may be a checker's log.
    others: Digests,
    learned: Digests,
}

fn digests(paths: impl IntoIterator<Item = PathBuf>) -> Digests {
    paths.into_iter().map(|path| (path.clone(), files::digest(&path).ok())).collect()
}

impl Snapshot {
    pub fn take(problems: &[String], learned: &BTreeSet<PathBuf>) -> Self {
        // An unreadable folder differs from a readable one, and the round will say why.
        let walk = |dir: PathBuf| files::walk(&dir).unwrap_or_default();
        let [crates, cases] = ["crates", "cases"].map(|parent| folders(parent).unwrap_or_default());
        let libraries = crates.difference(&cases);
        let in_crates = problems.iter().chain(libraries).flat_map(|name| walk(crate_dir(name)));
        let sources =
            in_crates.filter(|path| is_input(path) && !files::has_extension(path, &["out"]));
        let is_helper =
            |path: &PathBuf| path.ends_with("Cargo.toml") || files::parent(path).ends_with("kit");
        let (helpers, sources): (Vec<PathBuf>, Vec<PathBuf>) = sources.partition(is_helper);
        let in_cases = problems.iter().flat_map(|name| walk(case_dir(name)));
        let (inputs, mut others): (Vec<PathBuf>, Vec<PathBuf>) =
            in_cases.partition(|path| is_input(path));
        others.retain(|path| {
            !files::name(path).starts_with('#') && !files::name(path).ends_with('~')
        });
        Self {
            sources: digests(sources.into_iter().chain(["Cargo.toml".into()])),
            helpers: digests(helpers),
            cases: digests(inputs),
            others: digests(others),
            learned: digests(learned.iter().cloned()),
        }
    }

    pub fn inputs_differ(&self, now: &Self) -> bool {
        self.sources_differ(now) || self.cases != now.cases
    }

    pub fn sources_differ(&self, now: &Self) -> bool {
        self.solutions_differ(now) || self.helpers != now.helpers || self.learned != now.learned
    }

    pub fn solutions_differ(&self, now: &Self) -> bool {
        self.sources != now.sources
    }

    /// Takes over what a task itself may have changed or found out.
    pub fn catch_up(&mut self, now: Self, own: OwnChanges) {
        // An answer or a setting that the user changed meanwhile must still count.
        let added = now.cases.into_iter().filter(|_| own != OwnChanges::None);
        added.for_each(|(path, digest)| _ = self.cases.entry(path).or_insert(digest));
        if own == OwnChanges::Helpers && now.helpers.len() > self.helpers.len() {
            self.helpers = now.helpers;
            self.learned.clone_from(&now.learned);
        }
        self.others = now.others;
        for (path, digest) in now.learned {
            self.learned.entry(path).or_insert(digest);
        }
    }
}
