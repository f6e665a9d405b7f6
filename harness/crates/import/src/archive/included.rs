//! The files that a solution is made of, and their places in its new crate.

use crate::scaffold::Files;
use anyhow::Result;
use gavel_build::Reading;
use gavel_build::rust_text::{declared, tokens};
use gavel_os::{Cancel, files, programs};
use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Directly in `src/`, cargo would take these for targets.
const TARGET_NAMES: [&str; 3] = ["main.rs", "lib.rs", "bin"];

/// For each path in the new crate, the file that it is a copy of.
pub type Origins = BTreeMap<String, PathBuf>;

/// A crate's root file in its package.
pub struct Root<'a> {
    pub file: &'a Path,
    pub package: &'a Path,
    pub edition: &'a str,
}

/// Where the root file goes, unless the files around it need other folders.
pub struct Place {
    pub dir: &'static str,
    pub file: &'static str,
}

impl Root<'_> {
    /// Adds the files so that each path between them still holds, and notes their origins in
    /// `taken`. Returns the root's place.
    pub fn add_to(&self, files: &mut Files, place: &Place, taken: &mut Origins) -> Result<String> {
        let (from_package, beside): (Vec<PathBuf>, Vec<PathBuf>) =
            self.read_by_compiler()?.into_iter().partition(|path| path.is_absolute());
        let beside = beside.iter().map(|path| files::normalize(&self.package.join(path)));
        let mut others: BTreeSet<PathBuf> = beside.chain(self.declared_modules()?).collect();
        others.retain(|path| path != self.file && path.is_file());

        let own_dir = files::parent(self.file);
        let top = own_dir
            .ancestors()
            .find(|dir| others.iter().all(|it| it.starts_with(dir)))
            .unwrap_or(own_dir);
        let clashes =
            |path: &PathBuf| TARGET_NAMES.iter().any(|name| path.starts_with(own_dir.join(name)));
        let (dir, root) = match top == own_dir && !others.iter().any(clashes) {
            true => (place.dir.to_owned(), place.file.to_owned()),
            false => (format!("{}/imported", place.dir), files::relative(self.file, top)),
        };
        let root = format!("{dir}/{root}");
        let mut placed = vec![(root.clone(), self.file.to_owned())];
        placed.extend(
            others.into_iter().map(|path| (format!("{dir}/{}", files::relative(&path, top)), path)),
        );
        // These are found through CARGO_MANIFEST_DIR.
        let inside = from_package
            .iter()
            .map(|path| files::normalize(path))
            .filter(|path| path.starts_with(self.package));
        placed.extend(inside.map(|path| (files::relative(&path, self.package), path)));
        for (place, origin) in placed {
            files.entry(place.clone()).or_insert(files::read(&origin)?);
            taken.entry(place).or_insert(origin);
        }
        Ok(root)
    }

    /// rustc lists them even though it fails for lack of the dependencies.
    fn read_by_compiler(&self) -> Result<Vec<PathBuf>> {
        let tokens = tokens(&files::read_text(self.file)?);
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text.as_str());
        let may_name_a_file = |at: usize| {
            text(at).starts_with("include") && text(at + 1) == "!"
                || text(at) == "mod" && text(at + 2) == ";"
        };
        if !(0..tokens.len()).any(may_name_a_file) {
            return Ok(Vec::new());
        }
        // It runs in the workspace, since a toolchain file in the archive may name a Rust that is not here.
        let here = gavel_os::real_path(Path::new("."))?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args([
            "--emit=dep-info=-",
            "--crate-name=solution",
            "--crate-type=lib",
            "--edition",
            self.edition,
        ]);
        rustc.arg(files::route(self.file, &here)).env("CARGO_MANIFEST_DIR", self.package);
        let listed =
            Reading::of_makefile(&programs::run(&mut rustc, &Cancel::default())?.stdout).files;
        let from_package = |path: PathBuf| match path.is_absolute() {
            true => path,
            false => files::route(&files::normalize(&here.join(path)), self.package).into(),
        };
        Ok(listed.into_iter().map(from_package).collect())
    }

    /// Also those that this configuration leaves out, such as a module of tests.
    fn declared_modules(&self) -> Result<Vec<PathBuf>> {
        let dir = files::parent(self.file);
        let tokens = tokens(&files::read_text(self.file)?);
        let places = declared(&tokens, "mod")
            .flat_map(|module| [dir.join(format!("{module}.rs")), dir.join(module)]);
        let found = places.filter(|path| path.exists()).map(|path| files::walk(&path));
        Ok(found.collect::<Result<Vec<_>>>()?.concat())
    }
}
