//! Recognises the solutions that an earlier import brought.

use super::contest::Binary;
use crate::package::Package;
use crate::recognise::shares_cases;
use anyhow::Result;
use gavel_workspace::cases::Suite;
use gavel_workspace::{crate_dir, folders, same_page};
use std::collections::HashMap;
use xxhash_rust::xxh3::xxh3_64;

const ID_PREFIX: &str = "archive-";

/// Each of these digests finds a solution again. Together they are its `import-id`.
pub struct Marks {
    /// Lasts through an edit. Another download may have the same place, so it is not enough.
    place: String,
    /// Lasts through a move.
    content: String,
    /// Lasts through a move that changes the name, which a lone package takes from its folder.
    with_cases: Option<String>,
}

/// The problems that have each mark.
pub struct Known(HashMap<String, Vec<String>>);

impl Marks {
    pub fn of(binary: &Binary, source: &str, package: &Package) -> Result<Self> {
        let mark = |text: &str| format!("{:016x}", xxh3_64(text.as_bytes()));
        let inputs =
            package.cases.iter().map(|case| case.input.digest()).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            place: mark(&binary.source.to_string_lossy()),
            content: mark(&format!("{}\n{source}", binary.problem)),
            with_cases: (!inputs.is_empty())
                .then(|| mark(&format!("{:?} {inputs:?}\n{source}", (&binary.url, &binary.alias)))),
        })
    }

    pub fn id(&self) -> String {
        let all: Vec<&str> = [&self.place, &self.content]
            .into_iter()
            .chain(&self.with_cases)
            .map(String::as_str)
            .collect();
        format!("{ID_PREFIX}{}", all.join("-"))
    }
}

/// How a solution was recognised.
pub enum Match {
    Unchanged(String),
    Edited(String),
}

impl Known {
    pub fn load() -> Result<Self> {
        let mut known = Self(HashMap::new());
        for name in folders("cases")?.into_iter().filter(|name| crate_dir(name).is_dir()) {
            if let Some(id) = Suite::without_cases(&name).ok().and_then(|it| it.config.import_id) {
                known.add(&id, &name);
            }
        }
        Ok(known)
    }

    pub fn add(&mut self, id: &str, problem: &str) {
        for mark in id.strip_prefix(ID_PREFIX).into_iter().flat_map(|marks| marks.split('-')) {
            self.0.entry(mark.to_owned()).or_default().push(problem.to_owned());
        }
    }

    fn having(&self, mark: &str) -> &[String] {
        self.0.get(mark).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, marks: &Marks, binary: &Binary, package: &Package) -> Result<Option<Match>> {
        let mut by_content =
            [&marks.content].into_iter().chain(&marks.with_cases).flat_map(|it| self.having(it));
        if let Some(name) = by_content.next() {
            return Ok(Some(Match::Unchanged(name.clone())));
        }
        for name in self.having(&marks.place) {
            if is_same_problem(name, binary, package)? {
                return Ok(Some(Match::Edited(name.clone())));
            }
        }
        Ok(None)
    }
}

/// By the address, or else by the cases, or else by the name, which may have been made longer.
fn is_same_problem(name: &str, binary: &Binary, package: &Package) -> Result<bool> {
    let suite = Suite::without_shared_cases(name)?;
    Ok(match suite.config.url.as_ref().zip(binary.url.as_ref()) {
        Some((theirs, ours)) => same_page(theirs, ours),
        None if !package.cases.is_empty() && !suite.cases.is_empty() => {
            shares_cases(name, package)?
        }
        // Nothing but its place names a single file.
        None => binary.is_example || name.contains(&binary.problem),
    })
}
