//! Recognises the layout of a folder, and accounts for every file in it.

use super::folder::Folder;
use super::naming::{GENERIC_FOLDERS, Identity};
use super::package::{NoPackage, Package};
use super::{ahc, kattis, library_checker, loose, pairing, polygon};
use anyhow::{Result, anyhow, ensure};
use gavel_os::files;
use gavel_text::units::{MIB, Size};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

type Reader = fn(&Folder, &mut Package) -> Result<()>;

/// How the folder of one group of a problem's cases is often called.
const GROUP_WORDS: &str = "sample example secret test group subtask small medium large big max min random hand corner edge input output";

/// Each kind of package, by a file that it has.
const LAYOUTS: [(&str, Reader); 7] = [
    ("problem.xml", polygon::read),
    ("problem.yaml", kattis::read),
    ("domjudge-problem.ini", kattis::read),
    ("info.toml", library_checker::read),
    ("src/bin/vis.rs", ahc::read),
    ("src/bin/tester.rs", ahc::read),
    ("src/bin/gen.rs", ahc::read),
];

/// The root of the package that `file` marks, if it is such a file.
pub fn marked_root(file: &Path) -> Option<&Path> {
    let (mark, _) = LAYOUTS.iter().find(|(mark, _)| file.ends_with(mark))?;
    let root = file.ancestors().nth(mark.split('/').count())?;
    (!mark.starts_with("src/") || ahc::is_tools(root)).then_some(root)
}

/// The folders in `dir` that each hold a problem.
fn roots<'a>(dir: &'a Path, all: &'a [PathBuf]) -> BTreeSet<&'a Path> {
    let marked: BTreeSet<&Path> = all.iter().filter_map(|file| marked_root(file)).collect();
    if !marked.is_empty() {
        return if marked.contains(dir) { BTreeSet::from([dir]) } else { marked };
    }
    let holders = all.iter().map(|file| files::parent(file));
    let above_cases =
        holders.filter(|it| it.ends_with("in") || it.ends_with("test")).map(files::parent);
    let above_cases = BTreeSet::from_iter(above_cases);
    if above_cases.is_empty() { named_folders(dir, all) } else { above_cases }
}

/// The folders of all cases, if each is like `road/road1.in`, and none is like a group of cases.
fn named_folders<'a>(dir: &Path, all: &'a [PathBuf]) -> BTreeSet<&'a Path> {
    let cases =
        all.iter().filter(|file| pairing::read_strictly(&files::relative(file, dir)).is_some());
    let folder_of_problem = |file: &'a PathBuf| {
        let name = files::name(files::parent(file)).to_lowercase();
        let is_group = name.contains(|it: char| it.is_ascii_digit())
            || GROUP_WORDS.split(' ').any(|word| name.trim_end_matches('s') == word);
        let is_named = files::name(file).to_lowercase().starts_with(&name);
        (is_named && !is_group && files::parent(file) != dir).then(|| files::parent(file))
    };
    cases.map(folder_of_problem).collect::<Option<_>>().unwrap_or_default()
}

/// One package, or one for each problem of a contest. `origin` is the path to name them after.
pub fn read_all(dir: &Path, origin: &Path) -> Result<Vec<Package>> {
    let all = files::walk(dir)?;
    let roots = roots(dir, &all);
    if roots.len() <= 1 {
        return Ok(vec![read_files(dir, &all, origin)?]);
    }
    let owners = |file: &Path| file.ancestors().filter(|it| roots.contains(it)).count();
    let is_case = |file: &&PathBuf| pairing::read_strictly(&files::relative(file, dir)).is_some();
    ensure!(
        all.iter().filter(is_case).all(|file| owners(file) == 1),
        NoPackage(format!(
            "{} holds several problems, and cases that belong to none of them; import each by itself: {}",
            dir.display(),
            gavel_text::list(roots.iter().map(|root| files::relative(root, dir)))
        ))
    );
    let packages = roots.iter().map(|root| read(root, &origin.join(files::relative(root, dir))));
    packages.collect::<Result<_>>().map_err(|error| anyhow!(NoPackage(format!("{error:#}"))))
}

pub fn read(dir: &Path, origin: &Path) -> Result<Package> {
    read_files(dir, &files::walk(dir)?, origin)
}

fn read_files(dir: &Path, all: &[PathBuf], origin: &Path) -> Result<Package> {
    let marked = all.iter().filter_map(|file| marked_root(file)).min();
    let is_marked = marked.is_some();
    let manifests = all.iter().filter(|file| file.ends_with("Cargo.toml")).count();
    ensure!(
        is_marked || manifests < 2,
        NoPackage(format!(
            "{} holds several Cargo packages; unpack it, and import the folder",
            dir.display()
        ))
    );
    let root = marked.unwrap_or(dir).to_owned();
    let inside = all.iter().filter(|file| file.starts_with(&root));
    let folder = Folder { files: inside.map(|file| files::relative(file, &root)).collect(), root };

    let inner = files::name(&folder.root);
    let own_name = folder.root != dir && !GENERIC_FOLDERS.contains(&inner.as_str());
    let identity = Identity::of_folder(if own_name { &folder.root } else { origin });
    let mut package = Package { identity, ..Package::default() };
    let layout = LAYOUTS.iter().find(|(mark, _)| is_marked && folder.files.contains(*mark));
    layout.map_or(loose::read as Reader, |(_, reader)| *reader)(&folder, &mut package)?;
    make_room_for_answers(&mut package);
    note_unanswered(&mut package);
    note_leftovers(dir, all, &mut package);
    Ok(package)
}

/// Where the format sets no output limit, a right output must not pass the default.
fn make_room_for_answers(package: &mut Package) {
    let sizes = package.cases.iter().filter_map(|case| Some(case.answer.as_ref()?.size()));
    let needed = Size((2 * sizes.max().unwrap_or(0)).next_multiple_of(MIB));
    if needed > package.settings.output_limit() {
        package.settings.output_limit.get_or_insert(needed);
    }
}

fn note_unanswered(package: &mut Package) {
    let unanswered = package.cases.iter().filter(|case| case.answer.is_none());
    let names = gavel_text::list(unanswered.map(|case| &case.name));
    if !names.is_empty() && !package.settings.interactive && package.settings.generator.is_none() {
        package.note(format!("these cases came without an answer: {names}"));
    }
}

fn note_leftovers(dir: &Path, all: &[PathBuf], package: &mut Package) {
    let used: HashSet<&Path> = package
        .copied_files()
        .chain(&package.consulted)
        .flat_map(|path| path.ancestors())
        .collect();
    let leftovers: BTreeSet<String> = all
        .iter()
        .filter_map(|file| {
            let unused = |path: &&Path| !used.contains(path) && *path != dir;
            let widest = file.ancestors().take_while(unused).last()?;
            Some(files::relative(widest, dir) + if widest == file { "" } else { "/" })
        })
        .collect();
    if !leftovers.is_empty() {
        package.note(format!("not imported: {}", Vec::from_iter(leftovers).join(", ")));
    }
}
