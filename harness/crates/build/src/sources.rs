//! What a build read, by content. Dates never prove that something is unchanged.

use gavel_os::{self as os, files};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

/// `None` stands for a file or variable that is absent.
#[derive(Clone, Default, Hash, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub files: BTreeMap<PathBuf, Option<u128>>,
    variables: BTreeMap<String, Option<u128>>,
}

/// The names of what a compiler read.
#[derive(Default)]
pub struct Reading {
    pub files: Vec<PathBuf>,
    pub variables: Vec<String>,
}

impl Reading {
    /// From the makefile that rustc writes, or a C compiler under `-MP`. Both give every file a
    /// rule of its own, with nothing after the colon.
    pub fn of_makefile(text: &str) -> Self {
        let mut reading = Self::default();
        for line in text.lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                let name = variable.split('=').next().unwrap_or_default();
                reading.variables.push(name.to_owned());
            } else if let Some(path) = line.strip_suffix(':') {
                reading.files.push(path.replace("\\ ", " ").into());
            }
        }
        reading
    }

    pub(crate) fn of_files(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { files: files.into_iter().collect(), variables: Vec::new() }
    }
}

impl Sources {
    pub fn now(reading: Reading) -> Self {
        let file = |path: PathBuf| {
            let digest = files::digest(&path).ok();
            (path, digest)
        };
        let variable = |name: String| {
            let digest = env::var_os(&name).map(|value| files::fingerprint(&value));
            (name, digest)
        };
        Self {
            files: reading.files.into_iter().map(file).collect(),
            variables: reading.variables.into_iter().map(variable).collect(),
        }
    }

    /// The same names, with today's content.
    pub fn refreshed(&self) -> Self {
        let variables = self.variables.keys().cloned().collect();
        Self::now(Reading { files: self.files.keys().cloned().collect(), variables })
    }

    pub fn is_current(&self) -> bool {
        *self == self.refreshed()
    }

    pub fn extend(&mut self, other: &Self) {
        self.files.extend(other.files.clone());
        self.variables.extend(other.variables.clone());
    }

    /// Whether this is what a compiler saw that began at `started`, when `before` was true.
    /// What is in `generated` belongs to the build itself.
    pub fn held_still(&self, before: &Self, started: SystemTime, generated: &Path) -> bool {
        let mut own = self.files.iter().filter(|(path, _)| !path.starts_with(generated));
        own.all(|(path, digest)| {
            let known = before.files.get(path);
            let untouched = match fs::metadata(path).and_then(|it| os::changed_at(&it)) {
                // A date in the future tells nothing, so only the content can.
                Ok(changed) => {
                    changed < started || (changed > SystemTime::now() && known.is_some())
                }
                Err(_) => digest.is_none(),
            };
            untouched && known.is_none_or(|known| known == digest)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_makefile_names_files_and_variables() {
        let text = "C:\\out\\p.d: a\\ b.rs C:\\c.txt\n\na\\ b.rs:\r\nC:\\c.txt:\n\n\
                    # env-dep:MODE=a:\n# env-dep:UNSET\n# env-dep:CARGO_MODE=p";
        let reading = Reading::of_makefile(text);
        assert_eq!(reading.files, ["a b.rs", "C:\\c.txt"].map(PathBuf::from));
        assert_eq!(reading.variables, ["MODE", "UNSET", "CARGO_MODE"]);
    }
}
