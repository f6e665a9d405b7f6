//! The `tools/` folder of an AtCoder heuristic contest: a Cargo package, and inputs in `in/`.

use super::folder::Folder;
use super::loose;
use super::package::{GIGABYTE_OF_MEMORY, Package};
use anyhow::{Result, ensure};
use gavel_os::files;
use gavel_workspace::cases::Data;
use gavel_workspace::config::{ExternalProgram, Protocol};
use std::path::Path;

/// Where the package is kept in the case directory.
const PLACE: &str = "tools";

pub fn read(folder: &Folder, package: &mut Package) -> Result<()> {
    ensure!(folder.files.contains("Cargo.toml"), "{} has no Cargo.toml", folder.root.display());
    let top_files = ["Cargo.toml", "Cargo.lock", "build.rs"].into_iter();
    for file in top_files.chain(folder.below("src")) {
        package
            .support
            .extend(folder.file(file).map(|path| (format!("{PLACE}/{file}"), Data::File(path))));
    }
    let program = |binary: &str| {
        folder.file(&format!("src/bin/{binary}.rs")).map(|_| ExternalProgram {
            package: Some(PLACE.into()),
            binary: Some(binary.into()),
            protocol: Protocol::Ahc,
            ..ExternalProgram::default()
        })
    };
    let (interactor, checker) = match (program("tester"), program("vis"), manual(folder)) {
        (Some(_), Some(vis), Some(manual)) if !manual.contains("tester") => {
            package.note("the tools' README does not mention `tester`, so `vis` gives the scores");
            (None, Some(vis))
        }
        (Some(tester), Some(_), None) => {
            package.note(
                "`tester` is the interactor; if it is your own program, make `vis` the `checker` in problem.toml instead",
            );
            (Some(tester), None)
        }
        (Some(tester), ..) => (Some(tester), None),
        (None, vis, _) => (None, vis),
    };
    if interactor.is_none() && checker.is_none() {
        package.leave_undecided(
            "the tools have neither `vis` nor `tester`, so nothing gives a score; add a checker",
        );
    }
    let settings = &mut package.settings;
    settings.interactor = interactor;
    settings.checker = checker;
    settings.generator = program("gen");
    settings.memory_limit = Some(GIGABYTE_OF_MEMORY);
    package.set_time_limit(None);
    // out/ holds a contestant's own outputs, which are no answers.
    loose::add_cases_of(&["in"], folder, package)?;
    if package.cases.is_empty() && package.settings.generator.is_some() {
        package.note("the tools came with no inputs; `add-seeds` generates some");
    }
    Ok(())
}

pub fn is_tools(dir: &Path) -> bool {
    let has = |file: &str| dir.join(file).exists();
    let gives_scores = has("src/bin/vis.rs") || has("src/bin/tester.rs");
    let has_seeded_inputs = has("seeds.txt") || has("in/0000.txt");
    let has_solver = has("src/main.rs") || has("src/bin/a.rs");
    match (gives_scores, has("src/bin/gen.rs")) {
        (true, true) => true,
        (true, false) => has("seeds.txt") || (has_seeded_inputs && !has_solver),
        (false, has_generator) => has_generator && has_seeded_inputs && !has_solver,
    }
}

/// Contestants add programs of their own to the tools, but leave the README as it is.
fn manual(folder: &Folder) -> Option<String> {
    let readmes = folder.files.iter().filter(|file| file.starts_with("README"));
    let texts = readmes.filter_map(|file| files::read_text(&folder.root.join(file)).ok());
    texts.reduce(|all, text| all + &text)
}
