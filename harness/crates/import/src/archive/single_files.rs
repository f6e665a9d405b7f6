//! Solutions that are no target of cargo: files for a bare `rustc`.

use crate::layout;
use anyhow::Result;
use gavel_build::judges::Judge;
use gavel_build::rust_text::{declared, tokens};
use gavel_os::files;
use gavel_workspace::manifest::Manifest;
use std::path::{Path, PathBuf};
use toml::Table;

/// What most judges compile.
const EDITION: &str = "2021";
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
