//! Names for the solutions of an archive, from the parts of their paths that tell them apart.

use crate::scaffold::names::slug;
use gavel_workspace::contest::is_letter;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

/// Such a file or folder leaves it to the folder above to name the problem.
const GENERIC_NAMES: &str = "main mod sol solution solve code answer src bin";

/// A solution's file, and the name that it would get by itself.
pub struct Wish<'a> {
    pub source: &'a Path,
    pub name: &'a str,
}

/// As much of the end of its path as says something: `1001/a.rs` is `1001-a`.
pub fn of_file(file: &Path) -> String {
    let mut telling = telling_parts(file).into_iter().rev();
    match telling.next().unwrap_or_default() {
        letter if is_letter(&letter) => format!("{}-{letter}", telling.next().unwrap_or_default()),
        name => name,
    }
}

/// The names of those solutions that share their wish with another.
pub fn tell_apart<'a>(wishes: impl Iterator<Item = Wish<'a>>) -> HashMap<&'a Path, String> {
    let mut by_name: HashMap<&str, Vec<&Path>> = HashMap::new();
    wishes.for_each(|wish| by_name.entry(wish.name).or_default().push(wish.source));
    let mut names = HashMap::new();
    for (name, sources) in by_name.into_iter().filter(|(_, sources)| sources.len() > 1) {
        let prefixes = shortest_distinct_ends(&differing_parts(&sources));
        let with_name = |prefix: String| slug(&format!("{prefix} {name}"));
        names.extend(sources.into_iter().zip(prefixes.into_iter().map(with_name)));
    }
    names
}

fn telling_parts(file: &Path) -> Vec<String> {
    let is_telling =
        |part: &String| !part.is_empty() && !GENERIC_NAMES.split(' ').any(|it| it == part);
    file.with_extension("")
        .iter()
        .map(|part| slug(&part.to_string_lossy()))
        .filter(is_telling)
        .collect()
}

/// For each path, the parts that not all of them have.
fn differing_parts(sources: &[&Path]) -> Vec<Vec<String>> {
    let mut all = Vec::from_iter(sources.iter().map(|source| telling_parts(source)));
    let sets = all.iter().map(|parts| BTreeSet::from_iter(parts.iter().cloned()));
    let shared = sets.reduce(|left, right| &left & &right).unwrap_or_default();
    all.iter_mut().for_each(|parts| parts.retain(|part| !shared.contains(part)));
    all
}

/// Equally many last parts of each list, and no more than help.
fn shortest_distinct_ends(lists: &[Vec<String>]) -> Vec<String> {
    let ends = |length: usize| {
        Vec::from_iter(
            lists.iter().map(|parts| parts[parts.len().saturating_sub(length)..].join("-")),
        )
    };
    let distinct = |ends: &Vec<String>| HashSet::<&String>::from_iter(ends).len();
    let whole = ends(usize::MAX);
    let most = distinct(&whole);
    (1..).map(ends).find(|it| distinct(it) == most).unwrap_or(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_by_the_end_of_its_path() {
        for (file, name) in [
            ("cf/1001/A.rs", "1001-a"),
            ("cf/src/a/Way_Too_Long.rs", "way-too-long"),
            ("cses/two sets/main.rs", "two-sets"),
            ("cses/src/dice/mod.rs", "dice"),
            ("abc100/b/src/solution.rs", "abc100-b"),
        ] {
            assert_eq!(of_file(file.as_ref()), name);
        }
    }

    #[test]
    fn equal_names_get_the_parts_in_which_their_paths_differ() {
        for (files, expected) in [
            ("x/y21/day1/main.rs x/y22/day1/main.rs", "y21-day1 y22-day1"),
            ("x/dp/dice/mine.rs x/sort/towers/mine.rs", "dice-mine towers-mine"),
            ("y1/d1/part1.rs y1/d2/part1.rs y2/d1/part1.rs", "y1-d1-part1 y1-d2-part1 y2-d1-part1"),
            ("x/sum.rs x/old/sum.rs", "sum old-sum"),
        ] {
            let sources = Vec::from_iter(files.split(' ').map(Path::new));
            let name = &of_file(sources[0]);
            let names = tell_apart(sources.iter().map(|source| Wish { source, name }));
            assert_eq!(Vec::from_iter(sources.iter().map(|it| &*names[it])).join(" "), expected);
        }
    }
}
