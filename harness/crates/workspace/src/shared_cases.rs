//! `shared-cases/NAME`: one copy of the cases that several problems have.
//!
//! Its .gitignore lists the large files one by one. So a fresh clone can tell that they are
//! missing, and does not pass on the small cases alone.

use anyhow::{Result, ensure};
use gavel_os::files;
use gavel_os::invocation::program;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const DIR: &str = "shared-cases";
pub const IGNORE_FILE: &str = ".gitignore";

pub fn dir(name: &str) -> PathBuf {
    Path::new(DIR).join(name)
}

pub fn ignored(dir: &Path) -> Result<BTreeSet<String>> {
    let path = dir.join(IGNORE_FILE);
    let text = if path.exists() { files::read_text(&path)? } else { String::new() };
    Ok(text.lines().filter_map(|line| line.trim().strip_prefix('/')).map(String::from).collect())
}

pub(crate) fn check_whole(dir: &Path) -> Result<()> {
    let shown = files::shown(dir);
    let cure = format!(
        "generate them, and run `{} import` on the checkout of library-checker-problems",
        program()
    );
    ensure!(dir.is_dir(), "the cases in {shown} are missing; {cure}");
    let missing = gavel_text::list(ignored(dir)?.iter().filter(|file| !dir.join(file).exists()));
    ensure!(
        missing.is_empty(),
        "{shown} lacks the large cases that git ignores ({missing}); {cure}"
    );
    Ok(())
}
