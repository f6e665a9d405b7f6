//! Solutions that are no target of cargo: files for a bare `rustc`.

use crate::layout;
use crate::scaffold::names::slug;
use anyhow::Result;
use gavel_build::judges::Judge;
use gavel_build::rust_text::{declared, tokens};
use gavel_os::files;
use gavel_workspace::contest::is_letter;
use gavel_workspace::manifest::Manifest;
use std::path::{Path, PathBuf};
use toml::Table;

/// What most judges compile.
const EDITION: &str = "2021";
/// Such a file leaves it to its folder to name the problem.
const GENERIC_NAMES: [&str; 7] = ["main", "sol", "solution", "solve", "code", "answer", "src"];
const HELPERS: &str = "gen generator brute checker check validator interactor tester vis template";
/// Folders in which a package keeps programs of another kind.
const HELPER_FOLDERS: [&str; 3] = ["tests", "benches", "templates"];

/// Those among the files below `root` that may be solutions. A problem's package brings its own.
pub fn among(all: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    let packages = Vec::from_iter(all.iter().filter_map(|file| layout::marked_root(file)));
    let is_solution = |file: &&PathBuf| {
        !is_helper(file, root)
            && !packages.iter().any(|it| file.starts_with(it))
            && is_program(file)
    };
    all.iter().filter(is_solution).cloned().collect()
}

pub fn is_program(file: &Path) -> bool {
    files::has_extension(file, &["rs"]) && !file.ends_with("build.rs") && has_main(file)
}

pub fn has_main(file: &Path) -> bool {
    let text = files::read_text(file).ok().filter(|text| text.contains("main"));
    text.is_some_and(|text| declared(&tokens(&text), "fn").any(|name| name == "main"))
}

fn is_helper(file: &Path, root: &Path) -> bool {
    let is_in = |name: &&str| files::relative(file, root).split('/').any(|it| it == *name);
    file != root
        && (HELPERS.split(' ').any(|name| name == files::stem(file).to_lowercase())
            || HELPER_FOLDERS.iter().any(is_in))
}

/// That of the package around it. Without one, it may use the archive's libraries, and the crates
/// of AtCoder, where such files use most.
pub fn manifest(file: &Path, libraries: &[PathBuf]) -> Result<Manifest> {
    let mut around = file.ancestors().skip(1).filter_map(|dir| Manifest::load(dir).ok());
    if let Some(manifest) = around.next() {
        return Ok(manifest);
    }
    let mut dependencies = Table::new();
    for (name, supplied) in
        Judge::choose(Some("atcoder"), None)?.into_iter().flat_map(|it| it.crates)
    {
        let mut entry = Table::from_iter([("version".to_owned(), supplied.version.into())]);
        entry.extend(
            (!supplied.features.is_empty())
                .then(|| ("features".to_owned(), supplied.features.into())),
        );
        dependencies.insert(name, entry.into());
    }
    let dir = files::parent(file).to_owned();
    for library in libraries.iter().filter_map(|dir| Manifest::load(dir).ok()) {
        let path = files::route(&library.dir, &dir);
        dependencies.insert(library.name, toml::toml! { path = path }.into());
    }
    let table = toml::toml! { package = { edition = EDITION } dependencies = dependencies };
    Ok(Manifest { name: String::new(), dir, table })
}

/// As much of the end of its path as says something: `1001/a.rs` is `1001-a`.
pub fn problem_name(file: &Path) -> String {
    let parts = file.with_extension("");
    let parts = parts.iter().rev().map(|part| slug(&part.to_string_lossy()));
    let mut telling =
        parts.filter(|it| !it.is_empty() && it != "bin" && !GENERIC_NAMES.contains(&it.as_str()));
    match telling.next().unwrap_or_default() {
        letter if is_letter(&letter) => format!("{}-{letter}", telling.next().unwrap_or_default()),
        name => name,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_is_named_by_the_end_of_its_path() {
        for (file, name) in [
            ("cf/1001/A.rs", "1001-a"),
            ("cf/src/a/Way_Too_Long.rs", "way-too-long"),
            ("cses/two sets/main.rs", "two-sets"),
            ("abc100/b/src/solution.rs", "abc100-b"),
        ] {
            assert_eq!(super::problem_name(file.as_ref()), name);
        }
    }
}
