//! The files that builds have read, as the build cache has noted them.

use super::cache::{RECEIPT_FILE, Receipt};
use super::recipe::{RECIPE_FILE, Recipe};
use gavel_os::{self as os, files};
use gavel_workspace::state::StateDir;
use std::collections::HashSet;
use std::path::PathBuf;

/// With all links followed.
pub fn files_ever_read(state: &StateDir) -> HashSet<PathBuf> {
    let mut read = HashSet::new();
    for slot in files::entries(&state.programs()).iter().flat_map(|owner| files::entries(owner)) {
        let of_program = files::read_json::<Receipt>(&slot.join(RECEIPT_FILE)).map(|it| it.sources);
        let of_libraries = files::read_json::<Recipe>(&slot.join(RECIPE_FILE)).map(|it| it.sources);
        read.extend(of_program.into_iter().chain(of_libraries).flat_map(|it| it.files.into_keys()));
    }
    read.iter().filter_map(|path| os::real_path(path).ok()).collect()
}
