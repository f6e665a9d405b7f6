//! The case files that lie in a package, and the solutions that they belong to.

use super::contest::{Binary, Contest};
use crate::folder::Folder;
use crate::package::Package;
use crate::{loose, pairing};
use anyhow::Result;
use gavel_os::files;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Without hidden files and builds. `enters` is asked about each folder inside.
pub fn files_in(root: &Path, enters: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_passed_over = name.starts_with('.') || name == "target";
        entry.depth() == 0
            || !is_passed_over && (!entry.file_type().is_dir() || enters(entry.path()))
    };
    let entries =
        walkdir::WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted);
    entries.flatten().filter(|it| !it.file_type().is_dir()).map(|it| it.into_path()).collect()
}

/// The files of a package, without those of the packages inside it.
pub fn own_files(package: &Path) -> Vec<PathBuf> {
    files_in(package, |dir| !dir.join("Cargo.toml").exists())
}

/// `case_files` are those of the package, relative to it.
pub fn add_cases(
    contest: &Contest,
    binary: &Binary,
    case_files: &[String],
    package: &mut Package,
) -> Result<()> {
    let named_by = if ["main.rs", "mod.rs"].iter().any(|it| binary.source.ends_with(it)) {
        files::parent(&binary.source)
    } else {
        &binary.source
    };
    let names = [binary.alias.to_lowercase(), files::stem(named_by).to_lowercase()];
    let is_alone = contest.binaries.len() == 1;
    let in_suite: HashSet<&PathBuf> = package.case_files().collect();
    let own =
        case_files.iter().filter(|file| is_alone || names.iter().any(|name| is_named(file, name)));
    let is_bare = |file: &str| ["", "src"].contains(&case_name(file).as_str());
    // Beside an output or a single file, a bare input.txt is that of the last run, whatever its problem.
    let is_of_last_run = binary.is_example
        || case_files.iter().any(|file| is_bare(file) && pairing::may_be_own_output(file));
    let own = own.filter(|file| !(is_of_last_run && is_bare(file)));
    let root = contest.dir.clone();
    let files = own.filter(|file| !in_suite.contains(&root.join(file))).cloned().collect();
    loose::add_cases(&Folder { root, files }, package)
}

/// By a folder, as in `tests/a/1.in`, or by the file, as in `a.in` and `a_1.in`.
fn is_named(file: &str, name: &str) -> bool {
    let case = case_name(file).to_lowercase();
    let (folders, own) = case.rsplit_once('/').unwrap_or(("", &case));
    let stem = own.split('.').next().unwrap_or_default();
    let unnumbered = stem.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(['_', '-']);
    // In a folder, a number alone is that of a case, also where solutions have numbers for names.
    let is_number = !folders.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit());
    (name != "src" && folders.split('/').any(|folder| folder == name))
        || (stem == name && !is_number)
        || unnumbered == Some(name)
}

fn case_name(file: &str) -> String {
    pairing::read(file).map(|it| it.case).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_case_belongs_to_the_solution_that_its_folder_or_its_file_names() {
        for (file, name, belongs) in [
            ("tests/A/1.in", "a", true),
            ("a.in", "a", true),
            ("tests/a_12.out", "a", true),
            ("tests/ab/1.in", "a", false),
            ("tests/2/1.in", "1", false),
        ] {
            assert_eq!(super::is_named(file, name), belongs, "{file}");
        }
    }
}
