//! What the import of an archive has done.

use super::leftovers::Leftovers;
use crate::scaffold;
use gavel_workspace::config::Config;

#[derive(Default)]
pub struct Tally {
    pub created: Vec<Created>,
    /// Solutions that an earlier import brought, and the cases that were added to them now.
    pub known: usize,
    pub added_cases: usize,
    /// The problems among those whose source in the archive has changed since.
    pub edited: Vec<String>,
    /// Solutions that equal another of this archive, and so came only once.
    pub copies: Vec<String>,
    /// Solutions that may not compile outside their package.
    pub with_build_steps: Vec<String>,
    pub(super) with_private_files: Vec<String>,
    pub untouched: usize,
    /// Check programs that a comment turns off.
    pub ignored: Vec<String>,
    /// Check programs that judge themselves.
    pub standalone: Vec<String>,
    pub leftovers: Leftovers,
    /// The other programs in the repository of a heuristic solver, and generated copies.
    pub helpers: Vec<String>,
    pub notes: Vec<String>,
    /// What did not come, and why.
    pub failures: Vec<(String, String)>,
}

pub struct Created {
    pub(super) written: scaffold::Written,
    pub name: String,
    pub cases: usize,
    pub lacks_answers: bool,
    pub settings: Config,
    pub(super) dependencies: toml::Table,
}
