//! A problem's own solution as one file that still depends on its libraries.

use super::crates::Crate;
use super::read::{Reader, flatten};
use super::subject::main_roots;
use anyhow::Result;
use gavel_os::files;
use gavel_workspace::manifest::{Library, Manifest};

/// It has `solve` or a plain `main`. A solution that is one file already stays exactly as it is.
pub fn one_file(manifest: &Manifest) -> Result<String> {
    let (binary, with_solve) = main_roots(manifest)?;
    let root = with_solve.unwrap_or(Library { name: manifest.name.clone(), root_file: binary });
    let mut krate = Crate::alone(manifest, root);
    let defaults = manifest.get(&["features", "default"]).and_then(toml::Value::as_array);
    krate.cfg.enabled = defaults.into_iter().flatten().map(|it| format!("feature={it}")).collect();
    super::with_deep_stack(|| {
        let mut reader = Reader { krate: &krate, expands_proconio: false, files: Vec::new() };
        let text = flatten(&mut reader)?;
        match reader.files.as_slice() {
            [only] => files::read_text(only),
            _ => Ok(text.as_str().to_owned()),
        }
    })
}
