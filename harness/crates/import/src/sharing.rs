//! Adds cases to `shared-cases/`, and keeps the large ones out of git.

use anyhow::Result;
use gavel_os::files;
use gavel_workspace::cases::Case;
use gavel_workspace::journal::Step;
use gavel_workspace::shared_cases::{DIR, IGNORE_FILE, dir, ignored};
use gavel_workspace::store::Store;
use std::path::Path;

const LARGEST_TRACKED_BYTES: u64 = 32 << 10;

/// What [`add`] did.
#[derive(Default)]
pub struct Added {
    pub cases: usize,
    /// Files that are there with other content, and stay.
    pub differing: Vec<String>,
}

/// Adds the files that are not there.
pub fn add(store: &mut Store, name: &str, cases: &[Case]) -> Result<Added> {
    let attributes = Path::new(DIR).join(".gitattributes");
    if !attributes.exists() {
        // Input reaches a solution byte for byte, so git must not convert line ends.
        store.add_file(&attributes, &b"* -text\n"[..])?;
    }
    let dir = dir(name);
    let mut ignored = ignored(&dir)?;
    let known = ignored.len();
    let mut added = Added::default();
    let mut changes = Vec::new();
    for case in cases {
        let sides = [("in", Some(&case.input)), ("out", case.answer.as_ref())];
        let sides: Vec<_> = sides
            .into_iter()
            .filter_map(|(ending, data)| Some((format!("{}.{ending}", case.name), data?)))
            .collect();
        let mut change = Vec::new();
        for (file, data) in &sides {
            let to = dir.join(file);
            if !to.exists() {
                change.push(Step::Move { from: store.drafts.write(data.reader()?)?, to });
            } else if files::digest(&to)? != data.digest()? {
                added.differing.push(file.clone());
            }
        }
        if sides.iter().any(|(_, data)| data.size() > LARGEST_TRACKED_BYTES) {
            ignored.extend(sides.into_iter().map(|(file, _)| file));
        }
        changes.extend((!change.is_empty()).then_some(change));
    }
    if ignored.len() > known {
        let present = files::read_text(&dir.join(IGNORE_FILE)).unwrap_or_default();
        let new = ignored
            .iter()
            .map(|file| format!("/{file}"))
            .filter(|line| !present.lines().any(|it| it == line));
        let lines: Vec<String> = present.lines().map(String::from).chain(new).collect();
        files::replace(&dir.join(IGNORE_FILE), (lines.join("\n") + "\n").as_bytes())?;
    }
    added.cases = changes.len();
    store.apply(&changes).map(|()| added)
}
