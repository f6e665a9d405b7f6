//! Adds problems to a workspace. It reads outside formats into a [`Package`] and stores that, and
//! [`scaffold`] writes a problem's files from a template.
//!
//! It must not know how cases are judged, and it prints nothing.

mod ahc;
pub mod archive;
pub mod checkout;
pub mod companion;
pub mod config_edit;
mod fingerprints;
mod folder;
mod jury;
mod kattis;
mod layout;
mod library_checker;
mod loose;
pub mod naming;
mod package;
mod pairing;
mod place;
mod polygon;
mod privacy;
mod recognise;
pub mod scaffold;
pub mod server;
mod sharing;
mod solutions;
mod store;
pub mod toml_editor;
mod unzip;
mod yaml;

pub use package::{NoPackage, Package};
pub use store::{Stored, add_lacking_cases, store};

use anyhow::{Context, Result, bail, ensure};
use gavel_os::{self as os, files};
use std::path::Path;

const OTHER_ARCHIVES: [&str; 8] = ["tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar"];

/// Reads the problems in a payload file, a folder or a zip. They may refer to files in `scratch`.
pub fn read(path: &Path, scratch: &Path) -> Result<Vec<Package>> {
    let shown = path.display();
    path.metadata().with_context(|| format!("cannot read {shown}"))?;
    // A pipe has no real path.
    let full = os::real_path(path).unwrap_or_else(|_| path.to_owned());
    if full.is_dir() {
        let mut packages = layout::read_all(&full, &full)?;
        let mut repositories = privacy::Repositories::around(&full)?;
        for package in &mut packages {
            package.find_private(&mut repositories, &full)?;
            package.notes.extend(repositories.doubt());
        }
        return Ok(packages);
    }
    if files::has_extension(path, &["zip", "ZIP", "kpp"]) {
        let notes =
            unzip::unpack(path, scratch).with_context(|| format!("cannot unpack {shown}"))?;
        let packages = layout::read_all(scratch, &full.with_extension(""));
        // The folder that it was unpacked to means nothing to the user.
        let in_zip = |error: anyhow::Error| {
            let message = format!("{error:#}");
            anyhow::anyhow!(message.replace(&*scratch.to_string_lossy(), &shown.to_string()))
        };
        let mut packages = packages.map_err(in_zip)?;
        packages[0].notes.extend(notes);
        return Ok(packages);
    }
    let refusal = || {
        format!(
            "{shown} is not a folder, a .zip, a .rs file with a `main`, or a Competitive Companion payload"
        )
    };
    ensure!(
        !files::has_extension(path, &OTHER_ARCHIVES),
        "{shown} is a kind of archive that Gavel cannot open; unpack it, and import the folder"
    );
    let payload = match files::read_text(path) {
        Ok(text) => companion::Payload::parse(&text).with_context(refusal)?,
        // Advice on the encoding would not help with a PDF, say.
        Err(_) if !files::has_extension(path, &["json", "rs"]) => bail!(refusal()),
        Err(error) => return Err(error.context(refusal())),
    };
    Ok(vec![payload.into_package()])
}
