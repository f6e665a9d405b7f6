//! Recognises the layout of a folder, and accounts for every file in it.

use super::naming::{GENERIC_FOLDERS, Identity};
use super::{Package, kattis, library_checker, loose, polygon};
use crate::workspace::cases::Data;
use crate::{files, text};
use anyhow::{Result, ensure};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

type Reader = fn(&Folder, &mut Package) -> Result<()>;

/// Each kind of package, by the file at its root.
const LAYOUTS: [(&str, Reader); 3] = [
    ("problem.xml", polygon::read),
    ("problem.yaml", kattis::read),
    ("info.toml", library_checker::read),
];

pub struct Folder {
    pub root: PathBuf,
    /// Relative to the root, with forward slashes. A path that a package names is only ever
    /// looked up here, so it cannot lead outside.
    pub files: BTreeSet<String>,
}

impl Folder {
    pub fn file(&self, relative: &str) -> Option<PathBuf> {
        self.files.contains(relative).then(|| self.root.join(relative))
    }

    /// The files at any depth in `dir`.
    pub fn below(&self, dir: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = format!("{dir}/");
        let later = self.files.range(prefix.clone()..).map(String::as_str);
        later.take_while(move |file| file.starts_with(&prefix))
    }
}

/// `origin` is the path to name the problem after.
pub fn read(dir: &Path, origin: &Path) -> Result<Package> {
    let all = files::walk(dir)?;
    let marks = |file: &&PathBuf| LAYOUTS.iter().any(|(mark, _)| file.ends_with(mark));
    let mut roots: BTreeSet<&Path> = all.iter().filter(marks).map(|it| files::parent(it)).collect();
    if roots.contains(dir) {
        roots = BTreeSet::from([dir]);
    } else if roots.is_empty() {
        roots.extend(all.iter().filter_map(|file| {
            let holder = files::parent(file);
            ["in", "test"].contains(&files::name(holder).as_str()).then(|| files::parent(holder))
        }));
    }
    ensure!(
        roots.len() <= 1,
        "{} holds several problems; import each by itself: {}",
        dir.display(),
        text::list(roots.iter().map(|root| files::relative(root, dir)))
    );
    let marked = all.iter().any(|file| marks(&file));
    let root = if marked { roots.first().unwrap_or(&dir) } else { dir }.to_owned();
    let inside = all.iter().filter(|file| file.starts_with(&root));
    let folder = Folder { files: inside.map(|file| files::relative(file, &root)).collect(), root };

    let inner = files::name(&folder.root);
    let own_name = folder.root != dir && !GENERIC_FOLDERS.contains(&inner.as_str());
    let identity = Identity::of_folder(if own_name { &folder.root } else { origin });
    let mut package = Package { identity, ..Package::default() };
    let layout = LAYOUTS.iter().find(|(mark, _)| folder.files.contains(*mark));
    layout.map_or(loose::read as Reader, |(_, reader)| *reader)(&folder, &mut package)?;
    note_unanswered(&mut package);
    note_leftovers(dir, &all, &mut package);
    Ok(package)
}

fn note_unanswered(package: &mut Package) {
    let unanswered = package.cases.iter().filter(|case| case.answer.is_none());
    let names = text::list(unanswered.map(|case| &case.name));
    if !names.is_empty() && !package.settings.interactive {
        package.note(format!("these cases came without an answer: {names}"));
    }
}

fn note_leftovers(dir: &Path, all: &[PathBuf], package: &mut Package) {
    let cases = package.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    let data = cases.chain(package.support.iter().map(|(_, data)| data));
    let copied =
        data.filter_map(|data| if let Data::File(path) = data { Some(path) } else { None });
    let used: HashSet<&Path> =
        copied.chain(&package.consulted).flat_map(|path| path.ancestors()).collect();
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
