//! What an imported problem is called, and how it is recognised when it comes again.

use crate::scaffold::names::slug;
use gavel_os::files;
use gavel_workspace::Address;
use gavel_workspace::contest::is_letter;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Folder names that say nothing about the problem.
pub(crate) const GENERIC_FOLDERS: &[&str] =
    &["test", "tests", "testcases", "testdata", "data", "cases", "tools", "in"];

pub(crate) const FOLDER_PREFIX: &str = "folder-";

#[derive(Default)]
pub struct Identity {
    /// The name to take if it is free. It may need mending to be valid.
    pub name: String,
    /// Stored as `import-id`.
    pub id: String,
    pub basis: Basis,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Basis {
    /// The name and the id are the judge's own for this problem.
    Judge,
    /// The id is this page's alone, but another problem may want the same name.
    Page,
    /// Other problems may have the same id, so only the cases can tell.
    #[default]
    Folder,
}

impl Identity {
    pub fn of_page(url: &str, title: &str) -> Self {
        let address = Address::parse(url);
        if let Some(id) = address.judge_id() {
            return Self { name: slug(&id), id, basis: Basis::Judge };
        }
        // Some judges show a whole contest on one page, so the title counts too.
        let id = format!("{:016x}", xxh3_64(format!("{}\n{title}", address.key()).as_bytes()));
        let words = slug(title);
        let telling = words.len() > 3 || (title.is_ascii() && !words.is_empty());
        let name = match address.path.last().map(|last| slug(last)) {
            _ if telling => words,
            Some(last) if !last.is_empty() && address.query.is_empty() => {
                slug(&format!("{} {last}", address.site()))
            }
            _ => slug(&format!("{} {}", address.site(), &id[..6])),
        };
        Self { name, id, basis: Basis::Page }
    }

    /// `abc096/A` and `sum/test` are named with the help of their parent.
    pub(crate) fn of_folder(path: &Path) -> Self {
        let is_generic = |name: &str| GENERIC_FOLDERS.contains(&slug(name).as_str());
        let own = files::name(path);
        let mut above = path.ancestors().skip(1).map(files::name);
        let parent = above.find(|name| !is_generic(&own) || !is_generic(name)).unwrap_or_default();
        let name = match slug(&own) {
            words if GENERIC_FOLDERS.contains(&words.as_str()) => slug(&parent),
            words if is_letter(&words) || words.len() == 1 => slug(&format!("{parent} {words}")),
            words => words,
        };
        Self::of_package(if name.is_empty() { &own } else { &name })
    }

    pub(crate) fn of_package(name: &str) -> Self {
        let hashed = || format!("p-{:06x}", xxh3_64(name.as_bytes()) >> 40);
        let name = Some(slug(name)).filter(|words| !words.is_empty()).unwrap_or_else(hashed);
        Self { id: format!("{FOLDER_PREFIX}{name}"), name, basis: Basis::Folder }
    }
}
