//! The repository of a heuristic contest: one solver, with AtCoder's `tools/` in its folder.

use super::contest::{Binary, Contest};
use gavel_os::files;
use std::path::{Path, PathBuf};

pub struct Repository {
    pub tools: PathBuf,
    /// The solver's root file. Other programs in the repository only help to write it.
    pub solver: PathBuf,
}

impl Repository {
    /// `None` unless one of the programs around the tools is plainly the solver.
    pub fn around(tools: &Path, packages: &[PathBuf]) -> Option<Self> {
        let home = files::parent(tools);
        let inside = packages.iter().filter(|dir| dir.starts_with(home));
        let binaries: Vec<Binary> =
            inside.filter_map(|dir| Contest::read(dir).ok()).flat_map(|it| it.binaries).collect();
        let is_named = |binary: &Binary, name: &str| files::relative(&binary.source, home) == name;
        let signs: [&dyn Fn(&Binary) -> bool; 5] = [
            &|binary| binary.url.is_some(),
            &|binary| is_named(binary, "src/main.rs"),
            &|binary| is_named(binary, "src/bin/a.rs"),
            &|binary| binary.source.ends_with("src/main.rs"),
            &|_| true,
        ];
        let having =
            |sign: &&dyn Fn(&Binary) -> bool| Vec::from_iter(binaries.iter().filter(|it| sign(it)));
        match signs.iter().map(having).find(|found| !found.is_empty())?[..] {
            [solver] => Some(Self { tools: tools.to_owned(), solver: solver.source.clone() }),
            _ => None,
        }
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(files::parent(&self.tools))
    }
}
