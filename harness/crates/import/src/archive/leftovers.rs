//! The files of an archive that no solution has taken, and that its owner may miss.

use super::beside;
use super::contents::Archive;
use super::single_files::is_program;
use crate::pairing::{self, Side};
use gavel_os::files;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How the name of a file with samples, or of its folder, starts.
const SAMPLE_WORDS: [&str; 5] = ["test", "sample", "example", "case", "data"];
const ENDINGS_WITHOUT_SAMPLES: [&str; 11] =
    ["rs", "c", "cpp", "h", "hpp", "py", "sh", "md", "lock", "png", "svg"];

/// Paths from the root of the archive.
#[derive(Default)]
pub struct Leftovers {
    pub inputs: Vec<String>,
    /// They may hold samples, in a format that is not read.
    pub other_samples: Vec<String>,
    /// They have a `main`, but seem to be no solution.
    pub programs: Vec<String>,
    /// Rust files beside the solutions that are no program, and no part of one.
    pub without_main: Vec<String>,
}

impl Leftovers {
    pub(super) fn of(archive: &Archive, claimed: &BTreeSet<PathBuf>) -> Self {
        let solution_folders =
            BTreeSet::from_iter(archive.programs.iter().map(|it| files::parent(it)));
        let holds_solution = |dir: &&PathBuf| solution_folders.iter().any(|it| it.starts_with(dir));
        let libraries = archive.libraries.iter().filter(holds_solution);
        let homes =
            BTreeSet::from_iter(archive.packages.iter().chain(libraries).chain([&archive.root]));
        let homes = homes.into_iter().filter(|dir| archive.repository_of(dir).is_none());
        let mut leftovers = Self::default();
        for path in homes.flat_map(|dir| beside::own_files(dir)).filter(|it| !claimed.contains(it))
        {
            let shown = files::relative(&path, &archive.root);
            let is_beside_solution = solution_folders.contains(files::parent(&path));
            match pairing::read_strictly(&shown).map(|it| it.side) {
                Some(Side::Input) => leftovers.inputs.push(shown),
                Some(Side::Answer) => {}
                None if is_program(&path) => leftovers.programs.push(shown),
                None if files::has_extension(&path, &["rs"]) && is_beside_solution => {
                    leftovers.without_main.push(shown);
                }
                None if may_hold_samples(&shown) => leftovers.other_samples.push(shown),
                None => {}
            }
        }
        leftovers
    }
}

fn may_hold_samples(file: &str) -> bool {
    let path = Path::new(file);
    let is_of_samples = |word: &str| SAMPLE_WORDS.iter().any(|it| word.starts_with(it));
    let has_word = file.to_lowercase().split(|it: char| !it.is_alphabetic()).any(is_of_samples);
    let is_data = files::has_extension(path, &["txt", "zip"]) || pairing::read(file).is_some();
    (has_word || is_data)
        && !files::has_extension(path, &ENDINGS_WITHOUT_SAMPLES)
        && !path.ends_with("Cargo.toml")
}

#[cfg(test)]
mod tests {
    #[test]
    fn samples_are_told_by_their_path_whatever_their_format() {
        for file in ["testcases/a.toml", "a.rs:tests", "Samples.json", "day1/big.txt", "in/a.csv"] {
            assert!(super::may_hold_samples(file), "{file}");
        }
        for file in ["contest.acc.json", "tests/proof.rs", "test1/Cargo.toml", "LICENSE"] {
            assert!(!super::may_hold_samples(file), "{file}");
        }
    }
}
