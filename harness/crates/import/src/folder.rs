//! The files of a package.

use std::collections::BTreeSet;
use std::path::PathBuf;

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
