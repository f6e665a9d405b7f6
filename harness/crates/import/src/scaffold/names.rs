//! Which names a problem can have. One name serves as folder, package, library and binary.

use anyhow::{Result, bail};
use gavel_os::files::portable;
use gavel_workspace::folders;
use gavel_workspace::lockfile::Lockfile;
use std::collections::HashSet;

const MAX_LEN: usize = 64;
const SLUG_LEN: usize = 32;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";
const BUILT_IN: &str = "std core alloc test proc_macro bool char str f16 f32 f64 f128 i8 i16 i32 \
    i64 i128 isize u8 u16 u32 u64 u128 usize";
const CARGO_FOLDERS: &str = "build deps examples incremental";
const OURS: &str = "contest kit harness xtask gavel";

/// The names that the workspace uses. To Rust, `a-b` and `a_b` are one name.
pub struct Taken {
    folders: HashSet<String>,
    packages: HashSet<String>,
}

fn normal(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

impl Taken {
    pub fn load() -> Result<Self> {
        // Only fetched packages count: a deleted problem stays listed until the next build.
        let packages = Lockfile::read(".".as_ref()).fetched_names().map(normal).collect();
        let folders =
            (&folders("crates")? | &folders("cases")?).iter().map(|name| normal(name)).collect();
        Ok(Self { folders, packages })
    }

    /// For a problem that was created since.
    pub(crate) fn add(&mut self, name: &str) {
        self.folders.insert(normal(name));
    }

    /// For a dependency that is about to be locked.
    pub(crate) fn add_package(&mut self, name: &str) {
        self.packages.insert(normal(name));
    }

    /// Why `name` cannot be a new problem's.
    pub(crate) fn objection(&self, name: &str) -> Option<&'static str> {
        let key = normal(name);
        let among = |words: &str| words.split_whitespace().any(|word| word == key);
        let word = |part: &str| {
            !part.is_empty() && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
        };
        Some(match name {
            _ if name.contains(['/', '\\']) || name.starts_with('.') => "is a path, not a name",
            _ if !name.split(['-', '_']).all(word) => {
                "may hold only lowercase letters, digits and single hyphens"
            }
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
                "starts with a digit, which cargo refuses"
            }
            _ if name.len() > MAX_LEN => "is longer than 64 characters",
            _ if self.folders.contains(&key) => "exists already",
            _ if among(KEYWORDS) => "is a Rust keyword",
            _ if among(BUILT_IN) => "is built into Rust",
            _ if among(CARGO_FOLDERS) => "is a folder that cargo reserves",
            _ if portable::is_device(name) => "cannot name a folder on Windows",
            _ if among(OURS) || key.starts_with("gavel_") || self.packages.contains(&key) => {
                "is the name of a package in the build"
            }
            _ => return None,
        })
    }

    /// A free name close to any text.
    pub fn suggestion(&self, text: &str) -> String {
        let slug = Some(slug(text)).filter(|slug| !slug.is_empty()).unwrap_or("problem".into());
        let usable = self.folders.contains(&normal(&slug)) || self.objection(&slug).is_none();
        let stem = if usable && !slug.starts_with(|first: char| first.is_ascii_digit()) {
            slug
        } else {
            format!("p-{slug}")
        };
        let numbered = (2..).map(|number: u32| format!("{stem}-{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.objection(name).is_none())
            .unwrap_or(stem)
    }
}

/// The ASCII words of `text`, lowercase and joined by hyphens. It may be empty.
pub(crate) fn slug(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    if slug.len() > SLUG_LEN {
        slug.truncate(slug[..=SLUG_LEN].rfind('-').unwrap_or(SLUG_LEN));
    }
    slug
}

pub fn check(name: &str) -> Result<()> {
    let taken = Taken::load()?;
    match taken.objection(name) {
        Some(objection) => {
            bail!("`{}` {objection}; try `{}`", gavel_text::clip(name, 80), taken.suggestion(name))
        }
        None => Ok(()),
    }
}
